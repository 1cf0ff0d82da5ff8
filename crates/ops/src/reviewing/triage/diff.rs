//! What changed under a flag since the entry was pinned, and in which commit.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Serialize;
use strata_code::anchor::{Area, Excerpt, Pinned};
use strata_code::codebase::{Codebase, Content, File};
use strata_code::git::Commit;
use strata_core::corpus::Ix;
use strata_core::model::CodeChange;
use strata_core::model::{Anchor, CodePin, Part, Run};
use strata_core::sweep::Drifted;
use strata_core::syntax::{self, body_of, secret};

use super::past::{Before, Past};
use super::question::Question;
use super::replacement::{Deleted, Passage, Replacements};
use crate::View;
use crate::common::line_diff;
use crate::store::Disclosure;

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    /// The premise's id, or the anchor as it is written.
    pub of: String,
    pub change: CodeChange,
    /// Where anchored code now lies, if anywhere.
    pub now_at: Option<String>,
    /// The commit that made the change. `None` while it is not committed, or cannot be told.
    pub commit: Option<Commit>,
    /// Unified, or a line that says why it is not shown. `None` where what was pinned was never
    /// committed.
    pub diff: Option<String>,
    /// What `diff` cannot show: the code that seems to have taken the place of deleted code, or
    /// today's code where there is no `diff`.
    pub replaced_by: Option<Passage>,
    /// Whether either ends early. That of an entry reviewed by itself never does.
    pub is_cut: bool,
}

impl Diff {
    /// Whether some of the change cannot be shown, as where Git ignores the file.
    pub fn is_withheld(&self) -> bool {
        let code_today = self.replaced_by.as_ref().map(|code| &code.text);
        // Each line of a diff starts with a sign or a space, so no code can pass for such a notice.
        let is_notice = |line: &str| line.starts_with("(not shown");
        self.diff.as_ref().or(code_today).is_none_or(|text| text.lines().any(is_notice))
    }

    pub fn cut_to(&mut self, lines: usize) {
        for text in self.diff.iter_mut().chain(self.replaced_by.as_mut().map(|it| &mut it.text)) {
            let kept: usize = text.split_inclusive('\n').take(lines).map(str::len).sum();
            if kept < text.len() {
                text.replace_range(kept.., "…\n");
                self.is_cut = true;
            }
        }
    }
}

/// Makes the diffs of a whole queue, and reads each version of a file only once for that.
pub struct Differ<'a, 'v> {
    pub codebase: &'a Codebase,
    pub view: &'v View,
    pub past: &'a Past<'v>,
    pub disclosure: Disclosure<'v>,
}

impl<'v> Differ<'_, 'v> {
    /// The diff behind each question that has one, with at most `most_lines` in each.
    pub fn diffs(
        &self,
        questions: &[Question<'v>],
        most_lines: usize,
    ) -> HashMap<Question<'v>, Diff> {
        let mut diffs = HashMap::default();
        let mut of_code = Vec::new();
        for &question in questions {
            match question {
                Question::Edit(entry, _) => {
                    diffs.extend(self.of_claim(question, entry).map(|diff| (question, diff)))
                }
                Question::Code(drifted) if drifted.pin.print.is_area => {
                    diffs.insert(
                        question,
                        self.of_code(drifted, self.area_text(question, &drifted.pin)),
                    );
                }
                Question::Code(drifted) => of_code.push(drifted),
                Question::Claim(_) | Question::Status(_) | Question::Stamp(_) => {}
            }
        }
        diffs.values_mut().for_each(|diff| diff.cut_to(most_lines));

        let old_places = of_code.iter().map(|drifted| {
            let before = self.past.before(&Question::Code(drifted))?;
            Some((before.object.as_str(), &before.place))
        });
        let old = quote_each(&self.disclosure, old_places, |blob, path| self.read_blob(blob, path));
        let new_places = of_code.iter().map(|drifted| Some(("", drifted.fate.place()?)));
        let new = quote_each(&self.disclosure, new_places, |_, path| self.codebase.read_path(path));

        let replacements = Replacements::new(self.codebase, &self.disclosure);
        for ((drifted, old), new) in of_code.into_iter().zip(old).zip(new) {
            let replaced_by = match (drifted.fate.place(), &old, &new) {
                (None, Some(Ok(_)), _) => self.replacement(drifted, &replacements),
                (Some(place), None, Some(Ok(text))) => {
                    Some(Passage { at: place.to_string(), text: text.clone() })
                }
                _ => None,
            };
            let text = old.map(|old| shown_diff(old, new.unwrap_or(Ok(String::new()))));
            let mut diff = Diff { replaced_by, ..self.of_code(drifted, text) };
            diff.cut_to(most_lines);
            diffs.insert(Question::Code(drifted), diff);
        }
        diffs
    }

    fn replacement(&self, lost: &'v Drifted, replacements: &Replacements<'_>) -> Option<Passage> {
        let question = Question::Code(lost);
        let Before { place, object } = self.past.before(&question)?;
        let bytes = self.read_blob(object, &place.path)?;
        replacements.find(&Deleted {
            path: &place.path,
            file: &self.disclosure.text(&place.path, &bytes).ok()?,
            lines: Excerpt::each(&[place], &place.path, &bytes).pop()??.lines,
            commit: self.past.culprit(&question).map(|commit| commit.hash.as_str()),
        })
    }

    fn read_blob(&self, hash: &str, path: &str) -> Option<Vec<u8>> {
        self.codebase.read(&File::new(path, Content::InGit(hash.parse().ok()?))).ok()
    }

    fn of_code(&self, drifted: &'v Drifted, diff: Option<String>) -> Diff {
        Diff {
            of: drifted.pin.anchor.to_string(),
            change: drifted.change.unwrap_or(CodeChange::Edited),
            now_at: drifted.fate.place().map(Anchor::to_string),
            commit: self.past.culprit(&Question::Code(drifted)).cloned(),
            diff,
            replaced_by: None,
            is_cut: false,
        }
    }

    fn of_claim(&self, question: Question<'v>, ix: Ix) -> Option<Diff> {
        let (view, entry) = (self.view, &self.view.corpus[ix]);
        let words = |path: &str, bytes: &[u8]| {
            format!("{}\n\n{}\n", syntax::read(path, bytes, &view.config).title, body_of(bytes))
        };
        let new = format!("{}\n\n{}\n", entry.title, view.body(ix));
        let old = self.past.before(&question).and_then(|before| {
            Some(words(&before.place.path, &self.read_blob(&before.object, &before.place.path)?))
        });
        Some(Diff {
            of: entry.id.to_string(),
            change: CodeChange::Edited,
            now_at: None,
            commit: self.past.culprit(&question).cloned(),
            diff: old.map(|old| unified(&old, &new)),
            replaced_by: None,
            is_cut: false,
        })
    }

    /// The diff of each file of an area whose share of the print has changed, under its path.
    fn area_text(&self, question: Question<'v>, pin: &CodePin) -> Option<String> {
        let area = Area::hashed(&Pinned::of(pin)?.anchor, pin.print.hashing).ok()?;
        let commit = self.past.before(&question)?.object.parse().ok()?;
        let then = self.codebase.at(self.codebase.repo()?.at(commit).ok()?, Some(commit));
        let sides = [&then, self.codebase];
        let shares = sides.map(|side| {
            let shares = side.shares(&area).into_iter();
            shares
                .map(|(file, share)| (file.path.clone(), (file, share)))
                .collect::<BTreeMap<_, _>>()
        });

        let mut text = String::new();
        for path in shares.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
            let share =
                |side: usize| shares[side].get(path).map_or(Run::default(), |(_, share)| *share);
            if share(0) == share(1) {
                continue;
            }
            let [old, new] = [0, 1].map(|side| {
                let bytes =
                    shares[side].get(path).and_then(|(file, _)| sides[side].read(file).ok());
                let bytes = bytes.unwrap_or_default();
                self.disclosure.text(path, &bytes).map(|text| watched_text(&area, &bytes, text))
            });
            text += &format!("--- a/{path}\n+++ b/{path}\n{}", shown_diff(old, new));
        }
        Some(text)
    }
}

/// The part of a file's `text` that an area watches.
fn watched_text(area: &Area, bytes: &[u8], text: String) -> String {
    if area.anchor.part == Part::Whole {
        return text;
    }
    area.quote_matches(bytes, &text).into_iter().flat_map(|(_, line)| [line, "\n"]).collect()
}

/// Some code, or a line that says why it is not shown.
type Quote = Result<String, String>;

/// The text at each place, in the version of its file that goes with it.
fn quote_each<'a>(
    disclosure: &Disclosure<'_>,
    places: impl Iterator<Item = Option<(&'a str, &'a Anchor)>>,
    read: impl Fn(&str, &str) -> Option<Vec<u8>>,
) -> Vec<Option<Quote>> {
    let mut by_file: HashMap<_, (Vec<usize>, Vec<&Anchor>)> = HashMap::default();
    let mut quotes = Vec::new();
    for (nth, place) in places.enumerate() {
        quotes.push(None);
        if let Some((version, anchor)) = place {
            let (numbers, anchors) = by_file.entry((version, anchor.path.as_str())).or_default();
            numbers.push(nth);
            anchors.push(anchor);
        }
    }
    for ((version, path), (numbers, anchors)) in by_file {
        let Some(bytes) = read(version, path) else { continue };
        let text = disclosure.text(path, &bytes);
        let lines: Vec<&str> = text.iter().flat_map(|text| text.lines()).collect();
        for (nth, excerpt) in numbers.into_iter().zip(Excerpt::each(&anchors, path, &bytes)) {
            quotes[nth] = match &text {
                Ok(_) => excerpt.map(|excerpt| Ok(excerpt.quote(&lines))),
                Err(why_not) => Some(Err(why_not.clone())),
            };
        }
    }
    quotes
}

fn shown_diff(old: Quote, new: Quote) -> String {
    let has_a_mask = |text: &str| text.contains(secret::MASK_OPENING);
    match (old, new) {
        (Err(why_not), _) | (_, Err(why_not)) => why_not,
        // The lines within a private key are left blank.
        (Ok(old), Ok(new))
            if old.lines().eq(new.lines()) && (has_a_mask(&old) || old.trim().is_empty()) =>
        {
            "(not shown, because only a secret has changed)\n".into()
        }
        (Ok(old), Ok(new)) if has_a_mask(&old) && has_a_mask(&new) => {
            unified(&old, &new) + "(not shown: whether a secret has changed too)\n"
        }
        (Ok(old), Ok(new)) => unified(&old, &new),
    }
}

fn unified(old: &str, new: &str) -> String {
    line_diff::hunks(old, new).concat()
}
