//! `backup` and `restore`.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::Serialize;
use strata_code::workdir::canonical;
use strata_core::error::{Error, Result};
use strata_core::model::{Backup, CONFIG_FILE, Retention};
use strata_models::command::shell;

use super::Context;
use crate::store::backup::{self, ArchiveFolder, Bundle, Identities, Recipients};

#[derive(Clone, Debug, Default, Serialize)]
pub struct BackedUp {
    /// In a dry run there is none.
    pub archive: Option<PathBuf>,
    pub files: usize,
    pub shallow: bool,
    /// Work that the repository holds, and that no archive can.
    pub left_out: Vec<String>,
    pub pushed: bool,
    pub pruned: Vec<PathBuf>,
    /// What went wrong after the archive was safely written, such as a failed push.
    pub problems: Vec<Error>,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Restored {
    pub folder: PathBuf,
    pub files: usize,
    pub dry_run: bool,
}

/// What the user typed. Each takes the place of a setting, and needs no trust.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub to: Option<PathBuf>,
    pub recipients: Vec<String>,
    pub push: Option<String>,
    pub keep: Option<Retention>,
}

impl Request {
    /// The settings that nothing was typed in place of.
    fn rest_of(&self, settings: &Backup) -> Backup {
        let mut rest = settings.clone();
        if self.to.is_some() {
            rest.to = None;
        }
        if !self.recipients.is_empty() {
            rest.recipients.clear();
        }
        if self.push.is_some() {
            rest.push = None;
        }
        if self.keep.is_some() {
            rest.keep = Retention::default();
        }
        rest
    }
}

/// Writes an archive, verifies it and pushes it. Only then are older archives removed.
pub fn backup(context: &Context, typed: &Request) -> Result<BackedUp> {
    let project = &context.project;
    let settings = typed.rest_of(&project.config.backup);
    if !context.dry_run {
        context.require_trust(&settings.archive_permissions())?;
    }
    let recipients = Recipients::parse(&[&typed.recipients[..], &settings.recipients].concat())?;
    let to = typed.to.as_ref().or(settings.to.as_ref()).ok_or_else(|| {
        Error::new("there is no folder to put the backup in")
            .help(format!("give --to, or `to` under [backup] in {CONFIG_FILE}"))
    })?;
    let to = project.outside(to);
    let archives = ArchiveFolder::new(canonical(&to).unwrap_or(to), &project.root);
    if project.root.join(&project.config.store).starts_with(&archives.folder)
        && archives.folder.starts_with(&project.root)
    {
        return Err(Error::new("archives cannot be kept in the folder that they back up")
            .help("give them a folder of their own"));
    }
    let moment = format!("{}T{}", context.today, chrono::Local::now().format("%H%M%S%.3f"));
    let bundle = {
        let _lock = project.lock_for_reading()?;
        Bundle::make(project, &archives.folder, &format!("strata-backup-{moment}"))?
    };
    let mut done = BackedUp {
        files: bundle.files,
        shallow: bundle.is_shallow,
        left_out: backup::left_out(project)?,
        dry_run: context.dry_run,
        ..BackedUp::default()
    };
    let earlier = archives.holdings();
    let days: Vec<_> =
        [context.today].into_iter().chain(earlier.good.iter().map(|(_, day)| *day)).collect();
    let keep = typed.keep.unwrap_or(settings.keep);
    let verdicts = earlier.good.into_iter().zip(keep.keeps(&days).into_iter().skip(1));
    let expired: Vec<_> =
        verdicts.filter(|(_, is_kept)| !is_kept).map(|((path, _), _)| path).collect();
    done.problems.extend(earlier.damaged.iter().map(|path| {
        Error::new(format!("{} is not as it was written", path.display()))
            .help("it is neither counted nor pruned; look at it, then remove it")
    }));
    if context.dry_run {
        return Ok(BackedUp { pruned: expired, ..done });
    }

    let archive = done.archive.insert(archives.add(&bundle, &recipients, &moment)?);
    if let Some(line) = typed.push.as_ref().or(settings.push.as_ref()) {
        let trusted = context.require_trust(settings.push_permission().as_slice());
        if let Err(error) = trusted.and_then(|()| push(line, archive, &project.root)) {
            done.problems.push(error);
            return Ok(done);
        }
        done.pushed = true;
    }
    for path in expired {
        match archives.remove(&path) {
            Ok(()) => done.pruned.push(path),
            Err(error) => done.problems.push(error),
        }
    }
    Ok(done)
}

/// The path goes in the environment, so that no character of it is ever read as shell.
fn push(line: &str, archive: &Path, root: &Path) -> Result<()> {
    let mut command = shell(line);
    command
        .current_dir(root)
        .env("STRATA_ARCHIVE", archive)
        .stdin(Stdio::null())
        .stdout(std::io::stderr());
    let why = match command.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(cause) => cause.to_string(),
    };
    Err(Error::new(format!("the push command failed: {why}"))
        .help("the archive is kept here, and nothing was pruned"))
}

/// A dry run proves that the key opens the archive, and that the archive is whole.
pub fn restore(archive: &Path, identity: &Path, folder: &Path, dry_run: bool) -> Result<Restored> {
    let keys = Identities::read(identity)?;
    let files = if dry_run {
        backup::verify(archive, &keys)
    } else {
        backup::restore(archive, &keys, folder)
    }?;
    Ok(Restored { folder: folder.into(), files, dry_run })
}
