//! An audit that runs in a process of its own and leaves a report, so that no hook waits for it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use strata_code::codebase::Codebase;
use strata_code::git::Repo;
use strata_code::workdir::{Cache, Stat, Workdir};
use strata_core::error::{Error, Result};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

use super::for_agents::{StaleLine, stale_lines};
use super::staged::last_part;
use super::with_history;
use crate::Context;

const REPORT: &str = "findings";
const LOCK: &str = "audit-lock";
/// About 1,000 files. Up to that and as many commits, even a first audit takes a fraction of a second.
const MAX_SMALL_INDEX_BYTES: u64 = 100_000;
const MAX_SMALL_COMMITS: usize = 1_000;
/// After more changes than this, nothing in a report is relied on.
const MAX_CHANGES_READ: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub started: SystemTime,
    /// As it was before the audit began.
    tree: Tree,
    pub lines: Vec<StaleLine>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Tree {
    head: Option<String>,
    dirty: BTreeMap<String, Option<Stat>>,
}

/// What has become of the working tree since a report.
pub struct Since {
    /// The path and the text of each file that has changed, in lower case. `None` where HEAD has moved,
    /// or too many have.
    changed: Option<Vec<(String, String)>>,
}

impl Tree {
    fn now(top: &Workdir, repo: &Repo, dirty: &[String]) -> Result<Self> {
        let with_stat = |path: &String| (path.clone(), top.stat(path));
        let head = repo.head()?.map(|head| head.to_string());
        Ok(Self { head, dirty: dirty.iter().map(with_stat).collect() })
    }
}

impl Report {
    pub fn read(top: &Workdir) -> Option<Self> {
        postcard::from_bytes(&Cache::open(top, REPORT, "")?.read()?).ok()
    }

    /// `dirty` is what `git status` lists now.
    pub fn since(&self, top: &Workdir, repo: &Repo, dirty: &[String]) -> Result<Since> {
        let (then, now) = (&self.tree, Tree::now(top, repo, dirty)?);
        let paths =
            then.dirty.keys().chain(now.dirty.keys().filter(|it| !then.dirty.contains_key(*it)));
        let paths: Vec<_> =
            paths.filter(|path| then.dirty.get(*path) != now.dirty.get(*path)).collect();
        let with_text = |path: &&String| {
            let bytes = top.read(path, MAX_ENTRY_BYTES).ok().flatten().unwrap_or_default();
            (path.to_lowercase(), text_of(&bytes).to_lowercase())
        };
        let is_near = then.head == now.head && paths.len() <= MAX_CHANGES_READ;
        Ok(Since { changed: is_near.then(|| paths.iter().map(with_text).collect()) })
    }
}

impl Since {
    pub fn is_nothing(&self) -> bool {
        self.changed.as_ref().is_some_and(Vec::is_empty)
    }

    /// Whether a change may have mended the line, moved it, or brought back what it names.
    pub fn may_have_changed(&self, stale: &StaleLine) -> bool {
        let (document, name) = (stale.path.to_lowercase(), stale.name.to_lowercase());
        let words: Vec<&str> = last_part(&name).split(|c: char| !c.is_alphanumeric()).collect();
        // The ending of a file's name is in too many texts.
        let is_telling = |word: &str| word.len() > 3 || words.iter().all(|word| word.len() <= 3);
        let bears_on_it = |(path, text): &(String, String)| {
            let is_in_path = words.iter().all(|word| path.contains(word));
            let is_in_text = words.iter().any(|word| is_telling(word) && text.contains(word));
            // An untracked folder may hold anything.
            path.ends_with('/') || *path == document || is_in_path || is_in_text
        };
        self.changed.as_ref().is_none_or(|changed| changed.iter().any(bears_on_it))
    }
}

/// Whether an audit is quick enough for any event, with a cache or without.
pub fn is_small(repo: &Repo) -> bool {
    repo.index_bytes() <= MAX_SMALL_INDEX_BYTES && !repo.has_more_commits_than(MAX_SMALL_COMMITS)
}

/// Whether an audit now would be a second one, or as quick.
pub fn is_quick(top: &Workdir) -> bool {
    let has_cache = |name| Cache::open(top, name, "").and_then(|cache| cache.read()).is_some();
    // Any audit leaves the cache of documents, but does so long before it ends.
    has_cache(REPORT)
        || has_cache("documents") && !is_running(top)
        || Repo::open(&top.root).is_ok_and(|repo| is_small(&repo))
}

fn is_running(top: &Workdir) -> bool {
    File::open(top.state_dir().join(LOCK)).is_ok_and(|lock| lock.try_lock_shared().is_err())
}

/// Has `run` called in a new process in `dir`, unless one is at work or nothing could be kept.
pub fn start(top: &Workdir, dir: &Path) {
    let Ok(program) = std::env::current_exe() else { return };
    if !top.keeps_caches || is_running(top) || open_lock(top).is_err() {
        return;
    }
    // If it cannot start, the next event tries again.
    spawn_apart(&program, dir);
}

/// A client waits until the hook's pipes close, and may then end the hook's whole group. So the
/// audit gets none of the pipes, and a group of its own.
#[cfg(unix)]
fn spawn_apart(program: &Path, dir: &Path) {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};
    let mut audit = Command::new(program);
    audit.args(["hooks", "audit"]).current_dir(dir).process_group(0);
    drop(audit.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn());
}

/// On Windows `Command` hands a child all of this process's pipes, even if it is to use none.
#[cfg(windows)]
fn spawn_apart(program: &Path, dir: &Path) {
    use winsafe::co::{CREATE, STARTF};
    // Its standard streams are those named here, which are none.
    let mut startup = winsafe::STARTUPINFO::default();
    startup.dwFlags = STARTF::USESTDHANDLES;
    let inherits_handles = false;
    drop(winsafe::CreateProcess(
        Some(&program.to_string_lossy()),
        Some("strata hooks audit"),
        None,
        None,
        inherits_handles,
        CREATE::NEW_PROCESS_GROUP | CREATE::NO_WINDOW,
        &[],
        Some(&dir.to_string_lossy()),
        &mut startup,
    ));
}

/// Brings the report of the repository around `dir` up to date.
pub fn run(dir: &Path) -> Result<()> {
    let top = Workdir::at(dir)?.at_top();
    let repo = Repo::open(&top.root)?;
    // Of two that were started at once, the second waits here, and then has nothing to do.
    let lock = open_lock(&top).and_then(|lock| lock.lock().map(|()| lock));
    let _lock = lock.map_err(|cause| Error::io("lock", &top.state_dir().join(LOCK), cause))?;
    let (started, tree) = (SystemTime::now(), Tree::now(&top, &repo, &repo.dirty_paths()?)?);
    let last = Report::read(&top);
    if last.as_ref().is_some_and(|report| report.tree == tree) {
        return Ok(());
    }
    let audited = with_history(&Codebase::new(&top), |history| stale_lines(history, &|_| true));
    // A store's cautions have caches of their own, which hooks count on once there is a report.
    if last.is_none()
        && let Ok(view) = Context::open(dir, None).and_then(|context| context.view())
    {
        view.corpus.own().for_each(|entry| drop(view.cautions(entry)));
    }
    // An audit that fails leaves a report too, or each event would start another.
    let report = Report { started, tree, lines: audited.clone().unwrap_or_default() };
    if let Some(writer) = Cache::open(&top, REPORT, "").and_then(Cache::start_writing) {
        writer.finish(&[&postcard::to_stdvec(&report).unwrap_or_default()]);
    }
    audited.map(drop)
}

fn open_lock(top: &Workdir) -> std::io::Result<File> {
    File::options().append(true).read(true).create(true).open(top.create_state_dir()?.join(LOCK))
}
