//! Moving judgments out of an entry's file, and back into it.

use std::sync::Arc;

use super::file::line_data;
use super::{Pending, Swap, apply_in_order, is_buried, log_hash};
use crate::error::Result;
use crate::model::{Act, Config, Entry, Key, Pin};
use crate::syntax::{self, Data, Document, Editor, text_of};

/// An entry's file with its pending judgments written into it.
pub fn take_in(
    path: &str,
    bytes: &[u8],
    judgments: &[Arc<Pending>],
    config: &Config,
) -> Result<Vec<u8>> {
    let stored = syntax::read(path, bytes, config);
    let whole = with(judgments, &stored);
    let mut editor = Editor::open(path, bytes, config)?;
    if whole.depends_on != stored.depends_on {
        // A successor takes the place of a dropped premise, so that it is spelled the same way.
        let Swap { dropped, added } = Swap::between(&stored.depends_on, &whole.depends_on);
        let fate = |id: &_| match dropped.iter().position(|old| old == id) {
            Some(nth) => added.get(nth).cloned(),
            None => Some(id.clone()),
        };
        editor.map_ids(Key::DependsOn, fate, added.get(dropped.len()..).unwrap_or_default())?;
    }
    if whole.anchors != stored.anchors {
        editor.set(Key::Anchors, Data::list(&whole.anchors))?;
    }
    if whole.pins != stored.pins {
        editor.set(Key::Pins, Data::pins(&whole.pins))?;
    }
    if whole.code_pins != stored.code_pins {
        editor.set(Key::CodePins, Data::code_pins(&whole.code_pins))?;
    }
    copy_stamp_and_review_date(&stored, &whole, &mut editor)?;
    for judgment in judgments.iter().filter(|judgment| !judgment.is_in(&stored)) {
        for line in &judgment.written_lines {
            editor.push(Key::Log, line.clone())?;
        }
    }
    editor.finish()
}

/// An edit to an entry, in a form that merges with any other branch's judgment of it.
pub struct Parted {
    /// The entry's file. Only its stamp and its `review_by` can differ from what they were.
    pub entry: Vec<u8>,
    /// The name and the text of a new pending judgment, if the edit made one.
    pub judgment: Option<(String, String)>,
}

/// Parts the edit from `old` to `new`, of which `new` has taken in the `earlier` judgments. `None`
/// where the edit does more than stamp the entry or judge that it holds.
///
/// `must_keep_stamp` is asked only if the judgment removes a stamp.
pub fn part(
    path: &str,
    [old, new]: [&[u8]; 2],
    earlier: &[Arc<Pending>],
    must_keep_stamp: impl FnOnce() -> bool,
    config: &Config,
) -> Option<Parted> {
    let stored = syntax::read(path, old, config);
    let (before, after) = (with(earlier, &stored), syntax::read(path, new, config));
    let new_lines = after.log.strip_prefix(&before.log[..])?;
    if !new_lines.iter().all(|line| matches!(line.act, Act::Holds | Act::Flagged))
        || new_lines.is_empty() && before.stamped == after.stamped
    {
        return None;
    }
    let spends_stamp = stored.stamped && before.stamped && !after.stamped && must_keep_stamp();
    let mut editor = Editor::open(path, old, config).ok()?;
    let wanted = Entry { stamped: after.stamped || spends_stamp, ..after.clone() };
    copy_stamp_and_review_date(&before, &wanted, &mut editor).ok()?;
    let mut parted = Parted { entry: editor.finish().ok()?, judgment: None };

    let mut all = earlier.to_vec();
    if !new_lines.is_empty() {
        let text = text_of(new);
        let document = Document::read(&text, config);
        let log = document.fields_for(Key::Log, config).next()?.value.items();
        let highest = earlier.iter().map(|it| it.number).fold(before.log.len(), usize::max);
        let judgment = Pending {
            number: highest.saturating_add(1),
            spends_stamp,
            written_lines: log.get(before.log.len()..)?.iter().map(line_data).collect(),
            ..difference(&before, &after)
        };
        let (name, text) = judgment.to_file();
        all.push(Arc::new(Pending::read(&name, text.as_bytes())?));
        parted.judgment = Some((name, text));
    }
    let read_back = with(&all, &syntax::read(path, &parted.entry, config));
    (comparable(read_back) == comparable(after)).then_some(parted)
}

fn with(judgments: &[Arc<Pending>], stored: &Entry) -> Entry {
    let mut entry = stored.clone();
    apply_in_order(judgments, &mut entry);
    entry
}

fn difference(before: &Entry, after: &Entry) -> Pending {
    let pins = Swap::between(&before.pins, &after.pins);
    let code_pins = Swap::between(&before.code_pins, &after.code_pins);
    let old_prints = code_pins.dropped.iter().map(|pin| pin.print.to_string());
    Pending {
        entry: before.id.clone(),
        entry_path: before.path.clone(),
        after: log_hash(&before.log),
        was_buried: is_buried(before),
        premises: Swap::between(&before.depends_on, &after.depends_on),
        anchors: Swap::between(&before.anchors, &after.anchors),
        old_pins: pins.dropped.iter().map(Pin::value).chain(old_prints).map(Into::into).collect(),
        pins: pins.added,
        code_pins: code_pins.added,
        ..Pending::default()
    }
}

/// Two branches make the same change to these keys, or else truly disagree.
fn copy_stamp_and_review_date(old: &Entry, new: &Entry, editor: &mut Editor<'_>) -> Result<()> {
    match (old.stamped, new.stamped) {
        (false, true) => editor.set(Key::NeedsReview, Data::True)?,
        (true, false) => editor.remove(Key::NeedsReview)?,
        _ => {}
    }
    match new.review_by {
        same if same == old.review_by => Ok(()),
        Some(day) => editor.set(Key::ReviewBy, day),
        None => editor.remove(Key::ReviewBy),
    }
}

/// An entry without what depends on how it is stored, and without pins that nothing reads.
fn comparable(mut entry: Entry) -> Entry {
    entry.faults.clear();
    entry.log.iter_mut().for_each(|line| line.filed_as = None);
    entry.pins.retain(|pin| entry.depends_on.contains(&pin.premise));
    entry.depends_on.sort();
    entry.anchors.sort();
    entry.code_pins.sort_by(|a, b| a.anchor.cmp(&b.anchor));
    entry
}
