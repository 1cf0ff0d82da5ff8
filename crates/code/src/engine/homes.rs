//! The files that declared each absent name when its claim was written.
//!
//! Reading old code is most of the work of a first audit, so it is read once for all detectors.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Claim, Declares, Finder};
use crate::codebase::Content;
use crate::detectors::DETECTORS;
use crate::git::{ObjectId, Version};
use crate::history::{History, UNCOMMITTED};

/// The path and the blob's hash of each such file.
pub(super) type Homes = Vec<(String, String)>;

/// A detector's place in `DETECTORS`, and one of its names.
type Name<'a> = (usize, &'a str);

/// By the commit that wrote a claim, and its name.
pub(super) type HomesOfClaims<'a> = HashMap<(usize, Name<'a>), Homes>;

pub(super) fn find<'a>(history: &History<'_>, absent: &[Claim<'a>]) -> HomesOfClaims<'a> {
    let (mut homes, mut unknown) = (HashMap::default(), BTreeMap::<_, BTreeSet<_>>::new());
    for claim in absent {
        let (commit, name) = (claim.written, (claim.mention.detector, claim.name()));
        if DETECTORS[name.0].declarations().is_none() || homes.contains_key(&(commit, name)) {
            continue;
        }
        match history.known_fact(commit, ("homes", name)) {
            Some(known) => _ = homes.insert((commit, name), known),
            None => _ = unknown.entry(commit).or_default().insert(name),
        }
    }
    let Some(repo) = history.codebase.repo().filter(|_| !unknown.is_empty()) else { return homes };

    let versions: Vec<Vec<Version>> =
        unknown.keys().map(|commit| history.versions_at(*commit)).collect();
    let names: BTreeSet<Name<'a>> = unknown.values().flatten().copied().collect();
    let declared = declared_in_any(history, &versions.concat(), &names);
    for ((commit, names), versions) in unknown.into_iter().zip(versions) {
        for name in names {
            let homes_in = |version: &Version| -> Homes {
                let candidates = declared.get(&name).into_iter().flatten();
                let found = candidates.filter_map(|(path, blobs)| {
                    let blob = repo.file(version, path).ok()?.filter(|it| blobs.contains(it))?;
                    Some((path.clone(), blob.to_string()))
                });
                found.collect()
            };
            let found =
                versions.iter().map(homes_in).find(|found| !found.is_empty()).unwrap_or_default();
            history.keep_fact(commit, ("homes", name), &found);
            homes.insert((commit, name), found);
        }
    }
    homes
}

/// For each name, the files of some versions that declare it. Each blob is read once.
fn declared_in_any<'a>(
    history: &History<'_>,
    versions: &[Version],
    names: &BTreeSet<Name<'a>>,
) -> HashMap<Name<'a>, BTreeMap<String, HashSet<ObjectId>>> {
    let _span = tracing::debug_span!("read old code").entered();
    let with_rules = |name: &Name<'a>| Some((*name, DETECTORS[name.0].declarations()?));
    let names: Vec<(Name<'a>, &dyn Declares)> = names.iter().filter_map(with_rules).collect();
    let mut spellings: Vec<(String, usize)> = Vec::new();
    for (place, ((_, name), rules)) in names.iter().enumerate() {
        spellings.extend(rules.spellings(name).into_iter().map(|spelling| (spelling, place)));
    }
    let finder = Finder::new(spellings.iter().map(|(spelling, _)| spelling.as_str()));
    let mut one_of_each_sort = names.clone();
    one_of_each_sort
        .dedup_by_key(|((detector, name), rules)| (*detector, name.strip_suffix(rules.word(name))));

    let declared_in = |(path, blob): &(String, ObjectId)| {
        if !one_of_each_sort.iter().any(|((_, name), rules)| rules.may_declare(name, path)) {
            return Vec::new();
        }
        let text = history.text(path, Some(Content::InGit(*blob)));
        let found: BTreeSet<usize> =
            finder.find(&text).iter().map(|(nth, _)| spellings[*nth].1).collect();
        let found = found.into_iter().map(|place| names[place]);
        let declared = found.filter(|((_, name), rules)| {
            rules.may_declare(name, path) && rules.declares(name, &text)
        });
        declared.map(|(name, _)| name).collect()
    };
    // Git stores one version of a file as a change to the next, so they are fastest read together.
    let files = Vec::from_iter(files_unlike_todays(history, versions));
    let found: Vec<Vec<Name<'a>>> = files.par_iter().map(declared_in).collect();
    let mut declared: HashMap<_, BTreeMap<_, HashSet<_>>> = HashMap::default();
    for (names, (path, blob)) in found.into_iter().zip(files) {
        for name in names {
            declared.entry(name).or_default().entry(path.clone()).or_default().insert(blob);
        }
    }
    declared
}

/// Today's files lack the names, so only those that differ from them need be read.
fn files_unlike_todays(
    history: &History<'_>,
    versions: &[Version],
) -> BTreeSet<(String, ObjectId)> {
    let mut files = BTreeSet::new();
    for edit in history.edits_in(UNCOMMITTED) {
        if let Some(Content::InGit(blob)) = edit.old {
            files.insert((edit.path.to_owned(), blob));
        }
    }
    let changes = |pair: &[Version]| {
        let changes = history.codebase.repo()?.changes(&pair[0], &pair[1], "").ok()?;
        Some(changes.into_iter().filter_map(|it| Some((it.path, it.new?))))
    };
    let versions = [&history.versions_at(UNCOMMITTED), versions].concat();
    files.par_extend(versions.par_windows(2).filter_map(changes).flatten_iter());
    files
}
