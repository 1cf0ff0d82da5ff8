//! One project's archives in a folder that may hold anything else.
//!
//! A name ends in a hash of the rest of the name and the contents. A file that matches its hash is one that
//! Strata wrote and verified, and is still whole. No other is ever counted as a backup, or removed.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use strata_core::error::{Error, Result};
use strata_core::model::{Date, Id};

use super::{Bundle, PrivateFolder, Recipients, verify};

const EXTENSION: &str = ".bundle.age";

pub struct ArchiveFolder {
    pub folder: PathBuf,
    prefix: String,
}

#[derive(Default)]
pub struct Archives {
    /// The archives that are whole, newest first.
    pub good: Vec<(PathBuf, Date)>,
    pub damaged: Vec<PathBuf>,
}

impl ArchiveFolder {
    /// Two projects of one name may share a folder, so the project's whole path is in the prefix.
    pub fn new(folder: PathBuf, root: &Path) -> Self {
        let name = Id::slug(&root.file_name().unwrap_or_default().to_string_lossy());
        let place = blake3::hash(root.as_os_str().as_encoded_bytes()).to_hex();
        Self { folder, prefix: format!("{name}-{}-", &place[..6]) }
    }

    /// The archive takes its name only once it is on disk and has been read back.
    pub fn add(&self, bundle: &Bundle, recipients: &Recipients, moment: &str) -> Result<PathBuf> {
        let failed = |cause| Error::io("write in", &self.folder, cause);
        fs::create_dir_all(&self.folder).map_err(failed)?;
        let private = PrivateFolder::inside(&self.folder)?;
        let partial = tempfile::NamedTempFile::new_in(private.path()).map_err(failed)?;
        recipients.encrypt(&bundle.path(), BufWriter::new(partial.as_file())).map_err(failed)?;
        partial.as_file().sync_all().map_err(failed)?;
        verify(partial.path(), &recipients.checker)?;
        let stem = format!("{}{moment}", self.prefix);
        let path = self
            .folder
            .join(format!("{stem}-{}{EXTENSION}", hash(&stem, partial.path()).map_err(failed)?));
        partial.persist_noclobber(&path).map_err(|cause| failed(cause.error))?;
        // The new name is flushed to disk first, because older archives are about to be removed.
        // Not every system can sync a folder, so a failure is ignored.
        File::open(&self.folder).and_then(|folder| folder.sync_all()).ok();
        Ok(path)
    }

    /// `archive` is one of the good holdings.
    pub fn remove(&self, archive: &Path) -> Result<()> {
        fs::remove_file(archive).map_err(|cause| Error::io("remove", archive, cause))
    }

    pub fn holdings(&self) -> Archives {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let files = files.filter(|file| file.file_type().is_ok_and(|kind| kind.is_file()));
        let mut names: Vec<_> =
            files.filter_map(|file| file.file_name().into_string().ok()).collect();
        names.sort();
        let mut holdings = Archives::default();
        for name in names.iter().rev() {
            let Some((stem, sum, day)) = self.parts(name) else { continue };
            let path = self.folder.join(name);
            if hash(stem, &path).is_ok_and(|actual| actual == sum) {
                holdings.good.push((path, day));
            } else {
                holdings.damaged.push(path);
            }
        }
        holdings
    }

    fn parts<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str, Date)> {
        let (stem, sum) = name.strip_suffix(EXTENSION)?.rsplit_once('-')?;
        Some((stem, sum, Date::parse(stem.strip_prefix(&self.prefix)?.get(..10)?).ok()?))
    }
}

fn hash(stem: &str, path: &Path) -> io::Result<String> {
    let hash =
        blake3::Hasher::new().update(stem.as_bytes()).update_reader(File::open(path)?)?.finalize();
    Ok(hash.to_hex()[..12].into())
}
