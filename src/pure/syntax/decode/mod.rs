//! From a file to an `Entry`, with a fault for each thing that could not be taken as it is.

mod record;
mod values;

use std::ops::Range;

use super::yaml::{Node, Pair, Value};
use super::{Document, MAX_ENTRY_BYTES, body, encoding, near_miss, secret};
use crate::pure::model::prose::one_line;
use crate::pure::model::{Config, Entry, Fault, Fingerprint, Id, Key, Rule};

pub fn read(path: &str, bytes: &[u8], config: &Config) -> Entry {
    if bytes.len() > MAX_ENTRY_BYTES {
        return oversized(path);
    }
    let decoded = encoding::decode(bytes);
    let document = Document::parse(&decoded.text);
    let mut reader =
        Reader { config, entry: Entry { path: path.into(), ..Entry::default() }, seen: 0 };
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
    for field in &document.fields {
        reader.field(field, &document);
    }
    reader.entry.faults.extend(secret::find(document.text).into_iter().map(Fault::from));
    reader.required_keys(&document);
    reader.date_order(&document);
    reader.finish(&document)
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
    Entry {
        path: path.into(),
        id: stem(path),
        title: stem(path).as_str().into(),
        faults,
        ..Entry::default()
    }
}

fn stem(path: &str) -> Id {
    let name = path.rsplit('/').next().unwrap_or(path);
    Id::new(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

struct Reader<'c> {
    config: &'c Config,
    entry: Entry,
    /// A bit for each key that has a value.
    seen: u64,
}

impl Reader<'_> {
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

    fn field(&mut self, field: &Pair<'_>, document: &Document<'_>) {
        let (config, mut is_known) = (self.config, false);
        for key in config.keys_named(&field.key) {
            is_known = true;
            if field.value.is_blank() {
                continue;
            }
            if self.has(key) {
                self.fault(
                    Rule::DuplicateKey,
                    field.key_span.clone(),
                    format!("`{}` is given twice", config.field(key)),
                    "keep one",
                );
            }
            self.seen |= 1 << key as u8;
            let faults_before = self.entry.faults.len();
            self.value(key, &field.value);
            let says_when_it_holds =
                matches!(key, Key::ValidFrom | Key::ValidTo | Key::SupersededBy);
            if says_when_it_holds && self.entry.faults.len() > faults_before {
                self.entry.is_validity_unread = true;
            }
        }
        if !is_known && let Some(meant) = near_miss::of(&field.key, config) {
            let message = format!("`{}` is not read: it is not a key of Strata's", field.key);
            let help = format!(
                "did you mean `{meant}`? To keep this name, map it under [fields] in strata.toml"
            );
            self.fault(Rule::NearMissKey, field.key_span.clone(), message, help);
        } else if !is_known
            && let Some(key) = Key::named(&field.key)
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
            if self.has(key) || is_unread {
                continue;
            }
            let name = self.config.field(key);
            if let Some(default) = self.config.default_for(key) {
                self.value(key, &Node::inline(document.start(), Value::Text(default.into())));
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
                let help = "start it with keys between two `---` lines, or name it under `exclude` in strata.toml";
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
            if let Some((start, end)) = dates.filter(|(start, end)| end < start) {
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
        if entry.id.as_str().is_empty() {
            entry.id = stem(&entry.path);
        }
        if entry.title.is_empty() {
            entry.title = body::first_heading(document.body()).unwrap_or_default().into();
        }
        // Before the title falls back on the id, so that a rename edits no claim.
        entry.fingerprint = Fingerprint::of(&entry.title, document.body());
        if entry.title.is_empty() {
            entry.title = entry.id.as_str().into();
        } else if entry.title.contains('\n') {
            entry.title = one_line(&entry.title).into();
        }
        entry.pins.sort_by(|a, b| a.premise.cmp(&b.premise));
        entry.cites = super::citations::cited_names(&entry.title, document.body()).into();
        entry.links = document.links().into_iter().map(|(id, _)| id).collect();
        entry
    }
}
