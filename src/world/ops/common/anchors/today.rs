//! An entry's anchored code as it is today, for `show`.

use serde::Serialize;

use super::{CodeChange, pins};
use crate::pure::anchor::{Area, Excerpt, Fate};
use crate::pure::corpus::Ix;
use crate::pure::model::prose::excerpt;
use crate::pure::model::{Anchor, CodePin, Lines, Part, Text};
use crate::world::ops::View;
use crate::world::store::code::Codebase;

/// Enough to check a claim against, and little enough for an agent's context.
const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub struct CodeToday {
    /// As it is written.
    pub anchor: Text,
    pub state: CodeState,
    /// Where the code lies today, with its lines if it is part of a file.
    pub now_at: Option<String>,
    /// The first of those lines, or for a pattern the first that match.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CodeState {
    Unchanged,
    /// Nothing watches it until `sweep --pin`.
    Unpinned,
    #[serde(untagged)]
    Changed(CodeChange),
}

impl View {
    /// Empty for an entry that has ended, whose code is no longer followed.
    pub fn code_today(&self, ix: Ix) -> Vec<CodeToday> {
        let (entry, scope) = (&self.corpus[ix], self.corpus.scope_of(ix));
        if entry.anchors.is_empty() || self.corpus.has_ended(ix) {
            return Vec::new();
        }
        let codebase = self.codebase_of(ix);
        let mut all = Vec::new();
        for anchor in &entry.anchors {
            let pin = pins(entry).find(|pin| pin.anchor == *anchor);
            let (state, place) = match pin.and_then(|pin| Some((pin, self.fates[scope].get(pin)?)))
            {
                None => (CodeState::Unpinned, None),
                Some((_, Fate::Same(now))) => (CodeState::Unchanged, Some(now)),
                Some((pin, fate)) => {
                    (CodeState::Changed(CodeChange::of(pin, fate.place())), fate.place())
                }
            };
            let (now_at, text) =
                pin.zip(place).map(|(pin, place)| quote(&codebase, pin, place)).unzip();
            all.push(CodeToday { anchor: anchor.clone(), state, now_at, text: text.flatten() });
        }
        all
    }
}

/// Where some code lies, and its text. A whole file or folder is not quoted.
fn quote(codebase: &Codebase<'_>, pin: &CodePin, place: &Anchor) -> (String, Option<String>) {
    if place.part == Part::Whole {
        return (place.to_string(), None);
    }
    if pin.print.is_area {
        return (place.to_string(), matching_lines(codebase, place));
    }
    let bytes = codebase.read_path(&place.path).unwrap_or_default();
    let Some(Excerpt { lines: Some(lines), text }) =
        Excerpt::each(&[place], &place.path, &bytes).pop().flatten()
    else {
        return (place.to_string(), None);
    };
    let shown = text.lines().map(|line| line[..line.floor_char_boundary(LONGEST_LINE)].to_owned());
    (at_lines(&place.path, lines), Some(first_lines(shown)))
}

fn matching_lines(codebase: &Codebase<'_>, place: &Anchor) -> Option<String> {
    let area = Area::new(place).ok()?;
    let mut lines = Vec::new();
    for (file, _) in codebase.shares(&area).iter().filter(|(_, share)| share.tokens > 0) {
        for (number, line) in area.matching_lines(&codebase.read(file)?) {
            let line = excerpt(&String::from_utf8_lossy(line), LONGEST_LINE);
            lines.push(format!("{}:{number}: {line}", file.path));
        }
        if lines.len() > MOST_LINES {
            break;
        }
    }
    Some(first_lines(lines.into_iter()))
}

fn at_lines(path: &str, lines: Lines) -> String {
    Anchor { path: path.into(), part: Part::Lines(lines) }.to_string()
}

fn first_lines(mut lines: impl Iterator<Item = String>) -> String {
    let mut text: String = lines.by_ref().take(MOST_LINES).map(|line| line + "\n").collect();
    if lines.next().is_some() {
        text.push_str("…\n");
    }
    text
}
