//! Code that leaves a repository may live on in another, where the documents still describe it rightly.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;
use strata_core::text::paths::{extension, folder_of, is_within};
use strata_core::text::pattern;

use super::packages::is_manifest;
use crate::detectors::symbols::shapes::is_own_code;
use crate::history::{Edit, History};

/// Whether the commit that made a removal shows signs of handing the code over.
pub(super) fn may_hand_over(history: &History<'_>, removal: Edit<'_>) -> bool {
    history.fact(removal.commit, ("hands over", removal.path), || {
        let edits = history.edits_in(removal.commit);
        let is_deleted = |edit: Edit<'_>| edit.new.is_none() && history.counterpart(edit).is_none();
        let is_a_sign = |edit: &Edit<'_>| {
            let package = folder_of(edit.path);
            // The options of a module that has gone are often declared in a file that stays.
            let is_lost_code = |it: &Edit<'_>| {
                let is_alike = extension(it.path) == extension(removal.path);
                is_alike && is_within(it.path, package) && is_own_code(it.path) && is_deleted(*it)
            };
            edit.path == ".gitmodules"
                || is_manifest(edit.path)
                    && is_within(removal.path, package)
                    && edits.iter().any(is_lost_code)
                    && (is_deleted(*edit) || gains_a_name(history, edit))
        };
        says_so(history, removal.commit) || edits.iter().any(is_a_sign)
    })
}

fn says_so(history: &History<'_>, commit: usize) -> bool {
    static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
        let sends = r"\b(mov|extract|split|migrat|deprecat)[a-z]* .*\b(repos?|repositor(y|ies)|submodules?|branch|trunk)\b";
        let takes =
            r"\b(use|adopt|switch to|in favou?r of) .*\b(shared|upstream|external|library)\b";
        pattern(&format!(r"{sends}|{takes}|\blives in\b"))
    });
    let described = history.id(commit).and_then(|id| history.codebase.repo()?.describe(id).ok());
    described.is_some_and(|commit| SUBJECT.is_match(&commit.subject))
}

/// A new name in a manifest is most often that of a dependency. A new version is no name.
fn gains_a_name(history: &History<'_>, manifest: &Edit<'_>) -> bool {
    let [old, new] = [manifest.old, manifest.new].map(|it| history.text(manifest.path, it));
    let is_apart = |c: char| !c.is_alphanumeric();
    let known: HashSet<&str> = old.split(is_apart).collect();
    let is_new = |word: &str| !word.contains(char::is_numeric) && !known.contains(word);
    !old.is_empty() && new.split(is_apart).any(is_new)
}
