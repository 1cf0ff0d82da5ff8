//! The files that declared each absent name when its claim was written.
//!
//! Reading old code is most of the work of a first audit. So it is read once for all detectors, and
//! a line that many versions of a file share is searched once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Claim, Declares, Finder};
use crate::codebase::Content;
use crate::detectors::DETECTORS;
use crate::git::{ObjectId, Version};
use crate::history::{History, UNCOMMITTED};
use crate::workdir::key_of;

/// The path and the blob's hash of each such file.
pub(super) type Homes = Vec<(String, String)>;

/// A detector's place in `DETECTORS`, and one of its names.
type Name<'a> = (usize, &'a str);

/// By the commit that wrote a claim, and its name.
pub(super) type HomesOfClaims<'a> = HashMap<(usize, Name<'a>), Homes>;

/// A name, and the places in the list of old versions at which its homes are wanted.
struct Sought<'a> {
    name: Name<'a>,
    rules: &'static dyn Declares,
    versions: Vec<usize>,
}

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
    if unknown.is_empty() {
        return homes;
    }

    let mut versions = history.versions_at(UNCOMMITTED);
    let (mut questions, mut wanted) = (Vec::new(), BTreeMap::<Name<'a>, Vec<usize>>::new());
    for (commit, names) in unknown {
        let first = versions.len();
        versions.extend(history.versions_at(commit));
        for name in names {
            wanted.entry(name).or_default().extend(first..versions.len());
            questions.push((commit, name, first..versions.len()));
        }
    }
    let with_rules = |(name, versions): (Name<'a>, Vec<usize>)| {
        Some(Sought { name, rules: DETECTORS[name.0].declarations()?, versions })
    };
    let sought: Vec<Sought<'a>> = wanted.into_iter().filter_map(with_rules).collect();
    let mut declared = declarations(history, &versions, &sought);
    for (commit, name, mut versions) in questions {
        let found = versions.find_map(|it| declared.remove(&(it, name))).unwrap_or_default();
        history.keep_fact(commit, ("homes", name), &found);
        homes.insert((commit, name), found);
    }
    homes
}

/// By a place in `versions` and a name that is sought there.
fn declarations<'a>(
    history: &History<'_>,
    versions: &[Version],
    sought: &[Sought<'a>],
) -> HashMap<(usize, Name<'a>), Homes> {
    let _span = tracing::debug_span!("read old code").entered();
    let mut spellings: Vec<(String, usize)> = Vec::new();
    for (nth, Sought { name: (_, name), rules, .. }) in sought.iter().enumerate() {
        spellings.extend(rules.spellings(name).into_iter().map(|spelling| (spelling, nth)));
    }
    let finder = Finder::new(spellings.iter().map(|(spelling, _)| spelling.as_str()));
    let mut one_of_each_sort = Vec::from_iter(sought);
    one_of_each_sort.dedup_by_key(|Sought { name: (detector, name), rules, .. }| {
        (*detector, name.strip_suffix(rules.word(name)))
    });

    // Git stores one version of a file as a change to the next, so they are fastest read together.
    let declared_in = |(path, blobs): (String, Vec<(ObjectId, Range<usize>)>)| {
        let (mut declared, mut known_lines) = (Vec::new(), HashMap::default());
        if !one_of_each_sort.iter().any(|it| it.rules.may_declare(it.name.1, &path)) {
            return declared;
        }
        for (blob, life) in blobs {
            let text = history.text(&path, Some(Content::InGit(blob)));
            let words = words_in(&text, &finder, &mut known_lines);
            for nth in BTreeSet::from_iter(words.into_iter().map(|word| spellings[word].1)) {
                let Sought { name, rules, versions } = &sought[nth];
                let mut versions = versions.iter().filter(|it| life.contains(it)).peekable();
                if versions.peek().is_some()
                    && rules.may_declare(name.1, &path)
                    && rules.declares(name.1, &text)
                {
                    let home = (path.clone(), blob.to_string());
                    declared.extend(versions.map(|version| ((*version, *name), home.clone())));
                }
            }
        }
        declared
    };
    let found: Vec<_> = old_blobs(history, versions).into_par_iter().map(declared_in).collect();
    let mut declared: HashMap<_, Homes> = HashMap::default();
    for (question, home) in found.into_iter().flatten() {
        declared.entry(question).or_default().push(home);
    }
    declared
}

/// Which of a finder's words a text has. `known_lines` has those of each line, by its hash.
fn words_in(
    text: &str,
    finder: &Finder<'_>,
    known_lines: &mut HashMap<u64, Vec<usize>>,
) -> Vec<usize> {
    let (mut words, mut start) = (Vec::new(), 0);
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
        let line = &text[start..end];
        let search = || finder.find(line).into_iter().map(|(word, _)| word).collect();
        words.extend_from_slice(known_lines.entry(key_of(line)).or_insert_with(search));
        start = end + 1;
    }
    words
}

/// The blobs of each path, each with the places in `versions` that have it. The first version is the
/// newest commit. Today's files lack the names, so what has not changed since is left out.
fn old_blobs(
    history: &History<'_>,
    versions: &[Version],
) -> BTreeMap<String, Vec<(ObjectId, Range<usize>)>> {
    let mut blobs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for edit in history.edits_in(UNCOMMITTED) {
        if let Some(Content::InGit(blob)) = edit.old {
            blobs.insert(edit.path.to_owned(), vec![(blob, 0..versions.len())]);
        }
    }
    let changes = |pair: &[Version]| history.codebase.repo()?.changes(&pair[0], &pair[1], "").ok();
    let Some(changes) = versions.par_windows(2).map(changes).collect::<Option<Vec<_>>>() else {
        history.note_unfetched();
        return BTreeMap::new();
    };
    for (place, changes) in (1..).zip(changes) {
        for change in changes {
            let of_path = blobs.entry(change.path).or_default();
            if let Some((_, life)) = of_path.last_mut() {
                life.end = life.end.min(place);
            }
            of_path.extend(change.new.map(|blob| (blob, place..versions.len())));
        }
    }
    blobs
}
