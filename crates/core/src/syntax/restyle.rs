//! A body in one fixed style of Markdown, so that what a formatter changes leaves no trace.
//!
//! Pins in users' files are hashes of this text, so the style must never change. It is close to the
//! commonest way of writing, and white space in it does not count.

use std::fmt::Write;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

/// `None` where the body is plain paragraphs, which read the same in every style. Calls `on_link`
/// with the place of each `[[wiki link]]`, so that a body is parsed once for both.
pub fn restyled(body: &str, mut on_link: impl FnMut(Range<usize>)) -> Option<String> {
    if is_plain(body) {
        return None;
    }
    let _turn = super::body::turn_for(body);
    let options =
        Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut writer = Writer { text: String::with_capacity(body.len()), ..Writer::default() };
    for (event, span) in Parser::new_ext(body, options).into_offset_iter() {
        // `[[1]](https://…)` is an ordinary link, whose text is in brackets.
        if let Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. }) = event
            && !body[span.end..].starts_with('(')
        {
            on_link(span);
        }
        writer.event(event);
    }
    Some(writer.text)
}

fn is_plain(body: &str) -> bool {
    // This check has no early exit, which lets the compiler test many bytes at a time.
    let has_mark = body.bytes().fold(false, |found, byte| {
        found | matches!(byte, 0 | b'#' | b'&' | b'*' | b'<' | b'>' | b'['..=b'`' | b'|' | b'~')
    });
    let may_open_a_block = |line: &str| {
        let text = line.trim_start_matches([' ', '\t']);
        line.starts_with([' ', '\t'])
            || text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '=' | ':'))
    };
    !has_mark && !body.lines().any(may_open_a_block)
}

#[derive(Default)]
struct Writer<'a> {
    text: String,
    /// The elements that have started and not ended, innermost last.
    open: Vec<Tag<'a>>,
}

impl<'a> Writer<'a> {
    fn event(&mut self, event: Event<'a>) {
        match event {
            Event::Start(tag) => {
                self.start(&tag);
                self.open.push(tag);
            }
            Event::End(_) => {
                if let Some(tag) = self.open.pop() {
                    self.end(&tag);
                }
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.text.push_str(&text)
            }
            Event::Code(code) => self.text.extend(["`", &code, "`"]),
            Event::Rule => self.text.push_str("\n---\n"),
            // Line breaks. The other events belong to extensions that are not switched on.
            _ => self.text.push('\n'),
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        let text = &mut self.text;
        match tag {
            Tag::Heading { level, .. } => text.extend(["\n", &"######"[..*level as usize], " "]),
            Tag::BlockQuote(_) => text.push_str("\n> "),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                text.extend(["\n```", language, "\n"])
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => text.push_str("\n```\n"),
            // Only a list's first number counts, as it does when the list is shown.
            Tag::Item => match self.open.last_mut() {
                Some(Tag::List(Some(number))) => {
                    let _ = write!(text, "\n{number}. ");
                    *number += 1;
                }
                _ => text.push_str("\n- "),
            },
            Tag::TableCell => text.push_str(" | "),
            Tag::Emphasis => text.push('_'),
            Tag::Strong => text.push_str("**"),
            Tag::Strikethrough => text.push_str("~~"),
            Tag::Link { link_type, dest_url, .. } => start_link(text, *link_type, dest_url),
            Tag::Image { link_type, dest_url, .. } => {
                text.push('!');
                start_link(text, *link_type, dest_url);
            }
            _ => text.push('\n'),
        }
    }

    fn end(&mut self, tag: &Tag<'_>) {
        let text = &mut self.text;
        match tag {
            Tag::CodeBlock(_) => text.push_str("\n```\n"),
            Tag::TableHead | Tag::TableRow => text.push_str("|\n"),
            Tag::Emphasis => text.push('_'),
            Tag::Strong => text.push_str("**"),
            Tag::Strikethrough => text.push_str("~~"),
            Tag::Link { link_type, dest_url, title, .. }
            | Tag::Image { link_type, dest_url, title, .. } => match link_type {
                LinkType::Autolink | LinkType::Email => {}
                LinkType::WikiLink { .. } => text.push_str("]]"),
                _ if title.is_empty() => text.extend(["](", dest_url, ")"]),
                _ => text.extend(["](", dest_url, " \"", title, "\")"]),
            },
            _ => text.push('\n'),
        }
    }
}

fn start_link(text: &mut String, kind: LinkType, target: &str) {
    match kind {
        LinkType::Autolink | LinkType::Email => {}
        LinkType::WikiLink { has_pothole: true } => text.extend(["[[", target, "|"]),
        LinkType::WikiLink { has_pothole: false } => text.push_str("[["),
        _ => text.push('['),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Fingerprint;

    fn hash(body: &str) -> Fingerprint {
        Fingerprint::of("", restyled(body, |_| {}).as_deref().unwrap_or(body))
    }

    #[test]
    fn a_change_of_style_changes_nothing() {
        for (before, after) in [
            ("* a\n    + b", "- a\n\n  - b"),
            ("1) a\n1) b", "1. a\n2. b"),
            ("*a* __b__ ***c***", "_a_ **b** _**c**_"),
            ("> a b\n> c", "> a\n> b\nc"),
            ("Top\n===\nNext\n---", "# Top #\n\n## Next"),
            ("***", "- - -"),
            ("|a|b|\n|-|:-:|\n|c|2|", "a   | b\n--- | :-:\nc   | 2"),
            ("~~~rust\nlet a;\n~~~", "```rust\nlet a;\n```"),
            ("    let a;", "```\nlet a;\n```"),
            ("2 * 3, a_b & c", "2 \\* 3, a\\_b &amp; c"),
            ("See https://a.example", "See <https://a.example>"),
            ("[a][1]\n\n[1]: b.md 'c'", "[a](b.md \"c\")"),
            ("a  \nb", "a\\\nb"),
            ("a b", " a\r\nb"),
        ] {
            assert_eq!(hash(before), hash(after), "{before}");
        }
    }

    #[test]
    fn a_change_of_meaning_does() {
        for (before, after) in [
            ("`*p`", "`_p`"),
            ("```\n* a\n```", "```\n- a\n```"),
            ("2*3", "23"),
            ("-5 degrees", "+5 degrees"),
            ("safe", "~~safe~~"),
            ("- [ ] done", "- [x] done"),
            ("[a](b.md)", "[a](c.md)"),
            ("[[a|c]]", "[[b|c]]"),
            ("30. June", "31. June"),
            ("|a|b|\n|-|-|\n|c||", "|a|b|\n|-|-|\n||c|"),
        ] {
            assert_ne!(hash(before), hash(after), "{before}");
        }
    }

    #[test]
    fn the_commonest_style_is_hashed_as_it_is_written() {
        let body = "# A\n\n- _b_ **c** `d` [e](f) [[g|h]]\n\n1. i\n2. j\n\n> k\n\n```sh\nl\n```\n";
        assert_eq!(hash(body), Fingerprint::of("", body));
    }
}
