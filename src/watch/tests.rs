//! The watcher on a real file system.

use std::fs;
use std::path::{Path, PathBuf};

use strata_code::workdir::canonical;

use super::*;

#[test]
fn a_whole_project_takes_one_watch_however_many_folders_hold_anchors() {
    let anchored = (0..500).map(|nth| PathBuf::from(format!("/repo/shop/src/{nth}/lib.rs")));
    let interest = Interest {
        project: "/repo/shop".into(),
        store: "/repo/shop/knowledge".into(),
        files: anchored.chain(["/repo/.git/HEAD".into()]).collect(),
        briefing: PathBuf::new(),
    };
    let watched = Vec::from_iter(interest.folders(Reach::WholeProject).into_keys());
    assert_eq!(watched, ["/repo/.git", "/repo/shop"].map(Path::new));
}

#[test]
fn it_wakes_for_saves_and_a_replaced_store_and_not_for_reads() {
    wakes_when_it_should(Watcher::new());
    wakes_when_it_should(Watcher { reach: Reach::WholeProject, ..Watcher::new() });
}

fn wakes_when_it_should(mut watcher: Watcher) {
    let folder = tempfile::tempdir().unwrap();
    let project = canonical(folder.path()).unwrap();
    let code = project.join("src/pay");
    fs::create_dir_all(&code).unwrap();
    let store = project.join("docs/kb");
    fs::create_dir_all(&store).unwrap();
    let briefing = store.join("BRIEFING.md");
    let interest = Interest {
        project: project.clone(),
        store: store.clone(),
        files: [code.join("anchored.rs")].into(),
        briefing: briefing.clone(),
    };
    let mut wakes = |action: &dyn Fn() -> std::io::Result<()>, patience: u64| {
        watcher.arm(&interest).unwrap();
        while watcher.wait(&interest, QUIET) == Wake::Changed {}
        action().unwrap();
        watcher.wait(&interest, Duration::from_millis(patience)) == Wake::Changed
    };
    let entry = store.join("a.md");
    let save = || {
        fs::write(store.join(".a.swp"), "a").and_then(|()| fs::rename(store.join(".a.swp"), &entry))
    };
    assert!(wakes(&save, 20_000));
    assert!(!wakes(&|| fs::read(&entry).and_then(|text| fs::write(&briefing, text)), 200));
    assert!(wakes(&|| fs::write(code.join("anchored.rs"), "a"), 20_000));
    assert!(!wakes(&|| fs::write(code.join("other.rs"), "a"), 200));
    assert!(wakes(&|| fs::rename(project.join("docs"), project.join("old")), 20_000));
    assert!(wakes(&|| fs::create_dir_all(&store), 20_000));
    assert!(wakes(&save, 20_000));

    watcher.stopper()();
    assert_eq!(watcher.wait(&interest, Duration::from_secs(20)), Wake::Stopped);
}
