//! Runs a user's shell command with a prompt on stdin, within limits of time and output.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{ChildStderr, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use strata_core::model::prose::excerpt;

use super::process::{Process, TIME_TO_CLOSE, Until};

const MAX_STDOUT: usize = 16 << 20;
const KEPT_STDERR: usize = 2048;

/// `line` as the platform's shell would run it.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    // `cmd` does not undo the escapes that `arg` would put before a quote.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    // That trust was for this process, and the command may run Strata in another project.
    command.env_remove("STRATA_TRUST");
    command
}

/// The file that a shell would run for a name. On Windows npm installs a program as a script.
pub fn on_the_path(name: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?));
    let in_folder =
        |folder: PathBuf| endings.iter().map(move |it| folder.join(format!("{name}{it}")));
    std::path::absolute(folders.into_iter().flat_map(in_folder).find(|it| it.is_file())?).ok()
}

/// The stdout of a command that succeeds in time, or a phrase that says what it did instead.
/// Nothing that it started outlives the call.
pub fn output(command: &mut Command, prompt: &str, timeout: Duration) -> Result<String, String> {
    command.stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut process = Process::start(command, Until::Exit, timeout)
        .map_err(|error| format!("could not start: {error}"))?;
    let mut stdin = process.child.stdin.take().expect("stdin is piped");
    let prompt = prompt.to_owned();
    // A command is free to answer without reading its input, so a failed write is no error.
    thread::spawn(move || stdin.write_all(prompt.as_bytes()).ok());
    let stderr = keep_end_of(process.child.stderr.take().expect("stderr is piped"));

    let mut stdout = Vec::new();
    let mut limited = process.by_ref().take(MAX_STDOUT as u64 + 1);
    limited.read_to_end(&mut stdout).map_err(|error| error.to_string())?;
    if stdout.len() > MAX_STDOUT {
        return Err(format!("printed more than {} MiB", MAX_STDOUT >> 20));
    }
    let status = process.wait().map_err(|error| error.to_string())?;
    if status.success() {
        return Ok(String::from_utf8_lossy(&stdout).into_owned());
    }
    let stderr = stderr.recv_timeout(TIME_TO_CLOSE).unwrap_or_default();
    // Claude Code says on stdout that it is not logged in.
    let complaint = if stderr.trim_ascii().is_empty() { stdout } else { stderr };
    match String::from_utf8_lossy(&complaint).trim_end().lines().last() {
        Some(last_line) => Err(format!("failed ({status}): {}", excerpt(last_line, 200))),
        None => Err(format!("failed ({status})")),
    }
}

/// Reads stderr in the background, so that the command never blocks on it, and then sends its last bytes.
fn keep_end_of(mut stderr: ChildStderr) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut end = Vec::new();
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = stderr.read(&mut buffer) {
            end.extend(&buffer[..length]);
            end.drain(..end.len().saturating_sub(KEPT_STDERR));
        }
        sender.send(end).ok();
    });
    receiver
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    #[test]
    fn a_prompt_larger_than_a_pipe_goes_through_or_is_ignored() {
        let prompt = "é".repeat(1 << 20);
        assert_eq!(output(&mut shell("cat"), &prompt, AMPLE).unwrap(), prompt);
        assert_eq!(output(&mut shell("echo hi"), &prompt, AMPLE).unwrap(), "hi\n");
    }

    #[test]
    fn a_failure_gives_the_status_and_the_last_complaint() {
        let problem =
            output(&mut shell("echo one >&2; echo no key >&2; exit 3"), "", AMPLE).unwrap_err();
        assert_eq!(problem, "failed (exit status: 3): no key");
    }

    #[test]
    fn a_timeout_ends_the_children_too() {
        let dir = tempfile::tempdir().unwrap();
        let mut command = shell("(sleep 1; touch survived) & wait");
        let problem = output(command.current_dir(&dir), "", Duration::from_millis(50)).unwrap_err();
        assert_eq!(problem, "timed out after 50ms");
        thread::sleep(Duration::from_millis(1300));
        assert!(!dir.path().join("survived").exists());
    }

    #[test]
    fn a_child_left_in_the_background_does_not_hold_up_the_answer() {
        assert_eq!(
            output(&mut shell("(sleep 20; echo late) & echo done"), "", AMPLE).unwrap(),
            "done\n"
        );
    }
}
