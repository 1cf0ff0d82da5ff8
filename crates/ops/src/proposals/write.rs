//! Carrying out a proposed write: where it goes, what it may not do, and how it reads in one line.

use serde_json::{Value, json};
use strata_core::corpus::{Ix, Unresolved};
use strata_core::error::{Error, Result};
use strata_core::model::prose::{excerpt, some_of};
use strata_core::model::{CommandLine, Id, Key, ScopeName};
use strata_core::suggest::Relation;

use super::requests::{Amend, AnswerSuggestions, Disprove, Remember, StillHolds, Supersede, Write};
use crate::editing::amend::Amendment;
use crate::editing::answer::Answer;
use crate::editing::bury::Successor;
use crate::{Context, Draft, Filing, Judgment, Stamping, View};

impl Write {
    /// What it says of an entry, new or amended.
    pub fn filing(&self) -> Option<&Filing> {
        match self {
            Self::Remember(Remember { filing, .. }) | Self::Supersede(Supersede { filing, .. }) => {
                Some(filing)
            }
            Self::Amend(amend) => Some(&amend.amendment.filing),
            Self::Disprove(_) | Self::StillHolds(_) | Self::AnswerSuggestions(_) => None,
        }
    }

    /// Each field that it would set, but the title and the body, as a person should see it before they agree.
    pub fn details(&self) -> Vec<(String, String)> {
        let Value::Object(mut fields) = json!(self.filing()) else { return Vec::new() };
        fields.retain(|key, _| key != "title" && key != "body");
        if matches!(self, Self::Remember(_)) {
            // Its one line gives these.
            fields.retain(|key, _| key != "type" && key != "status");
        }
        let mut details = Vec::new();
        for (key, value) in fields {
            let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
            let items: Vec<&str> = items.iter().filter_map(Value::as_str).collect();
            details.push((key, items.join(", ")));
        }
        details
    }

    /// The entry that it judges, and the reason.
    pub fn judgment(&self) -> Option<(&String, &String)> {
        match self {
            Self::Remember(_) => None,
            Self::AnswerSuggestions(AnswerSuggestions { answers, why }) => {
                Some((&answers.first()?.id, why))
            }
            Self::Amend(Amend { id, why, .. })
            | Self::Supersede(Supersede { id, why, .. })
            | Self::Disprove(Disprove { id, why })
            | Self::StillHolds(StillHolds { id, why, .. }) => Some((id, why)),
        }
    }

    /// The entries that it changes, or passes a verdict on.
    pub fn subjects(&self) -> Vec<&String> {
        let mut subjects = Vec::from_iter(self.judgment().map(|(id, _)| id));
        match self {
            Self::StillHolds(holds) => subjects.extend(holds.together_with.iter().flatten()),
            Self::AnswerSuggestions(AnswerSuggestions { answers, .. }) => {
                subjects.extend(answers.iter().flat_map(Answer::entries));
            }
            _ => {}
        }
        subjects
    }

    /// The entries whose flags it would clear, whether by a judgment that they hold or by a burial.
    pub(super) fn cleared(&self) -> Vec<&String> {
        match self {
            Self::Amend(Amend { amendment, .. }) if !amendment.holds => Vec::new(),
            Self::AnswerSuggestions(AnswerSuggestions { answers, .. }) => {
                let buries = |it: &&Answer| it.accept && it.relation == Relation::Replacement;
                answers.iter().filter(buries).map(|answer| &answer.other).collect()
            }
            _ => self.subjects(),
        }
    }

    /// The keys that it would set in the entry that it judges.
    pub(super) fn keys_set(&self) -> Vec<Key> {
        let (given, unset) = match self {
            Self::Amend(Amend { amendment, .. }) => (json!(amendment.filing), &amendment.unset[..]),
            Self::StillHolds(holds) => (json!(holds), &[][..]),
            Self::Supersede(_) => return vec![Key::ValidTo],
            Self::Remember(_) | Self::Disprove(_) | Self::AnswerSuggestions(_) => {
                return Vec::new();
            }
        };
        let given = given.as_object().into_iter().flat_map(|fields| fields.keys());
        given.chain(unset).filter_map(|name| Key::named(name)).collect()
    }

    /// The id of the entry that it files, unless that id turns out to be taken.
    fn new_id(&self) -> Option<Id> {
        let (asked, filing) = match self {
            Self::Remember(remember) => (&remember.id, &remember.filing),
            Self::Supersede(supersede) => (&supersede.successor_id, &supersede.filing),
            _ => return None,
        };
        asked.as_deref().map(Id::new).or_else(|| filing.title.as_deref().map(Id::slug))
    }

    /// Every existing entry that it names.
    pub(super) fn references(&self) -> Vec<&String> {
        let mut references = self.subjects();
        if let Self::Supersede(supersede) = self {
            references.extend(&supersede.with);
        }
        if let Some(filing) = self.filing() {
            for ids in [&filing.depends_on, &filing.contradicts, &filing.about] {
                references.extend(ids.iter().flatten());
            }
        }
        references
    }

    /// The scope that it goes to. `view` is the project's.
    pub(super) fn scope(&self, context: &Context, view: &View) -> String {
        let named = match (self, self.judgment()) {
            (Self::Remember(remember), _) => remember.scope.as_deref(),
            // An id that is unknown here is refused, with a suggestion, when the write is drafted.
            (_, Some((id, _))) => view.corpus.lookup(id).ok().map(|ix| view.corpus.scope_name(ix)),
            (_, None) => None,
        };
        named.map_or_else(|| context.reach().own, Into::into)
    }

    /// Makes the edits in a draft of its destination, and gives the result that the same command would.
    pub(super) fn draft(&self, draft: &mut Draft<'_>, agent: &str) -> Result<Value> {
        let sign = |draft: &Draft<'_>, why: &str| {
            Judgment::new(why, Some(format!("agent:{agent}"))).sign(draft.context)
        };
        match self {
            Self::Remember(Remember { filing, id, .. }) => {
                Ok(json!(draft.add(&Filing { id: id.clone(), ..filing.clone() })?))
            }
            Self::Amend(Amend { id, why, amendment }) => {
                let (entry, signed) = (judged_entry(draft, id)?, sign(draft, why)?);
                Ok(json!(draft.amend(entry, amendment, &signed)?))
            }
            Self::Supersede(Supersede { id, why, with, successor_id, filing }) => {
                let (entry, signed) = (judged_entry(draft, id)?, sign(draft, why)?);
                let filing = Filing { id: successor_id.clone(), ..filing.clone() };
                let (valid_to, successor) = Successor::described_by(with.clone(), filing)?;
                Ok(json!(draft.supersede(entry, valid_to, &successor, &signed)?))
            }
            Self::Disprove(Disprove { id, why }) => {
                let (entry, signed) = (judged_entry(draft, id)?, sign(draft, why)?);
                Ok(json!(draft.disprove(entry, &signed)?))
            }
            Self::AnswerSuggestions(AnswerSuggestions { answers, why }) => {
                check_answers(draft, answers)?;
                let signed = sign(draft, why)?;
                let mut result = json!(draft.answer(answers, &signed)?);
                result["id"] = json!(Id::from_reference(&answers[0].id));
                Ok(result)
            }
            Self::StillHolds(StillHolds { id, why, review_by, anchors, together_with }) => {
                let (mut entries, signed) = (vec![judged_entry(draft, id)?], sign(draft, why)?);
                for other in together_with.iter().flatten() {
                    let other = judged_entry(draft, other)?;
                    if !entries.contains(&other) {
                        entries.push(other);
                    }
                }
                check_one_step(draft.view(), &entries)?;
                if anchors.is_none() {
                    return Ok(json!(draft.hold(&entries, false, *review_by, &signed)?));
                }
                if entries.len() > 1 {
                    return Err(Error::new("`anchors` is for one entry")
                        .help("move each entry's anchors with `amend` first"));
                }
                let filing =
                    Filing { anchors: anchors.clone(), review_by: *review_by, ..Filing::default() };
                let amendment = Amendment { filing, holds: true, ..Amendment::default() };
                Ok(json!(draft.amend(entries[0], &amendment, &signed)?))
            }
        }
    }

    /// The write in one line. What Strata vouches for comes first, and the agent's own words last.
    ///
    /// `result` is that of a dry run, or null where there was none.
    pub(super) fn line(&self, scope: &str, result: &Value, flagging: &str) -> String {
        let readers = if scope == ScopeName::PROJECT { "" } else { ", which other projects read" };
        let mut line =
            format!("In the scope {}{readers}, {}", excerpt(scope, 80), self.act(result));
        let filing = self.filing();
        if let Some(premises) = filing.and_then(|filing| filing.depends_on.as_ref())
            && !premises.is_empty()
        {
            line += &format!(", resting on {}", some_of(premises, 5));
        }
        line += flagging;
        if let Some(title) = filing.and_then(|filing| filing.title.as_ref()) {
            line += &format!(": {:?}", excerpt(title, 300));
        }
        if let Some((_, why)) = self.judgment() {
            line += &format!(", because {:?}", excerpt(why, 300));
        }
        line
    }

    fn act(&self, result: &Value) -> String {
        let found_or = |key: &str, asked: &str| excerpt(result[key].as_str().unwrap_or(asked), 200);
        let new_id = self.new_id().map(|id| id.to_string()).unwrap_or_default();
        match self {
            Self::Remember(Remember { filing, .. }) => {
                let status = found_or("status", filing.status.as_deref().unwrap_or("assumed"));
                let kind = excerpt(filing.kind.as_deref().unwrap_or_default(), 40);
                format!("file the {status} {kind} `{}`", found_or("id", &new_id))
            }
            Self::Amend(Amend { id, amendment, .. }) => {
                let given = json!(amendment.filing);
                let given = given.as_object().into_iter().flat_map(|fields| fields.keys());
                let keys = some_of(given.chain(&amendment.unset), 20);
                let holds = if amendment.holds { " and judge that it holds" } else { "" };
                format!("amend `{}` ({keys}){holds}", found_or("id", id))
            }
            Self::Supersede(Supersede { id, with, .. }) => {
                match found_or("successor", with.as_deref().unwrap_or(&new_id)).as_str() {
                    "" => format!("supersede `{}`", found_or("id", id)),
                    successor => format!("supersede `{}` with `{successor}`", found_or("id", id)),
                }
            }
            Self::Disprove(Disprove { id, .. }) => format!("disprove `{}`", found_or("id", id)),
            Self::AnswerSuggestions(AnswerSuggestions { answers, .. }) => {
                answers.iter().map(Answer::to_string).collect::<Vec<_>>().join("; ")
            }
            Self::StillHolds(StillHolds { id, anchors, together_with, .. }) => {
                let mut act = format!("judge that `{}` still holds", found_or("id", id));
                if let Some(others) = together_with.as_ref().filter(|others| !others.is_empty()) {
                    act += &format!(", together with {}", some_of(others, 20));
                }
                if let Some(anchors) = anchors {
                    act += &format!(", anchored at {}", some_of(anchors, 5));
                }
                act
            }
        }
    }
}

pub(super) fn stamping(writes: &[Write]) -> Stamping {
    let only_adds = writes.iter().all(|write| matches!(write, Write::Remember(_)));
    if only_adds { Stamping::Own } else { Stamping::All }
}

/// The scope that all of `writes` go to, and that scope's store. `view` is the project's.
pub(super) fn destination(
    writes: &[Write],
    context: &Context,
    view: &View,
) -> Result<(String, Context)> {
    let Some(first) = writes.first() else { return Ok((context.reach().own, context.clone())) };
    let there = context.in_scope(&first.scope(context, view))?;
    let scope = there.reach().own;
    if writes.iter().any(|write| !ScopeName::same(&write.scope(context, view), &scope)) {
        return Err(Error::new("the writes of one proposal must all go to the same scope")
            .help("propose those of each scope apart"));
    }
    if there.project.root == context.project.root {
        return Ok((scope, there));
    }
    // In another store, a bare id of the project's could mean another entry.
    let new_ids: Vec<Id> = writes.iter().filter_map(Write::new_id).collect();
    for typed in writes.iter().flat_map(Write::references) {
        let id = Id::from_reference(typed);
        match view.corpus.lookup(typed) {
            Ok(entry) if can_see(view, &scope, entry) => {}
            Ok(_) => return Err(Unresolved::out_of_reach(&id)),
            Err(_) if new_ids.contains(&id) => {}
            Err(unknown) => return Err(unknown),
        }
    }
    Ok((scope, there))
}

/// Whether an entry filed in `scope` may name this one.
pub(super) fn can_see(view: &View, scope: &str, ix: Ix) -> bool {
    view.corpus.scope_names().next() == Some(scope)
        || [scope, ScopeName::FLEET].contains(&view.corpus.scope_name(ix))
}

/// The entry that an agent means to judge, if the store lets it.
fn judged_entry(draft: &Draft<'_>, id: &str) -> Result<Ix> {
    let entry = draft.target(id)?;
    // Burying a flagged entry ends its flag too, and its successor starts with none.
    if !draft.context.project.config.agents.clear_flags && draft.view().flags.needs_review(entry) {
        let command = CommandLine::strata("review").operand(id);
        return Err(Error::new(format!(
            "`{id}` needs review, and this store reserves that for people"
        ))
        .help(format!("tell the user what you found; they can run `{command}`")));
    }
    Ok(entry)
}

/// A person has to read every answer, and an accepted replacement is a burial like any other.
fn check_answers(draft: &Draft<'_>, answers: &[Answer]) -> Result<()> {
    const MAX_ANSWERS: usize = 30;
    if !(1..=MAX_ANSWERS).contains(&answers.len()) {
        return Err(Error::new(format!("`answers` must hold from 1 to {MAX_ANSWERS} answers")));
    }
    for answer in answers {
        if answer.accept && answer.relation == Relation::Replacement {
            judged_entry(draft, &answer.other)?;
        }
    }
    Ok(())
}

/// An agent gives a reason for each entry, unless the entries can only be cleared together.
fn check_one_step(view: &View, entries: &[Ix]) -> Result<()> {
    if entries.len() == 1 {
        return Ok(());
    }
    let steps = strata_core::sweep::queue(&view.corpus, &view.flags);
    if steps.iter().any(|step| entries.iter().all(|entry| step.contains(entry))) {
        return Ok(());
    }
    Err(Error::new("only entries that rest on each other are judged together")
        .help("judge each by itself, in the order of the queue"))
}
