//! The programming languages that Strata knows.
//!
//! To add one, give it a row in `LANGUAGES`. To let anchors name its symbols, describe its
//! tree-sitter grammar in a file such as `go.rs`. The grammar's `node-types.json` lists its kinds of
//! node. Pins in users' files are hashes of what a description selects, so once it is released it
//! may gain definitions, but nothing else in it may change. `anchor/outline/code.rs` has the few
//! rules that all grammars share, and `docs/anchors.md` lists the languages with symbols.

mod go;
mod java;
mod javascript;
mod python;
mod rust;

use std::hash::{Hash, Hasher};

use strata_core::text::paths::extension;

pub static LANGUAGES: &[Language] = &[
    rust::RUST,
    python::PYTHON,
    javascript::JAVASCRIPT,
    javascript::TYPESCRIPT,
    javascript::TSX,
    go::GO,
    java::JAVA,
    Language::new("Batch", &["bat"]),
    Language::new("C", &["c", "h"]),
    Language::new("C#", &["cs"]),
    Language::new("C++", &["cc", "cpp", "hpp"]),
    Language::new("Clojure", &["clj"]),
    Language::new("Dart", &["dart"]),
    Language::new("Elixir", &["ex", "exs"]),
    Language::new("Erlang", &["erl"]),
    Language::new("Haskell", &["hs"]),
    Language::new("Julia", &["jl"]),
    Language::new("Kotlin", &["kt"]),
    Language::new("Lua", &["lua"]),
    Language::new("Objective-C", &["m"]),
    Language::new("OCaml", &["ml"]),
    Language::new("Perl", &["pl"]),
    Language::new("PHP", &["php"]),
    Language::new("PowerShell", &["ps1"]),
    Language::new("Protocol Buffers", &["proto"]),
    Language::new("Ruby", &["rb"]),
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
    /// Whether indentation has meaning. It enters the pins of lines too, even with no grammar.
    pub has_indented_blocks: bool,
    /// Without one, an anchor can name a file's lines but not its symbols.
    pub grammar: Option<fn() -> tree_sitter::Language>,
    /// Each field that holds a name, with the nodes that define a symbol by it.
    pub definitions: &'static [(Field, &'static [NodeKind])],
    /// What may stand in such a field, besides a string and any kind that ends in `identifier`.
    pub other_names: &'static [NodeKind],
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
