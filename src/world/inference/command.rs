//! Runs a user's shell command with a prompt on stdin, within limits of time and output.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::pure::model::prose::excerpt;

const MAX_STDOUT: usize = 16 << 20;
const KEPT_STDERR: usize = 2048;
const POLL: Duration = Duration::from_millis(5);

/// `line` as the platform's shell would run it.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    // `cmd` does not undo the escapes that `arg` would put before a quote.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command
}

/// The stdout of a command that succeeds in time, or a phrase that says what it did instead.
/// Nothing that it started outlives the call.
pub fn output(command: &mut Command, prompt: &str, timeout: Duration) -> Result<String, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut job = Job::start(command).map_err(|error| format!("could not start: {error}"))?;
    if let Some(mut stdin) = job.child.stdin.take() {
        let prompt = prompt.to_owned();
        // A command is free to answer without reading its input.
        thread::spawn(move || stdin.write_all(prompt.as_bytes()).ok());
    }
    let (sender, chunks) = mpsc::sync_channel(16);
    forward(job.child.stdout.take(), sender.clone(), Chunk::Stdout);
    forward(job.child.stderr.take(), sender, Chunk::Stderr);

    let started = Instant::now();
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let mut exited = None;
    let status = loop {
        match (chunks.recv_timeout(POLL), exited) {
            (Ok(Chunk::Stdout(bytes)), _) => stdout.extend(bytes),
            (Ok(Chunk::Stderr(bytes)), _) => {
                stderr.extend(bytes);
                stderr.drain(..stderr.len().saturating_sub(KEPT_STDERR));
            }
            (Err(RecvTimeoutError::Disconnected), Some((status, _))) => break status,
            (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(POLL),
            // A daemon that left the process group may hold the pipes open for good.
            (Err(_), Some((status, at))) if started.elapsed() > at + Duration::from_secs(1) => {
                break status;
            }
            (Err(_), _) => {}
        }
        if stdout.len() > MAX_STDOUT {
            return Err(format!("printed more than {} MiB", MAX_STDOUT >> 20));
        }
        if exited.is_none()
            && let Some(status) =
                job.child.try_wait().map_err(|error| format!("was lost: {error}"))?
        {
            job.end_group();
            exited = Some((status, started.elapsed()));
        }
        if started.elapsed() > timeout {
            match exited {
                Some((status, _)) => break status,
                None => return Err(format!("timed out after {timeout:?}")),
            }
        }
    };
    if status.success() {
        return Ok(String::from_utf8_lossy(&stdout).into_owned());
    }
    match String::from_utf8_lossy(&stderr).trim_end().lines().last() {
        Some(last) => Err(format!("failed ({status}): {}", excerpt(last, 200))),
        None => Err(format!("failed ({status})")),
    }
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    to: SyncSender<Chunk>,
    wrap: fn(Vec<u8>) -> Chunk,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(read @ 1..) = pipe.read(&mut buffer) {
            if to.send(wrap(buffer[..read].to_vec())).is_err() {
                break;
            }
        }
    });
}

/// A command and, on Unix, all that it starts.
struct Job {
    child: Child,
    /// Leads the job's process group, and kills it when its stdin closes. A group of its own is out of
    /// Ctrl-C's reach, so this is also what ends the job when Strata is interrupted or killed.
    leader: Option<Child>,
}

impl Job {
    #[cfg(unix)]
    fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut leader = shell("read -r _; kill -s KILL 0")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        match command.process_group(leader.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child, leader: Some(leader) }),
            Err(error) => leader.wait().and(Err(error)),
        }
    }

    #[cfg(not(unix))]
    fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()?, leader: None })
    }

    fn end_group(&mut self) {
        if let Some(mut leader) = self.leader.take() {
            // Waiting closes its stdin first.
            leader.wait().ok();
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.end_group();
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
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
    fn endless_output_is_refused() {
        assert_eq!(output(&mut shell("yes"), "", AMPLE).unwrap_err(), "printed more than 16 MiB");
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
