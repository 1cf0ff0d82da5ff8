//! The encoder's two files: where they are kept, and how they are fetched and checked.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::PathBuf;

use super::download;
use crate::pure::error::{Error, Result};

pub const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const HUB: &str = "https://huggingface.co";
const FOLDER_VARIABLE: &str = "STRATA_MODEL_DIR";

pub const TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    bytes: 466_247,
    blake3: "82483bb4f0bdb81779f295ecc5a93285d2156834e994a2169f9800e4c8f250c1",
};
pub const WEIGHTS: ModelFile = ModelFile {
    name: "model.safetensors",
    bytes: 90_868_376,
    blake3: "8087e9bf97c265f8435ed268733ecf3791825ad24850fd5d84d89e32ee3a589a",
};
pub const ALL: [ModelFile; 2] = [TOKENIZER, WEIGHTS];

pub struct ModelFile {
    pub name: &'static str,
    pub bytes: u64,
    blake3: &'static str,
}

pub fn folder() -> Result<PathBuf> {
    if let Some(folder) = variable(FOLDER_VARIABLE) {
        return Ok(folder);
    }
    let in_home = || Some(env::home_dir()?.join(".cache"));
    match variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA")).or_else(in_home) {
        Some(cache) => Ok(cache.join("strata").join("all-MiniLM-L6-v2")),
        None => Err(Error::new("there is no folder to keep the embedding model in")
            .help(format!("set {FOLDER_VARIABLE}"))),
    }
}

/// Whether the user has chosen to have a model. Its files may still be damaged.
pub fn are_set_up() -> bool {
    variable(FOLDER_VARIABLE).is_some() || folder().is_ok_and(|at| at.join(WEIGHTS.name).exists())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl ModelFile {
    /// The file is checked on every read, because damaged weights would load and give wrong numbers.
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = folder()?.join(self.name);
        let error = match File::open(&path).and_then(|file| self.read_if_sound(&file)) {
            Ok(Some(bytes)) => return Ok(bytes),
            Ok(None) => {
                Error::new(format!("{} is damaged, or is not that of {REPOSITORY}", path.display()))
            }
            Err(cause) => Error::io("read", &path, cause),
        };
        Err(error.help("run `strata model fetch` to get a sound copy"))
    }

    /// Downloads the file under a temporary name, and renames it once it is whole and checked.
    /// What an interrupted download leaves under that name is not downloaded again.
    pub fn fetch(&self) -> Result<()> {
        let folder = folder()?;
        let partial_path = folder.join(format!("{}.part", self.name));
        let cannot_write = |cause| Error::io("write", &partial_path, cause);
        fs::create_dir_all(&folder).map_err(cannot_write)?;
        let mut options = File::options();
        options.create(true).truncate(false).read(true).write(true);
        let mut partial = options.open(&partial_path).map_err(cannot_write)?;
        partial.lock().map_err(cannot_write)?;
        if self.read().is_ok() {
            // Another process fetched it while this one waited for the lock.
            return Ok(());
        }

        let url = self.url();
        if let Err(cause) = download::complete(&mut partial, &url, self.bytes) {
            return Err(cannot_fetch(&url, &cause.to_string()));
        }
        if self.read_if_sound(&partial).map_err(cannot_write)?.is_none() {
            fs::remove_file(&partial_path).map_err(cannot_write)?;
            // This fails, as it should, if the folder holds anything else.
            fs::remove_dir(&folder).ok();
            return Err(cannot_fetch(&url, "its checksum is not the pinned one"));
        }
        fs::rename(&partial_path, folder.join(self.name)).map_err(cannot_write)
    }

    fn url(&self) -> String {
        let mirror = env::var("HF_ENDPOINT").ok().filter(|mirror| !mirror.is_empty());
        let hub = mirror.as_deref().unwrap_or(HUB).trim_end_matches('/');
        format!("{hub}/{REPOSITORY}/resolve/{REVISION}/{}", self.name)
    }

    fn read_if_sound(&self, mut file: &File) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity(self.bytes as usize + 1);
        file.rewind()?;
        file.take(self.bytes + 1).read_to_end(&mut bytes)?;
        let is_sound = blake3::hash(&bytes).to_hex().as_str() == self.blake3;
        Ok(is_sound.then_some(bytes))
    }
}

fn cannot_fetch(url: &str, cause: &str) -> Error {
    Error::new(format!("cannot fetch {url}: {cause}")).help(format!(
        "run it again to go on from where it stopped, \
         or copy {} and {} to a folder and name it in {FOLDER_VARIABLE}",
        TOKENIZER.name, WEIGHTS.name
    ))
}
