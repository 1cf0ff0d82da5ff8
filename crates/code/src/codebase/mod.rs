//! One version of a project's files: the working tree, the index or a commit.
//!
//! A file that is not listed is absent. One that is listed may still be out of reach, as in a partial
//! clone, and then reading it says so. Paths are from the project's folder.

mod listing;
mod paths;
mod spelling;

use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use strata_core::syntax::MAX_ENTRY_BYTES;

pub use self::paths::Paths;
use crate::git::{Checkout, ObjectId, Repo, Unread, Version, is_lfs_pointer};
use crate::workdir::{Memo, Stat, Workdir, key_of, read_at_most};

/// Given the folder that an anchor names and a path in it, says whether that path counts as code.
pub type CodeTest = std::sync::Arc<dyn Fn(&str, &str) -> bool + Send + Sync>;

pub struct Codebase {
    pub workdir: Workdir,
    /// `None` for the working tree. A commit comes with its id.
    version: Option<(Version, Option<ObjectId>)>,
    counts_as_code: CodeTest,
    checkout: OnceLock<Option<Checkout>>,
    all_files: OnceLock<Vec<File>>,
}

#[derive(Clone)]
pub struct File {
    pub path: String,
    pub content: Content,
    origin: Origin,
}

/// What shows, without reading a file, that it has not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    OnDisk(Stat),
    InGit(ObjectId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// Found by a walk that follows no link.
    Walked,
    /// Git tracks it, though an ignore rule matches it.
    Ignored,
    Other,
}

impl File {
    pub fn new(path: impl Into<String>, content: Content) -> Self {
        Self { path: path.into(), content, origin: Origin::Other }
    }

    pub fn is_ignored(&self) -> bool {
        self.origin == Origin::Ignored
    }
}

impl Codebase {
    /// Every file of the working tree.
    pub fn new(workdir: &Workdir) -> Self {
        Self {
            workdir: workdir.clone(),
            version: None,
            counts_as_code: std::sync::Arc::new(|_, _| true),
            checkout: OnceLock::new(),
            all_files: OnceLock::new(),
        }
    }

    /// The same, without the files for which `counts_as_code` is false.
    pub fn only(self, counts_as_code: CodeTest) -> Self {
        Self { counts_as_code, ..self }
    }

    /// The same version, with every file.
    pub fn whole(&self) -> Self {
        Self { version: self.version.clone(), ..Self::new(&self.workdir) }
    }

    /// The same project in a commit or in the index.
    pub fn at(&self, version: Version, commit: Option<ObjectId>) -> Self {
        let other = Self::new(&self.workdir).only(self.counts_as_code.clone());
        Self { version: Some((version, commit)), ..other }
    }

    pub fn is_working_tree(&self) -> bool {
        self.version.is_none()
    }

    pub fn counts_as_code(&self, base: &str, path: &str) -> bool {
        (self.counts_as_code)(base, path)
    }

    fn checkout(&self) -> Option<&Checkout> {
        let open = || Some(Checkout::new(Repo::find(&self.workdir.root).ok()??, &self.workdir));
        self.checkout.get_or_init(open).as_ref()
    }

    /// Opened only when it is first needed, which for unchanged code is never.
    pub fn repo(&self) -> Option<&Repo> {
        Some(&self.checkout()?.repo)
    }

    /// The commit whose history is this version's: its own, or else HEAD.
    pub fn tip(&self) -> Option<ObjectId> {
        let own = self.version.as_ref().and_then(|(_, commit)| *commit);
        own.or_else(|| self.repo()?.head().ok()?)
    }

    /// What Git has of this version, which for the working tree is the index.
    fn in_git(&self) -> Option<(&Repo, &Version)> {
        let checkout = self.checkout()?;
        let version =
            self.version.as_ref().map_or_else(|| checkout.index(), |(version, _)| version);
        Some((&checkout.repo, version))
    }

    pub fn read(&self, file: &File) -> Result<Vec<u8>, Unread> {
        let bytes = match file.content {
            Content::InGit(blob) => {
                self.checkout().ok_or(Unread::OutOfReach)?.bytes(&file.path, blob)?
            }
            Content::OnDisk(stat) if stat.size > MAX_ENTRY_BYTES as u64 => {
                return Err(Unread::TooLarge);
            }
            Content::OnDisk(stat) => self.read_from_disk(file, stat).ok_or(Unread::OutOfReach)?,
        };
        if bytes.len() > MAX_ENTRY_BYTES { Err(Unread::TooLarge) } else { Ok(bytes) }
    }

    fn read_from_disk(&self, file: &File, stat: Stat) -> Option<Vec<u8>> {
        let path = match file.origin {
            Origin::Walked => self.workdir.root.join(&file.path),
            Origin::Ignored | Origin::Other => self.workdir.locate(&file.path).ok()?,
        };
        let bytes = read_at_most(&path, MAX_ENTRY_BYTES, stat.size as usize).ok()?;
        if is_lfs_pointer(&bytes) { self.checkout()?.lfs_object(&bytes) } else { Some(bytes) }
    }

    pub fn read_path(&self, path: &str) -> Option<Vec<u8>> {
        self.read(self.files_at(&[(path, ())].into()).first()?).ok()
    }

    /// The working tree and Git each have a cache, since a hook and an editor take turns.
    pub(crate) fn memo(&self) -> Memo {
        Memo::open(&self.workdir, if self.is_working_tree() { "code" } else { "code-in-git" })
    }

    /// What `work` makes of a file's bytes. It runs only if the file or the `question` has changed
    /// since the last time that the file was read for this `purpose`.
    pub fn learn<T: Serialize + DeserializeOwned>(
        &self,
        memo: &Memo,
        file: &File,
        purpose: impl std::hash::Hash,
        question: u64,
        work: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Unread> {
        let (slot, inputs) = (key_of((purpose, &file.path)), key_of((question, file.content)));
        if let Some(answer) = memo.recall(slot, inputs) {
            return Ok(answer);
        }
        let may_keep = file.content.can_be_trusted(memo);
        let answer = work(&self.read(file)?);
        if may_keep {
            memo.remember(slot, inputs, &answer);
        }
        Ok(answer)
    }
}

impl Content {
    /// Whether what is read from such a file may be kept. Ask before reading it.
    pub(crate) fn can_be_trusted(self, memo: &Memo) -> bool {
        match self {
            Self::OnDisk(stat) => memo.can_trust(stat),
            Self::InGit(_) => true,
        }
    }
}
