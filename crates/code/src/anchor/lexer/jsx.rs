//! Reads JSX. A space in an element's text counts, unless it holds a line break and touches a tag.

use super::brackets::Bracket;
use super::code::{Lexer, Open};
use super::strings::Quote;
use super::{Kind, is_word, length_of};

/// Reads the start or the end of a tag, or an attribute's string, if that comes next.
pub fn read_tag(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    let Some(&Open::Tag { is_closing }) = lexer.open.last() else {
        let is_shift = lexer.last == b"<";
        let opens = rest[0] == b'<' && !lexer.follows_value && !is_shift && names_a_tag(&rest[1..]);
        if opens {
            lexer.open_tag();
        }
        return opens;
    };
    match rest {
        [b'"' | b'\'', ..] => return lexer.open_string(1, Quote::raw(&rest[..1])),
        // Type arguments, as in `<List<Row> />`.
        [b'<', ..] => {
            lexer.take_mark(1);
            lexer.open.push(Open::Bracket(Bracket::closed_by(b'>')));
            return true;
        }
        [b'/', b'>', ..] => lexer.take_mark(2),
        [b'>', ..] => lexer.take_mark(1),
        _ => return false,
    }
    lexer.open.pop();
    if is_closing {
        lexer.open.pop();
    } else if rest[0] == b'>' {
        lexer.open.push(Open::Element);
    }
    lexer.follows_value = true;
    true
}

/// Whether what follows a `<` is a tag, and not the type parameters of `<T,>(a: T) => a`.
fn names_a_tag(text: &[u8]) -> bool {
    let (name, after) = text.split_at(length_of(text, is_word));
    let Some(initial) = name.first() else { return after.starts_with(b">") };
    let starts_parameters = [",", "=", "extends ", ">("]
        .iter()
        .any(|mark| after.trim_ascii_start().starts_with(mark.as_bytes()));
    initial.is_ascii_alphabetic() && !(initial.is_ascii_uppercase() && starts_parameters)
}

impl Lexer<'_> {
    fn open_tag(&mut self) {
        let is_closing = self.sees("</");
        self.take_mark(1 + usize::from(is_closing));
        self.open.push(Open::Tag { is_closing });
    }

    pub fn read_in_element(&mut self) {
        let rest = self.rest();
        match rest {
            [b'<', ..] => self.open_tag(),
            // A formatter writes this to keep a space at the end of a line.
            [b'{', b'"' | b'\'', b' ', b'"' | b'\'', b'}', ..] => self.take(Kind::Literal, 5, b" "),
            [b'{', ..] => {
                self.take_mark(1);
                self.open.push(Open::Bracket(Bracket::closed_by(b'}')));
            }
            [byte, ..] if byte.is_ascii_whitespace() => {
                let (space, after) = rest.split_at(length_of(rest, |it| it.is_ascii_whitespace()));
                let is_between_words = self.last == b"\"" && !matches!(after, [b'<' | b'{', ..]);
                if is_between_words || !space.contains(&b'\n') {
                    self.take(Kind::Literal, space.len(), b" ");
                } else {
                    self.at += space.len();
                }
            }
            _ => self.take_pieces(Kind::Literal, length_of(rest, is_word).max(1)),
        }
    }
}
