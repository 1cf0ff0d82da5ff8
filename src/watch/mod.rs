//! Waits for the files of a project to change, and reports each burst of changes once.

mod interest;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

pub use interest::Interest;
use interest::Reach;
use notify::{EventKindMask, RecommendedWatcher, Watcher as _};
use strata_core::error::{Error, Result};

/// Flags change with the date, and a sleeping laptop would put off a timer set for midnight.
pub const DATE_CHECK: Duration = Duration::from_secs(60);
/// A burst is over once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(50);
/// A burst that never pauses is still reported this often.
const MAX_BURST: Duration = Duration::from_millis(400);

enum Signal {
    Files(notify::Result<notify::Event>),
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    Changed,
    TimedOut,
    Stopped,
}

pub struct Watcher {
    sender: Sender<Signal>,
    signals: Receiver<Signal>,
    armed: Option<RecommendedWatcher>,
    reach: Reach,
}

impl Watcher {
    pub fn new() -> Self {
        let (sender, signals) = mpsc::channel();
        let watches_trees = cfg!(any(target_os = "macos", windows));
        let reach = if watches_trees { Reach::WholeProject } else { Reach::EachFolder };
        Self { sender, signals, armed: None, reach }
    }

    /// A function that ends `wait` from any thread.
    pub fn stopper(&self) -> impl Fn() + Send + 'static {
        let sender = self.sender.clone();
        move || drop(sender.send(Signal::Stop))
    }

    /// Starts watching the folders as they are now. Call it before each time that they are read. A
    /// folder that was replaced needs a new watch, and no change made after this call is missed.
    pub fn arm(&mut self, interest: &Interest) -> Result<()> {
        let failed = |cause: notify::Error| {
            Error::new(format!("cannot watch the store: {cause}")).help(
                "on Linux, raise fs.inotify.max_user_watches and max_user_instances with sysctl",
            )
        };
        // Events for reading are left out, because the rebuild itself would raise them.
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let sender = self.sender.clone();
        let forward = move |event| drop(sender.send(Signal::Files(event)));
        let mut watcher = RecommendedWatcher::new(forward, config).map_err(failed)?;
        for (folder, mode) in interest.folders(self.reach) {
            match watcher.watch(folder, mode) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(failed(error));
                }
                // The folder does not exist yet. The watch on its parent will report when it is
                // made.
                _ => {}
            }
        }
        self.armed = Some(watcher);
        Ok(())
    }

    pub fn wait(&self, interest: &Interest, timeout: Duration) -> Wake {
        let (mut deadline, mut began) = (Instant::now() + timeout, None);
        loop {
            let now = Instant::now();
            let signal = match deadline.checked_duration_since(now) {
                Some(left) => self.signals.recv_timeout(left),
                None => Err(RecvTimeoutError::Timeout),
            };
            match signal {
                Ok(Signal::Files(Ok(event))) if !interest.covers(&event) => {}
                // An error may mean that events were lost, so it counts as a change.
                Ok(Signal::Files(_)) => {
                    let now = Instant::now();
                    deadline = (now + QUIET).min(*began.get_or_insert(now) + MAX_BURST);
                }
                Err(RecvTimeoutError::Timeout) => {
                    return began.map_or(Wake::TimedOut, |_| Wake::Changed);
                }
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return Wake::Stopped,
            }
        }
    }
}
