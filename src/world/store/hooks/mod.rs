//! Strata's lines in Git's hooks: put in and taken out with every other line left as it was.

mod folder;
mod manager;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub use self::folder::HooksFolder;
pub use self::manager::Manager;
use super::git::Repo;
use crate::pure::error::{Error, Result};
use crate::pure::model::CONFIG_FILE;
use crate::pure::model::prose::shell_word;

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

const SHEBANG: &str = "#!/bin/sh\n";
/// A hook that cannot take our lines gets this suffix, and ours calls it.
const KEPT: &str = ".before-strata";

pub struct Hook {
    pub name: &'static str,
    pub path: PathBuf,
    /// The tool that writes this file, and would overwrite a line added to it.
    pub manager: Option<Manager>,
    text: Option<String>,
    /// The project's folder in the working tree, as a shell word.
    project: String,
}

/// Each hook that Strata uses, as it now is.
pub fn all(repo: &Repo) -> Result<Vec<Hook>> {
    let folder = HooksFolder::of(repo)?.path;
    let project = shell_word(format!("./{}", repo.prefix()).trim_end_matches('/'));
    let is_husky = folder.iter().rev().take(2).any(|name| name == ".husky");
    let hook = |name| {
        let path = folder.join(name);
        let text = fs::read_to_string(&path).ok();
        let manager = if is_husky {
            Some(Manager::Husky)
        } else {
            text.as_deref().and_then(Manager::author_of)
        };
        Hook { name, path, manager, text, project: project.clone() }
    };
    let mut hooks: Vec<_> = CHECKS.into_iter().chain(REFRESHES).map(hook).collect();
    // No manager has a way to run this one.
    hooks.retain(|hook| hook.name != POST_INDEX_CHANGE || hook.manager.is_none());
    Ok(hooks)
}

impl Hook {
    pub fn command(&self) -> String {
        let place =
            if self.project == "." { String::new() } else { format!(" -C {}", self.project) };
        if self.is_check() {
            format!("strata{place} lint --staged")
        } else {
            format!("strata{place} hooks run {}", self.name)
        }
    }

    pub fn is_check(&self) -> bool {
        CHECKS.contains(&self.name)
    }

    /// The comment lines that open and close Strata's block.
    fn markers(&self) -> [String; 2] {
        let place = if self.project == "." { "" } else { &self.project[..] };
        [">>>", "<<<"].map(|arrows| format!("# {arrows} strata {place}").trim_end().to_owned())
    }

    fn block(&self) -> String {
        let [open, close] = self.markers();
        let lines = if self.is_check() { self.checking_lines() } else { self.refreshing_lines() };
        format!("{open}\n{lines}{close}\n")
    }

    /// These do nothing where there is no store, as on an old branch.
    fn checking_lines(&self) -> String {
        let (project, command) = (&self.project, self.command());
        format!(
            "if [ -f {project}/{CONFIG_FILE} ]; then\n  if command -v strata >/dev/null 2>&1; then\n    {command} || exit\n  else\n    \
             echo 'hint: strata is not on the PATH, so the knowledge store was not checked. \
             Install it, then run: strata doctor' >&2\n  fi\nfi\n"
        )
    }

    fn refreshing_lines(&self) -> String {
        let (project, command) = (&self.project, self.command());
        let condition = match self.name {
            // A checkout that takes the store away must take its briefing away too.
            "post-checkout" => format!("[ -d {project} ]"),
            // Git runs this on every write of the index, and passes 1 if it has changed files too.
            POST_INDEX_CHANGE => format!("[ \"$1\" = 1 ] && [ -d {project} ]"),
            _ => format!("[ -f {project}/{CONFIG_FILE} ]"),
        };
        format!(
            "if {condition} && command -v strata >/dev/null 2>&1; then\n  {command} </dev/null || true\nfi\n"
        )
    }

    /// The hook's other lines, or `None` if it has no block of ours. A hook that Git tracks may have
    /// been checked out with CRLF.
    fn without_block(&self) -> Option<String> {
        let [open, close] = self.markers();
        let mut lines: Vec<_> = self.text.as_ref()?.split_inclusive('\n').collect();
        let mut has_block = false;
        while let Some(first) = lines.iter().position(|line| line.trim_end() == open)
            && let Some(length) = lines[first..].iter().position(|line| line.trim_end() == close)
        {
            lines.drain(first..=first + length);
            has_block = true;
        }
        let rest = lines.concat();
        // The lines that Strata wrote around its block get back the endings that a shell needs.
        let with_line_feeds = rest.replace("\r\n", "\n");
        let is_all_ours = with_line_feeds == SHEBANG || with_line_feeds == self.caller_of_kept();
        has_block.then_some(if is_all_ours { with_line_feeds } else { rest })
    }

    /// Whether the hook has the block that this release writes.
    pub fn is_installed(&self) -> bool {
        let Some(text) = &self.text else { return false };
        // Only the shell of Git for Windows can run a script with CRLF.
        let text = if cfg!(windows) { &text.replace("\r\n", "\n") } else { text };
        text.contains(&self.block()) && is_executable(&self.path)
    }

    pub fn has_our_lines(&self) -> bool {
        self.without_block().is_some()
    }

    fn kept(&self) -> PathBuf {
        self.path.with_file_name(format!("{}{KEPT}", self.name))
    }

    fn caller_of_kept(&self) -> String {
        format!("{SHEBANG}[ ! -x \"$0{KEPT}\" ] || exec \"$0{KEPT}\" \"$@\"\n")
    }

    pub fn install(&self) -> Result<()> {
        let is_link = self.path.is_symlink();
        let others = match self.without_block().or_else(|| self.text.clone()) {
            Some(text)
                if !is_link
                    && (self.has_our_lines() || is_shell(&text) && is_executable(&self.path)) =>
            {
                text
            }
            _ if !is_link && !self.path.exists() => SHEBANG.into(),
            _ if self.kept().symlink_metadata().is_ok() => {
                return Err(Error::new(format!("{} is in the way", self.kept().display()))
                    .help("merge it with the hook beside it"));
            }
            _ => {
                fs::rename(&self.path, self.kept())
                    .map_err(|cause| Error::io("move", &self.path, cause))?;
                self.caller_of_kept()
            }
        };
        // Ours go first, since theirs may end in `exit` or `exec`.
        let (shebang, rest) = match others.split_once('\n') {
            Some((first, rest)) if first.starts_with("#!") => (format!("{first}\n"), rest),
            None if others.starts_with("#!") => (format!("{others}\n"), ""),
            _ => (String::new(), &others[..]),
        };
        self.write(&format!("{shebang}{}{rest}", self.block()))
    }

    pub fn uninstall(&self) -> Result<()> {
        let failed = |cause| Error::io("remove", &self.path, cause);
        match self.without_block() {
            None => Ok(()),
            Some(_) if self.path.is_symlink() => Ok(()),
            Some(rest)
                if rest == self.caller_of_kept() && self.kept().symlink_metadata().is_ok() =>
            {
                fs::rename(self.kept(), &self.path).map_err(failed)
            }
            Some(rest) if rest == SHEBANG => fs::remove_file(&self.path).map_err(failed),
            Some(rest) => self.write(&rest),
        }
    }

    /// By rename, since a shell may be reading the old file.
    fn write(&self, text: &str) -> Result<()> {
        let draft = self.path.with_extension("strata-draft");
        let write = || {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            // Made anew, so that a link left under this name cannot lead the write elsewhere.
            let _ = fs::remove_file(&draft);
            fs::File::create_new(&draft)?.write_all(text.as_bytes())?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::PermissionsExt;
                let mode =
                    fs::metadata(&self.path).map_or(0o755, |old| old.permissions().mode() | 0o100);
                fs::set_permissions(&draft, fs::Permissions::from_mode(mode))?;
            }
            fs::rename(&draft, &self.path)
        };
        write().map_err(|cause| Error::io("write", &self.path, cause))
    }
}

fn is_shell(script: &str) -> bool {
    let Some(shebang) = script.lines().next().and_then(|line| line.strip_prefix("#!")) else {
        return true;
    };
    shebang.split(['/', ' ']).any(|word| matches!(word, "sh" | "bash" | "dash" | "zsh" | "ksh"))
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(path: &Path) -> bool {
    path.is_file()
}
