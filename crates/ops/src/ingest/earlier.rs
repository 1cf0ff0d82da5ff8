//! Finds the entry that an item became on an earlier run.

use foldhash::HashMap;
use strata_core::model::{Channel, Entry, Fingerprint, Id, Seal};

use crate::View;
use crate::readers::Item;

#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub entry: &'a Entry,
    /// What the channel last wrote there.
    pub seal: Seal,
}

pub struct EarlierEntries<'a> {
    channel: Id,
    by_item: HashMap<u64, Earlier<'a>>,
    /// Pages whose file is no longer where it was, by the text that was ingested.
    moved_by_text: HashMap<Fingerprint, Earlier<'a>>,
}

impl View {
    /// The entries that channels made.
    pub(super) fn ingested_entries(&self) -> impl Iterator<Item = Earlier<'_>> {
        let entries = self.corpus.own().map(|ix| &self.corpus[ix]);
        entries.filter_map(|entry| Some(Earlier { entry, seal: *entry.seal.as_deref()? }))
    }
}

impl<'a> EarlierEntries<'a> {
    pub fn new(view: &'a View, root: &std::path::Path, name: &Id, channel: &Channel) -> Self {
        let mut by_item = HashMap::default();
        let mut moved_by_text = HashMap::default();
        for earlier @ Earlier { entry, seal } in view.ingested_entries() {
            by_item.insert(seal.item, earlier);
            // An entry that a wipe kept has no channel.
            let may_be_page_of_channel = channel.kind.reads_folder()
                && !entry.is_model_extracted()
                && entry.channel().is_none_or(|its_channel| its_channel == *name);
            if may_be_page_of_channel
                && !entry.source.iter().any(|path| root.join(&**path).exists())
            {
                moved_by_text.insert(seal.text, earlier);
            }
        }
        Self { channel: name.clone(), by_item, moved_by_text }
    }

    /// The number that identifies an item in its channel, and the entry that has it, if any.
    pub fn by_key(&self, item: &Item) -> (u64, Option<Earlier<'a>>) {
        let number_of = |key: &String| Seal::item_of(self.channel.key(), key);
        for number in [&item.key].into_iter().chain(&item.other_key).map(number_of) {
            if let Some(earlier) = self.by_item.get(&number) {
                return (number, Some(*earlier));
            }
        }
        (number_of(&item.key), None)
    }

    /// The entry of a page that has only been moved or renamed. Filing it anew would lose what people judged.
    pub fn take_moved(&mut self, item: &Item) -> Option<Earlier<'a>> {
        if self.moved_by_text.is_empty() {
            return None;
        }
        self.moved_by_text.remove(&Fingerprint::of(&item.title, &item.body))
    }
}
