//! A throwaway project with its own home folder, Git identity and date.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const TODAY: &str = "2026-07-01";
pub const STRATA: &str = env!("CARGO_BIN_EXE_strata");

pub struct Sandbox {
    /// Holds the project, and is `HOME`: room for files and other projects beside it.
    pub home: tempfile::TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// An empty folder.
    pub fn empty() -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = strata_code::workdir::canonical(home.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        let identity =
            "[user]\nname = tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(home.path().join(".gitconfig"), identity).unwrap();
        Self { home, root }
    }

    /// An empty Git repository.
    pub fn repository() -> Self {
        let sandbox = Self::empty();
        sandbox.git("init -q");
        sandbox
    }

    /// A repository with no hooks and a store that `file` has filled.
    pub fn new(story: &str) -> Self {
        let sandbox = Self::repository();
        sandbox.write("strata.toml", "format = 1\n");
        fs::create_dir(sandbox.path("knowledge")).unwrap();
        sandbox.file(story);
        sandbox
    }

    /// A repository with the example store and the hooks.
    pub fn example() -> Self {
        let sandbox = Self::repository();
        sandbox.ok("init --example");
        sandbox
    }

    /// Starts a store at `../NAME`, and mounts it under that name.
    pub fn mount(&self, name: &str) {
        self.git(&format!("init -q ../{name}"));
        self.ok(&format!("-C ../{name} init"));
        self.ok(&format!("scope add {name} ../{name}"));
    }

    /// Types entries by hand, as `knowledge/ID.md`. Each line is an id, then `key: value` pairs parted
    /// by `;`, as in `retry  depends_on: a, b; body: Words`. Required keys have defaults.
    pub fn file(&self, story: &str) {
        crate::story::files(story).into_iter().for_each(|(path, text)| self.write(&path, text));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    /// Writes `strata.toml`, and trusts it as its author would.
    pub fn configure(&self, settings: impl AsRef<[u8]>) {
        self.write("strata.toml", settings);
        self.ok("trust");
    }

    /// Replaces text that must be there.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is not in {path}:\n{text}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Every file outside `.git`.
    pub fn tree(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let walk = ignore::WalkBuilder::new(&self.root)
            .standard_filters(false)
            .filter_entry(|found| found.file_name() != ".git")
            .build();
        walk.flatten()
            .filter_map(|found| {
                Some((
                    found.path().strip_prefix(&self.root).ok()?.to_owned(),
                    fs::read(found.path()).ok()?,
                ))
            })
            .collect()
    }

    /// A program in the project's folder, with `strata` on its path and nothing of the user's.
    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = [Path::new(STRATA).parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::join_paths(folders).unwrap());
        command
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("STRATA_TODAY", TODAY);
        if cfg!(windows) {
            // Programs there need these to start, to use the network and to make temporary files.
            let needed = ["COMSPEC", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP"];
            command.envs(needed.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
            command.env("USERPROFILE", self.home.path());
        }
        command
    }

    /// `strata` with arguments parted by spaces, where 'single quotes' keep one together.
    pub fn strata(&self, arguments: &str) -> Command {
        let mut strata = self.command(STRATA);
        strata.args(words(arguments));
        strata
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, stdin: &str) -> Output {
        Output::of(&mut self.strata(arguments), stdin)
    }

    pub fn run_with(&self, arguments: &str, variable: &str, value: &str) -> Output {
        Output::of(self.strata(arguments).env(variable, value), "")
    }

    /// Its standard output, given that it exits 0.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).expect(0).stdout
    }

    /// Its standard output, given that it exits 0 and changes nothing.
    #[track_caller]
    pub fn writes_nothing(&self, arguments: &str) -> String {
        let before = self.tree();
        let printed = self.ok(arguments);
        assert!(self.tree() == before, "`{arguments}` changed files");
        printed
    }

    /// Its JSON, given that it exits 0 or 1.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("--format json {arguments}"));
        assert!(output.code < 2, "{output:#?}");
        serde_json::from_str(&output.stdout).unwrap_or_else(|cause| panic!("{cause}: {output:#?}"))
    }

    /// Its message, given that it exits 2 and changes nothing.
    #[track_caller]
    pub fn refused(&self, arguments: &str) -> String {
        let before = self.tree();
        let message = self.run(arguments).expect(2).stderr;
        assert!(self.tree() == before, "`{arguments}` was refused, but changed files");
        message
    }

    /// The review queue's ids, in order.
    #[track_caller]
    pub fn flagged(&self) -> Vec<String> {
        ids(&self.json("review")["flagged"])
    }

    /// `strata` as a user other than root, who may write anywhere. It runs from a copy, since that
    /// user may not be able to reach the build folder.
    #[cfg(unix)]
    pub fn unprivileged(&self, arguments: &str) -> Command {
        use std::os::unix::process::CommandExt;
        const NOBODY: u32 = 65534;
        let program = self.path("../strata");
        if !program.exists() {
            Output::of(self.command("cp").args([STRATA, "../strata"]), "").expect(0);
        }
        let mut strata = self.command(program.to_str().unwrap());
        strata.args(words(arguments));
        if rustix::process::geteuid().is_root() {
            strata.uid(NOBODY).gid(NOBODY);
        }
        strata
    }

    pub fn shell(&self, line: &str) -> Output {
        Output::of(self.command("sh").args(["-c", line]), "")
    }

    pub fn try_git(&self, arguments: &str) -> Output {
        Output::of(self.command("git").args(words(arguments)), "")
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.try_git(arguments).expect(0).stdout
    }

    /// Commits everything.
    #[track_caller]
    pub fn commit(&self, message: &str) {
        self.git("add -A");
        self.git(&format!("commit -q -m '{message}'"));
    }
}

impl Output {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.to_owned());
        std::thread::spawn(move || pipe.write_all(stdin.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert!(
            self.code == code,
            "exit {}, not {code}\n{}\n{}",
            self.code,
            self.stdout,
            self.stderr
        );
        self
    }
}

pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(
            |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .collect()
}

/// The strings of a JSON list, or the `id` of each of its objects.
#[track_caller]
pub fn ids(list: &Value) -> Vec<String> {
    let items = list.as_array().unwrap_or_else(|| panic!("{list} is not a list"));
    items.iter().map(|item| item.as_str().or(item["id"].as_str()).unwrap().to_owned()).collect()
}

/// One key of each object in a JSON list.
#[track_caller]
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// Public data sets, which are kept beside the repository and never in it.
pub fn shared_data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}

/// Slow tests run on a sample, unless this asks for all, as for the figures in the docs.
pub fn is_full_run() -> bool {
    std::env::var_os("STRATA_TEST_FULL").is_some()
}
