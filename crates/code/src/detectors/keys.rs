//! Variables of the environment, and settings with dotted names such as `shop.cart.size`.
//!
//! Code spells these out as strings, so their removal can be seen. A key of one word is left alone,
//! since a field or a library may go on reading it without any such string.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::paths::extension;

use super::paths::has_file_extension;
use super::symbols::{GoneSymbol, IN_CODE, shapes};
use super::{Detector, Ending, Example, Presence};
use crate::engine::{Claim, Declares, Engine, WordSearch};
use crate::history::certainty::File;
use crate::mentions::{Mention, Piece, Word, wording};

const VARIABLE: &str = "[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+";
const DOTTED: &str = r"[a-z][A-Za-z0-9_-]*(?:\.[a-z][A-Za-z0-9_-]*){2,}";

/// A dotted key anywhere, or a variable that is being set, as in a shell, YAML or JSON.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r#"({DOTTED})|({VARIABLE})(?:=|"?: )"#)).expect("a valid pattern")
});

/// One of these stands just before a dotted name that is read as a setting.
const SIGNS_OF_A_SETTING: [&str; 9] =
    ["conf", "flag", "get", "key", "option", "param", "pref", "prop", "setting"];

/// Such files may pass a key on to a program, as may a Dockerfile or a Makefile.
const OF_SETTINGS: [&str; 9] =
    ["conf", "gradle", "ini", "kts", "properties", "toml", "xml", "yaml", "yml"];

/// A test, a sample of the settings or the help for another one often keeps a key that nothing reads.
const IN_USE: WordSearch = WordSearch {
    name: "keys",
    reads: |path| {
        shapes::is_own_code(path)
            || (IN_CODE.reads)(path)
                && extension(path).map_or(path.ends_with("file"), |it| OF_SETTINGS.contains(&it))
    },
    counts: |text, span| (IN_CODE.counts)(text, span.clone()) && !is_in_help(text, span),
    counts_file_names: false,
};

const FIELDS: WordSearch = WordSearch {
    name: "fields",
    reads: shapes::is_own_code,
    counts: |text, span| !text[..span.start].ends_with('.') && (IN_CODE.counts)(text, span),
    counts_file_names: false,
};

pub struct GoneKey;

impl Detector for GoneKey {
    fn kind(&self) -> &'static str {
        "gone-key"
    }

    fn summary(&self) -> &'static str {
        "A document names a setting or a variable of the environment that the code no longer reads."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "Set shop.cart.size and `shop.tax.rate`.\n\n```sh\nexport SHOP_URL=x MY_DIR=y GIT_ASKPASS=z\n```",
                before: &[(
                    "shop.js",
                    "get('shop.cart.size')\nget('shop.tax.rate')\nconnect(process.env.SHOP_URL)\nkeep('GIT_ASKPASS')\n",
                )],
                after: &[("shop.js", "const TAX = 'shop.tax'\nget(`${TAX}.rate`)\n")],
                found: &["shop.cart.size", "SHOP_URL"],
            },
            Example {
                text: "Set `shop.web.page-size`.\n\n```sh\nSHOP_ENV=\"A=1,LOG_LEVEL=2\" shop\nMY_SHOP_KEY_FILE=a shop\n```",
                before: &[(
                    "shop.js",
                    "get('shop.web.page-size')\nuse(process.env.SHOP_ENV)\nuse(process.env.LOG_LEVEL)\nuse(process.env.MY_SHOP_KEY_FILE)\n",
                )],
                after: &[("shop.js", "const web = { page_size: 1, key_file: 2 }\n")],
                found: &["SHOP_ENV"],
            },
            Example {
                text: "```sh\nSHOP_IMAGE=a BANK_URL=b shop\n```",
                before: &[("shop.py", "os.getenv('SHOP_IMAGE')\nos.getenv('BANK_URL')\n")],
                after: &[("shop.py", "os.getenv(f'SHOP_{option.upper()}')\n")],
                found: &["BANK_URL"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        match piece {
            Piece::Line(line) => keys_in(line),
            Piece::Block(language, (block, at))
                if language != "diff" && !shows_an_old_way(block) =>
            {
                let lines = block.lines().filter(|line| line.contains(['.', '_']));
                let in_line = |line: &str| {
                    let mut keys =
                        keys_in((line, at + strata_core::text::place(block, line).start));
                    // To unset a key is to clean up after an older version.
                    keys.retain(|_| !wording::is_past_or_planned(line) && !line.contains("unset"));
                    keys
                };
                lines.flat_map(in_line).collect()
            }
            _ => Vec::new(),
        }
    }

    fn declarations(&self) -> Option<&dyn Declares> {
        Some(self)
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        engine.search_by_package(&IN_USE, claims)
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let mut fates = engine.follow(absent);
        doubt_keys_made_of_parts(engine, absent, &mut fates);
        fates
    }
}

/// A key need never be spelled out. `cart.maxSize` may now be the field `maxSize` of a table, and
/// `SHOP_TEMP_DIR` may be a prefix and then `TEMP_DIR`, or a field such as `temp_dir` or `shop_temp_dir`.
pub(super) fn doubt_keys_made_of_parts(
    engine: &Engine<'_>,
    absent: &[Claim<'_>],
    fates: &mut [Option<Ending>],
) {
    let endings = |name: &str| {
        let has_both_cases =
            |it: &str| it.contains(char::is_lowercase) && it.contains(char::is_uppercase);
        if name.contains('.') {
            let is_telling = |part: &&str| part.contains(['_', '-']) || has_both_cases(part);
            name.rsplit('.').take(2).filter(is_telling).map(|it| it.replace('-', "_")).collect()
        } else if name.contains(char::is_lowercase) {
            Vec::new()
        } else {
            // The prefix may have two words, as `OAUTH2_PROXY` does.
            let rests = name.match_indices('_').take(2).map(|(at, _)| &name[at + 1..]);
            let telling = [name].into_iter().chain(rests).filter(|part| part.contains('_'));
            // Code that has the prefix alone, as in `f"SHOP_{name}"`, can make any key.
            let prefixes = name.match_indices('_').take(2).map(|(at, _)| name[..=at].into());
            telling.flat_map(|part| [part.into(), part.to_lowercase()]).chain(prefixes).collect()
        }
    };
    engine.doubt_where_found(&FIELDS, absent, fates, endings);
}

impl Declares for GoneKey {
    fn may_declare(&self, _name: &str, path: &str) -> bool {
        shapes::is_own_code(path)
    }

    fn declares(&self, name: &str, text: &str) -> bool {
        // Spans, events and other programs' fields have dotted names too.
        let is_read = |span: Range<usize>| {
            // A long call has the name on a line of its own.
            let call = text[..span.start - 1].trim_end();
            let before = call.rsplit('\n').next().unwrap_or_default().to_lowercase();
            !name.contains('.') || SIGNS_OF_A_SETTING.iter().any(|sign| before.contains(sign))
        };
        shapes::is_setting(name, text) || strings_of(name, text).any(is_read)
    }

    /// A key is often put together from a prefix and an ending.
    fn may_still_offer(&self, name: &str, text: &str) -> bool {
        name.match_indices(['.', '_']).any(|(at, _)| {
            let (prefix, ending) = (&name[..at], &name[at + 1..]);
            let has_prefix =
                [prefix, &name[..=at]].iter().any(|it| strings_of(it, text).next().is_some());
            let ends_a_string = |span: Range<usize>| {
                text[span.end..].starts_with(['"', '\'', '`']) && !text[..span.end].ends_with(name)
            };
            let is_field = ending.contains(char::is_uppercase)
                && shapes::places_of(&ending.to_lowercase(), text).next().is_some();
            has_prefix && (is_field || shapes::places_of(ending, text).any(ends_a_string))
        })
    }

    fn new_name(&self, name: &str, old: &str, new: &str) -> Option<String> {
        GoneSymbol.new_name(name, old, new)
    }

    fn is_sure(&self, names: [&str; 2], files: [File<'_>; 2], renamed: &dyn Fn() -> bool) -> bool {
        GoneSymbol.is_sure(names, files, renamed)
    }

    fn is_same_sort(&self, names: [&str; 2], texts: [&str; 2]) -> bool {
        GoneSymbol.is_same_sort(names, texts)
    }
}

/// Whether a comment on a line of its own says that some of a block is of the past.
fn shows_an_old_way(block: &str) -> bool {
    block.lines().any(|line| shapes::is_comment(line) && wording::is_past_or_planned(line))
}

/// Where a key is the whole of a string.
fn strings_of(key: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    shapes::places_of(key, text)
        .filter(|span| shapes::is_quoted(text, span.clone()) && !is_in_help(text, span.clone()))
}

/// Whether a dotted key is quoted within a sentence, in a string.
fn is_in_help(text: &str, span: Range<usize>) -> bool {
    let is_after_words = |(before, _): (&str, &str)| {
        let string = before.rsplit_once('"').unwrap_or_default().1;
        let words = string.strip_suffix(['`', '\'']).unwrap_or_default().split(' ');
        words.rev().skip(1).take_while(|word| word.chars().all(char::is_alphabetic)).count() > 1
    };
    text[span.clone()].contains('.') && shapes::line_around(text, span).is_some_and(is_after_words)
}

fn keys_in((line, at): Word<'_>) -> Vec<Mention> {
    let key = |found: regex::Captures<'_>| {
        let key = found.get(1).or(found.get(2))?;
        let (before, after) = (&line[..key.start()], &line[key.end()..]);
        // Java takes a setting straight after `-D`.
        let is_inside = before
            .ends_with(|c: char| c.is_ascii_alphanumeric() || "_./@,".contains(c))
            && !before.ends_with("-D");
        // As in `EXTRA_ENV="A_B=1,C_D=2"`, where only the first is the project's.
        let is_in_a_value = before.rsplit(' ').next().is_some_and(|word| word.contains("=\""));
        // The heading of a table in TOML is read part by part, and never spelled out.
        let is_other = after.starts_with(['(', '/', ']'])
            || has_file_extension(key.as_str())
            || shapes::is_read_by_others(key.as_str());
        (!is_inside && !is_other && (key.as_str().contains('.') || !is_in_a_value))
            .then(|| Mention::new(key.as_str(), at + key.start()..at + key.end()))
    };
    // Few lines have one, and the pattern need not even be compiled for a document with none.
    let has_two_dots = |word: &str| word.trim_end_matches('.').matches('.').count() > 1;
    if !line.contains('_') && !line.split(' ').any(has_two_dots) {
        return Vec::new();
    }
    KEY.captures_iter(line).filter_map(key).collect()
}
