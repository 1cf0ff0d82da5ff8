//! What a note says outside its usual keys: under other names, in its text, and by where it lies.

use super::Reader;
use crate::error::Result;
use crate::model::{Act, Config, Date, DateSource, Id, Key, Rule, Shape, Status};
use crate::syntax::Document;
use crate::syntax::text_fields::{self, TextField};
use crate::syntax::yaml::{Node, Pair, Value};

/// The status in a key's value, which may be a link or a tag, or have a remark if the store allows.
pub fn status_in(text: &str, config: &Config) -> Result<Status> {
    config.status(text).or_else(|unknown| {
        let words = match config.notes.text_fields {
            true => text_fields::statuses(text),
            false => vec![text.trim_matches(['[', ']', '#'])],
        };
        let statuses: Result<Vec<_>> = words.iter().map(|word| config.status(word)).collect();
        statuses.ok().and_then(|statuses| statuses.into_iter().max()).ok_or(unknown)
    })
}

impl Reader<'_> {
    /// Lists are joined and the gravest status counts. Otherwise the first name with a value does.
    pub(super) fn keys_with_several_names(&mut self, document: &Document<'_>) {
        let config = self.config;
        for key in config.keys_with_several_names() {
            let takes_all = matches!(key.shape(), Shape::Status | Shape::Words | Shape::Ids);
            let mut previous: Option<&Pair<'_>> = None;
            for field in document.fields_for(key, config).filter(|field| !field.value.is_blank()) {
                let is_repeat = previous.is_some_and(|last| Key::same_name(&last.key, &field.key));
                if previous.is_none() || is_repeat || takes_all {
                    self.key(key, field, is_repeat);
                    previous = Some(field);
                }
            }
        }
    }

    pub(super) fn text_fields(&mut self, document: &Document<'_>) {
        add_edges(&mut self.entry.depends_on, Key::DependsOn, document);
        add_edges(&mut self.entry.supersedes, Key::Supersedes, document);
        add_edges(&mut self.entry.superseded_by, Key::SupersededBy, document);
        let has_status_key = self.has(Key::Status);
        for &TextField { key, value, .. } in &document.text_fields {
            let is_outranked = match key {
                Key::Status => has_status_key && self.config.status(value).is_err(),
                _ => key.shape() == Shape::Date && self.has(key),
            };
            if is_outranked {
                continue;
            }
            self.mark_seen(key);
            match key {
                Key::DependsOn | Key::Supersedes | Key::SupersededBy => {}
                _ => {
                    let span = text_fields::place(document.text, value);
                    self.value(key, &Node::inline(span, Value::Text(value.into())));
                }
            }
        }
    }

    /// The status and type that its folder gives a note, and the date that its name does.
    pub(super) fn path(&mut self) {
        let (config, path) = (self.config, self.entry.path.clone());
        if let Some(word) = config.folder_value(&path, Key::Status) {
            let status = config.status(word).ok();
            // People move a note to `rejected/` and leave its status as it was.
            let is_buried = status.is_some_and(|status| !status.is_live()) && !self.was_reopened();
            self.entry.is_buried_by_folder = is_buried;
            if is_buried || !self.has(Key::Status) {
                self.entry.status = self.entry.status.max(status);
                self.mark_seen(Key::Status);
            }
        }
        if let Some(kind) = config.folder_value(&path, Key::Type).filter(|_| !self.has(Key::Type)) {
            self.entry.kind = Config::fold_type(kind);
            self.mark_seen(Key::Type);
        }
        if config.takes_dates_from(DateSource::FileName)
            && let Some(date) = Date::in_path(&path)
        {
            if !self.has(Key::ValidFrom) {
                self.entry.valid_from = Some(date);
            }
            if !self.has(Key::Recorded) {
                self.entry.recorded = Some(date);
            }
            self.mark_seen(Key::ValidFrom);
            self.mark_seen(Key::Recorded);
        }
    }

    fn was_reopened(&self) -> bool {
        let last =
            self.entry.log.iter().rfind(|line| line.act.is_burial() || line.act == Act::Reopen);
        last.is_some_and(|line| line.act == Act::Reopen)
    }

    /// Reports a status or an edge that stands where it is not read. If that says that the note
    /// has ended, and nothing that is read says otherwise, the note is not served as true.
    pub(super) fn unread_metadata(&mut self, document: &Document<'_>) {
        // The body of an ingested page is somebody else's text.
        if self.entry.seal.is_some() {
            return;
        }
        let (config, body) = (self.config, document.body());
        let has_default_status =
            !self.has(Key::Status) && config.default_for(Key::Status).is_some();
        if has_default_status && !config.notes.text_fields {
            let says_it_ended = |field: &TextField<'_>| {
                let status =
                    config.status(field.value).ok().or(Status::usually_meant_by(field.value));
                field.key == Key::SupersededBy
                    || field.key == Key::Status && status.is_some_and(|status| !status.is_live())
            };
            if let Some(field) = text_fields::find(body, config).into_iter().find(says_it_ended) {
                self.entry.is_validity_unread = true;
                return self.fault(
                    Rule::UnreadText,
                    text_fields::place(document.text, field.value),
                    "this says that the note has ended, but a status is not read from here",
                    "give it in the first frontmatter, or run `strata adopt` to read such lines",
                );
            }
        }
        if !document.has_frontmatter() || !body.trim_start().starts_with(['-', '+']) {
            return;
        }
        let second = Document::parse(body);
        for key in [Key::Status, Key::ValidTo, Key::SupersededBy, Key::Supersedes, Key::DependsOn] {
            let is_read = document.text_fields.iter().any(|field| field.key == key);
            let Some(field) = second.fields_for(key, config).next().filter(|_| !is_read) else {
                continue;
            };
            let offset = document.split.body;
            let says_when_it_holds = !matches!(key, Key::Supersedes | Key::DependsOn);
            self.entry.is_validity_unread |= says_when_it_holds && has_default_status;
            self.fault(
                Rule::UnreadText,
                offset + field.key_span.start..offset + field.key_span.end,
                format!("`{}` is not read: it is in a second block of frontmatter", field.key),
                "move it into the first block",
            );
        }
    }

    /// YAML takes everything after ` #` for a comment, even in `Run pump #2` or `tags: #soil`.
    pub(super) fn cut_by_comment(&mut self, field: &Pair<'_>, document: &Document<'_>) {
        let (text, value) = (document.text, &field.value.span);
        let Some(rest) = text.get(value.end.max(field.key_span.end)..) else { return };
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let Some(comment) = rest.strip_prefix(" #").filter(|_| document.is_yaml()) else { return };
        let is_closed = text[value.clone()].starts_with(['"', '\'', '[', '{']);
        let is_prose_or_list = self.config.keys_named(&field.key).any(|key| {
            key == Key::Title || matches!(key.shape(), Shape::Prose | Shape::Words | Shape::Ids)
        });
        if is_prose_or_list && !is_closed && comment.starts_with(char::is_alphanumeric) {
            let comment = text_fields::place(text, comment.lines().next().unwrap_or(comment));
            self.fault(
                Rule::UnreadText,
                comment.start - 1..comment.end,
                format!("the end of `{}` is not read: YAML takes ` #` for a comment", field.key),
                "put the value in quotes, or a space after the `#` if it is a comment",
            );
        }
    }
}

/// Adds those that the text gives. A write to the frontmatter may have repeated one of them.
fn add_edges(ids: &mut thin_vec::ThinVec<Id>, key: Key, document: &Document<'_>) {
    if document.text_fields.is_empty() {
        return;
    }
    let mut seen: foldhash::HashSet<Id> = ids.iter().cloned().collect();
    for field in document.text_fields.iter().filter(|field| field.key == key) {
        let id = Id::from_link(field.value);
        if seen.insert(id.clone()) {
            ids.push(id);
        }
    }
}
