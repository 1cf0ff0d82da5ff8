//! Finds the commit that changed a folder, a glob or the lines that match a pattern.

use strata_code::anchor::{Area, Pinned};
use strata_code::codebase::Content;
use strata_code::git::ObjectId;
use strata_code::history::History;
use strata_core::model::{CodePin, Run};

use super::past::{Answer, Before};

/// An area that was pinned with uncommitted changes is in no commit, so the search has to give up.
const MAX_COMMITS_READ: usize = 1_000;

pub fn answer(history: &History<'_>, pin: &CodePin) -> Answer {
    let answer = || {
        let area = Area::hashed(&Pinned::of(pin)?.anchor, pin.print.hashing).ok()?;
        let paths = history.paths_under(area.anchor.base()).chain([area.anchor.base()]);
        let last_edits = paths
            .filter(|path| area.holds(path))
            .filter_map(|path| history.committed_edits_to(path).next());
        let newest = last_edits.map(|edit| edit.commit).min()?;
        history.fact(newest, ("area", pin), || undo_until(history, &area, pin.print.code))
    };
    answer().unwrap_or_default()
}

/// Undoes one commit after another in the area's print, until that is what was pinned. It follows
/// first parents, so a change that came through a merge is put down to the merge.
fn undo_until(history: &History<'_>, area: &Area, pinned: Run) -> Option<Answer> {
    let (repo, mut commit) = (history.codebase.repo()?, history.codebase.tip()?);
    let shares = history.codebase.at(repo.at(commit).ok()?, Some(commit)).shares(area);
    let mut sum = shares.into_iter().fold(Run::default(), |sum, (_, share)| sum.plus(share));

    let (mut answer, mut commits_read) = (Answer::default(), 0);
    while commits_read < MAX_COMMITS_READ {
        if sum == pinned {
            answer.before = Some(Before { place: area.anchor.clone(), object: commit.to_string() });
            break;
        }
        let Some(&parent) = repo.parents(commit).ok()?.first() else { break };
        if let Some(added) = added_by(history, area, parent, commit) {
            commits_read += 1;
            if added != Run::default() {
                answer.commit = Some(commit.to_string());
                sum = sum.minus(added);
            }
        }
        commit = parent;
    }
    Some(answer)
}

/// What a commit added to the area's print, or `None` if it touched none of the area's files.
fn added_by(history: &History<'_>, area: &Area, parent: ObjectId, commit: ObjectId) -> Option<Run> {
    let (repo, base) = (history.codebase.repo()?, area.anchor.base());
    let is_code = |path: &str| history.codebase.counts_as_code(base, path);
    let changes =
        repo.changes_among(&repo.at(parent).ok()?, &repo.at(commit).ok()?, base, &is_code).ok()?;

    let mut added: Option<Run> = None;
    for change in changes.iter().filter(|change| area.holds(&change.path)) {
        let share = |blob| {
            area.print_of(&change.path, &history.bytes(&change.path, Some(Content::InGit(blob))))
        };
        let [old, new] = [change.old, change.new].map(|blob| blob.map(share).unwrap_or_default());
        added = Some(added.unwrap_or_default().plus(new).minus(old));
    }
    added
}
