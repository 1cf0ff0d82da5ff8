//! Writes a file that is no part of the store, at a path that the user chose.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::pure::error::{Error, Result};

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
