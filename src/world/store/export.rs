//! Writes a file that is no part of the store, at a path that the user chose.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use super::Project;
use super::canonical::canonical;
use super::project::read_at_most;
use crate::pure::error::{Error, Result};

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

/// Makes its folder if need be. A server that is publishing the file never sees half of it.
pub fn export(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Unlike a temporary file's, this one's mode is left to the umask.
        let mut file = tempfile::Builder::new().make_in(folder, |at| fs::File::create_new(at))?;
        file.write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|cause| Error::io("write", path, cause).help("choose another --out"))
}
