//! Accepting and dismissing suggestions. Any number are written together, or none is.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::markdown_code;
use strata_core::model::{Act, Id, Key};
use strata_core::suggest::{Dismissal, NewEdges, Relation};
use strata_core::sweep::judgment::pin_now;
use strata_core::syntax::Data;

use super::bury::Successor;
use super::filing::{cycle, shared_id};
use crate::common::judgment::Signed;
use crate::suggesting::{Pair, PossiblyAffected, Suggestion};
use crate::{Context, Draft, Judgment, Stamping, Written};

/// The reason in the log where the user gives none.
pub const USUAL_REASON: &str = "Accepted a suggestion";

/// A decision on one suggestion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// The entry that rests on the other, or replaces it.
    pub id: String,
    /// The premise, or the old entry.
    pub other: String,
    /// `premise` or `replacement`.
    #[schemars(with = "String")]
    pub relation: Relation,
    /// False to dismiss.
    pub accept: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Answered {
    pub accepted: Vec<Pair>,
    pub dismissed: Vec<Pair>,
    /// Of the entries that an accepted replacement buried.
    pub possibly_affected: Vec<PossiblyAffected>,
}

impl Answer {
    pub fn to(suggestion: &Suggestion, accept: bool) -> Self {
        Self {
            id: suggestion.entry.id.to_string(),
            other: suggestion.other.id.to_string(),
            relation: suggestion.pair.relation(),
            accept,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let act = if self.accept { "accept" } else { "dismiss" };
        let (id, other) = (markdown_code(&self.id), markdown_code(&self.other));
        write!(f, "{act} that {id} {} {other}", self.relation.verb())
    }
}

pub fn answer(
    context: &Context,
    answers: &[Answer],
    judgment: &Judgment,
) -> Result<Written<Answered>> {
    let signed = judgment.sign(context)?;
    context.write(stamping_for(answers), |draft| {
        let named = answers.iter().flat_map(|answer| [&answer.id, &answer.other]);
        let entries: Vec<Ix> = named.flat_map(|id| draft.view().corpus.lookup(id)).collect();
        judgment.check_seen(draft.view(), &entries)?;
        draft.answer(answers, &signed)
    })
}

/// Dismissing edits no entry, so it has no cause to sweep the store.
fn stamping_for(answers: &[Answer]) -> Stamping {
    if answers.iter().any(|answer| answer.accept) { Stamping::All } else { Stamping::Own }
}

impl Draft<'_> {
    pub fn answer(&mut self, answers: &[Answer], signed: &Signed) -> Result<Answered> {
        let mut answered = Answered::default();
        let (mut edges, mut replacements) = (Vec::new(), Vec::new());
        let mut decided = foldhash::HashMap::default();
        for answer in answers {
            let (entry, other) = self.entries_of(answer)?;
            let corpus = &self.view().corpus;
            let (id, other_id) = (corpus.name(entry), corpus.name(other));
            match decided.insert((answer.relation, entry, other), answer.accept) {
                None => {}
                Some(earlier) if earlier == answer.accept => continue,
                Some(_) => {
                    let claim = format!("`{id}` {} `{other_id}`", answer.relation.verb());
                    return Err(Error::new(format!("that {claim} is both accepted and dismissed")));
                }
            }
            let pair = match answer.relation {
                Relation::Premise => Pair::Premise { id, premise: other_id },
                Relation::Replacement => Pair::Replacement { old: other_id, new: id },
            };
            if !answer.accept {
                self.dismiss(answer.relation, entry, other)?;
                answered.dismissed.push(pair);
                continue;
            }
            match answer.relation {
                Relation::Premise => edges.push((entry, other)),
                Relation::Replacement => replacements.push((entry, other)),
            }
            answered.accepted.push(pair);
        }
        self.add_edges(&edges, signed)?;
        for (new, old) in replacements {
            let successor = Successor::Existing(self.refresh().corpus[new].path.to_string());
            let buried = self.supersede(old, None, &successor, signed)?;
            answered.possibly_affected.extend(buried.possibly_affected);
        }
        Ok(answered)
    }

    fn entries_of(&self, answer: &Answer) -> Result<(Ix, Ix)> {
        let corpus = &self.view().corpus;
        let entry = self.target(&answer.id)?;
        let other = match answer.relation {
            Relation::Premise => corpus.lookup(&answer.other)?,
            Relation::Replacement => self.target(&answer.other)?,
        };
        if entry == other {
            return Err(Error::new(format!(
                "`{}` is on both sides of the pair",
                corpus.name(entry)
            ))
            .help("name two entries, as `strata suggest` prints them"));
        }
        if corpus.find(&corpus.name(other)) != Ok(other) {
            return Err(shared_id(corpus, other));
        }
        Ok((entry, other))
    }

    fn dismiss(&mut self, relation: Relation, entry: Ix, other: Ix) -> Result<()> {
        let (corpus, config) = (&self.view().corpus, &self.view().config);
        if relation == Relation::Premise && corpus.premises(entry).any(|premise| premise == other) {
            let (id, premise) = (corpus.name(entry), corpus.name(other));
            return Err(Error::new(format!("`{id}` declares that it rests on `{premise}`")).help(
                "dismissing drops no edge; `strata amend --depends-on` sets the whole list",
            ));
        }
        let path = config.in_store(&Dismissal::of(corpus, relation, entry, other).path);
        let contents = Dismissal::contents(corpus, relation, entry, other);
        if self.read(&path)?.is_none() {
            self.put(&path, Some(contents.into_bytes()))?;
        }
        Ok(())
    }

    /// Adds each edge, from an entry to a premise, and keeps those that the entry has.
    fn add_edges(&mut self, edges: &[(Ix, Ix)], signed: &Signed) -> Result<()> {
        let corpus = &self.view().corpus;
        let mut checked = NewEdges::new(corpus);
        let mut by_entry: BTreeMap<Ix, Vec<Ix>> = BTreeMap::new();
        for &(entry, premise) in edges {
            if corpus.premises(entry).any(|declared| declared == premise) {
                continue;
            }
            if checked.would_cycle(entry, premise) {
                return Err(cycle(corpus, entry, premise));
            }
            checked.add(entry, premise);
            by_entry.entry(entry).or_default().push(premise);
        }
        for (entry, premises) in by_entry {
            let corpus = &self.view().corpus;
            let added: Vec<Id> = corpus.names(premises.iter().copied());
            let mut pins = corpus[entry].pins.to_vec();
            pins.retain(|pin| !added.contains(&pin.premise));
            for (premise, id) in premises.into_iter().zip(&added) {
                // A pin on a dead premise would say that somebody has judged the entry since the death.
                if corpus.standing(premise).is_live() {
                    pins.push(pin_now(corpus, premise, id));
                }
            }
            let details = vec![
                ("changed", Some(Data::list([Key::DependsOn.name()]))),
                ("added", Some(Data::list(&added))),
            ];
            self.edit(entry, |editor| {
                editor.add_ids(Key::DependsOn, &added)?;
                editor.set(Key::Pins, Data::pins(&pins))?;
                signed.log(editor, Act::Amend, details)
            })?;
        }
        Ok(())
    }
}
