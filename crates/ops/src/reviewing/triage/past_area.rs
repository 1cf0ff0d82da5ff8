//! Finds the commit that changed a folder, a glob or the lines that match a pattern.

use strata_code::anchor::{Area, Pinned};
use strata_code::git::ObjectId;
use strata_core::error::Result;
use strata_core::model::{CodePin, Run};

use super::past::{Answer, Before, History, Remembered};
use crate::store::GitSource;
use crate::store::code::Codebase;

/// An area that was pinned with uncommitted changes is in no commit, so the search has to give up.
const MAX_COMMITS_READ: usize = 1_000;

/// Undoes one commit after another in the area's print, until that is what was pinned. It follows
/// first parents, so a change that came through a merge is put down to the merge.
pub fn answer(
    history: &History<'_>,
    pin: &CodePin,
    remembered: Option<Remembered>,
) -> Result<Answer> {
    let mut answer = Answer::default();
    let Some(area) = Pinned::of(pin).and_then(|pinned| Area::new(&pinned.anchor).ok()) else {
        return Ok(answer);
    };
    let known_from = remembered.as_ref().and_then(Remembered::tip);
    let mut commit = history.tip;
    let mut sum =
        if known_from == Some(commit) { Run::default() } else { sum_at_tip(history, &area)? };

    let mut commits_read = 0;
    while commits_read < MAX_COMMITS_READ {
        if let Some(remembered) = remembered.as_ref().filter(|_| known_from == Some(commit)) {
            remembered.complete(&mut answer);
            break;
        }
        if sum == pin.print.code {
            answer.before = Some(Before { place: area.anchor.clone(), object: commit.to_string() });
            break;
        }
        let Some(&parent) = history.repo.parents(commit)?.first() else { break };
        if let Some(added) = added_by(history, &area, parent, commit)? {
            commits_read += 1;
            if added != Run::default() {
                answer.commit = Some(commit.to_string());
                sum = sum.minus(added);
            }
        }
        commit = parent;
    }
    Ok(answer)
}

fn sum_at_tip(history: &History<'_>, area: &Area) -> Result<Run> {
    let project = &history.context.project;
    let at_tip = GitSource::find(&project.root)?.baseline(history.tip, project)?;
    let shares = Codebase::of(&at_tip).shares(area);
    Ok(shares.into_iter().fold(Run::default(), |sum, (_, share)| sum.plus(share)))
}

/// What a commit added to the area's print, or `None` if it touched none of the area's files.
fn added_by(
    history: &History<'_>,
    area: &Area,
    parent: ObjectId,
    commit: ObjectId,
) -> Result<Option<Run>> {
    let (repo, base) = (history.repo, area.anchor.base());
    let is_code = Codebase::code_test(&history.context.project, base);
    let changes = repo.changes_among(&repo.at(parent)?, &repo.at(commit)?, base, &is_code)?;

    let mut added: Option<Run> = None;
    for change in changes.iter().filter(|change| area.holds(&change.path)) {
        let share = |blob: Option<ObjectId>| {
            let Some(blob) = blob else { return Run::default() };
            let bytes = history.checkout.bytes(&change.path, blob).unwrap_or_default();
            area.print_of(&change.path, &bytes)
        };
        added = Some(added.unwrap_or_default().plus(share(change.new)).minus(share(change.old)));
    }
    Ok(added)
}
