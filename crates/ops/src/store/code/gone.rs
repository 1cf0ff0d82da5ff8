//! Whether a path, a command or a symbol that an entry names was once in the project and is gone.
//!
//! A name that never stood for anything here, such as `origin/main` or another program's function,
//! is not gone. Each check starts with its cheapest step, and history is read only when it must be.

use std::sync::{Mutex, OnceLock, PoisonError};

use strata_code::audit::paths::has_ending;
use strata_code::audit::scripts;
use strata_code::git::{ObjectId, Repo};
use strata_code::mentions::{Name, Runner};
use strata_code::workdir::ignore_rules::{is_ignored, rules_above};
use strata_core::model::Config;
use strata_core::syntax::text_of;

use super::removals::{Kind, Names, Removals};
use super::{Codebase, key_of};
use crate::store::Project;

/// What has been looked up so far. It holds for one version of one project.
#[derive(Default)]
pub struct GoneNames {
    git: OnceLock<Option<(Mutex<Repo>, ObjectId)>>,
    is_sparse: OnceLock<bool>,
    removed_paths: OnceLock<Names>,
    removed_commands: OnceLock<Names>,
    removed_symbols: OnceLock<Names>,
    unused_symbols: OnceLock<Names>,
    paths_today: OnceLock<Vec<String>>,
    commands_today: OnceLock<Vec<(Runner, String)>>,
}

impl GoneNames {
    pub fn is_gone(&self, project: &Project, name: &Name) -> bool {
        match name {
            Name::Path(path) => self.is_path_gone(project, path) && !self.is_sparse(project),
            Name::Command(runner, command) => {
                self.is_command_gone(project, *runner, command) && !self.is_sparse(project)
            }
            Name::Symbol(symbol) => self.is_symbol_gone(project, symbol),
            // `lint` checks links, and another caution is about entries that are named.
            Name::Link(_) | Name::Record(_) | Name::Note(_) => false,
        }
    }

    /// A sparse checkout leaves out files that the project still has, so their absence proves nothing.
    fn is_sparse(&self, project: &Project) -> bool {
        let ask_git = || {
            let Some((repo, _)) = self.git(project) else { return false };
            let repo = repo.lock().unwrap_or_else(PoisonError::into_inner);
            repo.setting("core.sparseCheckout").is_some_and(|value| value == "true")
        };
        project.git_version.is_none() && *computed(&self.is_sparse, ask_git)
    }

    fn is_path_gone(&self, project: &Project, path: &str) -> bool {
        let Ok(path) = Config::inner_path(path) else { return false };
        let full = project.root.join(&path);
        let is_working_tree = project.git_version.is_none();
        if is_working_tree && full.symlink_metadata().is_ok() {
            return false;
        }
        let removed = self.removed(project, &self.removed_paths, Kind::Path);
        let is_newly_deleted = || is_working_tree && self.committed_blob(project, &path).is_some();
        if !removed.contains(&key_of(path.as_str())) && !is_newly_deleted() {
            return false;
        }
        // A file that Git was told to ignore is now made by a build or by the user.
        let rules = rules_above(project, &full);
        let rules: Vec<_> = rules.iter().collect();
        let mut parts = full.ancestors().take_while(|part| *part != project.root);
        if parts.any(|part| is_ignored(&rules, part, true)) {
            return false;
        }
        let (at_top, further_in) = (format!("{path}/"), format!("/{path}/"));
        let is_it = |file: &String| {
            has_ending(file, &path) || file.starts_with(&at_top) || file.contains(&further_in)
        };
        !self.paths_today(project).iter().any(is_it)
    }

    fn is_command_gone(&self, project: &Project, runner: Runner, command: &str) -> bool {
        let removed = self.removed(project, &self.removed_commands, Kind::Command);
        if !removed.contains(&key_of((runner, command)))
            && !self.is_newly_dropped(project, runner, command)
        {
            return false;
        }
        let offered = computed(&self.commands_today, || {
            let (codebase, mut offered) = (Codebase::of(project), Vec::new());
            for path in self.paths_today(project) {
                let Some(runner) = scripts::runner_of(path) else { continue };
                let bytes = codebase.read_path(path).unwrap_or_default();
                let names = scripts::runnable(runner, &text_of(&bytes));
                offered.extend(names.into_iter().map(|name| (runner, name)));
            }
            offered
        });
        !offered
            .iter()
            .any(|(its_runner, name)| *its_runner == runner && scripts::fits(name, command))
    }

    /// Whether an uncommitted edit took a command out of the project's main file of them.
    fn is_newly_dropped(&self, project: &Project, runner: Runner, command: &str) -> bool {
        let path = match runner {
            Runner::Package => "package.json",
            Runner::Make => "Makefile",
            Runner::Just => "justfile",
        };
        let offers = |text: &str| scripts::scripts(runner, text).contains_key(command);
        let today = Codebase::of(project).read_path(path).unwrap_or_default();
        if offers(&text_of(&today)) {
            return false;
        }
        let committed = self.committed_blob(project, path);
        self.history(project).is_some_and(|history| offers(&history.text(committed)))
    }

    fn is_symbol_gone(&self, project: &Project, symbol: &str) -> bool {
        let removed = self.removed(project, &self.removed_symbols, Kind::Symbol);
        if !removed.contains(&key_of(symbol)) {
            return false;
        }
        let unused = || self.history(project)?.unused_symbols(removed).ok();
        computed(&self.unused_symbols, || unused().unwrap_or_default()).contains(&key_of(symbol))
    }

    /// Empty where there is no history, or Git cannot read it. A caution is never worth a failed read.
    fn removed<'a>(&self, project: &Project, known: &'a OnceLock<Names>, kind: Kind) -> &'a Names {
        computed(known, || {
            self.history(project).and_then(|it| it.names(kind).ok()).unwrap_or_default()
        })
    }

    fn paths_today(&self, project: &Project) -> &[String] {
        let list =
            || Codebase::of(project).files_under("").into_iter().map(|file| file.path).collect();
        computed(&self.paths_today, list).as_slice()
    }

    fn committed_blob(&self, project: &Project, path: &str) -> Option<ObjectId> {
        let (repo, tip) = self.git(project)?;
        let repo = repo.lock().unwrap_or_else(PoisonError::into_inner);
        repo.file(&repo.at(*tip).ok()?, path).ok()?
    }

    fn history<'p>(&self, project: &'p Project) -> Option<Removals<'p>> {
        let (repo, tip) = self.git(project)?;
        let repo = repo.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Some(Removals { project, repo, tip: *tip })
    }

    fn git(&self, project: &Project) -> Option<&(Mutex<Repo>, ObjectId)> {
        let open = || {
            let repo = Repo::find(&project.root).ok()??;
            let read_at = project.git_version.as_ref().and_then(|version| version.commit);
            let tip = read_at.or_else(|| repo.head().ok()?)?;
            Some((Mutex::new(repo), tip))
        };
        self.git.get_or_init(open).as_ref()
    }
}

/// `get_or_init`, but no thread waits for another. The work runs on rayon's threads, and so may the
/// callers, so waiting could deadlock.
fn computed<T>(known: &OnceLock<T>, work: impl FnOnce() -> T) -> &T {
    if let Some(value) = known.get() {
        return value;
    }
    let value = work();
    known.get_or_init(|| value)
}
