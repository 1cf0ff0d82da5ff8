//! `trust`, and the check that comes before any setting runs a command or reaches beyond the project.

use std::path::Path;

use serde::Serialize;
use strata_code::workdir::canonical;
use strata_core::error::{Error, Result};
use strata_core::model::prose::count;
use strata_core::model::{CONFIG_FILE, Channel, CommandLine, Config, Id, Permission, Reader};

use crate::Context;
use crate::store::Project;

/// Set to 1, this trusts every setting for one process.
const TRUST_VARIABLE: &str = "STRATA_TRUST";

/// CI services set one of these in a job for a pull request, whose settings anybody can write.
const PULL_REQUEST_VARIABLES: [&str; 6] = [
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_IID",
    "BITBUCKET_PR_ID",
    "CIRCLE_PULL_REQUEST",
    "SYSTEM_PULLREQUEST_PULLREQUESTID",
    "CHANGE_ID",
];

#[derive(Clone, Debug, Serialize)]
pub struct Trusted {
    pub allowed: Vec<Permission>,
    pub dry_run: bool,
}

/// Allows all that the settings now ask for, and nothing that they asked for before.
pub fn trust(context: &Context) -> Result<Trusted> {
    let (project, config) = (&context.project, &context.project.config);
    let mut allowed = Vec::new();
    for (name, channel) in &config.channels {
        allowed.extend(channel_permissions(project, &Id::slug(name), channel));
    }
    allowed.extend(config.extract.permissions("extract"));
    allowed.extend(config.judge.permissions("judge"));
    allowed.extend(config.backup.archive_permissions());
    allowed.extend(config.backup.push_permission());
    allowed.extend(publishing_permission(project));
    if !context.dry_run {
        project.set_trusted(&allowed.iter().map(Permission::hash).collect())?;
    }
    Ok(Trusted { allowed, dry_run: context.dry_run })
}

pub fn revoke(context: &Context) -> Result<Trusted> {
    if !context.dry_run {
        context.project.set_trusted(&Default::default())?;
    }
    Ok(Trusted { allowed: Vec::new(), dry_run: context.dry_run })
}

impl Context {
    /// Fails unless the user has allowed each of these, or does so now at their terminal.
    pub fn require_trust(&self, needed: &[Permission]) -> Result<()> {
        let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_waived = std::env::var_os(TRUST_VARIABLE).is_some_and(|value| value == "1");
        if is_waived && !PULL_REQUEST_VARIABLES.into_iter().any(is_set) {
            return Ok(());
        }
        let trusted = self.project.trusted();
        let mut missing = needed.to_vec();
        missing.retain(|permission| !trusted.contains(&permission.hash()));
        if missing.is_empty() {
            return Ok(());
        }
        if self.ask_for_trust.is_some_and(|ask| ask(&missing)) {
            return self.allow(&missing);
        }

        let settings = count(missing.len(), "setting");
        let mut message = format!("{CONFIG_FILE} has {settings} that you have not trusted:");
        for permission in &missing {
            message += &format!("\n  {permission}");
        }
        let mut remedy = format!("if you know that to be safe, run `{}`", self.trust_command());
        if is_waived {
            remedy += &format!("; {TRUST_VARIABLE} does not count in a job for a pull request");
        }
        Err(Error::new(message).help(remedy))
    }

    /// Adds to what is allowed.
    pub fn allow(&self, permissions: &[Permission]) -> Result<()> {
        if self.dry_run || permissions.is_empty() {
            return Ok(());
        }
        let mut trusted = self.project.trusted();
        trusted.extend(permissions.iter().map(Permission::hash));
        self.project.set_trusted(&trusted)
    }

    fn trust_command(&self) -> CommandLine {
        let (command, root) = (CommandLine::strata("trust"), &self.project.root);
        if Project::find(Path::new(".")).is_ok_and(|here| here.root == *root) {
            command
        } else {
            command.option("-C", root.display())
        }
    }
}

/// A store that Git ignores did not come with the clone, so it takes trust to publish it.
pub fn publishing_permission(project: &Project) -> Option<Permission> {
    let store = project.locate(&project.config.store).ok()?;
    project.ignore_test()(&store).then(|| Permission::new("store", store.display()))
}

/// A channel needs trust to run a command, or to read what did not come with the clone.
pub fn channel_permissions(project: &Project, name: &Id, channel: &Channel) -> Vec<Permission> {
    let mut permissions = Vec::new();
    if let Some(command) = &channel.command {
        permissions.push(Permission::new(format!("channels.{name}.command"), command));
    }
    let Some(source) = channel.source.as_deref().filter(|source| *source != Path::new("-")) else {
        return permissions;
    };
    let top = project.top();
    let path = project.outside(source);
    let real = canonical(&path).unwrap_or(path);
    let is_own = match channel.kind {
        // Any other repository may have been committed with a config that makes Git run a command.
        Reader::Git => real == *top || real == project.root,
        _ => {
            let is_plain = |inner: &Path| Config::inner_path(&inner.to_string_lossy()).is_ok();
            real.strip_prefix(top).is_ok_and(is_plain) && !project.ignore_test()(&real)
        }
    };
    if !is_own {
        permissions.push(Permission::new(format!("channels.{name}.source"), real.display()));
    }
    permissions
}
