//! A three-way merge of one entry, key by key, so that two branches' judgments never conflict.
//!
//! What people wrote is merged by lines, and conflicts as it would in Git. Where two judgments
//! disagree the graver one stands, and the log keeps both.

mod cut;
mod rules;
#[cfg(test)]
mod tests;
mod unseen;

use similar::{ConflictStyle, TextMerge};

use self::cut::SplitFile;
use self::rules::Rules;
use self::unseen::{is_misjudged, keys_set_anew};
use super::{Data, Document, Editor, encoding};
use crate::model::{Config, Entry, Key};

pub struct Merged {
    pub bytes: Vec<u8>,
    pub is_conflicted: bool,
}

/// How a conflict is written into a file.
#[derive(Clone, Copy)]
pub struct Markers {
    pub size: usize,
    pub shows_base: bool,
}

impl Default for Markers {
    fn default() -> Self {
        Self { size: 7, shows_base: false }
    }
}

/// Merges the base, our version and theirs. `None` where one of them is not text.
pub fn merge(versions: [&[u8]; 3], config: &Config, markers: Markers) -> Option<Merged> {
    let decoded = versions.map(encoding::decode);
    if decoded.iter().any(|version| version.damaged_at.is_some()) {
        return None;
    }
    let texts = decoded.each_ref().map(|version| &*version.text);
    let entries = versions.map(|bytes| super::read("", bytes, config));
    let out = merge_by_key(texts, &entries, config, markers).unwrap_or_else(|| {
        let mut out = Output { markers, ..Output::default() };
        out.lines(texts);
        out
    });
    let bytes = decoded[1].encoding.encode(&out.text);
    let bytes = stamped_if_misjudged(&entries, &bytes, config).unwrap_or(bytes);
    Some(Merged { bytes, is_conflicted: out.is_conflicted })
}

/// `None` where a version cannot be cut into keys, or the result would not be YAML.
fn merge_by_key(
    texts: [&str; 3],
    entries: &[Entry; 3],
    config: &Config,
    markers: Markers,
) -> Option<Output> {
    let documents = texts.map(Document::parse);
    let [base, ours, theirs] = documents.each_ref().map(SplitFile::of);
    let mut out = Output { markers, ..Output::default() };
    out.entry([&base?, &ours?, &theirs?], entries, config);
    (out.is_conflicted || Document::parse(&out.text).broken.is_none()).then_some(out)
}

fn stamped_if_misjudged(entries: &[Entry; 3], merged: &[u8], config: &Config) -> Option<Vec<u8>> {
    let [base, ours, theirs] = entries;
    let result = super::read("", merged, config);
    if !is_misjudged(base, ours, theirs, &result) && !is_misjudged(base, theirs, ours, &result) {
        return None;
    }
    let mut editor = Editor::open("", merged, config).ok()?;
    editor.set(Key::NeedsReview, Data::True).ok()?;
    editor.finish().ok()
}

#[derive(Default)]
struct Output {
    text: String,
    is_conflicted: bool,
    markers: Markers,
}

impl Output {
    fn lines(&mut self, [base, ours, theirs]: [&str; 3]) {
        let mut merge = TextMerge::from_lines(base, ours, theirs);
        self.is_conflicted |= merge.is_conflicted();
        if self.markers.shows_base {
            merge.conflict_style(ConflictStyle::Diff3);
        }
        merge.conflict_marker_size(self.markers.size).labels("base", "ours", "theirs");
        self.text.push_str(&merge.to_string());
    }

    fn entry(&mut self, versions: [&SplitFile<'_>; 3], entries: &[Entry; 3], config: &Config) {
        let [_, our_cut, their_cut] = versions;
        let rules = Rules::new(our_cut, their_cut, config);
        let set_by_us = keys_set_anew(&entries[0], &entries[1], &entries[2]);
        let set_by_them = keys_set_anew(&entries[0], &entries[2], &entries[1]);

        self.lines(versions.map(|cut| cut.opening));
        for name in key_order(our_cut, their_cut, config) {
            let key = config.keys_named(name).next();
            let mut fields = versions.map(|cut| cut.field(name));
            let [mut base, ours, theirs] = fields.map(|field| field.map_or("", |field| field.text));
            // A side that has set a key back to what the base had has changed it all the same.
            let is_set_back = key.is_some_and(|key| {
                ours == base && set_by_us.contains(&key)
                    || theirs == base && set_by_them.contains(&key)
            });
            if is_set_back {
                (fields[0], base) = (None, "");
            }
            let is_contested = ours != base && theirs != base && ours != theirs;
            match key.filter(|_| is_contested).and_then(|key| rules.settle(key, fields)) {
                Some(settled) => self.text.push_str(&settled),
                None => self.lines([base, ours, theirs]),
            }
        }
        self.lines(versions.map(|cut| cut.rest));
    }
}

/// Our keys, with each that only they have after its neighbour in their file.
fn key_order<'a>(ours: &SplitFile<'a>, theirs: &SplitFile<'a>, config: &Config) -> Vec<&'a str> {
    let mut names: Vec<_> = ours.names().collect();
    // A stamp stays the first line.
    let mut next = usize::from(names.first() == Some(&config.field(Key::NeedsReview)));
    for name in theirs.names() {
        let at = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.insert(next, name);
            next
        });
        next = at + 1;
    }
    names
}
