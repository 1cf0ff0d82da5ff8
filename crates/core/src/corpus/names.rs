//! From an id to its entry, across renames and scopes.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use foldhash::{HashMap, HashMapExt};

use super::{Corpus, Ix};
use crate::error::{Error, Result};
use crate::model::prose::{excerpt, nearest, some_of};
use crate::model::{Entry, Id, ScopeName, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    Unknown,
    Unmounted,
    /// A shared store names an entry that it may not rest on. It may rest only on itself and on the
    /// fleet.
    Private,
}

impl Unresolved {
    /// The error for `Private`.
    pub fn out_of_reach(id: &Id) -> Error {
        Error::new(format!(
            "a shared entry may not depend on `{}`, which not all of its readers can see",
            excerpt(id.as_str(), 80)
        ))
        .help("file that premise in the shared store too, or keep this entry in the project")
    }
}

pub(super) struct Names {
    entries: HashMap<Id, Ix>,
    /// For each id that several entries have, all of those entries.
    shared: HashMap<Id, Vec<Ix>>,
}

impl Names {
    pub(super) fn of(entries: &[Entry], first: usize) -> Self {
        let mut names =
            Self { entries: HashMap::with_capacity(entries.len()), shared: HashMap::new() };
        let mut former_ids = Vec::new();
        for (ix, entry) in (first..).map(Ix::new).zip(entries) {
            former_ids.extend(entry.former_ids.iter().map(|id| (id, ix)));
            match names.entries.entry(entry.id.clone()) {
                Vacant(free) => drop(free.insert(ix)),
                Occupied(mut taken) => {
                    names
                        .shared
                        .entry(entry.id.clone())
                        .or_insert_with(|| vec![*taken.get()])
                        .push(ix);
                    // When two entries share an id, the id leads to the dead one, so that what
                    // rests on it is flagged.
                    let rank = |entry: &Entry| entry.status.max(Some(Status::Assumed));
                    if rank(entry) > rank(&entries[taken.get().index() - first]) {
                        taken.insert(ix);
                    }
                }
            }
        }
        for (id, ix) in former_ids {
            names.entries.entry(id.clone()).or_insert(ix);
        }
        names
    }
}

impl Corpus {
    /// The entry that an id means in the file of `from`.
    pub fn resolve(&self, from: Ix, id: &Id) -> Result<Ix, Unresolved> {
        self.resolve_in(self.scope_of(from), id).or_else(|why| self.follow(from, id).ok_or(why))
    }

    /// The entry that an id means in the project.
    pub fn find(&self, id: &Id) -> Result<Ix, Unresolved> {
        self.resolve_in(0, id)
    }

    pub(super) fn resolve_in(&self, scope: usize, id: &Id) -> Result<Ix, Unresolved> {
        let within = |scope: usize, key: &str| {
            self.names
                .get(scope)
                .and_then(|names| names.entries.get(key))
                .copied()
                .ok_or(Unresolved::Unknown)
        };
        within(scope, id.key()).or_else(|unknown| {
            let (name, key) = id.scoped().ok_or(unknown)?;
            let is_named = |known: &str| ScopeName::same(known, name);
            let from = self.scope_names().nth(scope).unwrap_or(ScopeName::PROJECT);
            if from != ScopeName::PROJECT && !is_named(from) && !is_named(ScopeName::FLEET) {
                return Err(Unresolved::Private);
            }
            let named = self.scope_names().position(is_named);
            within(named.ok_or(Unresolved::Unmounted)?, key)
        })
    }

    /// The entry that a user means by an id or a path, or an error that helps to find it.
    pub fn lookup(&self, typed: &str) -> Result<Ix> {
        if let Some(ix) = self.at_path(typed)? {
            return Ok(ix);
        }
        let link = Id::from_link(typed);
        let is_id = self.find(&link).is_ok();
        if !is_id {
            match self.answering_to(0, None, &link)[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => {
                    let ids = some_of(several.iter().map(|ix| &self[*ix].id), 5);
                    return Err(Error::new(format!(
                        "`{}` may be any of {ids}",
                        excerpt(typed, 80)
                    ))
                    .help("name one by its id or its path"));
                }
            }
        }
        let id = if is_id { link } else { Id::from_reference(typed) };
        match self.find(&id) {
            Ok(ix) if self.namesakes(ix).is_empty() => Ok(ix),
            Ok(ix) => {
                let paths = some_of(self.namesakes(ix).iter().map(|ix| &self[*ix].path), 5);
                Err(Error::new(format!("several entries have the id `{id}`: {paths}")).help(
                    "name one by its path, and give it an id of its own with `strata rename`",
                ))
            }
            Err(Unresolved::Unmounted) => {
                Err(Error::new(format!("the scope of `{}` is not mounted", excerpt(typed, 80)))
                    .help("mount it with `strata scope add NAME PATH`"))
            }
            Err(Unresolved::Private) => Err(Unresolved::out_of_reach(&id)),
            Err(Unresolved::Unknown) => {
                Err(Error::new(format!("no entry has the id `{}`", excerpt(typed, 80))).help(
                    self.did_you_mean(&id)
                        .unwrap_or_else(|| "find it with `strata search` or `strata list`".into()),
                ))
            }
        }
    }

    pub fn did_you_mean(&self, id: &Id) -> Option<String> {
        let mounted = self
            .all()
            .find(|ix| !self.is_own(*ix) && self[*ix].id == *id)
            .map(|ix| self.name(ix).to_string());
        let near =
            || nearest(id.key(), self.own().map(|ix| self[ix].id.as_str())).map(str::to_owned);
        mounted.or_else(near).map(|meant| format!("did you mean `{meant}`?"))
    }

    /// The name by which the project refers to an entry. This is its id, or `scope:id` if it is
    /// mounted.
    pub fn name(&self, ix: Ix) -> Id {
        if self.is_own(ix) {
            self[ix].id.clone()
        } else {
            Id::new(&format!("{}:{}", self.scope_name(ix), self[ix].id))
        }
    }

    pub fn names(&self, entries: impl IntoIterator<Item = Ix>) -> Vec<Id> {
        entries.into_iter().map(|ix| self.name(ix)).collect()
    }

    /// All the entries that share this one's id. It is empty if no other entry has that id.
    pub fn namesakes(&self, ix: Ix) -> &[Ix] {
        self.names[self.scope_of(ix)].shared.get(&self[ix].id).map_or(&[], Vec::as_slice)
    }
}
