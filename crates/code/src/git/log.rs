//! Every change to every file in the history of HEAD, from one run of `git log`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Command, Stdio};
use std::sync::Arc;

use foldhash::HashMap;
use strata_core::error::{Error, Result};

use super::program;
use super::{ObjectId, Repo};

/// These also undo what a user's settings could change in the output.
const RAW: [&str; 5] = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-color"];

#[derive(Default)]
pub struct Log {
    /// The newest first. The very first stands for what is staged.
    pub commits: Vec<Logged>,
    /// In the order of their commits.
    pub edits: Vec<Edit>,
    /// The positions in `edits` of the changes to each path.
    by_path: BTreeMap<Arc<str>, Vec<usize>>,
}

pub struct Logged {
    /// `None` for what is staged.
    pub id: Option<ObjectId>,
    pub parents: usize,
    edits: Range<usize>,
}

/// One commit's change to one file. A merge has one only where it differs from all of its parents.
pub struct Edit {
    /// Its position in `Log::commits`, so a smaller number is newer.
    pub commit: usize,
    pub path: Arc<str>,
    /// The blob in the first parent.
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

impl Log {
    /// The changes to one file, the newest first.
    pub fn edits_to(&self, path: &str) -> impl DoubleEndedIterator<Item = &Edit> + use<'_> {
        self.by_path.get(path).into_iter().flatten().map(|at| &self.edits[*at])
    }

    pub fn edits_in(&self, commit: usize) -> &[Edit] {
        &self.edits[self.commits[commit].edits.clone()]
    }

    /// Every path that has ever been a file.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.by_path.keys().map(|path| &**path)
    }

    /// Those of `paths` that are inside a folder.
    pub fn paths_under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        // "0" is the character after the slash.
        let inside = Arc::<str>::from(format!("{folder}/"))..Arc::from(format!("{folder}0"));
        self.by_path.range(inside).map(|(path, _)| &**path)
    }
}

impl Repo {
    /// `git`, at the top of this repository.
    fn program(&self) -> Command {
        let mut git = program::git(&self.top);
        // Into a pipe, Git would otherwise write once for each commit.
        git.env("GIT_DIR", self.git_dir()).env("GIT_FLUSH", "0");
        git
    }

    /// Reads no file's content, so it works in a partial clone. Paths are from the top.
    pub fn log(&self) -> Result<Log> {
        let mut reader = Reader::default();
        reader.log.commits.push(Logged { id: None, parents: 1, edits: 0..0 });
        let mut staged = self.program();
        staged.args(["diff-index", "--cached", "--diff-filter=u"]).args(RAW).args(["HEAD", "--"]);
        reader.read(staged)?;
        let mut history = self.program();
        history.args(["log", "-c", "--root", "--date-order", "--no-show-signature"]).args(RAW);
        history.args(["--format=%H %P", "HEAD", "--"]);
        reader.read(history)?;
        Ok(Log { by_path: reader.by_path.into_iter().collect(), ..reader.log })
    }

    /// For each of `paths`, the values of some of Git's attributes: "set", "unset", "unspecified" or text.
    pub fn attributes(&self, names: &[&str], paths: &[&str]) -> Result<Vec<Vec<String>>> {
        let arguments = [&["check-attr", "--stdin", "-z"], names].concat();
        let input: String = paths.iter().map(|path| format!("{path}\0")).collect();
        let output = program::output(self.program(), &arguments, input.as_bytes())?;
        // Each answer is a path, a name and a value.
        let values: Vec<_> = output.split('\0').skip(2).step_by(3).map(String::from).collect();
        Ok(values.chunks(names.len()).map(<[String]>::to_vec).collect())
    }

    /// False for what a partial clone has not fetched.
    pub fn has(&self, id: ObjectId) -> bool {
        self.git.has_object(id)
    }
}

#[derive(Default)]
struct Reader {
    log: Log,
    by_path: HashMap<Arc<str>, Vec<usize>>,
}

impl Reader {
    /// The output is taken as it comes, since a long history's would not fit in memory as text.
    fn read(&mut self, mut git: Command) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot read the history from Git: {cause}"))
                .help("check that `git log --raw` works here")
        };
        git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = git.spawn().map_err(|cause| failed(&cause))?;
        let output = child.stdout.take().expect("the output is piped");
        let mut fields = BufReader::with_capacity(1 << 16, output).split(0).map_while(Result::ok);
        while let Some(field) = fields.next() {
            let field = field.trim_ascii();
            if field.starts_with(b":") {
                self.edit(field, &String::from_utf8_lossy(&fields.next().unwrap_or_default()));
            } else if !field.is_empty() {
                self.commit(field);
            }
        }
        let status = child.wait().map_err(|cause| failed(&cause))?;
        if status.success() { Ok(()) } else { Err(failed(&status)) }
    }

    /// `line` is the commit's hash, and then those of its parents.
    fn commit(&mut self, line: &[u8]) {
        let mut hashes = line.split(|byte| *byte == b' ');
        let id = hashes.next().and_then(|hash| ObjectId::from_hex(hash).ok());
        let start = self.log.edits.len();
        self.log.commits.push(Logged { id, parents: hashes.count(), edits: start..start });
    }

    /// `line` is a colon for each parent, the modes, the blobs, and a letter for the kind of change.
    fn edit(&mut self, line: &[u8], path: &str) {
        let parents = line.iter().take_while(|byte| **byte == b':').count();
        let fields: Vec<_> = line.split(|byte| *byte == b' ').collect();
        let blob = |at: usize| ObjectId::from_hex(fields.get(at)?).ok().filter(|id| !id.is_null());
        let path = self
            .by_path
            .get_key_value(path)
            .map_or_else(|| path.into(), |(known, _)| known.clone());
        self.by_path.entry(Arc::clone(&path)).or_default().push(self.log.edits.len());

        let commit = self.log.commits.len() - 1;
        self.log.edits.push(Edit {
            commit,
            path,
            old: blob(parents + 1),
            new: blob(2 * parents + 1),
        });
        self.log.commits[commit].edits.end = self.log.edits.len();
    }
}
