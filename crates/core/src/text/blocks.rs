//! The blocks of some Markdown: all of them by the parser, or only fenced code by a quick scan.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// In bytes. A heading is repeated for each block, so a huge one would take quadratic time.
const MAX_HEADING: usize = 200;

/// A paragraph, an item of a list, a table, or a block of code or HTML.
pub struct Block {
    /// Whether it is a paragraph or an item.
    pub is_prose: bool,
    /// The headings above it, the outermost first.
    pub headings: Vec<String>,
    /// Its words, without markup and pictures.
    pub text: String,
}

pub fn blocks(markdown: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut headings: Vec<(_, String)> = Vec::new();
    let mut text = String::new();
    let mut open_images = 0;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS) {
        // The words of an item in a tight list end where another block starts inside it.
        let ends_prose = matches!(
            event,
            Event::End(TagEnd::Paragraph | TagEnd::Item)
                | Event::Start(Tag::List(_) | Tag::BlockQuote(_) | Tag::Heading { .. })
                | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Table(_))
        );
        let ends_other =
            matches!(event, Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::Table));
        if (ends_prose || ends_other) && !text.is_empty() {
            let headings = headings.iter().map(|(_, title)| title.clone()).collect();
            blocks.push(Block { is_prose: ends_prose, headings, text: std::mem::take(&mut text) });
        }
        match event {
            Event::Start(Tag::Image { .. }) => open_images += 1,
            Event::End(TagEnd::Image) => open_images -= 1,
            Event::Text(words) | Event::Code(words) | Event::Html(words) if open_images == 0 => {
                text.push_str(&words)
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => text.push(' '),
            Event::End(TagEnd::Heading(level)) => {
                text.truncate(text.floor_char_boundary(MAX_HEADING));
                headings.retain(|(outer, _)| *outer < level);
                headings.push((level, std::mem::take(&mut text)));
            }
            _ => {}
        }
    }
    blocks
}

/// Follows fenced code from line to line, for readers that cannot afford the parser.
#[derive(Default)]
pub struct CodeFences<'a> {
    open_fence: Option<&'a str>,
    follows_text: bool,
}

impl<'a> CodeFences<'a> {
    /// Takes the next line, and tells whether it is code or a fence.
    pub fn is_code(&mut self, line: &'a str) -> bool {
        // reStructuredText underlines a heading with tildes, which must not open a block of code.
        let is_underline = self.follows_text && line.starts_with("~~~~");
        let fence = fence_of(line).filter(|_| !is_underline);
        let is_code = self.open_fence.is_some() || fence.is_some();
        match (self.open_fence, fence) {
            (None, opening) => self.open_fence = opening,
            (Some(opening), Some(closing)) if closing.starts_with(opening) => {
                self.open_fence = None
            }
            (Some(_), _) => {}
        }
        self.follows_text = !is_code && !line.trim().is_empty();
        is_code
    }
}

/// The backticks or tildes with which a line opens or closes a block of code.
fn fence_of(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let fence = &line[..line.len() - rest.len()];
    (fence.len() >= 3 && !rest.contains('`')).then_some(fence)
}
