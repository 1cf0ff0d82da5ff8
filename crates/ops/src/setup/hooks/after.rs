//! `hooks run`: what follows a Git command that has changed the working tree or made a commit.

use std::path::Path;

use strata_code::git::Repo;
use strata_core::briefing::DURING_A_REBASE;
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Date, Id};

use crate::common::briefing_file::{self, BriefingFile};
use crate::common::built_skills;
use crate::common::focus::Focus;
use crate::reviewing::sweep;
use crate::store::Project;
use crate::store::hooks::POST_INDEX_CHANGE;
use crate::{Context, Stamping, View};

/// What the user should hear once a merge or a rebase is over.
#[derive(Default)]
pub struct Aftermath {
    /// In doubt and unstamped, which no commit of either branch could have shown.
    pub unswept: Vec<Id>,
    /// What was done to each skill that had become out of date.
    pub skills: Vec<String>,
    /// Where the text went that was typed into the briefing.
    pub typed_text: Option<String>,
    /// Why there is no briefing.
    pub warning: Option<Error>,
}

/// Brings the briefing of the project at or above `dir` up to date.
pub fn after(dir: &Path, hook: &str, today: Option<Date>, dry_run: bool) -> Result<Aftermath> {
    let repo = Repo::open(dir)?;
    let mut aftermath = Aftermath::default();
    if !dir.join(CONFIG_FILE).exists() && !dry_run {
        aftermath.typed_text = briefing_file::remove_leftover(dir)?;
    }
    let inner = repo.top().join(repo.prefix());
    let mut folders = inner.ancestors().take_while(|folder| folder.starts_with(repo.top()));
    let Some(root) = folders.find(|folder| folder.join(CONFIG_FILE).is_file()) else {
        return Ok(aftermath);
    };
    let project = match Project::open(root) {
        // In the middle of a merge the settings may be in conflict, which Git has just said.
        Err(_) if hook == POST_INDEX_CHANGE => return Ok(aftermath),
        project => project?,
    };
    if can_wait(hook, &repo, project.config.briefing.commit) {
        return Ok(aftermath);
    }

    let context = Context { dry_run, ..Context::new(project, today) };
    let lock = context.lock()?;
    if hook == "post-checkout" && repo.has_commits_to_pick() {
        let rebuild =
            BriefingFile::read(&context.project).and_then(|it| it.change_to(DURING_A_REBASE));
        aftermath.typed_text = context.write_briefing(rebuild.unwrap_or_default(), &lock)?;
        return Ok(aftermath);
    }
    let view = context.view_under_lock()?;
    let warning = match BriefingFile::read(&context.project) {
        Ok(file) => {
            let rebuild = file.change_to(&view.briefing_for_file(&context.project, None)?.text)?;
            aftermath.typed_text = context.write_briefing(rebuild, &lock)?.or(aftermath.typed_text);
            None
        }
        Err(not_ours) => Some(not_ours),
    };
    drop(lock);
    if matches!(hook, "post-merge" | "post-rewrite" | "post-commit") {
        aftermath.skills = tend_skills(&context, &view)?;
    }
    if matches!(hook, "post-merge" | "post-rewrite") {
        aftermath.unswept = sweep::check(&view).unswept;
        aftermath.warning = warning;
    }
    Ok(aftermath)
}

/// One branch may have built a skill while another buried its procedure. Agents read the skill with
/// no command of Strata's in between, so it cannot wait for the next write.
fn tend_skills(context: &Context, view: &View) -> Result<Vec<String>> {
    if built_skills::diagnostics(&context.project, view, &Focus::default()).is_empty() {
        return Ok(Vec::new());
    }
    // Every write ends by marking or withdrawing skills, and this one does nothing else.
    Ok(context.write(Stamping::Own, |_| Ok(()))?.notes)
}

/// Whether a later hook of the same command will do. That matters most for a briefing that Git
/// tracks, since changing it in the middle of a command would stop the command.
fn can_wait(hook: &str, repo: &Repo, is_tracked: bool) -> bool {
    match hook {
        "post-commit" => repo.is_rebasing(),
        "post-checkout" => is_tracked && repo.is_rebasing(),
        "post-applypatch" => is_tracked && repo.has_patches_to_apply(),
        POST_INDEX_CHANGE => is_tracked || repo.is_starting_a_rebase(),
        _ => false,
    }
}
