//! From a file to an `Entry`, with a fault for each thing that could not be taken as it is.

mod claim;
mod key_lines;
mod notes;
mod record;
mod values;

use std::ops::Range;

pub use self::notes::{names_nothing, status_in};
use super::yaml::{Node, Pair, Value};
use super::{Document, MAX_ENTRY_BYTES, body, encoding, near_miss, secret};
use crate::model::{AsRecord, Config, DateSource, Entry, Fault, Form, Id, Key, Links, Rule};

pub fn read(path: &str, bytes: &[u8], config: &Config) -> Entry {
    if bytes.len() > MAX_ENTRY_BYTES {
        return oversized(path);
    }
    let decoded = encoding::decode(bytes);
    let document = Document::read(&decoded.text, config);
    let mut reader = Reader::new(path, &document, config);
    if let Some(at) = decoded.damaged_at {
        reader.fault(
            Rule::Unreadable,
            at..at,
            "the file is not UTF-8 text from here on",
            "save it as UTF-8",
        );
    }
    match body::conflict_marker(document.text) {
        Some(span) => {
            // The file holds two versions of the claim, and nothing says which one is meant.
            reader.entry.is_validity_unread = true;
            reader.fault(
                Rule::ConflictMarker,
                span,
                "a merge conflict is left in this file",
                "keep one side and delete the markers; indent a marker that is only an example",
            );
        }
        None => reader.entry.faults.extend(document.broken.clone()),
    }
    reader.keys(&document);
    reader.path();
    reader.unread_metadata(&document);
    reader.entry.faults.extend(secret::find(document.text).into_iter().map(Fault::from));
    reader.required_keys(&document);
    reader.date_order(&document);
    reader.finish(&document)
}

/// Only what a note itself says of its id, status, dates and edges, which is far quicker to read.
pub fn read_keys(text: &str, config: &Config) -> Entry {
    let document = Document::read(text, config);
    let mut reader = Reader::new("", &document, config);
    reader.keys(&document);
    reader.entry
}

/// The same for a file of YAML that lies beside a note.
pub fn read_keys_file(bytes: &[u8], config: &Config) -> Entry {
    read_keys(&super::fences::as_frontmatter(&encoding::text_of(bytes)), config)
}

pub fn oversized(path: &str) -> Entry {
    unreadable(
        path,
        "the file is larger than 4 MiB",
        "split it, or name it under `exclude` in strata.toml",
    )
}

/// An entry of which only the name is known. It still answers to its id.
pub fn unreadable(path: &str, problem: &str, help: &str) -> Entry {
    let faults = [Fault::new(Rule::Unreadable, 0..0, problem, help)].into_iter().collect();
    let entry = Entry { path: path.into(), faults, ..Entry::default() };
    Entry { id: Id::new(entry.stem()), title: entry.stem().into(), ..entry }
}

struct Reader<'c> {
    config: &'c Config,
    form: Form,
    entry: Entry,
    /// A bit for each key that has a value.
    seen: u64,
}

impl<'c> Reader<'c> {
    fn new(path: &str, document: &Document<'_>, config: &'c Config) -> Self {
        let is_linked_as_file = config.notes.links != Links::Ids;
        let entry = Entry { path: path.into(), is_linked_as_file, ..Entry::default() };
        Self { config, form: document.split.form, entry, seen: 0 }
    }

    fn keys(&mut self, document: &Document<'_>) {
        for field in &document.fields {
            self.field(field, document);
        }
        self.keys_with_several_names(document);
        self.text_fields(document);
        self.marks_of_an_end(document);
    }

    fn fault(
        &mut self,
        rule: Rule,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.entry.faults.push(Fault::new(rule, span, message, help));
    }

    fn has(&self, key: Key) -> bool {
        self.seen & (1 << key as u8) != 0
    }

    fn mark_seen(&mut self, key: Key) {
        self.seen |= 1 << key as u8;
    }

    fn key(&mut self, key: Key, field: &Pair<'_>, is_repeat: bool) {
        if is_repeat {
            let message = format!("`{}` is given twice", self.config.field(key));
            self.fault(Rule::DuplicateKey, field.key_span.clone(), message, "keep one");
        }
        self.mark_seen(key);
        let faults_before = self.entry.faults.len();
        self.value(key, &field.value);
        let says_when_it_holds = matches!(key, Key::ValidFrom | Key::ValidTo | Key::SupersededBy);
        if says_when_it_holds && self.entry.faults.len() > faults_before {
            self.entry.is_validity_unread = true;
        }
    }

    fn field(&mut self, field: &Pair<'_>, document: &Document<'_>) {
        let (config, mut is_known) = (self.config, false);
        for key in config.keys_named(&field.key) {
            is_known = true;
            if !field.value.is_blank() && !config.has_several_names(key) {
                self.key(key, field, self.has(key));
            }
        }
        self.cut_by_comment(field, document);
        if !is_known && let Some(meant) = near_miss::of(&field.key, config) {
            let message = format!("`{}` is not read: it is not a key of Strata's", field.key);
            let help = format!(
                "did you mean `{meant}`? To keep this name, map it under [fields] in strata.toml"
            );
            self.fault(Rule::NearMissKey, field.key_span.clone(), message, help);
        } else if !is_known
            && let Some(key) = Key::named(&field.key)
            && !config.is_set_aside(key)
            && document.fields_for(key, config).next().is_none()
        {
            // Beside the store's own name for it, the usual name is the user's for something else.
            let theirs = config.field(key);
            let message = format!("`{}` is not read: this store calls it `{theirs}`", field.key);
            self.fault(
                Rule::NearMissKey,
                field.key_span.clone(),
                message,
                format!("write `{theirs}`"),
            );
        }
    }

    fn required_keys(&mut self, document: &Document<'_>) {
        let is_unread = document.fields.is_empty() && document.broken.is_some();
        for (key, example) in Key::REQUIRED {
            let is_dated_later = matches!(key, Key::ValidFrom | Key::Recorded)
                && self.config.takes_dates_from(DateSource::Git);
            if self.has(key) || is_unread || is_dated_later {
                continue;
            }
            let name = self.config.field(key);
            if let Some(default) = self.config.default_for(key) {
                self.value(key, &Node::inline(document.start(), Value::Text(default.into())));
                // A default is not the note's own word.
                if key == Key::Status && self.entry.record.is_some() {
                    self.entry.as_record_mut().status_word = "".into();
                    self.entry.record.take_if(|record| **record == AsRecord::default());
                }
            } else if document.has_frontmatter() {
                let help = format!(
                    "add `{name}: {example}`, or set a default under [defaults] in strata.toml"
                );
                self.fault(
                    Rule::MissingKey,
                    document.start(),
                    format!("`{name}` is missing"),
                    help,
                );
            } else if self.entry.faults.iter().all(|fault| fault.rule != Rule::InvalidFrontmatter) {
                let help = "run `strata adopt` to read notes as they are, start it with keys between \
                    two `---` lines, or name it under `exclude` in strata.toml";
                self.fault(Rule::InvalidFrontmatter, 0..0, "the file has no frontmatter", help);
            }
        }
    }

    fn date_order(&mut self, document: &Document<'_>) {
        let Entry { valid_from, valid_to, recorded, closed, .. } = self.entry;
        for (first, last, dates) in [
            (Key::ValidFrom, Key::ValidTo, valid_from.zip(valid_to)),
            (Key::Recorded, Key::Closed, recorded.zip(closed)),
        ] {
            let instant = |key| {
                let text = document.fields_for(key, self.config).next()?.value.text()?;
                chrono::DateTime::parse_from_rfc3339(text.trim()).ok()
            };
            let Some((start, end)) = dates.filter(|(start, end)| end < start) else { continue };
            // A later moment in another zone may show an earlier day.
            if instant(first).zip(instant(last)).is_some_and(|(start, end)| start <= end) {
                let day = if last == Key::ValidTo {
                    &mut self.entry.valid_to
                } else {
                    &mut self.entry.closed
                };
                *day = Some(start);
            } else {
                let message = format!(
                    "`{}` ({end}) is before `{}` ({start})",
                    self.config.field(last),
                    self.config.field(first)
                );
                self.fault(
                    Rule::DateOrder,
                    document.span_of(last, self.config),
                    message,
                    "correct one of the two",
                );
            }
        }
    }

    fn finish(self, document: &Document<'_>) -> Entry {
        let mut entry = self.entry;
        entry.has_own_id = !entry.id.as_str().is_empty();
        if !entry.has_own_id {
            entry.id = Id::new(entry.stem());
        }
        claim::complete(&mut entry, document, self.config);
        entry.cites = super::citations::cited_names(&entry.title, document.body()).into();
        static KEY_OR_VERSION: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let key = r"[a-z0-9]\.[a-z][\w-]*\.[a-z]|_[A-Z0-9]+=";
            let version = r"(?i)\b(node|bun|python|go|rust|msrv|php|ruby)(\.?js|lang|c)?\b(?u:[ -~≥\u{a0}]){0,16}[0-9]";
            regex::Regex::new(&format!("(?-u){key}|{version}")).expect("a valid pattern")
        });
        let has_mark = |text: &str| {
            memchr::memchr2(b'`', b'/', text.as_bytes()).is_some()
                || text.contains("](")
                || text.contains("ADR")
                || KEY_OR_VERSION.is_match(text)
        };
        entry.may_name_code = has_mark(&entry.title) || has_mark(document.body());
        entry.pins.sort_by(|a, b| a.premise.cmp(&b.premise));
        if entry.faults.iter().any(|fault| fault.rule == Rule::Secret) {
            mask_secrets(&mut entry);
        }
        entry
    }
}

/// Masks all that is only ever shown. The fingerprints stay those of the words in the file.
fn mask_secrets(entry: &mut Entry) {
    let Entry { title, source, tags, aliases, subject, owner, log, faults, record, .. } = entry;
    let mut texts = vec![title];
    texts.extend(source.iter_mut().chain(tags).chain(aliases));
    texts.extend(subject.as_deref_mut().into_iter().chain(owner.as_deref_mut()));
    texts.extend(log.iter_mut().flat_map(|line| [&mut line.by, &mut line.why]));
    texts.extend(record.iter_mut().flat_map(|record| &mut record.doubts).map(|(_, words)| words));
    for text in texts {
        *text = secret::mask(text).into();
    }
    for fault in faults {
        fault.message = secret::mask(&fault.message).into();
    }
}

impl Document<'_> {
    /// Whether one of its values can be read as this key's.
    pub fn can_read(&self, key: Key, value: &Node<'_>, config: &Config) -> bool {
        let mut reader = Reader::new("", self, config);
        reader.value(key, value);
        reader.entry.faults.is_empty()
    }
}
