//! Keeps a store's workspace up to date with the disk: saves, commands, pulls and branch switches.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;

use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Date};
use strata_ops::Context;
use strata_ops::authoring::Workspace;
use strata_ops::store::Project;

use super::Event;
use crate::watch::{DATE_CHECK, Interest, Wake, Watcher};

pub struct Loaded {
    pub root: PathBuf,
    pub workspace: Result<Workspace>,
    /// Why changes on disk will go unseen until the next save, if they will.
    pub unwatched: Option<Error>,
}

/// Starts a thread that reads the store again after each change. Returns its first reading, and a
/// function that asks for another.
pub fn follow(
    root: &Path,
    today: Option<Date>,
    events: Sender<Event>,
) -> (Option<Loaded>, Box<dyn Fn()>) {
    let watcher = Watcher::new();
    let read_again = Box::new(watcher.stopper());
    let (first_sender, first) = mpsc::channel();
    let mut first_sender = Some(first_sender);
    let hand_over = move |loaded| match first_sender.take() {
        Some(waiting) => waiting.send(loaded).is_ok(),
        None => events.send(Event::Loaded(Box::new(loaded))).is_ok(),
    };
    let root = root.to_owned();
    thread::spawn(move || keep_reading(watcher, &root, today, hand_over));
    (first.recv().ok(), read_again)
}

/// Ends when `hand_over` says that nobody is listening.
fn keep_reading(
    mut watcher: Watcher,
    root: &Path,
    today: Option<Date>,
    mut hand_over: impl FnMut(Loaded) -> bool,
) {
    let mut interest = match Project::open(root) {
        Ok(project) => Interest::of(&project, &[]),
        Err(_) => only_the_settings(root),
    };
    loop {
        let unwatched = watcher.arm(&interest).err();
        let context = Project::open(root).map(|project| Context::new(project, today));
        let workspace = context.and_then(Workspace::load);

        let (mut is_watching_all, mut read_on) = (true, None);
        if let Ok(workspace) = &workspace {
            let now = Interest::of(&workspace.context.project, &workspace.anchored_paths());
            is_watching_all = now == interest;
            interest = now;
            read_on = Some(workspace.context.clone());
        }
        if !hand_over(Loaded { root: root.to_owned(), workspace, unwatched }) {
            return;
        }
        let is_same_day =
            |then: &Context| Context::new(then.project.clone(), today).today == then.today;
        while is_watching_all
            && watcher.wait(&interest, DATE_CHECK) == Wake::TimedOut
            && read_on.as_ref().is_none_or(is_same_day)
        {}
    }
}

/// Settings that cannot be read do not say where the store is.
fn only_the_settings(root: &Path) -> Interest {
    let settings = root.join(CONFIG_FILE);
    Interest {
        project: root.to_owned(),
        store: settings.clone(),
        files: [settings].into(),
        briefing: PathBuf::new(),
    }
}
