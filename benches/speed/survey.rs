//! Every command, tool, event and editor's request, beside `git status`. The stores are a team's, in
//! each of `STRATA_BENCH_REPOSITORIES`, and a huge one with anchors, a ledger and vectors.
//!
//! It is for finding what is slowest, so it has no targets, and runs a slow thing only once.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use age::secrecy::ExposeSecret;
use serde_json::{Value, json};
use strata_ops::Context;
use strata_ops::store::Vectors;

use crate::agent_hooks::{hook, named, prompt, tool, wait_for_the_background};
use crate::generate::{Store, id, real_repositories, size, word};
use crate::servers::{Editor, Mcp};
use crate::timing::{medians, time};
use crate::{anchors, ledger};

const OPEN_ATTEMPT: &str = "2026-01-01-open";

/// In these, `ID` stands for an entry that others rest on, `OUT` for a new path, and `ARCHIVE` for the
/// file in it. What comes before a `;` only prepares for the last command.
const READS: [&str; 24] = [
    "brief",
    "brief --task WORDS",
    "search WORDS",
    "review",
    "show ID",
    "why ID",
    "impact ID",
    "impact --since HEAD^",
    "list",
    "history ID",
    "lint",
    "lint --staged",
    "sweep --check",
    "audit",
    "audit --since HEAD^",
    "suggest ID",
    "suggest",
    "graph ID",
    "inbox",
    "ledger",
    "attempt list",
    "channel list",
    "scope list",
    "doctor",
];
const WRITES: [&str; 25] = [
    "add fact WORDS --source Bench --depends-on ID",
    "amend ID --title WORDS --why Bench",
    "supersede ID --why Bench",
    "disprove ID --why Bench",
    "disprove ID --why Bench; reopen ID --why Bench",
    "disprove ID --why Bench; reopen ID --why Bench; settle ID --why Bench",
    "rename ID renamed",
    "review ID --holds --why Bench",
    "sweep",
    "consolidate",
    "attempt start --task WORDS",
    "attempt finish ATTEMPT --outcome 1",
    "attempt judge ATTEMPT",
    "dream",
    "skill prove PROCEDURE --evidence Bench",
    "skill build",
    "trust",
    "hooks install; hooks uninstall",
    "backup --to OUT --recipient RECIPIENT",
    "backup --to OUT --recipient RECIPIENT; restore ARCHIVE OUT-restored --identity KEY",
    "hooks run post-commit",
    "init",
    "selftest --generate",
    "view --out OUT.html",
    "export --out OUT",
];

pub fn run() {
    for repository in real_repositories() {
        repository.add_a_small_store();
        survey(&repository);
    }
    let entries = 10 * size();
    println!("{entries} entries");
    let store = Store::realistic(entries);
    (0..1_000).for_each(|number| ledger::attempt(&store, number));
    anchors::anchor_to_symbols(&store, entries, 10);
    add_vectors(&store);
    survey(&store);
}

/// They are random, since the model would need an hour. Searches still load it, if it is installed.
fn add_vectors(store: &Store) {
    let context = Context::open(store.root(), None).unwrap();
    let corpus = &context.view().unwrap().corpus;
    let texts = Vec::from_iter(corpus.all().map(|entry| corpus[entry].fingerprint));
    let mut random = fastrand::Rng::with_seed(1);
    let vector = |_| Vec::from_iter((0..384).map(|_| (random.f32() - 0.5) / 5.7));
    let vectors = Vec::from_iter(texts.iter().map(vector));
    context.project.tidy_vectors(&texts).unwrap();
    context.project.add_vectors(&Vectors::new(&texts, &vectors)).unwrap();
}

struct Survey<'s> {
    store: &'s Store,
    status: Duration,
}

fn survey(store: &Store) {
    let start = json!({"start": {"date": "2026-01-01", "task": words()}});
    store.write(&format!("knowledge/.ledger/{OPEN_ATTEMPT}.jsonl"), &format!("{start}\n"));
    store.commit();
    let [status] = medians([store.command("git", &["status"])], || {});
    println!("git status: {status:.1?}");
    let survey = Survey { store, status };
    survey.commands();
    survey.tools();
    survey.events();
    survey.editor();
}

fn words() -> String {
    [12, 300, 4_000].map(word).join(" ")
}

fn only_archive(folder: &Path) -> PathBuf {
    let mut files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    files.find(|file| file.extension().is_some_and(|it| it == "age")).unwrap()
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

impl Survey<'_> {
    /// The median of up to five runs, after one that fills the caches.
    fn row(&self, what: &str, mut run: impl FnMut() -> Duration) {
        const ENOUGH: Duration = Duration::from_secs(2);
        let first = run();
        let mut times = if first > 4 * ENOUGH { vec![first] } else { Vec::new() };
        while times.len() < 5 && times.iter().sum::<Duration>() < ENOUGH {
            times.push(run());
        }
        times.sort();
        let time = times[times.len() / 2];
        let ratio = time.div_duration_f64(self.status);
        println!("{what:<50} {time:>8.1?} {ratio:>7.2}x   the first time {first:.1?}");
    }

    fn undo_writes(&self) {
        self.store.git(&["reset", "-q", "--hard"]);
        self.store.git(&["clean", "-qdf"]);
    }

    fn commands(&self) {
        let identity = age::pq::Identity::generate();
        for line in READS.into_iter().chain(WRITES) {
            self.row(line.rsplit("; ").next().unwrap(), || {
                let folder = tempfile::tempdir().unwrap();
                let [out, key] = ["out", "key"].map(|name| folder.path().join(name));
                std::fs::write(&key, identity.to_string().expose_secret()).unwrap();
                let fill_in = |word: &str| match word {
                    "ID" => id(0),
                    "PROCEDURE" => id(3),
                    "ATTEMPT" => OPEN_ATTEMPT.into(),
                    "WORDS" => words(),
                    "RECIPIENT" => identity.to_public().to_string(),
                    "KEY" => key.display().to_string(),
                    "ARCHIVE" => only_archive(&out).display().to_string(),
                    _ => word.replace("OUT", &out.to_string_lossy()),
                };
                let mut took = Duration::ZERO;
                for command in line.split("; ") {
                    took = time(self.store.strata(&[]).args(command.split(' ').map(fill_in)));
                }
                if WRITES.contains(&line) {
                    self.undo_writes();
                }
                took
            });
        }
    }

    fn tools(&self) {
        let (entry, why) = (id(0), "Bench");
        let claim = json!({"type": "fact", "title": words(), "source": why});
        let reads = [
            ("briefing", json!({})),
            ("search", json!({"query": words()})),
            ("show", json!({"id": entry})),
            ("review_queue", json!({})),
            ("suggest", json!({"id": entry})),
        ];
        let writes = [
            ("remember", claim.clone()),
            ("remember_all", json!({"entries": [claim]})),
            ("amend", json!({"id": entry, "title": words(), "why": why})),
            ("supersede", json!({"id": entry, "why": why})),
            ("disprove", json!({"id": entry, "why": why})),
            ("still_holds", json!({"id": entry, "why": why})),
            ("start_attempt", json!({"task": words()})),
            ("judge_attempt", json!({"attempt": OPEN_ATTEMPT, "followed": []})),
            ("finish_attempt", json!({"attempt": OPEN_ATTEMPT, "outcome": 1})),
        ];
        let mut server = Mcp::start(self.store);
        for (name, arguments) in reads {
            self.row(&format!("MCP {name}"), || timed(|| server.call(name, &arguments)));
        }
        for (name, arguments) in writes {
            self.row(&format!("MCP {name}"), || {
                let took = timed(|| server.call(name, &arguments));
                self.undo_writes();
                took
            });
        }
    }

    fn events(&self) {
        let file = json!({"file_path": Store::path_of(0)});
        let start = named("SessionStart", json!({}));
        let events = [
            ("the start", start.clone()),
            ("a subagent's start", named("SubagentStart", json!({"agent_id": "a"}))),
            ("a prompt", prompt(&words())),
            ("a read", tool("Read", file.clone())),
            ("an edit", tool("Edit", file)),
            ("a shell command", tool("Bash", json!({"command": "make"}))),
            ("the stop", named("Stop", json!({}))),
        ];
        let mut session = 0;
        for (what, event) in events {
            self.row(&format!("hook: {what}"), || {
                session += 1;
                let [_, took] = [&start, &event].map(|event| {
                    let (took, _) = hook(self.store, session, event);
                    wait_for_the_background(self.store);
                    took
                });
                took
            });
        }
    }

    fn editor(&self) {
        let path = Store::path_of(1);
        self.row("editor: opening a file", || timed(|| Editor::open(self.store, &path)));
        let mut editor = Editor::open(self.store, &path);
        let text = editor.text.clone();
        self.row("editor: a keystroke", || timed(|| editor.type_in(&format!("{text}more"))));

        let line = text.lines().position(|line| line.starts_with("id: ")).unwrap();
        let position = json!({"line": line, "character": 6});
        let params: Value = json!({
            "textDocument": {"uri": editor.uri},
            "position": position,
            "range": {"start": {"line": 0, "character": 0}, "end": {"line": 20, "character": 0}},
            "context": {"diagnostics": [], "includeDeclaration": true, "triggerKind": 1},
            "newName": "renamed",
            "query": word(12),
        });
        let requests =
            "completion hover definition references inlayHint codeAction prepareRename rename";
        let requests = requests.split(' ').map(|name| format!("textDocument/{name}"));
        for method in requests.chain(["workspace/symbol".into()]) {
            self.row(&format!("editor: {method}"), || {
                timed(|| editor.ask(&method, params.clone()))
            });
        }
    }
}
