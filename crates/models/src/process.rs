//! A running command whose output is read within a time limit, and which cannot outlive Strata.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(5);
/// A daemon that left the process group may hold the pipes open for good, so they get only this long to close.
pub const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

/// When a command's output counts as complete.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// The command has exited. Whatever it left running in the background is killed.
    Exit,
    /// The command and all that it started have closed their output.
    EndOfOutput,
}

/// Reading this gives the command's stdout. Dropping it kills the command and, on Unix, all that it started.
pub struct Process<'a> {
    pub child: Child,
    /// A shell that leads the command's process group, and kills the group when its own stdin closes.
    /// The system closes that however Strata ends, even by `kill -9`.
    watchdog: Option<Child>,
    chunks: Receiver<Vec<u8>>,
    unread: Cursor<Vec<u8>>,
    until: Until,
    exited: Option<Instant>,
    timeout: Duration,
    /// Only the time spent waiting for the command counts, so that a slow reader does not use up its limit.
    waited: Duration,
    /// Called again and again while the command prints nothing.
    pub on_silence: &'a dyn Fn(),
}

impl Process<'_> {
    pub fn start(command: &mut Command, until: Until, timeout: Duration) -> io::Result<Self> {
        let (mut child, watchdog) = spawn_watched(command.stdout(Stdio::piped()))?;
        let stdout = child.stdout.take().expect("stdout is piped");
        Ok(Self {
            child,
            watchdog,
            chunks: read_in_background(stdout),
            unread: Cursor::default(),
            until,
            exited: None,
            timeout,
            waited: Duration::ZERO,
            on_silence: &|| (),
        })
    }

    pub fn has_timed_out(&self) -> bool {
        self.waited > self.timeout
    }

    /// Waits for the command to exit, within what is left of its time.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = self.child.try_wait()? {
                self.kill_group();
                return Ok(status);
            }
            let started = Instant::now();
            thread::sleep(POLL);
            self.count_wait(started)?;
        }
    }

    /// The next piece of output, which is empty at the end.
    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        loop {
            let started = Instant::now();
            let received = self.chunks.recv_timeout(POLL);
            self.count_wait(started)?;
            match received {
                Ok(chunk) => return Ok(chunk),
                Err(RecvTimeoutError::Disconnected) => return Ok(Vec::new()),
                Err(RecvTimeoutError::Timeout) => (self.on_silence)(),
            }
            match self.exited {
                Some(exited) if exited.elapsed() > TIME_TO_CLOSE => return Ok(Vec::new()),
                None if self.until == Until::Exit && self.child.try_wait()?.is_some() => {
                    self.kill_group();
                    self.exited = Some(Instant::now());
                }
                _ => {}
            }
        }
    }

    fn count_wait(&mut self, started: Instant) -> io::Result<()> {
        if self.exited.is_none() {
            self.waited += started.elapsed();
        }
        if self.has_timed_out() {
            let message = format!("timed out after {:?}", self.timeout);
            return Err(io::Error::new(ErrorKind::TimedOut, message));
        }
        Ok(())
    }

    fn kill_group(&mut self) {
        if let Some(mut watchdog) = self.watchdog.take() {
            // Waiting for a child closes its stdin first.
            watchdog.wait().ok();
        }
    }
}

impl BufRead for Process<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.fill_buf()?.is_empty() {
            self.unread = Cursor::new(self.next_chunk()?);
        }
        self.unread.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.unread.consume(amount);
    }
}

impl Read for Process<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.unread.read(buffer)
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.kill_group();
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// A pipe cannot be read with a time limit, but a channel can.
fn read_in_background(mut pipe: ChildStdout) -> Receiver<Vec<u8>> {
    let (sender, chunks) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    });
    chunks
}

/// Starts the command, and returns it with its watchdog.
#[cfg(unix)]
fn spawn_watched(command: &mut Command) -> io::Result<(Child, Option<Child>)> {
    use std::os::unix::process::CommandExt;
    let mut watchdog = Command::new("/bin/sh")
        .args(["-c", "read -r _; kill -s KILL 0"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    match command.process_group(watchdog.id().cast_signed()).spawn() {
        Ok(child) => Ok((child, Some(watchdog))),
        Err(error) => watchdog.wait().and(Err(error)),
    }
}

#[cfg(not(unix))]
fn spawn_watched(command: &mut Command) -> io::Result<(Child, Option<Child>)> {
    Ok((command.spawn()?, None))
}
