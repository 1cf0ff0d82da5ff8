//! Strata's lines in Git's hooks: put in and taken out so that every hook does all that it did.

mod folder;
mod manager;
mod removal;
mod script;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use strata_code::git::Repo;
use strata_code::workdir::is_executable;
use strata_core::error::{Error, Result};

pub use self::folder::HooksFolder;
pub use self::manager::Manager;
pub use self::removal::remove_everywhere;
use self::script::{Block, KEPT, SHEBANG, caller_of_kept};

/// These two can refuse a commit. A clean merge runs the second and not the first.
const CHECKS: [&str; 2] = ["pre-commit", "pre-merge-commit"];
pub const REFRESHES: [&str; 6] = [
    "post-commit",
    "post-merge",
    "post-checkout",
    "post-rewrite",
    "post-applypatch",
    POST_INDEX_CHANGE,
];
/// The only hook that `git reset --hard`, `git stash` and a merge that conflicts run.
pub const POST_INDEX_CHANGE: &str = "post-index-change";

const MAX_SCRIPT_BYTES: u64 = 1 << 20;

pub struct Hook {
    pub name: &'static str,
    pub path: PathBuf,
    /// The tool that writes this file, and would overwrite a line added to it.
    pub manager: Option<Manager>,
    /// Whether it can neither take Strata's lines, nor be renamed and still do the same.
    pub must_stay: bool,
    text: Option<String>,
    block: Block,
}

/// Each hook that Strata uses, as it now is.
pub fn all(repo: &Repo) -> Result<Vec<Hook>> {
    let folder = HooksFolder::of(repo)?.path;
    let is_husky = folder.iter().rev().take(2).any(|name| name == ".husky");
    let hook = |name| {
        let path = folder.join(name);
        let text = read_script(&path);
        let manager = if is_husky {
            Some(Manager::Husky)
        } else {
            text.as_deref().and_then(Manager::author_of)
        };
        let block = Block::of(repo.prefix());
        let hook = Hook { name, path, manager, must_stay: false, text, block };
        let must_stay = hook.is_in_the_way() && !can_be_renamed(&hook.path);
        Hook { must_stay, ..hook }
    };
    let mut hooks: Vec<_> = CHECKS.into_iter().chain(REFRESHES).map(hook).collect();
    // No manager has a way to run this one.
    hooks.retain(|hook| hook.name != POST_INDEX_CHANGE || hook.manager.is_none());
    Ok(hooks)
}

/// A script that serves as several hooks tells by its name which one it is. A program that cannot be
/// read may do the same.
fn can_be_renamed(hook: &Path) -> bool {
    if !hook.is_symlink() && !is_executable(hook) {
        return true;
    }
    let Some(text) = read_script(hook) else { return false };
    let neighbours = fs::read_dir(hook.parent().unwrap_or(hook)).into_iter().flatten().flatten();
    let is_twin = |other: fs::DirEntry| {
        let is_a_hook = other.path().extension().is_none()
            || other.file_name().to_string_lossy().ends_with(KEPT);
        is_a_hook && other.path() != hook && read_script(&other.path()).as_ref() == Some(&text)
    };
    !script::reads_its_own_name(&text) && !neighbours.into_iter().any(is_twin)
}

impl Hook {
    pub fn command(&self) -> String {
        if self.is_check() {
            format!("{} lint --staged", self.block.program())
        } else {
            format!("{} hooks run {}", self.block.program(), self.name)
        }
    }

    pub fn is_check(&self) -> bool {
        CHECKS.contains(&self.name)
    }

    fn lines(&self) -> String {
        if self.is_check() {
            self.block.checking(&self.command())
        } else {
            self.block.refreshing(self.name, &self.command())
        }
    }

    fn without_block(&self) -> Option<String> {
        self.block.remove_from(self.text.as_ref()?)
    }

    /// Whether the hook is as this release writes it.
    pub fn is_installed(&self) -> bool {
        let Some(text) = &self.text else { return false };
        // Only the shell of Git for Windows can run a script with CRLF.
        let text = if cfg!(windows) { &text.replace("\r\n", "\n") } else { text };
        text.contains(&self.lines()) && is_executable(&self.path) && !self.must_stay
    }

    /// Whether it runs Strata by any way: our block, a line of the user's, or its manager.
    pub fn runs_strata(&self, top: &Path) -> bool {
        let has_command = |text: &String| text.contains(&self.command());
        // The pre-commit tool goes on running the hook that it has moved aside.
        let is_run_as_legacy =
            || read_script(&self.path.with_extension("legacy")).iter().any(has_command);
        match self.manager {
            Some(Manager::PreCommit) if is_run_as_legacy() => true,
            Some(manager) => manager.runs(top, self),
            None if self.must_stay => self.text.iter().any(has_command),
            None => self.is_installed(),
        }
    }

    fn kept(&self) -> PathBuf {
        self.path.with_file_name(format!("{}{KEPT}", self.name))
    }

    /// Whether this is the script that Strata put in the place of another.
    fn calls_kept(&self) -> bool {
        self.without_block() == Some(caller_of_kept(self.name))
            && self.kept().symlink_metadata().is_ok()
    }

    /// Whether something is there that cannot take our lines.
    fn is_in_the_way(&self) -> bool {
        let is_live_shell =
            self.text.as_deref().is_some_and(script::is_shell) && is_executable(&self.path);
        let takes_lines = !self.path.exists() || is_live_shell || self.without_block().is_some();
        self.path.is_symlink() || !takes_lines
    }

    pub fn install(&self) -> Result<()> {
        let others = if self.calls_kept() {
            caller_of_kept(self.name)
        } else if !self.is_in_the_way() {
            self.without_block().or(self.text.clone()).unwrap_or(SHEBANG.into())
        } else if self.kept().symlink_metadata().is_ok() {
            return Err(Error::new(format!("{} is in the way", self.kept().display()))
                .help("merge it with the hook beside it"));
        } else {
            fs::rename(&self.path, self.kept())
                .map_err(|cause| Error::io("move", &self.path, cause))?;
            caller_of_kept(self.name)
        };
        // Ours go first, since theirs may end in `exit` or `exec`.
        let (shebang, rest) = match others.split_once('\n') {
            Some((first, rest)) if first.starts_with("#!") => (format!("{first}\n"), rest),
            None if others.starts_with("#!") => (format!("{others}\n"), ""),
            _ => (String::new(), &others[..]),
        };
        write_script(&self.path, &format!("{shebang}{}{rest}", self.lines()), true)
    }
}

/// `None` for what is not a text file of a script's size.
fn read_script(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_SCRIPT_BYTES)?;
    fs::read_to_string(path).ok().filter(|text| !text.contains('\0'))
}

/// By rename, since a shell may be reading the old file. That keeps its mode, unless it `must_run`.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
fn write_script(path: &Path, text: &str, must_run: bool) -> Result<()> {
    let draft = path.with_extension("strata-draft");
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Made anew, so that a link left under this name cannot lead the write elsewhere.
        let _ = fs::remove_file(&draft);
        fs::File::create_new(&draft)?.write_all(text.as_bytes())?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = fs::metadata(path).map_or(0o755, |old| old.permissions().mode());
            let mode = if must_run { mode | 0o100 } else { mode };
            fs::set_permissions(&draft, fs::Permissions::from_mode(mode))?;
        }
        fs::rename(&draft, path)
    };
    write().map_err(|cause| Error::io("write", path, cause))
}
