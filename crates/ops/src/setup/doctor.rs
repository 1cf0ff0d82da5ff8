//! `doctor`: whether config, Git, hooks and cache are as they should be, and the remedy where not.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use strata_code::git::Repo;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, some_of};
use strata_core::model::{CONFIG_FILE, CommandLine, Date, Entry, Level};
use strata_core::syntax;

use super::agent_checks::{check_agents, check_inbox};
use super::hooks::driver;
use crate::checking::lint::findings;
use crate::common::briefing_file::{BriefingFile, TYPED_TEXT};
use crate::common::focus::Focus;
use crate::store::Project;
use crate::store::hooks;
use crate::{Context, View};

const INSTALL: &str = "run `strata hooks install`";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Something works less well than it could.
    Warning,
    /// Something does not work.
    Error,
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub check: &'static str,
    pub status: Health,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Checks {
    pub checks: Vec<Check>,
}

impl Checks {
    /// Records what a check found fine, or else its problem at the given weight.
    fn add(&mut self, check: &'static str, weight: Health, found: Result<String>) {
        self.checks.push(match found {
            Ok(message) => Check { check, status: Health::Ok, message, help: None },
            Err(Error { message, help }) => Check { check, status: weight, message, help },
        });
    }
}

fn problem<T>(message: impl Into<String>, remedy: impl Into<String>) -> Result<T> {
    Err(Error::new(message).help(remedy))
}

/// Writes nothing but the cache, and goes on past each problem as far as it can.
pub fn doctor(dir: &Path, today: Option<Date>) -> Checks {
    let mut checks = Checks::default();
    let opened = Context::open(dir, today).and_then(|context| Ok((context.view()?, context)));
    let described = opened
        .as_ref()
        .map(|(_, context)| context.project.root.join(CONFIG_FILE).display().to_string());
    checks.add("config", Health::Error, described.map_err(Error::clone));
    let Ok((view, context)) = &opened else { return checks };

    checks.add("store", Health::Error, store(&context.project, view));
    checks.add("anchors", Health::Warning, anchors(view));
    checks.add("cache", Health::Error, cache(&context.project));
    for finding in check_agents(&context.project) {
        checks.add("agent", Health::Warning, finding);
    }
    checks.add("inbox", Health::Warning, check_inbox(context));
    match Repo::find(&context.project.root) {
        Ok(Some(repo)) => {
            checks.add("git", Health::Warning, git(&repo));
            checks.add("hooks", Health::Error, hooks(&repo));
            checks.add("path", Health::Error, path());
            checks.add("merge", Health::Warning, merge_driver(context, &repo));
            checks.add("briefing", Health::Warning, briefing(context, &repo));
        }
        Ok(None) => {
            let remedy = "run `git init`, then `strata hooks install`";
            checks.add(
                "git",
                Health::Warning,
                problem("there is no Git repository, so no hooks and no history", remedy),
            );
        }
        Err(error) => checks.add("git", Health::Error, Err(error)),
    }
    checks
}

fn store(project: &Project, view: &View) -> Result<String> {
    if let Some(missing) = project.missing_store() {
        return Err(missing);
    }
    match findings(view, &Focus::default())
        .iter()
        .filter(|found| view.config.level(found.rule) == Level::Error)
        .count()
    {
        0 => Ok(format!("{}, with no errors", count(view.corpus.own().len(), "entry"))),
        errors => {
            problem(format!("the entries have {}", count(errors, "error")), "run `strata lint`")
        }
    }
}

fn anchors(view: &View) -> Result<String> {
    let corpus = &view.corpus;
    let has_unpinned = |ix: &Ix| {
        let mut unpinned = corpus[*ix]
            .anchors
            .iter()
            .filter(|anchor| view.code_of(*ix).all(|(pin, _)| pin.anchor != **anchor));
        !corpus.has_ended(*ix) && unpinned.next().is_some()
    };
    match corpus.names(corpus.own().filter(has_unpinned)) {
        none if none.is_empty() => Ok("every anchor is pinned".into()),
        ids => problem(
            format!("a change of code would go unseen by {}", some_of(ids, 5)),
            "run `strata sweep --pin`",
        ),
    }
}

fn cache(project: &Project) -> Result<String> {
    let folder = project.state_dir();
    if let Err(cause) = project.create_writable_state_dir() {
        let remedy = "make it writable: the lock and the cache are kept there";
        return Err(Error::io("write in", &folder, cause).help(remedy));
    }
    // The view will not do, since it gives adopted notes dates and ids that their files lack.
    let _lock = project.lock_for_reading()?;
    let entries = project.snapshot()?.entries;
    let is_stale = |cached: &&Entry| {
        let bytes = project.bytes(&cached.path);
        bytes.is_ok_and(|bytes| syntax::read(&cached.path, &bytes, &project.config) != **cached)
    };
    match entries.par_iter().find_first(is_stale) {
        None => Ok(format!("{} agrees with the files", folder.display())),
        Some(stale) => problem(
            format!("the cache does not agree with {}", stale.path),
            format!("delete {}, which loses nothing", folder.join("entries").display()),
        ),
    }
}

fn git(repo: &Repo) -> Result<String> {
    repo.staged()?;
    match repo.head()? {
        None => problem("there are no commits yet", "commit the store, so that it has a history"),
        Some(_) if repo.is_shallow() => problem(
            "the clone is shallow, so history, ages and authors are cut short",
            "run `git fetch --unshallow`",
        ),
        Some(_) => Ok(format!("the repository at {}", repo.top().display())),
    }
}

fn hooks(repo: &Repo) -> Result<String> {
    let all = hooks::all(repo)?;
    let missing: Vec<_> = all.iter().filter(|hook| !hook.runs_strata(repo.top())).collect();
    match missing.iter().find(|hook| hook.manager.is_some() || hook.must_stay) {
        None if missing.is_empty() => Ok(format!("{} run strata", count(all.len(), "hook"))),
        managed => problem(
            format!("strata is not run by {}", some_of(missing.iter().map(|hook| hook.name), 8)),
            managed
                .map_or(INSTALL.into(), |_| format!("{INSTALL}, and add the lines that it prints")),
        ),
    }
}

fn path() -> Result<String> {
    match strata_models::command::on_the_path("strata") {
        Some(program) => Ok(format!("hooks will run {}", program.display())),
        None => problem(
            "strata is not on the PATH, so the hooks check nothing",
            "add the folder that holds it to the PATH",
        ),
    }
}

fn merge_driver(context: &Context, repo: &Repo) -> Result<String> {
    if !driver::has_attribute(&context.project, repo)? {
        return problem(
            format!(".gitattributes lacks `{}`", driver::attributes_line(&context.project, "md")),
            INSTALL,
        );
    }
    if !driver::is_set(repo) {
        return problem(
            "this clone has no merge driver, so two branches' judgments may conflict",
            INSTALL,
        );
    }
    Ok("two branches' judgments merge by key".into())
}

fn briefing(context: &Context, repo: &Repo) -> Result<String> {
    BriefingFile::read(&context.project)?;
    if context.project.root.join(TYPED_TEXT).exists() {
        return problem(
            format!("text that was typed into the briefing waits in {TYPED_TEXT}"),
            "file what is worth keeping with `strata add`, then delete that file",
        );
    }
    let briefing = &context.project.config.briefing;
    let is_ignored =
        repo.run(&["check-ignore", "--", &format!("{}{}", repo.prefix(), briefing.path)]).is_ok();
    match (briefing.commit, is_ignored) {
        (true, true) => problem(
            format!("{} is to be committed, but Git ignores it", briefing.path),
            "take it out of .gitignore",
        ),
        (false, false) => problem(
            format!("Git does not ignore {}, so branches will conflict in it", briefing.path),
            format!(
                "run `strata init`, and `{}` if it is tracked",
                CommandLine::git("rm --cached").operand(&briefing.path)
            ),
        ),
        _ => Ok(format!(
            "{} is {}",
            briefing.path,
            if is_ignored { "ignored by Git" } else { "kept in Git" }
        )),
    }
}
