//! `audit` beside `git log --name-only`, on a generated history in which code outlives its documents.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Stdio;

use crate::generate::{Store, size, word, words};
use crate::timing::{compare, medians, megabytes};

const FILES: usize = 2_000;
const DOCUMENTS: usize = 300;
const FUNCTIONS: usize = 20;
const MAX_MEGABYTES: f64 = 500.0;

pub fn run() {
    let store = Store::empty();
    let mut import = store.command("git", &["fast-import", "--quiet"]);
    let mut import = import.stdin(Stdio::piped()).spawn().unwrap();
    import.stdin.take().unwrap().write_all(history(size()).as_bytes()).unwrap();
    assert!(import.wait().unwrap().success());
    store.git(&["checkout", "-q", "bench"]);
    store.git(&["repack", "-adfq"]);

    let output = store.strata(&["audit", "--format", "json"]).output().unwrap();
    let audited: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = audited["findings"].as_array().unwrap().len();
    assert!(findings > 0, "the history leaves some documents behind");

    let log = store.command("git", &["log", "--name-only"]);
    let [audit, log] = medians([store.strata(&["audit"]), log], || {});
    let what = format!("audit, {} commits, {findings} findings", size());
    compare(&what, audit, "git log --name-only", log, 5.0);
    let used = megabytes(&store.strata(&["audit"]));
    let verdict = if used < MAX_MEGABYTES { "met" } else { "MISSED" };
    println!("audit: {used:.0} MB   target {MAX_MEGABYTES} MB {verdict}");
}

/// A source file, with how often it has been moved, edited and had a function renamed.
#[derive(Clone, Copy, Default)]
struct Source {
    number: usize,
    moves: usize,
    edits: usize,
    renames: usize,
}

impl Source {
    fn path(self) -> String {
        format!("src/{}/{}_{}.py", word(self.number % 80), word(self.number), self.moves)
    }

    fn function(self, nth: usize) -> String {
        let renames = if nth == 0 { self.renames } else { 0 };
        format!("{}_{}_{renames}", word(self.number), word(nth))
    }

    fn text(self) -> String {
        let mut random = fastrand::Rng::with_seed(self.number as u64);
        let mut text = format!("VERSION = {}\n", self.edits);
        for nth in 0..FUNCTIONS {
            let body = words(&mut random, 42).replace('\n', "\n    ");
            writeln!(text, "\ndef {}(request):\n    {body}", self.function(nth)).unwrap();
        }
        text
    }
}

/// A stream for `git fast-import`. Each commit edits three files, and one in ten adds to a document.
fn history(commits: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sources: Vec<_> =
        (0..FILES).map(|number| Source { number, ..Source::default() }).collect();
    let mut documents = vec![String::new(); DOCUMENTS];
    let mut stream = String::new();
    let put = |stream: &mut String, path: &str, text: &str| {
        writeln!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len()).unwrap();
    };
    for commit in 0..commits {
        let committer =
            format!("bench <bench@example.com> {} +0000", 1_700_000_000 + 3_600 * commit);
        writeln!(stream, "commit refs/heads/bench\ncommitter {committer}\ndata 4\nWork").unwrap();
        for nth in 0..if commit == 0 { FILES } else { 3 } {
            let source = &mut sources[if commit == 0 { nth } else { random.usize(..FILES) }];
            match random.usize(..100) {
                0 => {
                    writeln!(stream, "D {}", source.path()).unwrap();
                    source.moves += 1;
                }
                1 => source.renames += 1,
                _ => source.edits += 1,
            }
            put(&mut stream, &source.path(), &source.text());
        }
        if commit % 10 == 0 {
            let (number, source) = (random.usize(..DOCUMENTS), sources[random.usize(..FILES)]);
            let (prose, path, function) =
                (words(&mut random, 200), source.path(), source.function(0));
            writeln!(documents[number], "{prose}.\nSee `{function}` in `{path}`.\n").unwrap();
            put(&mut stream, &format!("docs/{}.md", word(number)), &documents[number]);
        }
    }
    stream
}
