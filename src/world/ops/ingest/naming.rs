//! Gives a channel's new entries their ids, their files and their seals.

use foldhash::{HashMap, HashSet};

use crate::pure::error::{Error, Result};
use crate::pure::model::{Entry, Id, Key, Seal, TYPES};
use crate::pure::syntax::{self, Data};
use crate::world::ops::editing::filing::check_written;
use crate::world::ops::{Context, View};
use crate::world::readers::filter::redacted;

const STEM_BYTES: usize = 160;

pub struct Namer<'a> {
    context: &'a Context,
    view: &'a View,
    channel: Id,
    given: HashSet<Id>,
    /// The last number that a stem was given.
    repeats: HashMap<Id, usize>,
    /// The types whose folder is known to be read.
    checked: Vec<&'static str>,
}

/// An entry that is not yet a file.
pub struct Sketch {
    pub id: Id,
    pub kind: &'static str,
    /// Those that a later run may rewrite.
    pub fields: Vec<(Key, Data)>,
    pub body: String,
}

impl<'a> Namer<'a> {
    pub fn new(context: &'a Context, view: &'a View, channel: &Id) -> Self {
        let (given, repeats, checked) = Default::default();
        Self { context, view, channel: channel.clone(), given, repeats, checked }
    }

    /// Not `Id::slug`, which would cut off the end of a name, where its order is.
    pub fn id_in_channel(&mut self, name: &str) -> Id {
        let name = Id::new(&redacted(name));
        let words =
            name.key().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let (name, prefix) = (words.collect::<Vec<_>>().join("-"), format!("{}-", self.channel));
        let stem = format!("{prefix}{}", name.strip_prefix(&prefix).unwrap_or(&name));
        self.id(Id::new(stem[..stem.floor_char_boundary(STEM_BYTES)].trim_end_matches('-')))
    }

    /// `stem`, numbered if it is taken.
    pub fn id(&mut self, stem: Id) -> Id {
        let mut id = stem.clone();
        while self.view.corpus.find(&id).is_ok() || !self.given.insert(id.clone()) {
            let number = self.repeats.entry(stem.clone()).or_insert(1);
            *number += 1;
            id = Id::new(&format!("{stem}-{number:02}"));
        }
        id
    }

    /// The entry that a sketch would be read as.
    pub fn read_back(&self, sketch: &Sketch) -> Result<Entry> {
        let text = self.compose(sketch, Vec::new(), &[])?;
        let entry = syntax::read(&self.path(sketch), text.as_bytes(), &self.view.config);
        check_written(&entry, None, &self.view.config).map(|()| entry)
    }

    /// The text of a new file for `entry`, which is what `read_back` gave.
    pub fn text(
        &mut self,
        sketch: &Sketch,
        entry: &Entry,
        seal: Seal,
        mut more: Vec<(Key, Data)>,
        extra: &[(&str, Data)],
    ) -> Result<String> {
        let (project, path) = (&self.context.project, &entry.path);
        let is_checked = self.checked.contains(&sketch.kind);
        if project.root.join(path.as_str()).exists() || !is_checked && !project.would_read(path)? {
            return Err(Error::new(format!("{path} would not be read as an entry"))
                .help("it is matched by `exclude` or by a .gitignore"));
        }
        self.checked.extend((!is_checked).then_some(sketch.kind));
        more.extend([
            (Key::Channel, (&self.channel).into()),
            (Key::Ingested, seal.to_string().into()),
        ]);
        self.compose(sketch, more, extra)
    }

    fn path(&self, Sketch { id, kind, .. }: &Sketch) -> String {
        let folder =
            TYPES.iter().find(|(name, _)| name == kind).map_or(*kind, |(_, folder)| folder);
        self.view.config.in_store(&format!("{folder}/{}/{id}.md", self.channel))
    }

    fn compose(
        &self,
        sketch: &Sketch,
        mut fields: Vec<(Key, Data)>,
        extra: &[(&str, Data)],
    ) -> Result<String> {
        let config = &self.view.config;
        fields.extend(sketch.fields.iter().cloned());
        fields.extend([(Key::Id, (&sketch.id).into()), (Key::Type, sketch.kind.into())]);
        if config.field(Key::Recorded) != config.field(Key::ValidFrom) {
            fields.push((Key::Recorded, self.context.today.into()));
        }
        syntax::compose(fields, extra, &sketch.body, config)
    }
}
