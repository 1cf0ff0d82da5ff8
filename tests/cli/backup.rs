//! Backup and restore, and what must never be pruned.

use std::fs;
use std::path::{Path, PathBuf};

use age::secrecy::ExposeSecret;

use crate::sandbox::{Output, Sandbox, assert_has};

/// Writes a private key to `../NAME`, and gives its public key.
fn key(store: &Sandbox, name: &str) -> String {
    let identity = age::pq::Identity::generate();
    store.write(&format!("../{name}"), identity.to_string().expose_secret());
    identity.to_public().to_string()
}

fn configure(store: &Sandbox, recipient: &str, more: &str) {
    store.configure(format!("[backup]\nto = '~/backups'\nrecipients = ['{recipient}']\n{more}"));
}

/// A store with two branches, a tag, and uncommitted work of every kind.
fn lived_in(store: Sandbox) -> Sandbox {
    store.file("kept\nedited\ndeleted");
    store.write(".gitattributes", "* text=auto\n");
    store.commit("First");
    store.git("tag -a v1 -m One");
    store.git("branch other");
    store.write("src/pay.rs", "");
    store.commit("Second");
    store.file("edited  status: assumed\nnew");
    store.write("knowledge/café notes/crlf.md", "\u{feff}---\r\ntype: fact\r\n---\r\n");
    fs::remove_file(store.path("knowledge/deleted.md")).unwrap();
    fs::create_dir(store.path("knowledge/empty")).unwrap();
    store
}

fn back_up(store: &Sandbox, arguments: &str) -> PathBuf {
    store.json(&format!("backup {arguments}"))["archive"].as_str().unwrap().into()
}

fn restored(store: &Sandbox, archive: &Path) -> Sandbox {
    let copy = Sandbox::empty();
    copy.ok(&format!(
        "restore '{}' --identity '{}'",
        archive.display(),
        store.path("../key").display()
    ));
    copy
}

#[test]
fn a_backup_restores_to_the_same_files_history_and_uncommitted_work() {
    for format in ["sha1", "sha256"] {
        let store = Sandbox::empty();
        store.git(&format!("init -q --object-format={format}"));
        let store = lived_in(store);
        configure(&store, &key(&store, "key"), "");
        let state = |store: &Sandbox| {
            ["show-ref --head", "status --short --branch", "log --all"].map(|ask| store.git(ask))
        };
        let (before, objects) = (state(&store), store.git("count-objects"));
        let copy = restored(&store, &back_up(&store, ""));
        assert_eq!((copy.tree(), state(&copy)), (store.tree(), before));
        assert!(copy.path("knowledge/empty").is_dir());
        assert_eq!(store.git("count-objects"), objects);
    }
}

#[test]
fn so_does_one_with_no_git_no_commit_or_a_shallow_detached_head() {
    let (origin, shallow) = (lived_in(Sandbox::repository()), Sandbox::empty());
    shallow.git(&format!("clone -q --depth 1 'file://{}' .", origin.root.display()));
    shallow.git("checkout -q --detach");
    for store in [Sandbox::empty(), Sandbox::repository(), shallow] {
        store.file("a");
        store.write(".gitignore", "knowledge/\n");
        configure(&store, &key(&store, "key"), "");
        let copy = restored(&store, &back_up(&store, ""));
        assert_eq!(copy.tree(), store.tree());
        assert_eq!(
            copy.try_git("log --decorate").stdout.lines().count(),
            store.try_git("log --decorate").stdout.lines().count()
        );
    }
}

#[test]
#[ignore = "needs age"]
fn age_and_git_alone_restore_it() {
    let store = lived_in(Sandbox::new(""));
    let script = r#"
        age-keygen -o ../key.txt
        strata backup --to ../backups --recipient "$(age-keygen -y ../key.txt)"
        cd ..
        age --decrypt --identity key.txt --output shop.bundle backups/*.bundle.age
        git clone shop.bundle restored
        diff --recursive --exclude .git --exclude empty project restored
        git -C restored log --format=%s origin/main"#;
    let output = Output::of(store.command("sh").args(["-ec", script]), "").expect(0);
    assert!(output.stdout.ends_with("Second\nFirst\n"), "{output:?}");
}

#[test]
fn a_wrong_key_or_a_damaged_archive_restores_nothing() {
    let store = lived_in(Sandbox::repository());
    configure(&store, &key(&store, "key"), "");
    key(&store, "wrong");
    let whole = fs::read(back_up(&store, "")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() - 40] ^= 1;
    for (bytes, key, message) in [
        (&whole[..], "wrong", "does not open"),
        (&whole[..], "archive", "no age private key"),
        (&flipped[..], "key", "damaged"),
        (&whole[..whole.len() - 1], "key", "damaged"),
        (&whole[..30], "key", "damaged"),
        (b"", "key", "damaged"),
    ] {
        store.write("../archive", bytes);
        assert_has(&store.refused(&format!("restore ../archive new/copy -i ../{key}")), message);
        assert!(!store.path("new").exists());
    }
    store.write("../archive", whole);
    assert_has(&store.refused("restore ../archive -i ../key"), "is not empty");
}

#[cfg(unix)]
#[test]
fn pruning_takes_only_its_own_whole_archives_and_never_the_last() {
    let (store, neighbour) = (Sandbox::new("a"), Sandbox::new("b"));
    let recipient = key(&store, "key");
    configure(&store, &recipient, "");
    let [old, rotten] =
        ["2026-06-01", "2026-06-02"].map(|day| back_up(&store, &format!("--today {day}")));
    fs::write(&rotten, "rot").unwrap();
    let copied = PathBuf::from(old.to_str().unwrap().replace("06-01", "05-01"));
    fs::copy(&old, &copied).unwrap();
    let theirs =
        back_up(&neighbour, &format!("--to '{}' -r {recipient}", old.parent().unwrap().display()));

    let output = store.run("backup --keep 0 --push 'exit 3'").expect(1);
    assert_has(&output.stderr, "nothing was pruned");
    store.run("backup --keep 0 --dry-run");
    assert!(old.exists());

    let last =
        back_up(&store, "--keep 0 --today 2020-01-01 --push 'cp \"$STRATA_ARCHIVE\" ../offsite'");
    let left = fs::read_dir(old.parent().unwrap()).unwrap().map(|file| file.unwrap().path());
    assert_eq!(
        left.collect::<std::collections::BTreeSet<_>>(),
        [rotten, copied, theirs, last].into()
    );
    assert_eq!(restored(&store, &store.path("../offsite")).tree(), store.tree());
}

#[test]
fn a_private_key_given_as_a_recipient_is_not_repeated() {
    let store = Sandbox::new("");
    key(&store, "key");
    assert!(
        !store
            .refused(&format!("backup --to ../b -r {}", store.read("../key")))
            .contains("AGE-SECRET")
    );
    assert_has(&store.refused("backup --to ../b"), "age-keygen");
}

/// Backs up with a new key, and restores.
fn round_trip(store: &Sandbox) -> Sandbox {
    let recipient = key(store, "key");
    restored(store, &back_up(store, &format!("--to ../backups -r {recipient}")))
}

#[test]
fn what_a_sparse_checkout_leaves_out_does_not_come_back_deleted() {
    let store = Sandbox::new("a");
    store.write("far/away.rs", "Away");
    store.commit("Start");
    store.git("sparse-checkout set --sparse-index knowledge");
    let copy = round_trip(&store);
    assert_eq!((&*copy.git("status --short"), &*copy.read("far/away.rs")), ("", "Away"));
}

#[test]
fn every_stash_comes_back_and_what_cannot_is_named() {
    let store = Sandbox::new("a");
    store.commit("Start");
    for body in ["Older", "Newer"] {
        store.file(&format!("a body: {body}"));
        store.git(&format!("stash push -m {body}"));
    }
    let copy = round_trip(&store);
    assert_eq!(copy.git("stash list"), store.git("stash list"));
    copy.git("stash pop 1");
    assert_has(&copy.read("knowledge/a.md"), "Older");

    store.file("a body: Only staged");
    store.git("add -A");
    store.file("a body: On disk");
    let backup = format!("backup --to ../backups -r {}", key(&store, "key"));
    assert_has(&store.ok(&backup), "It leaves out what is staged of knowledge/a.md");
}

#[cfg(unix)]
#[test]
fn a_backup_or_a_restore_that_is_killed_leaves_nothing_decrypted() {
    let store = lived_in(Sandbox::repository());
    configure(&store, &key(&store, "key"), "");
    let restore =
        format!("restore {} ../tmp/copy --identity ../key", back_up(&store, "").display());
    let killing_git = r#"#!/bin/sh
        PATH=${PATH#*:} git "$@" || exit
        case " $* " in *" bundle "*) kill -KILL $PPID;; esac"#;
    store.script("../shim/git", killing_git);
    fs::create_dir(store.path("../tmp")).unwrap();
    for arguments in ["backup", &restore] {
        let line = format!("PATH=$HOME/shim:$PATH TMPDIR=$HOME/tmp exec strata {arguments}");
        store.shell(&line).expect(-1);
        let is_clean = || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            let walk =
                ignore::WalkBuilder::new(store.path("../tmp")).standard_filters(false).build();
            walk.flatten().all(|found| found.path().is_dir())
        };
        assert!((0..600).any(|_| is_clean()), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_store_and_folders_of_any_name_come_back() {
    let store = Sandbox::new("a");
    store.commit("Start");
    fs::rename(store.path("knowledge"), store.path("notes")).unwrap();
    std::os::unix::fs::symlink("notes", store.path("knowledge")).unwrap();
    let folders = ["c:d", r"notes/a\b"];
    folders.iter().for_each(|folder| fs::create_dir(store.path(folder)).unwrap());
    let copy = round_trip(&store);
    assert_eq!((copy.tree(), copy.git("status -s")), (store.tree(), store.git("status -s")));
    assert!(folders.iter().all(|folder| copy.path(folder).is_dir()));
}

#[test]
fn a_partial_clone_is_told_how_to_become_whole() {
    let (origin, partial) = (Sandbox::new("a body: Old"), Sandbox::empty());
    origin.commit("First");
    origin.file("a body: New");
    origin.commit("Second");
    origin.git("config uploadpack.allowFilter true");
    partial.git(&format!("clone -q --filter=blob:none 'file://{}' .", origin.root.display()));
    let refusal = partial.refused(&format!("backup --to ../b -r {}", key(&partial, "key")));
    assert_has(&refusal, "git fetch --refetch --no-filter");
    partial.git("fetch --refetch --no-filter");
    assert_eq!(round_trip(&partial).tree(), partial.tree());
}

#[test]
fn a_key_may_come_on_standard_input_and_other_kinds_of_key_are_named() {
    let store = Sandbox::new("a");
    configure(&store, &key(&store, "key"), "");
    let archive = back_up(&store, "");
    let restore = format!("restore '{}' ../copy --identity -", archive.display());
    store.pipe(&restore, &store.read("../key")).expect(0);
    assert_eq!(store.read("../copy/knowledge/a.md"), store.read("knowledge/a.md"));

    let encrypted_key = store.refused(&format!("restore any ../new -i '{}'", archive.display()));
    assert_has(&encrypted_key, "age --decrypt");
    assert_has(&store.refused("backup -r 'ssh-ed25519 AAAA me@home'"), "an SSH key");
    assert_has(&store.refused("backup -r age1yubikey1qwerty"), "a plugin's key");
}
