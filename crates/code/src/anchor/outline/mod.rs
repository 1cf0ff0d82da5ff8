//! The named parts of a file: the definitions in code, the keys of a data file and the headings of
//! a document. An anchor such as `src/pay.rs#Gateway.charge` names one of them.

mod code;
mod code_tokens;
mod data;
pub(crate) mod markdown;
mod names;
mod surroundings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) use code_tokens::WRAPPING_PARENTS;
use foldhash::{HashMap, HashSet};
use strata_core::model::{CodePrint, Hashing, Lines, Run};
use strata_core::syntax::text_of;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::languages::{LANGUAGES, Language};

/// Parts that are nested more deeply have no name of their own, which bounds the work for a file.
const MAX_DEPTH: usize = 12;
/// Nor have those inside a longer name, since each would hold a copy of it.
const MAX_SCOPE_LENGTH: usize = 256;

/// The kinds of file whose parts have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Code(&'static Language),
    Toml,
    Yaml,
    Json,
    Markdown,
}

impl Format {
    /// The names of all the formats, for a message.
    pub fn supported() -> String {
        let with_symbols = LANGUAGES.iter().filter(|language| language.grammar.is_some());
        let mut names: Vec<_> = with_symbols.map(|language| language.name).collect();
        names.dedup();
        format!("{}, TOML, YAML, JSON and Markdown", names.join(", "))
    }

    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            "json" | "jsonc" => Self::Json,
            "md" | "markdown" | "mdx" => Self::Markdown,
            other => Self::Code(Language::with_extension(other).filter(|it| it.grammar.is_some())?),
        })
    }

    /// Formats of one family share their code, so a symbol may move from one to another.
    pub fn family(self) -> Self {
        match self {
            Self::Code(language) => Self::Code(language.family.unwrap_or(language)),
            other => other,
        }
    }

    /// A name as the user typed it, spelled the way that an outline spells it.
    pub fn spelling(self, typed: &str) -> String {
        match self {
            Self::Code(language) => {
                let name = typed.trim_end_matches("()").to_owned();
                language.separators.iter().fold(name, |name, mark| name.replace(mark, "."))
            }
            Self::Markdown => markdown::slug(typed),
            Self::Toml | Self::Yaml | Self::Json => {
                typed.replace('[', ".").replace([']', '"'], "").trim_start_matches('.').to_owned()
            }
        }
    }
}

/// One place where a name is defined.
pub(crate) struct Definition {
    /// With the names of all that it is inside, as in `Gateway.charge`.
    pub name: String,
    /// Whether it answers only to its whole name, as a key or a local variable does.
    needs_whole_name: bool,
    /// Whether a short name finds it only if it finds nothing else.
    is_minor: bool,
    pub span: Range<usize>,
    code: Run,
    visibility: u16,
}

impl Definition {
    fn new(name: String, span: Range<usize>, code: Run) -> Self {
        Self { name, needs_whole_name: true, is_minor: false, span, code, visibility: 0 }
    }
}

/// All that a file defines under one name. Overloads are taken together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub lines: Lines,
    /// The lines of each of its definitions. Overloads may lie far apart.
    pub parts: Vec<Lines>,
    pub code: Run,
    visibility: u16,
}

impl Symbol {
    /// Whether it is what was pinned. Its outline must have the print's `hashing`.
    pub fn matches(&self, print: &CodePrint) -> bool {
        self.code == print.code && print.visibility.is_none_or(|pinned| pinned == self.visibility)
    }
}

pub struct Outline {
    format: Format,
    hashing: Hashing,
    definitions: Vec<Definition>,
    /// The places in `definitions`, by the last part of each name.
    by_last_name: HashMap<String, Vec<usize>>,
    line_starts: Vec<usize>,
    /// A hash of the first value in a data file, which is usually the name of the package or the
    /// workflow. It tells one `package.json` from another that has the same key and value.
    opening: Option<u32>,
}

impl Outline {
    /// A data file that cannot be parsed has no names. Code keeps those that the parser recovers.
    pub fn new(format: Format, bytes: &[u8]) -> Self {
        Self::hashed(format, bytes, Hashing::Exact)
    }

    /// The outline to compare with pins that were made by this rule.
    pub fn hashed(format: Format, bytes: &[u8], hashing: Hashing) -> Self {
        let text = text_of(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let definitions = match format {
            Format::Code(language) => code::definitions(language, &text, hashing),
            Format::Toml => data::toml_keys(&text, hashing),
            Format::Yaml => data::yaml_keys(&text, hashing),
            Format::Json => data::json_keys(&text, hashing),
            Format::Markdown => markdown::sections(&text, hashing),
        };
        let mut by_last_name: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, definition) in definitions.iter().enumerate() {
            by_last_name.entry(last_name(&definition.name).into()).or_default().push(at);
        }
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        let is_data = matches!(format, Format::Toml | Format::Yaml | Format::Json);
        let first = definitions.iter().min_by_key(|definition| definition.span.end);
        let opening = first
            .filter(|_| is_data)
            .map(|first| (first.code.hash >> CodePrint::LANDMARK_BITS) as u32);
        Self { format, hashing, definitions, by_last_name, line_starts, opening }
    }

    /// The symbol with exactly this name, or else each one whose name ends in it.
    pub fn find(&self, typed: &str) -> Vec<Symbol> {
        let name = self.format.spelling(typed);
        let places = self.by_last_name.get(last_name(&name)).into_iter().flatten();
        let namesakes: Vec<&Definition> = places.map(|at| &self.definitions[*at]).collect();
        let ending = format!(".{name}");

        let ends_in_it = |it: &Definition| it.name.ends_with(&ending) && !it.needs_whole_name;
        let is_major = |it: &&Definition| ends_in_it(it) && !it.is_minor;
        let major: HashSet<&str> =
            namesakes.iter().copied().filter(is_major).map(|it| &*it.name).collect();
        let best_first: [&dyn Fn(&Definition) -> bool; 4] = [
            &|definition| definition.name == name && !definition.needs_whole_name,
            &|definition| definition.name == name,
            &|definition| ends_in_it(definition) && major.contains(&*definition.name),
            &ends_in_it,
        ];
        for is_match in best_first {
            let matches = namesakes.iter().copied().filter(|definition| is_match(definition));
            let symbols = self.symbols(matches);
            if !symbols.is_empty() {
                return symbols;
            }
        }
        Vec::new()
    }

    fn symbols<'a>(&self, definitions: impl Iterator<Item = &'a Definition>) -> Vec<Symbol> {
        // Of two assignments the later one wins, so their order counts.
        let is_ordered = self.hashing == Hashing::Exact
            && !matches!(self.format, Format::Code(language) if language.has_overloads);
        let mut by_name: BTreeMap<&str, Symbol> = BTreeMap::new();
        for definition in definitions {
            let lines = self.lines(&definition.span);
            let symbol = by_name.entry(&definition.name).or_insert_with(|| Symbol {
                name: definition.name.clone(),
                lines,
                parts: Vec::new(),
                code: Run::default(),
                visibility: 0,
            });
            symbol.parts.push(lines);
            symbol.lines.first = symbol.lines.first.min(lines.first);
            symbol.lines.last = symbol.lines.last.max(lines.last);
            if is_ordered && symbol.code != Run::default() {
                symbol.code.hash = xxh3_64_with_seed(b"", symbol.code.hash);
            }
            symbol.code = symbol.code.plus(definition.code);
            symbol.visibility = symbol.visibility.wrapping_add(definition.visibility);
        }
        by_name.into_values().collect()
    }

    fn lines(&self, span: &Range<usize>) -> Lines {
        let line_of = |at: usize| self.line_starts.partition_point(|start| *start <= at) as u32;
        Lines { first: line_of(span.start), last: line_of(span.end.max(span.start + 1) - 1) }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|definition| definition.name.as_str())
    }

    /// Every symbol but those that are local to a function.
    pub fn landmarks(&self) -> Vec<Symbol> {
        let is_code = matches!(self.format, Format::Code(_));
        self.symbols(self.definitions.iter().filter(|it| !(is_code && it.needs_whole_name)))
    }

    pub fn last_names(&self) -> impl Iterator<Item = &str> {
        self.by_last_name.keys().map(String::as_str)
    }

    /// What is pinned of one of this file's symbols.
    pub fn print(&self, symbol: &Symbol) -> CodePrint {
        let has_visibility = self.hashing == Hashing::Exact
            && matches!(self.format, Format::Code(language) if !language.visibility.is_empty());
        CodePrint {
            hashing: self.hashing,
            visibility: has_visibility.then_some(symbol.visibility),
            opening: self.opening,
            ..CodePrint::of(symbol.code)
        }
    }

    pub fn opening(&self) -> Option<u32> {
        self.opening
    }
}

/// `charge`, of `Gateway.charge`.
pub fn last_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn qualified(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}.{name}") }
}
