//! An entry's anchored code as it is today, for `show`.

use serde::Serialize;
use strata_code::anchor::{Area, Excerpt};
use strata_code::codebase::Codebase;
use strata_core::corpus::Ix;
use strata_core::model::prose::excerpt;
use strata_core::model::{Anchor, CodeChange, CodePin, Fate, Lines, Part, Text};

use crate::View;
use crate::store::Disclosure;

/// Enough to check a claim against, and little enough for an agent's context.
const MAX_LINES: usize = 40;
const MAX_LINES_FOR_A_JUDGE: usize = 200;
const MAX_LINE: usize = 200;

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
    /// This clone cannot tell what has become of it.
    Unchecked,
    #[serde(untagged)]
    Changed(CodeChange),
}

impl View {
    /// Empty for an entry that has ended, whose code is no longer followed.
    pub fn code_today(&self, ix: Ix) -> Vec<CodeToday> {
        let entry = &self.corpus[ix];
        if entry.anchors.is_empty() || self.corpus.has_ended(ix) {
            return Vec::new();
        }
        let codebase = self.project_of(ix).codebase();
        let disclosure = Disclosure::local(self.project_of(ix));
        let mut all = Vec::new();
        for anchor in &entry.anchors {
            let pinned = self.code_of(ix).find(|(pin, _)| pin.anchor == *anchor);
            let state = match pinned {
                None => CodeState::Unpinned,
                Some((_, Fate::Same(_))) => CodeState::Unchanged,
                Some((pin, fate)) => {
                    fate.change(pin).map_or(CodeState::Unchecked, CodeState::Changed)
                }
            };
            let quoted = pinned.and_then(|(pin, fate)| {
                Some(quote(&codebase, &disclosure, pin, fate.place()?, MAX_LINES))
            });
            let (now_at, text) = quoted.unzip();
            all.push(CodeToday { anchor: anchor.clone(), state, now_at, text: text.flatten() });
        }
        all
    }

    /// Those of some anchors that name a part of a file today, each as the anchor and then its code.
    pub fn quote_anchors(&self, anchors: &[String]) -> Vec<String> {
        let (codebase, disclosure) = (self.codebase(), Disclosure::local(self.project()));
        let quoted = |anchor: &str| {
            let (pin, place) = (self.pin_code(&[anchor]).pop()?.ok()?, Anchor::parse(anchor).ok()?);
            let (_, text) = quote(&codebase, &disclosure, &pin, &place, MAX_LINES_FOR_A_JUDGE);
            Some(format!("{anchor}\n{}", text?))
        };
        anchors.iter().filter_map(|anchor| quoted(anchor)).collect()
    }
}

/// Where some code lies, and its text. A whole file or folder is not quoted.
fn quote(
    codebase: &Codebase,
    disclosure: &Disclosure<'_>,
    pin: &CodePin,
    place: &Anchor,
    most_lines: usize,
) -> (String, Option<String>) {
    if place.part == Part::Whole {
        return (place.to_string(), None);
    }
    if pin.print.is_area {
        return (place.to_string(), matching_lines(codebase, disclosure, place));
    }
    let bytes = codebase.read_path(&place.path).unwrap_or_default();
    let Some(excerpt @ Excerpt { lines: Some(lines), .. }) =
        Excerpt::each(&[place], &place.path, &bytes).pop().flatten()
    else {
        return (place.to_string(), None);
    };
    let text = match disclosure.text(&place.path, &bytes) {
        Ok(file) => excerpt.quote(&file.lines().collect::<Vec<_>>()),
        Err(why_not) => why_not,
    };
    let shown = text.lines().map(|line| line[..line.floor_char_boundary(MAX_LINE)].to_owned());
    (at_lines(&place.path, lines), Some(first_lines(shown, most_lines)))
}

fn matching_lines(
    codebase: &Codebase,
    disclosure: &Disclosure<'_>,
    place: &Anchor,
) -> Option<String> {
    let area = Area::new(place).ok()?;
    let mut lines = Vec::new();
    for (file, _) in codebase.shares(&area).iter().filter(|(_, share)| share.tokens > 0) {
        let bytes = codebase.read(file).ok()?;
        match disclosure.text(&file.path, &bytes) {
            Ok(text) => {
                for (number, line) in area.quote_matches(&bytes, &text) {
                    lines.push(format!("{}:{number}: {}", file.path, excerpt(line, MAX_LINE)));
                }
            }
            Err(why_not) => lines.push(why_not.trim_end().into()),
        }
        if lines.len() > MAX_LINES {
            break;
        }
    }
    Some(first_lines(lines.into_iter(), MAX_LINES))
}

fn at_lines(path: &str, lines: Lines) -> String {
    Anchor { path: path.into(), part: Part::Lines(lines) }.to_string()
}

fn first_lines(mut lines: impl Iterator<Item = String>, most: usize) -> String {
    let mut text: String = lines.by_ref().take(most).map(|line| line + "\n").collect();
    if lines.next().is_some() {
        text.push_str("…\n");
    }
    text
}
