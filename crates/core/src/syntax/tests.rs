use proptest::prelude::*;
use proptest::string::string_regex;

use super::*;
use crate::fixture::{sampled, seeded};
use crate::model::{Config, Date, Entry, Id, Key, Rule, Status};

const CLEAN: &str = "---\ntype: fact\ntitle: A claim\nstatus: settled\nsource: Test\nvalid_from: 2026-03-02\n\
                     recorded: 2026-03-02\ndepends_on: [a, b]\n---\n\nThe body.\n";

fn entry(text: impl AsRef<[u8]>) -> Entry {
    read("knowledge/x.md", text.as_ref(), &Config::default())
}

fn rules(text: impl AsRef<[u8]>) -> Vec<Rule> {
    entry(text).faults.iter().map(|fault| fault.rule).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn edited(
    bytes: impl AsRef<[u8]>,
    change: impl FnOnce(&mut Editor) -> crate::error::Result<()>,
) -> crate::error::Result<Vec<u8>> {
    let config = Config::default();
    let mut editor = Editor::open("x.md", bytes.as_ref(), &config)?;
    change(&mut editor)?;
    editor.finish()
}

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let mut forms = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\n{text}"),
        text.replace("---\n", "--- \n"),
        text.replace("---\n", " ---\n"),
    ]
    .map(String::into_bytes)
    .to_vec();
    forms.push(utf16(&text.replace('\n', "\r\n")));
    forms
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_typed() {
    let typed = [
        ("depends_on: [a, b]", "Depends-On: A, B"),
        ("[a, b]", "\n- a\n- b # why"),
        ("[a, b]", "\"[[a]] [[b|label]]\""),
        ("[a, b]", "\n  - [[a]]\n  - \"[[b]]\""),
        ("settled", "Settled"),
        ("type: fact", "TYPE: 'Fact'\n\nvalid_to:\nclosed: null"),
        ("2026-03-02", "2 March 2026"),
    ];
    for form in saved_forms(CLEAN)
        .into_iter()
        .chain(typed.map(|(clean, typed)| CLEAN.replace(clean, typed).into_bytes()))
    {
        assert_eq!(entry(&form), entry(CLEAN), "{}", String::from_utf8_lossy(&form));
    }
    assert_eq!(rules(CLEAN), []);
}

#[test]
fn fences_end_where_they_first_can() {
    assert_eq!(rules(CLEAN.replace("---\n\nThe body.\n", "---")), []);
    assert_eq!(
        body_of(format!("{CLEAN}\n---\nmore: text\n").as_bytes()),
        "The body.\n\n---\nmore: text"
    );
    assert_eq!(rules("---\n---\n"), [Rule::MissingKey; 5]);
    assert_eq!(rules("# Only prose\n"), [Rule::InvalidFrontmatter]);
    assert_eq!(entry("# Only `prose`\n").title, "Only prose");
}

#[test]
fn an_id_is_text_as_typed() {
    let ids = entry(CLEAN.replace("[a, b]", "[007, 1.10, no]")).depends_on;
    assert_eq!(ids.iter().map(Id::as_str).collect::<Vec<_>>(), ["007", "1.10", "no"]);
}

#[test]
fn broken_yaml_keeps_its_keys_and_is_never_edited() {
    for line in [
        "note: Fix: the thing",
        "assignee: @sam",
        "created: {{date}}",
        "note: [unclosed",
        "note:\n\t- tab",
    ] {
        let text = CLEAN.replace("status:", &format!("{line}\nstatus:"));
        let read = entry(&text);
        assert_eq!(rules(&text), [Rule::InvalidFrontmatter], "{line}");
        assert_eq!((read.status, read.depends_on.len()), (Some(Status::Settled), 2), "{line}");
        assert!(
            edited(&text, |editor| editor.set(Key::NeedsReview, Data::True))
                .unwrap_err()
                .message
                .starts_with("x.md:")
        );
    }
    assert_eq!(entry(CLEAN.replace("A claim", "Fix: the thing")).title, "Fix: the thing");
    assert_eq!(entry(CLEAN.replace("[a, b]", "[[a]], [[b]]")).depends_on, entry(CLEAN).depends_on);
}

#[test]
fn of_two_sides_of_a_conflict_the_burial_counts() {
    let text = CLEAN.replace(
        "status: settled",
        "<<<<<<< HEAD\nstatus: superseded\n=======\nstatus: settled\n>>>>>>> other",
    );
    assert_eq!(entry(&text).status, Some(Status::Superseded));
    assert_eq!(rules(&text)[0], Rule::ConflictMarker);
}

#[test]
fn of_two_ends_the_earlier_counts() {
    for second in ["2027-01-01", "soon"] {
        let ends = format!("valid_to: 2026-04-01\nvalid_to: {second}\nstatus:");
        assert_eq!(entry(CLEAN.replace("status:", &ends)).valid_to, Date::from_ymd(2026, 4, 1));
    }
}

#[test]
fn a_remedy_repeats_no_secret() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let faults = entry(CLEAN.replace("Test", &format!("Token: {token}"))).faults;
    assert_eq!([faults[0].rule, faults[1].rule], [Rule::InvalidFrontmatter, Rule::Secret]);
    assert!(!faults[0].help.contains(&token));
}

#[test]
fn input_past_a_limit_is_a_fault() {
    let bomb: String =
        (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}, *k{0}]\n", n - 1)).collect();
    for (extra, rule) in [
        (format!("k0: &k0 x\n{bomb}"), Rule::InvalidFrontmatter),
        (format!("deep: {}{}\n", "[".repeat(40), "]".repeat(40)), Rule::InvalidFrontmatter),
        (format!("big: {}\n", "x".repeat(MAX_FRONTMATTER_BYTES)), Rule::Unreadable),
    ] {
        assert_eq!(rules(CLEAN.replace("status:", &format!("{extra}status:"))), [rule]);
    }
    assert_eq!(rules(CLEAN.to_owned() + &"x".repeat(MAX_ENTRY_BYTES)), [Rule::Unreadable]);
    assert_eq!(rules([CLEAN.as_bytes(), b"caf\xe9"].concat()), [Rule::Unreadable]);
}

#[test]
fn a_slip_of_a_key_is_noticed_and_the_users_own_keys_are_not() {
    let with = |key: &str| rules(CLEAN.replace("status:", &format!("{key}: x\nstatus:")));
    for key in
        ["depend_on", "dependencies", "superceded_by", "tpye", "tag", "valid_until", "contradict"]
    {
        assert_eq!(with(key), [Rule::NearMissKey], "{key}");
    }
    for key in [
        "author",
        "logo",
        "time",
        "created",
        "category",
        "description",
        "reviewer",
        "project",
        "related",
    ] {
        assert_eq!(with(key), [], "{key}");
    }
}

#[test]
fn a_link_in_code_is_not_a_link() {
    let links =
        entry(format!("{CLEAN}See [[real|this]], not `[[span]]`.\n\n```\n[[block]]\n```\n")).links;
    assert_eq!(links, [Id::new("real")]);
}

#[test]
fn a_list_keeps_its_style_and_its_comments() {
    let fate = |id: &Id| match id.as_str() {
        "old" => Some(Id::new("new")),
        "gone" => None,
        _ => Some(id.clone()),
    };
    for (before, after) in [
        (" [ 'a',gone,  old ] # c", " [ 'a',new, z ] # c"),
        (" [a, gone]", " [a, z]"),
        (" a, old", " a, new, z"),
        (" gone", " z"),
        ("", " [z]"),
        ("\n- [[old]]\n- [[a]]", " [\"[[new]]\", \"[[a]]\", z]"),
        ("\n- \"[[old]]\" # c\n- gone # d\n-   a", "\n- \"[[new]]\" # c\n# d\n-   a\n- z"),
    ] {
        let file = |list| format!("---\ndepends_on:{list}\n# next\nother: 1\n---\n");
        let result =
            edited(file(before), |editor| editor.map_ids(Key::DependsOn, fate, &[Id::new("z")]));
        assert_eq!(String::from_utf8(result.unwrap()).unwrap(), file(after));
    }
}

#[test]
fn an_edit_that_would_reach_another_key_is_refused() {
    let shared = "---\nstatus: &s settled\nmirror: *s\n---\n";
    assert!(edited(shared, |editor| editor.set_status(Status::Disproven)).is_err());
    assert!(
        edited("---\n{status: settled}\n---\n", |editor| editor.set(Key::NeedsReview, Data::True))
            .is_err()
    );
    assert!(edited("+++\n[pins]\na = 'x'\n+++\n", |editor| editor.remove(Key::Pins)).is_err());
    assert!(
        edited("--\ntitle: x\n---\n", |editor| editor.set(Key::NeedsReview, Data::True)).is_err()
    );
}

fn users_lines() -> impl Strategy<Value = String> {
    let lines = vec![
        "team:   payments   # who to ask\n",
        "# a comment\n",
        "\n",
        "'quoted key': \"a # b\"\n",
        "note: |\n  one\n\n  ---\n  two\n",
        "nested:\n    deep: [1,\n      2]\n",
        "list:\n- é\n-   {a: b}\n",
        "folded: >-\n  some\n  words\n",
        "long: two\n  lines\n",
        "empty:\n",
    ];
    prop::sample::subsequence(lines, 0..8).prop_shuffle().prop_map(|lines| lines.concat())
}

const YAML_BITS: &str = "(a|k1|null|é|2026-01-02|: |:|, |,| |  |-|- |\\[|\\]|\\{|\\}|\"|'|#|\\\\|\\?|&|\\*|\t|\r|\n|\n  |\n  - |\nk: )";

#[test]
fn each_id_of_one_scalar_is_found_in_its_own_place() {
    let text = "---\ndepends_on: ab, b, a\n---\n";
    let found = Document::parse(text).references(Key::DependsOn, &Config::default());
    assert_eq!(found.iter().map(|(_, span)| span.start).collect::<Vec<_>>(), [16, 20, 23]);
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    let read = entry(CLEAN.replace("type: ", "type:\u{a0}"));
    assert!(read.faults[0].message.contains("no-break space") && read.faults[0].span == (9..11));
    assert_eq!(read.kind, "fact");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn an_edit_leaves_every_other_byte_alone(lines in users_lines(), cut in 0..8usize, form in 0..7usize) {
        let at = lines.match_indices("\n#").nth(cut % 2).map_or(lines.len() * (cut % 2), |(at, _)| at + 1);
        let file = |stamp: &str, status: &str, log: &str| {
            let text = format!("---\n{stamp}{}status: {status}  # why\n{}{log}---\nBody  \n\n", &lines[..at], &lines[at..]);
            saved_forms(&text).swap_remove(form)
        };
        let start = file("", "'settled'", "");
        let stamped = edited(&start, |editor| editor.set(Key::NeedsReview, Data::True)).unwrap();
        prop_assert_eq!(&stamped, &file("needs_review: true\n", "'settled'", ""));
        let judged = edited(&stamped, |editor| {
            editor.remove(Key::NeedsReview)?;
            editor.set_status(Status::Disproven)?;
            ["a", "b"].into_iter().try_for_each(|why| editor.push(Key::Log, Data::map([("why", Some(why.into()))])))
        });
        prop_assert_eq!(judged.unwrap(), file("", "'disproven'", "log:\n  - {why: a}\n  - {why: b}\n"));
    }

    #[test]
    fn what_is_written_reads_the_same_in_other_parsers(
        text in prop_oneof!["\\PC{1,12}", "[-0-9:.e_x ]{1,8}", "(?s).{1,6}", "(no|On|null|~|1e3|0x1F|2026-01-02)", string_regex(&format!("{YAML_BITS}{{1,5}}")).unwrap()],
    ) {
        let data = || Data::from(text.as_str());
        let fields = vec![(Key::Title, data()), (Key::Aliases, Data::list([data()])), (Key::Log, Data::list([Data::map([("why", Some(data()))])]))];
        let file = compose(fields, &[("day", Date::parse("2026-01-02").unwrap().into())], "Body", &Config::default()).unwrap();
        let expected = serde_json::json!({"title": text, "aliases": [text], "log": [{"why": text}], "day": "2026-01-02"});
        let front = file.strip_prefix("---\n").unwrap().strip_suffix("---\n\nBody\n").unwrap();
        prop_assert_eq!(&serde_yaml::from_str::<serde_json::Value>(front).unwrap(), &expected);
        let matter = gray_matter::Matter::<gray_matter::engine::YAML>::new().parse::<serde_json::Value>(&file).unwrap();
        prop_assert_eq!(matter.data, Some(expected));
        let document = Document::parse(&file);
        prop_assert_eq!(document.fields[0].value.text(), Some(text.as_str()));
        prop_assert_eq!(document.fields[1].value.items()[0].text(), Some(text.as_str()));
    }
}

proptest! {
    #![proptest_config(sampled(6000))]

    #[test]
    fn the_fast_reader_agrees_with_the_full_parser(
        front in string_regex(&format!("(k:( | \\[a| \\{{a: |\n  - |\n  a: )a?{YAML_BITS}{{0,3}}[\\]}}]?\n){{1,2}}")).unwrap(),
    ) {
        if let Some(fast) = plain::parse(&front, 0..front.len()) {
            let full = yaml::parse(&front, 0..front.len()).unwrap();
            prop_assert_eq!(fast.len(), full.pairs().len());
            for (fast, full) in fast.iter().zip(full.pairs()) {
                prop_assert!(fast.key_span == full.key_span && fast.value.says_the_same(&full.value));
                prop_assert_eq!(fast.value.span.end, full.value.span.end);
            }
        }
    }

    #[test]
    fn no_frontmatter_panics_the_reader_or_the_editor(value in string_regex(&format!("{YAML_BITS}{{0,9}}")).unwrap()) {
        let file = format!("---\ndepends_on:{value}\nlog:{value}\nkeep: me\n---\nBody");
        let before = entry(&file);
        if let Ok(after) = edited(&file, |editor| {
            editor.add_ids(Key::DependsOn, &[Id::new("added")])?;
            editor.push(Key::Log, Data::map([("act", Some("holds".into()))]))
        }) {
            let after = entry(after);
            prop_assert!(before.depends_on.iter().all(|id| after.depends_on.contains(id)));
            prop_assert_eq!(after.log.len(), before.log.len() + 1);
            prop_assert_eq!(after.fingerprint, before.fingerprint);
        }
    }
}

#[test]
fn the_usual_name_of_a_mapped_key_is_noticed_where_it_stands_alone() {
    let config = Config::parse("fields.status = 'state'\ndefaults.status = 'settled'").unwrap();
    let faults = |text: &str| read("x.md", text.as_bytes(), &config).faults;
    assert_eq!(faults(CLEAN)[0].message, "`status` is not read: this store calls it `state`");
    assert!(faults(&CLEAN.replace("status:", "state: assumed\nstatus:")).is_empty());
}
