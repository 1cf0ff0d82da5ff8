//! Every change to every file, from `git log`. Each commit is read once and then kept in a cache,
//! whichever branch it is on, so a commit or a switch costs only what is new.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strata_core::error::{Error, Result};
use strata_core::model::{Date, Text};

use crate::git::{ObjectId, Repo, program};
use crate::workdir::{Cache, Workdir};

/// A first read takes about a second for each 10,000 commits, and a hook has to wait for it.
pub const MAX_COMMITS: usize = 50_000;
/// With fewer commits than this for each, several processes would cost more than they save.
const MIN_COMMITS_FOR_A_PROCESS: usize = 500;

/// Parents come before their children. Paths are from the top of the repository.
#[derive(Default, Serialize, Deserialize)]
pub struct Log {
    pub commits: Vec<Logged>,
    pub paths: Vec<Text>,
    /// The places in `paths`, in the order of their text.
    pub sorted_paths: Vec<u32>,
    /// For each edit, its place in `paths`.
    pub edit_paths: Vec<u32>,
    hash_length: usize,
    /// Hashes are most of the cache, and are kept as plain bytes so that nothing need decode them.
    #[serde(skip)]
    commit_hashes: Vec<u8>,
    /// For each edit, the blob before it and the blob after.
    #[serde(skip)]
    blob_hashes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Logged {
    /// When it was committed, or just after its parents where a clock was wrong.
    pub time: i64,
    pub authored: Option<Date>,
    /// Those that the log has.
    pub parents: Vec<u32>,
    /// A merge has an edit only where it differs from all of its parents.
    pub edits: Range<u32>,
}

impl Log {
    /// A log that has `tip` and all that leads to it, and the place of `tip` in it.
    pub fn up_to(tip: ObjectId, repo: &Repo, workdir: &Workdir) -> Result<(Self, usize)> {
        let _span = tracing::debug_span!("read the history").entered();
        let cache = Cache::open(&workdir.at_top(), "history", &repo.shallow_ends());
        let mut log =
            cache.as_ref().and_then(|cache| Self::decode(cache.read()?)).unwrap_or_default();
        log.hash_length = tip.as_bytes().len();
        if log.place_of(tip).is_none() {
            log.extend(tip, repo)?;
            if let (Some(writer), Ok(head)) =
                (cache.and_then(Cache::start_writing), postcard::to_stdvec(&log))
            {
                writer.finish(&[
                    &log.blob_hashes,
                    &log.commit_hashes,
                    &head,
                    &head.len().to_le_bytes(),
                ]);
            }
        }
        let place =
            log.place_of(tip).ok_or_else(|| unreadable("it does not list the newest commit"))?;
        Ok((log, place))
    }

    fn decode(mut bytes: Vec<u8>) -> Option<Self> {
        let (rest, length) = bytes.split_last_chunk()?;
        let hashes = rest.len().checked_sub(usize::from_le_bytes(*length))?;
        let mut log: Self = postcard::from_bytes(&rest[hashes..]).ok()?;
        bytes.truncate(hashes);
        log.commit_hashes =
            bytes.split_off(hashes.checked_sub(log.commits.len() * log.hash_length)?);
        log.blob_hashes = bytes;
        Some(log)
    }

    fn place_of(&self, commit: ObjectId) -> Option<usize> {
        self.commit_hashes
            .chunks_exact(self.hash_length)
            .rposition(|hash| hash == commit.as_bytes())
    }

    pub fn commit_id(&self, place: usize) -> ObjectId {
        ObjectId::from_bytes_or_panic(
            &self.commit_hashes[place * self.hash_length..][..self.hash_length],
        )
    }

    /// The blobs before and after an edit. For a merge, the first is that of its first parent.
    pub fn blobs(&self, edit: usize) -> [Option<ObjectId>; 2] {
        [2 * edit, 2 * edit + 1].map(|nth| {
            let hash = &self.blob_hashes[nth * self.hash_length..][..self.hash_length];
            Some(ObjectId::from_bytes_or_panic(hash)).filter(|id| !id.is_null())
        })
    }

    /// The commits that are no other's parent.
    fn heads(&self) -> impl Iterator<Item = ObjectId> {
        let mut is_head = vec![true; self.commits.len()];
        for parent in self.commits.iter().flat_map(|commit| &commit.parents) {
            is_head[*parent as usize] = false;
        }
        (0..is_head.len()).filter(move |place| is_head[*place]).map(|place| self.commit_id(place))
    }

    fn extend(&mut self, tip: ObjectId, repo: &Repo) -> Result<()> {
        let known: String = self.heads().map(|known| format!("^{known}\n")).collect();
        let limit = format!("--max-count={MAX_COMMITS}");
        let walk = ["--date-order", "--reverse", "--ignore-missing", &limit];
        let outputs = match known.is_empty() {
            true => all_edits_up_to(tip, &walk, repo),
            false => edits(repo, &walk, &format!("{tip}\n{known}")).map(|output| vec![output]),
        };
        let mut reader = Reader::new(self);
        for output in outputs.map_err(unreadable)? {
            let mut fields = output.split('\0');
            while let Some(field) = fields.next().map(str::trim_ascii) {
                if field.starts_with(':') {
                    reader.edit(field, fields.next().unwrap_or_default());
                } else if !field.is_empty() {
                    reader.commit(field);
                }
            }
        }
        self.sorted_paths.extend(self.sorted_paths.len() as u32..self.paths.len() as u32);
        self.sorted_paths.sort_by_key(|place| &self.paths[*place as usize]);
        Ok(())
    }
}

/// Git compares commits on one core, so a whole history is shared out among several processes.
fn all_edits_up_to(tip: ObjectId, walk: &[&str], repo: &Repo) -> Result<Vec<String>> {
    let commits = repo.run(&[&["rev-list"], walk, &[&tip.to_string(), "--"]].concat())?;
    let commits: Vec<&str> = commits.lines().collect();
    let share = commits.len().div_ceil(rayon::current_num_threads());
    // Rayon's own threads may all be waiting for this history.
    std::thread::scope(|scope| {
        let start = |part: &[&str]| {
            let part = part.join("\n");
            scope.spawn(move || edits(repo, &["--no-walk=unsorted"], &part))
        };
        let parts: Vec<_> =
            commits.chunks(share.max(MIN_COMMITS_FOR_A_PROCESS)).map(start).collect();
        parts.into_iter().map(|part| part.join().expect("running Git does not panic")).collect()
    })
}

/// Git's list of what some commits changed. It reads no file's content, so it works in a partial clone.
fn edits(repo: &Repo, walk: &[&str], revisions: &str) -> Result<String> {
    // These also undo what a user's settings could change in the output.
    let options = "log -c --root --raw -z --no-abbrev --no-renames --no-color --no-show-signature \
        --encoding=UTF-8 --stdin";
    let mut arguments: Vec<&str> = options.split(' ').collect();
    arguments.splice(1..1, walk.iter().copied().chain(["--format=%H %ct %as %P"]));
    let mut git = repo.program();
    git.env("GIT_NO_LAZY_FETCH", "1");
    program::output(git, &arguments, revisions.as_bytes())
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read the history from Git: {cause}"))
        .help("check that `git log --raw` works here; in a partial clone, run `git fetch --refetch --no-filter`")
}

struct Reader<'l> {
    log: &'l mut Log,
    commits: HashMap<ObjectId, u32>,
    paths: HashMap<Text, u32>,
    /// Git gives a known commit again if it has since pruned the one that stood for it.
    is_known: bool,
}

impl<'l> Reader<'l> {
    fn new(log: &'l mut Log) -> Self {
        let commits =
            (0..log.commits.len()).map(|place| (log.commit_id(place), place as u32)).collect();
        let paths = log.paths.iter().cloned().zip(0..).collect();
        Self { log, commits, paths, is_known: true }
    }

    /// `line` is the commit's hash, its time, its author's day, and the hashes of its parents.
    fn commit(&mut self, line: &str) {
        let fields: Vec<&str> = line.split(' ').collect();
        let [hash, time, day, parents @ ..] = &fields[..] else { return self.is_known = true };
        let new = hash.parse().ok().filter(|id| !self.commits.contains_key(id));
        self.is_known = new.is_none();
        let Some(id) = new else { return };

        let place_of = |hash: &&str| self.commits.get(&hash.parse::<ObjectId>().ok()?).copied();
        let parents: Vec<u32> = parents.iter().filter_map(place_of).collect();
        let after_parents =
            parents.iter().map(|parent| self.log.commits[*parent as usize].time + 1);
        let time = after_parents.chain(time.parse()).max().unwrap_or_default();
        let start = self.log.edit_paths.len() as u32;
        self.commits.insert(id, self.log.commits.len() as u32);
        self.log.commit_hashes.extend(id.as_bytes());
        self.log.commits.push(Logged {
            time,
            authored: Date::parse(day).ok(),
            parents,
            edits: start..start,
        });
    }

    /// `line` is a colon for each parent, the modes, the blobs, and a letter for the kind of change.
    fn edit(&mut self, line: &str, path: &str) {
        let Some(commit) = self.log.commits.last_mut().filter(|_| !self.is_known) else { return };
        let parents = line.len() - line.trim_start_matches(':').len();
        let fields: Vec<&str> = line.trim_start_matches(':').split(' ').collect();
        for side in [0, parents] {
            // A link or a submodule counts as no file.
            let is_file = fields.get(side).is_some_and(|mode| mode.starts_with("100"));
            match fields.get(parents + 1 + side).and_then(|hash| hash.parse::<ObjectId>().ok()) {
                Some(blob) if is_file => self.log.blob_hashes.extend(blob.as_bytes()),
                _ => self.log.blob_hashes.extend(std::iter::repeat_n(0, self.log.hash_length)),
            }
        }
        if !self.paths.contains_key(path) {
            self.paths.insert(path.into(), self.log.paths.len() as u32);
            self.log.paths.push(path.into());
        }
        self.log.edit_paths.push(self.paths[path]);
        commit.edits.end += 1;
    }
}
