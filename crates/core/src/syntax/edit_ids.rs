//! Edits to a list of ids, which a note may keep under several names and in its text.

use foldhash::HashSet;

use super::edit::{Editor, applied};
use super::emit::Data;
use super::splice::Splice;
use super::text_fields::{TextField, place};
use super::{Document, lists};
use crate::error::Result;
use crate::model::{Id, Key};

impl Editor<'_> {
    /// Keeps, replaces or drops each id of a list as `fate` says, then adds those not yet there.
    pub fn map_ids(
        &mut self,
        key: Key,
        mut fate: impl FnMut(&Id) -> Option<Id>,
        added: &[Id],
    ) -> Result<()> {
        let document = self.document();
        let mut wanted = HashSet::default();
        let mut with_fate = |id: Id| {
            let fate = fate(&id).filter(|new| wanted.insert(new.clone()));
            (id, fate)
        };
        let fields: Vec<_> = document.fields_for(key, self.config).collect();
        let mut fates = Vec::new();
        for field in &fields {
            let ids = document.references_in(field).into_iter().map(|(id, _)| id);
            fates.push(ids.map(&mut with_fate).collect::<Vec<_>>());
        }
        let mut in_text = Vec::new();
        for field in document.text_fields.iter().filter(|field| field.key == key) {
            let (id, fate) = with_fate(Id::from_link(field.value));
            // A repeat in the text does no harm, and the text is its author's.
            let is_repeat = fates.iter().flatten().any(|(_, kept)| kept.as_ref() == Some(&id));
            in_text.push((field, if is_repeat { Some(id) } else { fate }));
        }
        let added: Vec<_> =
            added.iter().filter(|id| wanted.insert((*id).clone())).cloned().collect();

        let (splicer, mut splices) = (self.splicer(&document, key), Vec::new());
        for (at, (field, fates)) in fields.iter().zip(&fates).enumerate() {
            let added = if at == 0 { &added[..] } else { &[] };
            let is_kept = |(id, fate): &(Id, Option<Id>)| {
                fate.as_ref().is_some_and(|new| new.as_str() == id.as_str())
            };
            if added.is_empty() && fates.iter().all(is_kept) {
                continue;
            }
            self.refuse_repeats(&fields)?;
            if added.is_empty() && fates.iter().all(|(_, fate)| fate.is_none()) {
                splices.extend(splicer.remove(field));
            } else {
                splices.extend(splicer.map_ids(field, fates, added));
            }
        }
        if fields.is_empty() && !added.is_empty() {
            splices.extend(splicer.insert(key, &Data::ids(&added), self.config));
        }
        drop(splicer);
        let in_text = self.text_splices(&document, &in_text)?;
        if splices.is_empty() && in_text.is_empty() {
            return self.expect_ids(key, &wanted);
        }
        // The body lies after the keys, so changing it first moves none of them.
        let text = applied(document.text, in_text).ok_or_else(|| self.too_intricate(key))?;
        self.text = self.spliced(&Document::parse(&text), key, splices)?;
        self.expect_ids(key, &wanted)
    }

    pub fn add_ids(&mut self, key: Key, added: &[Id]) -> Result<()> {
        self.map_ids(key, |id| Some(id.clone()), added)
    }

    fn expect_ids(&self, key: Key, wanted: &HashSet<Id>) -> Result<()> {
        self.expect(key, |document| {
            let found = document.references(key, self.config).into_iter().map(|(id, _)| id);
            found.collect::<HashSet<_>>() == *wanted
        })
    }

    fn text_splices(
        &self,
        document: &Document<'_>,
        fates: &[(&TextField<'_>, Option<Id>)],
    ) -> Result<Vec<Splice>> {
        let mut splices = Vec::new();
        for line in fates.chunk_by(|(a, _), (b, _)| std::ptr::eq(a.line, b.line)) {
            let kept = line.iter().filter(|(_, fate)| fate.is_some()).count();
            for (field, fate) in line {
                let span = place(document.text, field.value);
                match fate {
                    Some(new) if *new == Id::from_link(field.value) => {}
                    Some(new) => splices.push((span, lists::link_to(new))),
                    None => {
                        let removed = field.removable(kept).ok_or_else(|| {
                            let why = format!("its text gives `{}` in a sentence", field.key);
                            self.refusal(span.start, &why).help("reword that line by hand")
                        })?;
                        splices.push((place(document.text, removed), String::new()));
                    }
                }
            }
        }
        splices.dedup();
        Ok(splices)
    }
}
