use super::*;

/// Each version is frontmatter, and below `===` a body.
fn merged(versions: [&str; 3]) -> (String, bool) {
    let [base, ours, theirs] = versions.map(|text| format!("---\n{}", text.replace("===", "---")));
    let merged = merge(
        [base.as_bytes(), ours.as_bytes(), theirs.as_bytes()],
        &Config::default(),
        Markers::default(),
    )
    .unwrap();
    (String::from_utf8(merged.bytes).unwrap()[4..].replace("---", "==="), merged.is_conflicted)
}

#[test]
fn two_judgments_keep_both_lines_of_log_in_order_of_date() {
    let (text, is_conflicted) = merged([
        "needs_review: true\n# why\ndepends_on: [a, x]\npins:\n  a: settled@000000000001\n  x: settled@000000000001\n===\n",
        "# why\ndepends_on: [b, x]\npins:\n  b: settled@000000000002\n  x: settled@000000000002\nlog:\n  - {date: 2026-02-04, why: 'see #1'}\n===\n",
        "# why\ndepends_on: [a, x, y]\npins:\n  a: settled@000000000001\n  x: disproven@000000000001\nlog:\n  - {date: 2026-02-03}\n===\n",
    ]);
    let expected = "# why\ndepends_on: [b, x, y]\npins:\n  b: settled@000000000002\n  x: disproven@000000000001\n\
                    log:\n  - {date: 2026-02-03}\n  - {date: 2026-02-04, why: 'see #1'}\n===\n";
    assert_eq!((text.as_str(), is_conflicted), (expected, false));
}

#[test]
fn a_burial_outranks_a_confirmation_and_the_earlier_end_stands() {
    let versions = [
        "status: assumed\n===\n",
        "status: settled\nvalid_to: 2026-05-01\n===\n",
        "status: superseded\nvalid_to: 2026-03-01\n===\n",
    ];
    assert_eq!(merged(versions), (versions[2].into(), false));
}

#[test]
fn neighbouring_keys_merge_but_two_wordings_of_a_claim_conflict() {
    let base = "title: A\nowner: x\n===\nBody\n";
    let both =
        merged([base, &base.replace('A', "B"), &base.replace('x', "y").replace("Body", "New")]);
    assert_eq!(both, ("title: B\nowner: y\n===\nNew\n".into(), false));
    let (text, is_conflicted) = merged([base, &base.replace('A', "B"), &base.replace('A', "C")]);
    assert!(
        is_conflicted && text.contains("title: B\n=") && text.contains("title: C\n>>>>>>>"),
        "{text}"
    );
}

#[test]
fn a_comment_is_never_dropped() {
    let (text, is_conflicted) =
        merged(["tags: [a]\n===\n", "tags: [a, b] # mine\n===\n", "tags: [a, c]\n===\n"]);
    assert!(is_conflicted && text.contains("# mine"), "{text}");
}

#[test]
fn a_rule_that_would_lose_something_leaves_a_conflict() {
    for versions in [
        ["status: assumed", "status: settled # by Legal", "status: superseded"],
        ["status: assumed", "status: settled", "status: retired"],
        ["valid_to: 2027-01-01", "valid_to: 2026-03-01", "valid_to: soon"],
        ["depends_on: '[[a]] [[b]]'", "depends_on: '[[a]]'", "depends_on: '[[a]] [[b]] [[c]]'"],
    ] {
        let files = versions.map(|line| format!("{line}\n===\n"));
        let (text, is_conflicted) = merged(files.each_ref().map(String::as_str));
        assert!(is_conflicted && versions[1..].iter().all(|line| text.contains(line)), "{text}");
    }
}

#[test]
fn an_old_comment_and_two_new_entities_merge() {
    let file = |status, about| format!("status: {status} # see the guide\nabout: [{about}]\n===\n");
    let versions = [&file("assumed", "a"), &file("settled", "a, b"), &file("disproven", "a, c")];
    assert_eq!(merged(versions.map(String::as_str)), (file("disproven", "a, b, c"), false));
}

#[test]
fn a_premise_that_one_side_removed_stays_out_however_the_other_spells_it() {
    for (base, respelled) in
        [("[[old]]", "old"), ("old", "'[[old]]'"), ("Old", "old"), ("old", "'old'")]
    {
        let versions = [format!("\n  - {base}"), "[new]".into(), format!("[{respelled}, other]")]
            .map(|list| format!("depends_on: {list}\n===\n"));
        let (text, is_conflicted) = merged(versions.each_ref().map(String::as_str));
        assert!(!is_conflicted && !text.contains("old"), "{text}");
        assert!(text.contains("new") && text.contains("other"), "{text}");
    }
}

#[test]
fn a_burial_that_the_other_side_never_saw_stands_though_it_restores_the_base() {
    let (disprove, reopen) =
        ("  - {date: 2026-02-03, act: disprove}\n", "  - {date: 2026-02-03, act: reopen}\n");
    let base = format!("status: disproven\nclosed: 2026-02-03\nlog:\n{disprove}===\n");
    let reopened = format!("status: assumed\nlog:\n{disprove}{reopen}===\n");
    let again = base.replace("===", &format!("{reopen}{disprove}==="));
    assert_eq!(merged([&base, &reopened, &again]), (again.clone(), false));
    assert_eq!(merged([&base, &again, &reopened]), (again.clone(), false));
}

#[test]
fn an_end_that_was_put_back_stands() {
    let moved = |from| format!("  - {{act: amend, why: From {from}, was: {{valid_to: {from}}}}}\n");
    let later = format!("valid_to: 2027-01-01\nlog:\n{}===\n", moved("2026-01-01"));
    let back =
        format!("valid_to: 2026-01-01\nlog:\n{}{}===\n", moved("2026-01-01"), moved("2027-01-01"));
    assert_eq!(merged(["valid_to: 2026-01-01\n===\n", &later, &back]), (back.clone(), false));
}
