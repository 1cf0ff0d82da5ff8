//! The anchored code in an open file, found again in the text that the editor has.

use std::ops::Range;

use strata_code::anchor::{Area, Excerpt, Pinned, fates_in_own_file, weigh_changes};
use strata_core::corpus::Ix;
use strata_core::model::{Anchor, CodePin, Id, Lines, Part, Text};
use strata_core::model::{CodeChange, Fate};
use strata_core::sweep::Drifted;
use strata_core::sweep::impact;

use super::Workspace;

/// A piece of code that an entry describes.
#[derive(Clone, Debug)]
pub struct AnchoredCode {
    pub id: Id,
    pub title: Text,
    pub is_flagged: bool,
    /// As the entry has it.
    pub anchor: Text,
    /// All its lines. For a whole file, or code that is gone, it is the same as `first_line`.
    pub span: Range<usize>,
    /// Without the indent.
    pub first_line: Range<usize>,
    /// `None` unless it raises a flag.
    pub change: Option<CodeChange>,
    /// What would be flagged if the entry died, nearest first.
    pub resting: Vec<Id>,
    pub(super) entry: Ix,
}

/// One anchor of one entry.
struct Watched<'w> {
    entry: Ix,
    resting: &'w [Ix],
    written: &'w Text,
    /// With the path that its code has moved to, if it has.
    anchor: Anchor,
    /// With what had become of its code when the file was last saved.
    pin: Option<(&'w CodePin, &'w Fate)>,
}

impl Workspace {
    pub fn anchored_code(&self, path: &str) -> Vec<AnchoredCode> {
        let Some(file) = self.open.get(path).filter(|file| file.entry.is_none()) else {
            return Vec::new();
        };
        let mut memo = self.memo.borrow_mut();
        let entries = memo.anchored.entry(path.into()).or_insert_with(|| self.anchored_in(path));

        let mut in_this_file = Vec::new();
        let mut found = Vec::new();
        for watched in self.watched(entries) {
            let is_area = matches!(watched.anchor.part, Part::Pattern(_));
            if watched.anchor.path == path && !is_area {
                in_this_file.push(watched);
            } else {
                found.extend(self.find_area(&watched, path, &file.text));
            }
        }
        found.extend(self.find_in_file(in_this_file, path, &file.text));
        found.sort_by_key(|code| code.span.start);
        found
    }

    fn anchored_in(&self, path: &str) -> Vec<(Ix, Vec<Ix>)> {
        let corpus = &self.saved.corpus;
        let mut anchored = Vec::new();
        for ix in self.saved.anchored_at(&[path.to_owned()]) {
            if !corpus.has_ended(ix) {
                let resting = impact(corpus, ix).iter().map(|reached| reached.entry).collect();
                anchored.push((ix, resting));
            }
        }
        anchored
    }

    fn watched<'w>(&'w self, entries: &'w [(Ix, Vec<Ix>)]) -> Vec<Watched<'w>> {
        let mut all = Vec::new();
        for (entry, resting) in entries {
            for written in &self.saved.corpus[*entry].anchors {
                let Ok(mut anchor) = Anchor::parse(written) else { continue };
                let pin = self.saved.code_of(*entry).find(|(pin, _)| pin.anchor == *written);
                if let Some(now) = pin.and_then(|(_, fate)| fate.place())
                    && now.path != anchor.path
                {
                    anchor = now.clone();
                }
                all.push(Watched { entry: *entry, resting, written, anchor, pin });
            }
        }
        all
    }

    /// The anchors are looked for together, so that the text is not parsed again for each.
    fn find_in_file(&self, watched: Vec<Watched<'_>>, path: &str, text: &str) -> Vec<AnchoredCode> {
        let mut pins = Vec::new();
        for one in &watched {
            pins.extend(
                one.pin.map(|(pin, _)| Pinned { anchor: one.anchor.clone(), print: pin.print }),
            );
        }
        let pins = Vec::from_iter(&pins);
        let mut fates = fates_in_own_file(&pins, path, text.as_bytes());
        weigh_changes(&pins, &mut fates, path, text.as_bytes());

        let mut fates = fates.iter();
        let (mut places, mut changes) = (Vec::new(), Vec::new());
        for one in &watched {
            let now = one.pin.and_then(|(pin, _)| Some((pin, fates.next()?)));
            places.push(now.and_then(|(_, fate)| fate.place()).unwrap_or(&one.anchor));
            let (entry, config) = (&self.saved.corpus[one.entry], &self.saved.config);
            changes.push(now.and_then(|(pin, fate)| Drifted::of(entry, pin, fate, config)?.change));
        }
        let excerpts = Excerpt::each(&places, path, text.as_bytes());

        let mut found = Vec::new();
        for ((one, excerpt), change) in watched.iter().zip(excerpts).zip(changes) {
            let lines = excerpt.and_then(|excerpt| excerpt.lines);
            found.push(self.describe_code(one, text, lines, change));
        }
        found
    }

    /// A pattern is shown on each line that it matches, and a folder at the top of each of its files.
    fn find_area(&self, watched: &Watched<'_>, path: &str, text: &str) -> Vec<AnchoredCode> {
        let Some(area) = Area::new(&watched.anchor).ok().filter(|area| area.holds(path)) else {
            return Vec::new();
        };
        let matching = area.matching_lines(text.as_bytes());
        // A pin covers all the files of an area at once, so once it is saved an edit can no longer
        // be laid to one file of a folder.
        let is_changed = watched.pin.is_some_and(|(pin, saved_fate)| {
            let saved = self.saved.codebase().read_path(path);
            let is_edited = saved.map(|bytes| area.print_of(path, &bytes)).unwrap_or_default()
                != area.print_of(path, text.as_bytes());
            is_edited || saved_fate.change(pin).is_some() && !matching.is_empty()
        });
        let mut change = is_changed.then_some(CodeChange::Edited);

        let mut found = Vec::new();
        for (line, _) in matching {
            let lines = Lines { first: line, last: line };
            found.push(self.describe_code(watched, text, Some(lines), change.take()));
        }
        let is_pattern = matches!(watched.anchor.part, Part::Pattern(_));
        if !is_pattern || change.is_some() {
            found.push(self.describe_code(watched, text, None, change));
        }
        found
    }

    fn describe_code(
        &self,
        watched: &Watched<'_>,
        text: &str,
        lines: Option<Lines>,
        change: Option<CodeChange>,
    ) -> AnchoredCode {
        let corpus = &self.saved.corpus;
        let lines = lines.unwrap_or(Lines { first: 1, last: 1 });
        AnchoredCode {
            id: corpus.name(watched.entry),
            title: corpus[watched.entry].title.clone(),
            is_flagged: change.is_some() || self.saved.flags.needs_review(watched.entry),
            anchor: watched.written.clone(),
            span: span_of_lines(text, lines),
            first_line: without_indent(
                text,
                span_of_lines(text, Lines { last: lines.first, ..lines }),
            ),
            change,
            resting: corpus.names(watched.resting.iter().copied()),
            entry: watched.entry,
        }
    }
}

/// From the start of the first line to the end of the last one's text.
pub(super) fn span_of_lines(text: &str, lines: Lines) -> Range<usize> {
    let length_of = |count: u32| -> usize {
        text.split_inclusive('\n').take(count as usize).map(str::len).sum()
    };
    let start = length_of(lines.first.saturating_sub(1));
    start..start + text[start..length_of(lines.last)].trim_end().len()
}

fn without_indent(text: &str, line: Range<usize>) -> Range<usize> {
    line.end - text[line.clone()].trim_start().len()..line.end
}
