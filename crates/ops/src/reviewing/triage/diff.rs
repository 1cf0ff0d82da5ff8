//! What changed under a flag since the entry was pinned, and in which commit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use foldhash::HashMap;
use serde::Serialize;
use similar::TextDiff;
use strata_code::anchor::{Area, Excerpt, Pinned};
use strata_code::git::{Candidates, Checkout, Commit, ObjectId, Repo};
use strata_core::corpus::Ix;
use strata_core::model::{Anchor, CodePin, Part, Run};
use strata_core::syntax::{self, MAX_ENTRY_BYTES, body_of, secret};

use super::past::{Past, shares_most_lines};
use super::question::Question;
use crate::common::anchors::CodeChange;
use crate::store::GitSource;
use crate::store::code::{Audience, Codebase, Disclosure};
use crate::{Context, View};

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
    /// Whether `diff` ends early. That of an entry reviewed by itself never does.
    pub is_cut: bool,
}

impl Diff {
    pub fn cut_to(&mut self, lines: usize) {
        let Some(diff) = &mut self.diff else { return };
        let kept: usize = diff.split_inclusive('\n').take(lines).map(str::len).sum();
        if kept < diff.len() {
            diff.replace_range(kept.., "…\n");
            self.is_cut = true;
        }
    }
}

/// Makes the diffs of a whole queue, and reads each version of a file only once for that.
pub struct Differ<'a, 'v> {
    context: &'a Context,
    view: &'v View,
    past: &'a Past<'v>,
    git: Option<(&'a Repo, Checkout)>,
    disclosure: Disclosure<'a>,
    /// What each commit added, once it is known to have deleted an anchored file.
    added_by: HashMap<ObjectId, Candidates>,
}

impl<'a, 'v> Differ<'a, 'v> {
    pub fn new(
        context: &'a Context,
        view: &'v View,
        past: &'a Past<'v>,
        repo: Option<&'a Repo>,
        audience: Audience,
    ) -> Self {
        let disclosure = Disclosure::new(&context.project, audience);
        let git = repo.map(|repo| (repo, Checkout::new(repo.clone(), &context.project)));
        Self { context, view, past, git, disclosure, added_by: HashMap::default() }
    }

    /// The diff behind each question that has one, with at most `most_lines` in each.
    pub fn diffs(
        &mut self,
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
                Question::Area(pin) => _ = diffs.insert(question, self.of_area(question, pin)),
                Question::Code(pin, now) => {
                    let now = now.cloned().or_else(|| self.renamed_file(question));
                    of_code.push((question, pin, now));
                }
                Question::Claim(_) | Question::Status(_) | Question::Stamp(_) => {}
            }
        }
        diffs.values_mut().for_each(|diff| diff.cut_to(most_lines));

        let old_places = of_code.iter().map(|(question, ..)| {
            let before = self.past.before(question)?;
            Some((before.object.as_str(), &before.place))
        });
        let old = quote_each(&self.disclosure, old_places, |blob, path| {
            self.git.as_ref()?.1.bytes(path, blob.parse().ok()?)
        });
        let codebase = self.view.codebase();
        let new_places = of_code.iter().map(|(_, _, now)| Some(("", now.as_ref()?)));
        let new = quote_each(&self.disclosure, new_places, |_, path| codebase.read_path(path));

        for (((question, pin, now), old), new) in of_code.iter().zip(old).zip(new) {
            let diff = old.map(|old| shown_diff(old, new.unwrap_or(Ok(String::new()))));
            let mut diff =
                self.described(*question, &pin.anchor, CodeChange::of(pin, now.as_ref()), diff);
            diff.now_at = now.as_ref().map(Anchor::to_string);
            diff.cut_to(most_lines);
            diffs.insert(*question, diff);
        }
        diffs
    }

    fn described(
        &self,
        question: Question<'v>,
        of: &str,
        change: CodeChange,
        diff: Option<String>,
    ) -> Diff {
        let commit = self.past.culprit(&question).cloned();
        Diff { of: of.into(), change, now_at: None, commit, diff, is_cut: false }
    }

    fn of_claim(&self, question: Question<'v>, ix: Ix) -> Option<Diff> {
        let (view, entry) = (self.view, &self.view.corpus[ix]);
        let words = |path: &str, bytes: &[u8]| {
            format!("{}\n\n{}\n", syntax::read(path, bytes, &view.config).title, body_of(bytes))
        };
        let new = words(&entry.path, &view.bytes(ix).ok()?);
        let old = self.past.before(&question).and_then(|before| {
            let (repo, _) = self.git.as_ref()?;
            let bytes = repo.blob(before.object.parse().ok()?, MAX_ENTRY_BYTES).ok()??;
            Some(words(&before.place.path, &bytes))
        });
        let diff = old.map(|old| unified(&old, &new));
        Some(self.described(question, entry.id.as_str(), CodeChange::Edited, diff))
    }

    /// A whole file that was both renamed and edited cannot be known by its pin, but the commit that
    /// deleted it shows what it became.
    fn renamed_file(&mut self, question: Question<'v>) -> Option<Anchor> {
        let (repo, _) = self.git.as_ref()?;
        let before =
            self.past.before(&question).filter(|before| before.place.part == Part::Whole)?;
        let commit: ObjectId = self.past.commit(&question)?.hash.parse().ok()?;
        if let std::collections::hash_map::Entry::Vacant(unknown) = self.added_by.entry(commit) {
            let parent = repo.at(*repo.parents(commit).ok()?.first()?).ok()?;
            unknown.insert(repo.only_in(&repo.at(commit).ok()?, &parent).ok()?);
        }
        let old_file = (before.place.path.as_str(), before.object.parse().ok()?);
        let (path, _) =
            self.added_by[&commit].counterpart(repo, old_file, shares_most_lines).ok()??;
        self.view.codebase().read_path(&path).map(|_| Anchor::whole(&path))
    }

    fn of_area(&self, question: Question<'v>, pin: &CodePin) -> Diff {
        let scope_fates = &self.view.fates[0];
        let now = scope_fates.get(pin).and_then(|fate| fate.place());
        let diff = self.area_text(question, pin);
        let mut diff = self.described(question, &pin.anchor, CodeChange::of(pin, now), diff);
        diff.now_at = now.map(Anchor::to_string);
        diff
    }

    /// The diff of each file of an area whose share of the print has changed, under its path.
    fn area_text(&self, question: Question<'v>, pin: &CodePin) -> Option<String> {
        let area = Area::new(&Pinned::of(pin)?.anchor).ok()?;
        let commit = self.past.before(&question)?.object.parse().ok()?;
        let project = &self.context.project;
        let then = GitSource::find(&project.root).ok()?.baseline(commit, project).ok()?;
        let sides = [Codebase::of(&then), self.view.codebase()];
        let shares = sides.each_ref().map(|side| {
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
                let bytes = shares[side].get(path).and_then(|(file, _)| sides[side].read(file));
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
    match (old, new) {
        (Err(why_not), _) | (_, Err(why_not)) => why_not,
        (Ok(old), Ok(new)) if old == new && old.contains(secret::MASK_OPENING) => {
            "(not shown, because only a secret has changed)\n".into()
        }
        (Ok(old), Ok(new)) => unified(&old, &new),
    }
}

fn unified(old: &str, new: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    diff.unified_diff().context_radius(2).to_string()
}
