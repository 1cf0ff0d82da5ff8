//! The shared stores that a project reads beside its own.

use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;
use strata_core::model::{Mounts, ScopeName};

use crate::store::{Project, Snapshot, read_mounts};
use crate::{Context, View};

/// What one store can see.
pub struct Reach {
    /// The store's own scope: `project`, unless it is itself mounted.
    pub own: String,
    /// Each shared store that it reads, or why that cannot be read.
    pub shared: Vec<(ScopeName, Result<Project>)>,
    config_fault: Option<Error>,
    missing_store: Option<Error>,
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

    /// A snapshot of the project, beside the mounted stores as `read` finds them. Locks are taken the way
    /// that knowledge flows, from project to fleet, so no two processes can wait on each other.
    pub fn view_with_mounts(
        &self,
        mut own: Snapshot,
        read: &mut dyn FnMut(&Project) -> Result<Snapshot>,
    ) -> Result<View> {
        self.project.complete(&mut own.entries, self.today);
        let reach = self.reach();
        let mut snapshots = vec![(reach.own, own)];
        for (name, project) in reach.shared {
            let Ok(project) = project else { continue };
            let snapshot = project.lock_for_reading().and_then(|_lock| read(&project));
            let named = |error: Error| Error {
                message: format!("in the scope `{name}`: {error}"),
                ..error
            };
            let mut snapshot = snapshot.map_err(named)?;
            project.complete(&mut snapshot.entries, self.today);
            snapshots.push((name.to_string(), snapshot));
        }
        Ok(View::new(snapshots, self.project.config.clone(), self.today))
    }
}
