//! The watcher on a real file system.

use std::fs;

use super::*;

#[test]
fn it_wakes_for_saves_and_a_replaced_store_and_not_for_reads() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().canonicalize().unwrap();
    let store = project.join("docs/kb");
    fs::create_dir_all(&store).unwrap();
    let briefing = store.join("BRIEFING.md");
    let interest = Interest {
        project: project.clone(),
        store: store.clone(),
        files: [].into(),
        briefing: briefing.clone(),
    };
    let mut watcher = Watcher::new();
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
    assert!(wakes(&|| fs::rename(project.join("docs"), project.join("old")), 20_000));
    assert!(wakes(&|| fs::create_dir_all(&store), 20_000));
    assert!(wakes(&save, 20_000));

    watcher.stopper()();
    assert_eq!(watcher.wait(&interest, Duration::from_secs(20)), Wake::Stopped);
}
