//! The user's config on disk, and the shared stores that it names.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use strata_code::workdir::canonical;
use strata_code::workdir::from_settings;
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Mount, Mounts};

use super::Project;
use super::project::read_settings;

/// `strata/config.toml` under `XDG_CONFIG_HOME`, which is `~/.config` unless set.
pub fn user_config() -> Option<PathBuf> {
    let set =
        std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    Some(set.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("strata/config.toml"))
}

pub fn read_mounts() -> Result<Mounts> {
    let Some(path) = user_config() else { return Ok(Mounts::default()) };
    let text = match read_settings(&path) {
        Ok(text) => text,
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            String::new()
        }
        Err(cause) => return Err(Error::io("read", &path, cause)),
    };
    let mut mounts = Mounts::parse(&text)
        .map_err(|error| Error { message: format!("{}: {error}", path.display()), ..error })?;
    // Stores are compared by their real paths, whatever was typed in the file and whatever links
    // have been made since.
    let folder = path.parent().unwrap_or(&path);
    for mount in &mut mounts.all {
        for typed in mount.projects.iter_mut().flatten().chain([&mut mount.path]) {
            let full = from_settings(folder, typed);
            *typed = canonical(&full).unwrap_or(full);
        }
    }
    Ok(mounts)
}

/// Reads, changes and replaces the user's config, one process at a time.
pub fn edit_mounts<T>(dry_run: bool, change: impl FnOnce(&mut Mounts) -> Result<T>) -> Result<T> {
    if dry_run {
        return change(&mut read_mounts()?);
    }
    let path = user_config().ok_or_else(|| {
        Error::new("there is no home folder to keep mounts in").help("set XDG_CONFIG_HOME")
    })?;
    let failed = |cause| Error::io("write", &path, cause).help("check that you may write there");
    let _lock = lock(&path).map_err(failed)?;
    let mut mounts = read_mounts()?;
    let result = change(&mut mounts)?;
    replace(&canonical(&path).unwrap_or_else(|_| path.clone()), &mounts.text()).map_err(failed)?;
    Ok(result)
}

fn lock(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::create(path.with_extension("lock"))?;
    file.lock().map(|()| file)
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

impl Project {
    /// A store that is gone is an error, never an empty store: that would flag all that rests on it as `missing`.
    pub fn mounted(Mount { name, path, .. }: &Mount) -> Result<Self> {
        let lost = |problem: &str| {
            Error::new(format!(
                "the scope `{name}` cannot be read at {}: {problem}",
                path.display()
            ))
            .help(format!(
                "deaths in it go unseen until you restore it, or `strata scope remove {name}`"
            ))
        };
        if !path.join(CONFIG_FILE).is_file() {
            return Err(lost(if path.exists() {
                "it has no strata.toml"
            } else {
                "the folder is gone"
            }));
        }
        let project = Self::open(path).map_err(|error| lost(&error.message))?;
        if !project.locate(&project.config.store).is_ok_and(|store| store.is_dir()) {
            return Err(lost("its folder of entries is gone"));
        }
        Ok(project)
    }
}
