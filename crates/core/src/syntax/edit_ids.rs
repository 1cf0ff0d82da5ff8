//! Edits to a list of ids, which a note may keep under several names and in its text.

use foldhash::HashSet;

use super::decode::names_nothing;
use super::edit::{Editor, applied};
use super::emit::Data;
use super::splice::Splice;
use super::{Document, lists};
use crate::error::Result;
use crate::model::{Id, Key};
use crate::record::TextField;
use crate::text::{is_one_of, place};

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
            let gives_way =
                !added.is_empty() && key.is_edge() && names_nothing(key, id.as_str(), self.config);
            let fate = fate(&id).filter(|new| !gives_way && wanted.insert(new.clone()));
            (id, fate)
        };
        let fields: Vec<_> = document.fields_for(key, self.config).collect();
        let mut fates = Vec::new();
        for field in &fields {
            let ids = document.references_in(field).into_iter().map(|(id, _)| id);
            fates.push(ids.map(&mut with_fate).collect::<Vec<_>>());
        }
        let mut in_text = Vec::new();
        for field in document.in_text.fields.iter().filter(|field| field.key == key) {
            let (id, fate) = with_fate(field.id());
            // A repeat in the text does no harm, and the text is its author's.
            let kept = fates
                .iter()
                .flatten()
                .map(|(_, kept)| kept)
                .chain(in_text.iter().map(|(_, kept)| kept));
            let is_repeat = kept.into_iter().any(|kept: &Option<Id>| kept.as_ref() == Some(&id));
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
            let is_any_kept = line.iter().any(|(_, fate)| fate.is_some());
            for (field, fate) in line.iter().filter(|(field, fate)| *fate != Some(field.id())) {
                let span = place(document.text, field.value);
                let splice = match fate {
                    _ if field.is_prose => None,
                    Some(new) => Some((span.clone(), lists::link_to(new))),
                    None => removable(field, line, is_any_kept)
                        .map(|part| (place(document.text, part), String::new())),
                };
                splices.push(splice.ok_or_else(|| {
                    let why = format!("its text gives `{}` in a sentence", field.key);
                    self.refusal(span.start, &why).help("reword that line by hand")
                })?);
            }
        }
        splices.dedup();
        Ok(splices)
    }
}

/// The text to delete with a reference. `None` where its line says more, which only its author can reword.
fn removable<'a>(
    field: &TextField<'a>,
    on_its_line: &[(&TextField<'_>, Option<Id>)],
    is_any_kept: bool,
) -> Option<&'a str> {
    let (line, value) = (field.line, place(field.line, field.value));
    let after = line.get(value.end..)?;
    if is_any_kept {
        let separator = after.len() - after.trim_start_matches([',', ' ']).len();
        return Some(&line[value.start..value.end + separator]);
    }
    let mut rest = line.replacen(field.label, "", 1);
    for (other, _) in on_its_line {
        rest = rest.replacen(other.value, "", 1);
    }
    let mut words = rest.split(|c: char| !c.is_alphanumeric());
    if words.all(|word| word.is_empty() || is_one_of(word, "and, the")) {
        Some(line)
    } else {
        let is_whole_cell =
            line[..value.start].trim_end().ends_with('|') && after.trim_start().starts_with('|');
        is_whole_cell.then_some(field.value)
    }
}
