//! Lint's findings for CI: GitHub's workflow commands, and SARIF for code scanning.
//!
//! Both want paths from the top of the repository, which `prefix` leads from.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::pure::lint::Diagnostic;
use crate::pure::model::Rule;
use crate::pure::model::prose::printable;
use crate::world::ops::checking::lint::Linted;

/// GitHub's code scanning rejects a run that has more results than this.
const MAX_SARIF_RESULTS: usize = 25_000;

pub fn github(linted: &Linted, prefix: &str) -> String {
    let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |found: &Diagnostic| {
        let Diagnostic { rule, severity, path, line, column, message, help, .. } = found;
        let (file, text) =
            (property(&format!("{prefix}{path}")), data(&format!("{message}\nhelp: {help}")));
        format!(
            "::{} file={file},line={line},col={column},title=strata ({})::{text}\n",
            severity.name(),
            rule.name()
        )
    };
    linted.diagnostics.iter().map(command).collect()
}

pub fn sarif(linted: &Linted, prefix: &str) -> String {
    // GitHub's code scanning requires all three descriptions, and both ends of a region.
    let rule = |rule: &Rule| {
        let first_sentence = rule.doc().split_inclusive(". ").next().unwrap_or_default().trim_end();
        json!({
            "id": rule.name(),
            "shortDescription": message(first_sentence),
            "fullDescription": message(rule.doc()),
            "help": message(rule.doc()),
            "defaultConfiguration": {"level": rule.default_level().name()},
        })
    };
    let result = |found: &Diagnostic| {
        let [_, fault, _] = &found.snippet;
        json!({
            "ruleId": found.rule,
            "ruleIndex": Rule::ALL.iter().position(|rule| *rule == found.rule),
            "level": found.severity.name(),
            "message": message(&format!("{}\nhelp: {}", found.message, found.help)),
            "locations": [{"physicalLocation": {
                "artifactLocation": {
                    "uri": uri(&format!("{prefix}{}", found.path)),
                    "uriBaseId": "%SRCROOT%",
                },
                "region": {
                    "startLine": found.line,
                    "startColumn": found.column,
                    "endLine": found.line,
                    "endColumn": found.column + fault.chars().count(),
                },
            }}],
        })
    };
    let rules: Value = Rule::ALL.iter().map(rule).collect();
    let mut shown: Vec<_> = linted.diagnostics.iter().collect();
    let left_out = shown.len().saturating_sub(MAX_SARIF_RESULTS);
    if left_out > 0 {
        // Errors come before warnings, and so are the last to be left out.
        shown.sort_by_key(|found| found.severity);
        shown.truncate(MAX_SARIF_RESULTS);
    }
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "strata", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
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

fn uri(path: &str) -> String {
    path.bytes().fold(String::new(), |mut uri, byte| {
        if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
        uri
    })
}
