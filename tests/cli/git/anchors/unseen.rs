//! What a clone cannot see is neither unchanged nor deleted, and a copy is no move.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const CHARGE: &str = "def charge():\n    return 3\n";

fn anchored() -> Sandbox {
    let store = Sandbox::new("");
    store.write("src/pay.py", CHARGE);
    store.ok("add fact Retries --source s --anchor src/pay.py#charge");
    store.commit("Start");
    store
}

fn clone_of(origin: &Sandbox, options: &str) -> Sandbox {
    origin.git("config uploadpack.allowFilter true");
    let clone = Sandbox::empty();
    clone.git(&format!("clone -q {options} file://{} .", origin.root.display()));
    clone
}

fn cautions(store: &Sandbox, id: &str) -> Value {
    store.json(&format!("show {id}"))["cautions"].clone()
}

#[test]
fn a_copy_is_a_move_only_if_it_came_with_the_removal() {
    let store = anchored();
    store.write("tests/old.py", CHARGE);
    store.commit("Copy");
    store.write("src/pay.py", "");
    assert_eq!(store.flagged(), ["retries"]);
    store.commit("Delete");
    assert_eq!(store.flagged(), ["retries"]);

    store.git("reset -q --hard HEAD^");
    store.write("src/pay.py", "");
    store.write("src/card.py", CHARGE);
    store.commit("Move");
    store.git("mv src/card.py src/visa.py");
    store.commit("Move on");
    assert_eq!(store.json("show retries")["code"][0]["now_at"], "src/visa.py:1-2");

    let shallow = clone_of(&store, "--depth 1");
    assert!(shallow.flagged().is_empty());
    assert_eq!(cautions(&shallow, "retries")[0]["kind"], "perhaps-moved");
    assert_eq!(shallow.json("sweep --pin")["pinned"], json!([]));
    shallow.git("fetch -q --unshallow");
    assert_eq!(cautions(&shallow, "retries"), json!([]));
}

#[test]
fn a_copy_is_no_move_though_its_file_is_renamed_or_its_history_is_not_fetched() {
    let store = anchored();
    store.write("src/copy.py", format!("import os\nimport sys\n{CHARGE}"));
    store.commit("Copy");
    store.write("src/pay.py", "");
    store.commit("Delete");
    clone_of(&store, "--filter=blob:none").run("impact --since HEAD^ --check").expect(1);
    store.git("mv src/copy.py src/other.py");
    store.git("commit -q --amend --no-edit");
    assert_eq!(store.flagged(), ["retries"]);
}

#[test]
fn a_deletion_after_a_move_is_laid_to_its_own_commit() {
    let store = anchored();
    store.git("mv src/pay.py src/card.py");
    store.commit("Move");
    store.git("rm -q src/card.py");
    store.commit("Delete");
    assert_eq!(store.json("review")["flagged"][0]["raised_by"]["subject"], "Delete");
}

#[test]
fn an_entry_that_has_just_been_renamed_keeps_its_cautions() {
    let store = anchored();
    store.ok("add fact Ship --source s --body 'Ship with `src/pay.py`.'");
    store.commit("Ship");
    store.git("rm -q src/pay.py");
    store.commit("Delete");
    store.ok("rename ship deploy");
    assert_eq!(cautions(&store, "deploy")[0]["about"], "src/pay.py");
}

#[test]
fn the_gate_fails_in_a_partial_clone_only_for_a_change() {
    let store = anchored();
    store.write("other.py", "x = 1\n");
    store.commit("Elsewhere");
    clone_of(&store, "--filter=blob:none").ok("impact --since HEAD^ --check");
    store.edit("src/pay.py", "3", "5");
    store.commit("Five");
    clone_of(&store, "--filter=blob:none").run("impact --since HEAD^ --check").expect(1);
}

#[test]
fn code_outside_a_sparse_checkout_is_read_from_git() {
    let store = anchored();
    store.ok("add fact Folder --source s --anchor src --body 'See `src/pay.py` and `charge()`.'");
    store.commit("Folder");
    store.git("sparse-checkout set knowledge");
    assert!(store.flagged().is_empty());
    assert_eq!(cautions(&store, "folder"), json!([]));
}

#[test]
fn a_tracked_file_that_is_ignored_counts_in_its_folder() {
    let store = anchored();
    store.write("src/deps.lock", "1\n");
    store.commit("Lock");
    store.write(".gitignore", "*.lock\n");
    store.ok("add fact Folder --source s --anchor src");
    store.commit("Folder");
    store.write("src/deps.lock", "2\n");
    store.commit("Bump");
    assert_has(&store.run("impact --since HEAD^ --check").expect(1).stdout, "folder");
}

#[test]
fn the_gate_fails_for_a_submodule_that_has_moved_whether_or_not_it_is_checked_out() {
    let (library, store) = (anchored(), Sandbox::new(""));
    store.git(&format!(
        "-c protocol.file.allow=always submodule -q add {} lib",
        library.root.display()
    ));
    store.ok("add fact Theirs --source s --anchor lib/src/pay.py#charge");
    store.commit("Start");
    store.git("commit -q --allow-empty -m Nothing");
    let without = clone_of(&store, "");
    without.ok("impact --since HEAD^ --check");
    assert_eq!(cautions(&without, "theirs")[0]["kind"], "code-unchecked");

    store.edit("lib/src/pay.py", "3", "9");
    store.git("-C lib commit -qam Nine");
    store.commit("Bump");
    store.run("impact --since HEAD^ --check").expect(1);
    let report = clone_of(&store, "").run("impact --since HEAD^ --check").expect(1).stdout;
    assert_has(&report, "cannot read what has changed under lib/src/pay.py#charge");
}
