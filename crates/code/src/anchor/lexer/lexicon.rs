//! How each language is written: its comments, its literals, and the white space that counts in it.

use strata_core::text::paths::extension;

use super::{Lexer, is_word, jsx, literals, yaml};

pub struct Lexicon {
    pub line_comments: &'static [&'static str],
    pub block_comments: BlockComments,
    /// Reads a string, or whatever else is special to the language, if that comes next.
    pub read_special: fn(&mut Lexer<'_>) -> bool,
    pub line_breaks: LineBreaks,
    /// Whether a space counts between the token just read and the text that is left.
    pub space_counts: fn(&[u8], &[u8]) -> bool,
    pub last_comma: LastComma,
    /// Whether a `;` before a `}` may be left out.
    pub has_optional_semicolons: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockComments {
    None,
    Flat,
    Nested,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineBreaks {
    Ignored,
    /// They count only after `return` and its like, and before `++` and `--`.
    AsInJavaScript,
    /// They end a statement that could end there, unless the next line starts with one of these.
    EndStatements {
        unless_before: &'static [&'static str],
        even_in_parentheses: bool,
    },
    /// Each ends a command.
    EndCommands,
    /// Outside brackets they count, and so does the depth of the next line.
    Indent,
}

/// What a comma after the last item means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastComma {
    Something,
    /// Between parentheses it gives a macro one more argument.
    NothingInBraces,
    NothingButInATupleOfOne,
    Nothing,
}

impl Lexicon {
    pub fn of(path: &str, text: &[u8]) -> Option<&'static Self> {
        let extension = extension(path).map(str::to_ascii_lowercase);
        Some(match extension.as_deref().or_else(|| interpreter(text))? {
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => &C,
            "cs" => &C_SHARP,
            "css" => &CSS,
            "dart" => &DART,
            "go" => &GO,
            "java" | "proto" => &JAVA,
            "js" | "jsx" | "mjs" | "cjs" | "tsx" | "node" => &JAVASCRIPT,
            "json" | "jsonc" => &JSON,
            "kt" | "kts" => &KOTLIN,
            "php" => &PHP,
            "py" | "pyi" | "python" | "python3" => &PYTHON,
            "rb" | "rake" | "ruby" => &RUBY,
            "rs" => &RUST,
            "sh" | "bash" | "zsh" => &SHELL,
            "sql" => &SQL,
            "toml" => &TOML,
            "ts" | "mts" | "cts" => &TYPESCRIPT,
            "yaml" | "yml" => &YAML,
            _ => return None,
        })
    }
}

/// The program that a script's first line names, as in `#!/usr/bin/env bash`.
fn interpreter(text: &[u8]) -> Option<&str> {
    let line = text.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
    let mut words = str::from_utf8(line).ok()?.split_whitespace();
    words.find(|word| !word.ends_with("/env") && !word.starts_with('-'))?.rsplit('/').next()
}

const JAVA: Lexicon = Lexicon {
    line_comments: &["//"],
    block_comments: BlockComments::Flat,
    read_special: literals::java,
    line_breaks: LineBreaks::Ignored,
    space_counts: |_, _| false,
    last_comma: LastComma::Nothing,
    has_optional_semicolons: false,
};

const C: Lexicon =
    Lexicon { read_special: literals::c, last_comma: LastComma::NothingInBraces, ..JAVA };

const C_SHARP: Lexicon = Lexicon { read_special: literals::c_sharp, ..JAVA };

const CSS: Lexicon = Lexicon {
    line_comments: &[],
    read_special: literals::either_quote,
    // `a .b` and `a.b` select different things.
    space_counts: |last, rest| !b"{};:,>(".contains(&last[0]) && !b"{};,>)!".contains(&rest[0]),
    last_comma: LastComma::Something,
    has_optional_semicolons: true,
    ..JAVA
};

const DART: Lexicon = Lexicon { read_special: literals::dart, ..RUST };

const GO: Lexicon = Lexicon {
    read_special: literals::go,
    line_breaks: LineBreaks::EndStatements { unless_before: &[], even_in_parentheses: true },
    has_optional_semicolons: true,
    ..JAVA
};

const JAVASCRIPT: Lexicon = Lexicon {
    read_special: |lexer| jsx::read_tag(lexer) || literals::javascript(lexer),
    ..TYPESCRIPT
};

const JSON: Lexicon = Lexicon { read_special: literals::either_quote, ..JAVA };

#[rustfmt::skip]
const KOTLIN: Lexicon = Lexicon {
    block_comments: BlockComments::Nested,
    read_special: literals::kotlin,
    line_breaks: LineBreaks::EndStatements {
        unless_before: &[
            ".", "?", ":", "=", "&&", "||", "{", "@", "as", "catch", "class", "else", "finally",
            "fun", "internal", "override", "private", "protected", "public", "val", "var",
        ],
        even_in_parentheses: false,
    },
    has_optional_semicolons: true,
    ..JAVA
};

const PHP: Lexicon = Lexicon { line_comments: &["//", "#"], read_special: literals::php, ..JAVA };

const PYTHON: Lexicon = Lexicon {
    read_special: literals::python,
    line_breaks: LineBreaks::Indent,
    last_comma: LastComma::NothingButInATupleOfOne,
    ..TOML
};

const RUBY: Lexicon = Lexicon {
    read_special: literals::ruby,
    line_breaks: LineBreaks::EndStatements { unless_before: &["."], even_in_parentheses: true },
    // `f -1` and `f [1]` pass an argument, where `f - 1` and `f[1]` do not.
    space_counts: |last, rest| match rest {
        _ if !is_word(last[0]) => false,
        [b'(' | b'[', ..] => true,
        [b'*', b'*', next, ..] | [b'&', b'&', next, ..] => !next.is_ascii_whitespace(),
        [b'-' | b'+' | b'*' | b'&' | b':' | b'?' | b'!', next, ..] => {
            !next.is_ascii_whitespace() && *next != b'='
        }
        _ => false,
    },
    has_optional_semicolons: true,
    ..TOML
};

const RUST: Lexicon = Lexicon {
    block_comments: BlockComments::Nested,
    read_special: literals::rust,
    last_comma: LastComma::NothingButInATupleOfOne,
    ..JAVA
};

const SHELL: Lexicon = Lexicon {
    read_special: literals::shell,
    line_breaks: LineBreaks::EndCommands,
    space_counts: |last, rest| {
        let joins_commands = |text: &[u8]| matches!(text, [b';' | b'|', ..] | [b'&', b'&', ..]);
        !joins_commands(last) && !joins_commands(rest)
    },
    last_comma: LastComma::Something,
    ..TOML
};

const SQL: Lexicon = Lexicon {
    line_comments: &["--"],
    read_special: literals::sql,
    last_comma: LastComma::Something,
    ..JAVA
};

const TOML: Lexicon = Lexicon {
    line_comments: &["#"],
    block_comments: BlockComments::None,
    read_special: literals::toml,
    line_breaks: LineBreaks::EndStatements { unless_before: &[], even_in_parentheses: false },
    ..JAVA
};

const TYPESCRIPT: Lexicon = Lexicon {
    read_special: literals::javascript,
    line_breaks: LineBreaks::AsInJavaScript,
    has_optional_semicolons: true,
    ..JAVA
};

const YAML: Lexicon =
    Lexicon { read_special: yaml::read_scalar, line_breaks: LineBreaks::Indent, ..TOML };
