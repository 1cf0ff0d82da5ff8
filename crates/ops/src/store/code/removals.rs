//! The paths, commands and symbols that recent commits took out of the project.
//!
//! Each commit is read once and remembered, and so is the whole list for the newest commit. A read
//! then costs one look in the cache, and a new commit costs little more than reading that commit.

use foldhash::HashSet;
use strata_code::audit::{declarations, scripts};
use strata_code::git::{Change, ObjectId, Repo};
use strata_code::mentions::is_source_file;
use strata_core::error::Result;
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

use super::{Memo, key_of};
use crate::store::Project;

/// A commit that edits more source files is a reformat or an import, and is not searched for symbols.
const MAX_FILES_READ: usize = 300;

/// Names are kept as hashes: `key_of` a path or a symbol, or of a runner and its command.
pub type Names = HashSet<u64>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Path,
    Command,
    Symbol,
}

impl Kind {
    /// How far back to look. Finding symbols means reading code, which is far slower than listing files.
    fn most_commits(self) -> usize {
        if self == Self::Symbol { 300 } else { 5_000 }
    }

    fn cache_name(self) -> &'static str {
        match self {
            Self::Path => "removed-paths",
            Self::Command => "removed-commands",
            Self::Symbol => "removed-symbols",
        }
    }
}

pub struct Removals<'a> {
    pub project: &'a Project,
    pub repo: Repo,
    pub tip: ObjectId,
}

impl Removals<'_> {
    /// What was removed on the way to the tip. Some of it may have come back, or stand elsewhere too.
    pub fn names(&self, kind: Kind) -> Result<Names> {
        self.remembered(kind.cache_name(), || self.walk(kind))
    }

    /// Those of the removed symbols that no source file has as a word any more.
    pub fn unused_symbols(&self, removed: &Names) -> Result<Names> {
        self.remembered("unused-symbols", || {
            let mut files = self.repo.files(&self.repo.at(self.tip)?, "")?;
            files.retain(|(path, _)| declarations::is_own_code(path));
            let used = self.repo.map_blobs(&files, MAX_ENTRY_BYTES, |_, bytes| -> Names {
                let bytes = bytes.unwrap_or_default();
                let text = text_of(&bytes);
                words(&text)
                    .map(|(_, word)| key_of(word))
                    .filter(|key| removed.contains(key))
                    .collect()
            })?;
            let used: Names = used.into_iter().flatten().collect();
            Ok(removed.difference(&used).copied().collect())
        })
    }

    fn remembered(&self, purpose: &str, work: impl FnOnce() -> Result<Names>) -> Result<Names> {
        let memo = Memo::open(self.project, "removed");
        let (slot, inputs) = (key_of(purpose), key_of((self.tip, self.repo.is_shallow())));
        if let Some(names) = memo.recall(slot, inputs) {
            return Ok(names);
        }
        let names = work()?;
        memo.remember(slot, inputs, &names);
        memo.save();
        Ok(names)
    }

    /// Follows first parents, so a merge counts as one commit with all that its branch did.
    fn walk(&self, kind: Kind) -> Result<Names> {
        let memo = Memo::open(self.project, kind.cache_name());
        let mut all = Names::default();
        let mut commit = self.tip;
        for _ in 0..kind.most_commits() {
            let Some(&parent) = self.repo.parents(commit)?.first() else { break };
            let removed: Vec<u64> = match memo.recall(key_of(commit), 0) {
                Some(removed) => removed,
                None => {
                    let removed = self.removed_by(kind, parent, commit)?;
                    memo.remember(key_of(commit), 0, &removed);
                    removed
                }
            };
            all.extend(removed);
            commit = parent;
        }
        memo.save();
        Ok(all)
    }

    fn removed_by(&self, kind: Kind, parent: ObjectId, commit: ObjectId) -> Result<Vec<u64>> {
        let is_code = super::Codebase::code_test(self.project, "");
        let (old, new) = (self.repo.at(parent)?, self.repo.at(commit)?);
        let changes = self.repo.changes_among(&old, &new, "", &is_code)?;
        Ok(match kind {
            Kind::Path => removed_paths(&changes),
            Kind::Command => self.removed_commands(&changes),
            Kind::Symbol => self.removed_symbols(&changes),
        })
    }

    fn removed_commands(&self, changes: &[Change]) -> Vec<u64> {
        let mut removed = Vec::new();
        for change in changes {
            let Some(runner) = scripts::runner_of(&change.path) else { continue };
            let kept = scripts::scripts(runner, &self.text(change.new));
            for name in scripts::scripts(runner, &self.text(change.old)).into_keys() {
                if !kept.contains_key(&name) {
                    removed.push(key_of((runner, name.as_str())));
                }
            }
        }
        removed
    }

    /// The names that a commit stopped declaring, and that none of the files it edited still uses.
    fn removed_symbols(&self, changes: &[Change]) -> Vec<u64> {
        let edited: Vec<&Change> =
            changes.iter().filter(|change| declarations::is_own_code(&change.path)).collect();
        if edited.len() > MAX_FILES_READ {
            return Vec::new();
        }
        let mut removed = Names::default();
        let mut new_texts = Vec::new();
        for change in edited {
            let (old, new) = (self.text(change.old), self.text(change.new));
            let kept: HashSet<&str> = new.lines().collect();
            for line in old.lines().filter(|line| !kept.contains(line)) {
                for (start, word) in words(line) {
                    if declarations::is_declaration(line, start..start + word.len()) {
                        removed.insert(key_of(word));
                    }
                }
            }
            drop(kept);
            new_texts.push(new);
        }
        for text in &new_texts {
            if removed.is_empty() {
                break;
            }
            for (_, word) in words(text) {
                removed.remove(&key_of(word));
            }
        }
        removed.into_iter().collect()
    }

    /// Empty for a file that is absent, too large, or not in this clone.
    pub fn text(&self, blob: Option<ObjectId>) -> String {
        let bytes = blob.and_then(|blob| self.repo.blob(blob, MAX_ENTRY_BYTES).ok()?);
        text_of(&bytes.unwrap_or_default()).into_owned()
    }
}

/// Each deleted file in every way that a text may name it, and the folders that held it.
fn removed_paths(changes: &[Change]) -> Vec<u64> {
    let mut removed = Names::default();
    for Change { path, .. } in changes.iter().filter(|change| change.new.is_none()) {
        removed.insert(key_of(path.as_str()));
        for (slash, _) in path.match_indices('/') {
            let (folder, ending) = (&path[..slash], &path[slash + 1..]);
            removed.insert(key_of(folder));
            // A bare name such as `config.yml` may as well be a file that is made at run time.
            if ending.contains('/') || is_source_file(ending) {
                removed.insert(key_of(ending));
            }
        }
    }
    removed.into_iter().collect()
}

/// Each word of some code, and where it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut end = 0;
    text.as_bytes().chunk_by(move |a, b| is_in_word(a) == is_in_word(b)).filter_map(move |piece| {
        let start = end;
        end += piece.len();
        is_in_word(&piece[0]).then(|| (start, &text[start..end]))
    })
}
