//! Reads Markdown as it would be shown: its blocks, words, code and addresses, however they are written.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use super::{Kind, Token, push_pieces, words_and_marks};

pub const OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

/// How far a word may stand from the one before it, with indentation or escapes between them.
const MAX_DISTANCE: usize = 200;

#[derive(Default)]
struct Reader<'t> {
    text: &'t [u8],
    tokens: Vec<Token>,
    /// The end of the last token.
    at: usize,
    is_spaced: bool,
    is_in_code: bool,
    is_in_comment: bool,
}

pub fn tokens(text: &str, start: usize) -> Vec<Token> {
    let events = Parser::new_ext(&text[start..], OPTIONS).into_offset_iter();
    // A definition counts in each link that uses it, so where it stands it is only like a comment.
    let mut tokens = Vec::new();
    for (_, definition) in events.reference_definitions().iter() {
        let span = start + definition.span.start..start + definition.span.end;
        push_pieces(&mut tokens, Kind::Comment, text.as_bytes(), span);
    }
    let mut reader = Reader { text: text.as_bytes(), tokens, ..Reader::default() };
    for (event, span) in TextMergeWithOffset::new(events) {
        reader.read(event, start + span.start..start + span.end);
    }
    reader.tokens.sort_by_key(|token| token.start);
    reader.tokens
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, span: Range<usize>) {
        if !matches!(event, Event::End(_)) {
            self.at = self.at.max(span.start);
        }
        match event {
            Event::Start(tag) => self.start(tag, span.end),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.add(Kind::Code, ")");
            }
            // Whether the items of a list are paragraphs depends only on the blank lines in it.
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => {}
            Event::End(_) => {
                self.is_in_code = false;
                self.add_break("end");
            }
            Event::Text(text) if self.is_in_code => self.add_words(Kind::Literal, &text, span.end),
            Event::Text(text) => self.add_words(Kind::Code, &text, span.end),
            Event::Code(text) => {
                self.add(Kind::Code, "`");
                self.add_words(Kind::Literal, &text, span.end);
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                self.is_in_comment |= html.trim_start().starts_with("<!--");
                let (comment, after) = match html.find("-->") {
                    _ if !self.is_in_comment => ("", &*html),
                    Some(end) => html.split_at(end + 3),
                    None => (&*html, ""),
                };
                self.add_words(Kind::Comment, comment, span.end);
                self.add_words(Kind::Code, after, span.end);
                self.is_in_comment &= !comment.ends_with("-->");
            }
            Event::SoftBreak => self.is_spaced = true,
            Event::HardBreak => self.add_break("line"),
            _ => self.add_block("rule"),
        }
    }

    fn start(&mut self, tag: Tag<'_>, end: usize) {
        self.is_in_code = matches!(tag, Tag::CodeBlock(_) | Tag::MetadataBlock(_));
        match tag {
            Tag::Emphasis => self.add(Kind::Code, "emphasis"),
            Tag::Strong => self.add(Kind::Code, "strong"),
            Tag::Link { dest_url, title, .. } => {
                self.add_address(&format!("link {dest_url} {title}"), end)
            }
            Tag::Image { dest_url, title, .. } => {
                self.add_address(&format!("image {dest_url} {title}"), end)
            }
            Tag::Heading { level, .. } => self.add_block(&format!("heading {}", level as u8)),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.add_block(&format!("code {language}"))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.add_block("code "),
            Tag::Item => self.add_block("item"),
            Tag::List(None) => self.add_break("list"),
            Tag::List(Some(first)) => self.add_break(&format!("list {first}")),
            Tag::BlockQuote(_) => self.add_break("quote"),
            Tag::HtmlBlock => self.is_spaced = true,
            Tag::Paragraph if self.follows_item() => {}
            _ => self.add_break("block"),
        }
    }

    fn follows_item(&self) -> bool {
        let item = Token::new(Kind::Code, b"item", 0..0, true);
        self.tokens.last().is_some_and(|last| last.hash == item.hash)
    }

    fn add_address(&mut self, meaning: &str, end: usize) {
        self.add(Kind::Code, meaning);
        if let Some(token) = self.tokens.last_mut() {
            token.end = end as u32;
        }
    }

    fn add(&mut self, kind: Kind, meaning: &str) {
        let is_spaced = std::mem::take(&mut self.is_spaced);
        self.tokens.push(Token::new(kind, meaning.as_bytes(), self.at..self.at, is_spaced));
    }

    fn add_block(&mut self, meaning: &str) {
        self.is_spaced = true;
        self.add(Kind::Code, meaning);
        self.is_spaced = true;
    }

    fn add_break(&mut self, meaning: &str) {
        self.tokens.push(Token::unwritten(Kind::Break, meaning.as_bytes(), self.at));
        self.is_spaced = true;
    }

    /// Adds text that the parser has unescaped, and so has to be looked for in what was written.
    fn add_words(&mut self, kind: Kind, text: &str, end: usize) {
        for piece in words_and_marks(text.as_bytes()).filter(|piece| *piece != b"\r") {
            if kind != Kind::Literal && piece[0].is_ascii_whitespace() {
                self.is_spaced |= kind == Kind::Code;
                continue;
            }
            let near = self.text.get(self.at..end.min(self.at + MAX_DISTANCE + piece.len()));
            let found = near.and_then(|near| near.windows(piece.len()).position(|it| it == piece));
            let span =
                found.map_or(self.at..self.at, |at| self.at + at..self.at + at + piece.len());
            self.at = span.end;
            let is_spaced = kind != Kind::Comment && std::mem::take(&mut self.is_spaced);
            self.tokens.push(Token::new(kind, piece, span, is_spaced));
        }
    }
}
