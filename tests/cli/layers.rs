//! The tables of modules in `ARCHITECTURE.md` are the rule, and these tests hold the code to them.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The code in `pure` may not name these, or anything inside them.
const IMPURE: [&str; 11] = [
    "std::fs",
    "std::env",
    "std::net",
    "std::process",
    "gix",
    "ureq",
    "tempfile",
    "println!",
    "eprintln!",
    "print!",
    "eprint!",
];

/// Nor may it call these, whatever they belong to.
const IMPURE_CALLS: [&str; 4] = ["now", "stdin", "stdout", "stderr"];

/// The modules that are compiled for tests alone.
const TEST_MODULES: [&str; 5] = ["tests", "note_tests", "fixture", "properties", "simulation"];

/// Every module that the tables list, as a path from the crate's root, in their order.
fn listed_modules() -> Vec<String> {
    let mut modules = Vec::new();
    let mut group = String::new();
    let page = include_str!("../../ARCHITECTURE.md");
    let section = page.split("\n## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    for line in section.lines() {
        if line.starts_with("### ") {
            group = line.split('`').nth(1).unwrap().replace('/', "::");
        } else if line.starts_with("| `") {
            let names = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
            modules.extend(names.map(|name| format!("{group}::{name}")));
        }
    }
    modules
}

fn is_within(path: &str, module: &str) -> bool {
    path == module || path.starts_with(&format!("{module}::"))
}

/// A path as the code writes it, such as `super::View` or `println!`.
struct Written {
    /// The module in which it stands.
    module: Vec<String>,
    segments: Vec<String>,
}

impl Written {
    /// The path from the crate's root, where it starts with `crate`, `super` or `self`.
    fn inside_the_crate(&self) -> Option<String> {
        if !["crate", "super", "self"].contains(&self.segments[0].as_str()) {
            return None;
        }
        let mut path = self.module.clone();
        for segment in &self.segments {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" | "*" => {}
                name => path.push(name.into()),
            }
        }
        Some(path.join("::"))
    }
}

/// Finds every path among the tokens, in imports, expressions and macros alike. `prefix` is what
/// stands before the braces of an import such as `use a::{b, c}`.
fn collect(tokens: TokenStream, module: &[String], prefix: &[String], found: &mut Vec<Written>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let text = |at: usize| tokens.get(at).map(ToString::to_string).unwrap_or_default();
    let is_separator = |at: usize| text(at) == ":" && text(at + 1) == ":";
    let mut at = 0;
    while at < tokens.len() {
        match &tokens[at] {
            TokenTree::Ident(word) if word == "mod" && text(at + 2).starts_with('{') => {
                // Tests may print, and reach for what they test with.
                if let TokenTree::Group(body) = &tokens[at + 2]
                    && text(at + 1) != "tests"
                {
                    collect(body.stream(), &[module, &[text(at + 1)]].concat(), &[], found);
                }
                at += 2;
            }
            // A visibility such as `pub(crate)` imports nothing, and neither does a new name.
            TokenTree::Ident(word) if word == "pub" && text(at + 1).starts_with('(') => at += 1,
            TokenTree::Ident(word) if word == "as" && !prefix.is_empty() => at += 1,
            TokenTree::Ident(word) if word != "use" => {
                let is_imported = !prefix.is_empty() || at > 0 && text(at - 1) == "use";
                let mut segments = [prefix, &[word.to_string()]].concat();
                while is_separator(at + 1) {
                    at += 3;
                    match &tokens[at] {
                        TokenTree::Group(list) if list.delimiter() == Delimiter::Brace => {
                            collect(list.stream(), module, &segments, found);
                            segments.clear();
                        }
                        next => segments.push(next.to_string()),
                    }
                }
                let is_macro = text(at + 1) == "!" && segments.len() == 1;
                if is_macro {
                    segments[0].push('!');
                }
                if is_macro || segments.len() > 1 || is_imported && !segments.is_empty() {
                    found.push(Written { module: module.to_vec(), segments });
                }
            }
            TokenTree::Group(group) => collect(group.stream(), module, prefix, found),
            _ => {}
        }
        at += 1;
    }
}

/// What the code of one module does that the tables do not allow.
fn breaches(module: &str, code: &str) -> Vec<String> {
    let modules = listed_modules();
    let place_of = |path: &str| modules.iter().rposition(|listed| is_within(path, listed));
    let Some(own_place) = place_of(module).filter(|place| modules[*place] != "world::ops") else {
        return vec![format!("{module} is in no table")];
    };
    let mut paths = Vec::new();
    let segments: Vec<_> = module.split("::").map(String::from).collect();
    collect(code.parse().unwrap(), &segments, &[], &mut paths);

    let mut breaches = Vec::new();
    for written in paths {
        let text = written.segments.join("::").replace("::self", "").replace("::*", "");
        let is_breach = match written.inside_the_crate() {
            Some(path) => match place_of(&path) {
                // The few types that `ops` itself exports come from `common`, its first folder.
                Some(place) if path != "world::ops" => place > own_place,
                // Importing a whole group would hide which of its modules are used.
                _ => !(path == "world::ops" && module.starts_with("fronts")),
            },
            None if module.starts_with("pure") => {
                let last = written.segments.last().unwrap().as_str();
                let is_impure = IMPURE.iter().any(|name| is_within(&text, name));
                is_impure || IMPURE_CALLS.contains(&last) || text == "std"
            }
            None => false,
        };
        if is_breach {
            breaches.push(format!("{module} uses {text}"));
        }
    }
    for escape in ["#[path", "include!(\"", "extern crate self"] {
        if code.contains(escape) {
            breaches.push(format!("{module} uses {escape}, which this test cannot follow"));
        }
    }
    breaches
}

#[test]
fn a_module_imports_only_from_those_before_it_and_the_pure_ones_touch_nothing() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut files_checked) = (Vec::new(), 0);
    for file in ignore::Walk::new(&source).flatten() {
        let path = file.path().strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
        let Some(stem) = path.strip_suffix(".rs") else { continue };
        let module = stem.trim_end_matches("/mod").replace('/', "::");
        let only_lists_modules = !module.contains("::") || module == "world::ops";
        let is_test_code = module.split("::").any(|name| TEST_MODULES.contains(&name));
        if only_lists_modules || is_test_code {
            continue;
        }
        found.extend(breaches(&module, &fs::read_to_string(file.path()).unwrap()));
        files_checked += 1;
    }
    assert!(files_checked > 200, "only {files_checked} files were found");
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_planted_breach_is_seen_however_it_is_written() {
    for planted in [
        "use crate::world::store::Project;",
        "use crate::{pure::model::Id, world::{store::Project}};",
        "use {crate::pure::lint::check, std::fmt};",
        "use crate::pure::{model, lint as rules};",
        "use crate::pure::lint::*;",
        "use crate::pure::*;",
        "use crate::pure as engine; fn f() { engine::lint::check() }",
        "use crate as root;",
        "use super::super::lint::check;",
        "mod inner { use super::super::super::lint::check; }",
        "fn f() { crate :: pure :: lint :: check() }",
        "fn f() -> Vec<crate::world::ops::View> {}",
        "fn f() { vec![crate::fronts::cli::run()]; }",
        "#[path = \"../lint/mod.rs\"] mod lint;",
        "use std::{fmt, fs::File};",
        "use ::std::fs;",
        "use std as standard;",
        "fn f() { ::std::env::var(\"HOME\"); }",
        "fn f() { chrono::Local::now(); }",
        "fn f() { eprintln!(\"here\"); }",
    ] {
        assert_eq!(breaches("pure::corpus::names", planted).len(), 1, "{planted}");
    }
    let circle = "use crate::world::ops::{View, editing::add};";
    assert_eq!(breaches("world::ops::querying::search", circle).len(), 1);

    let innocent = "use super::Corpus; use crate::pure::{model::Id, syntax}; // crate::world::store
        pub(crate) const HELP: &str = \"std::fs\"; mod tests { use std::fs; }";
    assert_eq!(breaches("pure::corpus::names", innocent), [""; 0]);
}
