//! Lossless edits to one file. Each is read back, and refused unless it did just what it meant to.

use super::emit::{Data, fence, laid_out_body};
use super::encoding::{self, Encoding};
use super::properties::{self, PropertySplicer};
use super::splice::{Splice, Splicing, YamlSplicer};
use super::toml_front::TomlSplicer;
use super::yaml::{self, Node, Pair};
use super::{Document, MAX_ENTRY_BYTES, body, fences, lists};
use crate::error::{Error, Result};
use crate::model::{Config, Fault, Form, Key, Shape};

pub struct Editor<'c> {
    path: String,
    pub(super) text: String,
    encoding: Encoding,
    newline: &'static str,
    /// The empty frontmatter that was added to a note with none. It goes again if it stays empty.
    added_fences: String,
    pub(super) config: &'c Config,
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
            added_fences: String::new(),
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
            if fences::has_stray_frontmatter(&editor.text) {
                return Err(editor
                    .refusal(0, "its frontmatter cannot be found")
                    .help("start the file with a line of `---`"));
            }
            editor.added_fences = fence(config.notes.metadata, newline).repeat(2);
            editor.text.insert_str(0, &editor.added_fences);
        }
        Ok(editor)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let bare = self.text.strip_prefix(&self.added_fences);
        let bare = bare.filter(|bare| fences::split(bare).opening.is_none());
        let bytes = self.encoding.encode(bare.unwrap_or(&self.text));
        if bytes.len() > MAX_ENTRY_BYTES {
            return Err(self.refusal(0, "it would be larger than 4 MiB").help("split it"));
        }
        Ok(bytes)
    }

    /// Sets a key, or removes it where `data` is empty. A value there that cannot be read as this
    /// key's may mean something else to its author, so it is refused.
    pub fn set(&mut self, key: Key, data: impl Into<Data>) -> Result<()> {
        let document = Document::parse(&self.text);
        let is_foreign = |field: &&Pair<'_>| {
            !field.value.is_blank()
                && !is_only_borrowed(field, key, self.config)
                && !document.can_read(key, &field.value, self.config)
        };
        if let Some(field) = document.fields_for(key, self.config).find(is_foreign) {
            let why =
                format!("`{}` has a value that Strata cannot read, and would replace", field.key);
            return Err(self.refusal(field.key_span.start, &why).help(format!(
                "correct the value, or if it means something else, add `{key} = \"strata_{key}\"` \
                 under [fields] in strata.toml"
            )));
        }
        self.overwrite(key, data.into())
    }

    pub fn remove(&mut self, key: Key) -> Result<()> {
        self.set(key, Data::List(Vec::new()))
    }

    /// `set`, for a key that the user has asked to replace whatever it holds.
    pub fn overwrite(&mut self, key: Key, data: Data) -> Result<()> {
        let config = self.config;
        if data.is_empty() {
            return self.delete(key);
        }
        let is_set = |document: &Document<'_>, field: &Pair<'_>| {
            reads_as(&field.value, &data)
                || document.form() == Some(Form::Properties)
                    && field.value.text() == Some(&properties::written(Some(key), &data))
        };
        self.change(key, |document, splicer, fields| {
            let Some((first, others)) = fields.split_first() else {
                return splicer.insert(key, &data, config);
            };
            let mut splices = match first {
                _ if is_set(document, first) => Vec::new(),
                _ if is_only_borrowed(first, key, config) => splicer.insert(key, &data, config),
                _ => splicer.replace(first, &data),
            };
            // Under its other names a list or a status would still count. Other values are outranked.
            for other in others.iter().filter(|other| !other.value.is_blank()) {
                match key.shape() {
                    Shape::Status => splices.extend(splicer.replace(other, &data)),
                    Shape::Words | Shape::Ids => splices.extend(splicer.remove(other)),
                    _ => {}
                }
            }
            splices
        })?;
        self.expect(key, |document| {
            document.fields_for(key, config).next().is_some_and(|field| is_set(document, field))
        })
    }

    fn delete(&mut self, key: Key) -> Result<()> {
        if self.document().in_text.fields.iter().any(|field| field.key == key) && key.is_edge() {
            self.map_ids(key, |_| None, &[])?;
        }
        // One at a time, since in some forms a field's lines depend on its neighbours.
        for _ in 0..self.document().fields_for(key, self.config).len() {
            let document = self.document();
            let Some(field) = document.fields_for(key, self.config).next() else { break };
            let splices = self.splicer(&document, key).remove(field);
            self.text = self.spliced(&document, key, splices)?;
        }
        self.expect(key, |document| document.fields_for(key, self.config).next().is_none())
    }

    /// Adds an item to the end of a list, such as a line to the log.
    pub fn push(&mut self, key: Key, item: Data) -> Result<()> {
        let (config, mut before) = (self.config, 0);
        self.change(key, |_, splicer, fields| match fields.first() {
            Some(field) => {
                before = field.value.items().len();
                splicer.append(field, std::slice::from_ref(&item))
            }
            None => splicer.insert(key, &Data::List(vec![item.clone()]), config),
        })?;
        self.expect(key, |document| {
            let field = document.fields_for(key, config).next();
            let items = field.map_or(&[][..], |field| field.value.items());
            items.len() == before + 1 && reads_as(&items[before], &item)
        })
    }

    /// Keys that only the old text gave are kept, so that a new body revives nothing.
    pub fn set_body(&mut self, body: &str) {
        let document = self.document();
        let given = crate::record::find(None, body, self.config).fields;
        let mut kept = String::new();
        for field in &document.in_text.fields {
            let line = match field.key {
                Key::DependsOn => format!("Depends on: {}\n\n", lists::link_to(&field.id())),
                Key::Supersedes => format!("Supersedes: {}\n\n", lists::link_to(&field.id())),
                Key::SupersededBy => format!("Superseded by: {}\n\n", lists::link_to(&field.id())),
                Key::Status => format!("{}: {}\n\n", self.config.field(Key::Status), field.value),
                _ => format!("{}: {}\n\n", field.label, field.value),
            };
            if given.iter().all(|new| new.key != field.key) && !kept.contains(&line) {
                kept.push_str(&line);
            }
        }
        let body = body.trim_start_matches(['\r', '\n']);
        let body = match body.split_once('\n') {
            _ if kept.is_empty() => body.to_owned(),
            Some((title, rest)) if title.starts_with("# ") => {
                format!("{title}\n\n{kept}{}", rest.trim_start_matches(['\r', '\n']))
            }
            _ => kept + body,
        };
        self.text.truncate(document.split.body);
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push_str(self.newline);
        }
        self.text.push_str(&laid_out_body(&body, self.newline));
    }

    pub(super) fn document(&self) -> Document<'_> {
        Document::read(&self.text, self.config)
    }

    pub(super) fn splicer<'d>(
        &self,
        document: &'d Document<'d>,
        key: Key,
    ) -> Box<dyn Splicing + 'd> {
        let newline = self.newline;
        match document.form().unwrap_or(self.config.notes.metadata) {
            Form::Yaml => Box::new(YamlSplicer { document, newline }),
            Form::Toml => Box::new(TomlSplicer { document, newline }),
            Form::Properties => Box::new(PropertySplicer { document, newline, key }),
        }
    }

    fn change(
        &mut self,
        key: Key,
        plan: impl FnOnce(&Document<'_>, &dyn Splicing, &[&Pair<'_>]) -> Vec<Splice>,
    ) -> Result<()> {
        let document = Document::parse(&self.text);
        let fields: Vec<_> = document.fields_for(key, self.config).collect();
        self.refuse_repeats(&fields)?;
        let splices = plan(&document, &*self.splicer(&document, key), &fields);
        self.text = self.spliced(&document, key, splices)?;
        Ok(())
    }

    pub(super) fn refuse_repeats(&self, fields: &[&Pair<'_>]) -> Result<()> {
        match fields.windows(2).find(|pair| Key::same_name(&pair[0].key, &pair[1].key)) {
            Some(pair) => Err(self
                .refusal(pair[1].key_span.start, &format!("`{}` is given twice", pair[1].key))
                .help("keep one")),
            None => Ok(()),
        }
    }

    /// Applies the splices, and checks that every key other than `key` still reads as it did.
    pub(super) fn spliced(
        &self,
        before: &Document<'_>,
        key: Key,
        splices: Vec<Splice>,
    ) -> Result<String> {
        let text = applied(before.text, splices).ok_or_else(|| self.too_intricate(key))?;
        let after = Document::parse(&text);
        if after.split.front.len() > super::MAX_FRONTMATTER_BYTES {
            return Err(self
                .refusal(0, "its frontmatter would be larger than 256 KiB")
                .help("move the bulk of it into the body"));
        }
        let (old, new) =
            (other_fields(before, key, self.config), other_fields(&after, key, self.config));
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

    pub(super) fn expect(&self, key: Key, holds: impl FnOnce(&Document<'_>) -> bool) -> Result<()> {
        if holds(&self.document()) { Ok(()) } else { Err(self.too_intricate(key)) }
    }

    pub(super) fn too_intricate(&self, key: Key) -> Error {
        let at = self.document().span_of(key, self.config).start;
        self.refusal(
            at,
            &format!("`{}` cannot be written without disturbing the rest", self.config.field(key)),
        )
        .help("write each key on lines of its own, with no YAML anchor or TOML table header")
    }

    pub(super) fn refusal(&self, at: usize, why: &str) -> Error {
        let added =
            if self.text.starts_with(&self.added_fences) { self.added_fences.len() } else { 0 };
        let line = 1 + self.text.bytes().take(at).skip(added).filter(|byte| *byte == b'\n').count();
        Error::new(format!("{}:{line}: left alone, because {why}", self.path))
    }
}

/// `None` where two splices overlap.
pub(super) fn applied(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut changed, mut copied) = (String::with_capacity(text.len() + 256), 0);
    for (range, replacement) in splices {
        changed.push_str(text.get(copied..range.start)?);
        changed.push_str(&replacement);
        copied = range.end;
    }
    Some(changed + text.get(copied..)?)
}

/// Every field but those of a key. A map that holds one of those is replaced by its other pairs.
fn other_fields<'d, 'a>(
    document: &'d Document<'a>,
    key: Key,
    config: &Config,
) -> Vec<&'d Pair<'a>> {
    let own: Vec<_> = document.fields_for(key, config).collect();
    let is_own = |field: &Pair<'_>| own.iter().any(|own| own.key_span == field.key_span);
    let mut others = Vec::new();
    for field in document.fields.iter().filter(|field| !is_own(field)) {
        let holds_key = |name: &String| {
            name.split_once('.').is_some_and(|(outer, _)| Key::same_name(outer, &field.key))
        };
        if config.names(key).iter().any(holds_key) {
            others.extend(field.value.pairs().iter().filter(|pair| !is_own(pair)));
        } else {
            others.push(field);
        }
    }
    others
}

/// Whether a field stands in for a key that the note lacks, and means more than that key: `created`
/// read as both dates, or a list of sources with their details. The key then gets a line of its own.
fn is_only_borrowed(field: &Pair<'_>, key: Key, config: &Config) -> bool {
    let is_shared = config.keys_named(&field.key).count() != 1;
    let is_detailed = field.value.items().iter().any(|item| !item.pairs().is_empty());
    let is_outranked =
        matches!(key.shape(), Shape::Text | Shape::Date | Shape::Prose | Shape::Type);
    let is_first_name =
        config.field(key).ends_with(&*field.key) || Key::same_name(&field.key, config.field(key));
    is_outranked && (is_shared || is_detailed) && !is_first_name
}

fn reads_as(node: &Node<'_>, data: &Data) -> bool {
    let written = data.inline(false);
    yaml::parse(&written, 0..written.len()).is_ok_and(|expected| expected.says_the_same(node))
}
