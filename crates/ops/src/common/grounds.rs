//! A verdict covers only what its judge was shown. This module says what that is, so that the
//! terminal, a printed command, the inbox and MCP can all refuse a verdict on anything else.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use foldhash::HashMap;
use strata_core::corpus::{Corpus, Ix};
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Anchor, CommandLine, Entry, Fingerprint, Id, Key};
use strata_core::sweep::Drifted;
use strata_core::sweep::roots::{self, Roots};
use xxhash_rust::xxh3::xxh3_64;

use crate::View;

/// The state of each thing that bears on a verdict, under a name that a person can read. The inbox
/// keeps these in its files, so a name or a state that changes here makes waiting proposals stale.
pub type Grounds = BTreeMap<String, String>;

/// What an entry says, and what its premises and the successors of all those say.
pub fn claims(corpus: &Corpus, ix: Ix) -> Grounds {
    let mut grounds = Grounds::new();
    for nearby in corpus.premises(ix).chain([ix]) {
        for entry in corpus.live_ends(nearby).iter().copied().chain([nearby]) {
            let state = format!("{}@{}", corpus.standing(entry), corpus[entry].fingerprint);
            grounds.insert(corpus.name(entry).to_string(), state);
        }
    }
    grounds
}

/// The values that an entry has under those of `keys` that a verdict can overwrite.
pub fn values(corpus: &Corpus, ix: Ix, keys: &[Key]) -> Grounds {
    let mut grounds = Grounds::new();
    for &key in keys {
        let value = value_of(&corpus[ix], key);
        if !value.is_empty() {
            let name = format!("`{key}` of {}", corpus.name(ix));
            grounds.insert(name, Fingerprint::of("", &value).to_string());
        }
    }
    grounds
}

fn value_of(entry: &Entry, key: Key) -> String {
    fn joined(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
        items.into_iter().map(|item| format!("{item};")).collect()
    }
    match key {
        Key::Type => joined([&entry.kind]),
        Key::Source => joined(&entry.source),
        Key::ValidFrom => joined(entry.valid_from),
        Key::ValidTo => joined(entry.valid_to),
        Key::ReviewBy => joined(entry.review_by),
        Key::Subject => joined(&entry.subject),
        Key::Owner => joined(&entry.owner),
        Key::Tags => joined(&entry.tags),
        Key::Aliases => joined(&entry.aliases),
        Key::Anchors => joined(&entry.anchors),
        Key::About | Key::Contradicts | Key::DependsOn => joined(entry.ids(key)),
        // The title and the status are part of the claim, and no verdict sets the others.
        _ => String::new(),
    }
}

impl View {
    /// For each entry, the causes that a judgment of it would clear, and the changed code that it
    /// would pin. A cause is known by its root, which stays the same as the premises in between hold.
    pub fn causes_to_judge(&self, entries: &[Ix]) -> Vec<Grounds> {
        let Self { corpus, flags, .. } = self;
        let mut all = vec![Grounds::new(); entries.len()];
        if entries.iter().all(|ix| !flags.needs_review(*ix) && self.drift.of(*ix).is_empty()) {
            return all;
        }
        let roots = Roots::trace(corpus, flags);
        let mut changed_code: BTreeMap<usize, Vec<(usize, String, &Anchor)>> = BTreeMap::new();
        for (nth, &ix) in entries.iter().enumerate() {
            let name = corpus.name(ix);
            let causes = [roots.of(ix), roots::questions(corpus, flags, ix)].concat();
            // The dates are left out, since a burial that waits in the inbox has none yet.
            let mut causes: Vec<String> = causes
                .iter()
                .map(|cause| format!("{} {}", cause.kind.name(), some_of(&cause.premise, 1)))
                .collect();
            causes.sort_unstable();
            causes.dedup();
            if !causes.is_empty() {
                all[nth].insert(format!("the flag of {name}"), causes.join(", "));
            }
            // A verdict also renews the pins whose change gave only a caution.
            let changed = self.drift.of(ix).iter().filter(|it| it.fate.change(&it.pin).is_some());
            for Drifted { pin, fate, .. } in changed {
                let label = format!("the code of {name} at {}", pin.anchor);
                all[nth].insert(label.clone(), "gone".into());
                let of_scope = changed_code.entry(corpus.scope_of(ix)).or_default();
                of_scope.extend(fate.place().map(|place| (nth, label, place)));
            }
        }
        for of_scope in changed_code.into_values().filter(|of_scope| !of_scope.is_empty()) {
            let places: Vec<&Anchor> = of_scope.iter().map(|(_, _, place)| *place).collect();
            let prints = self.project_of(entries[of_scope[0].0]).codebase().prints(&places);
            for ((nth, label, _), print) in of_scope.into_iter().zip(prints) {
                all[nth].extend(print.map(|print| (label, format!("{:x}", print.code.hash))));
            }
        }
        all
    }
}

/// A short hash of all the grounds of some entries, as `--seen` gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seen(u32);

impl Seen {
    pub fn now(view: &View, entries: &[Ix]) -> Self {
        Readings::of(view, entries).seen(view, entries)
    }

    /// Fails unless the entries are as they were seen.
    pub fn check(self, view: &View, entries: &[Ix]) -> Result<()> {
        if self == Self::now(view, entries) { Ok(()) } else { Err(Self::outdated(view, entries)) }
    }

    /// What was seen of two sets of entries together.
    pub fn and(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    pub fn outdated(view: &View, entries: &[Ix]) -> Error {
        let names = view.corpus.names(entries.iter().copied());
        let review = CommandLine::strata("review").operands(names.iter().take(12));
        Error::new(format!(
            "nothing was written, because {} or what it rests on has changed since it was shown",
            some_of(&names, 5)
        ))
        .help(format!("look again, as with `{review}`"))
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl FromStr for Seen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u32::from_str_radix(text, 16).map(Self).or(Err("copy it as `strata review` printed it"))
    }
}

/// How much of an entry a judge was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Whole,
    /// Its premises and all about its flag, but not all of its keys and its body.
    Flag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Reading {
    own_words: u32,
    premises_and_flag: u32,
}

/// How each of some entries was when a judge last read it.
#[derive(Clone, Debug, Default)]
pub struct Readings(HashMap<Id, Reading>);

impl Readings {
    pub fn of(view: &View, entries: &[Ix]) -> Self {
        let mut readings = Self::default();
        readings.note(view, entries, Shown::Whole);
        readings
    }

    /// For the lines of a briefing or a search, which never count as reading an entry again.
    pub fn note_lines<'i>(&mut self, view: &View, ids: impl IntoIterator<Item = &'i Id>) {
        let unread = ids.into_iter().filter(|id| !self.0.contains_key(*id));
        let entries: Vec<Ix> = unread.flat_map(|id| view.corpus.find(id)).collect();
        self.note(view, &entries, Shown::Flag);
    }

    pub fn note(&mut self, view: &View, entries: &[Ix], shown: Shown) {
        let corpus = &view.corpus;
        let hash = |grounds| xxh3_64(serde_json::json!(grounds).to_string().as_bytes()) as u32;
        for (&ix, mut around) in entries.iter().zip(view.causes_to_judge(entries)) {
            around.extend(claims(corpus, ix));
            let mut own = values(corpus, ix, Key::ALL);
            own.extend(around.remove_entry(corpus.name(ix).as_str()));
            let now = Reading { own_words: hash(own), premises_and_flag: hash(around) };
            let known = self.0.entry(unique_name(corpus, ix)).or_insert(now);
            known.premises_and_flag = now.premises_and_flag;
            if shown == Shown::Whole {
                known.own_words = now.own_words;
            }
        }
    }

    /// What was seen of some entries together, in any order.
    pub fn seen(&self, view: &View, entries: &[Ix]) -> Seen {
        let each = entries.iter().filter_map(|ix| self.0.get(&unique_name(&view.corpus, *ix)));
        Seen(each.fold(0, |sum, it| sum.wrapping_add(it.own_words ^ it.premises_and_flag)))
    }

    /// Those of `entries` that were read, and are now otherwise.
    pub fn outdated(&self, view: &View, entries: &[Ix]) -> Vec<Id> {
        let now = Self::of(view, entries).0.into_iter();
        let differs = |(id, now): &(Id, Reading)| self.0.get(id).is_some_and(|then| then != now);
        now.filter(differs).map(|(id, _)| id).collect()
    }

    /// The entries that are still as they were read.
    pub fn current(&self, view: &View) -> Vec<Id> {
        let entries: Vec<Ix> = self.0.keys().flat_map(|id| view.corpus.find(id)).collect();
        let now = Self::of(view, &entries).0.into_iter();
        now.filter(|(id, now)| self.0.get(id) == Some(now)).map(|(id, _)| id).collect()
    }
}

/// Two files may have one id, and are then told apart by their paths.
fn unique_name(corpus: &Corpus, ix: Ix) -> Id {
    if corpus.namesakes(ix).is_empty() { corpus.name(ix) } else { Id::new(&corpus[ix].path) }
}
