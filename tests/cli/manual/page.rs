//! The commands that a page shows.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

/// The only commands that a page may show without their being run here, and where each is run.
const RUN_ELSEWHERE: [&str; 6] = [
    "cargo install ", // .github/workflows/release.yml for Strata itself; other tools by hand
    "cargo test",     // .ci/run
    "cargo bench",    // by hand, for docs/measurements.md
    "fuzz/run ",      // by hand
    "cargo run -- -C examples/shop review", // `the_example_store_has_a_queue`
    "npm ",           // .ci/setup/view.sh and `the_browser_tests_pass`
];

/// The languages of blocks that hold no command.
const DATA: [&str; 6] = ["json", "lua", "markdown", "text", "toml", "yaml"];

/// A whole `sh` block, or what is typed at one prompt of a `console` block.
#[derive(Debug, PartialEq)]
pub struct Step {
    pub script: String,
    /// Where in the page its output is shown, if it is.
    pub shown: Option<Range<usize>>,
}

/// Fails with the first block that could hide a command from the test.
pub fn steps(page: &str) -> Result<Vec<Step>, &str> {
    let call = Regex::new(r"\bstrata [a-z-]").unwrap();
    let mut steps = Vec::new();
    for (event, place) in Parser::new(page).into_offset_iter() {
        let Event::Start(Tag::CodeBlock(kind)) = event else { continue };
        let block = &page[place.clone()];
        let CodeBlockKind::Fenced(language) = kind else { return Err(block) };
        let inside = block.find('\n').unwrap() + 1..block.rfind('\n').unwrap() + 1;
        let (start, code) = (place.start + inside.start, &block[inside]);
        match &*language {
            "sh" => steps.push(script(code)),
            "console" if code.starts_with("$ ") => steps.extend(session(code, start)),
            language if DATA.contains(&language) && !call.is_match(code) => {}
            _ => return Err(block),
        }
    }
    Ok(steps)
}

fn script(code: &str) -> Step {
    let variables = Regex::new(r"^([A-Z_]+=\S+ )+").unwrap();
    let is_run_here = |line: &&str| {
        let command = variables.replace(line, "");
        !RUN_ELSEWHERE.iter().any(|start| command.starts_with(start))
    };
    Step { script: code.split_inclusive('\n').filter(is_run_here).collect(), shown: None }
}

fn session(code: &str, start: usize) -> Vec<Step> {
    let (mut steps, mut end) = (Vec::new(), start);
    for line in code.split_inclusive('\n') {
        end += line.len();
        if let Some(typed) = line.strip_prefix("$ ") {
            steps.push(Step { script: typed.into(), shown: Some(end..end) });
        } else if let Some(Step { shown: Some(shown), .. }) = steps.last_mut() {
            shown.end = end;
        }
    }
    steps
}

#[test]
fn a_block_is_run_or_is_data_or_fails() {
    let page =
        "```sh\nX=1 cargo test\nls\n```\n\n```toml\na = 1\n```\n\n```console\n$ id\nme\n```\n";
    let found = steps(page).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|step| &step.script)), ["ls\n", "id\n"]);
    assert_eq!(&page[found[1].shown.clone().unwrap()], "me\n");

    for hidden in [
        "    ls\n",
        "```\nls\n```\n",
        "```bash\nls\n```\n",
        "```console\nls\n```\n",
        "```yaml\n- run: strata lint\n```\n",
    ] {
        assert!(steps(hidden).is_err(), "{hidden}");
    }
}
