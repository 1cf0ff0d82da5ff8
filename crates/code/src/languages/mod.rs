//! The programming languages that Strata knows.
//!
//! To add one, give it a row in `LANGUAGES`. To let anchors name its symbols, describe its
//! tree-sitter grammar in a file such as `go.rs`. The grammar's `node-types.json` lists its kinds of
//! node. Pins in users' files are hashes of what a description selects, so once it is released it
//! may gain definitions, but nothing else in it may change. `anchor/lexer/lexicon.rs` says what is
//! only formatting in it, `anchor/outline/code.rs` has the few rules that all grammars share, and
//! `docs/anchors.md` lists the languages with symbols.

mod c;
mod c_sharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod site;

use std::hash::{Hash, Hasher};
use std::ops::Range;

pub use site::{Name, Site, named_children};
use strata_core::text::paths::extension;

pub static LANGUAGES: &[Language] = &[
    rust::RUST,
    python::PYTHON,
    javascript::JAVASCRIPT,
    javascript::TYPESCRIPT,
    javascript::TSX,
    go::GO,
    java::JAVA,
    c::C,
    c::CPP,
    c_sharp::C_SHARP,
    kotlin::KOTLIN,
    php::PHP,
    ruby::RUBY,
    Language::new("Batch", &["bat"]),
    Language::new("Clojure", &["clj"]),
    Language::new("Dart", &["dart"]),
    Language::new("Elixir", &["ex", "exs"]),
    Language::new("Erlang", &["erl"]),
    Language::new("Haskell", &["hs"]),
    Language::new("Julia", &["jl"]),
    Language::new("Lua", &["lua"]),
    Language::new("Objective-C", &["m"]),
    Language::new("OCaml", &["ml"]),
    Language::new("Perl", &["pl"]),
    Language::new("PowerShell", &["ps1"]),
    Language::new("Protocol Buffers", &["proto"]),
    Language::new("Scala", &["scala"]),
    Language::new("Shell", &["sh", "bash", "zsh"]),
    Language::new("Svelte", &["svelte"]),
    Language::new("Swift", &["swift"]),
    Language::new("Vue", &["vue"]),
    Language::new("Zig", &["zig"]),
];

type NodeKind = &'static str;
type Field = &'static str;

#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// In lower case. No two languages share one.
    pub extensions: &'static [&'static str],
    /// Another language whose code this one shares, so that a symbol may move between them.
    pub family: Option<&'static Language>,
    /// Whether indentation has meaning.
    pub has_indented_blocks: bool,
    /// Without one, an anchor can name a file's lines but not its symbols.
    pub grammar: Option<fn() -> tree_sitter::Language>,
    /// Each field that holds a name, with the nodes that define a symbol by it.
    pub definitions: &'static [(Field, &'static [NodeKind])],
    /// What may stand in such a field, besides a string and any kind that ends in `identifier`.
    pub other_names: &'static [NodeKind],
    /// The names that no row of `definitions` can describe. Loose pins know none of these.
    pub more_names: fn(&Site<'_>) -> Vec<Name>,
    /// What may be typed between the parts of a name, besides `.`.
    pub separators: &'static [&'static str],
    /// Nodes that belong whole to a definition right inside them, as `const` does to `a = 1`.
    pub wrappers: &'static [NodeKind],
    /// Members of an enum. One with no `value` has the number after that of the one before.
    pub numbered: &'static [NodeKind],
    /// The text of a node that decides whether the definitions in it take effect.
    pub condition: fn(&Site<'_>) -> Option<Range<usize>>,
    /// Whether a node applies to the definitions after it, as `private:` does.
    pub opens_section: fn(&Site<'_>) -> bool,
    /// Whether comments mislead or slow the grammar, and so are blanked out before it is given the text.
    pub is_parsed_without_comments: bool,
    /// Whether the order of definitions with one name means nothing.
    pub has_overloads: bool,
    /// Whether the tree can be trusted to tell which brackets a formatter may add or remove.
    pub has_optional_brackets: bool,
    /// Nodes whose children are statements that need no `;`. Only the grammar knows where each ends.
    pub statement_lists: &'static [NodeKind],
    /// Those of the nodes that are left out which a move to another file usually has to change.
    pub visibility: &'static [NodeKind],
    /// Nodes whose definitions belong to a type, with the field that names the type.
    pub owners: &'static [(NodeKind, Field)],
    /// Nodes that are no part of a pin: comments, and what a formatter may add or remove.
    pub left_out: &'static [NodeKind],
    /// Nodes that are left out only right inside a parent of the second kind.
    pub left_out_inside: &'static [(NodeKind, NodeKind)],
}

impl Language {
    /// A language that is known only by the names of its files.
    const fn new(name: &'static str, extensions: &'static [&'static str]) -> Self {
        Self {
            name,
            extensions,
            family: None,
            has_indented_blocks: false,
            grammar: None,
            definitions: &[],
            other_names: &[],
            more_names: |_| Vec::new(),
            separators: &["::"],
            wrappers: &[],
            numbered: &[],
            condition: |_| None,
            opens_section: |_| false,
            is_parsed_without_comments: false,
            has_overloads: false,
            has_optional_brackets: true,
            statement_lists: &[],
            visibility: &[],
            owners: &[],
            left_out: &[],
            left_out_inside: &[],
        }
    }

    pub fn with_extension(extension: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.extensions == other.extensions
    }
}

impl Eq for Language {}

impl Hash for Language {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.extensions.hash(state);
    }
}

/// Whether a file is written in a programming language.
pub fn is_source_file(path: &str) -> bool {
    extension(path).and_then(Language::with_extension).is_some()
}
