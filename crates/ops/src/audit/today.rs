//! Which of the names in the documents the checkout no longer has.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use strata_code::audit::declarations::{self, Finder};
use strata_code::audit::documents::{Role, decision_section, is_document};
use strata_code::audit::paths::{Listing, file_name, folders_above, meanings};
use strata_code::audit::scripts;
use strata_code::mentions::{Name, Runner, extension, is_source_file};
use strata_core::syntax::text_of;

use super::Suspect;
use super::checkout::{Checkout, size_of};
use super::past::{MAX_FILE, Past};

/// Logs, recordings and translations of the docs keep a name long after the code has dropped it.
const NOT_CODE: &[&str] = &[
    "csv", "jsonl", "lock", "log", "map", "patch", "png", "jpg", "gif", "rst", "snap", "svg", "txt",
];

pub fn absent<'a>(checkout: &'a Checkout, today: &Listing<'_>, past: &Past) -> Vec<Suspect<'a>> {
    let _span = tracing::debug_span!("find absent names").entered();
    let deleted = Listing::new(past.log.paths().filter(|path| !today.contains(path)));
    let runnable = runnable(checkout);
    let mut ignored = IgnoreRules { checkout, read: HashMap::default() };

    let mut suspects = Vec::new();
    for document in checkout.documents.iter().filter(|document| !document.mentions.is_empty()) {
        let in_force = match document.role {
            Role::Decision => decision_section(&document.text),
            _ => 0..document.text.len(),
        };
        for mention in document.mentions.iter().filter(|m| in_force.contains(&m.span.start)) {
            let is_absent = match &mention.name {
                Name::Path(written) | Name::Link(written) => {
                    let meanings = meanings(&mention.name, &document.path);
                    let is_here = |path: &String| today.may_contain(path);
                    let is_made_here =
                        |path: &String| checkout.top.join(path).is_file() || ignored.matches(path);
                    let was_here = || {
                        meanings.iter().any(|path| deleted.contains(path))
                            || deleted.files_ending_in(written).next().is_some()
                    };
                    !meanings.iter().any(is_here)
                        && was_here()
                        && !meanings.iter().any(is_made_here)
                }
                Name::Command(runner, name) => {
                    let is_offered = |offered: &HashSet<String>| {
                        offered.contains(name) || offered.iter().any(|one| scripts::fits(one, name))
                    };
                    !runnable.get(runner).is_some_and(is_offered)
                }
                Name::Symbol(_) => true,
                Name::Record(_) | Name::Note(_) => false,
            };
            if is_absent {
                suspects.push(Suspect { document, mention });
            }
        }
    }
    drop_those_in_code(checkout, &mut suspects);
    // A symbol that the document's own example declares is the reader's to write.
    suspects.retain(|suspect| match &suspect.mention.name {
        Name::Symbol(symbol) => {
            declarations::declaration_of(symbol, &suspect.document.text).is_none()
        }
        _ => true,
    });
    suspects
}

/// The scripts and targets of every package in the repository.
fn runnable(checkout: &Checkout) -> HashMap<Runner, HashSet<String>> {
    let mut runnable: HashMap<_, HashSet<_>> = HashMap::default();
    for path in &checkout.files {
        let Some(runner) = scripts::runner_of(path) else { continue };
        let bytes = read_code(checkout, path).unwrap_or_default();
        runnable.entry(runner).or_default().extend(scripts::runnable(runner, &text_of(&bytes)));
    }
    runnable
}

fn read_code(checkout: &Checkout, path: &str) -> Option<Vec<u8>> {
    let file = checkout.top.join(path);
    size_of(&file).filter(|size| *size <= MAX_FILE as u64)?;
    fs::read(file).ok()
}

/// The word which, if the code has it, shows that a name is still in use.
///
/// A program that makes a file at run time has that file's name in a string.
fn telltale(name: &Name) -> Option<&str> {
    const IN_EVERY_PACKAGE: [&str; 4] = ["README.md", "package.json", "Cargo.toml", "SKILL.md"];
    match name {
        Name::Symbol(symbol) => Some(symbol),
        Name::Path(path) => {
            let is_data = extension(path).is_some() && !is_source_file(path);
            let is_telling = is_data && !IN_EVERY_PACKAGE.contains(&file_name(path));
            Some(if is_telling { file_name(path) } else { path })
        }
        _ => None,
    }
}

/// Reads all of the code once, to drop the symbols that it has and the files that it makes.
fn drop_those_in_code(checkout: &Checkout, suspects: &mut Vec<Suspect<'_>>) {
    let mut words: Vec<_> = suspects.iter().filter_map(|s| telltale(&s.mention.name)).collect();
    words.sort_unstable();
    words.dedup();
    if words.is_empty() {
        return;
    }
    let finder = Finder::new(&words);
    let flags = || words.iter().map(|_| AtomicBool::new(false)).collect::<Vec<_>>();
    let (is_in_code, is_in_string) = (flags(), flags());

    checkout.files.par_iter().for_each(|path| {
        // A component or a module is often known by the name of its file alone.
        for (word, _) in finder.find(path).filter(|_| is_source_file(path)) {
            is_in_code[word].store(true, Relaxed);
        }
        if is_document(path) || extension(path).is_some_and(|found| NOT_CODE.contains(&found)) {
            return;
        }
        let Some(bytes) = read_code(checkout, path) else { return };
        let text = text_of(&bytes);
        let is_own_code = declarations::is_own_code(path);
        for (word, span) in finder.find(&text) {
            let is_string = is_own_code && declarations::is_in_path_string(&text, span.clone());
            let is_news =
                !is_in_code[word].load(Relaxed) || (is_string && !is_in_string[word].load(Relaxed));
            if is_news && !declarations::is_in_comment(&text, span) {
                is_in_code[word].store(true, Relaxed);
                is_in_string[word].fetch_or(is_string, Relaxed);
            }
        }
    });

    suspects.retain(|suspect| {
        let name = &suspect.mention.name;
        let found = if matches!(name, Name::Symbol(_)) { &is_in_code } else { &is_in_string };
        let position = telltale(name).and_then(|word| words.binary_search(&word).ok());
        position.is_none_or(|position| !found[position].load(Relaxed))
    });
}

/// The project's own `.gitignore` files. A user's global rules are left out, so that all get one answer.
struct IgnoreRules<'a> {
    checkout: &'a Checkout,
    read: HashMap<String, Gitignore>,
}

impl IgnoreRules<'_> {
    fn matches(&mut self, path: &str) -> bool {
        let top = &self.checkout.top;
        let may_be_folder = extension(path).is_none();
        for folder in folders_above(path) {
            let read = || Gitignore::new(top.join(folder).join(".gitignore")).0;
            let rules = self.read.entry(folder.to_owned()).or_insert_with(read);
            let verdict = rules.matched_path_or_any_parents(top.join(path), may_be_folder);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}
