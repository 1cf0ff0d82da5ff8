//! What the user has allowed each project's settings to do. It is kept beside the user's own config,
//! where no clone or pull can write.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use strata_core::error::{Error, Result};

use super::Project;
use super::export::replace_file;
use super::mounts::user_config;

impl Project {
    /// The hashes of the permissions that the user has given. What cannot be read allows nothing.
    pub fn trusted(&self) -> BTreeSet<String> {
        let text = self.trust_file().ok().and_then(|file| fs::read_to_string(file).ok());
        let text = text.unwrap_or_default();
        text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
    }

    pub fn set_trusted(&self, hashes: &BTreeSet<String>) -> Result<()> {
        let file = self.trust_file()?;
        let outcome = if !hashes.is_empty() {
            let lines: String = hashes.iter().flat_map(|hash| [hash, "\n"]).collect();
            replace_file(&file, format!("# {:?}\n{lines}", self.root).as_bytes())
        } else if file.exists() {
            fs::remove_file(&file)
        } else {
            Ok(())
        };
        outcome.map_err(|cause| {
            Error::io("write", &file, cause).help("check that you may write there")
        })
    }

    /// Each project has a file of its own, so that no two commands need to share one.
    fn trust_file(&self) -> Result<PathBuf> {
        let config = user_config().ok_or_else(|| {
            Error::new("there is no home folder to keep trust in").help("set XDG_CONFIG_HOME")
        })?;
        let name = blake3::hash(self.root.as_os_str().as_encoded_bytes()).to_hex();
        Ok(config.with_file_name("trusted").join(&name[..32]))
    }
}
