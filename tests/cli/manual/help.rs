//! Each example that `--help` prints is run by a shell, on an example store of its own.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{needs_tools, repository_for};
use crate::sandbox::{Output, STRATA, Sandbox, assert_has, ids};

const STORE: &str = "strata init --example; git add -A; git commit -qm 'Start a store'";

const FLEET: &str = "git init ~/fleet-knowledge; strata -C ~/fleet-knowledge init";
const MOUNT: &str = "strata scope add fleet ~/fleet-knowledge";
const START: &str = "echo 'shopctl charge requeue 7' > fix.sh
    ATTEMPT=$(strata attempt start --task 'Release a stuck order' | sed -n 's/^Attempt //p')";
const FINISH: &str = "strata attempt finish $ATTEMPT --outcome 1 --trace fix.sh";
const KEY: &str = "age-keygen -o key.txt";
const ARCHIVE: &str =
    "strata backup --to ~/old -r $(age-keygen -y key.txt); cp ~/old/*.age shop.bundle.age";
const RECORD: &str = r"mkdir -p docs/adr; printf '# Use B\n\nStatus: Accepted\n' > docs/adr/1-b.md
    printf '[channels.decisions]\nkind = %s\nsource = %s\n' \'adr\' \'docs/adr\' >> strata.toml";
const CHAT: &str =
    r#"echo '{"text": "Gateway B was down"}' | strata ingest jsonl - --channel chat"#;
const PROOFS: &str = "for run in 1 2; do strata skill prove rehearse-a-sale --evidence $run; done";
const JUDGE: &str = r#"echo 'echo {\"followed\": true}' > ask-model.sh; chmod +x ask-model.sh"#;
const CLAIMS: &str =
    r#"echo '[{"type": "fact", "title": "Bees swarm in May", "source": "Diary"}]' > claims.json"#;
/// An agent that knows nothing stands in for the real one, so the exam ends with status 1.
const AGENT: &str = r#"mkdir ~/bin; PATH=~/bin:$PATH
    echo 'echo {\"verdict\": \"not_known\"}' > ~/bin/claude; chmod +x ~/bin/claude
    strata() { command strata "$@" > report || [ $? = 1 ]; grep '1/8 passed' report; }"#;
/// Stops the watcher once it has written the briefing.
const INTERRUPT: &str = r#"rm BRIEFING.md
    strata() {
        env strata "$@" &
        until [ -e BRIEFING.md ]; do kill -0 $!; sleep 0.1; done
        kill $!; wait $!
    }"#;

/// What the examples that have these words take for granted, beyond the example store.
const GIVEN: [(&str, &[&str]); 18] = [
    ("strata init", &["git init ~/new; cd ~/new"]),
    ("strata scope add", &[FLEET]),
    ("strata scope remove", &[FLEET, MOUNT]),
    ("--scope fleet", &[FLEET, MOUNT]),
    ("strata skill build", &[PROOFS]),
    ("strata watch", &[INTERRUPT]),
    ("claude -p", &[AGENT]),
    ("strata inbox propose", &[CLAIMS]),
    ("strata attempt judge", &[START, FINISH]),
    ("--questions exam.yaml", &["strata selftest --generate > exam.yaml"]),
    ("strata attempt finish", &[START]),
    ("strata attempt verdict", &[START, FINISH]),
    ("strata dream", &[START, FINISH, JUDGE]),
    ("strata ingest", &[RECORD]),
    ("strata channel wipe", &[CHAT]),
    ("strata backup", &[KEY]),
    ("strata restore", &[KEY, ARCHIVE]),
    (
        "strata completions",
        &["mkdir -p ~/.local/share/bash-completion/completions ~/.config/fish/completions"],
    ),
];

/// The commands that a help page lists, in order.
fn listed(help: &str) -> Vec<&str> {
    let (commands, _) = help.split_once("\nOptions:").unwrap();
    let rows = commands.lines().filter_map(|line| line.strip_prefix("  "));
    rows.map(|row| row.split(' ').next().unwrap()).collect()
}

#[test]
fn the_short_help_has_three_jobs_and_the_long_help_every_command() {
    let outside = Sandbox::empty();
    let (short, long) = (outside.ok("-h"), outside.ok("--help"));
    assert_eq!(
        listed(&short).join(" "),
        "audit init brief inbox doctor adopt add search show suggest supersede review"
    );
    for words in ["Check my docs:", "Keep my agent right:", "Keep what we know:", "strata --help"] {
        assert_has(&short, words);
    }
    // The sandbox's date would count as an argument.
    let bare = Output::of(outside.command(STRATA).env_remove("STRATA_TODAY"), "");
    assert_eq!(bare.expect(2).stderr, short);

    let pages = ids(&outside.json("man --out man1 --dry-run")["pages"]);
    let commands = pages.iter().filter_map(|page| page.split(['-', '.']).nth(1));
    // The page of `strata` itself is `strata.1`.
    let commands = BTreeSet::from_iter(commands.filter(|name| *name != "1"));
    assert_eq!(BTreeSet::from_iter(listed(&long)), commands);
    assert_eq!(outside.ok("help"), long);
}

#[test]
fn each_example_succeeds() {
    run_examples(|script| !needs_tools(script));
}

#[test]
#[ignore = "needs age, Graphviz and the embedding model"]
fn each_example_that_needs_a_tool_succeeds() {
    run_examples(needs_tools);
}

fn run_examples(is_chosen: fn(&str) -> bool) {
    let problems = examples().into_par_iter().filter_map(|example| {
        let given = GIVEN.iter().filter(|(words, _)| example.contains(words));
        let given = Vec::from_iter(given.flat_map(|(_, scripts)| *scripts).copied()).join("\n");
        let script = format!("{STORE}\n{given}\n{}", example.replace("ATTEMPT", "$ATTEMPT"));
        let project = is_chosen(&script).then(|| repository_for(&script))?;
        let Output { code, stderr, .. } =
            Output::of(project.command("sh").args(["-ec", &script]), "");
        (code != 0).then(|| format!("{example}\nexit {code}\n{stderr}"))
    });
    let problems: Vec<_> = problems.collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// As they are printed, so one that is long enough to be wrapped fails.
fn examples() -> BTreeSet<String> {
    let (outside, mut examples) = (Sandbox::empty(), BTreeSet::new());
    for page in ids(&outside.json("man --out man1 --dry-run")["pages"]) {
        let command = page.trim_start_matches("strata").trim_end_matches(".1").replace('-', " ");
        let help = outside.ok(&format!("{command} --help"));
        let (_, end) = help.rsplit_once("\nExample").unwrap();
        examples.extend(end.lines().skip(1).map(|line| line.trim().to_owned()));
    }
    examples
}
