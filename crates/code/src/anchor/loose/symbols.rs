//! The tokens of parsed code, without its comments, its optional marks and its last commas.

use std::ops::Range;

use strata_core::model::Run;
use tree_sitter::Node;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::anchor::lexer::words_and_marks;
use crate::anchor::outline::WRAPPING_PARENTS;
use crate::languages::Language;

struct Token {
    start: usize,
    hash: u64,
}

pub struct CodeTokens<'t> {
    language: &'static Language,
    text: &'t [u8],
    tokens: Vec<Token>,
    /// How much of the text has been read.
    done: usize,
    /// The starts of closing brackets to leave out, because their opening ones were. Innermost last.
    optional_closers: Vec<usize>,
    /// Where a comma stands that is left out if a closing bracket comes next.
    held_comma: Option<usize>,
}

impl<'t> CodeTokens<'t> {
    pub fn new(language: &'static Language, text: &'t str) -> Self {
        Self {
            language,
            text: text.as_bytes(),
            tokens: Vec::new(),
            done: 0,
            optional_closers: Vec::new(),
            held_comma: None,
        }
    }

    /// Returns whether the node was dealt with whole, so that its children need no visit.
    pub fn enter(&mut self, node: Node<'_>, parent: Node<'_>) -> bool {
        if self.optional_closers.pop_if(|at| *at == node.start_byte()).is_some()
            || self.is_left_out(node, parent)
        {
            self.read_up_to(node.start_byte());
            self.done = self.done.max(node.end_byte());
            return true;
        }
        if is_string(node) {
            self.read_up_to(node.start_byte());
            let content = unquoted(self.text.get(node.byte_range()).unwrap_or_default());
            self.push(node.start_byte(), &content);
            self.done = self.done.max(node.end_byte());
            return true;
        }
        if self.has_optional_brackets(node, parent) {
            self.read_up_to(node.start_byte());
            self.done = self.done.max(node.start_byte() + 1);
            self.optional_closers.push(node.end_byte() - 1);
        }
        false
    }

    /// An indented block has no mark for its end, so one is added.
    pub fn leave(&mut self, node: Node<'_>) {
        if self.language.has_indented_blocks && node.kind() == "block" {
            self.read_up_to(node.end_byte());
            let last = self.tokens.last().map_or(0, |token| token.start);
            self.tokens.push(Token { start: last, hash: xxh3_64(b"\n") });
        }
    }

    fn is_left_out(&self, node: Node<'_>, parent: Node<'_>) -> bool {
        let (kind, parent_kind) = (node.kind(), parent.kind());
        let opens_a_union =
            kind == "|" && parent_kind == "union_type" && parent.start_byte() == node.start_byte();
        opens_a_union
            || self.language.left_out.contains(&kind)
            || self.language.left_out_inside.contains(&(kind, parent_kind))
    }

    fn has_optional_brackets(&self, node: Node<'_>, parent: Node<'_>) -> bool {
        let is_optional = match node.kind() {
            "parenthesized_expression" => {
                let holds_jsx = node.named_child(0).is_some_and(|it| it.kind().starts_with("jsx"));
                holds_jsx || WRAPPING_PARENTS.contains(&parent.kind())
            }
            "formal_parameters" => parent.kind() == "arrow_function",
            "block" => matches!(parent.kind(), "match_arm" | "closure_expression"),
            _ => false,
        };
        is_optional && node.byte_range().len() >= 2
    }

    pub fn read_up_to(&mut self, end: usize) {
        let text = self.text;
        for piece in words_and_marks(text.get(self.done..end).unwrap_or_default()) {
            let start = self.done;
            self.done += piece.len();
            match piece {
                [byte] if byte.is_ascii_whitespace() => {}
                b"," => {
                    self.release_comma();
                    self.held_comma = Some(start);
                }
                b")" | b"]" | b"}" | b">" => {
                    self.held_comma = None;
                    self.push(start, piece);
                }
                _ => self.push(start, piece),
            }
        }
    }

    fn push(&mut self, start: usize, text: &[u8]) {
        self.release_comma();
        self.tokens.push(Token { start, hash: xxh3_64(text) });
    }

    fn release_comma(&mut self) {
        if let Some(start) = self.held_comma.take() {
            self.tokens.push(Token { start, hash: xxh3_64(b",") });
        }
    }

    /// The tokens that start within a span of the text.
    pub fn run(&self, span: &Range<usize>) -> Run {
        let first = self.tokens.partition_point(|token| token.start < span.start);
        let end = self.tokens.partition_point(|token| token.start < span.end).max(first);
        let mut hasher = Xxh3::new();
        for token in &self.tokens[first..end] {
            hasher.update(&token.hash.to_le_bytes());
        }
        Run::new(end - first, hasher.digest())
    }
}

fn is_string(node: Node<'_>) -> bool {
    // In TypeScript the keyword `string` is a node of that kind too, but one with no name.
    node.is_named() && (node.kind() == "string" || node.kind().ends_with("string_literal"))
}

/// A string with one kind of quotation mark and no escape before it. White space in it counts.
fn unquoted(string: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(string.len());
    for &byte in string {
        if byte == b'\'' || byte == b'"' {
            plain.pop_if(|last| *last == b'\\');
            plain.push(b'"');
        } else {
            plain.push(byte);
        }
    }
    plain
}
