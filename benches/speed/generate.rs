//! Seeded stores that look like a team's: entries of 1.2 KB, with premises, pins and some burials.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const KINDS: [&str; 5] = ["fact", "decision", "finding", "procedure", "constraint"];
const SYLLABLES: [&str; 24] = [
    "ba", "cor", "del", "fi", "gan", "hu", "jor", "ka", "lem", "mo", "nir", "pa", "qui", "ro",
    "sal", "tem", "ul", "vo", "wen", "xa", "yo", "zin", "dra", "plo",
];

pub struct Store {
    dir: tempfile::TempDir,
}

pub fn size() -> usize {
    std::env::var("STRATA_BENCH_ENTRIES")
        .map_or(10_000, |entries| entries.parse().expect("a number of entries"))
}

/// A copy of each repository that `STRATA_BENCH_REPOSITORIES` lists, in turn.
pub fn real_repositories() -> impl Iterator<Item = Store> {
    let listed = std::env::var_os("STRATA_BENCH_REPOSITORIES");
    let repositories = Vec::from_iter(listed.iter().flat_map(std::env::split_paths));
    repositories.into_iter().map(|repository| {
        println!("{}", repository.display());
        Store::copy_of(&repository)
    })
}

/// The word of this rank in the made-up language; low ranks are common.
pub fn word(rank: usize) -> String {
    let (mut word, mut rest) = (String::new(), rank + SYLLABLES.len());
    while rest > 0 {
        word += SYLLABLES[rest % SYLLABLES.len()];
        rest /= SYLLABLES.len();
    }
    word
}

pub fn words(random: &mut fastrand::Rng, count: usize) -> String {
    // A log-uniform rank gives Zipf's law over 30,000 words.
    let words: Vec<_> = (0..count).map(|_| word(30_000f64.powf(random.f64()) as usize)).collect();
    words.chunks(14).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n")
}

pub fn id(number: usize) -> String {
    format!("{}-{number}", word(number % 5_000))
}

/// The text of an entry with no title or body.
pub fn fact(status: &str, more_keys: &str) -> String {
    let dates = "valid_from: 2026-01-05\nrecorded: 2026-01-05";
    format!("---\ntype: fact\nstatus: {status}\nsource: s\n{dates}\n{more_keys}\n---\n")
}

impl Store {
    /// A Git repository with a config and no entries.
    pub fn empty() -> Self {
        let store = Self { dir: tempfile::tempdir().unwrap() };
        store.write("strata.toml", "format = 1\n");
        store.write(".gitignore", "/BRIEFING.md\n");
        fs::create_dir(store.root().join("knowledge")).unwrap();
        store.git(&["init", "-q"]);
        store.configured()
    }

    fn copy_of(repository: &Path) -> Self {
        let store = Self { dir: tempfile::tempdir().unwrap() };
        assert!(
            store
                .command("cp", &["-a"])
                .args([&repository.join("."), store.root()])
                .status()
                .unwrap()
                .success()
        );
        store.configured()
    }

    fn configured(self) -> Self {
        for (key, value) in
            [("user.name", "bench"), ("user.email", "bench@example.com"), ("gc.auto", "0")]
        {
            self.git(&["config", key, value]);
        }
        self
    }

    /// Pinned, swept and committed. Of each hundred, one is disproven and one superseded.
    pub fn realistic(entries: usize) -> Self {
        let (store, mut random) = (Self::empty(), fastrand::Rng::with_seed(1));
        for number in 0..entries {
            // Premises come from the same area of a hundred entries, so a death has a cone of its own.
            let area = number - number % 100;
            let mut premises: Vec<_> = (0..random.usize(0..4))
                .filter(|_| number > area)
                .map(|_| id(random.usize(area..number)))
                .collect();
            premises.sort();
            premises.dedup();
            let status = match number % 100 {
                50 => "disproven".into(),
                70 => {
                    format!("superseded\nsuperseded_by: [{}]\nvalid_to: 2026-01-01", id(number + 1))
                }
                71 => format!("settled\nsupersedes: [{}]", id(number - 1)),
                _ => ["settled", "assumed"][random.usize(0..3) / 2].into(),
            };
            let (title, source, body) =
                (words(&mut random, 7), words(&mut random, 3), words(&mut random, 135));
            let day = format!("2025-{:02}-{:02}", 1 + number % 12, 1 + number % 28);
            let text = format!(
                "---\nid: {}\ntype: {}\ntitle: {title}\nstatus: {status}\nsource: {source}\nvalid_from: {day}\nrecorded: {day}\n\
                 tags: [{}]\ndepends_on: [{}]\n---\n\n{body}\n",
                id(number),
                KINDS[number % KINDS.len()],
                word(number % 40),
                premises.join(", "),
            );
            store.write(&Self::path_of(number), &text);
        }
        store.pin_and_commit();
        store
    }

    /// Gives a copy of a real repository a store of the size that a team has. Each entry names a
    /// source file, is anchored in it, and all but every fourth rest on the one before.
    pub fn add_a_small_store(&self) {
        const ENTRIES: usize = 40;
        self.write("strata.toml", "format = 1\n");
        self.write(".git/info/exclude", "/BRIEFING.md\n");
        fs::create_dir(self.root().join("knowledge")).unwrap();
        let sources = ["ls-files", "*.go", "*.py", "*.rs", "*.ts"];
        let listed = self.command("git", &sources).output().unwrap().stdout;
        let files = Vec::from_iter(str::from_utf8(&listed).unwrap().lines());
        let mut random = fastrand::Rng::with_seed(1);
        for number in 0..ENTRIES {
            let file = files[random.usize(..files.len())];
            let title = format!("`{file}` {}", words(&mut random, 7));
            let kind = KINDS[number % KINDS.len()];
            let mut add = self.strata(&["add", kind, &title, "--id", &id(number)]);
            add.args(["--source", "Code", "--anchor", file]);
            if number % 4 != 0 {
                add.args(["--depends-on", &id(number - 1)]);
            }
            assert!(add.output().unwrap().status.success(), "{file}");
        }
        self.commit();
    }

    pub fn path_of(number: usize) -> String {
        format!("knowledge/{}s/{}.md", KINDS[number % KINDS.len()], id(number))
    }

    pub fn root(&self) -> &Path {
        self.dir.path()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Adds a word to the body of one entry.
    pub fn touch(&self, number: usize) {
        let path = Self::path_of(number);
        self.write(&path, &(fs::read_to_string(self.root().join(&path)).unwrap() + "more\n"));
    }

    pub fn stage(&self, number: usize) {
        self.touch(number);
        self.git(&["add", &Self::path_of(number)]);
    }

    pub fn drop_cache(&self) {
        let _ = fs::remove_dir_all(self.root().join(".git/strata"));
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        // Git's hooks find the program by its name.
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            binary().parent().map(Into::into).into_iter().chain(std::env::split_paths(&inherited));
        command
            .args(arguments)
            .current_dir(self.root())
            .env("PATH", std::env::join_paths(folders).unwrap());
        command
    }

    pub fn strata(&self, arguments: &[&str]) -> Command {
        self.command(binary(), arguments)
    }

    pub fn git(&self, arguments: &[&str]) {
        assert!(self.command("git", arguments).status().unwrap().success());
    }

    pub fn pin_and_commit(&self) {
        assert!(self.strata(&["sweep", "--pin"]).output().unwrap().status.success());
        self.commit();
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--no-verify", "-m", "Entries"]);
        self.settle();
    }

    pub fn settle(&self) {
        // Git reads again each file that is as new as its index, which would flatter us.
        std::thread::sleep(std::time::Duration::from_millis(1100));
        self.git(&["update-index", "-q", "--refresh"]);
    }
}

pub fn binary() -> PathBuf {
    let built = env!("CARGO_BIN_EXE_strata").into();
    let binary = PathBuf::from(std::env::var_os("STRATA_BIN").unwrap_or(built));
    assert!(
        binary.file_stem().is_some_and(|it| it == "strata"),
        "Git's hooks call it by that name"
    );
    binary
}
