//! Strata beside the real `git`: hooks, merges, history, anchors, the team's queue and the watcher.

mod anchors;
mod briefing;
mod evidence;
mod forge;
mod hand_edits;
mod hooks;
#[cfg(unix)]
mod interrupted;
mod lost_flags;
mod merges;
#[cfg(unix)]
mod not_ours;
mod past;
mod repositories;
mod since;
mod staged;
mod team;
#[cfg(unix)]
mod watch;
mod writers;

use crate::sandbox::{Sandbox, column, ids};

const CHAIN: &str = "
    gateway  title: Gateway A is idempotent
    retry    depends_on: [gateway]
    runbook  depends_on: [retry]
    other";

const BROKEN: &str = "---\ntype: fact\nstatus: maybe\n---\n";

/// A committed store, with the hooks and the merge driver.
fn hooked(story: &str) -> Sandbox {
    let store = Sandbox::new(story);
    store.ok("init");
    store.commit("Start");
    store
}

impl Sandbox {
    /// What the hook said, given that it refused and HEAD stayed where it was.
    #[track_caller]
    fn blocked(&self, git: &str) -> String {
        let head = || self.try_git("rev-parse HEAD").stdout;
        let (before, output) = (head(), self.try_git(git));
        assert!(output.code != 0 && head() == before, "`git {git}` went through: {output:#?}");
        output.stdout + &output.stderr
    }

    #[track_caller]
    fn commit_unchecked(&self) {
        self.git("add -A");
        self.git("commit -q --no-verify -m Unchecked");
    }

    /// Each diagnostic of a lint command, as `severity rule file`.
    #[track_caller]
    fn findings(&self, command: &str) -> Vec<String> {
        let line = |found: &serde_json::Value| {
            let [severity, rule, path] =
                ["severity", "rule", "path"].map(|key| found[key].as_str().unwrap());
            format!("{severity} {rule} {}", path.rsplit('/').next().unwrap())
        };
        self.json(command)["diagnostics"].as_array().unwrap().iter().map(line).collect()
    }

    /// Each flag, as `id: cause, cause`.
    #[track_caller]
    fn causes(&self) -> Vec<String> {
        causes(&self.json("sweep --check")["flagged"])
    }

    /// Commits `ours` on main and `theirs` on `side`, and leaves main checked out.
    fn diverge(&self, ours: impl FnOnce(), theirs: impl FnOnce()) {
        self.git("checkout -q -b side");
        theirs();
        self.commit("Theirs");
        self.git("checkout -q main");
        ours();
        self.commit("Ours");
    }

    /// `diverge`, with one command on each side.
    fn diverge_by(&self, ours: &str, theirs: &str) {
        self.diverge(|| drop(self.ok(ours)), || drop(self.ok(theirs)));
    }

    /// Goes on in another folder beside the project.
    fn enter(&mut self, folder: &str) {
        self.root = strata_code::workdir::canonical(self.home.path()).unwrap().join(folder);
    }
}

fn causes(flags: &serde_json::Value) -> Vec<String> {
    let line = |flag: &serde_json::Value| {
        let because = ids(&column(&flag["because"], "cause"));
        format!("{}: {}", flag["id"].as_str().unwrap(), because.join(", "))
    };
    flags.as_array().unwrap().iter().map(line).collect()
}
