//! Follows brackets, to tell a last comma that a formatter added from one that makes a tuple.

use super::Kind;
use super::code::{Gap, Lexer, Open};
use super::lexicon::{LastComma, LineBreaks};

#[derive(Default)]
pub struct Bracket {
    pub closer: u8,
    /// Whether `(a,)` differs from `(a)` here, as it does not in a call.
    may_be_tuple: bool,
    pub is_condition: bool,
    commas: usize,
    /// How many lists have begun inside it that have no brackets of their own, as in `Map<A, B>`.
    inner_lists: usize,
    /// Whether it is code inside a string, and may end in a format, as `{total:>8}` does.
    pub may_have_format: bool,
}

impl Bracket {
    pub fn closed_by(closer: u8) -> Self {
        Self { closer, ..Self::default() }
    }
}

impl Lexer<'_> {
    pub fn is_in_parentheses(&self) -> bool {
        matches!(self.open.last(), Some(Open::Bracket(Bracket { closer: b')' | b']', .. })))
    }

    /// Notes the word or mark that is about to be taken, and returns its kind.
    pub fn track_brackets(&mut self, next: &[u8]) -> Kind {
        let is_python = self.lexicon.line_breaks == LineBreaks::Indent;
        let is_attached = self.gap == Gap::None;
        match (next, self.open.last_mut()) {
            (b"(", _) => {
                let follows_name = !is_python && is_attached && matches!(self.last, b">" | b"!");
                self.open_bracket(b')', !self.follows_value && !follows_name);
            }
            (b"[", _) => self.open_bracket(b']', self.follows_value && is_python),
            (b"{", _) => self.open_bracket(b'}', false),
            ([closer], Some(Open::Bracket(bracket))) if *closer == bracket.closer => {
                let is_tuple_of_one = bracket.may_be_tuple && bracket.commas == 1;
                self.open.pop();
                self.drop_last_separator(*closer, is_tuple_of_one);
            }
            // In C#, `Map<,>` has two parameters.
            (b",", _) if self.last == b"<" => {}
            (b",", Some(Open::Bracket(bracket))) => {
                bracket.commas += usize::from(bracket.inner_lists == 0);
                // In JavaScript, a comma with no item before it leaves a hole in an array.
                if self.lexicon.last_comma != LastComma::Something
                    && !matches!(self.last, b"," | b"[")
                {
                    return Kind::Comma;
                }
            }
            (b",", _) if !is_python && self.lexicon.last_comma != LastComma::Something => {
                return Kind::Comma;
            }
            (b"lambda", Some(Open::Bracket(bracket))) if is_python => bracket.inner_lists += 1,
            (b"<", Some(Open::Bracket(bracket))) if !is_python && is_attached => {
                bracket.inner_lists += 1;
            }
            (b":" | b">", bracket) if is_python == (next == b":") => {
                if let Some(Open::Bracket(bracket)) = bracket {
                    bracket.inner_lists = bracket.inner_lists.saturating_sub(1);
                }
                if !is_python {
                    self.drop_last_separator(b'>', false);
                }
            }
            _ => {}
        }
        Kind::Code
    }

    fn open_bracket(&mut self, closer: u8, may_be_tuple: bool) {
        let is_condition = matches!(self.last, b"if" | b"for" | b"while") && !self.follows_value;
        let bracket = Bracket { may_be_tuple, is_condition, ..Bracket::closed_by(closer) };
        self.open.push(Open::Bracket(bracket));
    }

    fn drop_last_separator(&mut self, closer: u8, is_tuple_of_one: bool) {
        let Some(last) = self.tokens[..self.code_end].last_mut() else { return };
        let is_optional = match (last.kind, self.lexicon.last_comma) {
            (Kind::Comma, LastComma::NothingInBraces) => closer == b'}',
            (Kind::Comma, LastComma::NothingButInATupleOfOne) => !is_tuple_of_one,
            (Kind::Comma, _) => true,
            _ => last.mark == b';' && closer == b'}' && self.lexicon.has_optional_semicolons,
        };
        if is_optional {
            self.code_end -= 1;
            self.tokens.remove(self.code_end);
        } else if last.kind == Kind::Comma {
            last.kind = Kind::Code;
        }
    }
}
