//! Reads a command's output as it comes. Its complaints go straight to stderr.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::pure::error::{Error, Result};

pub fn piped(
    command: &mut Command,
    name: &str,
    read: impl FnOnce(&mut dyn BufRead) -> Result<()>,
) -> Result<()> {
    let failed =
        |why: String| Error::new(format!("{name} failed: {why}")).help("run it by hand to see why");
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = command.spawn().map_err(|error| failed(error.to_string()))?;
    let mut output = BufReader::new(child.stdout.take().expect("stdout is piped"));
    let outcome = read(&mut output);
    if outcome.is_err() || !output.fill_buf().is_ok_and(<[u8]>::is_empty) {
        // The reader gave up and has said why, and the command might never end.
        child.kill().and_then(|()| child.wait()).ok();
        return outcome;
    }
    let status = child.wait().map_err(|error| failed(error.to_string()))?;
    if status.success() { Ok(()) } else { Err(failed(status.to_string())) }
}
