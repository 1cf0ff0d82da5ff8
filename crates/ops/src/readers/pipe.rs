//! Reads a command's output as it comes. What the command prints on stderr goes straight to the user.

use std::io::BufRead;
use std::process::{Command, Stdio};
use std::time::Duration;

use strata_core::error::{Error, Result};
use strata_models::process::{Process, Until};

/// How long to wait for a command, and whom to tell while it prints nothing.
#[derive(Clone, Copy)]
pub struct Waiting<'a> {
    pub timeout: Duration,
    pub on_silence: &'a dyn Fn(),
}

/// Runs `command`, and gives its output to `read`. Errors call the command `name`.
pub fn read_output(
    command: &mut Command,
    name: &str,
    waiting: Waiting<'_>,
    read: impl FnOnce(&mut dyn BufRead) -> Result<()>,
) -> Result<()> {
    let failed =
        |why: String| Error::new(format!("{name} failed: {why}")).help("run it by hand to see why");
    let mut process =
        Process::start(command.stdin(Stdio::null()), Until::EndOfOutput, waiting.timeout)
            .map_err(|error| failed(error.to_string()))?;
    process.on_silence = waiting.on_silence;

    let mut outcome = read(&mut process);
    // A reader that stops early has said why. Then the command is not waited for, since it might never end.
    if outcome.is_ok() && process.fill_buf().is_ok_and(<[u8]>::is_empty) {
        outcome = match process.wait() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(failed(status.to_string())),
            Err(error) => Err(failed(error.to_string())),
        };
    }
    if process.has_timed_out() {
        return Err(Error::new(format!("{name} timed out after {:?}", waiting.timeout))
            .help("if it needs longer, set the channel's `timeout`, in seconds"));
    }
    outcome
}
