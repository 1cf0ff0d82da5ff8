//! Decides what becomes of each item of one channel: filed, updated, unchanged, or kept as a person left it.

use foldhash::HashMap;
use strata_core::error::{Error, Result};
use strata_core::model::{Channel, CommandLine, Entry, Fingerprint, Id, Key, Seal, Status};
use strata_core::syntax::Data;

use super::batch::{Batch, Edit};
use super::earlier::{Earlier, EarlierEntries};
use super::fields::{self, Links, dating};
use super::judged::was_reopened;
use super::naming::{Namer, NewEntry};
use super::tally::{Mention, Preview, Tally};
use crate::View;
use crate::readers::filter::{self, MAX_BODY_BYTES};
use crate::readers::names::Names;
use crate::readers::{Found, Item, Noise, Remark};

const PREVIEWED: usize = 50;
/// How many problems and repeats in a row any source is allowed.
const MAX_FAILURES_IN_A_ROW: usize = 10_000;

pub struct Filer<'a, 'c> {
    pub tally: Tally,
    view: &'a View,
    channel: &'a Channel,
    batch: &'a mut Batch<'c>,
    namer: Namer<'a>,
    entity_names: Names,
    earlier: EarlierEntries<'a>,
    /// The text of each item of this run, by the item's number.
    seen: HashMap<u64, Fingerprint>,
    /// The problems and repeats since the last new item.
    failures_in_a_row: usize,
}

/// An item that has passed the filters, and has been given its id.
struct Admitted<'a> {
    item: Item,
    number: u64,
    id: Id,
    earlier: Option<Earlier<'a>>,
}

/// The ids of items that are filed together, by their keys.
type Group = HashMap<String, Id>;

impl<'a, 'c> Filer<'a, 'c> {
    pub fn new(view: &'a View, name: &Id, channel: &'a Channel, batch: &'a mut Batch<'c>) -> Self {
        Self {
            tally: Tally { channel: name.clone(), ..Tally::default() },
            namer: Namer::new(batch.context, view, name),
            entity_names: view.entity_names(),
            earlier: EarlierEntries::new(view, &batch.context.project.root, name, channel),
            seen: HashMap::default(),
            failures_in_a_row: 0,
            view,
            channel,
            batch,
        }
    }

    /// Fails only if the store cannot be written.
    pub fn take(&mut self, found: Found) -> Result<()> {
        match found {
            Found::Item(item) => self.file_group(vec![*item]),
            Found::Group(items) => self.file_group(items),
            Found::Dropped(noise) => self.tally.count_dropped(noise),
            Found::Problem(remark) => self.report(remark),
            Found::Notice(remark) => self.tally.notices.push(remark),
        }
        self.batch.flush_if_full()
    }

    /// Fails if the source is of another kind or keeps repeating itself, since it might never end.
    pub fn check_progress(&self) -> Result<()> {
        // Exports that overlap repeat many items, but each only a few times.
        let failures = self.failures_in_a_row;
        if failures < MAX_FAILURES_IN_A_ROW + 10 * self.seen.len() {
            return Ok(());
        }
        let help = match self.tally.problems.first() {
            Some(Remark { place, message }) => format!("{place}: {message}"),
            None => "check that the source has an end".into(),
        };
        let message = format!(
            "{failures} items in a row were unreadable or repeats, so the rest is not read"
        );
        Err(Error::new(message).help(help))
    }

    /// A folder is read whole each time, so a page that was not seen has been moved or deleted.
    pub fn report_vanished_pages(&mut self) {
        if !self.channel.kind.reads_folder() || !self.tally.problems.is_empty() {
            return;
        }
        for Earlier { entry, seal } in self.view.ingested_entries() {
            let is_live_page = entry.status.is_some_and(Status::is_live)
                && !entry.is_model_extracted()
                && entry.channel().as_ref() == Some(&self.tally.channel);
            if is_live_page && !self.seen.contains_key(&seal.item) {
                let command = CommandLine::strata("supersede").operand(&entry.id).asking_why();
                let message =
                    format!("was not in the source this time; if it is over, `{command}`");
                self.tally.notice(&entry.source.join(", "), message);
            }
        }
    }

    fn report(&mut self, problem: Remark) {
        self.failures_in_a_row += 1;
        self.tally.problems.push(problem);
    }

    fn file_group(&mut self, items: Vec<Item>) {
        let admitted: Vec<_> = items.into_iter().filter_map(|item| self.admit(item)).collect();
        let group: Group =
            admitted.iter().map(|one| (one.item.key.clone(), one.id.clone())).collect();
        for one in admitted {
            let place = one.item.source.clone();
            if let Err(error) = self.file(one, &group) {
                self.tally.problems.push(Remark::of(&place, &error));
            }
        }
    }

    fn admit(&mut self, mut item: Item) -> Option<Admitted<'a>> {
        if item.source.is_empty() {
            item.source = self.tally.channel.to_string();
        }
        let place = |item: &Item| format!("{}, {}", item.source, item.name);
        if item.body.len() > MAX_BODY_BYTES {
            self.report(Remark::new(&place(&item), "its text is larger than 1 MiB; split it"));
            return None;
        }
        if let Err(noise) = filter::admit(&mut item, &self.channel.ignore_authors) {
            self.tally.count_dropped(noise);
            return None;
        }
        let (number, mut earlier) = self.earlier.by_key(&item);
        let text = Fingerprint::of("", &item.body);
        if let Some(&first_text) = self.seen.get(&number) {
            if first_text != text {
                let message = "an earlier item has its id and another text; that one is filed";
                self.tally.notice(&place(&item), message);
            }
            self.tally.count_dropped(Noise::Duplicate);
            self.failures_in_a_row += 1;
            return None;
        }
        if earlier.is_none()
            && let Some(moved) = self.earlier.take_moved(&item)
            && self.seen.insert(moved.seal.item, text).is_none()
        {
            earlier = Some(moved);
        }
        self.seen.insert(number, text);
        self.failures_in_a_row = 0;
        self.tally.read += 1;
        let id = match earlier {
            Some(earlier) => earlier.entry.id.clone(),
            None => self.namer.id_in_channel(&item.name),
        };
        Some(Admitted { item, number, id, earlier })
    }

    fn file(&mut self, admitted: Admitted<'a>, group: &Group) -> Result<()> {
        let Admitted { mut item, number, id, earlier } = admitted;
        let earlier_entry = earlier.map(|earlier| earlier.entry);
        let links = self.links(&item, earlier_entry, group);
        let fields = fields::of(&item, &links, earlier_entry, self.view);
        let new = NewEntry { id, kind: item.kind, fields, body: std::mem::take(&mut item.body) };
        let wanted = self.namer.read_back(&new)?;
        let seal = Seal::over(number, &wanted);
        let mut premises = ids_in(group, &item.premises);
        match earlier {
            None => self.create(&item, &new, &wanted, seal, &premises)?,
            Some(earlier) if self.update(earlier, new, &wanted, seal) => {
                premises = earlier.entry.depends_on.to_vec();
            }
            Some(_) => return Ok(()),
        }

        if fields::is_end_unknown(&item)
            && earlier_entry.is_none_or(|entry| entry.valid_to.is_none())
        {
            let message = "neither it nor Git tells on which day it ended, so it is taken to end today; add the date to its status";
            self.tally.notice(&item.source, message);
        }
        let mut linked = [ids_in(group, &item.premises), ids_in(group, &item.mentions)].concat();
        linked.retain(|id| !premises.contains(id));
        if item.status.is_live() && !linked.is_empty() {
            self.tally.mentions.push(Mention { id: wanted.id.clone(), links_to: linked });
        }
        for noise in item.trimmed {
            *self.tally.trimmed.entry(noise).or_default() += 1;
        }
        if self.tally.preview.len() < PREVIEWED {
            self.tally.preview.push(Preview {
                id: wanted.id,
                status: item.status,
                title: item.title,
            });
        }
        Ok(())
    }

    /// Tags, premises and the author are written only here. From then on they are for people to change.
    fn create(
        &mut self,
        item: &Item,
        new: &NewEntry,
        wanted: &Entry,
        seal: Seal,
        premises: &[Id],
    ) -> Result<()> {
        let once = vec![(Key::Tags, Data::list(&item.tags)), (Key::DependsOn, Data::ids(premises))];
        let author = item.author.as_ref().filter(|author| !author.is_empty());
        let own_keys = Vec::from_iter(author.map(|author| ("author", author.into())));
        let text = self.namer.text(new, wanted, seal, once, &own_keys)?;
        self.batch.needs_sweep |= !premises.is_empty();
        self.batch.create(wanted, text);
        self.tally.filed += 1;
        Ok(())
    }

    /// Returns whether the entry is to be rewritten.
    fn update(
        &mut self,
        earlier: Earlier<'_>,
        new: NewEntry,
        wanted: &Entry,
        mut seal: Seal,
    ) -> bool {
        let Earlier { entry, seal: last_written } = earlier;
        let present = Seal::over(seal.item, entry);
        if seal.covers_same(last_written) || seal.covers_same(present) {
            self.tally.unchanged += 1;
            return false;
        }
        if !present.covers_same(last_written) {
            self.tally.kept.push(new.id);
            return false;
        }
        let has_same_text = last_written.text == seal.text;
        seal.is_read = last_written.is_read && has_same_text;
        let mut edit = Edit::of(entry, seal, new.fields);
        edit.body = (!has_same_text).then_some(new.body);
        edit.was = Some(dating(entry)).filter(|was| *was != dating(wanted));
        self.batch.edit(&entry.id, edit);
        self.tally.updated += 1;
        true
    }

    fn links(&mut self, item: &Item, earlier: Option<&Entry>, group: &Group) -> Links {
        let corpus = &self.view.corpus;
        let own_entry =
            |id: &Id| corpus.find(id).ok().filter(|ix| corpus.is_own(*ix)).map(|ix| &corpus[ix]);
        let mut supersedes = Vec::new();
        for key in &item.supersedes {
            // What is not in the group may be the id of an entry in the store.
            let Some(id) = group.get(key).or_else(|| Some(&own_entry(&Id::new(key))?.id)) else {
                let message =
                    format!("its link to `{key}` names no record or entry, and is left out");
                self.tally.notice(&item.source, message);
                continue;
            };
            let is_linked_already = earlier.is_some_and(|entry| entry.supersedes.contains(id));
            if is_linked_already || !own_entry(id).is_some_and(was_reopened) {
                supersedes.push(id.clone());
            } else if earlier.is_none() {
                let message = format!(
                    "it says that it supersedes `{id}`, which a person reopened, so that stays live"
                );
                self.tally.notice(&item.source, message);
            }
        }
        let about = self.entity_names.in_text(&item.title, &item.body);
        Links { supersedes, superseded_by: ids_in(group, &item.superseded_by), about }
    }
}

fn ids_in(group: &Group, keys: &[String]) -> Vec<Id> {
    keys.iter().filter_map(|key| group.get(key).cloned()).collect()
}
