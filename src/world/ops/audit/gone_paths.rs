//! What became of a file or folder that a document names.

use std::collections::BTreeMap;

use super::past::Past;
use super::{Fate, Suspect};
use crate::pure::audit::Kind;
use crate::pure::audit::documents::{is_document, is_foreign};
use crate::pure::audit::paths::{Listing, file_name, meanings, respell};
use crate::pure::error::Result;
use crate::pure::mentions::{Name, is_source_file};
use crate::world::store::git::Edit;

/// A file may be moved back and forth, so a chain of renames needs an end.
const MOST_RENAMES: usize = 20;
/// How many of a folder's files are followed to learn where it went.
const FILES_SAMPLED: usize = 20;
/// A name that more files than this have had, such as `index.ts`, means no one of them.
const MOST_NAMESAKES: usize = 12;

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
    let mut now = Some(meant);
    for _ in 0..MOST_RENAMES {
        let Some(path) = now.take_if(|path| !today.contains(path)) else { break };
        let Some((commit, next)) = removal(past, &path)? else { break };
        if broken_by.is_none() || meanings_today.contains(&path) {
            broken_by = Some((commit, path));
        }
        now = next;
    }
    let Some((commit, target)) = broken_by else { return Ok(None) };
    let now = now.filter(|path| today.contains(path));
    let respelled =
        |new: &String| respell(name, suspect.text(), &suspect.document.path, &target, new);
    let replacement = now.as_ref().map(respelled);
    Ok(Some(Fate { kind: Kind::GonePath, target, commit, now, replacement }))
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
    if !is_telling || has_namesake(written) || namesakes.len() > MOST_NAMESAKES {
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
fn removal(past: &Past, path: &str) -> Result<Option<(usize, Option<String>)>> {
    let last_deletion = |file: &str| past.log.edits_to(file).find(|edit| edit.new.is_none());
    if let Some(deletion) = last_deletion(path) {
        let addition = past.counterpart(deletion)?;
        return Ok(Some((deletion.commit, addition.map(|edit| edit.path.to_string()))));
    }

    let mut deletions: Vec<_> = past.log.paths_under(path).filter_map(last_deletion).collect();
    let Some(commit) = deletions.iter().map(|edit| edit.commit).min() else { return Ok(None) };
    deletions.retain(|edit| edit.commit == commit);

    // A folder was renamed if most of its files went to one other folder, under their own names.
    let sample: Vec<_> =
        deletions.iter().step_by(deletions.len().div_ceil(FILES_SAMPLED)).collect();
    let mut destinations: BTreeMap<&str, usize> = BTreeMap::new();
    for deletion in &sample {
        let inside = &deletion.path[path.len()..];
        let addition = past.counterpart(deletion)?;
        if let Some(folder) = addition.and_then(|edit| edit.path.strip_suffix(inside)) {
            *destinations.entry(folder).or_default() += 1;
        }
    }
    let most = destinations.into_iter().find(|(_, files)| 2 * files > sample.len());
    Ok(Some((commit, most.map(|(folder, _)| folder.to_owned()))))
}
