//! The briefing's file follows every write and every Git command, and replaces nothing else.

use super::{CHAIN, hooked};
use crate::sandbox::{Sandbox, assert_has};

impl Sandbox {
    #[track_caller]
    fn assert_briefing_is_fresh(&self) {
        assert_eq!(self.read("BRIEFING.md"), self.ok("brief --stdout"));
    }
}

#[test]
fn it_follows_each_write() {
    let store = hooked(CHAIN);
    store.write("../notes/port.md", "# The port is 8080\n");
    for command in [
        "add fact New --source Test",
        "disprove gateway --why Wrong",
        "review retry --holds --why Checked",
        "rename other another",
        "ingest markdown ../notes --channel notes",
    ] {
        assert!(!store.json(command)["changed"].to_string().contains("BRIEFING"));
        store.assert_briefing_is_fresh();
    }
}

#[test]
fn it_follows_a_mounted_store() {
    let store = hooked(CHAIN);
    store.write("../fleet/strata.toml", "");
    store.ok("-C ../fleet add fact Shared --id shared --source Test");
    store.ok("scope add fleet ../fleet");
    assert_has(&store.read("BRIEFING.md"), "fleet:shared");
    store.ok("--scope fleet disprove shared --why Wrong");
    store.assert_briefing_is_fresh();
}

#[test]
fn it_follows_a_commit_of_code_a_stash_a_reset_and_a_patch() {
    let store = hooked(CHAIN);
    store.file("other  status: disproven");
    store.write("code.rs", "");
    store.git("add code.rs");
    for command in [
        "commit -m Code",
        "stash",
        "stash pop",
        "commit -am Disprove",
        "format-patch -1 --output ../patch",
        "reset --hard HEAD~",
        "am ../patch",
    ] {
        store.git(command);
        assert_eq!(store.read("BRIEFING.md"), store.ok("brief --stdout"), "{command}");
    }
}

#[test]
fn it_goes_with_the_store_and_comes_back_with_it() {
    let store = Sandbox::repository();
    store.git("commit --allow-empty -m Before");
    store.git("branch old");
    store.write("strata.toml", "briefing.path = 'docs/for-agents.md'");
    store.ok("init");
    store.commit("Start");
    assert_eq!(store.try_git("switch -q old").expect(0).stderr, "");
    assert!(store.tree().is_empty());
    store.git("switch main");
    assert!(store.path("docs/for-agents.md").exists());
}

#[test]
fn a_setting_cannot_turn_it_on_another_file() {
    let store = hooked(CHAIN);
    store.write("secrets.ini", "only = copy");
    store.write("strata.toml", "briefing.path = 'secrets.ini'");
    store.commit("Point it elsewhere");
    store.ok("disprove other --why Wrong");
    assert_has(&store.refused("brief"), "left alone");
    assert_has(&store.run("doctor").stdout, "left alone");
    assert_eq!(store.read("secrets.ini"), "only = copy");
}

#[test]
fn one_that_a_person_wrote_is_kept_and_stays_in_git() {
    let store = Sandbox::repository();
    store.write("BRIEFING.md", "# Briefing\n\nMeet at nine.\n");
    assert_has(&store.ok("init"), "left alone");
    store.commit("Start");
    assert_has(&store.git("show HEAD:BRIEFING.md"), "nine");
    assert_has(&store.read("BRIEFING.md"), "nine");
}
