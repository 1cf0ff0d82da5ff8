//! The interactive review, typed at through a real terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::{Sandbox, assert_has};

struct Terminal(PtySession);

impl Terminal {
    fn start(project: &Sandbox, arguments: &str) -> Self {
        let mut strata = project.strata(arguments);
        strata.env("NO_COLOR", "1");
        strata.env("EDITOR", r#"sh -c 'printf "New words\n\nAnd a body\n" > "$0"'"#);
        Self(spawn_command(strata, Some(60_000)).unwrap())
    }

    /// Waits for a prompt, types at it, and returns all that was shown before it.
    fn answer(&mut self, prompt: &str, typed: &str) -> String {
        let shown = self.0.exp_string(prompt).unwrap();
        self.0.send(typed).unwrap();
        self.0.flush().unwrap();
        shown
    }

    fn press(&mut self, key: &str) -> String {
        self.answer("[q]uit? ", key)
    }

    fn finish(mut self) -> String {
        self.0.exp_eof().unwrap()
    }
}

/// `first` and then `second` rest on a disproven premise.
fn two_flags() -> Sandbox {
    let project = Sandbox::new("base\n second  depends_on: first\n first  depends_on: base");
    project.ok("disprove base --why 'The meter was broken'");
    project
}

#[test]
fn one_key_judges_each_flag_premises_first_and_quitting_keeps_what_was_judged() {
    let project = two_flags();
    let mut terminal = Terminal::start(&project, "review --interactive");
    let card = terminal.press("h");
    assert_has(&card, "first [settled]");
    assert_has(&card, "The meter was broken");
    terminal.answer("Why? ", "It was measured again\n");
    assert_has(&terminal.press("q"), "second [settled]");
    assert_has(&terminal.finish(), "1 decided, 0 skipped, 1 not reached");
    assert_eq!(project.flagged(), ["second"]);
    assert_has(&project.read("knowledge/first.md"), "It was measured again");
}

#[test]
fn an_entry_is_edited_superseded_disproven_or_skipped() {
    let project = Sandbox::new(
        "base  status: disproven\n next
         a  depends_on: base\n b  depends_on: base\n c  depends_on: base\n d  depends_on: base",
    );
    let mut terminal = Terminal::start(&project, "review -i");
    terminal.press("e");
    terminal.answer("Why? ", "It was worded badly\n");
    terminal.press("s");
    terminal.answer("Why? ", "It has moved on\n");
    terminal.answer("successor)? ", "next\n");
    terminal.press("n");
    terminal.press("d");
    terminal.answer("Why? ", "\n");
    terminal.answer("go back)? ", "It never was so\n");
    assert_has(&terminal.finish(), "3 decided, 1 skipped, 0 not reached");

    let edited = project.json("show a");
    assert_eq!([&edited["title"], &edited["body"]], ["New words", "And a body"]);
    assert_eq!(project.json("show b")["superseded_by"][0], "next");
    assert_eq!(project.json("show d")["status"], "disproven");
    assert_eq!(project.flagged(), ["c"]);
}

#[test]
fn the_whole_diff_is_shown_and_an_unfinished_verdict_changes_nothing() {
    let code = |word: &str| {
        String::from_iter((0..300).map(|line| [word, &line.to_string(), "\n"].concat()))
    };
    let project = Sandbox::new("claim  anchors: [a.txt]");
    project.write("a.txt", code("old"));
    project.ok("sweep --pin");
    project.commit("Start");
    project.write("a.txt", code("new"));
    let before = project.tree();

    let mut terminal = Terminal::start(&project, "review -i");
    assert_has(&terminal.press("d"), "+new299");
    terminal.answer("Why? ", "\u{4}");
    assert_has(&terminal.finish(), "0 decided");
    assert!(project.tree() == before);
}

#[test]
fn the_same_walk_serves_suggestions_and_the_inbox() {
    let project =
        Sandbox::new("gateway-b\n retry  recorded: 2026-02-01; body: Because of [[gateway-b]].");
    let mut terminal = Terminal::start(&project, "suggest retry --only premises -i");
    assert_has(&terminal.press("a"), "evidence");
    terminal.finish();
    assert_eq!(project.json("show retry")["depends_on"][0], "gateway-b");

    project.write("pay.py", "def charge_card(): pass\ndef refund_card(): pass\n");
    project.ok("add fact '`charge_card` undoes `refund_card`' --id undo --source pay.py");
    let mut terminal = Terminal::start(&project, "suggest undo -i");
    assert_has(&terminal.press("a"), "pay.py#charge_card");
    assert_has(&terminal.press("d"), "pay.py#refund_card");
    terminal.finish();
    assert_eq!(project.json("show undo")["anchors"], serde_json::json!(["pay.py#charge_card"]));

    let proposal =
        |id| format!(r#"{{"type": "fact", "id": "{id}", "title": "{id}", "source": "Log"}}"#);
    project.write("batch.json", proposal("kept") + &proposal("dropped"));
    project.ok("inbox propose batch.json");
    let mut terminal = Terminal::start(&project, "inbox -i");
    assert_has(&terminal.press("a"), "kept");
    assert_has(&terminal.press("d"), "dropped");
    terminal.finish();
    project.ok("show kept");
    project.refused("show dropped");
    assert_has(&project.ok("inbox"), "No proposal");
}

#[test]
fn a_card_is_drawn_again_if_a_cause_came_while_it_was_up() {
    let project = crate::verdicts::flagged();
    let mut terminal = Terminal::start(&project, "review -i");
    terminal.press("h");
    project.ok("disprove safe --why 'A repeat bills twice'");
    terminal.answer("Why? ", "The host does not matter\n");
    assert_has(&terminal.press("q"), "A repeat bills twice");
    assert_has(&terminal.finish(), "0 decided");
    assert_eq!(project.flagged(), ["retry"]);
}

#[test]
fn a_person_is_asked_once_whether_to_trust_a_setting() {
    let project = Sandbox::new("");
    project.write("strata.toml", "[channels.chat]\nkind = 'jsonl'\ncommand = 'touch ran'\n");
    for (typed, is_allowed) in [("\n", false), ("y\n", true)] {
        let mut terminal = Terminal::start(&project, "ingest");
        assert_has(&terminal.answer("[y/N]", typed), "touch ran");
        terminal.finish();
        assert_eq!(project.path("ran").exists(), is_allowed);
    }
    project.ok("ingest");
}

#[test]
fn without_a_terminal_the_walk_is_refused() {
    for command in ["review -i", "suggest -i", "inbox -i"] {
        assert_has(&two_flags().refused(command), "needs a terminal");
    }
}
