use super::*;
use crate::model::Config;
use crate::syntax;

const PATH: &str = "knowledge/c.md";

fn file(keys: &str) -> Vec<u8> {
    format!("---\ntype: fact\nstatus: settled\n{keys}\n---\nWords\n").into_bytes()
}

fn entry(bytes: &[u8]) -> Entry {
    syntax::read(PATH, bytes, &Config::default())
}

fn parted(old: &str, new: &str) -> Option<Parted> {
    part(PATH, [&file(old), &file(new)], &[], || false, &Config::default())
}

fn judgment(old: &str, new: &str) -> Arc<Pending> {
    let (name, text) = parted(old, new).unwrap().judgment.unwrap();
    Arc::new(Pending::read(&name, text.as_bytes()).unwrap())
}

#[test]
fn two_judgments_that_each_move_an_edge_both_apply_and_are_taken_in_once() {
    let old = "depends_on: [a, b]";
    let both = [
        judgment(old, "depends_on: [a2, b]\nlog: [{date: 2026-01-02, act: holds, why: A}]"),
        judgment(old, "depends_on: [a, b2]\nlog: [{date: 2026-01-01, act: holds, why: B}]"),
    ];
    let mut entries = [entry(&file(old))];
    let sorted = apply(&both, &mut entries).remove(PATH).unwrap();
    assert_eq!(entries[0].depends_on, [Id::new("a2"), Id::new("b2")]);
    assert_eq!(Vec::from_iter(entries[0].log.iter().map(|line| &line.why)), ["B", "A"]);

    let mut taken_in = [entry(&take_in(PATH, &file(old), &sorted, &Config::default()).unwrap())];
    apply(&both, &mut taken_in);
    assert_eq!(taken_in[0].log, entries[0].log);
    assert_eq!(taken_in[0].depends_on, entries[0].depends_on);
}

#[test]
fn an_edit_that_does_more_than_judge_stays_in_the_entry() {
    assert!(parted("tags: [a]", "tags: [b]\nlog: [{act: holds, why: A}]").is_none());
    assert!(parted("tags: [a]", "tags: [a]\nlog: [{act: amend, why: A}]").is_none());
}

#[test]
fn a_judgment_follows_a_rename_and_does_not_reach_a_namesake() {
    let judged = [judgment("id: c", "id: c\nlog: [{act: holds, why: A}]")];
    let at = |path: &str, keys| Entry { path: path.into(), ..entry(&file(keys)) };
    let mut renamed = [at("knowledge/d.md", "id: d\nformer_ids: [c]")];
    apply(&judged, &mut renamed);
    assert_eq!(renamed[0].log.len(), 1);
    let mut twins = [at("knowledge/b.md", "id: c"), at(PATH, "id: c")];
    apply(&judged, &mut twins);
    assert_eq!(twins.map(|twin| twin.log.len()), [0, 1]);
}

#[test]
fn a_file_that_was_cut_short_is_no_judgment() {
    let (name, text) = parted("", "log: [{act: holds, why: A}]").unwrap().judgment.unwrap();
    for end in 0..text.trim_end().len() {
        assert!(Pending::read(&name, &text.as_bytes()[..end]).is_none(), "{}", &text[..end]);
    }
}
