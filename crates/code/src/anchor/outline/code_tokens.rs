//! The tokens of parsed code, without its comments and without what a formatter may add or remove.
//!
//! The lexer cuts the text, and the grammar only says which marks are optional and where statements
//! end. So a newer grammar that shapes its tree differently gives the same hashes.

use std::ops::Range;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::anchor::lexer::{Kind, Token};
use crate::anchor::tokens::Tokens;
use crate::languages::{Language, Site, named_children};

/// Parentheses right inside one of these only wrap a long line, and never change the meaning.
pub const WRAPPING_PARENTS: [&str; 14] = [
    "argument_list",
    "arguments",
    "arrow_function",
    "assert_statement",
    "assignment",
    "assignment_expression",
    "elif_clause",
    "expression_statement",
    "if_statement",
    "keyword_argument",
    "pair",
    "return_statement",
    "variable_declarator",
    "while_statement",
];

/// What a walk of the tree finds out about the tokens.
#[derive(Default)]
pub struct Layout {
    left_out: Vec<Range<usize>>,
    /// Each statement and indented block, with what its end is hashed as.
    ended: Vec<(Range<usize>, &'static [u8])>,
    /// Where each `pub` or `export` stands, and a hash of it.
    visibility: Vec<(usize, u64)>,
}

impl Layout {
    /// Returns whether the node was left out, so that its children need no visit.
    pub fn enter(&mut self, language: &Language, site: &Site<'_>, parent_kind: &str) -> bool {
        let span = site.node.byte_range();
        if is_left_out(language, site, parent_kind) {
            if language.visibility.contains(&site.kind) {
                let hash = xxh3_64_with_seed(site.name_in(site.node).as_bytes(), 0);
                self.visibility.push((span.start, hash));
            }
            self.left_out.push(span);
            return true;
        }
        if span.len() >= 2
            && language.has_optional_brackets
            && has_optional_brackets(site, parent_kind)
        {
            self.left_out.extend([span.start..span.start + 1, span.end - 1..span.end]);
        }
        if site.node.is_named() && language.statement_lists.contains(&parent_kind) {
            self.ended.push((span, b";"));
        } else if language.has_indented_blocks && site.kind == "block" {
            self.ended.push((span, b"}"));
        }
        false
    }

    pub fn apply(&mut self, language: &Language, tokens: Vec<Token>) -> Tokens {
        self.left_out.sort_by_key(|span| span.start);
        // Of two that end together, the inner one was entered later and ends first.
        self.ended.reverse();
        self.ended.sort_by_key(|(span, _)| span.end);
        let (mut left_out, mut ended) =
            (self.left_out.iter().peekable(), self.ended.iter().peekable());
        let knows_ends = !language.statement_lists.is_empty();

        let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
        for token in tokens {
            let at = token.start as usize;
            while let Some((span, meaning)) = ended.next_if(|(span, _)| span.end <= at) {
                // A statement of which nothing is left, such as a docstring, has no end either.
                if let Some(last) = kept.last().filter(|last| last.start as usize >= span.start) {
                    kept.push(Token::unwritten(Kind::Break, meaning, last.start as usize));
                }
            }
            while left_out.next_if(|span| span.end <= at).is_some() {}
            let is_kept = match token.kind {
                Kind::Break | Kind::Depth => !knows_ends,
                _ => left_out.peek().is_none_or(|span| at < span.start),
            };
            if is_kept {
                kept.push(token);
            }
        }
        Tokens::new(kept)
    }

    /// A hash of each `pub` or `export` in a span, and of what it stands before.
    pub fn visibility_in(&self, tokens: &Tokens, span: &Range<usize>) -> u16 {
        let first = self.visibility.partition_point(|(at, _)| *at < span.start);
        let inside = self.visibility[first..].iter().take_while(|(at, _)| *at < span.end);
        let hashes = inside.map(|(at, hash)| {
            xxh3_64_with_seed(&tokens.within(&(span.start..*at)).tokens.to_le_bytes(), *hash) as u16
        });
        hashes.fold(0, u16::wrapping_add)
    }
}

/// Whether a comment is read by the compiler, as `//go:embed` is.
pub fn is_directive(site: &Site<'_>) -> bool {
    let text = if site.kind == "comment" { site.text_of(site.node) } else { "" };
    text.starts_with("//go:")
        && !text.starts_with("//go:generate")
        && !text.starts_with("//go:build")
}

fn is_left_out(language: &Language, site: &Site<'_>, parent_kind: &str) -> bool {
    match (site.kind, parent_kind) {
        // The semicolons of `for (;;)` and `if (late);` are not optional.
        (";", "for_statement" | "empty_statement") => false,
        // rustfmt adds one after a block's last `return`.
        (";", "expression_statement") if language.statement_lists.is_empty() => {
            let leaves = |it: Node<'_>| {
                matches!(
                    it.kind(),
                    "return_expression" | "break_expression" | "continue_expression"
                )
            };
            let after = site.text.get(site.node.end_byte()..).unwrap_or_default();
            site.parent.child(0).is_some_and(leaves) && after.trim_start().starts_with('}')
        }
        (";", _) => !language.statement_lists.is_empty(),
        ("empty_statement", _) | (",", _) if language.statement_lists.contains(&parent_kind) => {
            true
        }
        ("(" | ")", "import_from_statement") => true,
        ("|", "union_type") => site.parent.start_byte() == site.node.start_byte(),
        pair => {
            (language.left_out.contains(&site.kind) && !is_directive(site))
                || language.left_out_inside.contains(&pair)
        }
    }
}

fn has_optional_brackets(site: &Site<'_>, parent_kind: &str) -> bool {
    let only_child = || -> Option<Node<'_>> {
        let [only] = named_children(site.node)[..] else { return None };
        Some(only)
    };
    match site.kind {
        // `f((a, b))` is not `f(a, b)`, and `() => ({})` is not `() => {}`.
        "parenthesized_expression" => only_child().is_some_and(|inner| {
            let is_list = matches!(inner.kind(), "sequence_expression" | "comma_expression");
            let looks_like_block =
                parent_kind == "arrow_function" && site.text_of(inner).starts_with('{');
            inner.kind().starts_with("jsx")
                || (WRAPPING_PARENTS.contains(&parent_kind) && !is_list && !looks_like_block)
        }),
        "tuple" => {
            matches!(parent_kind, "return_statement" | "assignment")
                && !named_children(site.node).is_empty()
        }
        "formal_parameters" => parent_kind == "arrow_function" && only_child().is_some(),
        "block" => {
            matches!(parent_kind, "match_arm" | "closure_expression") && only_child().is_some()
        }
        _ => false,
    }
}
