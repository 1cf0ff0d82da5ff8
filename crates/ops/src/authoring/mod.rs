//! What an editor asks about the files that are open in it, saved or not.
//!
//! A [`Workspace`] keeps two views. `saved` is the whole store as the disk has it. `near` has the
//! open entries as the editor has them, with just the saved entries that bear on them, so it is
//! small enough to derive again on each keystroke.
//!
//! Files are named by their project paths, and places in them by byte offsets. Nothing here writes:
//! a change is handed back as new text, for the editor to apply.

mod changes;
mod code;
mod completion;
mod navigation;
mod nearby;
mod problems;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::{Entry, Id};
use strata_core::sweep::caution::Caution;
use strata_core::syntax::{self, text_of};

pub use self::changes::FileChange;
pub use self::code::AnchoredCode;
pub use self::completion::CandidateKind;
pub use self::navigation::{Described, Explanation, Places};
use self::nearby::Backlinks;
pub use self::problems::{Problem, Severity};
use crate::suggesting::Suggestion;
use crate::{Context, View};

pub struct Workspace {
    pub context: Context,
    saved: View,
    backlinks: Backlinks,
    near: View,
    open: BTreeMap<String, OpenFile>,
    memo: RefCell<Memo>,
}

struct OpenFile {
    text: String,
    /// `None` for source code, and for any other file that is not an entry.
    entry: Option<Entry>,
}

/// For each path, answers that are slow to work out and depend only on the saved store.
#[derive(Default)]
struct Memo {
    cautions: HashMap<String, Vec<Caution>>,
    suggestions: HashMap<String, Vec<Suggestion>>,
    /// The entries that are anchored in a file, each with all that rests on it.
    anchored: HashMap<String, Vec<(Ix, Vec<Ix>)>>,
}

/// An entry, in whichever of the two views knows it best.
#[derive(Clone, Copy)]
struct Found<'w> {
    view: &'w View,
    ix: Ix,
}

impl Workspace {
    pub fn load(context: Context) -> Result<Self> {
        let saved = context.view()?;
        let backlinks = Backlinks::of(&saved.corpus);
        let near = saved.with_entries(backlinks.around(&saved.corpus, &[]));
        Ok(Self {
            context,
            saved,
            backlinks,
            near,
            open: BTreeMap::new(),
            memo: RefCell::default(),
        })
    }

    /// The project paths of anchored code, whose changes raise flags.
    pub fn anchored_paths(&self) -> Vec<String> {
        self.saved.anchored_paths().chain(self.saved.area_files()).collect()
    }

    /// The project path of a file, or `None` if it lies outside the project.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let project = &self.context.project;
        let path = project.path_of(&project.root, file).ok()?;
        Some(project.as_listed(path))
    }

    /// Takes the editor's text in place of each file's own.
    pub fn set_texts<'t>(&mut self, texts: impl IntoIterator<Item = (String, &'t str)>) {
        let project = &self.context.project;
        let mut is_any_an_entry = false;
        for (path, text) in texts {
            let is_entry = match self.open.get(&path) {
                Some(earlier) => earlier.entry.is_some(),
                None => project.would_read(&path).unwrap_or(false),
            };
            is_any_an_entry |= is_entry;
            let entry = is_entry.then(|| syntax::read(&path, text.as_bytes(), &project.config));
            let text = text_of(text.as_bytes()).into_owned();
            self.open.insert(path, OpenFile { text, entry });
        }
        if is_any_an_entry {
            self.derive_near();
        }
    }

    pub fn close(&mut self, path: &str) {
        if self.open.remove(path).is_some_and(|file| file.entry.is_some()) {
            self.derive_near();
        }
    }

    pub fn is_open_entry(&self, path: &str) -> bool {
        self.open.get(path).is_some_and(|file| file.entry.is_some())
    }

    fn derive_near(&mut self) {
        let _span = tracing::debug_span!("derive near the open entries").entered();
        let open: Vec<&Entry> = self.open.values().filter_map(|file| file.entry.as_ref()).collect();
        self.near = self.saved.with_entries(self.backlinks.around(&self.saved.corpus, &open));
    }

    /// An open entry's place in the near view, and its text.
    fn open_entry(&self, path: &str) -> Option<(Ix, &str)> {
        let file = self.open.get(path).filter(|file| file.entry.is_some())?;
        let corpus = &self.near.corpus;
        let ix = corpus.own().find(|ix| corpus[*ix].path == path)?;
        Some((ix, &file.text))
    }

    /// The project's entry in a file: as the editor has it if it is open, and else as it was saved.
    fn entry_in(&self, path: &str) -> Option<Found<'_>> {
        match self.open_entry(path) {
            Some((ix, _)) => Some(Found { view: &self.near, ix }),
            None => Some(Found { view: &self.saved, ix: self.backlinks.at_path(path)? }),
        }
    }

    /// The entry that an id means in the file of `from`.
    fn follow(&self, from: Found<'_>, id: &Id) -> Option<Found<'_>> {
        let corpus = &from.view.corpus;
        let ix = corpus.resolve(from.ix, id).ok()?;
        if corpus.is_own(ix) {
            return self.entry_in(&corpus[ix].path);
        }
        Some(Found { view: &self.saved, ix: self.saved.corpus.find(&corpus.name(ix)).ok()? })
    }

    /// An entry's whole file, with any unsaved edits.
    fn text_of_entry(&self, found: Found<'_>) -> String {
        let open = self.open.get(found.entry().path.as_str());
        match open.filter(|_| found.view.corpus.is_own(found.ix)) {
            Some(file) => file.text.clone(),
            None => text_of(&found.view.bytes(found.ix).unwrap_or_default()).into_owned(),
        }
    }

    /// Cautions take a look at the code and at Git, so they are worked out for the saved text only.
    fn saved_cautions(&self, path: &str) -> Vec<Caution> {
        let Some(ix) = self.backlinks.at_path(path) else { return Vec::new() };
        let mut memo = self.memo.borrow_mut();
        memo.cautions.entry(path.into()).or_insert_with(|| self.saved.cautions(ix)).clone()
    }
}

impl<'w> Found<'w> {
    fn entry(self) -> &'w Entry {
        &self.view.corpus[self.ix]
    }

    fn file(self) -> PathBuf {
        self.view.project_of(self.ix).root.join(self.entry().path.as_str())
    }
}
