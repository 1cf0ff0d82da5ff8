//! Commits after a crash, and writes while `.git` is read-only.

use std::fs::{self, File};
use std::process::Command;

use super::{CHAIN, hooked};
use crate::sandbox::{Output, Sandbox, assert_has};

impl Sandbox {
    /// Leaves things as a write to `other` and `gateway` does if it is killed between the two.
    fn crash_halfway(&self) {
        let paths = ["knowledge/other.md", "knowledge/gateway.md"];
        let before = paths.map(|path| self.read(path));
        let after = before.clone().map(|text| text + "Changed\n");
        let undo = |at: usize| {
            let hash: [u8; 32] = blake3::hash(after[at].as_bytes()).into();
            (paths[at], Some(before[at].as_bytes()), Some(hash))
        };
        self.write(".git/strata/journal", postcard::to_stdvec(&vec![undo(0), undo(1)]).unwrap());
        self.write(paths[0], &after[0]);
    }

    /// Runs `strata` for a user who may write in the working tree but not in `.git`.
    fn sandboxed(&self, arguments: &str) -> Command {
        let command = self.unprivileged(arguments);
        self.shell("chmod -R a+rwX .. && chmod -R a-w .git").expect(0);
        command
    }
}

#[test]
fn half_of_a_crashed_write_is_not_committed() {
    for is_undone_first in [false, true] {
        let store = hooked(CHAIN);
        store.crash_halfway();
        store.git("add -u");
        if is_undone_first {
            store.ok("list");
        }
        let refusal = store.blocked("commit -m Half");
        assert_has(&refusal, "interrupted");
        store.blocked("commit -m Again");
        store.git(refusal.split('`').nth(1).unwrap().trim_start_matches("git "));
        assert_eq!(store.git("status --porcelain"), "");
        store.git("commit --allow-empty -m Fine");
    }
}

#[test]
fn a_write_lands_while_git_is_read_only_and_waits_for_other_writers() {
    let store = hooked(CHAIN);
    fs::remove_dir_all(store.path(".git/strata")).unwrap();
    let mut disprove = store.sandboxed("disprove gateway --why Wrong");

    let other_writer = File::open(&store.root).unwrap();
    other_writer.lock().unwrap();
    let mut child = disprove.stdout(std::process::Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(child.try_wait().unwrap().is_none());
    drop(other_writer);
    assert!(child.wait().unwrap().success());

    store.shell("chmod -R u+w .git").expect(0);
    assert_eq!(store.flagged(), ["retry", "runbook"]);
    assert!(!store.git("status --porcelain").contains(".strata"));
}

#[test]
fn a_journal_that_cannot_be_removed_is_undone_only_once() {
    let store = hooked(CHAIN);
    store.crash_halfway();
    let changed = store.read("knowledge/other.md");
    Output::of(&mut store.sandboxed("add fact New --source Test"), "").expect(0);
    assert_ne!(store.read("knowledge/other.md"), changed);

    store.write("knowledge/other.md", &changed);
    store.shell("chmod -R u+w .git").expect(0);
    store.ok("list");
    assert_eq!(store.read("knowledge/other.md"), changed);
    assert!(!store.path(".git/strata/journal").exists());
}
