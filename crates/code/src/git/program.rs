//! The `git` program, for bulk work that it streams better than a library: logs, bundles, checkouts.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;

/// What a hook inherits, and what would turn a command on the hook's repository.
const LOCATORS: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// `git`, in the repository that holds `folder`. It takes no lock to read, and starts no monitor.
pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args(["-c", "core.fsmonitor=false"]).env("GIT_OPTIONAL_LOCKS", "0");
    for name in LOCATORS {
        git.env_remove(name);
    }
    git
}

/// Runs `git` with more arguments and `input` on stdin, and gives its stdout without the last newline.
pub fn output(mut git: Command, args: &[&str], input: &[u8]) -> Result<String> {
    let _span = tracing::debug_span!("run git", ?args).entered();
    // Into a pipe, Git would otherwise write once for each line.
    git.env("GIT_FLUSH", "0");
    git.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let missing = |cause| {
        Error::new(format!("cannot run `git`: {cause}")).help("install Git, and put it on the PATH")
    };
    let mut child = git.spawn().map_err(missing)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If Git stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input).ok()));
        child.wait_with_output().map_err(missing)
    })?;
    if !output.status.success() {
        let complaint = excerpt(&String::from_utf8_lossy(&output.stderr), 400);
        return Err(Error::new(format!(
            "`git {}` failed: {complaint}",
            args.first().unwrap_or(&"")
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
}
