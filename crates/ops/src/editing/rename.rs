//! `rename`: give an entry a new id. The old one still resolves, so other branches merge.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::{Id, Key};
use strata_core::syntax::Data;

use crate::{Context, Draft, Stamping, View, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Renamed {
    pub id: Id,
    pub former_id: Id,
    pub path: String,
    /// The entries whose edges now use the new id.
    pub updated: Vec<Id>,
}

pub fn rename(context: &Context, old: &str, new: &str) -> Result<Written<Renamed>> {
    let new = Id::for_new_entry(new)?;
    context.write(Stamping::All, |draft| draft.rename(old, &new))
}

impl Draft<'_> {
    pub fn rename(&mut self, old: &str, new: &Id) -> Result<Renamed> {
        let ix = self.target(old)?;
        let corpus = &self.view().corpus;
        let (old, old_path) = (corpus[ix].id.clone(), corpus[ix].path.to_string());
        if let Ok(other) = corpus.find(new)
            && (other != ix || old.as_str() == new.as_str())
        {
            let taken = format!("the id `{new}` is taken by {}", corpus[other].path);
            return Err(Error::new(taken).help("choose another"));
        }
        // Where two files share the old id, it and its edges stay with the other one.
        let keeps_old_id = corpus.namesakes(ix).is_empty();
        let is_linked_as_file = corpus[ix].is_linked_as_file;
        // Where notes link by file, the file stays where it is, so a path to it stays right.
        let is_old_name = |view: &View, from: Ix, id: &Id| {
            let is_its_path = !is_linked_as_file && id.file_name().as_ref() == Some(&old);
            // A sentence is its author's, and the old id goes on leading to the entry.
            let is_in_a_sentence = view.corpus[from].as_record().loose_edges.contains(id);
            !is_in_a_sentence
                && (*id == old || is_its_path && view.corpus.resolve(from, id) == Ok(ix))
        };
        let mentions_it = |other: &Ix| {
            let mut ids = Key::EDGES.iter().flat_map(|key| corpus[*other].ids(*key));
            keeps_old_id && ids.any(|id| is_old_name(self.view(), *other, id))
        };
        let referrers: Vec<_> = corpus.own().filter(mentions_it).collect();

        let updated = self.edit_each(&referrers, |view, other, editor| {
            let entry = &view.corpus[other];
            let is_old = |id: &Id| is_old_name(view, other, id);
            let respell = |id: &Id| if is_old(id) { new.clone() } else { id.clone() };
            for key in Key::EDGES.into_iter().filter(|key| entry.ids(*key).iter().any(is_old)) {
                editor.map_ids(key, |id| Some(respell(id)), &[])?;
            }
            let mut pins = strata_core::sweep::judgment::pins(&view.corpus, other, |_, _| false);
            if !pins.iter().any(|pin| is_old(&pin.premise)) {
                return Ok(());
            }
            pins.iter_mut().for_each(|pin| pin.premise = respell(&pin.premise));
            editor.set(Key::Pins, Data::pins(&pins))
        });
        self.edit(ix, |editor| {
            editor.set(Key::Id, new)?;
            let former = (keeps_old_id && old != *new).then(|| old.clone());
            editor.map_ids(Key::FormerIds, |id| (id != new).then(|| id.clone()), former.as_slice())
        })?;

        // A change of letter case alone would be the same file on most desktops, and a note that only
        // shared its name with another keeps that name, which links and habits rely on.
        let (folder, name) = old_path.split_at(old_path.rfind('/').map_or(0, |slash| slash + 1));
        let moved = format!("{folder}{new}.md");
        let is_named_for_id = keeps_old_id && Id::from_reference(name) == old && old != *new;
        let can_move = is_named_for_id
            && !is_linked_as_file
            && self.read(&moved)?.is_none()
            && self.context.project.would_read(&moved)?
            && !self.context.project.root.join(&old_path).is_symlink();
        if can_move {
            self.move_entry(&old_path, &moved)?;
        }
        Ok(Renamed {
            id: new.clone(),
            former_id: old.clone(),
            path: if can_move { moved } else { old_path },
            updated,
        })
    }
}
