//! Decides what becomes of each item of one channel: filed, updated, unchanged, or kept as a person left it.

use foldhash::HashMap;

use super::batch::{Batch, Edit};
use super::naming::{Namer, Sketch};
use super::tally::{Preview, Tally};
use crate::pure::error::{Error, Result};
use crate::pure::model::{Channel, Dating, Entry, Fingerprint, Id, Key, Reader, Seal, Status};
use crate::pure::syntax::Data;
use crate::world::ops::View;
use crate::world::readers::filter::{self, MAX_BODY_BYTES};
use crate::world::readers::names::Names;
use crate::world::readers::{Found, Item, Noise, Remark};

const PREVIEWED: usize = 50;
/// How many problems and repeats in a row any source is allowed.
const PATIENCE: usize = 10_000;

pub struct Filer<'a, 'c> {
    pub tally: Tally,
    view: &'a View,
    channel: &'a Channel,
    batch: &'a mut Batch<'c>,
    namer: Namer<'a>,
    names: Names,
    earlier: HashMap<u64, &'a Entry>,
    /// The items of this run, by their text.
    seen: HashMap<u64, Fingerprint>,
    /// The problems and repeats since the last new item.
    fruitless: usize,
}

impl View {
    pub(super) fn entity_names(&self) -> Names {
        let mut entities: Vec<_> =
            self.corpus.own().filter(|ix| self.corpus[*ix].is("entity")).collect();
        // Of two with one name, the first is linked.
        entities.sort_by_key(|ix| (!self.corpus.is_current(*ix), &self.corpus[*ix].id));
        Names::of(entities.into_iter().map(|ix| &self.corpus[ix]))
    }

    /// The entries that channels made.
    pub(super) fn sealed(&self) -> impl Iterator<Item = (&Entry, Seal)> {
        self.corpus
            .own()
            .filter_map(|ix| Some((&self.corpus[ix], *self.corpus[ix].seal.as_deref()?)))
    }
}

impl<'a, 'c> Filer<'a, 'c> {
    pub fn new(view: &'a View, name: &Id, channel: &'a Channel, batch: &'a mut Batch<'c>) -> Self {
        Self {
            tally: Tally { channel: name.clone(), ..Tally::default() },
            namer: Namer::new(batch.context, view, name),
            names: view.entity_names(),
            earlier: view.sealed().map(|(entry, seal)| (seal.item, entry)).collect(),
            seen: HashMap::default(),
            fruitless: 0,
            view,
            channel,
            batch,
        }
    }

    /// Fails only if the store cannot be written.
    pub fn take(&mut self, found: Found) -> Result<()> {
        match found {
            Found::Item(item) => self.group(vec![*item]),
            Found::Group(items) => self.group(items),
            Found::Dropped(noise) => self.drop_as(noise),
            Found::Problem(remark) => self.report(remark),
            Found::Notice(remark) => self.tally.notices.push(remark),
        }
        self.batch.flush_if_full()
    }

    /// Fails if the source is of another kind or goes round in circles, as it might for ever.
    pub fn check_headway(&self) -> Result<()> {
        // Exports that overlap repeat a great deal, but only so many times.
        if self.fruitless < PATIENCE + 10 * self.seen.len() {
            return Ok(());
        }
        let stop = format!(
            "{} items in a row were unreadable or repeats, so the rest is not read",
            self.fruitless
        );
        let first = self
            .tally
            .problems
            .first()
            .map(|Remark { place, message }| format!("{place}: {message}"));
        Err(Error::new(stop)
            .help(first.unwrap_or_else(|| "check that the source has an end".into())))
    }

    /// A folder is read whole each time, so a page that was not seen has been moved or deleted.
    pub fn note_vanished(&mut self) {
        if !matches!(self.channel.kind, Reader::Adr | Reader::Markdown)
            || !self.tally.problems.is_empty()
        {
            return;
        }
        for (entry, seal) in self.view.sealed() {
            let is_live_page =
                entry.status.is_some_and(Status::is_live) && !entry.is_model_extracted();
            if is_live_page
                && !self.seen.contains_key(&seal.item)
                && entry.channel().as_ref() == Some(&self.tally.channel)
            {
                let message = format!(
                    "was not in the source this time; if it is over, `strata supersede {}`",
                    entry.id
                );
                self.tally.notices.push(Remark::new(&entry.source.join(", "), message));
            }
        }
    }

    fn report(&mut self, problem: Remark) {
        self.fruitless += 1;
        self.tally.problems.push(problem);
    }

    fn drop_as(&mut self, noise: Noise) {
        self.tally.read += 1;
        *self.tally.dropped.entry(noise).or_default() += 1;
    }

    fn group(&mut self, items: Vec<Item>) {
        let admitted: Vec<_> = items.into_iter().filter_map(|item| self.admit(item)).collect();
        let ids: HashMap<_, _> =
            admitted.iter().map(|(item, _, id)| (item.key.clone(), id.clone())).collect();
        for (item, number, id) in admitted {
            let place = item.source.clone();
            for lost in item
                .supersedes
                .iter()
                .filter(|key| self.id_of(key, &ids).is_none())
                .collect::<Vec<_>>()
            {
                let message =
                    format!("its link to `{lost}` names no record or entry, and is left out");
                self.tally.notices.push(Remark::new(&place, message));
            }
            if let Err(error) = self.file(item, number, id, &ids) {
                self.tally.problems.push(Remark::of(&place, &error));
            }
        }
    }

    /// The item made fit to write, with its number and its id.
    fn admit(&mut self, mut item: Item) -> Option<(Item, u64, Id)> {
        if item.source.is_empty() {
            item.source = self.tally.channel.to_string();
        }
        let remark =
            |item: &Item, message| Remark::new(&format!("{}, {}", item.source, item.name), message);
        if item.body.len() > MAX_BODY_BYTES {
            self.report(remark(&item, "its text is larger than 1 MiB; split it"));
            return None;
        }
        filter::admit(&mut item, &self.channel.ignore_authors)
            .map_err(|noise| self.drop_as(noise))
            .ok()?;
        let number_of = |key: &str| Seal::item_of(self.tally.channel.key(), key);
        let other = item.other_key.as_deref().map(number_of);
        let number = match number_of(&item.key) {
            number if self.earlier.contains_key(&number) => number,
            number => other.filter(|other| self.earlier.contains_key(other)).unwrap_or(number),
        };
        let text = Fingerprint::of("", &item.body);
        if let Some(&first) = self.seen.get(&number) {
            let clash = (first != text).then(|| {
                remark(&item, "an earlier item has its id and another text; that one is filed")
            });
            self.tally.notices.extend(clash);
            self.drop_as(Noise::Duplicate);
            self.fruitless += 1;
            return None;
        }
        self.seen.insert(number, text);
        self.fruitless = 0;
        self.tally.read += 1;
        let id = self
            .earlier
            .get(&number)
            .map_or_else(|| self.namer.id_in_channel(&item.name), |entry| entry.id.clone());
        Some((item, number, id))
    }

    fn file(
        &mut self,
        mut item: Item,
        number: u64,
        id: Id,
        group: &HashMap<String, Id>,
    ) -> Result<()> {
        let earlier = self.earlier.get(&number).copied();
        let fields = self.fields(&item, earlier, group);
        let sketch = Sketch { id, kind: item.kind, fields, body: std::mem::take(&mut item.body) };
        let wanted = self.namer.read_back(&sketch)?;
        let seal = Seal::over(number, &wanted);
        match earlier.and_then(|entry| Some((entry, *entry.seal.as_deref()?))) {
            None => {
                let author = item
                    .author
                    .iter()
                    .filter(|author| !author.is_empty())
                    .map(|author| ("author", author.into()));
                let tags = vec![(Key::Tags, Data::list(&item.tags))];
                let text =
                    self.namer.text(&sketch, &wanted, seal, tags, &author.collect::<Vec<_>>())?;
                self.batch.create(&wanted, text);
                self.tally.filed += 1;
            }
            Some((entry, last)) => {
                let present = Seal::over(number, entry);
                if seal.covers_same(last) || seal.covers_same(present) {
                    self.tally.unchanged += 1;
                    return Ok(());
                }
                if !present.covers_same(last) {
                    self.tally.kept.push(sketch.id);
                    return Ok(());
                }
                let seal = Seal { is_read: last.is_read && last.text == seal.text, ..seal };
                let mut edit = Edit::of(entry, seal, sketch.fields);
                edit.body = (last.text != seal.text).then_some(sketch.body);
                edit.was = Some(dating(entry)).filter(|was| *was != dating(&wanted));
                self.batch.edit(&entry.id, edit);
                self.tally.updated += 1;
            }
        }
        item.trimmed.iter().for_each(|noise| *self.tally.trimmed.entry(*noise).or_default() += 1);
        if self.tally.preview.len() < PREVIEWED {
            self.tally.preview.push(Preview {
                id: wanted.id,
                status: item.status,
                title: item.title,
            });
        }
        Ok(())
    }

    /// The item of the group that has this key, or else the store's own entry that has it as its id.
    fn id_of(&self, key: &str, group: &HashMap<String, Id>) -> Option<Id> {
        let corpus = &self.view.corpus;
        let in_store = || corpus.find(&Id::new(key)).ok().filter(|ix| corpus.is_own(*ix));
        group.get(key).or_else(|| Some(&corpus[in_store()?].id)).cloned()
    }

    /// A date that the source does not give stays as it was first guessed.
    fn fields(
        &self,
        item: &Item,
        earlier: Option<&Entry>,
        group: &HashMap<String, Id>,
    ) -> Vec<(Key, Data)> {
        let today = self.batch.context.today;
        let had = earlier.map(dating).unwrap_or_default();
        let start = item.date.or(had.valid_from).or(item.first_seen).unwrap_or(today);
        let has_ended = item.status == Status::Superseded;
        let end = has_ended.then(|| item.ended.or(had.valid_to).unwrap_or(today).max(start));
        // A dead end that was never held to be true has no day on which it was closed.
        let is_closed =
            has_ended || !item.status.is_live() && had.status.is_some_and(Status::is_live);
        let closed = had.closed.filter(|_| !item.status.is_live()).or(is_closed.then_some(today));
        let ids = |keys: &[String]| {
            Data::ids(&keys.iter().filter_map(|key| self.id_of(key, group)).collect::<Vec<_>>())
        };
        let day = |date: Option<_>| date.map_or(Data::List(Vec::new()), Data::Date);
        vec![
            (Key::Title, (&item.title).into()),
            (Key::Status, self.view.config.word(item.status).into()),
            (Key::Source, (&item.source).into()),
            (Key::ValidFrom, start.into()),
            (Key::ValidTo, day(end)),
            (Key::Closed, day(closed)),
            (Key::Supersedes, ids(&item.supersedes)),
            (Key::SupersededBy, ids(&item.superseded_by)),
            (Key::About, Data::ids(&self.names.in_text(&item.title, &item.body))),
        ]
    }
}

fn dating(&Entry { status, valid_from, valid_to, closed, .. }: &Entry) -> Dating {
    Dating { status, valid_from, valid_to, closed }
}
