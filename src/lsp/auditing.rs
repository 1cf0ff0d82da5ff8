//! Audits open documents on a thread of its own, since a first audit reads the whole history.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use strata_ops::audit::SavedFile;

use super::Event;

/// Returns where to send each file that needs an audit.
pub fn start(events: Sender<Event>) -> Sender<PathBuf> {
    let (requests, waiting) = mpsc::channel();
    thread::spawn(move || {
        // In the common pool, a request would wait behind all the work of an audit.
        let pool = rayon::ThreadPoolBuilder::new().build().expect("threads can be started");
        while let Ok(first) = waiting.recv() {
            // A burst of saves asks for the same files many times.
            let files: BTreeSet<PathBuf> = waiting.try_iter().chain([first]).collect();
            for file in files {
                // A file that is not saved yet, or is in no repository, has no findings.
                let saved = pool.install(|| SavedFile::audit(&file)).unwrap_or_default();
                if events.send(Event::Audited(file, saved)).is_err() {
                    return;
                }
            }
        }
    });
    requests
}
