//! The one rule for renames: a file was renamed if the change that deleted it added one like it.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use strata_core::text::paths::{extension, file_name, stem};

use super::likeness::{Lines, RENAMED};
use super::{Edit, History, certainty};
use crate::codebase::Content;
use crate::engine::is_document;

/// Comparing each file with every other would be quadratic in a commit that moves many.
const MAX_COMPARED: usize = 40;

pub type PathAndBytes<'a> = (&'a str, &'a [u8]);

/// How alike an older file and a newer one are, from 0 to 1.
pub type Likeness<'a> = &'a (dyn Fn(PathAndBytes<'_>, PathAndBytes<'_>) -> f64 + Sync);

/// For each commit that was asked about, the files that it deleted and those that it added.
pub type SidesByCommit = Mutex<HashMap<usize, Arc<[Side; 2]>>>;

/// Sorted by their paths read backwards, so that those with the same name are neighbours.
#[derive(Default)]
pub struct Side {
    files: Vec<(String, Content)>,
    by_content: HashMap<Content, Vec<usize>>,
}

impl Side {
    /// The files that may be the other half of a rename: copies first, then those named most alike.
    fn nearest(&self, path: &str, content: Content) -> Vec<&(String, Content)> {
        let is_before = |other: &str| other.bytes().rev().lt(path.bytes().rev());
        let around =
            |middle: usize| middle.saturating_sub(MAX_COMPARED / 2)..middle + MAX_COMPARED / 2;
        let copies = self.by_content.get(&content).map_or(&[][..], Vec::as_slice);
        let middle = copies.partition_point(|place| is_before(&self.files[*place].0));
        let mut places: Vec<usize> =
            around(middle).filter_map(|nth| copies.get(nth).copied()).collect();
        places.extend(around(self.files.partition_point(|(other, _)| is_before(other))));

        let mut nearest: Vec<_> =
            places.into_iter().filter_map(|place| self.files.get(place)).collect();
        nearest.sort_by_key(|(other, its)| {
            (Reverse((*its == content, shared_ending(other, path))), other)
        });
        nearest.dedup();
        nearest
    }
}

/// How many names two paths have in common at their ends.
fn shared_ending(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a == b).count()
}

fn by_lines((old_path, old): (&str, &[u8]), (new_path, new): (&str, &[u8])) -> f64 {
    if extension(old_path) != extension(new_path) && stem(old_path) != stem(new_path) {
        return 0.0;
    }
    let [old, new] = [old, new].map(|bytes| Lines::of(&String::from_utf8_lossy(bytes)));
    old.likeness(&new)
}

impl History<'_> {
    fn sides(&self, commit: usize) -> Arc<[Side; 2]> {
        let known = || self.sides.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sides) = known().get(&commit) {
            return sides.clone();
        }
        let mut edits = self.edits_in(commit);
        edits.sort_by(|a, b| a.path.bytes().rev().cmp(b.path.bytes().rev()));
        let mut sides = [Side::default(), Side::default()];
        for edit in edits {
            let Some(content) = edit.old.xor(edit.new) else { continue };
            let side = &mut sides[usize::from(edit.new.is_some())];
            side.by_content.entry(content).or_default().push(side.files.len());
            side.files.push((edit.path.into(), content));
        }
        known().entry(commit).or_insert(Arc::new(sides)).clone()
    }

    /// The other half of a rename: for a deletion the addition in the same commit, and the reverse.
    pub fn counterpart(&self, edit: Edit<'_>) -> Option<Edit<'_>> {
        edit.old.xor(edit.new)?;
        let find = || self.path_of_counterpart(edit, &by_lines);
        self.edit_to(&self.fact(edit.commit, ("counterpart", edit.path), find)?, edit.commit)
    }

    fn edit_to(&self, path: &str, commit: usize) -> Option<Edit<'_>> {
        if commit == super::UNCOMMITTED {
            return self.uncommitted_edit_to(path);
        }
        self.committed_edits_to(path).find(|edit| edit.commit == commit)
    }

    fn path_of_counterpart(&self, edit: Edit<'_>, likeness: Likeness<'_>) -> Option<String> {
        let (content, sides) = (edit.old.xor(edit.new)?, self.sides(edit.commit));
        let bytes = std::cell::LazyCell::new(|| self.bytes(edit.path, Some(content)));
        let mut best = None;
        for (path, other) in sides[usize::from(edit.old.is_some())].nearest(edit.path, content) {
            let keeps_its_name = shared_ending(path, edit.path) > 0;
            // All empty files are identical, so that shows nothing unless the name is kept too.
            let is_empty = matches!(content, Content::InGit(blob) if blob.is_empty_blob());
            if *other == content && (keeps_its_name || !is_empty) {
                return Some(path.clone());
            }
            let other_bytes = self.bytes(path, Some(*other));
            let (own, other) = ((edit.path, &bytes[..]), (path.as_str(), &other_bytes[..]));
            let alike =
                if edit.old.is_some() { likeness(own, other) } else { likeness(other, own) };
            if alike >= RENAMED && keeps_its_name {
                return Some(path.clone());
            }
            if alike >= RENAMED && best.as_ref().is_none_or(|(most, _)| alike > *most) {
                best = Some((alike, path.clone()));
            }
        }
        best.map(|(_, path)| path)
    }

    /// The commits' changes to a file under all the names that it has had, the newest first. A caller
    /// whose files all look alike by their lines can give a better `likeness`.
    pub fn revisions(&self, path: &str, likeness: Option<Likeness<'_>>) -> Vec<Edit<'_>> {
        let mut revisions: Vec<Edit<'_>> = Vec::new();
        let (mut path, mut renamed_in) = (path.to_owned(), 0);
        loop {
            let edits: Vec<Edit<'_>> = self.committed_edits_to(&path).collect();
            let is_its_start = |edit: &Edit<'_>| edit.old.is_none() && !self.is_merge(edit.commit);
            // Another file may have taken the name since. Before that, a branch may still have edited it.
            let of_another =
                edits.iter().rposition(|edit| edit.commit < renamed_in && is_its_start(edit));
            let edits = &edits[of_another.map_or(0, |last| last + 1)..];
            // Two branches may each have added it, so only a deletion shows where an older file ends.
            let of_older = edits.iter().skip_while(|edit| !is_its_start(edit));
            let of_older = of_older.skip_while(|edit| edit.new.is_some()).count();
            let edits = &edits[..edits.len() - of_older];
            revisions.extend(edits.iter().filter(|edit| renamed_in == 0 || edit.new.is_some()));

            let Some(&start) = edits.last().filter(|edit| edit.old.is_none()) else { break };
            let older_name = match likeness {
                Some(likeness) => self.path_of_counterpart(start, likeness),
                None => self.counterpart(start).map(|deletion| deletion.path.to_owned()),
            };
            let Some(older_name) = older_name else { break };
            (path, renamed_in) = (older_name, start.commit);
        }
        revisions.sort_by_key(|edit| edit.commit);
        revisions
    }

    /// Whether a deletion and the addition that is its counterpart are surely one file.
    pub fn is_sure_move(&self, deletion: Edit<'_>, addition: Edit<'_>, is_run: bool) -> bool {
        self.fact(deletion.commit, ("sure move", deletion.path, is_run), || {
            let (old, new) =
                (self.text(deletion.path, deletion.old), self.text(addition.path, addition.new));
            let is_unread = old.is_empty() && deletion.old != addition.new;
            if is_unread || self.has_rival(deletion, addition) || self.has_rival(addition, deletion)
            {
                return false;
            }
            let [old_name, new_name] = [deletion, addition].map(|edit| file_name(edit.path));
            let uses_were_renamed = || {
                self.were_uses_renamed(deletion.commit, deletion.path, addition.path)
                    || old_name != new_name
                        && self.were_uses_renamed(deletion.commit, old_name, new_name)
            };
            certainty::is_same_file(
                (deletion.path, &old),
                (addition.path, &new),
                is_run,
                uses_were_renamed,
            )
        })
    }

    /// Whether another file has as good a claim as `half` to be the other half of `opposite`.
    fn has_rival(&self, half: Edit<'_>, opposite: Edit<'_>) -> bool {
        let Some(content) = half.old.xor(half.new) else { return false };
        let (sides, ending) = (self.sides(half.commit), shared_ending(half.path, opposite.path));
        let nearest = sides[usize::from(half.new.is_some())].nearest(opposite.path, content);
        nearest.into_iter().any(|(path, other)| {
            path != half.path
                && shared_ending(path, opposite.path) >= ending
                && (*other == content || ending > 0)
        })
    }

    /// Whether a commit put one name in the place of another, in code that it otherwise left alone.
    pub fn were_uses_renamed(&self, commit: usize, old: &str, new: &str) -> bool {
        let edits = self.edits_in(commit).into_iter().filter(|edit| !is_document(edit.path));
        edits.filter(|edit| edit.old.and(edit.new).is_some()).take(MAX_COMPARED).any(|edit| {
            let [before, after] = [edit.old, edit.new].map(|content| self.text(edit.path, content));
            certainty::is_use_renamed(old, new, &before, &after)
        })
    }
}
