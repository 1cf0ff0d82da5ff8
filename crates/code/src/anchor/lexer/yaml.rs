//! Reads YAML, in which most strings have no quotes. It need not be valid, as a template is not.

use super::code::{Gap, Lexer};
use super::strings::{Quote, indentation, shared_margin};
use super::{Kind, Token, length_of};

/// Reads a scalar or a list's dash, if that comes next.
pub fn read_scalar(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    let is_in_brackets = !lexer.open.is_empty();
    match rest[0] {
        b'"' => return lexer.open_string(1, Quote::long("\"")),
        b'\'' => {
            return lexer.open_string(1, Quote { has_doubled_quotes: true, ..Quote::raw(b"'") });
        }
        b'[' | b']' | b'{' | b'}' | b',' => return false,
        b':' if ends_a_key(rest, is_in_brackets) || lexer.follows_value => return false,
        // A tag or an anchor comes before the value itself.
        b'!' | b'&' => {
            lexer.take_mark(length_of(rest, |byte| !byte.is_ascii_whitespace() && byte != b','))
        }
        b'|' | b'>' if !is_in_brackets => read_block(lexer),
        _ if lexer.sees_a_list_item() && !is_in_brackets => {
            lexer.take_mark(1);
            lexer.at += indentation(lexer.rest());
            if !matches!(lexer.rest(), [] | [b'\r' | b'\n' | b'#' | b'|' | b'>', ..]) {
                lexer.add_depth();
            }
        }
        _ => {
            let is_end = |at: &usize| match rest[*at] {
                b'\n' => true,
                b'#' => rest[at - 1].is_ascii_whitespace(),
                b',' | b'[' | b']' | b'{' | b'}' => is_in_brackets,
                _ => ends_a_key(&rest[*at..], is_in_brackets),
            };
            let end = (1..rest.len()).find(is_end).unwrap_or(rest.len());
            if rest.get(end) != Some(&b':') {
                join_to_line_above(lexer);
            }
            lexer.take_pieces(Kind::Literal, rest[..end].trim_ascii_end().len());
        }
    }
    true
}

/// A long value may start below its key, and go on over several lines.
fn join_to_line_above(lexer: &mut Lexer<'_>) {
    let [.., above, depth] = lexer.tokens[..] else { return };
    let between = lexer.text.get(above.end as usize..lexer.at).unwrap_or_default();
    let is_next_line = between.iter().filter(|byte| **byte == b'\n').count() == 1;
    let may_go_on = above.kind == Kind::Literal || above.mark == b':';
    if depth.kind == Kind::Depth && is_next_line && may_go_on && lexer.margins.len() > 1 {
        lexer.tokens.pop();
        lexer.margins.pop();
        if above.kind == Kind::Literal {
            lexer.tokens.push(Token::unwritten(Kind::Literal, b" ", above.end as usize));
        }
    }
}

fn ends_a_key(text: &[u8], is_in_brackets: bool) -> bool {
    let is_gap =
        |next: &u8| next.is_ascii_whitespace() || (is_in_brackets && b",]}".contains(next));
    text[0] == b':' && text.get(1).is_none_or(is_gap)
}

/// Reads `|` or `>`, and the lines under it.
fn read_block(lexer: &mut Lexer<'_>) {
    let header = &lexer.rest()[..lexer.rest_of_line()];
    let marks = &header[..length_of(header, |byte| !byte.is_ascii_whitespace())];
    lexer.take_mark(marks.len());
    lexer.take_pieces(Kind::Comment, (header.len() - marks.len() + 1).min(lexer.rest().len()));

    let parent = lexer.margins.last().map_or(0, |margin| margin / 2);
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let all = lexer.rest().split_inclusive(|byte| *byte == b'\n');
    let mut lines: Vec<&[u8]> =
        all.take_while(|line| is_blank(line) || indentation(line) > parent).collect();
    while !marks.contains(&b'+') && lines.pop_if(|line| is_blank(line)).is_some() {}
    let states_margin = marks.iter().any(u8::is_ascii_digit);
    lexer.take_lines(&lines, if states_margin { parent } else { shared_margin(&lines) });
    (lexer.gap, lexer.line_start) = (Gap::Line, lexer.at);
}

impl Lexer<'_> {
    pub fn sees_a_list_item(&self) -> bool {
        matches!(self.rest(), [b'-'] | [b'-', b' ' | b'\t' | b'\r' | b'\n', ..])
    }
}
