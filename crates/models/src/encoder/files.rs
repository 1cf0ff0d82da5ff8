//! The models' files: where they are kept, and how they are fetched and checked.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::PathBuf;

use strata_core::error::{Error, Result};

use super::download;

pub const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const HUB: &str = "https://huggingface.co";
const FOLDER_VARIABLE: &str = "STRATA_MODEL_DIR";

pub const TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    origin: Origin { repository: REPOSITORY, revision: REVISION, name: "tokenizer.json" },
    bytes: 466_247,
    blake3: "82483bb4f0bdb81779f295ecc5a93285d2156834e994a2169f9800e4c8f250c1",
};
pub const WEIGHTS: ModelFile = ModelFile {
    name: "model.safetensors",
    origin: Origin { repository: REPOSITORY, revision: REVISION, name: "model.safetensors" },
    bytes: 90_868_376,
    blake3: "8087e9bf97c265f8435ed268733ecf3791825ad24850fd5d84d89e32ee3a589a",
};
pub const ENCODER: [ModelFile; 2] = [TOKENIZER, WEIGHTS];
/// The reranker has the encoder's vocabulary, and so needs no tokenizer of its own.
pub const RERANKER: ModelFile = ModelFile {
    name: "reranker.safetensors",
    origin: Origin {
        repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
        revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        name: "model.safetensors",
    },
    bytes: 90_870_598,
    blake3: "b920ca7ccc042c2ec25f1a86dede1783ddb6f2e8147d672889b898c016c7b8ce",
};

pub struct ModelFile {
    /// What it is called in the models' folder.
    pub name: &'static str,
    origin: Origin,
    pub bytes: u64,
    blake3: &'static str,
}

/// Where a file is on the hub.
struct Origin {
    repository: &'static str,
    revision: &'static str,
    name: &'static str,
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
    variable(FOLDER_VARIABLE).is_some() || WEIGHTS.exists()
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl ModelFile {
    pub fn exists(&self) -> bool {
        folder().is_ok_and(|folder| folder.join(self.name).exists())
    }

    /// The file is checked on every read, because damaged weights would load and give wrong numbers.
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = folder()?.join(self.name);
        let error = match File::open(&path).and_then(|file| self.read_if_sound(&file)) {
            Ok(Some(bytes)) => return Ok(bytes),
            Ok(None) => {
                let repository = self.origin.repository;
                Error::new(format!("{} is damaged, or is not that of {repository}", path.display()))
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

        if let Err(cause) = download::complete(&mut partial, &self.url(), self.bytes) {
            return Err(self.cannot_fetch(&cause.to_string()));
        }
        if self.read_if_sound(&partial).map_err(cannot_write)?.is_none() {
            fs::remove_file(&partial_path).map_err(cannot_write)?;
            // This fails, as it should, if the folder holds anything else.
            fs::remove_dir(&folder).ok();
            return Err(self.cannot_fetch("its checksum is not the pinned one"));
        }
        fs::rename(&partial_path, folder.join(self.name)).map_err(cannot_write)
    }

    fn url(&self) -> String {
        let mirror = env::var("HF_ENDPOINT").ok().filter(|mirror| !mirror.is_empty());
        let hub = mirror.as_deref().unwrap_or(HUB).trim_end_matches('/');
        let Origin { repository, revision, name } = self.origin;
        format!("{hub}/{repository}/resolve/{revision}/{name}")
    }

    fn read_if_sound(&self, mut file: &File) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity(self.bytes as usize + 1);
        file.rewind()?;
        file.take(self.bytes + 1).read_to_end(&mut bytes)?;
        let is_sound = blake3::hash(&bytes).to_hex().as_str() == self.blake3;
        Ok(is_sound.then_some(bytes))
    }

    fn cannot_fetch(&self, cause: &str) -> Error {
        Error::new(format!("cannot fetch {}: {cause}", self.url())).help(format!(
            "run it again to go on from where it stopped, \
             or save it as {} in a folder and name that in {FOLDER_VARIABLE}",
            self.name
        ))
    }
}
