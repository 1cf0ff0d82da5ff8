//! Undoes a channel: removes what it made, and mends what pointed there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::pure::corpus::{Corpus, Ix};
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::some_of;
use crate::pure::model::{Act, Entry, Id, Key, Status};
use crate::pure::sweep::judgment::pins;
use crate::pure::syntax::{Data, Editor};
use crate::world::ops::common::judgment::{Signed, pins_data, was};
use crate::world::ops::{Context, Judgment, Stamping, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Wiped {
    pub channel: Id,
    pub removed: Vec<Id>,
    /// The channel's entries that a person rewrote or settled, and its entities that others mention.
    pub kept: Vec<Id>,
    /// Live again, since all that had superseded them is gone.
    pub restored: Vec<Id>,
}

pub fn wipe(context: &Context, name: &str) -> Result<Written<Wiped>> {
    let channel = Id::slug(name);
    let signed =
        Judgment { why: format!("The channel {channel} was wiped"), by: None }.sign(context)?;
    let _turn = context.take_turn_on_channels()?;
    context.write(Stamping::All, |draft| {
        let view = draft.view();
        let corpus = &view.corpus;
        let plan = Plan::of(corpus, &channel);
        let known = super::list(view).channels;
        if known.iter().all(|known| known.name != channel) {
            let names = some_of(known.iter().map(|known| &known.name), 10);
            let help = if known.is_empty() {
                "nothing has been ingested".into()
            } else {
                format!("there is {names}")
            };
            return Err(Error::new(format!("there is no channel `{channel}`")).help(help));
        }
        let names = |entries: Vec<Ix>| corpus.names(view.by_id(entries));
        let survivors = || corpus.own().filter(|ix| !plan.doomed.contains(ix));
        let wiped = Wiped {
            removed: names(plan.doomed.iter().copied().collect()),
            kept: names(plan.kept.keys().copied().collect()),
            restored: names(survivors().filter(|ix| plan.restores(corpus, *ix)).collect()),
            channel: channel.clone(),
        };
        let paths: Vec<_> = plan.doomed.iter().map(|ix| corpus[*ix].path.clone()).collect();
        let touched: Vec<_> = survivors().filter(|ix| plan.touches(corpus, *ix)).collect();
        draft.edit_each(&touched, |view, ix, editor| plan.mend(&view.corpus, ix, editor, &signed));
        paths.iter().try_for_each(|path| draft.put_entry(path, None))?;
        Ok(wiped)
    })
}

struct Plan {
    doomed: BTreeSet<Ix>,
    /// With the channel that an entity passes to, so that wiping that one prunes it in turn.
    kept: BTreeMap<Ix, Option<Id>>,
}

impl Plan {
    fn of(corpus: &Corpus, channel: &Id) -> Self {
        let mut plan = Self { doomed: BTreeSet::new(), kept: BTreeMap::new() };
        for ix in corpus.own().filter(|ix| corpus[*ix].channel().as_ref() == Some(channel)) {
            if is_a_persons(&corpus[ix]) {
                plan.kept.insert(ix, None);
            } else {
                plan.doomed.insert(ix);
            }
        }
        let survivors: Vec<_> = corpus.own().filter(|ix| !plan.doomed.contains(ix)).collect();
        for ix in survivors {
            let entry = &corpus[ix];
            let related = entry.relations.iter().map(|relation| &relation.target);
            let mentions =
                entry.about.iter().chain(&entry.links).chain(&entry.depends_on).chain(related);
            for entity in mentions.filter_map(|id| corpus.resolve(ix, id).ok()) {
                if corpus[entity].is("entity") && plan.doomed.remove(&entity) {
                    plan.kept.insert(entity, entry.channel().filter(|heir| heir != channel));
                }
            }
        }
        plan
    }

    fn dooms(&self, corpus: &Corpus, from: Ix, id: &Id) -> bool {
        corpus.resolve(from, id).is_ok_and(|ix| self.doomed.contains(&ix))
    }

    fn touches(&self, corpus: &Corpus, ix: Ix) -> bool {
        let Entry { depends_on, supersedes, superseded_by, contradicts, about, .. } = &corpus[ix];
        let mut edges =
            [depends_on, supersedes, superseded_by, contradicts, about].into_iter().flatten();
        self.kept.contains_key(&ix)
            || self.loses_successor(corpus, ix)
            || edges.any(|id| self.dooms(corpus, ix, id))
    }

    fn loses_successor(&self, corpus: &Corpus, ix: Ix) -> bool {
        corpus.successors(ix).iter().any(|new| self.doomed.contains(new))
    }

    /// The successors that are left, looking past those that go.
    fn heirs(&self, corpus: &Corpus, ix: Ix) -> Vec<Ix> {
        let (mut heirs, mut seen, mut open) = (Vec::new(), BTreeSet::from([ix]), vec![ix]);
        while let Some(old) = open.pop() {
            for &new in corpus.successors(old).iter().filter(|new| seen.insert(**new)) {
                if self.doomed.contains(&new) { open.push(new) } else { heirs.push(new) }
            }
        }
        heirs
    }

    /// A record of the channel's own that is kept stays buried: its source said that it was over.
    fn restores(&self, corpus: &Corpus, ix: Ix) -> bool {
        self.loses_successor(corpus, ix)
            && corpus.dating(ix).status == Some(Status::Superseded)
            && !self.kept.contains_key(&ix)
            && self.heirs(corpus, ix).is_empty()
    }

    fn mend(
        &self,
        corpus: &Corpus,
        ix: Ix,
        editor: &mut Editor<'_>,
        signed: &Signed,
    ) -> Result<()> {
        let entry = &corpus[ix];
        let heirs = if self.loses_successor(corpus, ix) {
            corpus.names(self.heirs(corpus, ix))
        } else {
            Vec::new()
        };
        let surviving = |id: &Id| (!self.dooms(corpus, ix, id)).then(|| id.clone());
        editor.map_ids(Key::SupersededBy, surviving, &heirs)?;
        for key in [Key::Supersedes, Key::Contradicts, Key::About] {
            editor.map_ids(key, surviving, &[])?;
        }
        if let Some(heir) = self.kept.get(&ix) {
            editor.set(Key::Channel, heir.as_ref().map_or("", Id::as_str))?;
        }
        // Where only the channel's side told of the burial, there is nothing to undo here.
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
        if corpus.premises(ix).any(|premise| self.doomed.contains(&premise)) {
            // The pin is what makes a lost premise a flag and not a typo.
            let pins =
                pins(corpus, ix, |premise, pin| pin.is_none() && self.doomed.contains(&premise));
            editor.set(Key::Pins, pins_data(&pins))?;
            signed.log(editor, Act::Wipe, Vec::new())?;
        }
        Ok(())
    }
}

fn is_a_persons(entry: &Entry) -> bool {
    entry.seal.as_ref().is_none_or(|seal| seal.text != entry.fingerprint)
        || entry.log.iter().any(|line| line.act == Act::Settle)
}
