//! What became of a file or folder that a document names.

use std::collections::BTreeMap;

use strata_core::text::paths::{file_name, has_ending};

use super::spelling::{Move, respell};
use crate::detectors::{Became, Ending};
use crate::engine::{Claim, Engine, is_document, is_foreign, is_named_as_record};
use crate::history::{Edit, History, UNCOMMITTED};
use crate::languages::is_source_file;
use crate::mentions::Usage;
use crate::workdir::is_executable;

/// A file may be moved back and forth, so a chain of renames needs an end.
const MAX_RENAMES: usize = 20;
/// How many of a folder's files are followed to learn where it went.
const FILES_SAMPLED: usize = 20;
/// A name that more files than this have had, such as `index.ts`, means no one of them.
const MAX_NAMESAKES: usize = 12;

/// `None` unless the path existed when the claim was written.
pub fn fate(engine: &Engine<'_>, claim: &Claim<'_>) -> Option<Ending> {
    let mut meanings = meanings_when_written(engine, claim).into_iter();
    let (path, meanings_today) = (meanings.next()?, claim.meanings());
    // A name that leaves out its first folders stays right for as long as only those change.
    let is_partial = claim.mention.usage != Usage::Linked && !meanings_today.contains(&path);
    let is_meant = |path: &str| {
        meanings_today.iter().any(|it| it == path) || is_partial && has_ending(path, claim.name())
    };
    let mut ending = follow(engine, claim, path, &is_meant)?;
    if let (Became::Renamed { now, .. }, Some(_)) = (&ending.outcome, meanings.next()) {
        ending.outcome = Became::PerhapsRenamed(now.clone());
    }
    Some(ending)
}

/// What became of `path`, which the claim meant when it was written. `is_meant` says whether the claim
/// would still be right about a later path.
pub fn follow(
    engine: &Engine<'_>,
    claim: &Claim<'_>,
    path: String,
    is_meant: &dyn Fn(&str) -> bool,
) -> Option<Ending> {
    let Engine { history, today, .. } = engine;
    // A link also breaks if its file stays and its document moves.
    let has_left = claim.mention.usage == Usage::Linked && claim.written_in != claim.document.path;
    let left_behind = has_left.then(|| (claim.arrived, path.clone()));

    // The document may have moved along with the file. Then the move that broke it is a later one.
    let mut broken_by = None;
    let is_run = matches!(claim.mention.usage, Usage::Run | Usage::Passed);
    let (mut now, mut is_sure) = (Some(path), true);
    // The commit that wrote the claim may itself have moved the file.
    let mut since = claim.written + 1;
    for _ in 0..MAX_RENAMES {
        let Some(path) = now.take_if(|path| !today.contains(path)) else { break };
        let Some(Removal { commit, next, is_sure: is_sure_step }) =
            removal(history, &path, since, is_run)
        else {
            break;
        };
        is_sure &= is_sure_step;
        since = commit;
        if broken_by.is_none() || is_meant(&path) {
            broken_by = Some((commit, path));
        }
        now = next;
    }
    let (commit, target) = broken_by.or(left_behind)?;
    let Some(now) = now.filter(|path| today.contains(path)) else {
        return Some(Ending { target, commit, outcome: Became::Gone });
    };
    // Another file may have taken that name since.
    is_sure &= since == UNCOMMITTED || deletions(history, &now).all(|edit| edit.commit >= since);
    is_sure &= claim.mention.usage != Usage::Run
        || is_executable(&history.codebase.workdir.root.join(&now));
    // A script that has been edited since may have become a module, and an archive is no longer kept up.
    is_sure &= !is_run || history.edits_to(&now).next().is_none_or(|edit| edit.commit >= since);
    is_sure &= !is_document(&now) || !is_named_as_record(&now) || is_named_as_record(&target);
    let outcome = if is_sure {
        let moved = Move { old: &target, new: &now };
        let spelling = respell(claim.mention, &claim.document.path, moved, today);
        Became::Renamed { spelling: spelling.filter(|_| !claim.document.is_link), now }
    } else {
        Became::PerhapsRenamed(now)
    };
    Some(Ending { target, commit, outcome })
}

/// The file or folder that a name stood for in the commit that wrote it, or each that it may have.
fn meanings_when_written(engine: &Engine<'_>, claim: &Claim<'_>) -> Vec<String> {
    let (name, usage) = (claim.name(), claim.mention.usage);
    let existed =
        |path: &str| engine.ever().contains(path) && engine.history.had(claim.written, path);
    if let Some(path) =
        claim.meanings_of(name, claim.written_in).into_iter().find(|path| existed(path))
    {
        return vec![path];
    }

    // People leave out the folders that go without saying, as in `rpc/server.go` or `server.go`. But
    // `./run.sh` is in whatever folder the reader is in, which may be outside the repository.
    let is_in_readers_folder = claim.mention.text.strip_prefix("./") == Some(file_name(name));
    let is_telling = is_source_file(name) || (is_document(name) && name.contains('/'));
    let namesakes: Vec<&str> = engine.ever().files_ending_in(name).collect();
    let is_ambiguous =
        namesakes.len() > MAX_NAMESAKES || engine.today.files_ending_in(name).next().is_some();
    if usage == Usage::Linked || is_in_readers_folder || !is_telling || is_ambiguous {
        return Vec::new();
    }
    let existing = namesakes.into_iter().filter(|path| !is_foreign(path) && existed(path));
    existing.map(String::from).collect()
}

/// The last commit to remove a file or folder, and the name that it gave it instead.
struct Removal {
    commit: usize,
    next: Option<String>,
    is_sure: bool,
}

fn deletions<'h>(history: &'h History<'_>, file: &'h str) -> impl Iterator<Item = Edit<'h>> {
    history.edits_to(file).filter(|edit| edit.new.is_none())
}

/// `since` is a commit in which the path was the thing that is being followed.
fn removal(history: &History<'_>, path: &str, since: usize, is_run: bool) -> Option<Removal> {
    if let Some(deletion) = deletions(history, path).next() {
        let addition = history.counterpart(deletion);
        let is_the_only_one =
            deletions(history, path).filter(|edit| edit.commit < since).count() == 1;
        let is_sure = is_the_only_one
            && addition.is_some_and(|it| history.is_sure_move(deletion, it, is_run));
        return Some(Removal {
            commit: deletion.commit,
            next: addition.map(|it| it.path.into()),
            is_sure,
        });
    }

    let last_deletion = |file| deletions(history, file).next();
    let mut deletions: Vec<_> = history.paths_under(path).filter_map(last_deletion).collect();
    let files_since = deletions.iter().filter(|edit| edit.commit < since).count();
    let commit = deletions.iter().map(|edit| edit.commit).min()?;
    deletions.retain(|edit| edit.commit == commit);

    // A folder was renamed if most of its files went to one other folder, under their own names.
    let sample: Vec<_> =
        deletions.iter().copied().step_by(deletions.len().div_ceil(FILES_SAMPLED)).collect();
    let mut destinations: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for &deletion in &sample {
        let inside = &deletion.path[path.len()..];
        if let Some(addition) = history.counterpart(deletion)
            && let Some(folder) = addition.path.strip_suffix(inside)
        {
            destinations
                .entry(folder)
                .or_default()
                .push(history.is_sure_move(deletion, addition, is_run));
        }
    }
    let most = destinations.into_iter().find(|(_, moves)| 2 * moves.len() > sample.len());
    let Some((folder, moves)) = most else {
        return Some(Removal { commit, next: None, is_sure: false });
    };
    // It is surely the same folder if it went nearly whole, and did not join one that was there.
    let was_there = |file: &str| {
        history
            .committed_edits_to(file)
            .find(|edit| edit.commit > commit)
            .is_some_and(|edit| edit.new.is_some())
    };
    let is_sure = 5 * moves.len() >= 4 * sample.len()
        && 2 * moves.iter().filter(|is_sure| **is_sure).count() > sample.len()
        && 2 * deletions.len() > files_since
        && !history.paths_under(folder).any(was_there);
    Some(Removal { commit, next: Some(folder.to_owned()), is_sure })
}
