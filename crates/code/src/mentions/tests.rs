use proptest::prelude::*;

use super::*;

/// Each mention as the text has it.
fn texts(markdown: &str) -> Vec<&str> {
    let mut texts: Vec<_> = asserted(markdown).into_iter().map(|m| &markdown[m.span]).collect();
    texts.dedup();
    texts
}

fn names(markdown: &str) -> Vec<Text> {
    let mut names: Vec<_> = asserted(markdown).into_iter().map(|mention| mention.name).collect();
    names.dedup();
    names
}

#[test]
fn paths_are_found_in_code_links_and_prose() {
    let text = "See `./src/pay.rs:12`, `docs/`, [the guide](../my%20guide.md?plain) and lib/a.py.\n\
                Read @RULES.md and [this][1], but not and/or, `https://x.io/a.rs`, `*.rs` or \
                [`b.rs`](https://x.io).\n\n[1]: more.md\n";
    let expected = ["src/pay.rs", "docs", "../my guide.md", "lib/a.py", "RULES.md", "more.md"];
    assert_eq!(names(text), expected);
}

#[test]
fn an_entry_of_a_tree_is_named_by_the_folders_above_it() {
    let expected = ["src", "src/api", "src/api/a.py", "src/b.py"];
    for tree in [
        "$ tree\n.\n└── src\n    ├── api  # Routes\n    │   └── a.py\n    ├── ...\n    └── b.py",
        "src/\n|-- api/\n|   `-- a.py\n|-- c.py (generated)\n`-- b.py",
        "src/\n  api/\n    a.py\n  <name>/\n    c.py\n  b.py",
    ] {
        assert_eq!(names(&format!("```\n{tree}\n```")), expected, "{tree}");
    }
    assert_eq!(texts("```plain\nPacked these\nsrc/\n  api/\n    a.py\n```"), [""; 0]);
    assert_eq!(texts("```\n~/.shop/\n├── logs/\n└── keys/\n```"), [""; 0]);
}

#[test]
fn a_symbol_must_look_like_code() {
    let text = "`Gateway.charge`, `retry(3, now)`, `MAX_TRIES` and `a.rs::load_all`; not `daemon` or `JSON`.";
    assert_eq!(names(text), ["Gateway", "charge", "retry", "MAX_TRIES", "a.rs", "load_all"]);
}

#[test]
fn commands_are_read_from_spans_and_shell_blocks() {
    let text = "Run `npm run db:seed`, then make sure.\n\n```sh\n$ CI=1 make -C api lint && pnpm install\n\
                $ ./scripts/up.sh > out/log.txt # see a/b.rs\n$ rm tmp/x.db\n```\n\n```js\nload('a/b.js')\n```\n";
    assert_eq!(texts("`make a; rm b/c.db; make d`"), ["make a", "make d"]);
    assert_eq!(texts(text), ["npm run db:seed", "make -C api lint", "./scripts/up.sh"]);
}

#[test]
fn what_is_told_as_past_planned_or_generated_is_left_out() {
    for text in [
        "`a.py` was removed in May.",
        "We had `a.py`. It is gone now.",
        "Remove `a.py` once all is well.",
        "These were deleted:\n\n- `a.py`\n- `b.py`",
        "## Removed\n\n### Scripts\n\n`a.py`",
        "## v1.2.0\n\nAdd `a.py`.",
        "| Old | New |\n|---|---|\n| `a.py` | `b.py` |",
        "- [x] Port `a.py`",
        "~~Run `a.py`~~",
        "Use PascalCase (e.g., `Field.tsx`, `Label.tsx`).",
        "The build generates `out/a.json`.",
        "---\nsource: src/a.py\n---\n",
        "Setup copies `…` to `bin/a.sh`.",
        "You should see:\n\n```\nsrc/a.py: ok\n```",
        "```console\n$ ls\nsrc/a.py\n```",
        "<details>\n<summary>Its output</summary>\n\n```\nsrc/a.py\n```\n\n</details>",
        "**Example output**\n\n```\nsrc/a.py\n```",
        "```sh\nshop\n\n  error: src/a.py → src/b.py\n```",
        "## Upgrading v2 to v3\n\nRun `a.py`.",
        "It creates these files:\n\n```\napp/\n├── a.py\n└── b.py\n```",
        "<!--\n<img src=\"a.png\">\n-->",
        "```\n>>> pay()\nTraceback:\n  File \"../src/a.py\", line 3, in pay\n```",
        "The top has no `a.json`.",
        "## What's been done\n\n`a.py`",
        "## Part 2: Caching — DONE\n\n`a.py`",
        "## What is not included\n\n`a.py`",
    ] {
        assert_eq!(texts(text), [""; 0], "{text}");
    }
}

#[test]
fn the_past_silences_only_its_own_sentence_or_section() {
    assert_eq!(texts("`a.py` was removed. Run `removed.py` now."), ["removed.py"]);
    assert_eq!(texts("## History\n\n`a.py`\n\n## Use\n\n`b.py` generates the site."), ["b.py"]);
    assert_eq!(texts("<example-spec>\n\n`a.py`\n\n</example-spec>\n\n`b.py`"), ["b.py"]);
    assert_eq!(texts("Use <example>`a.py`</example> as in `b.py`."), ["b.py"]);
    assert_eq!(texts("Run <example> with `a.py`, and `b.py`."), ["a.py", "b.py"]);
    assert_eq!(texts("- Removed:\n  - `a.py`\n- `b.py`"), ["b.py"]);
}

#[test]
fn a_comment_waives_a_line_a_block_or_the_file() {
    assert_eq!(texts("`a.py` <!-- strata-ignore: an example -->\n`b.py`"), ["b.py"]);
    assert_eq!(texts("<!-- strata-ignore -->\n- `a.py`\n- `b.py`\n\n`c.py`"), ["c.py"]);
    assert_eq!(texts("{/* strata-ignore */}\n\n`a.py`\n\n`c.py`"), ["c.py"]);
    assert_eq!(texts("`a.py`\n\n<!-- strata-ignore-file -->\n"), [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_span_lies_in_the_text(
        text in r"(`|```sh\n|\n|\r\n| |\. |。|é|a/b\.rs|:|#|make x|\[|\]\(|\)|- |\||A_b|@|\t|> ){0,40}"
    ) {
        for mention in asserted(&text) {
            prop_assert!(text.get(mention.span).is_some());
        }
    }
}
