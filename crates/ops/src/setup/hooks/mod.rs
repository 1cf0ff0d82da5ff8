//! `hooks`: setting Git up to keep the store right.

mod after;
pub mod driver;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use strata_code::git::Repo;
use strata_core::error::{Error, Result};

pub use self::after::after;
use crate::store::hooks::{self, Hook, HooksFolder, Manager};
use crate::{Context, Stamping};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Hooked {
    /// The hooks that were, or would be, written or cleared of Strata's lines.
    pub hooks: Vec<PathBuf>,
    /// For each file of a hook manager, and each hook that cannot be edited or moved, the lines to add to it.
    pub advice: BTreeMap<String, Vec<String>>,
    /// Whether other repositories run the hooks of that folder too.
    pub shared: bool,
    pub dry_run: bool,
}

pub fn install(context: &Context) -> Result<Hooked> {
    let repo = Repo::open(&context.project.root)?;
    let hooks = hooks::all(&repo)?;
    context.write(Stamping::Own, |draft| draft.use_merge_driver(&repo))?;
    install_hooks(context, &repo, &hooks)
}

/// For `init`, which has set up the merge driver, and works with no repository too.
pub fn install_if_possible(context: &Context) -> Result<Hooked> {
    let repo = Repo::find(&context.project.root)?.ok_or_else(|| {
        Error::new("there is no Git repository, so no hooks were installed")
            .help("run `git init`, then `strata hooks install`")
    })?;
    let folder = HooksFolder::of(&repo)?;
    if folder.is_shared {
        let path = folder.path.display();
        let message =
            format!("no hooks were installed, as {path} is shared with other repositories");
        return Err(Error::new(message).help(
            "`strata hooks install` adds them there; they do nothing in a repository with no store",
        ));
    }
    install_hooks(context, &repo, &hooks::all(&repo)?)
}

fn install_hooks(context: &Context, repo: &Repo, hooks: &[Hook]) -> Result<Hooked> {
    let shared = HooksFolder::of(repo)?.is_shared;
    let mut hooked = Hooked { shared, dry_run: context.dry_run, ..Hooked::default() };
    for hook in hooks {
        // A manager that has not written its hooks yet will replace ours when it does.
        let awaited =
            || Manager::configured(repo.top(), hook).filter(|_| hook.name == "pre-commit");
        if let Some(manager) =
            hook.manager.or_else(awaited).filter(|manager| !manager.runs(repo.top(), hook))
        {
            hooked
                .advice
                .entry(manager.file(repo.top(), hook))
                .or_default()
                .push(manager.lines(hook));
        }
        if hook.manager.is_none() && hook.must_stay {
            if !hook.runs_strata(repo.top()) {
                let path = hook.path.strip_prefix(repo.top()).unwrap_or(&hook.path);
                let ending = if hook.is_check() { "exit" } else { "true" };
                let line = format!("{} || {ending}", hook.command());
                hooked.advice.insert(path.display().to_string(), vec![line]);
            }
        } else if hook.manager.is_none() && !hook.is_installed() {
            if !context.dry_run {
                hook.install()?;
            }
            hooked.hooks.push(hook.path.clone());
        }
    }
    Ok(hooked)
}

pub fn uninstall(context: &Context) -> Result<Hooked> {
    let repo = Repo::open(&context.project.root)?;
    let hooks = hooks::remove_everywhere(&repo, context.dry_run)?;
    if !context.dry_run {
        driver::unset(&repo)?;
    }
    Ok(Hooked {
        hooks,
        shared: HooksFolder::of(&repo)?.is_shared,
        dry_run: context.dry_run,
        ..Hooked::default()
    })
}
