//! The repository's history, and the old versions of files that it holds.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use strata_code::audit::documents::is_document;
use strata_code::audit::likeness::{Lines, RENAMED};
use strata_code::audit::paths::{file_name, has_ending, stem};
use strata_code::audit::renames;
use strata_code::git::{Edit, Log, ObjectId, Repo};
use strata_code::mentions::extension;
use strata_core::error::{Error, Result};
use strata_core::model::prose::count;
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

pub const MAX_FILE: usize = MAX_ENTRY_BYTES;
/// Comparing contents is quadratic in a commit that moves many files.
const MAX_COMPARED: usize = 40;
/// How many files' lines are kept for the next comparison.
const MAX_REMEMBERED: usize = 2_000;

pub struct Past {
    pub repo: Repo,
    pub log: Log,
    /// How many times a version was needed that this clone lacks.
    unfetched: Cell<usize>,
    lines: RefCell<HashMap<ObjectId, Rc<Lines>>>,
    /// The answers of `counterpart`, by commit and path.
    counterparts: RefCell<HashMap<(usize, String), Option<usize>>>,
    /// For each file name, the paths that have had it.
    by_name: OnceCell<HashMap<String, Vec<String>>>,
}

impl Past {
    pub fn new(repo: Repo, log: Log) -> Self {
        Self {
            repo,
            log,
            unfetched: Cell::default(),
            lines: RefCell::default(),
            counterparts: RefCell::default(),
            by_name: OnceCell::new(),
        }
    }

    /// The hash of the commit at a position in the log, or `None` for what is not committed.
    pub fn id(&self, commit: usize) -> Option<ObjectId> {
        self.log.commits.get(commit)?.id
    }

    /// Whether the history starts with this commit, or a shallow clone does.
    pub fn is_first(&self, commit: usize) -> bool {
        self.log.commits[commit].parents == 0
    }

    pub fn is_merge(&self, commit: usize) -> bool {
        self.log.commits[commit].parents > 1
    }

    /// The blob at a path in a commit.
    pub fn file(&self, commit: usize, path: &str) -> Result<Option<ObjectId>> {
        let Some(id) = self.id(commit) else { return Ok(None) };
        self.repo.file(&self.repo.at(id)?, path)
    }

    /// Whether a commit has a file or a folder at this path.
    pub fn has(&self, commit: usize, path: &str) -> Result<bool> {
        let Some(id) = self.id(commit) else { return Ok(false) };
        let is_folder = || Ok(!self.repo.names_in(&self.repo.at(id)?, path)?.is_empty());
        if self.file(commit, path)?.is_some() { Ok(true) } else { is_folder() }
    }

    /// The files, of any time, whose paths end with `ending`.
    pub fn files_ending_in(&self, ending: &str) -> Vec<&str> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<String>> = HashMap::default();
            for path in self.log.paths() {
                by_name.entry(file_name(path).to_owned()).or_default().push(path.to_owned());
            }
            by_name
        });
        let namesakes = by_name.get(file_name(ending)).into_iter().flatten();
        namesakes.map(String::as_str).filter(|path| has_ending(path, ending)).collect()
    }

    fn is_fetched(&self, blob: ObjectId) -> bool {
        let is_fetched = self.repo.has(blob);
        self.unfetched.set(self.unfetched.get() + usize::from(!is_fetched));
        is_fetched
    }

    /// Empty for a file that is absent, too large, or not in this clone.
    pub fn text(&self, blob: Option<ObjectId>) -> Result<String> {
        let Some(blob) = blob.filter(|blob| self.is_fetched(*blob)) else {
            return Ok(String::new());
        };
        Ok(text_of(&self.repo.blob(blob, MAX_FILE)?.unwrap_or_default()).into_owned())
    }

    /// Reads many versions on all cores. Those that this clone lacks are left out.
    pub fn map_texts<I: Sync, T: Send>(
        &self,
        mut items: Vec<(I, ObjectId)>,
        each: impl Fn(&I, &str) -> T + Sync,
    ) -> Result<Vec<T>> {
        items.retain(|(_, blob)| self.is_fetched(*blob));
        let read =
            |item: &I, bytes: Option<Vec<u8>>| each(item, &text_of(&bytes.unwrap_or_default()));
        self.repo.map_blobs(&items, MAX_FILE, read)
    }

    /// The other half of a rename: for a deletion the addition in the same commit, and the reverse.
    pub fn counterpart(&self, edit: &Edit) -> Result<Option<&Edit>> {
        let key = (edit.commit, edit.path.to_string());
        let known = self.counterparts.borrow().get(&key).copied();
        let position = known.map_or_else(|| self.find_counterpart(edit), Ok)?;
        self.counterparts.borrow_mut().insert(key, position);
        Ok(position.map(|position| &self.log.edits_in(edit.commit)[position]))
    }

    fn find_counterpart(&self, edit: &Edit) -> Result<Option<usize>> {
        let Some(blob) = edit.old.xor(edit.new) else { return Ok(None) };
        let mut candidates = Vec::new();
        for (position, other) in self.log.edits_in(edit.commit).iter().enumerate() {
            let is_opposite = other.old.is_some() == edit.new.is_some();
            let Some(other_blob) = other.old.xor(other.new).filter(|_| is_opposite) else {
                continue;
            };
            let is_related = other_blob == blob
                || extension(&other.path) == extension(&edit.path)
                || stem(&other.path) == stem(&edit.path);
            if is_related {
                let pairs = other.path.rsplit('/').zip(edit.path.rsplit('/'));
                let shared_ending = pairs.take_while(|(a, b)| a == b).count();
                candidates.push((other_blob == blob, shared_ending, position, other_blob));
            }
        }
        // The same content comes first, and then the same name.
        candidates.sort_unstable_by(|a, b| b.cmp(a));

        let mut best: Option<(f64, usize)> = None;
        for (is_identical, shared_ending, position, other) in
            candidates.into_iter().take(MAX_COMPARED)
        {
            // All empty files are identical, so that shows nothing unless the name is kept too.
            if is_identical && (shared_ending > 0 || !blob.is_empty_blob()) {
                return Ok(Some(position));
            }
            let likeness = self.lines(blob)?.likeness(&*self.lines(other)?);
            if likeness >= RENAMED && shared_ending > 0 {
                return Ok(Some(position));
            }
            if likeness >= RENAMED && best.is_none_or(|(most, _)| likeness > most) {
                best = Some((likeness, position));
            }
        }
        Ok(best.map(|(_, position)| position))
    }

    /// Whether a deletion and the addition that is its counterpart are surely one file.
    pub fn is_sure_move(&self, deletion: &Edit, addition: &Edit, is_run: bool) -> Result<bool> {
        let shared_ending = |one: &Edit, other: &Edit| {
            one.path.rsplit('/').zip(other.path.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let ending = shared_ending(deletion, addition);
        // Another file may have as good a claim to be either half.
        let is_rival = |other: &Edit| {
            let (half, opposite) = match (other.old, other.new) {
                (None, Some(_)) => (addition, deletion),
                (Some(_), None) => (deletion, addition),
                _ => return false,
            };
            let is_a_copy = other.old.xor(other.new) == half.old.xor(half.new);
            other.path != half.path
                && shared_ending(other, opposite) >= ending
                && (is_a_copy || ending > 0)
        };
        if self.log.edits_in(deletion.commit).iter().any(is_rival) {
            return Ok(false);
        }
        let (old, new) = (self.text(deletion.old)?, self.text(addition.new)?);
        if old.is_empty() && deletion.old != addition.new {
            return Ok(false);
        }
        let [old_name, new_name] = [deletion, addition].map(|edit| file_name(&edit.path));
        let uses_were_renamed = || {
            self.were_uses_renamed(deletion.commit, &deletion.path, &addition.path)
                || old_name != new_name
                    && self.were_uses_renamed(deletion.commit, old_name, new_name)
        };
        Ok(renames::is_same_file(
            (&deletion.path, &old),
            (&addition.path, &new),
            is_run,
            uses_were_renamed,
        ))
    }

    /// Whether a commit put one name in the place of another, in code that it otherwise left alone.
    pub fn were_uses_renamed(&self, commit: usize, old: &str, new: &str) -> bool {
        let edits = self.log.edits_in(commit).iter().filter(|edit| !is_document(&edit.path));
        edits.filter(|edit| edit.old.and(edit.new).is_some()).take(MAX_COMPARED).any(|edit| {
            let [before, after] =
                [edit.old, edit.new].map(|blob| self.text(blob).unwrap_or_default());
            renames::is_use_renamed(old, new, &before, &after)
        })
    }

    fn lines(&self, blob: ObjectId) -> Result<Rc<Lines>> {
        let mut remembered = self.lines.borrow_mut();
        if let Some(lines) = remembered.get(&blob) {
            return Ok(Rc::clone(lines));
        }
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        let lines = Rc::new(Lines::of(&self.text(Some(blob))?));
        remembered.insert(blob, Rc::clone(&lines));
        Ok(lines)
    }

    /// What this clone hides. `before_history` counts the absent names that its first commit had written.
    pub fn blind_spots(&self, before_history: usize) -> Vec<Error> {
        let mut warnings = Vec::new();
        if self.repo.is_shallow() {
            let commits = count(self.log.commits.len().saturating_sub(1), "commit");
            let mut message = format!(
                "this is a shallow clone of {commits}, so whatever was removed before them cannot be seen"
            );
            if before_history > 0 {
                let names = count(before_history, "name");
                message += &format!("; {names} that the checkout lacks could not be judged");
            }
            let remedy =
                "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";
            warnings.push(Error::new(message).help(remedy));
        }
        if self.unfetched.get() > 0 {
            let message = "this clone lacks old versions of some files, so findings may be missing";
            warnings.push(Error::new(message).help("run `git fetch --refetch --no-filter`"));
        }
        warnings
    }
}
