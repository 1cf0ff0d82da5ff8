//! A request to move to another version, such as "Bump serde from 1.0.1 to 1.0.2" or "Release 2.0".
//!
//! Such a request shares words with many entries, and nearly none of them matters. One that does
//! names the package and says something of its versions.

use super::index::Index;
use super::{english, words};
use crate::corpus::{Corpus, Ix};
use crate::text::is_one_of;

const VERBS: &str = "bump, bumped, bumping, bumps, downgrade, pin, prepare, release, sync, update, \
    updated, updates, upgrade, upgraded, version";
/// What such a request has besides the names of packages.
const FILLER: &str = "across, action, build, chore, ci, crate, crates, dependencies, dependency, \
    deps, deps-dev, dev, digest, directories, directory, docker, feat, fix, gem, group, image, latest, \
    library, module, monorepo, package, packages, plugin, requirement, rust, security, skip, tag";
/// The file that holds a version is no package.
const MANIFEST_ENDINGS: &str = "gradle, json, lock, mod, toml, txt, xml, yaml, yml";
const ON_VERSIONS: &str = "bump, downgrad, pin, upgrad, version";
const MAX_WORDS: usize = 24;

/// The packages that a prompt asks to bump. `None` if it asks for anything else, or for more.
pub(super) fn packages_bumped(prompt: &str) -> Option<Vec<&str>> {
    let typed = prompt.split(|c: char| c.is_whitespace() || "()[],`\"".contains(c));
    let typed = typed.map(|word| word.trim_end_matches([':', '.', '!']));
    let typed: Vec<&str> = typed.filter(|word| !word.is_empty()).take(MAX_WORDS + 1).collect();
    let has = |list: &str| typed.iter().any(|word| is_one_of(word, list));
    let is_name = |word: &&str| {
        !is_number(word)
            && !is_one_of(word, VERBS)
            && !is_one_of(word, FILLER)
            && !word.rsplit_once('.').is_some_and(|(_, end)| is_one_of(end, MANIFEST_ENDINGS))
            && !english::is_stop_word(&word.to_lowercase())
    };
    // Dependabot also says where: "in /docs", or "in the linters group".
    let is_a_place = |at: usize| typed[at].starts_with('/') || typed.get(at + 1) == Some(&"group");
    let others = (0..typed.len()).filter(|at| !is_a_place(*at)).map(|at| typed[at]);
    let names: Vec<&str> = others.filter(is_name).collect();
    // "Bump the retry limit to 5" is about a setting, so the weaker the sign, the fewer the names.
    let most_names = if has("deps, deps-dev") {
        MAX_WORDS
    } else if has(VERBS) && typed.iter().any(|word| is_version(word)) {
        2
    } else if has(VERBS)
        && (has("bump, dependencies, version") || typed.iter().any(|it| is_number(it)))
    {
        1
    } else {
        return None;
    };
    (typed.len() <= MAX_WORDS && names.len() <= most_names).then_some(names)
}

/// A version, or a commit's hash.
fn is_number(word: &str) -> bool {
    let bare = word.trim_start_matches(['v', '^', '~', '<', '>', '=']);
    let is_hash = bare.len() >= 7 && bare.chars().all(|c| c.is_ascii_hexdigit());
    is_hash || bare.starts_with(|c: char| c.is_ascii_digit())
}

/// `v2` and `1.2.3` can only be versions, unlike `5` and `1.5`.
fn is_version(word: &str) -> bool {
    is_number(word) && (word.starts_with('v') || word.matches('.').count() > 1)
}

/// The entries whose titles name one of the packages, and that are dead ends or speak of versions.
pub(super) fn entries_on_versions(corpus: &Corpus, index: &Index, packages: &[&str]) -> Vec<Ix> {
    let mut entries = Vec::new();
    for package in packages {
        // Nobody calls `github.com/spf13/cobra` or `org.slf4j:slf4j-api` by the whole of its name.
        let has_domain = package.split(['/', ':']).next().is_some_and(|first| first.contains('.'));
        let last_part = package.rsplit(['/', ':']).find(|part| !is_number(part));
        let name = words::terms(last_part.filter(|_| has_domain).unwrap_or(package));
        let Some(first) = name.first() else { continue };
        for found in index.occurrences(first).iter().filter(|found| found.in_name) {
            let mut title = Vec::new();
            words::each_word(&corpus[found.entry].title, &mut |word, _| {
                title.extend(words::term(word));
            });
            // A number before the name is more likely a record's than a version.
            let mut from_the_name = title.iter().skip_while(|term| !name.contains(term));
            let is_on_versions = corpus.is_known_dead_end(found.entry)
                || from_the_name.any(|term| is_number(term))
                || title.iter().any(|term| is_one_of(term, ON_VERSIONS));
            if is_on_versions && name.iter().all(|term| title.contains(term)) {
                entries.push(found.entry);
            }
        }
    }
    entries.retain(|entry| !corpus[*entry].is_episode());
    entries.sort_unstable();
    entries.dedup();
    entries
}
