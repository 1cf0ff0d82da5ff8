//! What a briefing says of each entry, and which entries it chooses when not all fit.

use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn a_decision_record_gives_its_decision_and_a_topic_its_first_sentence() {
    let store =
        Sandbox::new("cache  title: Caching; body: Pages are cached for ten minutes at the edge.");
    let record = |status: &str| {
        format!(
            "# Where the sessions are kept\n\nStatus: {status}\n\n## Context\n\nSlow.\n\n## Decision\n\nWe use Redis.\n"
        )
    };
    store.write("adr/1-sessions.md", record("Accepted"));
    store.write(
        "adr/2-tried.md",
        record("Rejected").replace("Redis", "cookies").replace("kept", "put"),
    );
    store.ok("ingest adr adr");
    let text = store.ok("brief --stdout");
    assert_has(&text, "[settled decision] Where the sessions are kept — We use Redis.\n");
    assert_has(&text, "] Caching — Pages are cached for ten minutes at the edge.\n");
    assert!(!text.contains("We use cookies"), "{text}");
}

#[test]
fn a_chain_of_replacements_is_shown_whole() {
    let store = Sandbox::new(
        "a  title: Mail goes by pigeon
         b  supersedes: a; valid_from: 2026-02-01
         c  supersedes: b; valid_from: 2026-03-01",
    );
    let text = store.ok("brief --stdout");
    assert_has(&text, "replaced by `c`, by way of `b`] Mail goes by pigeon");
    assert_has(&text, "replaced by `c`; came after `a`] b");
    assert_eq!(ids(&store.json("brief --task pigeon")["entries"]), ["c", "a", "b"]);
}

#[test]
fn an_episode_shows_its_age_and_a_flag_follows_the_status() {
    let store = Sandbox::new(
        "chat  type: episode; title: The gateway is down; valid_from: 2026-03-01
         wrong  status: disproven
         plan  title: Retry the gateway; depends_on: wrong; valid_to: 2027-01-01",
    );
    let text = store.ok("brief --task gateway");
    assert_has(&text, "- `chat` [episode of 2026-03-01, 4 months ago] The gateway is down");
    assert_has(&text, "- `plan` [settled fact; NEEDS REVIEW: ");
}

#[test]
fn what_is_built_on_near_recent_changes_or_used_wins_the_room() {
    let filler: String = (0..60).map(|n| format!("a{n}  depends_on: z-base\n")).collect();
    let store = Sandbox::new(&format!("{filler}z-base\nz-used  title: Quokka"));
    store.write("hot/pay.py", "one\n");
    store.write("cold/ship.py", "one\n");
    store.commit("Start");
    store.write("hot/pay.py", "two\n");
    store.commit("Work");
    for (id, anchor) in [("z-hot", "hot/pay.py"), ("z-cold", "cold/ship.py")] {
        store.ok(&format!("add fact {id} --id {id} --status settled --source s --anchor {anchor}"));
    }
    let started = store.json("attempt start --task Quokka");
    let attempt = started["attempt"].as_str().unwrap();
    store.ok(&format!("attempt finish {attempt} --outcome 1"));
    store.ok(&format!("attempt verdict {attempt} z-used --followed yes --why Seen"));

    let chosen = ids(&store.json("brief --stdout --budget 600")["entries"]);
    assert_eq!(chosen[..3], ["z-base", "z-hot", "z-used"]);
}

#[test]
fn among_notes_with_no_premises_the_most_linked_comes_first() {
    let store = Sandbox::new("a  body: See [[z-hub]]\nb  body: See [[z-hub]]\nz-hub");
    assert_eq!(ids(&store.json("brief --stdout")["entries"])[0], "z-hub");
}

#[test]
fn notes_that_lack_a_status_are_counted_with_the_remedy() {
    let store = Sandbox::new("");
    store.write("knowledge/alarm.md", "# The alarm is tested monthly\n");
    assert_has(&store.ok("brief --stdout"), "1 note with no status left out: `strata adopt");
}

#[test]
fn a_label_that_every_title_has_is_dropped_and_a_description_is_given() {
    let store = Sandbox::new("");
    for number in 0..20 {
        let keys = "type: fact\nstatus: settled\ndescription: Runs [[jobs]] at night.";
        store
            .write(&format!("knowledge/n{number}.md"), format!("---\n{keys}\n---\n# Note: Cron\n"));
    }
    assert_has(&store.ok("brief --stdout"), "- `n0` [settled fact] Cron — Runs jobs at night.\n");
}
