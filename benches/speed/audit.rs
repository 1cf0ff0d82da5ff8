//! `audit` on a generated history in which code outlives its documents, and on a copy of each
//! repository that `STRATA_BENCH_REPOSITORIES` lists, as `PATH` does.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Stdio;

use strata_code::languages::is_source_file;

use crate::generate::{Store, real_repositories, size, word, words};
use crate::timing::{compare, medians, megabytes, time};

const FILES: usize = 2_000;
const DOCUMENTS: usize = 300;
const FUNCTIONS: usize = 20;
/// The commits whose suspects are a backlog.
const LONG_RANGE: usize = 1_000;

pub fn run() {
    let store = Store::empty();
    let mut import = store.command("git", &["fast-import", "--quiet"]);
    let mut import = import.stdin(Stdio::piped()).spawn().unwrap();
    import.stdin.take().unwrap().write_all(history(size()).as_bytes()).unwrap();
    assert!(import.wait().unwrap().success());
    store.git(&["checkout", "-q", "bench"]);
    store.git(&["repack", "-adfq"]);
    println!("A generated history");
    measure(&store);
    real_repositories().for_each(|repository| measure(&repository));
}

fn measure(store: &Store) {
    store.settle();
    let output = store.strata(&["audit", "--format", "json"]).output().unwrap();
    let audited: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    store.drop_cache();
    let (findings, used) =
        (audited["findings"].as_array().unwrap().len(), megabytes(&store.strata(&["audit"])));
    println!("{} documents, {findings} findings, {used:.0} MB", audited["documents"]);

    let log = store.command("git", &["log", "--name-only", "--no-renames"]);
    let [log, first] = medians([log, store.strata(&["audit"])], || store.drop_cache());
    compare("a first audit", first, "git log --name-only", log, 5.0);

    measure_suspects(store);

    // Each round edits another file of code, and a document that has a finding.
    let listed =
        String::from_utf8(store.command("git", &["ls-files"]).output().unwrap().stdout).unwrap();
    let mut sources = listed.lines().filter(|path| is_source_file(path)).step_by(3).cycle();
    let document = audited["findings"][0]["path"].as_str().unwrap_or("README.md");
    for (what, commits) in [("an audit after an edit", false), ("an audit after a commit", true)] {
        let [status, again] =
            medians([store.command("git", &["status"]), store.strata(&["audit"])], || {
                for path in [sources.next().unwrap(), document] {
                    let mut file = std::fs::File::options()
                        .append(true)
                        .open(store.root().join(path))
                        .unwrap();
                    writeln!(file, "\nmore").unwrap();
                }
                if commits {
                    store.git(&["commit", "-qam", "Work"]);
                }
            });
        compare(what, again, "git status", status, 5.0);
    }

    // Each round empties another file of code, so the hook has names to warn of.
    time(&mut store.strata(&["init"]));
    time(&mut store.strata(&["hooks", "install"]));
    store.commit();
    let hook = store.command("sh", &[".git/hooks/pre-commit"]);
    let [status, hook] = medians([store.command("git", &["status"]), hook], || {
        store.git(&["reset", "-q", "--hard"]);
        let path = sources.next().unwrap();
        store.write(path, "");
        store.git(&["add", path]);
    });
    compare("the pre-commit hook, with a file emptied", hook, "git status", status, 5.0);
}

fn measure_suspects(store: &Store) {
    let git = |arguments: &[&str]| {
        String::from_utf8(store.command("git", arguments).output().unwrap().stdout).unwrap()
    };
    let commits_since = |rev: &str| git(&["rev-list", "HEAD", &format!("^{rev}")]).lines().count();

    // Where HEAD is a merge, this has all the commits of its branch.
    let [again, one] =
        medians([store.strata(&["audit"]), store.strata(&["audit", "--since", "HEAD^"])], || {});
    compare("the suspects of the last change", one, "a second audit", again, 2.0);

    let older = git(&["rev-list", "--first-parent", "HEAD"]);
    let older: Vec<&str> = older.lines().take(LONG_RANGE + 1).collect();
    let too_near = older.partition_point(|rev| commits_since(rev) < LONG_RANGE);
    let since = older[too_near.min(older.len() - 1)];
    let backlog = store.strata(&["audit", "--since", since]);
    let what = format!("those of {} commits, {:.0} MB", commits_since(since), megabytes(&backlog));
    let mut log = store.command("git", &["log", "-p", &format!("{since}..")]);
    if !log.output().unwrap().status.success() {
        return println!("{what}: not compared, since this clone lacks some old files");
    }
    let [log, backlog] = medians([log, backlog], || {});
    compare(&what, backlog, "git log -p", log, 5.0);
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
