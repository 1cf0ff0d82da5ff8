//! Gives a channel's new entries their ids, their files and their seals.

use foldhash::{HashMap, HashSet};
use strata_core::error::{Error, Result};
use strata_core::model::{Entry, Id, Key, Seal, folder_of_type};
use strata_core::syntax::secret;
use strata_core::syntax::{self, Data};

use crate::editing::filing::check_written;
use crate::{Context, View};

const STEM_BYTES: usize = 160;

pub struct Namer<'a> {
    context: &'a Context,
    view: &'a View,
    channel: Id,
    /// The ids that this run has handed out.
    given: HashSet<Id>,
    /// For each id that was taken, the last number that was added to it.
    repeats: HashMap<Id, usize>,
    /// The types whose folder has been checked not to be excluded or ignored.
    checked: Vec<&'static str>,
}

/// An entry that is not yet a file.
pub struct NewEntry {
    pub id: Id,
    pub kind: &'static str,
    /// The keys that a later run may rewrite.
    pub fields: Vec<(Key, Data)>,
    pub body: String,
}

impl<'a> Namer<'a> {
    pub fn new(context: &'a Context, view: &'a View, channel: &Id) -> Self {
        let (given, repeats, checked) = Default::default();
        Self { context, view, channel: channel.clone(), given, repeats, checked }
    }

    /// A free id that starts with the channel's name. `Id::slug` would cut off the end of `name`, which orders it.
    pub fn id_in_channel(&mut self, name: &str) -> Id {
        let name = Id::new(&secret::mask(name));
        let words =
            name.key().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("-");
        let prefix = format!("{}-", self.channel);
        let stem = if name.starts_with(&prefix) { name } else { prefix + &name };
        self.id(Id::new(stem[..stem.floor_char_boundary(STEM_BYTES)].trim_end_matches('-')))
    }

    /// Returns `stem`, with a number added if that id is taken.
    pub fn id(&mut self, stem: Id) -> Id {
        let mut id = stem.clone();
        while self.view.corpus.find(&id).is_ok() || !self.given.insert(id.clone()) {
            let number = self.repeats.entry(stem.clone()).or_insert(1);
            *number += 1;
            id = Id::new(&format!("{stem}-{number:02}"));
        }
        id
    }

    /// The entry that `new` would be read as.
    pub fn read_back(&self, new: &NewEntry) -> Result<Entry> {
        let text = self.compose(new, Vec::new(), &[])?;
        let entry = syntax::read(&self.path(new), text.as_bytes(), &self.view.config);
        check_written(&entry, None, &self.view.config).map(|()| entry)
    }

    /// The text of a new file for `entry`, which is what `read_back` gave.
    pub fn text(
        &mut self,
        new: &NewEntry,
        entry: &Entry,
        seal: Seal,
        mut more: Vec<(Key, Data)>,
        extra: &[(&str, Data)],
    ) -> Result<String> {
        let (project, path) = (&self.context.project, &entry.path);
        let is_checked = self.checked.contains(&new.kind);
        if project.root.join(path.as_str()).exists() || !is_checked && !project.would_read(path)? {
            return Err(Error::new(format!("{path} would not be read as an entry"))
                .help("it is matched by `exclude` or by a .gitignore"));
        }
        if !is_checked {
            self.checked.push(new.kind);
        }
        more.extend([
            (Key::Channel, (&self.channel).into()),
            (Key::Ingested, seal.to_string().into()),
        ]);
        self.compose(new, more, extra)
    }

    fn path(&self, NewEntry { id, kind, .. }: &NewEntry) -> String {
        let folder = folder_of_type(kind).unwrap_or(kind);
        self.view.config.in_store(&format!("{folder}/{}/{id}.md", self.channel))
    }

    fn compose(
        &self,
        new: &NewEntry,
        mut fields: Vec<(Key, Data)>,
        extra: &[(&str, Data)],
    ) -> Result<String> {
        let config = &self.view.config;
        fields.extend(new.fields.iter().cloned());
        fields.extend([(Key::Id, (&new.id).into()), (Key::Type, new.kind.into())]);
        if config.field(Key::Recorded) != config.field(Key::ValidFrom) {
            fields.push((Key::Recorded, self.context.today.into()));
        }
        syntax::compose(fields, extra, &new.body, config)
    }
}
