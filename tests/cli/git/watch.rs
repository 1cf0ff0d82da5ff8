//! The watcher, as a process of its own.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::CHAIN;
use crate::sandbox::Sandbox;

/// Kills the watcher if a test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Sandbox {
    fn watch(&self) -> Running {
        let child = self.strata("watch").stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let running = Running(child.unwrap());
        self.await_briefing("gateway", true);
        running
    }

    /// The limit is only there to end a failing test. Speed is measured in the benchmarks.
    #[track_caller]
    fn await_briefing(&self, text: &str, is_there: bool) {
        let started = Instant::now();
        while !fs::read_to_string(self.path("BRIEFING.md"))
            .is_ok_and(|briefing| briefing.contains(text) == is_there)
        {
            assert!(started.elapsed().as_secs() < 90, "{text}: {}", self.read("BRIEFING.md"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[test]
fn it_follows_saves_branches_code_a_burst_and_a_replaced_store() {
    let store = Sandbox::new(CHAIN);
    store.write("src/pay.rs", "one");
    store.ok("init --no-hooks");
    store.commit("Start");
    store.diverge(|| store.file("only-ours"), || store.file("only-theirs"));
    let mut running = store.watch();

    store.git("checkout -q side");
    store.await_briefing("only-ours", false);
    store.ok("add fact Anchored --source s --anchor src/pay.rs");
    store.await_briefing("anchored", true);
    store.write("src/pay.rs", "two");
    store.await_briefing("the code it describes has changed", true);

    store.write("strata.toml", "not TOML");
    fs::rename(store.path("knowledge"), store.path("old")).unwrap();
    store.write("strata.toml", "format = 1\n");
    store.file("in-the-new-folder");
    store.await_briefing("in-the-new-folder", true);
    (0..5_000).for_each(|number| store.file(&format!("burst/{}/e{number}", number % 50)));
    store.file("burst/7/last review_by: 2026-01-02; title: After the burst");
    store.await_briefing("After the burst", true);
    store.edit("knowledge/burst/7/last.md", "After", "Long after");
    store.await_briefing("Long after the burst", true);

    store.shell(&format!("kill -TERM {}", running.0.id())).expect(0);
    assert_eq!(running.0.wait().unwrap().code(), Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn it_is_idle_while_the_store_is_only_read() {
    let store = Sandbox::new(CHAIN);
    let running = store.watch();
    let bytes_read = || {
        fs::read_to_string(format!("/proc/{}/io", running.0.id()))
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    let is_idle = |_| {
        let before = bytes_read();
        store.ok("show gateway");
        std::thread::sleep(Duration::from_millis(500));
        bytes_read() == before
    };
    assert!((0..20).any(is_idle), "it never stops reading");
}
