//! The sections of a Markdown document. A section is pinned by what it shows, however that is written.

use foldhash::HashMap;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use strata_core::model::{Hashing, Run};
use xxhash_rust::xxh3::xxh3_64;

use super::Definition;
use crate::anchor::lexer::{Kind, MARKDOWN_OPTIONS, tokens_in};
use crate::anchor::tokens::Tokens;

struct Heading {
    level: HeadingLevel,
    title: String,
    /// Where it starts in the document.
    start: usize,
    /// Where it starts in the document's words.
    first_word: usize,
}

/// A heading as a forge names it in a link: `Set-up & use` is `set-up--use`.
pub fn slug(title: &str) -> String {
    let title = title.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    title.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).collect()
}

/// Each heading, with all that follows up to the next one of its level or a higher one.
pub fn sections(text: &str, hashing: Hashing) -> Vec<Definition> {
    let tokens = (hashing == Hashing::Exact).then(|| {
        let mut tokens = tokens_in("document.md", text.as_bytes());
        tokens.retain(|token| token.kind != Kind::Comment);
        Tokens::new(tokens)
    });
    let (headings, words) = headings_and_words(text);
    let mut times_used: HashMap<String, usize> = HashMap::default();
    let mut definitions = Vec::new();
    for (nth, heading) in headings.iter().enumerate() {
        let next = headings[nth + 1..].iter().find(|later| later.level <= heading.level);
        let end = text[..next.map_or(text.len(), |next| next.start)].trim_end().len();
        let span = heading.start..end;
        let code = match &tokens {
            Some(tokens) => tokens.within(&span),
            None => {
                let last_word = next.map_or(words.len(), |next| next.first_word);
                let section: Vec<&str> =
                    words[heading.first_word..last_word].split_whitespace().collect();
                Run::new(section.len(), xxh3_64(section.join(" ").as_bytes()))
            }
        };

        // As in a forge's links, the second heading with one title is `title-1`.
        let mut name = slug(&heading.title);
        let earlier = times_used.entry(name.clone()).or_default();
        if *earlier > 0 {
            name = format!("{name}-{earlier}");
        }
        *earlier += 1;

        definitions.push(Definition::new(name, span, code));
    }
    definitions
}

/// The document's headings, and what it says without its markup and its comments. Loose pins hash that.
fn headings_and_words(text: &str) -> (Vec<Heading>, String) {
    let mut headings: Vec<Heading> = Vec::new();
    let mut words = String::new();
    let mut is_in_comment = false;
    for (event, span) in Parser::new_ext(text, MARKDOWN_OPTIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let (start, first_word) = (span.start, words.len());
                headings.push(Heading { level, title: String::new(), start, first_word });
            }
            Event::End(TagEnd::Heading(_)) => {
                if let Some(heading) = headings.last_mut() {
                    heading.title = words[heading.first_word..].to_owned();
                }
                words.push(' ');
            }
            Event::Text(piece) | Event::Code(piece) => words.push_str(&piece),
            Event::Html(html) | Event::InlineHtml(html) => {
                is_in_comment |= html.trim_start().starts_with("<!--");
                if !is_in_comment {
                    words.push_str(&html);
                }
                is_in_comment &= !html.contains("-->");
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            _ => words.push(' '),
        }
    }
    (headings, words)
}
