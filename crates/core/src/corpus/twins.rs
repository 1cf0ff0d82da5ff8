//! Conflicts that a clean merge can make: two files for one id, and two successors for one entry.

use super::{Corpus, Ix};
use crate::model::{Act, Id};

/// Comparing each entry with only a few others keeps the work linear.
const MAX_COMPARED: usize = 8;

impl Corpus {
    /// How to refer to each rival of an entry: by its path where the two have one id.
    pub fn rival_names(&self, ix: Ix) -> Vec<Id> {
        let name_of = |rival: &Ix| match self.name(*rival) {
            name if name == self.name(ix) => Id::new(&self[*rival].path),
            name => name,
        };
        self.rivals(ix).iter().map(name_of).collect()
    }

    /// Whether the rule `duplicate-id` already reports the conflict between two entries.
    pub fn has_duplicate_id(&self, ix: Ix, rival: Ix) -> bool {
        let is_one_buried = self.standing(ix).is_dead() || self.standing(rival).is_dead();
        let was_renamed = |new, old| self.former_selves(new).any(|former| former == old);
        self.name(ix) == self.name(rival)
            || is_one_buried && (was_renamed(ix, rival) || was_renamed(rival, ix))
    }

    /// The other entries that still have an id which this one gave up when it was renamed.
    pub fn former_selves(&self, ix: Ix) -> impl Iterator<Item = Ix> {
        let holders = self[ix].former_ids.iter().filter_map(move |id| self.resolve(ix, id).ok());
        holders.filter(move |other| *other != ix && !self.replaces(ix, *other))
    }

    /// Each live entry, paired with those that answer to one of its ids and say something else.
    pub(super) fn twin_pairs(&self, candidates: &[Ix]) -> Vec<(Ix, Ix)> {
        let mut pairs = Vec::new();
        for &ix in candidates {
            let namesakes = self.namesakes(ix);
            if namesakes.is_empty() && self[ix].former_ids.is_empty() {
                continue;
            }
            let mut others: Vec<Ix> = namesakes.iter().copied().take(MAX_COMPARED).collect();
            // Where there is a buried one, this is it.
            others.extend(self.resolve(ix, &self[ix].id));
            others.extend(self.former_selves(ix));
            for other in others {
                let (is_live, other_is_live) =
                    (self.standing(ix).is_live(), self.standing(other).is_live());
                let words_differ = self[ix].wording != self[other].wording;
                if is_live != other_is_live || is_live && words_differ {
                    pairs.push((ix, other));
                }
            }
        }
        pairs
    }

    /// Pairs of live entries that replace the same one, each on a branch that knew nothing of the
    /// other. No command gives an entry a second successor, so its log tells this from a split that
    /// was typed by hand. Two that have different subjects are taken to be a split all the same.
    pub(super) fn rival_successor_pairs(&self) -> Vec<(Ix, Ix)> {
        let mut pairs = Vec::new();
        for old in self.all().filter(|ix| self.standing(*ix).is_dead()) {
            if !self.was_replaced_twice(old) {
                continue;
            }
            let ends = self.live_ends(old);
            for (place, &one) in ends.iter().enumerate() {
                for &other in &ends[place + 1..] {
                    let subjects = self[one].subject().zip(self[other].subject());
                    if subjects.is_none_or(|(a, b)| Id::new(a) == Id::new(b)) {
                        pairs.push((one, other));
                    }
                }
            }
        }
        pairs
    }

    fn was_replaced_twice(&self, old: Ix) -> bool {
        let (entry, successors) = (&self[old], self.successors(old));
        if successors.len() < 2 {
            return false;
        }
        // Somebody who resolves the conflict by taking one side leaves the other successor unlisted.
        let is_one_unlisted = entry.superseded_by.len() < successors.len();
        let supersessions = entry.log.iter().filter(|line| line.act == Act::Supersede).count();
        supersessions > 1 || supersessions == 1 && is_one_unlisted
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn rivals(store: &Fixture, path: &str) -> Vec<String> {
        let ix = store.corpus.lookup(&format!("knowledge/{path}.md")).unwrap();
        store.corpus.rival_names(ix).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn an_entry_conflicts_with_a_twin_that_is_buried_or_says_something_else() {
        let store = Fixture::new(
            "live  id: x\n dead  id: x; status: disproven
             one  id: y; body: Up\n two  id: y; body: Down
             copy  id: z\n same  id: z
             renamed  former_ids: old\n old  status: disproven",
        );
        assert_eq!(rivals(&store, "live"), ["knowledge/dead.md"]);
        assert_eq!(rivals(&store, "one"), ["knowledge/two.md"]);
        assert_eq!(rivals(&store, "renamed"), ["old"]);
        assert!(rivals(&store, "copy").is_empty());
    }

    #[test]
    fn two_successors_conflict_unless_the_entry_was_split() {
        let twice = "log: [{act: supersede}, {act: supersede}]";
        let store = Fixture::new(&format!(
            "merged  superseded_by: a, b; {twice}\n a\n b
             resolved  superseded_by: c; log: [{{act: supersede}}]\n c\n d  supersedes: resolved
             split  superseded_by: e, f\n e\n f
             parted  superseded_by: g, h; {twice}\n g  subject: reads\n h  subject: writes"
        ));
        assert_eq!(rivals(&store, "a"), ["b"]);
        assert_eq!(rivals(&store, "d"), ["c"]);
        assert!(rivals(&store, "e").is_empty() && rivals(&store, "g").is_empty());
    }
}
