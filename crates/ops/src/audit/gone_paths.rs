//! What became of a file or folder that a document names.

use std::collections::BTreeMap;

use strata_code::audit::Kind;
use strata_code::audit::documents::{is_document, is_foreign};
use strata_code::audit::paths::{Listing, file_name, meanings};
use strata_code::audit::spelling::{self, Move};
use strata_code::git::Edit;
use strata_code::mentions::Usage;
use strata_code::mentions::{Name, is_source_file};
use strata_core::error::Result;

use super::past::Past;
use super::{Fate, Suspect};
use crate::store::hooks::is_executable;

/// A file may be moved back and forth, so a chain of renames needs an end.
const MAX_RENAMES: usize = 20;
/// How many of a folder's files are followed to learn where it went.
const FILES_SAMPLED: usize = 20;
/// A name that more files than this have had, such as `index.ts`, means no one of them.
const MAX_NAMESAKES: usize = 12;

/// `None` unless the suspect is a path that existed when it was written.
pub fn fate(
    past: &Past,
    today: &Listing<'_>,
    suspect: Suspect<'_>,
    writing: &Edit,
) -> Result<Option<Fate>> {
    let name = &suspect.mention.name;
    let Some(meant) = meaning_when_written(past, today, suspect, writing)? else { return Ok(None) };
    let meanings_today = meanings(name, &suspect.document.path);

    // The document may have moved along with the file. Then the move that broke it is a later one.
    let mut broken_by = None;
    let is_run = matches!(suspect.mention.usage, Usage::Run | Usage::Passed);
    let (mut now, mut is_sure, mut since) = (Some(meant), true, writing.commit);
    for _ in 0..MAX_RENAMES {
        let Some(path) = now.take_if(|path| !today.contains(path)) else { break };
        let Some(Removal { commit, next, is_sure: is_sure_step }) =
            removal(past, &path, since, is_run)?
        else {
            break;
        };
        is_sure &= is_sure_step;
        since = commit;
        if broken_by.is_none() || meanings_today.contains(&path) {
            broken_by = Some((commit, path));
        }
        now = next;
    }
    let Some((commit, target)) = broken_by else { return Ok(None) };
    let now = now.filter(|path| today.contains(path));
    // Another file may have taken that name since.
    is_sure &= now.iter().all(|path| deletions_since(past, path, since).next().is_none());
    let can_be_run = |path: &String| is_executable(&past.repo.top().join(path));
    is_sure &= suspect.mention.usage != Usage::Run || now.iter().all(can_be_run);
    let respell = |new: &String| {
        let moved = Move { old: &target, new };
        spelling::path(suspect.mention, suspect.text(), &suspect.document.path, moved, today)
    };
    let replacement = now.as_ref().filter(|_| is_sure).and_then(respell);
    Ok(Some(Fate { kind: Kind::GonePath, target, commit, now, is_sure, replacement }))
}

/// The file or folder that a name stood for in the commit that wrote it.
fn meaning_when_written(
    past: &Past,
    today: &Listing<'_>,
    suspect: Suspect<'_>,
    writing: &Edit,
) -> Result<Option<String>> {
    let name = &suspect.mention.name;
    let has_namesake = |written: &str| today.files_ending_in(written).next().is_some();
    if matches!(name, Name::Path(written) if !written.contains('/') && has_namesake(written)) {
        return Ok(None);
    }
    for path in meanings(name, &writing.path) {
        if past.has(writing.commit, &path)? {
            return Ok(Some(path));
        }
    }

    // People leave out the folders that go without saying, as in `rpc/server.go` or `server.go`.
    let Name::Path(written) = name else { return Ok(None) };
    // `./run.sh` is in whatever folder the reader is in, which may be outside the repository.
    if suspect.text().strip_prefix("./") == Some(file_name(written)) {
        return Ok(None);
    }
    let is_telling = is_source_file(written) || (is_document(written) && written.contains('/'));
    let namesakes = past.files_ending_in(written);
    if !is_telling || has_namesake(written) || namesakes.len() > MAX_NAMESAKES {
        return Ok(None);
    }
    for path in namesakes.into_iter().filter(|path| !is_foreign(path)) {
        if past.file(writing.commit, path)?.is_some() {
            return Ok(Some(path.to_owned()));
        }
    }
    Ok(None)
}

/// The last commit to remove a file or folder, and the name that it gave it instead.
struct Removal {
    commit: usize,
    next: Option<String>,
    is_sure: bool,
}

fn deletions_since<'p>(
    past: &'p Past,
    file: &str,
    since: usize,
) -> impl Iterator<Item = &'p Edit> + use<'p> {
    past.log.edits_to(file).filter(move |edit| edit.new.is_none() && edit.commit < since)
}

/// `since` is a commit in which the path was the thing that is being followed.
fn removal(past: &Past, path: &str, since: usize, is_run: bool) -> Result<Option<Removal>> {
    let last_deletion = |file: &str| past.log.edits_to(file).find(|edit| edit.new.is_none());
    if let Some(deletion) = last_deletion(path) {
        let addition = past.counterpart(deletion)?;
        let is_sure = match addition {
            Some(addition) if deletions_since(past, path, since).count() == 1 => {
                past.is_sure_move(deletion, addition, is_run)?
            }
            _ => false,
        };
        let next = addition.map(|edit| edit.path.to_string());
        return Ok(Some(Removal { commit: deletion.commit, next, is_sure }));
    }

    let mut deletions: Vec<_> = past.log.paths_under(path).filter_map(last_deletion).collect();
    let files_since = deletions.iter().filter(|edit| edit.commit < since).count();
    let Some(commit) = deletions.iter().map(|edit| edit.commit).min() else { return Ok(None) };
    deletions.retain(|edit| edit.commit == commit);

    // A folder was renamed if most of its files went to one other folder, under their own names.
    let sample: Vec<_> =
        deletions.iter().step_by(deletions.len().div_ceil(FILES_SAMPLED)).collect();
    let mut destinations: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for deletion in &sample {
        let inside = &deletion.path[path.len()..];
        if let Some(addition) = past.counterpart(deletion)?
            && let Some(folder) = addition.path.strip_suffix(inside)
        {
            destinations
                .entry(folder)
                .or_default()
                .push(past.is_sure_move(deletion, addition, is_run)?);
        }
    }
    let most = destinations.into_iter().find(|(_, moves)| 2 * moves.len() > sample.len());
    let Some((folder, moves)) = most else {
        return Ok(Some(Removal { commit, next: None, is_sure: false }));
    };
    // It is surely the same folder if it went nearly whole, and did not join one that was there.
    let was_there = |file: &str| {
        past.log
            .edits_to(file)
            .find(|edit| edit.commit > commit)
            .is_some_and(|edit| edit.new.is_some())
    };
    let is_sure = 5 * moves.len() >= 4 * sample.len()
        && 2 * moves.iter().filter(|is_sure| **is_sure).count() > sample.len()
        && 2 * deletions.len() > files_since
        && !past.log.paths_under(folder).any(was_there);
    Ok(Some(Removal { commit, next: Some(folder.to_owned()), is_sure }))
}
