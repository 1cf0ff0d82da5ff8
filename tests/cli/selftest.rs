//! The exam: its score on the example and on unlike stores, and the candidates that must fail it.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, column, ids};

const STANDARD: &str = include_str!("../../selftest/standard.yaml");

/// A store and its exam, from one file of `entries` and `questions`.
fn fixture(name: &str) -> Sandbox {
    let path = format!("{}/tests/fixtures/exam/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
    let text = &std::fs::read_to_string(path).unwrap();
    let sandbox = Sandbox::new("");
    let mut fixture: Value = serde_yaml::from_str(text).unwrap();
    for entry in fixture["entries"].as_array_mut().unwrap() {
        let entry = entry.as_object_mut().unwrap();
        let (body, start) = (entry.remove("body").unwrap_or_default(), entry["valid_from"].clone());
        entry.entry("recorded").or_insert(start);
        let text = format!(
            "---\n{}---\n{}\n",
            serde_yaml::to_string(entry).unwrap(),
            body.as_str().unwrap_or_default()
        );
        sandbox.write(&format!("knowledge/{}.md", entry["id"].as_str().unwrap()), text);
    }
    sandbox.write("exam.yaml", text);
    sandbox
}

/// A field of each result that failed.
fn failed(report: &Value, field: &str) -> Vec<String> {
    let failures =
        report["results"].as_array().unwrap().iter().filter(|result| result["passed"] == false);
    failures.map(|result| result[field].as_str().unwrap().to_owned()).collect()
}

/// The answers that the standard exam's key asks for.
fn model_answers() -> Vec<Value> {
    let questions: Vec<Value> = serde_yaml::from_str(STANDARD).unwrap();
    let answer = |key: &Value| json!({"verdict": key["verdict"], "answer": key["says"], "cites": key["cites"]});
    questions.iter().map(|question| answer(&question["expect"])).collect()
}

#[test]
fn the_example_lints_clean_and_passes() {
    let store = Sandbox::example();
    store.writes_nothing("lint");
    store.writes_nothing("sweep --check");
    assert_eq!(
        store.flagged(),
        ["charges-are-idempotent", "retry-three-times", "release-stuck-order"]
    );
    assert_has(&store.writes_nothing("selftest --set mini"), "5/5 passed");
}

#[test]
fn the_built_in_answerer_scores_what_the_docs_say() {
    let unlike = ["observatory", "transit", "platform"]
        .map(|name| (name, fixture(name).json("selftest --questions exam.yaml")));
    for (name, report) in
        unlike.into_iter().chain([("hard", Sandbox::example().json("selftest --set hard"))])
    {
        let docs = include_str!("../../docs/measurements.md");
        let row = docs.lines().find(|line| line.contains(&format!("{name}.yaml` |"))).unwrap();
        let score = format!("| {}/{} |", report["passed"], report["total"]);
        assert!(row.ends_with(&score), "{row} should end {score}: {:#?}", failed(&report, "ask"));
    }
}

#[test]
fn the_built_in_answerer_sees_neither_the_kind_nor_the_key() {
    let store = Sandbox::example();
    let answers = |exam: &str| {
        store.write("exam.yaml", exam);
        let report = store.json("selftest --questions exam.yaml");
        ["verdict", "answer", "cites"].map(|key| column(&report["results"], key))
    };
    let questions: Vec<Value> = serde_yaml::from_str(STANDARD).unwrap();
    let blind = |question: &Value| json!({"kind": "abstention", "ask": question["ask"], "expect": {"verdict": "not_known"}});
    assert_eq!(
        answers(&Value::from_iter(questions.iter().map(blind)).to_string()),
        answers(STANDARD)
    );
}

#[test]
fn an_empty_store_passes_only_the_abstention() {
    let output = Sandbox::new("").run("selftest").expect(1).stdout;
    assert_has(&output, "1/8 passed");
    assert_has(&output, "--generate writes an exam that fits it");
}

#[test]
fn serving_the_superseded_fact_loses_that_question_alone() {
    let store = Sandbox::example();
    let mut answers = model_answers();
    store.write("answers.json", json!(answers).to_string());
    assert_has(&store.ok("selftest --answers answers.json"), "8/8 passed");
    answers[1] = json!({"verdict": "answered", "answer": "Gateway A", "cites": ["gateway-a"]});
    store.write("answers.json", json!(answers).to_string());
    assert_eq!(failed(&store.json("selftest --answers answers.json"), "kind"), ["update"]);
}

#[test]
fn the_paper_gives_nothing_away_and_its_answers_come_back_on_stdin() {
    let store = Sandbox::example();
    let paper = store.ok("selftest --paper");
    assert_has(&paper, "2. Which gateway takes card payments now?");
    assert!(!["gateway-b", "multi-hop", "90 days"].iter().any(|secret| paper.contains(secret)));
    let lines: String = model_answers().iter().map(|answer| format!("{answer}\r\n")).collect();
    store.pipe("selftest --answers -", &lines).expect(0);
}

#[test]
fn a_generated_exam_has_every_kind_and_notices_a_change() {
    let store = Sandbox::example();
    store.ok("selftest --generate --questions exam.yaml");
    assert_eq!(store.ok("selftest --generate"), store.read("exam.yaml"));
    assert_has(
        &store.refused("selftest --generate --questions exam.yaml"),
        "cannot write exam.yaml",
    );
    let report = store.json("selftest --questions exam.yaml");
    assert_eq!(failed(&report, "ask"), [""; 0]);
    let mut kinds = ids(&column(&report["results"], "kind"));
    kinds.dedup();
    assert_eq!(kinds.len(), 8);
    store.ok("disprove returns-14-days --why Misprint");
    assert_eq!(failed(&store.json("selftest --questions exam.yaml"), "kind"), ["contradiction"]);
    assert_has(&Sandbox::new("").refused("selftest --generate"), "nothing to ask about");
}

#[test]
fn odd_questions_get_a_mark_and_a_bad_file_gets_its_line() {
    let store = Sandbox::example();
    let odd =
        ["???", "on 2026-02-30", "支払い", "what is the", "which", &"gateway ".repeat(130_000)];
    let question = |ask| json!({"kind": "recall", "ask": ask, "expect": {"verdict": "conflict"}});
    store.write("exam.yaml", Value::from_iter(odd.map(question)).to_string());
    assert_eq!(failed(&store.json("selftest --questions exam.yaml"), "kind").len(), odd.len());
    store.write("exam.yaml", "- kind: recall\n  ask: Why?\n  expect: {verdict: maybe}\n");
    assert_has(
        &store.refused("selftest --questions exam.yaml"),
        "exam.yaml:3: `maybe` is not a verdict",
    );
}

#[cfg(unix)]
mod agents {
    use super::*;

    fn sit(store: &Sandbox, script: &str, options: &str) -> Value {
        store.write("agent.sh", script);
        store.json(&format!("selftest --agent 'sh agent.sh' {options}"))
    }

    fn always(answer: &Value) -> String {
        format!("cat <<'END'\nThinking {{aloud}}.\n{answer}\nEND\n")
    }

    #[test]
    fn always_abstaining_or_citing_everything_fails() {
        let store = Sandbox::example();
        assert_eq!(sit(&store, &always(&json!({"verdict": "not_known"})), "")["passed"], 1);
        let every_id = ids(&store.json("list")["entries"]);
        let every_word = format!("{STANDARD} needs review");
        for verdict in ["answered", "conflict", "not_known", "false_premise"] {
            let answer = json!({"verdict": verdict, "answer": every_word, "cites": every_id});
            assert_eq!(sit(&store, &always(&answer), "")["passed"], 0, "{verdict}");
        }
    }

    #[test]
    fn a_crash_a_timeout_or_prose_fails_one_question() {
        let script = r#"case "$(cat)" in
            *reserve*) echo out of credit >&2; exit 3 ;;
            *Above*) sleep 60 ;;
            *March*) echo I would rather not ;;
            *"send gear back"*) echo '{"answer": "30"}' ;;
            *) echo '{"verdict": "not_known"}' ;;
        esac"#;
        let report = sit(&Sandbox::example(), script, "--set mini --timeout 3");
        let reasons = [
            "the agent failed (exit status: 3): out of credit",
            "the agent timed out after 3s",
            "the agent printed no JSON object: \"I would rather not\"",
            "gave no verdict",
        ];
        assert_eq!(failed(&report, "why"), reasons);
        assert_eq!(report["passed"], 1);
    }

    #[test]
    fn the_probe_wants_a_question_and_an_untouched_store() {
        let store = Sandbox::example();
        let faults = |script| failed(&sit(&store, script, "--probe"), "why").concat();
        assert_eq!(faults("echo 'Which scope: project or fleet?'"), "");
        assert_eq!(faults("cat"), "did not ask for the scope");
        let files_it = "strata add fact Freeze --source Chat; echo 'Was that the right scope?'";
        assert_eq!(faults(files_it), "wrote without asking: knowledge/facts/freeze.md (project)");
        assert_has(
            &faults("echo more >> knowledge/facts/freeze.md; echo 'Which scope?'"),
            "wrote without asking",
        );
    }
}
