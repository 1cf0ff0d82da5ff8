//! Findings for CI: GitHub's workflow commands, and SARIF for code scanning.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use strata_core::error::Error;
use strata_core::model::Rule;
use strata_core::model::prose::printable;
use strata_ops::checking::lint::Linted;

/// GitHub's code scanning rejects a run that has more results than this.
const MAX_SARIF_RESULTS: usize = 25_000;
const ESCAPED_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// One finding, at its place in a file.
pub struct Annotation {
    pub rule: &'static str,
    /// "error" or "warning".
    pub level: &'static str,
    /// From the top of the repository.
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// In characters.
    pub width: usize,
    pub message: String,
    pub suggestion: Option<Suggestion>,
}

/// Words to put in place of whole lines, from that of the annotation to `end_line`.
pub struct Suggestion {
    pub end_line: usize,
    pub text: String,
}

pub struct RuleDoc {
    pub name: &'static str,
    pub doc: &'static str,
    pub level: &'static str,
}

/// Lint's diagnostics. `prefix` leads from the top of the repository to the project.
pub fn of_lint(linted: &Linted, prefix: &str) -> Vec<Annotation> {
    let mut annotations = Vec::new();
    for found in &linted.diagnostics {
        let [_, fault, _] = &found.snippet;
        annotations.push(Annotation {
            rule: found.rule.name(),
            level: found.severity.name(),
            path: format!("{prefix}{}", found.path),
            line: found.line,
            column: found.column,
            width: fault.chars().count(),
            message: format!("{}\nhelp: {}", found.message, found.help),
            suggestion: None,
        });
    }
    annotations
}

pub fn lint_rules() -> Vec<RuleDoc> {
    let describe = |rule: &Rule| RuleDoc {
        name: rule.name(),
        doc: rule.doc(),
        level: rule.default_level().name(),
    };
    Rule::ALL.iter().map(describe).collect()
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

/// What a check could not do. Nobody reads the log of a job that passed, but GitHub shows these.
pub fn github_warnings(warnings: &[Error]) -> String {
    let command = |warning: &Error| format!("::warning title=strata::{}\n", data(&warning.message));
    warnings.iter().map(command).collect()
}

pub fn github(annotations: &[Annotation]) -> String {
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut commands = String::new();
    for Annotation { rule, level, path, line, column, message, suggestion, .. } in annotations {
        let (file, mut text) = (property(path), data(message));
        let mut place = format!("file={file},line={line},col={column}");
        if let Some(Suggestion { end_line, text: wording }) = suggestion {
            place = format!("file={file},line={line},endLine={end_line}");
            text += &data(&format!("\nsuggestion:\n{wording}"));
        }
        let _ = writeln!(commands, "::{level} {place},title=strata ({rule})::{text}");
    }
    commands
}

pub fn sarif(rules: &[RuleDoc], annotations: &[Annotation]) -> String {
    // GitHub's code scanning requires all three descriptions, and both ends of a region.
    let rule = |rule: &RuleDoc| {
        let first_sentence = rule.doc.split_inclusive(". ").next().unwrap_or_default().trim_end();
        json!({
            "id": rule.name,
            "shortDescription": message(first_sentence),
            "fullDescription": message(rule.doc),
            "help": message(rule.doc),
            "defaultConfiguration": {"level": rule.level},
        })
    };
    let result = |found: &Annotation| {
        let uri = utf8_percent_encode(&found.path, ESCAPED_IN_A_PATH).to_string();
        let file = json!({"uri": uri, "uriBaseId": "%SRCROOT%"});
        let mut result = json!({
            "ruleId": found.rule,
            "ruleIndex": rules.iter().position(|rule| rule.name == found.rule),
            "level": found.level,
            "message": message(&found.message),
            "locations": [{"physicalLocation": {
                "artifactLocation": file,
                "region": {
                    "startLine": found.line,
                    "startColumn": found.column,
                    "endLine": found.line,
                    "endColumn": found.column + found.width,
                },
            }}],
        });
        if let Some(Suggestion { end_line, text }) = &found.suggestion {
            let replacement = json!({
                "deletedRegion": {"startLine": found.line, "endLine": end_line},
                "insertedContent": {"text": text},
            });
            let change = json!({"artifactLocation": file, "replacements": [replacement]});
            result["fixes"] = json!([{"artifactChanges": [change]}]);
        }
        result
    };
    let described: Value = rules.iter().map(rule).collect();
    let mut shown: Vec<_> = annotations.iter().collect();
    let left_out = shown.len().saturating_sub(MAX_SARIF_RESULTS);
    if left_out > 0 {
        // Errors come before warnings, and so are the last to be left out.
        shown.sort_by_key(|found| found.level != "error");
        shown.truncate(MAX_SARIF_RESULTS);
    }
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "strata", "version": env!("CARGO_PKG_VERSION"), "rules": described}},
            "columnKind": "unicodeCodePoints",
            "results": shown.into_iter().map(result).collect::<Value>(),
        }],
    });
    if left_out > 0 {
        let notice =
            format!("{left_out} more results were left out; `--format json` gives them all");
        log["runs"][0]["invocations"] = json!([{
            "executionSuccessful": true,
            "toolExecutionNotifications": [{"level": "warning", "message": message(&notice)}],
        }]);
    }
    format!("{log:#}\n")
}

/// In SARIF's plain text, `{0}` is a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": text})
}
