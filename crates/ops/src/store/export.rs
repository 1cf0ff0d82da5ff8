//! Writes a file or a folder that is no part of the store, at a path that the user chose.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use rayon::prelude::*;
use strata_code::workdir::canonical;
use strata_code::workdir::read_at_most;
use strata_core::error::{Error, Result};

use super::Project;

/// How much of a file is read to tell who wrote it.
const SIGNATURE_BYTES: usize = 4096;

impl Project {
    /// Refuses a path that a link takes out of the project, and a file that Strata did not write.
    /// `is_ours` is given the start of the file.
    pub fn check_export(&self, path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<()> {
        let path = std::path::absolute(path).map_err(|cause| Error::io("write", path, cause))?;
        // The project itself may have been reached through a link, so its root is found by identity.
        let root =
            path.ancestors().find(|folder| canonical(folder).is_ok_and(|real| real == self.root));
        if let Some(inner) = root.and_then(|root| path.strip_prefix(root).ok())
            && !inner.components().any(|part| part == Component::ParentDir)
        {
            let located = self.locate(&inner.to_string_lossy());
            located.map_err(|error| error.help("give --out the real path that you mean"))?;
        }
        if !path.is_file() {
            return Ok(());
        }
        let start = read_at_most(&path, SIGNATURE_BYTES, 0)
            .map_err(|cause| Error::io("read", &path, cause))?;
        if start.is_empty() || is_ours(&String::from_utf8_lossy(&start)) {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} was not written by Strata, so it is left alone",
            path.display()
        ))
        .help("choose another --out, or delete that file first"))
    }
}

/// A server that is publishing the file never sees half of it.
pub fn export(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, bytes)
        .map_err(|cause| Error::io("write", path, cause).help("choose another --out"))
}

/// Writes files into a new folder, which takes its name only once all of them are in it. An empty
/// folder of that name is filled. Each file is a path in the folder, and its bytes.
pub fn export_folder(path: &Path, files: &[(String, String)]) -> Result<()> {
    let write = || -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let parent = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        fs::create_dir_all(parent)?;
        let unfinished = tempfile::tempdir_in(parent)?;
        let filling = unfinished.path().join("files");
        files.par_iter().try_for_each(|(name, text)| {
            let file = filling.join(name);
            fs::create_dir_all(file.parent().unwrap_or(&filling))?;
            fs::write(file, text)
        })?;
        if !path.is_dir() {
            return fs::rename(filling, path);
        }
        // The folder itself stays, since it may be a mount or somebody's working directory.
        for child in fs::read_dir(filling)? {
            let child = child?;
            fs::rename(child.path(), path.join(child.file_name()))?;
        }
        Ok(())
    };
    write().map_err(|cause| Error::io("write", path, cause).help("choose another --out"))
}

/// Replaces a file in one step, and makes its folder if need be.
pub(super) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike a temporary file's, this one's mode is left to the umask.
    let mut file = tempfile::Builder::new().make_in(folder, |at| fs::File::create_new(at))?;
    file.write_all(bytes)?;
    file.persist(&path)?;
    Ok(())
}
