//! What changed under an `edited` or `code` flag, since the entry was pinned.

use std::time::Duration;

use serde::Serialize;
use similar::TextDiff;

use super::past::{Past, Question, sighting};
use crate::pure::anchor::Sighting;
use crate::pure::model::{Anchor, Lines};
use crate::pure::syntax::{self, body_of, text_of};
use crate::world::ops::View;

const MOST_LINES: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    /// The premise's id, or the anchor as it is written.
    pub of: String,
    /// Where anchored code now lies, if anywhere.
    pub now_at: Option<String>,
    /// Unified. `None` where what was pinned was never committed.
    pub diff: Option<String>,
}

impl Diff {
    pub(super) fn of<'v>(view: &View, past: &Past<'v>, question: &Question<'v>) -> Option<Self> {
        let before = past.before(question);
        match *question {
            Question::Edit(premise, _) => {
                let claim = |path: &str, bytes: &[u8]| {
                    format!(
                        "{}\n\n{}\n",
                        syntax::read(path, bytes, &view.config).title,
                        body_of(bytes)
                    )
                };
                let now = claim(&view.corpus[premise].path, &view.bytes(premise).ok()?);
                let diff = before.map(|(path, bytes)| unified(&claim(path, bytes), &now));
                Some(Self { of: view.corpus[premise].id.to_string(), now_at: None, diff })
            }
            Question::Code(pin, place) => {
                let at = |place: &Anchor| {
                    Some(region(&view.own_files().bytes(&place.path).ok()?, place.lines))
                };
                let diff = before.and_then(|(path, bytes)| match sighting(pin, path, bytes) {
                    Sighting::Same(lines) => Some(unified(
                        &region(bytes, lines),
                        &place.and_then(at).unwrap_or_default(),
                    )),
                    _ => None,
                });
                Some(Self {
                    of: pin.anchor.to_string(),
                    now_at: place.map(Anchor::to_string),
                    diff,
                })
            }
            _ => None,
        }
    }
}

fn region(bytes: &[u8], lines: Option<Lines>) -> String {
    let is_within =
        |number: &u32| lines.is_none_or(|lines| (lines.first..=lines.last).contains(number));
    let text = text_of(bytes);
    (1..)
        .zip(text.lines())
        .filter(|(number, _)| is_within(number))
        .flat_map(|(_, line)| [line, "\n"])
        .collect()
}

fn unified(old: &str, new: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let text = diff.unified_diff().context_radius(2).to_string();
    let cut = text.lines().nth(MOST_LINES).map(|_| "…\n");
    text.split_inclusive('\n').take(MOST_LINES).chain(cut).collect()
}
