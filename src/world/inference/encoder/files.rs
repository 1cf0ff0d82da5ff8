//! The encoder's two files: where they are kept, and how they are fetched and checked.

use std::env;
use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use crate::pure::error::{Error, Result};
use crate::world::inference::tls;

pub const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const HUB: &str = "https://huggingface.co";
const FOLDER_VARIABLE: &str = "STRATA_MODEL_DIR";

pub const TOKENIZER: Pinned = Pinned {
    name: "tokenizer.json",
    bytes: 466_247,
    blake3: "82483bb4f0bdb81779f295ecc5a93285d2156834e994a2169f9800e4c8f250c1",
};
pub const WEIGHTS: Pinned = Pinned {
    name: "model.safetensors",
    bytes: 90_868_376,
    blake3: "8087e9bf97c265f8435ed268733ecf3791825ad24850fd5d84d89e32ee3a589a",
};
pub const ALL: [Pinned; 2] = [TOKENIZER, WEIGHTS];

pub struct Pinned {
    pub name: &'static str,
    pub bytes: u64,
    blake3: &'static str,
}

pub fn folder() -> Result<PathBuf> {
    let cache = || {
        let cache = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        cache.or_else(|| Some(env::home_dir()?.join(".cache")))
    };
    let folder = variable(FOLDER_VARIABLE)
        .or_else(|| Some(cache()?.join("strata").join("all-MiniLM-L6-v2")));
    folder.ok_or_else(|| {
        Error::new("there is no folder to keep the embedding model in")
            .help(format!("set {FOLDER_VARIABLE}"))
    })
}

/// Whether the user means to have a model, be it sound or not.
pub fn are_set_up() -> bool {
    variable(FOLDER_VARIABLE).is_some() || folder().is_ok_and(|at| at.join(WEIGHTS.name).exists())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Pinned {
    /// Checked on every read: damaged weights would load, and give wrong numbers in silence.
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = folder()?.join(self.name);
        let read = fs::File::open(&path).and_then(|file| self.checked(file));
        let error = match read {
            Ok(Some(bytes)) => return Ok(bytes),
            Ok(None) => {
                Error::new(format!("{} is damaged, or is not that of {REPOSITORY}", path.display()))
            }
            Err(cause) => Error::io("read", &path, cause),
        };
        Err(error.help("run `strata model fetch` to get a sound copy"))
    }

    /// Puts the file in place whole and checked, or not at all.
    pub fn fetch(&self) -> Result<()> {
        let bytes = self.download()?;
        let folder = folder()?;
        let path = folder.join(self.name);
        let save = || {
            fs::create_dir_all(&folder)?;
            let mut file =
                tempfile::Builder::new().make_in(&folder, |path| fs::File::create_new(path))?;
            file.write_all(&bytes)?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        save().map_err(|cause| Error::io("write", &path, cause))
    }

    fn download(&self) -> Result<Vec<u8>> {
        let hub = env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
        let hub = hub.as_deref().unwrap_or(HUB).trim_end_matches('/');
        let url = format!("{hub}/{REPOSITORY}/resolve/{REVISION}/{}", self.name);
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot fetch {url}: {cause}")).help(format!(
                "try again, or copy {} and {} to a folder and name it in {FOLDER_VARIABLE}",
                TOKENIZER.name, WEIGHTS.name
            ))
        };
        let config = ureq::Agent::config_builder()
            .tls_config(tls::config())
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(1800)));
        let reply = config.build().new_agent().get(&url).call().map_err(|cause| failed(&cause))?;
        let bytes =
            self.checked(reply.into_body().into_reader()).map_err(|cause| failed(&cause))?;
        bytes.ok_or_else(|| failed(&"its checksum is not the pinned one"))
    }

    fn checked(&self, source: impl Read) -> std::io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity(self.bytes as usize + 1);
        source.take(self.bytes + 1).read_to_end(&mut bytes)?;
        Ok((blake3::hash(&bytes).to_hex().as_str() == self.blake3).then_some(bytes))
    }
}
