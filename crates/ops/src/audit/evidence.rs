//! The hunks of a change that bear on a suspect.

use foldhash::HashMap;
use serde::Serialize;
use strata_code::history::{Edit, History};
use strata_code::suspects::Suspect;

use crate::common::line_diff::{self, CONTEXT_LINES};
use crate::store::Disclosure;

const MAX_HUNKS: usize = 3;
/// Of a longer hunk, only the lines that weigh most are shown, with their neighbours.
const MAX_LINES: usize = 20;
const BEST_LINES: usize = 4;
/// In bytes.
const MAX_LINE: usize = 300;

#[derive(PartialEq, Serialize)]
pub struct Evidence {
    pub path: String,
    /// One hunk of a unified diff, or a line in brackets that says what stands in its place.
    pub diff: String,
}

/// Compares the two sides of each edit only once.
pub struct Hunks<'a> {
    history: &'a History<'a>,
    disclosure: &'a Disclosure<'a>,
    by_edit: HashMap<(usize, &'a str), Result<Vec<String>, String>>,
}

impl<'a> Hunks<'a> {
    pub fn new(history: &'a History<'a>, disclosure: &'a Disclosure<'a>) -> Self {
        Self { history, disclosure, by_edit: HashMap::default() }
    }

    /// The weightiest first. There is none where all that the suspect shares is masked.
    pub fn on(&mut self, suspect: &Suspect<'a>) -> Vec<Evidence> {
        let mut weighed: Vec<(f32, &str, String)> = Vec::new();
        for &edit in suspect.edits.iter().take(MAX_HUNKS) {
            let [old, new] = sides(self.history, edit);
            if edit.old.xor(edit.new).is_some() {
                weighed.push((suspect.weight_of(edit.path), edit.path, fate(old, new)));
            }
            let compare = || hunks(self.history, self.disclosure, old, new);
            match self.by_edit.entry((edit.commit, edit.path)).or_insert_with(compare) {
                Ok(hunks) => {
                    for hunk in hunks {
                        let changed = Vec::from_iter(hunk.lines().filter(|it| is_changed(it)));
                        let weight = suspect.weight_of(&changed.join("\n"));
                        if weight > 0.0 {
                            weighed.push((weight, edit.path, shortened(hunk, suspect)));
                        }
                    }
                }
                Err(why_not) => weighed.push((f32::MIN_POSITIVE, edit.path, why_not.clone())),
            }
        }
        weighed.retain(|(weight, ..)| *weight > 0.0);
        weighed.sort_by(|one, other| other.0.total_cmp(&one.0));
        // Both halves of a rename give the same hunks.
        weighed.dedup_by(|one, other| one.2 == other.2);
        let best = weighed.into_iter().take(MAX_HUNKS);
        best.map(|(_, path, diff)| Evidence { path: path.into(), diff }).collect()
    }
}

/// The edits that hold a file's old and new content. They differ if it was renamed.
fn sides<'a>(history: &'a History<'a>, edit: Edit<'a>) -> [Edit<'a>; 2] {
    match history.counterpart(edit) {
        Some(addition) if edit.old.is_some() => [edit, addition],
        Some(deletion) => [deletion, edit],
        None => [edit, edit],
    }
}

fn fate(old: Edit<'_>, new: Edit<'_>) -> String {
    match (old.old, new.new) {
        (None, _) => "(the file is new)\n".into(),
        (_, None) => "(the file was deleted)\n".into(),
        _ => format!("({} was moved to {})\n", old.path, new.path),
    }
}

/// Or else a line that says why they are not shown.
fn hunks(
    history: &History<'_>,
    disclosure: &Disclosure<'_>,
    old: Edit<'_>,
    new: Edit<'_>,
) -> Result<Vec<String>, String> {
    let old = disclosure.text(old.path, &history.bytes(old.path, old.old))?;
    let new = disclosure.text(new.path, &history.bytes(new.path, new.new))?;
    if old.contains('\0') || new.contains('\0') {
        return Ok(Vec::new());
    }
    Ok(line_diff::hunks(&old, &new))
}

fn is_changed(line: &str) -> bool {
    line.starts_with(['-', '+'])
}

/// A hunk with `…` in place of what matters least.
fn shortened(hunk: &str, suspect: &Suspect<'_>) -> String {
    let lines: Vec<&str> = hunk.lines().collect();
    let mut best: Vec<(usize, f32)> = Vec::new();
    if lines.len() > MAX_LINES {
        let changed = lines.iter().enumerate().filter(|(_, line)| is_changed(line));
        best.extend(changed.map(|(place, line)| (place, suspect.weight_of(line))));
        best.sort_by(|one, other| other.1.total_cmp(&one.1));
        best.truncate(BEST_LINES);
    }
    let is_shown = |place: usize| {
        place == 0 || best.is_empty() || best.iter().any(|it| it.0.abs_diff(place) <= CONTEXT_LINES)
    };
    let mut text = String::new();
    for (place, line) in lines.iter().enumerate() {
        if is_shown(place) {
            text += &line[..line.floor_char_boundary(MAX_LINE)];
            text += if line.len() > MAX_LINE { "…\n" } else { "\n" };
        } else if is_shown(place - 1) {
            text += "…\n";
        }
    }
    text
}
