//! `settle` and `reopen`: raise an entry's status. Neither clears a flag.

use serde::Serialize;
use strata_core::corpus::{Corpus, Ix};
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Act, CommandLine, Date, Entry, Id, Key, Pin, Standing, Status};
use strata_core::sweep::judgment::pins;
use strata_core::sweep::roots::flagged_by_death;
use strata_core::syntax::Data;

use crate::common::flag_record::undoes;
use crate::common::judgment::was;
use crate::{Context, Draft, Judgment, Stamping, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Raised {
    pub id: Id,
    pub status: Status,
}

pub fn settle(context: &Context, id: &str, judgment: &Judgment) -> Result<Written<Raised>> {
    let signed = judgment.sign(context)?;
    context.write(Stamping::All, |draft| {
        let ix = draft.judged(id, judgment)?;
        let (id, standing) = (draft.view().corpus.name(ix), draft.view().corpus.standing(ix));
        let refusal =
            Error::new(format!("`{id}` is {standing}, and only an assumed entry can be settled"));
        match standing {
            Standing::Assumed | Standing::Unknown => {}
            Standing::Settled => return Err(refusal),
            Standing::Expired => {
                let amend = CommandLine::strata("amend").operand(&id).option("--unset", "valid_to");
                let remedy = format!("if it is still true, first run `{}`", amend.asking_why());
                return Err(refusal.help(remedy));
            }
            Standing::Superseded | Standing::Disproven => {
                let reopen = CommandLine::strata("reopen").operand(&id).asking_why();
                return Err(refusal.help(format!("first run `{reopen}`")));
            }
        }
        draft.edit(ix, |editor| {
            editor.set_status(Status::Settled)?;
            signed.log(editor, Act::Settle, Vec::new())
        })?;
        if draft.view().flags.needs_review(ix) {
            draft.note(format!("{id} still needs review: settling clears no flag"));
        }
        Ok(Raised { id, status: Status::Settled })
    })
}

pub fn reopen(context: &Context, id: &str, judgment: &Judgment) -> Result<Written<Raised>> {
    let signed = judgment.sign(context)?;
    context.write(Stamping::All, |draft| {
        let ix = draft.judged(id, judgment)?;
        let corpus = &draft.view().corpus;
        let (id, before, successors) = (corpus.name(ix), corpus.dating(ix), corpus.successors(ix));
        if before.status.is_none_or(Status::is_live) {
            return Err(Error::new(format!("`{id}` is {}, not buried", corpus.standing(ix)))
                .help("to change its dates, use `strata amend`"));
        }
        let was_replaced_by = Data::list(&corpus.names(successors.iter().copied()));
        let was_ended_by_burial =
            before.status == Some(Status::Superseded) || !successors.is_empty();
        let own_end = end_before_burial(&corpus[ix]).filter(|end| *end > context.today);
        let pins = Data::pins(&pins_on_the_living(corpus, ix));
        let mut details =
            vec![("was_replaced_by", Some(was_replaced_by)), was(before), undoes(&corpus[ix])];
        let (death, flagged) = flagged_by_death(corpus, &draft.view().flags, ix);
        if !flagged.is_empty() {
            details.extend(draft.leave_flagged(&flagged, &death, &signed));
        }
        draft.detach_successors(ix)?;
        draft.edit(ix, |editor| {
            editor.set_status(Status::Assumed)?;
            editor.remove(Key::Closed)?;
            editor.remove(Key::SupersededBy)?;
            match own_end {
                _ if !was_ended_by_burial => {}
                Some(end) => editor.set(Key::ValidTo, end)?,
                None => editor.remove(Key::ValidTo)?,
            }
            editor.set(Key::Pins, pins)?;
            signed.log(editor, Act::Reopen, details)
        })?;
        let corpus = &draft.refresh().corpus;
        let ended = corpus.names(corpus.premises(ix).filter(|premise| corpus.has_ended(*premise)));
        if !ended.is_empty() {
            draft.note(format!("{id} rests on what has ended: {}", some_of(ended, 5)));
        }
        draft.note_footing(&id);
        Ok(Raised { id, status: Status::Assumed })
    })
}

/// The `valid_to` that an entry had when it was last live, which its supersession overwrote.
fn end_before_burial(entry: &Entry) -> Option<Date> {
    let since_reopened = entry.log.rsplit(|line| line.act == Act::Reopen).next()?;
    let was = since_reopened.iter().find(|line| line.act == Act::Supersede)?.was?;
    was.valid_to.filter(|_| was.status.is_some_and(Status::is_live))
}

/// A burial pins dead premises too. Those pins say "dead too", not "holds without it", so they go.
fn pins_on_the_living(corpus: &Corpus, ix: Ix) -> Vec<Pin> {
    let is_on_dead = |pin: &Pin| {
        let standing = corpus.resolve(ix, &pin.premise).map(|premise| corpus.standing(premise));
        pin.standing.is_dead() && standing == Ok(pin.standing)
    };
    pins(corpus, ix, |_, _| false).into_iter().filter(|pin| !is_on_dead(pin)).collect()
}

impl Draft<'_> {
    /// Takes an entry out of its successors' `supersedes`, by whatever name they know it.
    fn detach_successors(&mut self, old: Ix) -> Result<()> {
        let corpus = &self.view().corpus;
        let own = corpus.successors(old).iter().copied().filter(|new| corpus.is_own(*new));
        for new in own.collect::<Vec<_>>() {
            let corpus = &self.view().corpus;
            let mut kept = corpus[new].supersedes.to_vec();
            kept.retain(|id| corpus.resolve(new, id) != Ok(old));
            self.edit(new, |editor| {
                editor.map_ids(Key::Supersedes, |id| kept.contains(id).then(|| id.clone()), &[])
            })?;
        }
        Ok(())
    }
}
