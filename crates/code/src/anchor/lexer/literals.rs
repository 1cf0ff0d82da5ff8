//! The literals of each language. Each function reads one if it comes next, and says whether it did.

use super::code::{Gap, Lexer};
use super::strings::{Backslash, HereDocument, Quote, indentation};
use super::{Kind, Token, is_word, length_of};

/// How far to look for the end of something that may turn out to be no literal at all.
const MAX_LOOK_AHEAD: usize = 2_000;

impl<'t> Lexer<'t> {
    fn sees_a_quote(&self) -> bool {
        matches!(self.rest()[0], b'"' | b'\'' | b'`')
    }

    /// The word right before a quote, as in `r"…"`.
    fn prefix(&self) -> &'t [u8] {
        if self.gap == Gap::None && self.last.len() <= 3 { self.last } else { b"" }
    }
}

pub fn either_quote(lexer: &mut Lexer<'_>) -> bool {
    lexer.sees_a_quote() && lexer.open_one_of([Quote::new("\""), Quote::new("'").like_double()])
}

pub fn java(lexer: &mut Lexer<'_>) -> bool {
    lexer.sees_a_quote()
        && lexer.open_one_of([Quote::long("\"\"\""), Quote::new("\""), Quote::new("'")])
}

pub fn c(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    match rest[0] {
        b'"' if lexer.prefix().ends_with(b"R") => {
            let delimiter = &rest[1..][..length_of(&rest[1..], |byte| !b"(\n\"".contains(&byte))];
            lexer.open_string(1, Quote::raw(&[b")", delimiter, b"\""].concat()))
        }
        // As in `1'000`.
        b'\'' if lexer.gap == Gap::None && lexer.last.first().is_some_and(u8::is_ascii_digit) => {
            false
        }
        // `#define F(x)` takes an argument, and `#define F (x)` does not.
        b'(' if lexer.is_in_directive && lexer.gap == Gap::None => {
            if matches!(&lexer.tokens[..], [.., word, _] if word.text(lexer.text) == b"define") {
                lexer.tokens.push(Token::unwritten(Kind::Code, b"(", lexer.at));
            }
            false
        }
        _ => directive(lexer) || java(lexer),
    }
}

fn directive(lexer: &mut Lexer<'_>) -> bool {
    let starts_one = lexer.sees("#") && lexer.gap == Gap::Line;
    if starts_one {
        lexer.is_in_directive = true;
        lexer.take_mark(1);
    }
    starts_one
}

pub fn c_sharp(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    let (prefix, after) = rest.split_at(length_of(rest, |byte| byte == b'$' || byte == b'@'));
    let quotes = length_of(after, |byte| byte == b'"');
    let code_starts: &[&str] = if prefix.contains(&b'$') { &["{"] } else { &[] };
    let quote = match quotes {
        0 if prefix.len() > 1 => {
            lexer.take_mark(prefix.len());
            return true;
        }
        0 => return lexer.read_format() || directive(lexer) || java(lexer),
        _ if prefix.contains(&b'@') => Quote { code_starts, ..Quote::raw(b"\"") },
        1 | 2 => Quote { code_starts, ..Quote::new("\"") },
        _ => Quote::raw(&after[..quotes]),
    };
    if !prefix.is_empty() {
        lexer.take_mark(prefix.len());
    }
    let is_verbatim = prefix.contains(&b'@');
    lexer.open_string(quote.closer.len(), Quote { has_doubled_quotes: is_verbatim, ..quote })
}

pub fn dart(lexer: &mut Lexer<'_>) -> bool {
    let is_raw = lexer.prefix() == b"r";
    let quote = |closer: &'static str| match is_raw {
        true => Quote::raw(closer.as_bytes()),
        false => Quote { code_starts: &["${"], ..Quote::long(closer).like_double() },
    };
    lexer.sees_a_quote() && lexer.open_one_of(["\"\"\"", "'''", "\"", "'"].map(quote))
}

pub fn go(lexer: &mut Lexer<'_>) -> bool {
    if lexer.sees("<-") {
        lexer.take_mark(2);
        return true;
    }
    lexer.sees_a_quote() && lexer.open_one_of([Quote::new("\""), Quote::new("'"), Quote::raw(b"`")])
}

pub fn javascript(lexer: &mut Lexer<'_>) -> bool {
    match lexer.rest()[0] {
        b'`' => lexer.open_string(1, Quote { code_starts: &["${"], ..Quote::long("`") }),
        b'/' if !lexer.follows_value || lexer.follows_condition => regex(lexer),
        _ => either_quote(lexer),
    }
}

fn regex(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    let (mut length, mut is_in_class) = (1, false);
    while length < rest.len().min(MAX_LOOK_AHEAD) && rest[length] != b'\n' {
        match rest[length] {
            b'\\' => length += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            b'/' if !is_in_class => {
                lexer.take_pieces(Kind::Literal, length + 1);
                return true;
            }
            _ => {}
        }
        length += 1;
    }
    false
}

pub fn kotlin(lexer: &mut Lexer<'_>) -> bool {
    let with_code = |quote| Quote { code_starts: &["${"], ..quote };
    lexer.sees_a_quote()
        && lexer.open_one_of([
            with_code(Quote::raw(b"\"\"\"")),
            with_code(Quote::new("\"")),
            Quote::new("'"),
            Quote::new("`"),
        ])
}

pub fn php(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    // All that is outside the tags is sent as it stands.
    if lexer.sees("?>") || (lexer.tokens.is_empty() && !lexer.sees("<?")) {
        lexer.take_pieces(Kind::Literal, memchr::memmem::find(rest, b"<?").unwrap_or(rest.len()));
        return true;
    }
    if lexer.sees("<<<") {
        return here_document(lexer, 3 + indentation(&rest[3..]), true, true);
    }
    lexer.sees_a_quote() && quotes_that_differ(lexer, &[], b"$", Backslash::Shields)
}

/// For a language in which `'a'` is `"a"`, but `'$a\n'` is not `"$a\n"`.
fn quotes_that_differ(
    lexer: &mut Lexer<'_>,
    code_starts: &'static [&'static str],
    special: &'static [u8],
    in_single_quotes: Backslash,
) -> bool {
    lexer.open_one_of([
        Quote { code_starts, special, ..Quote::long("\"") },
        Quote { backslash: in_single_quotes, ..Quote::long("'").like_double() },
        Quote::long("`"),
    ])
}

/// Reads a mark such as `<<END`, whose name starts after `skipped` bytes.
fn here_document(
    lexer: &mut Lexer<'_>,
    skipped: usize,
    is_dedented: bool,
    ends_in_code: bool,
) -> bool {
    let after = &lexer.rest()[skipped..];
    let (name, length) = match after {
        [quote @ (b'"' | b'\''), name @ ..] => {
            let length = length_of(name, |byte| byte != *quote && byte != b'\n');
            (&name[..length], after.len().min(length + 2))
        }
        [b'\\', name @ ..] => (&name[..length_of(name, is_word)], 1 + length_of(name, is_word)),
        _ => (&after[..length_of(after, is_word)], length_of(after, is_word)),
    };
    if name.first().is_none_or(u8::is_ascii_digit) {
        return false;
    }
    lexer.here_documents.push(HereDocument { last_line: name, is_dedented, ends_in_code });
    lexer.take_pieces(Kind::Code, skipped + length);
    true
}

pub fn python(lexer: &mut Lexer<'_>) -> bool {
    if !lexer.sees_a_quote() {
        return lexer.read_format();
    }
    let prefix = lexer.prefix().to_ascii_lowercase();
    let has = |letter| prefix.iter().all(|it| b"bfrtu".contains(it)) && prefix.contains(&letter);
    let starts_a_statement = lexer.tokens.last().is_some_and(|last| last.kind == Kind::Depth);
    let quote = |closer: &'static str| Quote {
        backslash: if has(b'r') { Backslash::Shields } else { Backslash::Escapes },
        code_starts: if has(b'f') || has(b't') { &["{"] } else { &[] },
        spans_lines: closer.len() == 3,
        kind: if starts_a_statement && closer.len() == 3 { Kind::Docstring } else { Kind::Literal },
        ..Quote::new(closer).like_double()
    };
    lexer.open_one_of(["\"\"\"", "'''", "\"", "'"].map(quote))
}

pub fn ruby(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    // After a method's name, a mark with a space only before it starts an argument.
    let starts_a_value = !lexer.follows_value
        || (lexer.gap != Gap::None && rest.get(1).is_some_and(|next| !b" =\n".contains(next)));
    match rest {
        [b'$', mark, ..] if mark.is_ascii_punctuation() => lexer.take_pieces(Kind::Code, 2),
        [b'?', b'"' | b'\'' | b'#', ..] if starts_a_value => lexer.take_pieces(Kind::Literal, 2),
        [b'=', ..] if lexer.at == lexer.line_start && lexer.sees("=begin") => {
            let end = memchr::memmem::find(rest, b"\n=end").map_or(rest.len(), |at| at + 5);
            lexer.take_pieces(Kind::Comment, end);
        }
        [b'<', b'<', dash @ (b'~' | b'-'), ..] => {
            return here_document(lexer, 3, *dash == b'~', false);
        }
        [b'<', b'<', ..] if starts_a_value => return here_document(lexer, 2, false, false),
        // The operator has a name too, as in `def /(other)` and `:/`.
        [b'/' | b'%' | b'`', ..] if lexer.last == b"def" || lexer.prefix() == b":" => return false,
        [b'/', ..] if starts_a_value => {
            return lexer
                .open_string(1, Quote { code_starts: &["#{"], special: b"/", ..Quote::long("/") });
        }
        [b'%', ..] if starts_a_value => return percent_literal(lexer),
        _ => {
            return lexer.sees_a_quote()
                && quotes_that_differ(lexer, &["#{"], b"#", Backslash::Shields);
        }
    }
    true
}

/// Ruby's `%w[a b]`, `%r{…}` and their like.
fn percent_literal(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    let start = 1 + usize::from(rest.get(1).is_some_and(|letter| b"iIqQrswWx".contains(letter)));
    let (opener, closer) = match rest.get(start) {
        Some(b'(') => (b'(', b')'),
        Some(opener @ (b'[' | b'{' | b'<')) => (*opener, opener + 2),
        Some(mark) if b"/|!\"'^".contains(mark) => (*mark, *mark),
        _ => return false,
    };
    let (mut length, mut depth) = (start + 1, 1);
    while depth > 0 && length < rest.len() {
        match rest[length] {
            b'\\' => length += 1,
            byte if byte == closer => depth -= 1,
            byte if byte == opener => depth += 1,
            _ => {}
        }
        length += 1;
    }
    let end = lexer.at + length.min(rest.len());
    if depth > 0 || !b"wWiI".contains(&rest[1]) {
        lexer.take_pieces(Kind::Literal, end - lexer.at);
        return true;
    }
    // Any white space parts the words of a list.
    lexer.take_mark(start + 1);
    while lexer.at < end - 1 {
        let words = &lexer.text[lexer.at..end - 1];
        match length_of(words, |byte| !byte.is_ascii_whitespace()) {
            0 => lexer.at += 1,
            length => lexer.take(Kind::Literal, length, &words[..length]),
        }
    }
    lexer.take_pieces(Kind::Code, 1);
    true
}

pub fn rust(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    match rest {
        [b'"' | b'#', ..] if matches!(lexer.prefix(), b"r" | b"br" | b"cr") => {
            let hashes = &rest[..length_of(rest, |byte| byte == b'#')];
            rest.get(hashes.len()) == Some(&b'"')
                && lexer.open_string(hashes.len() + 1, Quote::raw(&[b"\"", hashes].concat()))
        }
        [b'"', ..] => {
            lexer.open_string(1, Quote { skips_continued_margin: true, ..Quote::long("\"") })
        }
        // A lifetime has no closing quote.
        [b'\'', b'\\' | 0x80.., ..] | [b'\'', _, b'\'', ..] => {
            lexer.open_string(1, Quote::new("'"))
        }
        _ => false,
    }
}

pub fn shell(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    match rest {
        [b'\\', _, ..] => lexer.take_mark(2),
        [b'<', b'<', b'<', ..] => lexer.take_mark(3),
        [b'<', b'<', after @ ..] => {
            let mark = 2 + usize::from(after.starts_with(b"-"));
            return here_document(lexer, mark + indentation(&rest[mark..]), false, false);
        }
        [b'$', b'\'', ..] => return lexer.open_string(2, Quote::long("'")),
        _ => {
            return lexer.sees_a_quote()
                && quotes_that_differ(lexer, &["$("], b"$`", Backslash::IsPlain);
        }
    }
    true
}

pub fn sql(lexer: &mut Lexer<'_>) -> bool {
    let rest = lexer.rest();
    if rest[0] == b'$' {
        let name = length_of(&rest[1..], is_word);
        return rest.get(name + 1) == Some(&b'$')
            && lexer.open_string(name + 2, Quote::raw(&rest[..name + 2]));
    }
    // Only some databases let a backslash escape a quote. If this one does not, too much is kept.
    let quote = |closer| Quote {
        backslash: Backslash::Shields,
        has_doubled_quotes: true,
        ..Quote::long(closer)
    };
    lexer.sees_a_quote() && lexer.open_one_of(["'", "\"", "`"].map(quote))
}

pub fn toml(lexer: &mut Lexer<'_>) -> bool {
    lexer.sees_a_quote()
        && lexer.open_one_of([
            Quote::long("\"\"\"").like_double(),
            Quote::raw(b"'''"),
            Quote::new("\""),
            Quote { spans_lines: false, ..Quote::raw(b"'") },
        ])
}
