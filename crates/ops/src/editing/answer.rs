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
use crate::suggesting::{Pair, PossiblyAffected};
use crate::{Context, Draft, Judgment, Stamping, Written};

/// The reason in the log where the user gives none.
pub const USUAL_REASON: &str = "Accepted a suggestion";

/// A decision on one suggestion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// The entry that rests on the other, replaces it or describes it.
    pub id: String,
    /// The premise, the old entry or the anchor.
    pub other: String,
    /// `premise`, `replacement` or `anchor`.
    #[schemars(with = "String")]
    pub relation: Relation,
    /// False to dismiss.
    pub accept: bool,
    /// The wider anchor that an accepted one replaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_place_of: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Answered {
    pub accepted: Vec<Pair>,
    pub dismissed: Vec<Pair>,
    /// Of the entries that an accepted replacement buried.
    pub possibly_affected: Vec<PossiblyAffected>,
}

impl Answer {
    pub fn to(pair: &Pair, accept: bool) -> Self {
        let (id, other) = pair.sides();
        Self {
            id: id.to_string(),
            other: other.into(),
            relation: pair.relation(),
            accept,
            in_place_of: pair.in_place_of().cloned(),
        }
    }

    /// The entries that it speaks of.
    pub fn entries(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain((self.relation != Relation::Anchor).then_some(&self.other))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let act = if self.accept { "accept" } else { "dismiss" };
        let (id, other) = (markdown_code(&self.id), markdown_code(&self.other));
        write!(f, "{act} that {id} {} {other}", self.relation.verb())?;
        let given_up = self.in_place_of.as_ref().filter(|_| self.accept);
        given_up.map_or(Ok(()), |wide| write!(f, ", in place of {}", markdown_code(wide)))
    }
}

pub fn answer(
    context: &Context,
    answers: &[Answer],
    judgment: &Judgment,
) -> Result<Written<Answered>> {
    let signed = judgment.sign(context)?;
    context.write(stamping_for(answers), |draft| {
        let named = answers.iter().flat_map(Answer::entries);
        let entries: Vec<Ix> = named.flat_map(|id| draft.view().corpus.lookup(id)).collect();
        judgment.check_seen(draft.view(), &entries)?;
        draft.answer(answers, &signed)
    })
}

/// Dismissing edits no entry, so it has no cause to sweep the store.
fn stamping_for(answers: &[Answer]) -> Stamping {
    if answers.iter().any(|answer| answer.accept) { Stamping::All } else { Stamping::Own }
}

pub(super) fn both_ways(pair: &Pair) -> Error {
    let ((id, other), verb) = (pair.sides(), pair.relation().verb());
    Error::new(format!("that `{id}` {verb} `{other}` is both accepted and dismissed"))
}

impl Draft<'_> {
    pub fn answer(&mut self, answers: &[Answer], signed: &Signed) -> Result<Answered> {
        let mut answered = Answered::default();
        let (mut edges, mut replacements) = (Vec::new(), Vec::new());
        let mut decided = foldhash::HashMap::default();
        let (of_anchors, of_entries): (Vec<_>, Vec<_>) =
            answers.iter().partition(|answer| answer.relation == Relation::Anchor);
        self.answer_anchors(&of_anchors, signed, &mut answered)?;
        for answer in of_entries {
            let (entry, other) = self.entries_of(answer)?;
            let corpus = &self.view().corpus;
            let pair = Pair::of_entries(corpus.name(entry), answer.relation, corpus.name(other));
            match decided.insert((answer.relation, entry, other), answer.accept) {
                None => {}
                Some(earlier) if earlier == answer.accept => continue,
                Some(_) => return Err(both_ways(&pair)),
            }
            if !answer.accept {
                self.dismiss(&pair, entry, other)?;
                answered.dismissed.push(pair);
                continue;
            }
            match answer.relation {
                Relation::Replacement => replacements.push((entry, other)),
                _ => edges.push((entry, other)),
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
            Relation::Replacement => self.target(&answer.other)?,
            _ => corpus.lookup(&answer.other)?,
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

    fn dismiss(&mut self, pair: &Pair, entry: Ix, other: Ix) -> Result<()> {
        let (corpus, relation) = (&self.view().corpus, pair.relation());
        if relation == Relation::Premise && corpus.premises(entry).any(|premise| premise == other) {
            let (id, premise) = (corpus.name(entry), corpus.name(other));
            return Err(Error::new(format!("`{id}` declares that it rests on `{premise}`")).help(
                "dismissing drops no edge; `strata amend --depends-on` sets the whole list",
            ));
        }
        self.keep_dismissal(&Dismissal::of(corpus, relation, entry, other), pair)
    }

    pub(super) fn keep_dismissal(&mut self, dismissal: &Dismissal, pair: &Pair) -> Result<()> {
        let (path, (id, other)) = (self.view().config.in_store(&dismissal.path), pair.sides());
        let contents = Dismissal::contents(id.as_str(), pair.relation(), other);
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
