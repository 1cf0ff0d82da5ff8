//! The cache only saves time: whatever becomes of the files, or of it, the answers are the same.

use std::fs::{self, File};

use fastrand::Rng;

use crate::sandbox::Sandbox;
#[cfg(unix)]
use crate::sandbox::{Output, assert_has};

/// Enough for a cache to be worth writing.
const ENTRIES: usize = 60;
const CACHES: [&str; 2] = [".git/strata/entries", ".git/strata/words"];
const QUESTIONS: [&str; 5] =
    ["lint", "sweep --check", "brief --stdout", "list", "search 'amber birch' --limit 100"];
/// Each is as long as the others, so that one can stand in for another unseen.
const WORDS: [&str; 4] = ["amber", "birch", "cedar", "delta"];

fn line(at: usize, rng: &mut Rng) -> String {
    let status = ["settled", "settled", "settled", "assumed", "disproven"][rng.usize(..5)];
    let [title, body] = [(); 2].map(|()| WORDS[rng.usize(..WORDS.len())]);
    let premise = if at == 0 { String::new() } else { format!("e{}", rng.usize(..at)) };
    format!("e{at} title: On {title}; status: {status}; depends_on: {premise}; body: Of {body}\n")
}

fn story(rng: &mut Rng) -> String {
    (0..ENTRIES).map(|at| line(at, rng)).collect()
}

fn cached_store(rng: &mut Rng) -> Sandbox {
    let store = Sandbox::new(&story(rng));
    store.commit("Start");
    answers(&store);
    CACHES.iter().for_each(|cache| assert!(store.path(cache).is_file(), "{cache} is not written"));
    store
}

/// Every answer, given that it is the same without the cache.
#[track_caller]
fn answers(store: &Sandbox) -> Vec<String> {
    let mut all = Vec::new();
    for question in QUESTIONS {
        let [cached, fresh] = ["", "1"].map(|off| {
            store.run_with(&format!("--format json {question}"), "STRATA_NO_CACHE", off)
        });
        assert!(matches!(fresh.code, 0 | 1), "{fresh:#?}");
        assert_eq!((cached.code, &cached.stdout), (fresh.code, &fresh.stdout), "`{question}`");
        all.push(fresh.stdout);
    }
    all
}

#[test]
fn random_edits_are_seen() {
    let rng = &mut Rng::with_seed(1);
    let store = cached_store(rng);
    for round in 0..12 {
        // A few edits are laid over the cache, and many have it written anew.
        for _ in 0..if round % 4 == 3 { 2 * ENTRIES } else { 3 } {
            let at = rng.usize(..ENTRIES + 10);
            let [path, other] =
                [at, rng.usize(..ENTRIES)].map(|at| store.path(&format!("knowledge/e{at}.md")));
            match rng.usize(..10) {
                0 => drop(fs::remove_file(path)),
                1 => drop(fs::rename(other, path)),
                2 => fs::write(path, "---\nstatus: [\n").unwrap(),
                _ => store.file(&line(at, rng)),
            }
        }
        if round % 3 == 0 {
            store.ok("sweep");
        }
        answers(&store);
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let rng = &mut Rng::with_seed(2);
    let store = cached_store(rng);
    let path = "knowledge/e0.md";
    for _ in 0..3 {
        store.file(&story(rng));
        store.file("e0 title: On amber; body: Of amber");
        let before = answers(&store);
        let modified = store.path(path).metadata().unwrap().modified().unwrap();
        store.write(path, store.read(path).replace("amber", "cedar"));
        File::options().write(true).open(store.path(path)).unwrap().set_modified(modified).unwrap();
        assert_ne!(answers(&store), before);
    }
}

#[test]
fn a_switch_of_branch_is_seen() {
    let rng = &mut Rng::with_seed(3);
    let store = cached_store(rng);
    let mut known = vec![("main", answers(&store))];
    for (branch, changed) in [("few", 3), ("many", ENTRIES + 5)] {
        store.git(&format!("switch -q -c {branch} main"));
        store.file(&(0..changed).map(|at| line(at, rng)).collect::<String>());
        store.commit("Change");
        known.push((branch, answers(&store)));
    }
    for (branch, expected) in &known {
        store.git(&format!("switch -q {branch}"));
        assert_eq!(answers(&store), *expected);
    }
}

#[test]
fn a_change_of_config_or_of_what_git_ignores_is_seen() {
    let store = cached_store(&mut Rng::with_seed(4));
    for (path, text) in [
        ("strata.toml", "format = 1\n[fields]\ndepends_on = \"requires\"\n"),
        ("strata.toml", "format = 1\n[fields]\ntitle = \"source\"\n"),
        (".gitignore", "e1*.md\n"),
    ] {
        // An ignore rule hides only what Git does not track.
        store.git("rm -rq --cached --ignore-unmatch knowledge");
        let before = answers(&store);
        store.write(path, text);
        assert_ne!(answers(&store), before, "{text}");
    }
}

#[test]
fn a_torn_or_foreign_cache_is_passed_over_and_replaced() {
    let rng = &mut Rng::with_seed(5);
    let (store, other) = (cached_store(rng), cached_store(rng));
    let expected = answers(&store);
    type Damage<'a> = &'a dyn Fn(&str, Vec<u8>) -> Vec<u8>;
    let damages: [Damage<'_>; 5] = [
        &|_, _| Vec::new(),
        &|_, own| own[..own.len() / 2].to_vec(),
        &|_, own| own.iter().map(|&byte| if byte == b'b' { b'c' } else { byte }).collect(),
        &|cache, _| fs::read(other.path(cache)).unwrap(),
        &|_, _| fs::read(other.path(CACHES[1])).unwrap(),
    ];
    for damage in damages {
        let damaged = CACHES.map(|cache| damage(cache, fs::read(store.path(cache)).unwrap()));
        CACHES.iter().zip(&damaged).for_each(|(cache, bytes)| store.write(cache, bytes));
        assert_eq!(answers(&store), expected);
        assert_ne!(fs::read(store.path(CACHES[0])).unwrap(), damaged[0]);
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_checkout_is_read_and_a_write_is_refused() {
    let store = Sandbox::new(&story(&mut Rng::with_seed(6)));
    store.commit("Start");
    let questions =
        QUESTIONS.map(|question| store.unprivileged(&format!("--format json {question}")));
    let mut disprove = store.unprivileged("disprove e0 --why Measured --by ci");

    store.shell("chmod -R a+rX,a-w ..").expect(0);
    let read = questions.map(|mut question| Output::of(&mut question, "").stdout);
    let write = Output::of(&mut disprove, "");
    store.shell("chmod -R u+w ..").expect(0);
    assert!(!store.path(".git/strata").exists());
    assert_has(&write.expect(2).stderr, "check that you may write there");
    assert_eq!(answers(&store), read);
}
