//! How the common parsers of arguments declare an option or a subcommand.
//!
//! A word must surely have been declared before it can be gone, and the least sign that it still is
//! keeps it. So each has a strict test and a lenient one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::detectors::symbols::shapes::{is_comment, is_quoted, line_around};

/// How many bytes on each side of a word may show what it is.
const REACH: usize = 240;

/// What must come just before a word, and what just after it. A space stands for any white space.
type Shape = (&'static str, &'static str);

const OPTIONS: &[Shape] = &[
    // argparse, Click, Typer, Commander, Clikt, picocli and OptionParser
    (r#"([oO]ption|add_argument|\.on)\(([^()]*["' ,|/])?--"#, r#"["' ,=/<\[]"#),
    // A comparison in a parser that is written by hand
    (r#"(case|===?|args?v?\.(includes|indexOf|contains)\() ?["']--"#, r#"=?["']"#),
    // Go's flag, Cobra and urfave/cli
    (
        r#"([fF]lags?(\(\))?\.(Bool|String|U?[iI]nt|Float|Duration|Count|Var)\w*\( ?(&[\w.]+, )?|Flag\{ ?Name: )""#,
        r#"""#,
    ),
    // clap's builder and yargs
    (r#"(\.long\(|\blong = |\.option\() ?["']"#, r#"["']"#),
    // A field of clap's
    (
        r"#\[(arg|clap|structopt)\(([^\]]*[ ,])?long ?[,)][^\]]*\] (#\[[^\]]*\] )*(pub(\(\w+\))? )?(r#)?",
        ":",
    ),
    // A parameter of Typer's
    ("", r":[^=\n]*(= |Annotated\[[^=]*)typer\.Option\("),
    // A key in a table of options, as for oclif, yargs, citty, meow and Node's `parseArgs`
    (
        r#"[{,] ["']?"#,
        r#"["']?: ([fF]lags\.|\{ ([^{}]*, )?type: ["'](string|boolean|number|enum|custom)["'])"#,
    ),
];

const SUBCOMMANDS: &[Shape] = &[
    // Commander, yargs, Click, Typer, argparse and clap's builder
    (
        r#"(\.command|new Command|add_parser|subcommand\( ?Command::new)\( ?(name ?= ?)?["'`]"#,
        r#"["'` ]"#,
    ),
    (r#"add_(typer|command)\([\w.]+, name ?= ?["']"#, r#"["']"#),
    (r"@[\w.]+\.(command|group)\(\) (@[^@]* )*(async )?def ", r"\("),
    // Cobra and urfave/cli
    (r#"(\bUse: |cli\.Command\{ ?Name: )""#, r#"[" ]"#),
];

static OPTION: LazyLock<Shapes> = LazyLock::new(|| Shapes::new(OPTIONS));
static SUBCOMMAND: LazyLock<Shapes> = LazyLock::new(|| Shapes::new(SUBCOMMANDS));

/// One pattern for several shapes, in which a NUL stands for the word.
struct Shapes(Regex);

impl Shapes {
    fn new(shapes: &[Shape]) -> Self {
        let shapes = shapes.iter().map(|(before, after)| format!(r"{before}\x00{after}"));
        let any = Vec::from_iter(shapes).join("|").replace(r"\w", "[A-Za-z0-9_]");
        Self(Regex::new(&any.replace(r"\b", r"(?-u:\b)")).expect("a valid pattern"))
    }

    fn fit(&self, text: &str, span: Range<usize>) -> bool {
        let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
        let end = text.floor_char_boundary(span.end + REACH);
        let around = [&text[start..span.start], "\0", &text[span.end..end]].concat();
        let lines = around.lines().filter(|line| !is_comment(line));
        self.0.is_match(&Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" "))
    }
}

/// Most places of a word are plain uses, which are not worth a closer look.
fn stands_out(text: &str, span: Range<usize>) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_key = after.starts_with(':') && text[span].starts_with(char::is_lowercase);
    is_key || before.ends_with(['"', '\'', '`', '-']) || before.ends_with("def ")
}

pub fn is_option(text: &str, span: Range<usize>) -> bool {
    stands_out(text, span.clone()) && OPTION.fit(text, span)
}

pub fn may_be_option(text: &str, span: Range<usize>) -> bool {
    let Some((before, after)) = line_around(text, span.clone()) else { return false };
    let is_spelled_out = before.ends_with("--") || text[span.clone()].contains('-');
    let is_named =
        is_quoted(text, span.clone()) && has_any(before, &["alias", "flag", "long", "opt"]);
    // A field's attribute may be too long for its shape to be seen.
    let is_field = || {
        matches!(before.trim(), "" | "pub" | "pub(crate)")
            && after.starts_with(':')
            && text[..span.start].trim_end_matches(before).trim_end().ends_with(")]")
    };
    !is_comment(before) && !after.starts_with('-') && (is_spelled_out || is_named || is_field())
        || is_option(text, span)
}

pub fn is_subcommand(text: &str, span: Range<usize>) -> bool {
    is_variant_of_clap(text, span.clone())
        || stands_out(text, span.clone()) && SUBCOMMAND.fit(text, span)
}

pub fn may_be_subcommand(text: &str, span: Range<usize>) -> bool {
    let is_named = |(before, after): (&str, &str)| {
        has_any(before, &["alias", "case", "cmd", "command", "name", "=="])
            || after[1..].trim_start().starts_with("=>")
            || before.trim_start().len() == 1 && after[1..].starts_with(':')
    };
    is_quoted(text, span.clone()) && line_around(text, span.clone()).is_some_and(is_named)
        || opens_a_variant(text, span.clone()) && text.contains("Subcommand")
        || is_subcommand(text, span)
}

/// Whether a word is capitalised and opens its line, as a variant or a field of Go's does.
pub fn opens_a_variant(text: &str, span: Range<usize>) -> bool {
    text[span.clone()].starts_with(char::is_uppercase)
        && text[..span.start].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// Whether a word opens a line in an enum from which clap derives subcommands.
fn is_variant_of_clap(text: &str, span: Range<usize>) -> bool {
    if !opens_a_variant(text, span.clone()) {
        return false;
    }
    // A brace in a help text may cut this short, so it is no proof that a variant is gone.
    let item = text[..span.start].rsplit("\n}").next().unwrap_or_default();
    item.rsplit_once("enum ").is_some_and(|(above, _)| {
        let derived = above.rsplit_once("derive(").unwrap_or_default().1;
        has_any(derived, &["subcommand", "parser", "structopt"])
    })
}

fn has_any(text: &str, parts: &[&str]) -> bool {
    let text = text.to_lowercase();
    parts.iter().any(|part| text.contains(part))
}
