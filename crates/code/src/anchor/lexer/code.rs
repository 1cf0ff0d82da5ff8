//! Reads code: its words, marks and comments, and the line breaks and indentation that count.

use super::brackets::Bracket;
use super::lexicon::{BlockComments, Lexicon, LineBreaks};
use super::strings::{HereDocument, Quote};
use super::{Kind, Token, is_among, is_word, length_of, push_pieces};

/// Marks that mean something else with a space between them. The others are read one at a time,
/// since `a=-1` is `a = -1`, and `>>` may close two brackets.
const JOINED_MARKS: [&str; 10] = ["++", "--", "&&", "||", "**", "::", "..", "!=", "->", "=>"];

/// Words after which a value begins, so that `/` does not divide and `(` does not call.
#[rustfmt::skip]
const BEFORE_A_VALUE: [&str; 22] = [
    "and", "as", "assert", "await", "break", "case", "elif", "else", "for", "if", "in", "is", "let",
    "match", "mut", "not", "or", "return", "typeof", "when", "while", "yield",
];

/// Words that are a whole statement if nothing follows on their line.
const MAY_STAND_ALONE: [&str; 6] = ["async", "break", "continue", "return", "throw", "yield"];

/// The white space before a token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
}

/// Something that has begun and not yet ended.
pub enum Open {
    Bracket(Bracket),
    String(Quote),
    /// Between the `<` and the `>` of a JSX tag.
    Tag {
        is_closing: bool,
    },
    /// Between a JSX tag and its closing tag.
    Element,
}

pub struct Lexer<'t> {
    pub lexicon: &'static Lexicon,
    pub text: &'t [u8],
    pub at: usize,
    pub tokens: Vec<Token>,
    /// Innermost last.
    pub open: Vec<Open>,
    /// The place in `tokens` after the last one that is no comment.
    pub code_end: usize,
    /// The text of the last word or mark of code.
    pub last: &'t [u8],
    /// Whether that ended a value.
    pub follows_value: bool,
    /// Whether it closed the condition of an `if` or a loop, so that a statement comes next.
    pub follows_condition: bool,
    pub gap: Gap,
    pub line_start: usize,
    /// The indentation of each open block.
    pub margins: Vec<usize>,
    /// Those whose text starts on the next line.
    pub here_documents: Vec<HereDocument<'t>>,
    /// Whether the line is for a preprocessor, and so ends at its end.
    pub is_in_directive: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(lexicon: &'static Lexicon, text: &'t [u8], at: usize) -> Self {
        Self {
            lexicon,
            text,
            at,
            tokens: Vec::with_capacity(text.len() / 4),
            open: Vec::new(),
            code_end: 0,
            last: b"",
            follows_value: false,
            follows_condition: false,
            gap: Gap::Line,
            line_start: at,
            margins: Vec::new(),
            here_documents: Vec::new(),
            is_in_directive: false,
        }
    }

    pub fn read(mut self) -> Vec<Token> {
        while self.at < self.text.len() {
            match self.open.last() {
                Some(Open::String(_)) => self.read_in_string(),
                Some(Open::Element) => self.read_in_element(),
                _ => self.read_in_code(),
            }
        }
        // The last statement ends as any other does, so that adding one leaves it as it was.
        if self.is_in_directive {
            self.add_break(b"\n");
        } else if self.lexicon.line_breaks != LineBreaks::Indent {
            self.begin_line();
        }
        self.tokens
    }

    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    pub fn sees(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    pub fn rest_of_line(&self) -> usize {
        memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len())
    }

    fn read_in_code(&mut self) {
        match self.rest() {
            [b'\n', ..] => self.end_line(),
            [byte, ..] if byte.is_ascii_whitespace() => {
                self.gap = self.gap.max(Gap::Space);
                self.at += 1;
            }
            [b'\\', b'\n', ..] => self.at += 2,
            [b'\\', b'\r', b'\n', ..] => self.at += 3,
            _ => match self.comment_length() {
                Some(length) => self.take_pieces(Kind::Comment, length),
                None => {
                    if self.gap == Gap::Line {
                        self.begin_line();
                    }
                    if !(self.lexicon.read_special)(self) {
                        self.read_word_or_mark();
                    }
                }
            },
        }
    }

    fn comment_length(&self) -> Option<usize> {
        let (rest, lexicon) = (self.rest(), self.lexicon);
        if is_word(rest[0]) {
            return None;
        }
        if lexicon.line_comments.iter().any(|mark| self.sees(mark)) {
            let is_in_a_word =
                lexicon.line_breaks == LineBreaks::EndCommands && self.gap == Gap::None;
            // PHP, which has both kinds of comment, starts an attribute with `#[`.
            let is_attribute = lexicon.line_comments.len() > 1 && self.sees("#[");
            return (!is_in_a_word && !is_attribute).then(|| self.rest_of_line());
        }
        if lexicon.block_comments == BlockComments::None || !self.sees("/*") {
            return None;
        }
        let (mut length, mut depth) = (2, 1);
        while depth > 0 && length < rest.len() {
            match rest[length..] {
                [b'*', b'/', ..] => (length, depth) = (length + 2, depth - 1),
                [b'/', b'*', ..] if lexicon.block_comments == BlockComments::Nested => {
                    (length, depth) = (length + 2, depth + 1);
                }
                _ => length += 1,
            }
        }
        Some(length)
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.is_in_directive) {
            self.add_break(b"\n");
        }
        self.at += 1;
        self.read_here_documents();
        (self.gap, self.line_start) = (Gap::Line, self.at);
    }

    /// Marks the line break before the next token, if it means something.
    fn begin_line(&mut self) {
        let (next, last) = (self.next_word_or_mark(), self.last);
        let is_closer = matches!(next, b")" | b"]" | b"}");
        let ends_a_statement = match self.lexicon.line_breaks {
            LineBreaks::Ignored => false,
            LineBreaks::AsInJavaScript => {
                (is_among(last, &MAY_STAND_ALONE) && !is_closer && !self.is_in_parentheses())
                    || (self.follows_value && matches!(next, b"++" | b"--"))
            }
            LineBreaks::EndStatements { unless_before, even_in_parentheses } => {
                let may_end = self.follows_value
                    || is_among(last, &MAY_STAND_ALONE)
                    || matches!(last, b">" | b"?" | b"!");
                may_end
                    && !is_closer
                    && !is_among(next, unless_before)
                    && (even_in_parentheses || !self.is_in_parentheses())
            }
            LineBreaks::EndCommands => !matches!(last, b"" | b";" | b"|" | b"||" | b"&&"),
            LineBreaks::Indent => {
                if self.open.is_empty() {
                    self.add_depth();
                }
                false
            }
        };
        if ends_a_statement {
            self.add_break(b";");
        }
    }

    fn add_break(&mut self, meaning: &'static [u8]) {
        let Some(before) = self.tokens[..self.code_end].last() else { return };
        let token = Token::unwritten(Kind::Break, meaning, before.start as usize);
        self.tokens.insert(self.code_end, token);
        self.code_end += 1;
        (self.last, self.follows_value) = (b";", false);
    }

    /// Says how many blocks the next token is in. How wide their indentation is means nothing.
    pub fn add_depth(&mut self) {
        // A YAML list may stand level with its key, so a dash counts as half a space.
        let margin = 2 * (self.at - self.line_start) + usize::from(self.sees_a_list_item());
        let depth = self.margins.partition_point(|open| *open < margin);
        // A line that lines up with none of the blocks around it is an error, and so no formatting.
        let is_astray = self.margins.get(depth).is_some_and(|open| *open != margin);
        self.margins.truncate(depth);
        let depth = (2 * depth as u32 + u32::from(is_astray)).to_le_bytes();
        self.margins.push(margin);
        self.tokens.push(Token::unwritten(Kind::Depth, &depth, self.at));
        (self.code_end, self.last, self.follows_value) = (self.tokens.len(), b"", false);
    }

    fn next_word_or_mark(&self) -> &'t [u8] {
        let rest = self.rest();
        match length_of(rest, is_word) {
            0 if rest.get(..2).is_some_and(|two| is_among(two, &JOINED_MARKS)) => &rest[..2],
            length => &rest[..length.max(1).min(rest.len())],
        }
    }

    fn read_word_or_mark(&mut self) {
        let next = self.next_word_or_mark();
        let closes_condition =
            next == b")" && matches!(self.open.last(), Some(Open::Bracket(it)) if it.is_condition);
        let kind = self.track_brackets(next);
        let is_value = match next {
            b")" | b"]" | b"}" | b"++" | b"--" => true,
            _ => {
                is_word(next[0])
                    && (matches!(self.last, b"." | b"::") || !is_among(next, &BEFORE_A_VALUE))
            }
        };
        self.take(kind, next.len(), next);
        (self.follows_value, self.follows_condition) = (is_value, closes_condition);
    }

    /// Takes the next bytes as one token of code.
    pub fn take(&mut self, kind: Kind, length: usize, meaning: &[u8]) {
        let is_spaced = self.gap != Gap::None
            && !self.last.is_empty()
            && (self.lexicon.space_counts)(self.last, self.rest());
        let span = self.at..self.at + length;
        self.tokens.push(Token::new(kind, meaning, span.clone(), is_spaced));
        (self.at, self.code_end, self.gap) = (span.end, self.tokens.len(), Gap::None);
        (self.last, self.follows_value, self.follows_condition) = (&self.text[span], false, false);
    }

    /// Takes the next bytes as one mark, which means what it says.
    pub fn take_mark(&mut self, length: usize) {
        self.take(Kind::Code, length, &self.rest()[..length]);
    }

    /// Takes the next bytes as a comment or a literal, word by word.
    pub fn take_pieces(&mut self, kind: Kind, length: usize) {
        push_pieces(&mut self.tokens, kind, self.text, self.at..self.at + length);
        self.at += length;
        if kind != Kind::Comment {
            (self.code_end, self.gap) = (self.tokens.len(), Gap::None);
            (self.last, self.follows_value, self.follows_condition) = (b"\"", true, false);
        }
    }
}
