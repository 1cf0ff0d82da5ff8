//! `scope`: mount shared stores, and read them beside the project's own.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::pure::error::{Error, Result};
use crate::pure::model::prose::excerpt;
use crate::pure::model::{CONFIG_FILE, Mount, Mounts, ScopeName};
use crate::world::ops::{Context, View};
use crate::world::store::{Project, Snapshot, edit_mounts, read_mounts, user_config};

/// What one store can see.
pub struct Reach {
    /// The store's own scope: `project`, unless it is itself mounted.
    pub own: String,
    /// Each shared store that it reads, or why that cannot be read.
    pub shared: Vec<(ScopeName, Result<Project>)>,
    config_fault: Option<Error>,
    missing_store: Option<Error>,
}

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

impl Reach {
    /// The scopes that can be read and written, the store's own first.
    pub fn names(&self) -> Vec<String> {
        let readable = self.shared.iter().filter(|(_, project)| project.is_ok());
        [self.own.clone()].into_iter().chain(readable.map(|(name, _)| name.to_string())).collect()
    }

    /// Why a store that should be read is not. Every front says these beside its result.
    pub fn faults(&self) -> impl Iterator<Item = &Error> {
        self.missing_store.iter().chain(self.faults_of_mounts())
    }

    /// `faults`, for a command that reports on the project's own store in its result.
    pub fn faults_of_mounts(&self) -> impl Iterator<Item = &Error> {
        self.config_fault
            .iter()
            .chain(self.shared.iter().filter_map(|(_, project)| project.as_ref().err()))
    }
}

impl Context {
    pub fn reach(&self) -> Reach {
        let (mounts, config_fault) = read_mounts()
            .map_or_else(|fault| (Mounts::default(), Some(fault)), |mounts| (mounts, None));
        let root = &self.project.root;
        Reach {
            own: mounts.at(root).map_or(ScopeName::PROJECT, |mount| mount.name.as_str()).into(),
            shared: mounts
                .read_by(root)
                .map(|mount| (mount.name.clone(), Project::mounted(mount)))
                .collect(),
            config_fault,
            missing_store: self.project.missing_store(),
        }
    }

    /// The same day and manner, in one of the stores that this one reads.
    pub fn in_scope(&self, typed: &str) -> Result<Self> {
        let reach = self.reach();
        if ScopeName::same(&reach.own, typed) {
            return Ok(self.clone());
        }
        match reach.shared.iter().find(|(name, _)| name.is(typed)) {
            Some((_, project)) => {
                let reached_from = Some(Box::new(self.project.clone()));
                Ok(Self { project: project.clone()?, reached_from, ..self.clone() })
            }
            None => Err(Error::new(format!("no scope `{}` is mounted here", excerpt(typed, 80)))
                .help(format!(
                    "use {}, or mount it with `strata scope add NAME PATH`",
                    reach.names().join(" or ")
                ))),
        }
    }

    /// A snapshot of the project, beside the mounted stores as they are now. Locks are taken the way
    /// that knowledge flows, from project to fleet, so no two processes can wait on each other.
    pub fn view_with_mounts(&self, mut own: Snapshot) -> Result<View> {
        self.project.date_by_history(&mut own.entries, self.today);
        let reach = self.reach();
        let mut snapshots = vec![(reach.own, own)];
        for (name, project) in reach.shared {
            let Ok(project) = project else { continue };
            let snapshot = project.lock_for_reading().and_then(|_lock| project.snapshot());
            let named = |error: Error| Error {
                message: format!("in the scope `{name}`: {error}"),
                ..error
            };
            let mut snapshot = snapshot.map_err(named)?;
            project.date_by_history(&mut snapshot.entries, self.today);
            snapshots.push((name.to_string(), snapshot));
        }
        Ok(View::new(snapshots, self.project.config.clone(), self.today))
    }
}

/// Mounts the store at `path`, as typed in `dir`.
pub fn add(dir: &Path, name: &str, path: &Path, readers: Readers, dry_run: bool) -> Result<Listed> {
    let (name, typed) = (ScopeName::parse(name)?, dir.join(path));
    if !typed.join(CONFIG_FILE).is_file() {
        return Err(Error::new(format!("there is no {CONFIG_FILE} in {}", path.display())).help(
            "name the top folder of a store: clone one, or start one there with `strata init`",
        ));
    }
    let path = Project::open(&typed)?.root;
    let is_common = name.is(ScopeName::HOST) || name.is(ScopeName::FLEET);
    let projects = match Project::find(dir).ok().map(|here| here.root).filter(|here| *here != path)
    {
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
