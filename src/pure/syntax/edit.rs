//! Lossless edits to one file. Each is read back, and refused unless it did just what it meant to.

use super::emit::{Data, laid_out_body};
use super::encoding::{self, Encoding};
use super::splice::{Splice, Splicer};
use super::yaml::{self, Node, Pair};
use super::{Document, MAX_ENTRY_BYTES, body};
use crate::pure::error::{Error, Result};
use crate::pure::model::{Config, Fault, Id, Key, Status};

pub struct Editor<'c> {
    path: String,
    text: String,
    encoding: Encoding,
    newline: &'static str,
    config: &'c Config,
}

impl<'c> Editor<'c> {
    pub fn open(path: &str, bytes: &[u8], config: &'c Config) -> Result<Self> {
        let decoded = encoding::decode(bytes);
        let first_line = decoded.text.split_inclusive('\n').next().unwrap_or_default();
        let newline = if first_line.ends_with("\r\n") { "\r\n" } else { "\n" };
        let mut editor = Self {
            path: path.into(),
            text: decoded.text.into_owned(),
            encoding: decoded.encoding,
            newline,
            config,
        };
        if bytes.len() > MAX_ENTRY_BYTES {
            return Err(editor.refusal(0, "the file is larger than 4 MiB").help("split it"));
        }
        if let Some(at) = decoded.damaged_at {
            return Err(editor.refusal(at, "the file is not UTF-8 text").help("save it as UTF-8"));
        }
        if let Some(marker) = body::conflict_marker(&editor.text) {
            return Err(editor
                .refusal(marker.start, "a merge conflict is left in it")
                .help("resolve the conflict"));
        }
        let document = Document::parse(&editor.text);
        if let Some(Fault { span, message, help, .. }) = document.broken {
            return Err(editor.refusal(span.start, &message).help(help));
        }
        if !document.has_frontmatter() {
            // It may be frontmatter of another kind, or with a fence mistyped. Never add a second.
            if editor
                .text
                .lines()
                .take(30)
                .any(|line| line.trim_start().starts_with("--") || line.starts_with("+++"))
            {
                return Err(editor
                    .refusal(0, "its frontmatter cannot be found")
                    .help("start the file with a line of `---`"));
            }
            editor.text = format!("---{newline}---{newline}{}", editor.text);
        }
        Ok(editor)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let bytes = self.encoding.encode(&self.text);
        if bytes.len() > MAX_ENTRY_BYTES {
            return Err(self.refusal(0, "it would be larger than 4 MiB").help("split it"));
        }
        Ok(bytes)
    }

    /// Sets a key, or removes it where `data` is empty.
    pub fn set(&mut self, key: Key, data: impl Into<Data>) -> Result<()> {
        let (data, config) = (data.into(), self.config);
        if data.is_empty() {
            return self.remove(key);
        }
        let is_set = |node: Option<&Node<'_>>| node.is_some_and(|node| reads_as(node, &data));
        self.change(key, |splicer, field| match field {
            _ if is_set(field.map(|field| &field.value)) => Vec::new(),
            Some(field) => vec![splicer.replace(field, &data)],
            None => vec![splicer.insert(key, &data, config)],
        })?;
        self.expect(key, |document| {
            is_set(document.fields_for(key, config).next().map(|field| &field.value))
        })
    }

    pub fn set_status(&mut self, status: Status) -> Result<()> {
        let document = Document::parse(&self.text);
        let word = document
            .fields_for(Key::Status, self.config)
            .next()
            .and_then(|field| field.value.text());
        // Several of a store's own words may mean one status: the one in the file says more.
        if word.is_some_and(|word| self.config.status(word) == Ok(status)) {
            return Ok(());
        }
        self.set(Key::Status, self.config.word(status))
    }

    pub fn remove(&mut self, key: Key) -> Result<()> {
        let document = Document::parse(&self.text);
        let splicer = Splicer { document: &document, newline: self.newline };
        let splices =
            document.fields_for(key, self.config).map(|field| splicer.remove(field)).collect();
        self.text = self.spliced(&document, key, splices)?;
        self.expect(key, |document| document.fields_for(key, self.config).next().is_none())
    }

    /// Adds an item to the end of a list, such as a line to the log.
    pub fn push(&mut self, key: Key, item: Data) -> Result<()> {
        let (config, mut before) = (self.config, 0);
        self.change(key, |splicer, field| match field {
            Some(field) => {
                before = field.value.items().len();
                splicer.append(field, std::slice::from_ref(&item))
            }
            None => vec![splicer.insert(key, &Data::List(vec![item.clone()]), config)],
        })?;
        self.expect(key, |document| {
            let items = document
                .fields_for(key, config)
                .next()
                .map_or(&[][..], |field| field.value.items());
            items.len() == before + 1 && reads_as(&items[before], &item)
        })
    }

    /// Keeps, replaces or drops each id of a list as `fate` says, then adds those not yet there.
    pub fn map_ids(
        &mut self,
        key: Key,
        mut fate: impl FnMut(&Id) -> Option<Id>,
        added: &[Id],
    ) -> Result<()> {
        let config = self.config;
        let ids_in = |document: &Document<'_>| {
            document.references(key, config).into_iter().map(|(id, _)| id)
        };
        let mut seen = foldhash::HashSet::default();
        let with_fate = |id: Id| {
            let fate = fate(&id).filter(|new| seen.insert(new.clone()));
            (id, fate)
        };
        let fates: Vec<_> = ids_in(&Document::parse(&self.text)).map(with_fate).collect();
        let added: Vec<_> = added.iter().filter(|id| seen.insert((*id).clone())).cloned().collect();
        let wanted: Vec<_> =
            fates.iter().filter_map(|(_, fate)| fate.clone()).chain(added.clone()).collect();
        if wanted.iter().map(Id::as_str).eq(fates.iter().map(|(id, _)| id.as_str())) {
            return Ok(());
        }
        self.change(key, |splicer, field| match field {
            Some(field) if wanted.is_empty() => vec![splicer.remove(field)],
            Some(field) => splicer.map_ids(field, &fates, &added),
            None => vec![splicer.insert(key, &Data::ids(&wanted), config)],
        })?;
        self.expect(key, |document| ids_in(document).eq(wanted.iter().cloned()))
    }

    pub fn add_ids(&mut self, key: Key, added: &[Id]) -> Result<()> {
        self.map_ids(key, |id| Some(id.clone()), added)
    }

    pub fn set_body(&mut self, body: &str) {
        self.text.truncate(Document::parse(&self.text).split.body);
        if !self.text.ends_with('\n') {
            self.text.push_str(self.newline);
        }
        self.text.push_str(&laid_out_body(body, self.newline));
    }

    fn change(
        &mut self,
        key: Key,
        plan: impl FnOnce(&Splicer<'_, '_>, Option<&Pair<'_>>) -> Vec<Splice>,
    ) -> Result<()> {
        let document = Document::parse(&self.text);
        let fields: Vec<_> = document.fields_for(key, self.config).collect();
        if let Some(second) = fields.get(1) {
            return Err(self
                .refusal(second.key_span.start, &format!("`{}` is given twice", second.key))
                .help("keep one"));
        }
        let splices =
            plan(&Splicer { document: &document, newline: self.newline }, fields.first().copied());
        self.text = self.spliced(&document, key, splices)?;
        Ok(())
    }

    /// The text after `splices`, if all but `key` still reads as it did.
    fn spliced(&self, before: &Document<'_>, key: Key, splices: Vec<Splice>) -> Result<String> {
        let (mut text, mut copied) = (String::with_capacity(self.text.len() + 256), 0);
        for (range, replacement) in splices {
            text.push_str(
                self.text.get(copied..range.start).ok_or_else(|| self.too_intricate(key))?,
            );
            text.push_str(&replacement);
            copied = range.end;
        }
        text.push_str(&self.text[copied..]);
        let after = Document::parse(&text);
        if after.split.front.len() > super::MAX_FRONTMATTER_BYTES {
            return Err(self
                .refusal(0, "its frontmatter would be larger than 256 KiB")
                .help("move the bulk of it into the body"));
        }
        let is_other =
            |field: &&Pair<'_>| self.config.keys_named(&field.key).all(|named| named != key);
        let (old, new): (Vec<_>, Vec<_>) = (
            before.fields.iter().filter(is_other).collect(),
            after.fields.iter().filter(is_other).collect(),
        );
        let is_kept = |(old, new): (&&Pair<'_>, &&Pair<'_>)| {
            old.key == new.key && old.value.says_the_same(&new.value)
        };
        if after.broken.is_some()
            || after.body() != before.body()
            || old.len() != new.len()
            || !old.iter().zip(&new).all(is_kept)
        {
            return Err(self.too_intricate(key));
        }
        Ok(text)
    }

    fn expect(&self, key: Key, holds: impl FnOnce(&Document<'_>) -> bool) -> Result<()> {
        if holds(&Document::parse(&self.text)) { Ok(()) } else { Err(self.too_intricate(key)) }
    }

    fn too_intricate(&self, key: Key) -> Error {
        let at = Document::parse(&self.text).span_of(key, self.config).start;
        self.refusal(
            at,
            &format!("`{}` cannot be written without disturbing the rest", self.config.field(key)),
        )
        .help("write the frontmatter as plain `key: value` lines, with no YAML anchors")
    }

    fn refusal(&self, at: usize, why: &str) -> Error {
        let line = 1 + self.text.bytes().take(at).filter(|byte| *byte == b'\n').count();
        Error::new(format!("{}:{line}: left alone, because {why}", self.path))
    }
}

fn reads_as(node: &Node<'_>, data: &Data) -> bool {
    let written = data.inline(false);
    yaml::parse(&written, 0..written.len()).is_ok_and(|expected| expected.says_the_same(node))
}
