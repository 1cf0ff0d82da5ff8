//! `scope`: mount, unmount and list shared stores.

use std::path::{Path, PathBuf};

use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Mount, ScopeName};

use crate::store::{Project, edit_mounts, read_mounts, user_config};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    /// Every project for `host` and `fleet`. Any other store may be one client's, so only this project.
    Usual,
    ThisProject,
    EveryProject,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub config: Option<PathBuf>,
    pub scopes: Vec<Listed>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub name: ScopeName,
    pub path: PathBuf,
    pub every_project: bool,
    pub error: Option<Error>,
}

/// Mounts the store at `path`, as typed in `dir`.
pub fn add(dir: &Path, name: &str, path: &Path, readers: Readers, dry_run: bool) -> Result<Listed> {
    let (name, typed) = (ScopeName::parse(name)?, dir.join(path));
    if !typed.join(CONFIG_FILE).is_file() {
        return Err(Error::new(format!("there is no {CONFIG_FILE} in {}", path.display())).help(
            "name the top folder of a store: clone one, or start one there with `strata init`",
        ));
    }
    let path = Project::open(&typed)?.workdir.root;
    let is_common = name.is(ScopeName::HOST) || name.is(ScopeName::FLEET);
    let projects =
        match Project::find(dir).ok().map(|here| here.workdir.root).filter(|here| *here != path) {
            _ if readers == Readers::EveryProject || readers == Readers::Usual && is_common => None,
            Some(here) => Some(vec![here]),
            None if readers == Readers::Usual => Some(Vec::new()),
            None => {
                return Err(Error::new("there is no project here to mount it for")
                    .help("run this in the project that should read it"));
            }
        };
    edit_mounts(dry_run, |mounts| mounts.add(Mount { name, path, projects }).map(listed))
}

pub fn remove(name: &str, dry_run: bool) -> Result<Listed> {
    let name = ScopeName::parse(name)?;
    let unknown = || {
        Error::new(format!("no scope `{name}` is mounted"))
            .help("`strata scope list` shows those that are")
    };
    edit_mounts(dry_run, |mounts| mounts.remove(&name).as_ref().map(listed).ok_or_else(unknown))
}

/// In a project, only what it reads: the name of another client's store is that client's business.
pub fn list(dir: &Path) -> Result<Listing> {
    let mounts = read_mounts()?;
    let mut scopes: Vec<_> = match Project::find(dir) {
        Ok(here) => mounts
            .at(&here.root)
            .into_iter()
            .chain(mounts.read_by(&here.root))
            .map(listed)
            .collect(),
        Err(_) => mounts.all.iter().map(listed).collect(),
    };
    scopes.sort_by(|a, b| a.name.as_str().cmp(b.name.as_str()));
    Ok(Listing { config: user_config(), scopes })
}

fn listed(mount: &Mount) -> Listed {
    Listed {
        name: mount.name.clone(),
        path: mount.path.clone(),
        every_project: mount.projects.is_none(),
        error: Project::mounted(mount).err(),
    }
}
