//! `rename`: give an entry a new id. The old one still resolves, so other branches merge.

use serde::Serialize;

use crate::pure::corpus::Ix;
use crate::pure::error::{Error, Result};
use crate::pure::model::{Id, Key, Pin};
use crate::world::ops::common::judgment::pins_data;
use crate::world::ops::{Context, Stamping, Written};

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
    context.write(Stamping::All, |draft| {
        let ix = draft.target(old)?;
        let corpus = &draft.view().corpus;
        let (old, old_path) = (corpus[ix].id.clone(), corpus[ix].path.to_string());
        if let Ok(other) = corpus.find(&new)
            && (other != ix || old.as_str() == new.as_str())
        {
            let taken = format!("the id `{new}` is taken by {}", corpus[other].path);
            return Err(Error::new(taken).help("choose another"));
        }
        // Where two files share the old id, it and its edges stay with the other one.
        let keeps_old_id = corpus.namesakes(ix).is_empty();
        let mentions_it = |other: &Ix| {
            keeps_old_id && Key::EDGES.iter().any(|key| corpus[*other].ids(*key).contains(&old))
        };
        let referrers: Vec<_> = corpus.own().filter(mentions_it).collect();

        let respell = |id: &Id| if *id == old { new.clone() } else { id.clone() };
        let updated = draft.edit_each(&referrers, |view, other, editor| {
            let entry = &view.corpus[other];
            let mut keys = Key::EDGES.into_iter().filter(|key| entry.ids(*key).contains(&old));
            keys.try_for_each(|key| editor.map_ids(key, |id| Some(respell(id)), &[]))?;
            let pins = crate::pure::sweep::judgment::pins(&view.corpus, other, |_, _| false);
            let pins: Vec<_> =
                pins.into_iter().map(|pin| Pin { premise: respell(&pin.premise), ..pin }).collect();
            if entry.pin(&old).is_some() { editor.set(Key::Pins, pins_data(&pins)) } else { Ok(()) }
        });
        draft.edit(ix, |editor| {
            editor.set(Key::Id, &new)?;
            let former = (keeps_old_id && old != new).then(|| old.clone());
            editor.map_ids(Key::FormerIds, |id| (*id != new).then(|| id.clone()), former.as_slice())
        })?;

        // A change of letter case alone would be the same file on most desktops, and a note that only
        // shared its name with another keeps that name, which links and habits rely on.
        let (folder, name) = old_path.split_at(old_path.rfind('/').map_or(0, |slash| slash + 1));
        let moved = format!("{folder}{new}.md");
        let is_named_for_id = keeps_old_id && Id::from_reference(name) == old && old != new;
        let can_move = is_named_for_id
            && draft.read(&moved)?.is_none()
            && context.project.would_read(&moved)?
            && !context.project.root.join(&old_path).is_symlink();
        if can_move {
            draft.move_entry(&old_path, &moved)?;
        }
        Ok(Renamed {
            id: new.clone(),
            former_id: old.clone(),
            path: if can_move { moved } else { old_path },
            updated,
        })
    })
}
