//! Cautions: reasons to check an entry before relying on it, which fall short of a flag.
//!
//! A caution is derived on every read and shown wherever its entry is. It joins no queue, is never
//! written into an entry, and changes no exit status.

use std::collections::VecDeque;
use std::fmt;

use foldhash::HashMap;
use serde::Serialize;

use crate::corpus::{Corpus, Ix};
use crate::model::Ending;
use crate::model::prose::{excerpt, some_of};

/// How many flagged premises one entry names. With no limit, a long chain of flagged entries would
/// take quadratic time and memory.
const MAX_PREMISES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CautionKind {
    /// Its own text, or another record's, says that a part of it has ended.
    PartlyEnded,
    /// Something says that it has ended, but not so surely as to bury it.
    PerhapsEnded,
    /// The entry rests, at any depth, on one that needs review because its code has changed.
    PremiseFlagged,
    /// The entry's code has changed, but not the part that its claim speaks of.
    CodeChanged,
    /// The entry's text names a path, a symbol or a command that is gone from the code.
    GoneReference,
    /// The entry's text states a value or a version that the code has since changed.
    ChangedValue,
    /// The entry's text names an entry that is dead, and no edge says so.
    NamesDead,
    /// The entry's text relies on a document, outside the store, that has been superseded.
    CitesDead,
    /// The entry rests on one in a scope that is not mounted, which may have died unseen.
    PremiseUnchecked,
    /// The entry is anchored to code that this clone cannot read.
    CodeUnchecked,
    /// The entry's code has left its file, and history cannot tell whether a copy is where it went.
    PerhapsMoved,
}

impl CautionKind {
    /// Whether `about` is the id of an entry that is at hand.
    pub fn is_about_an_entry(self) -> bool {
        matches!(self, Self::PremiseFlagged | Self::NamesDead)
    }

    /// Whether it follows from the entries' files alone, and so is the same in every clone.
    pub fn is_same_everywhere(self) -> bool {
        self.is_about_an_entry() || matches!(self, Self::PartlyEnded | Self::PerhapsEnded)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Caution {
    pub kind: CautionKind,
    /// The other entry's id, or the name as the text has it.
    pub about: String,
}

impl Caution {
    /// Those for the words, its own or another record's, that fall short of burying a live entry.
    pub fn of_ending(corpus: &Corpus, ix: Ix) -> Vec<Self> {
        let own = corpus[ix]
            .as_record()
            .doubts
            .iter()
            .map(|(ending, words)| (*ending, words.to_string()));
        let by_others = corpus.doubted_by(ix).iter().map(|&(ending, new)| {
            let verb = if corpus[new].has_been_in_force() {
                "says that it replaces"
            } else {
                "proposes to replace"
            };
            let object = if ending == Ending::InPart { "a part of it" } else { "it" };
            (ending, format!("{} {verb} {object}", corpus.name(new)))
        });
        let caution = |(ending, about)| {
            let kind = if ending == Ending::InPart {
                CautionKind::PartlyEnded
            } else {
                CautionKind::PerhapsEnded
            };
            Self { kind, about }
        };
        let mut cautions: Vec<Self> =
            own.chain(by_others).take(MAX_PREMISES).map(caution).collect();
        cautions.dedup();
        if corpus.standing(ix).is_dead() { Vec::new() } else { cautions }
    }

    /// The first few cautions as one clause.
    pub fn summary(cautions: &[Self]) -> String {
        some_of(cautions, 3)
    }
}

impl fmt::Display for Caution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = excerpt(&self.about, 100);
        match self.kind {
            CautionKind::PartlyEnded => write!(f, "it has ended in part ({about})"),
            CautionKind::PerhapsEnded => write!(f, "it may have ended ({about})"),
            CautionKind::PremiseFlagged => write!(f, "it rests on {about}, whose code has changed"),
            CautionKind::CodeChanged => {
                write!(f, "its code at {about} has changed, in lines that lack its words")
            }
            CautionKind::GoneReference => write!(f, "it names {about}, which is gone"),
            CautionKind::ChangedValue => write!(f, "it gives the value {about}, which has changed"),
            CautionKind::NamesDead | CautionKind::CitesDead => {
                write!(f, "it names {about}, which no longer holds")
            }
            CautionKind::PremiseUnchecked => {
                write!(f, "it rests on {about}, which cannot be checked here")
            }
            CautionKind::CodeUnchecked => write!(f, "its code at {about} cannot be checked here"),
            CautionKind::PerhapsMoved => {
                write!(
                    f,
                    "its code has left its file, and no history here says that {about} is where it went"
                )
            }
        }
    }
}

/// Gives each entry's cautions. Some take a look at the code, which this layer cannot do itself.
pub trait CautionSource: Sync {
    fn of(&self, ix: Ix) -> Vec<Caution>;
}

impl<F: Fn(Ix) -> Vec<Caution> + Sync> CautionSource for F {
    fn of(&self, ix: Ix) -> Vec<Caution> {
        self(ix)
    }
}

/// For each entry, the nearest entries above it whose anchored code has changed.
#[derive(Default)]
pub struct FlaggedPremises(HashMap<Ix, Vec<Ix>>);

impl FlaggedPremises {
    /// Passes word of the `changed` entries down to all that rests on them. Like doubt, it stops at
    /// an entry that has ended.
    pub fn derive(corpus: &Corpus, changed: impl IntoIterator<Item = Ix>) -> Self {
        let mut changed: Vec<Ix> = changed.into_iter().collect();
        changed.sort_unstable();

        let mut above: HashMap<Ix, Vec<Ix>> = HashMap::default();
        let mut pending: VecDeque<(Ix, Ix)> = changed.into_iter().map(|ix| (ix, ix)).collect();
        while let Some((reached, flagged)) = pending.pop_front() {
            for dependent in corpus.dependents(reached) {
                if dependent == flagged || corpus.has_ended(dependent) {
                    continue;
                }
                let known = above.entry(dependent).or_default();
                if known.len() < MAX_PREMISES && !known.contains(&flagged) {
                    known.push(flagged);
                    pending.push_back((dependent, flagged));
                }
            }
        }
        Self(above)
    }

    pub fn cautions(&self, corpus: &Corpus, ix: Ix) -> Vec<Caution> {
        let premises = self.0.get(&ix).into_iter().flatten();
        let caution = |premise: &Ix| Caution {
            kind: CautionKind::PremiseFlagged,
            about: corpus.name(*premise).to_string(),
        };
        premises.map(caution).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn premises_named(store: &Fixture, changed: &[&str], id: &str) -> Vec<String> {
        let flagged = FlaggedPremises::derive(&store.corpus, changed.iter().map(|id| store.ix(id)));
        let cautions = flagged.cautions(&store.corpus, store.ix(id));
        cautions.into_iter().map(|caution| caution.about).collect()
    }

    #[test]
    fn a_caution_reaches_any_depth_nearest_first_and_stops_at_what_has_ended() {
        let store = Fixture::new(
            "far
             near    depends_on: far
             middle  depends_on: near
             deep    depends_on: middle
             over    depends_on: near; valid_to: 2026-02-01
             beyond  depends_on: over",
        );
        assert_eq!(premises_named(&store, &["far", "near"], "deep"), ["near", "far"]);
        for id in ["far", "over", "beyond"] {
            assert!(premises_named(&store, &["far", "near"], id).is_empty(), "{id}");
        }
    }

    #[test]
    fn an_entry_in_a_cycle_is_not_its_own_premise() {
        let store = Fixture::new("a  depends_on: b\n b  depends_on: a");
        assert!(premises_named(&store, &["a"], "a").is_empty());
        assert_eq!(premises_named(&store, &["a"], "b"), ["a"]);
    }
}
