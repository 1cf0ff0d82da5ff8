//! Undoes a channel: removes what it made, and mends what pointed there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use strata_core::corpus::{Corpus, Ix};
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Act, Entry, Id, Key, Status};
use strata_core::sweep::judgment::pins;
use strata_core::syntax::{Data, Editor};

use crate::common::judgment::{Signed, was};
use crate::ingest::judged::{has_a_persons_work, wipe_reason};
use crate::ingest::{EXTRACTION_LOCK, Progress};
use crate::{Context, Judgment, Stamping, View, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Wiped {
    pub channel: Id,
    pub removed: Vec<Id>,
    /// The channel's entries that a person edited or judged, and its entities that others mention.
    pub kept: Vec<Id>,
    /// The entries that are live again, because everything that had superseded them was removed.
    pub restored: Vec<Id>,
}

pub fn wipe(context: &Context, name: &str, progress: Progress<'_>) -> Result<Written<Wiped>> {
    let channel = Id::slug(name);
    let signed = Judgment::new(wipe_reason(&channel), None).sign(context)?;
    let _channel_lock = context.lock_channel(&channel, progress)?;
    let _extraction_lock = context.lock_ingest_job(EXTRACTION_LOCK, &channel, progress)?;
    context.write(Stamping::All, |draft| {
        let view = draft.view();
        check_known(view, &channel)?;
        let corpus = &view.corpus;
        let plan = Plan::of(corpus, &channel);
        let names = |entries: Vec<Ix>| corpus.names(view.by_id(entries));
        let survivors = || corpus.own().filter(|ix| !plan.removed.contains(ix));
        let wiped = Wiped {
            removed: names(plan.removed.iter().copied().collect()),
            kept: names(plan.kept.keys().copied().collect()),
            restored: names(survivors().filter(|ix| plan.restores(corpus, *ix)).collect()),
            channel: channel.clone(),
        };
        let paths: Vec<_> = plan.removed.iter().map(|ix| corpus[*ix].path.clone()).collect();
        let touched: Vec<_> = survivors().filter(|ix| plan.needs_mending(corpus, *ix)).collect();
        draft.edit_each(&touched, |view, ix, editor| plan.mend(&view.corpus, ix, editor, &signed));
        paths.iter().try_for_each(|path| draft.put_entry(path, None))?;
        Ok(wiped)
    })
}

fn check_known(view: &View, channel: &Id) -> Result<()> {
    let known = super::list(view).channels;
    if known.iter().any(|known| known.name == *channel) {
        return Ok(());
    }
    let help = if known.is_empty() {
        "nothing has been ingested".into()
    } else {
        format!("there is {}", some_of(known.iter().map(|known| &known.name), 10))
    };
    Err(Error::new(format!("there is no channel `{channel}`")).help(help))
}

struct Plan {
    removed: BTreeSet<Ix>,
    /// The entries that stay. An entity passes to the channel that mentions it, so that a wipe of that one removes it.
    kept: BTreeMap<Ix, Option<Id>>,
}

impl Plan {
    fn of(corpus: &Corpus, channel: &Id) -> Self {
        let mut plan = Self { removed: BTreeSet::new(), kept: BTreeMap::new() };
        for ix in corpus.own().filter(|ix| corpus[*ix].channel().as_ref() == Some(channel)) {
            if has_a_persons_work(corpus, ix) {
                plan.kept.insert(ix, None);
            } else {
                plan.removed.insert(ix);
            }
        }
        let survivors: Vec<_> = corpus.own().filter(|ix| !plan.removed.contains(ix)).collect();
        for ix in survivors {
            let entry = &corpus[ix];
            let related = entry.relations.iter().map(|relation| &relation.target);
            let mentions =
                entry.about.iter().chain(&entry.links).chain(&entry.depends_on).chain(related);
            for entity in mentions.filter_map(|id| corpus.resolve(ix, id).ok()) {
                if corpus[entity].is_entity() && plan.removed.remove(&entity) {
                    plan.kept.insert(
                        entity,
                        entry.channel().filter(|next_channel| next_channel != channel),
                    );
                }
            }
        }
        plan
    }

    fn removes(&self, corpus: &Corpus, from: Ix, id: &Id) -> bool {
        corpus.resolve(from, id).is_ok_and(|ix| self.removed.contains(&ix))
    }

    fn needs_mending(&self, corpus: &Corpus, ix: Ix) -> bool {
        let Entry { depends_on, supersedes, superseded_by, contradicts, about, .. } = &corpus[ix];
        let mut edges =
            [depends_on, supersedes, superseded_by, contradicts, about].into_iter().flatten();
        self.kept.contains_key(&ix)
            || self.loses_successor(corpus, ix)
            || edges.any(|id| self.removes(corpus, ix, id))
    }

    fn loses_successor(&self, corpus: &Corpus, ix: Ix) -> bool {
        corpus.successors(ix).iter().any(|new| self.removed.contains(new))
    }

    /// Its nearest successors that stay, following the chain through those that are removed.
    fn successors_left(&self, corpus: &Corpus, ix: Ix) -> Vec<Ix> {
        let (mut successors_left, mut seen, mut open) =
            (Vec::new(), BTreeSet::from([ix]), vec![ix]);
        while let Some(old) = open.pop() {
            for &new in corpus.successors(old).iter().filter(|new| seen.insert(**new)) {
                if self.removed.contains(&new) { open.push(new) } else { successors_left.push(new) }
            }
        }
        successors_left
    }

    /// A record of the channel's own that is kept stays buried: its source said that it was over.
    fn restores(&self, corpus: &Corpus, ix: Ix) -> bool {
        self.loses_successor(corpus, ix)
            && corpus.dating(ix).status == Some(Status::Superseded)
            && !self.kept.contains_key(&ix)
            && self.successors_left(corpus, ix).is_empty()
    }

    fn mend(
        &self,
        corpus: &Corpus,
        ix: Ix,
        editor: &mut Editor<'_>,
        signed: &Signed,
    ) -> Result<()> {
        let entry = &corpus[ix];
        let successors_left = if self.loses_successor(corpus, ix) {
            corpus.names(self.successors_left(corpus, ix))
        } else {
            Vec::new()
        };
        let surviving = |id: &Id| (!self.removes(corpus, ix, id)).then(|| id.clone());
        editor.map_ids(Key::SupersededBy, surviving, &successors_left)?;
        for key in [Key::Supersedes, Key::Contradicts, Key::About] {
            editor.map_ids(key, surviving, &[])?;
        }
        if let Some(next_channel) = self.kept.get(&ix) {
            editor.set(Key::Channel, next_channel.as_ref().map_or("", Id::as_str))?;
        }
        // If only the removed entry said that it superseded this one, this file needs no change.
        if self.restores(corpus, ix) && entry.status == Some(Status::Superseded) {
            let burial = entry.log.iter().rfind(|line| line.act == Act::Supersede);
            let before = burial
                .and_then(|line| line.was)
                .filter(|was| was.status.is_some_and(Status::is_live));
            editor.set_status(before.and_then(|was| was.status).unwrap_or(Status::Assumed))?;
            editor.set(
                Key::ValidTo,
                before.and_then(|was| was.valid_to).map_or("".into(), Data::Date),
            )?;
            editor.remove(Key::Closed)?;
            signed.log(editor, Act::Reopen, vec![was(corpus.dating(ix))])?;
        }
        if corpus.premises(ix).any(|premise| self.removed.contains(&premise)) {
            // A premise that is missing raises a flag only if it is pinned. Otherwise it is taken for a typo.
            let pins =
                pins(corpus, ix, |premise, pin| pin.is_none() && self.removed.contains(&premise));
            editor.set(Key::Pins, Data::pins(&pins))?;
            signed.log(editor, Act::Wipe, Vec::new())?;
        }
        Ok(())
    }
}
