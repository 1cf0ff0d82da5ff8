//! A three-way merge of one entry, key by key, so that two branches' judgments never conflict.
//!
//! What people wrote is merged by lines, and conflicts as it would in Git. Where two judgments
//! disagree the graver one stands, and the log keeps both.

mod cut;
mod rules;
#[cfg(test)]
mod tests;

use similar::TextMerge;

use self::cut::Cut;
use self::rules::Rules;
use super::{Data, Document, Editor, encoding};
use crate::pure::model::{Act, Config, Entry, Key};

pub struct Merged {
    pub bytes: Vec<u8>,
    pub is_conflicted: bool,
}

/// `None` where a version is not text.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8], config: &Config) -> Option<Merged> {
    let decoded = [base, ours, theirs].map(encoding::decode);
    if decoded.iter().any(|version| version.damaged_at.is_some()) {
        return None;
    }
    let texts = decoded.each_ref().map(|version| &*version.text);
    let documents = texts.map(Document::parse);
    let by_key = || {
        let [base, ours, theirs] = documents.each_ref().map(Cut::of);
        let mut out = Output::default();
        out.entry([&base?, &ours?, &theirs?], config);
        (out.is_conflicted || Document::parse(&out.text).broken.is_none()).then_some(out)
    };
    let out = by_key().unwrap_or_else(|| {
        let mut out = Output::default();
        out.lines(texts);
        out
    });
    let bytes = decoded[1].encoding.encode(&out.text);
    let bytes = stamped_if_unjudged([base, ours, theirs], &bytes, config).unwrap_or(bytes);
    Some(Merged { bytes, is_conflicted: out.is_conflicted })
}

/// One side reworded the claim while the other judged the old words against premises that the
/// first never saw. The merge would join the new words to the new pins, which nobody has judged.
fn stamped_if_unjudged(versions: [&[u8]; 3], merged: &[u8], config: &Config) -> Option<Vec<u8>> {
    let [base, ours, theirs] = versions.map(|bytes| super::read("", bytes, config));
    let result = super::read("", merged, config);
    let is_unjudged = |writer: &Entry, judge: &Entry| {
        let has_judged =
            judge.log.iter().any(|line| line.act == Act::Holds && !base.log.contains(line));
        has_judged && judge.fingerprint != result.fingerprint && writer.pins != result.pins
    };
    let mut editor = Editor::open("", merged, config)
        .ok()
        .filter(|_| is_unjudged(&ours, &theirs) || is_unjudged(&theirs, &ours))?;
    editor.set(Key::NeedsReview, Data::True).ok()?;
    editor.finish().ok()
}

#[derive(Default)]
struct Output {
    text: String,
    is_conflicted: bool,
}

impl Output {
    fn lines(&mut self, [base, ours, theirs]: [&str; 3]) {
        let mut merge = TextMerge::from_lines(base, ours, theirs);
        self.is_conflicted |= merge.is_conflicted();
        self.text.push_str(&merge.labels("base", "ours", "theirs").to_string());
    }

    fn entry(&mut self, versions: [&Cut<'_>; 3], config: &Config) {
        let [_, ours, theirs] = versions;
        let rules = Rules::new(ours, theirs, config);
        self.lines(versions.map(|cut| cut.opening));
        for name in key_order(ours, theirs, config) {
            let fields = versions.map(|cut| cut.field(name));
            let texts @ [base, ours, theirs] =
                fields.map(|field| field.map_or("", |field| field.text));
            let is_contested = ours != base && theirs != base && ours != theirs;
            let key = config.keys_named(name).next().filter(|_| is_contested);
            match key.and_then(|key| rules.settle(key, fields)) {
                Some(settled) => self.text.push_str(&settled),
                None => self.lines(texts),
            }
        }
        self.lines(versions.map(|cut| cut.rest));
    }
}

/// Our keys, with each that only they have after its neighbour in their file.
fn key_order<'a>(ours: &Cut<'a>, theirs: &Cut<'a>, config: &Config) -> Vec<&'a str> {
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
