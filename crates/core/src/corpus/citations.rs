//! Which entries a text names. Nothing here is worked out until somebody asks.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::{Corpus, Ix};
use crate::model::NameKey;

#[derive(Default)]
pub(super) struct Citations {
    /// A name that two entries have an equal right to belongs to neither.
    owners: OnceLock<HashMap<NameKey, (NameSource, Option<Ix>)>>,
    /// Few entries are dead, so most reads can rule out a dead name without `owners`.
    names_of_the_dead: OnceLock<HashSet<NameKey>>,
}

/// Why an entry answers to a name. The weakest right comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameSource {
    /// The name is its file's, the serial number in its id, or its id without the scope.
    Derived,
    FormerId,
    Id,
}

impl Corpus {
    /// The entry that a name in the project's prose means.
    pub fn cited(&self, name: NameKey) -> Option<Ix> {
        let owners = self.citations.owners.get_or_init(|| self.owners_of_names());
        owners.get(&name).and_then(|(_, owner)| *owner)
    }

    /// The distinct entries that some of `names` mean.
    pub fn all_cited(&self, names: &[NameKey]) -> Vec<Ix> {
        let mut cited: Vec<_> = names.iter().filter_map(|name| self.cited(*name)).collect();
        cited.sort_unstable();
        cited.dedup();
        cited
    }

    /// The dead entries that the text of `ix` names.
    pub fn dead_cited_by(&self, ix: Ix) -> Vec<Ix> {
        if self[ix].cites.is_empty() {
            return Vec::new();
        }
        let dead_names = self.citations.names_of_the_dead.get_or_init(|| self.names_of_the_dead());
        let names: Vec<_> =
            self[ix].cites.iter().copied().filter(|name| dead_names.contains(name)).collect();
        let mut cited = self.all_cited(&names);
        cited.retain(|other| *other != ix && self.standing(*other).is_dead());
        cited
    }

    fn names_of_the_dead(&self) -> HashSet<NameKey> {
        let mut names = HashSet::default();
        for ix in self.all().filter(|ix| self.standing(*ix).is_dead()) {
            self.each_name(ix, |name, _| names.extend([NameKey::of(name)]));
        }
        names
    }

    fn owners_of_names(&self) -> HashMap<NameKey, (NameSource, Option<Ix>)> {
        let mut owners = HashMap::with_capacity_and_hasher(self.len(), Default::default());
        for ix in self.all() {
            self.each_name(ix, |name, right| {
                let held = owners.entry(NameKey::of(name)).or_insert((right, Some(ix)));
                if right > held.0 {
                    *held = (right, Some(ix));
                } else if right == held.0 && held.1 != Some(ix) {
                    held.1 = None;
                }
            });
        }
        owners
    }

    fn each_name(&self, ix: Ix, mut found: impl FnMut(&str, NameSource)) {
        let entry = &self[ix];
        if !self.is_own(ix) {
            found(self.name(ix).as_str(), NameSource::Id);
            found(entry.id.as_str(), NameSource::Derived);
            return;
        }
        found(entry.id.as_str(), NameSource::Id);
        for former in &entry.former_ids {
            found(former.as_str(), NameSource::FormerId);
        }
        let mut path = crate::text::paths::note_path(&entry.path).rsplit('/');
        let stem = path.next().unwrap_or_default();
        let folder = path.next().unwrap_or_default();
        if stem != entry.id.as_str() {
            found(stem, NameSource::Derived);
        }
        // People call both `adrs/0004-dns.md` and `team-adr-0004-dns` "ADR 4", and link to `0004-dns.md`.
        if let Some((before, from_number)) = split_at_serial_number(entry.id.as_str())
            && let Some(number) = NameKey::numbered_start(from_number)
        {
            let label = before.rsplit('-').find(|word| !word.is_empty()).unwrap_or(folder);
            found(&format!("{} {number}", label.trim_end_matches('s')), NameSource::Derived);
            found(from_number, NameSource::Derived);
        }
    }
}

/// Only leading zeros tell a serial number from a quantity: "Python 3" does not name `python-3-only`.
fn split_at_serial_number(id: &str) -> Option<(&str, &str)> {
    let start = id.find(|c: char| c.is_ascii_digit())?;
    let (before, from_number) = id.split_at(start);
    matches!(from_number.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9', ..])
        .then_some((before, from_number))
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn an_entry_answers_to_its_number_and_its_old_ids_unless_another_does_too() {
        let store = Fixture::new(
            "adr/0004-dns
             team-rfcs-007-tls
             rfc-009-left
             rfc-009-right
             python-3-only
             fees    former_ids: old-fees
             reader  body: ADR 4, RFC 7, RFC 9, Python 3 and old-fees.",
        );
        let cited = store.corpus.all_cited(&store.corpus[store.ix("reader")].cites);
        assert_eq!(store.names(cited), ["0004-dns", "team-rfcs-007-tls", "fees"]);
    }
}
