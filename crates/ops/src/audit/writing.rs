//! When each mention was written: the oldest version of its document that has it, across renames.

use std::collections::BTreeMap;

use strata_code::audit::passage::Passage;
use strata_code::git::Edit;
use strata_core::error::Result;

use super::Suspect;
use super::past::Past;

/// The edit that wrote each suspect, or `None` where no commit has it.
pub fn trace<'p>(past: &'p Past, suspects: &[Suspect<'_>]) -> Result<Vec<Option<&'p Edit>>> {
    let _span = tracing::debug_span!("date mentions").entered();
    let passages: Vec<_> = suspects
        .iter()
        .map(|suspect| Passage::around(&suspect.document.text, suspect.mention.span.clone()))
        .collect();
    let mut writings: Vec<Option<&Edit>> = vec![None; suspects.len()];

    // For each path, the suspects to look for in its versions.
    let mut sought: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (position, suspect) in suspects.iter().enumerate() {
        sought.entry(&suspect.document.path).or_default().push(position);
    }
    while !sought.is_empty() {
        let mut versions = Vec::new();
        for (path, positions) in &sought {
            for edit in past.log.edits_to(path) {
                versions.extend(edit.new.map(|blob| ((edit, positions), blob)));
            }
        }
        let found = past.map_texts(versions, |&(edit, positions), text| {
            let present = positions.iter().copied().filter(|at| passages[*at].is_in(text));
            (edit, present.collect::<Vec<_>>())
        })?;

        let mut moved_back = vec![false; suspects.len()];
        for (edit, positions) in found {
            for position in positions {
                if writings[position].is_none_or(|known| edit.commit > known.commit) {
                    writings[position] = Some(edit);
                    moved_back[position] = true;
                }
            }
        }

        // A mention that came with its file may be older, under the name that the file had before.
        let mut under_older_names: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (position, writing) in writings.iter().enumerate() {
            let Some(edit) = writing.filter(|_| moved_back[position]) else { continue };
            if let Some(deletion) = past.counterpart(edit)? {
                under_older_names.entry(&deletion.path).or_default().push(position);
            }
        }
        sought = under_older_names;
    }
    Ok(writings)
}
