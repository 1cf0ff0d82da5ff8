//! Notes in other forms than Strata's own, read and edited.

use proptest::prelude::*;
use proptest::string::string_regex;

use super::*;
use crate::error::Result;
use crate::fixture::{day, sampled};
use crate::model::{Config, Entry, Id, Key, Rule, Status};

const ADOPTED: &str = "
    notes = { links = 'files', text_fields = true, dates = ['file-name', 'git'] }
    folders.rejected.status = 'disproven'
    fields.valid_from = ['valid_from', 'created', 'date']
    fields.recorded = ['created', 'date', 'generated.at']
    fields.depends_on = ['requires', 'depends_on']
    statuses = { settled = 'Accepted', assumed = 'Proposed' }
    defaults = { type = 'fact', status = 'assumed', source = 'Notes' }";
const DEFAULTS: &str = "defaults = { type = 'fact', status = 'settled', source = 'Notes', \
    valid_from = '2026-01-01', recorded = '2026-01-01' }";

fn read_with(settings: &str, text: &str) -> Entry {
    read("knowledge/x.md", text.as_bytes(), &Config::parse(settings).unwrap())
}

fn rules(entry: &Entry) -> Vec<Rule> {
    entry.faults.iter().map(|fault| fault.rule).collect()
}

fn edited(
    settings: &str,
    text: &str,
    change: impl FnOnce(&mut Editor) -> Result<()>,
) -> Result<String> {
    let config = Config::parse(settings).unwrap();
    let mut editor = Editor::open("x.md", text.as_bytes(), &config)?;
    change(&mut editor)?;
    Ok(String::from_utf8(editor.finish()?).unwrap())
}

const FORMS: [&str; 5] = [
    "---\nstatus: Accepted # why\ndate: 2026-03-02\nrequires: [a, b]\n---\n# Claim\n",
    "+++\nstatus = 'Accepted' # why\ndate = 2026-03-02\nrequires = ['a', 'b']\n\n[extra]\nx = 1\n+++\n# Claim\n",
    "status:: Accepted\ndate:: [[Mar 2nd, 2026]]\nrequires:: [[a]], [[b]]\n\n# Claim\n",
    "- status:: [[Accepted]]\n  date:: 2026-03-02\n  requires:: a, b\n# Claim\n",
    "# Claim\n\n* Status: Accepted\n* Date: 2 March 2026\n* Requires: [A](a.md), [[b]]\n",
];

#[test]
fn every_form_says_the_same() {
    for text in FORMS.into_iter().flat_map(|text| [text.to_owned(), text.replace('\n', "\r\n")]) {
        let entry = read_with(ADOPTED, &text);
        assert_eq!(
            (entry.status, entry.recorded, &*entry.title, rules(&entry)),
            (Some(Status::Settled), Some(day("2026-03-02")), "Claim", Vec::new()),
            "{text}"
        );
        assert_eq!(entry.depends_on, [Id::new("a"), Id::new("b")], "{text}");
        assert_eq!(entry.wording, read_with(ADOPTED, "# Claim").wording, "{text}");
    }
}

#[test]
fn a_stamp_comes_and_goes_without_a_trace_in_every_form() {
    for text in &FORMS[..4] {
        let stamped =
            edited(ADOPTED, text, |editor| editor.set(Key::NeedsReview, Data::True)).unwrap();
        assert!(read_with(ADOPTED, &stamped).stamped);
        assert_eq!(stamped.lines().count(), text.lines().count() + 1);
        assert_eq!(
            edited(ADOPTED, &stamped, |editor| editor.remove(Key::NeedsReview)).unwrap(),
            *text
        );
    }
    assert_eq!(
        edited(ADOPTED, FORMS[4], |editor| editor.remove(Key::NeedsReview)).unwrap(),
        FORMS[4]
    );
}

#[test]
fn a_judgment_is_written_in_the_note_s_own_form() {
    let judge = |editor: &mut Editor| {
        editor.set_status(Status::Assumed)?;
        let moved = |id: &Id| Some(Id::new(if id.as_str() == "b" { "c" } else { id.as_str() }));
        editor.map_ids(Key::DependsOn, moved, &[])?;
        let line = |why: &str| {
            Data::map([("date", Some(day("2026-04-01").into())), ("why", Some(why.into()))])
        };
        editor.push(Key::Log, line("a"))?;
        editor.push(Key::Log, line("b"))
    };
    assert_eq!(
        edited(ADOPTED, FORMS[1], judge).unwrap(),
        "+++\nstatus = \"Proposed\" # why\ndate = 2026-03-02\nrequires = [\"a\", \"c\"]\nlog = [\n  \
         { date = 2026-04-01, why = \"a\" },\n  { date = 2026-04-01, why = \"b\" },\n]\n\n[extra]\nx = 1\n+++\n# Claim\n"
    );
    assert_eq!(
        edited(ADOPTED, FORMS[2], judge).unwrap(),
        "status:: Proposed\ndate:: [[Mar 2nd, 2026]]\nrequires:: [[a]], [[c]]\n\
         log:: [{date: 2026-04-01, why: a}, {date: 2026-04-01, why: b}]\n\n# Claim\n"
    );
    assert_eq!(
        edited(ADOPTED, FORMS[4], judge).unwrap(),
        "---\nlog:\n  - {date: 2026-04-01, why: a}\n  - {date: 2026-04-01, why: b}\n---\n\
         # Claim\n\n* Status: Proposed\n* Date: 2 March 2026\n* Requires: [A](a.md), [[c]]\n"
    );
}

#[test]
fn a_successor_in_the_text_goes_when_the_note_is_reopened() {
    let reopen = |editor: &mut Editor| {
        editor.set_status(Status::Assumed)?;
        editor.remove(Key::SupersededBy)
    };
    let record = "# A\n\n## Status\n\nSuperseded by [B](b.md)\n";
    assert_eq!(edited(ADOPTED, record, reopen).unwrap(), "# A\n\n## Status\n\nProposed\n");
    let disproven = edited(ADOPTED, record, |editor| editor.set_status(Status::Disproven)).unwrap();
    assert!(disproven.ends_with("\nDisproven; Superseded by [B](b.md)\n"), "{disproven}");
    let sentence = edited(ADOPTED, "# A\n\n> Superseded by [B](b.md), which is faster.\n", reopen);
    assert!(sentence.unwrap_err().message.contains("in a sentence"));
}

#[test]
fn a_new_body_keeps_the_status_that_the_old_one_gave() {
    let text = edited(ADOPTED, "# A\n\nStatus: Superseded by ADR-2\n\nOld.\n", |editor| {
        editor.set_body("# A\n\nNew.");
        Ok(())
    });
    let entry = read_with(ADOPTED, &text.unwrap());
    assert_eq!(
        (entry.status, &entry.superseded_by[..]),
        (Some(Status::Superseded), &[Id::new("ADR-2")][..])
    );
}

#[test]
fn of_several_names_the_first_gives_a_date_and_all_give_premises() {
    let text = "---\ndate: 2026-01-01\ncreated: 2026-02-02\ndepends_on: a\nrequires: b\n---\n";
    let entry = read_with(ADOPTED, text);
    assert_eq!(
        (entry.recorded, entry.depends_on.len(), rules(&entry)),
        (Some(day("2026-02-02")), 2, Vec::new())
    );
    let redated = edited(ADOPTED, text, |editor| editor.set(Key::ValidFrom, day("2025-01-01")));
    let entry = read_with(ADOPTED, &redated.unwrap());
    assert_eq!(
        (entry.valid_from, entry.recorded),
        (Some(day("2025-01-01")), Some(day("2026-02-02")))
    );
    let nested = read_with(ADOPTED, "---\ngenerated: {by: x, at: 2026-05-28T14:30:00Z}\n---\n");
    assert_eq!(nested.recorded, Some(day("2026-05-28")));
}

#[test]
fn a_dead_folder_outranks_the_note_until_it_is_reopened() {
    let config = Config::parse(ADOPTED).unwrap();
    let entry =
        |text: &str| read("knowledge/rejected/old/2026-03-02-x.md", text.as_bytes(), &config);
    assert_eq!(entry("Status: Accepted").status, Some(Status::Disproven));
    assert_eq!(entry("").recorded, Some(day("2026-03-02")));
    let reopened = entry("---\nstatus: assumed\nlog: [{act: reopen}]\n---\n");
    assert_eq!(reopened.status, Some(Status::Assumed));
}

#[test]
fn an_end_that_stands_where_it_is_not_read_is_named_and_not_served() {
    for text in [
        "---\nmodified: 2026-02-01\n---\n\n---\nstatus: superseded\n---\n",
        "---\nmodified: 2026-02-01\n---\n+++\nvalid_to = 2026-02-01\n+++\n",
        "---\nmodified: 2026-02-01\n---\nstatus:: deprecated\n",
        "# A\n\n**Status:** Rejected\n",
    ] {
        let entry = read_with(DEFAULTS, text);
        assert_eq!(
            (entry.is_validity_unread, rules(&entry)),
            (true, vec![Rule::UnreadText]),
            "{text}"
        );
    }
    assert_eq!(rules(&read_with(DEFAULTS, "# A\n\nStatus: Accepted\n")), []);
}

#[test]
fn a_hash_that_cuts_a_value_short_is_named() {
    let with = |line: &str| rules(&read_with(DEFAULTS, &format!("---\n{line}\n---\n")));
    for line in ["title: Run pump #2 first", "source: PR #12", "tags: #soil #clay"] {
        assert_eq!(with(line), [Rule::UnreadText], "{line}");
    }
    for line in
        ["title: 'Run pump #2' #x", "title: Run it # a comment", "title: Learn C#", "mine: a #b"]
    {
        assert_eq!(with(line), [], "{line}");
    }
}

#[test]
fn tags_are_read_as_editors_write_them() {
    let tags = |value: &str| read_with(DEFAULTS, &format!("---\ntags: {value}\n---\n")).tags;
    for value in [
        "[soil, clay]",
        "soil clay",
        "soil, clay",
        "['#soil', '#clay']",
        "'#soil #clay'",
        "'[[soil]] [[clay]]'",
    ] {
        assert_eq!(tags(value), ["soil", "clay"], "{value}");
    }
    assert_eq!(tags("['size[0]', '\"q\" mark', '#1']"), ["size[0]", "\"q\" mark", "#1"]);
    assert_eq!(read_with(DEFAULTS, "tags:: heavy clay\n").tags, ["heavy clay"]);
}

#[test]
fn only_a_heading_over_the_whole_note_is_its_title() {
    for body in [
        "Text.\n\n## Before",
        "## Background\n\nText.",
        "## One\n\n## Two",
        "- # Usage",
        "# Schema\n\n# Joins",
    ] {
        assert_eq!(read_with(DEFAULTS, body).title, "x", "{body}");
    }
    for body in [
        "# Cold\n\n# Two",
        "Cold\n====",
        "![](a.png)\n\n# *Cold*",
        "## Cold\n\n### Why",
        "---\n\n# Cold\n\nText.",
    ] {
        assert_eq!(read_with(DEFAULTS, body).title, "Cold", "{body}");
    }
}

#[test]
fn a_note_that_opens_with_a_horizontal_rule_can_be_edited() {
    for text in
        ["---\n\n# Lift\n\nStairs.\n", "---\nTake the stairs.\n\n---\n", "Lift\n----\n\n--force\n"]
    {
        let buried = edited(DEFAULTS, text, |editor| editor.set_status(Status::Disproven));
        assert_eq!(buried.unwrap(), format!("---\nstatus: disproven\n---\n{text}"));
    }
}

#[test]
fn a_pin_that_the_first_release_made_still_matches() {
    use crate::model::Fingerprint;
    for (text, title) in
        [("Text.\n\n## Why\n\n* a\n", "Why"), (FORMS[2], "Claim"), (FORMS[4], "Claim")]
    {
        assert!(read_with(ADOPTED, text).says(Fingerprint::of(title, text)), "{text}");
    }
}

const BITS: &str = "(Status|Superseded by|Requires|Date|status|log|Accepted|a|é|ADR-1|2026-01-02|: |:: | = |\n|\n\n|\r\n|## |- |\\||\\[|\\]|\\(|\\)|\\[\\[a\\]\\]|\\{|\\}|\"|#|\\*|, | |---\n|\\+\\+\\+\n|→)";

proptest! {
    #![proptest_config(sampled(1500))]

    #[test]
    fn whatever_a_note_holds_an_edit_does_what_it_says_or_is_refused(
        text in string_regex(&format!("(\\+\\+\\+\n|log:: |Status: ){{0,1}}{BITS}{{0,12}}")).unwrap(),
        form in prop::sample::select(vec!["yaml", "toml", "properties"]),
    ) {
        let settings = ADOPTED.replace("links =", &format!("metadata = '{form}', links ="));
        let before = read_with(&settings, &text);
        if let Ok(after) = edited(&settings, &text, |editor| {
            editor.set_status(Status::Disproven)?;
            editor.add_ids(Key::DependsOn, &[Id::new("added")])?;
            editor.push(Key::Log, Data::map([("why", Some("a\n\"b\", [c]".into()))]))
        }) {
            let after = read_with(&settings, &after);
            prop_assert_eq!(after.status, Some(Status::Disproven));
            prop_assert!(before.depends_on.iter().all(|id| after.depends_on.contains(id)));
            prop_assert_eq!(after.log.last().map(|line| line.why.as_str()), Some("a\n\"b\", [c]"));
        }
    }
}
