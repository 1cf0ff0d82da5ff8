//! What has really happened in a clone, kept apart from its files so that no merge can touch it.

use std::collections::{BTreeMap, BTreeSet};

use crate::properties::reference::{Reference, Root};
use crate::properties::world::Act;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// An entry, and the number of the act that buried it.
    Buried(String, usize),
    TakenBack(String, usize),
    /// An act took away the cause of an entry's doubt, and did not judge that entry.
    LeftInDoubt(String, Root),
    Judged(String, Root),
    /// An entry was judged to hold, though this premise is dead, when it had these words.
    WordsStand(String, String, String),
}

/// Joining two branches joins their accounts, and a cherry-pick brings the events of one commit.
#[derive(Clone, Default)]
pub struct Account(pub BTreeSet<Event>);

impl Account {
    fn still_owed(&self) -> impl Iterator<Item = (&String, &Root)> {
        self.0.iter().filter_map(|event| match event {
            Event::LeftInDoubt(id, root) if !self.has_judged(id, root) => Some((id, root)),
            _ => None,
        })
    }

    fn has_judged(&self, id: &str, root: &Root) -> bool {
        self.0.contains(&Event::Judged(id.into(), root.clone()))
    }

    fn standing_burials(&self) -> impl Iterator<Item = (&String, usize)> {
        self.0.iter().filter_map(|event| match event {
            Event::Buried(id, act) if !self.0.contains(&Event::TakenBack(id.clone(), *act)) => {
                Some((id, *act))
            }
            _ => None,
        })
    }

    /// Every death that each entry is in doubt for, by its files' edges and this account.
    fn doubts(&self, files: &Reference) -> BTreeMap<String, BTreeSet<Root>> {
        let mut doubts: BTreeMap<_, _> =
            files.files.keys().map(|id| (id.clone(), files.unjudged_deaths(id))).collect();
        for (id, root) in self.still_owed() {
            doubts.entry(id.clone()).or_default().insert(root.clone());
        }
        let mut known = BTreeMap::new();
        while known != doubts {
            known = doubts.clone();
            for id in files.files.keys().filter(|id| !files.has_ended(id)) {
                for premise in files.premises(id).filter(|premise| !files.has_ended(premise)) {
                    let passed_down = doubts[premise].clone();
                    doubts.entry(id.clone()).or_default().extend(passed_down);
                }
            }
        }
        doubts
    }

    /// The events of one command, which judged the entries in `judged`.
    pub fn events_of(
        &self,
        (act, number): (&Act, usize),
        judged: &[String],
        before: &Reference,
        after: &Reference,
    ) -> Account {
        let mut events = BTreeSet::new();
        let (doubts, in_doubt) = (self.doubts(before), before.in_doubt());
        let rests_on_judged_doubt = |id: &&String| {
            let mut premises = before.premises(id);
            !before.has_ended(id) && premises.any(|on| judged.contains(on) && in_doubt.contains(on))
        };
        // A cascade is one judgment, of all that any of its entries was in doubt for.
        for root in judged.iter().flat_map(|id| &doubts[id]) {
            events.extend(judged.iter().map(|id| Event::Judged(id.clone(), root.clone())));
            for id in before.files.keys().filter(rests_on_judged_doubt) {
                events.insert(Event::LeftInDoubt(id.clone(), root.clone()));
            }
        }
        // Burying a premise that was dead already takes its first death out of sight.
        if let Act::Disprove(_) | Act::Supersede(..) = act {
            for id in before.files.keys() {
                let deaths = before.unjudged_deaths(id);
                let Some(death) = deaths.iter().find(|root| root.premise == judged[0]) else {
                    continue;
                };
                for root in doubts[&judged[0]].iter().chain([death]) {
                    events.insert(Event::LeftInDoubt(id.clone(), root.clone()));
                }
            }
        }
        // An end date is no judgment. The entry is still owed one, which its burial would pass on.
        if let Act::Redate(number, ..) = act {
            let id = format!("e{number}");
            if after.has_ended(&id) && !before.has_ended(&id) {
                let owed = |root: &Root| Event::LeftInDoubt(id.clone(), root.clone());
                events.extend(doubts[&id].iter().map(owed));
            }
        }
        let taken_back = match act {
            Act::Disprove(id) | Act::Supersede(id, ..) => {
                events.insert(Event::Buried(format!("e{id}"), number));
                None
            }
            Act::Reopen(id) => Some(format!("e{id}")),
            Act::Hold(..) => judged.first().filter(|id| !before.is_buried(id)).cloned(),
            _ => None,
        };
        for event in &self.0 {
            if let Event::Buried(id, act) = event
                && taken_back.as_ref() == Some(id)
            {
                events.insert(Event::TakenBack(id.clone(), *act));
            }
        }
        if let Act::Hold(..) = act {
            let id = &judged[0];
            for premise in after.judged_dead_premises(id) {
                events.insert(Event::WordsStand(id.clone(), premise, after.fingerprint(id)));
            }
        }

        // However else the act took a cause out of sight, the entry is still owed a judgment.
        let so_far = Account(&self.0 | &events);
        let shown = so_far.doubts(after);
        for (id, roots) in doubts.iter().filter(|(id, _)| !judged.contains(id)) {
            // Where a premise has just died, that is now the reason to look at the entry.
            if after.has_ended(id) || shown[id].difference(roots).next().is_some() {
                continue;
            }
            for root in roots.difference(&shown[id]) {
                let comes_from_above = after.premises(id).any(|premise| {
                    !judged.contains(premise)
                        && !after.has_ended(premise)
                        && doubts.get(premise).is_some_and(|roots| roots.contains(root))
                });
                if !comes_from_above {
                    events.insert(Event::LeftInDoubt(id.clone(), root.clone()));
                }
            }
        }
        Account(events)
    }

    /// Holds what Strata says of a clone to this account. `flagged` is Strata's answer.
    pub fn check(&self, files: &Reference, flagged: &BTreeSet<String>) -> Result<(), String> {
        let is_served = |id: &String| {
            files.files.contains_key(id) && !files.has_ended(id) && !flagged.contains(id)
        };
        for (id, act) in self.standing_burials() {
            if is_served(id) && !files.is_buried(id) {
                return Err(format!("{id} is served as live, though act {act} buried it"));
            }
        }
        for (id, root) in self.still_owed() {
            if is_served(id) {
                return Err(format!("{id} was never judged against {root:?}, and has no flag"));
            }
        }
        for id in files.files.keys().filter(|id| is_served(id) && !files.is_buried(id)) {
            for premise in files.judged_dead_premises(id) {
                let is_of_this_edge = |event: &&Event| match event {
                    Event::WordsStand(entry, on, _) => entry == id && *on == premise,
                    _ => false,
                };
                let judged: Vec<_> = self.0.iter().filter(is_of_this_edge).collect();
                let present = Event::WordsStand(id.clone(), premise.clone(), files.fingerprint(id));
                if !judged.is_empty() && !judged.contains(&&present) {
                    return Err(format!("the words of {id} were never judged against {premise}"));
                }
            }
        }
        Ok(())
    }
}
