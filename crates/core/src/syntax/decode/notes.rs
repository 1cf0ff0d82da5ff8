//! What a note says outside its usual keys: under other names, in its text, and by where it lies.

use thin_vec::ThinVec;

use super::Reader;
use crate::model::prose::excerpt;
use crate::model::{Config, Date, DateSource, Ending, Entry, Id, Key, Rule, Shape, Stage, Status};
use crate::record::{self, Found, TextField};
use crate::syntax::Document;
use crate::syntax::yaml::{Node, Pair};
use crate::text::{is_one_of, place};

/// Where a store reads no keys from the text, this much of it is searched for word of an end.
const OPENING_BYTES: usize = 2_000;

/// The status in a key's value, which may be a link or a tag, or have a remark if the store allows.
pub fn status_in(text: &str, config: &Config) -> Option<Status> {
    let mut reader = Reader::new("", &Document::parse(""), config);
    reader.status_from(text, 0..0);
    reader.entry.status
}

/// Whether an item under a key for edges says that there is none.
pub fn names_nothing(key: Key, item: &str, config: &Config) -> bool {
    // An id such as `no-retries` only starts like "no".
    let is_phrase = !item.starts_with('[')
        && (!item.contains(['-', '_'])
            || item.contains(' ')
            || item.len() == 1
            || item.contains(['X', 'N']));
    let is_adopted = config.notes.links != crate::model::Links::Ids;
    (is_adopted || key != Key::DependsOn) && is_phrase && record::is_placeholder(item)
}

impl Reader<'_> {
    pub(super) fn status(&mut self, node: &Node<'_>) {
        if let Some(text) = self.single(Key::Status, node) {
            self.status_from(text, node.span.clone());
        }
    }

    fn status_from(&mut self, text: &str, span: std::ops::Range<usize>) {
        let config = self.config;
        let bare = text.trim_matches(['[', ']', '#']);
        if let Some(word) = [text, bare].into_iter().find(|word| config.meaning(word).is_some()) {
            return self.status_word(word, span);
        }
        let found = if config.notes.text_fields {
            record::in_status(text, config)
        } else {
            Found::default()
        };
        let mut words = found.fields.iter().filter(|field| field.key == Key::Status).peekable();
        if words.peek().is_none()
            && !found.stands_in_part
            && !found.fields.iter().any(|field| field.key == Key::SupersededBy)
        {
            return self.status_word(text, span);
        }
        for field in words {
            // "Inactive (superseded by 9)" is clear whatever "Inactive" means.
            if config.meaning(field.value).is_some() || found.fields.len() == 1 {
                self.status_word(field.value, span.clone());
            }
        }
        self.take_edges_and_doubts(&found, true);
    }

    fn status_word(&mut self, word: &str, span: std::ops::Range<usize>) {
        let node = Node::inline(span, crate::syntax::yaml::Value::Null);
        let status = self.accepted(Rule::UnknownStatus, &node, self.config.status(word));
        if self.entry.is_linked_as_file
            && (status > self.entry.status || self.entry.as_record().status_word.is_empty())
        {
            self.entry.as_record_mut().status_word = excerpt(word, 60).into();
        }
        // A merge can leave two statuses. The one further from settled is the safer to serve.
        self.entry.status = status.max(self.entry.status);
    }

    /// A key for edges. A template leaves `none` in one, and a person may add "(in part)".
    pub(super) fn edges(
        &mut self,
        key: Key,
        node: &Node<'_>,
        field: fn(&mut Entry) -> &mut ThinVec<Id>,
    ) {
        let (config, mut ids, mut partial) = (self.config, Vec::new(), Vec::new());
        let may_be_partial = self.entry.is_linked_as_file && key != Key::DependsOn;
        self.items(key, node, |item| match item.rsplit_once(" (") {
            _ if names_nothing(key, item, config) => {}
            Some((name, remark)) if may_be_partial && record::is_narrowed(remark) => {
                partial.push(Id::from_link(name))
            }
            _ => ids.push(Id::from_link(item)),
        });
        field(&mut self.entry).extend(ids);
        for id in partial {
            let record = self.entry.as_record_mut();
            match key {
                Key::Supersedes => record.doubted.push((Ending::InPart, id)),
                _ => record
                    .doubts
                    .push((Ending::InPart, format!("superseded in part by {id}").into())),
            }
        }
    }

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
        let has_status_key = self.has(Key::Status);
        for &TextField { key, value, .. } in &document.in_text.fields {
            match key {
                Key::Status if has_status_key && self.config.meaning(value).is_none() => continue,
                Key::Status => self.status_word(value, place(document.text, value)),
                Key::ValidFrom | Key::Recorded => {
                    let Some(date) = Date::parse(value).ok().filter(|_| !self.has(key)) else {
                        continue;
                    };
                    let Entry { valid_from, recorded, .. } = &mut self.entry;
                    *if key == Key::Recorded { recorded } else { valid_from } = Some(date);
                }
                _ => {}
            }
            self.mark_seen(key);
        }
        self.take_edges_and_doubts(&document.in_text, false);
        if let Some(line) = document.in_text.stray_ending.clone().filter(|_| !has_status_key) {
            self.entry.as_record_mut().doubts.push((Ending::Perhaps, line));
        }
    }

    fn take_edges_and_doubts(&mut self, found: &Found<'_>, are_all_loose: bool) {
        let mut seen = foldhash::HashSet::default();
        for field in found.fields.iter().filter(|field| field.key.is_edge()) {
            if seen.is_empty() {
                // A write to the frontmatter may have repeated one of them.
                let in_keys =
                    |key: Key| self.entry.ids(key).iter().map(move |id| (key, id.clone()));
                seen.extend(
                    [Key::DependsOn, Key::Supersedes, Key::SupersededBy]
                        .into_iter()
                        .flat_map(in_keys),
                );
            }
            let id = field.id();
            if !seen.insert((field.key, id.clone())) {
                continue;
            }
            if field.is_loose || are_all_loose {
                self.entry.as_record_mut().loose_edges.push(id.clone());
            }
            match field.key {
                // A record whose status is still a template's list was never accepted.
                Key::Supersedes if found.has_choices && self.entry.status.is_none() => {
                    self.entry.as_record_mut().doubted.push((Ending::Perhaps, id))
                }
                Key::Supersedes => self.entry.supersedes.push(id),
                Key::SupersededBy => self.entry.superseded_by.push(id),
                _ => self.entry.depends_on.push(id),
            }
        }
        if found.stands_in_part && self.entry.status.is_none() {
            self.status_word(Status::Settled.name(), 0..0);
            self.mark_seen(Key::Status);
        }
        if !found.doubts.is_empty() || !found.doubted.is_empty() {
            let record = self.entry.as_record_mut();
            record.doubts.extend(found.doubts.iter().cloned());
            record.doubted.extend(found.doubted.iter().cloned());
        }
    }

    /// A key such as `deprecated: true` may be about the note, or about the thing that it describes.
    pub(super) fn marks_of_an_end(&mut self, document: &Document<'_>) {
        if !self.entry.is_linked_as_file {
            return;
        }
        for field in &document.fields {
            let is_set = field
                .value
                .text()
                .is_some_and(|text| is_one_of(text, "true, yes") || Date::parse(text).is_ok());
            let is_an_end =
                |word: &&str| Stage::meant_by(word).is_some_and(|it| !it.status().is_live());
            let is_outcome = is_one_of(&field.key, "implementation, outcome, resolution, result")
                && self.config.keys_named(&field.key).next().is_none();
            let words = match field.value.text().filter(is_an_end) {
                Some(word) if is_outcome => format!("its keys say `{}: {word}`", field.key),
                _ if is_set && is_an_end(&&*field.key) => format!("its keys say `{}`", field.key),
                _ => continue,
            };
            self.entry.as_record_mut().doubts.push((Ending::Perhaps, words.into()));
        }
    }

    /// The status and type that its folder gives a note, and the date that its name does.
    pub(super) fn path(&mut self) {
        let (config, path) = (self.config, self.entry.path.clone());
        if let Some(word) = config.folder_value(&path, Key::Status)
            && let Some(status) = config.meaning(word)
        {
            self.entry.take_status_from("its folder", word, status, self.has(Key::Status));
            self.entry.is_buried_by_folder = !status.is_live() && self.entry.status >= Some(status);
            self.mark_seen(Key::Status);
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
        let faults_before = self.entry.faults.len();
        if document.has_frontmatter() && body.trim_start().starts_with(['-', '+']) {
            self.second_frontmatter(document, has_default_status);
        }
        if !config.notes.text_fields
            && self.entry.faults.len() == faults_before
            && self.entry.status.is_none_or(Status::is_live)
            && !self.entry.tells_of_the_past()
        {
            self.unread_ending(document, has_default_status);
        }
    }

    fn second_frontmatter(&mut self, document: &Document<'_>, has_default_status: bool) {
        let (config, second) = (self.config, Document::parse(document.body()));
        for key in [Key::Status, Key::ValidTo, Key::SupersededBy, Key::Supersedes, Key::DependsOn] {
            let is_read = document.in_text.fields.iter().any(|field| field.key == key);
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

    /// Where the text is not read for keys, word of an end there outranks only a default.
    fn unread_ending(&mut self, document: &Document<'_>, has_default_status: bool) {
        let reach = if has_default_status { usize::MAX } else { OPENING_BYTES };
        let settings = record::labels::usual_settings;
        if !has_default_status
            && !record::may_tell_of_an_end(
                &document.body()[..document.body().floor_char_boundary(reach)],
            )
        {
            return;
        }
        let Found { fields, mut doubts, stray_ending, .. } =
            document.find_in_text(reach, settings());
        doubts.extend(
            stray_ending.filter(|_| has_default_status).map(|line| (Ending::Perhaps, line)),
        );
        let says_it_ended = |field: &&TextField<'_>| {
            let status = self.config.meaning(field.value).or(settings().meaning(field.value));
            field.key == Key::SupersededBy
                || field.key == Key::Status && status.is_some_and(|status| !status.is_live())
        };
        match fields.iter().find(says_it_ended) {
            Some(field) if has_default_status => {
                self.entry.is_validity_unread = true;
                self.fault(
                    Rule::UnreadText,
                    place(document.text, field.value),
                    "this says that the note has ended, but a status is not read from here",
                    "give it in the first frontmatter, or run `strata adopt` to read such lines",
                );
            }
            Some(field) => doubts.push((Ending::Perhaps, excerpt(field.line, 100).into())),
            None => {}
        }
        if !doubts.is_empty() {
            self.entry.as_record_mut().doubts.extend(doubts);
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
            let comment = place(text, comment.lines().next().unwrap_or(comment));
            self.fault(
                Rule::UnreadText,
                comment.start - 1..comment.end,
                format!("the end of `{}` is not read: YAML takes ` #` for a comment", field.key),
                "put the value in quotes, or a space after the `#` if it is a comment",
            );
        }
    }
}
