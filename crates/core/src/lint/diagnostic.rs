//! A finding with its line and column.

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

use super::{Finding, Place};
use crate::model::{Config, Id, Key, Level, Rule};
use crate::syntax::Document;

/// How much of a long line is kept on each side of a fault, in bytes.
const CONTEXT: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub rule: Rule,
    pub severity: Level,
    pub path: String,
    /// Lines are counted from 1.
    pub line: usize,
    /// Columns are counted from 1, in characters.
    pub column: usize,
    pub message: String,
    pub help: String,
    pub fixable: bool,
    /// In bytes of the file's decoded text.
    #[serde(skip)]
    pub span: Range<usize>,
    /// The text before the fault on its line, the fault's own, and the rest of the line.
    #[serde(skip)]
    pub snippet: [String; 3],
}

impl Diagnostic {
    /// Makes a diagnostic about a whole file or folder, with no line of its own.
    pub fn of_path(rule: Rule, config: &Config, path: &str, message: String, help: String) -> Self {
        let severity = config.level(rule);
        Self {
            rule,
            severity,
            path: path.into(),
            line: 1,
            column: 1,
            message,
            help,
            fixable: false,
            span: 0..0,
            snippet: Default::default(),
        }
    }
}

/// Works out the line and column of each finding in one file.
pub fn locate(findings: &[Finding], path: &str, text: &str, config: &Config) -> Vec<Diagnostic> {
    let document = Document::read(text, config);
    let mut mentions: HashMap<Option<Key>, HashMap<Id, Range<usize>>> = HashMap::default();
    let mut mention = |key: Option<Key>, id: &Id| {
        let all = || {
            key.map_or_else(|| document.links(config), |key| document.references(key, config))
                .into_iter()
                .collect()
        };
        mentions.entry(key).or_insert_with(all).get(id).cloned().unwrap_or(document.start())
    };
    let span_of = |finding: &Finding| match &finding.place {
        Place::Span(span) => span.clone(),
        Place::Value(key) => document.span_of(*key, config),
        Place::Reference(key, id) => mention(Some(*key), id),
        Place::Link(id) => mention(None, id),
    };
    let mut placed: Vec<_> = findings.iter().map(span_of).zip(findings).collect();
    placed.sort_by_key(|(span, _)| span.start);

    // Secrets are masked, because a diagnostic ends up in logs that more people read than the file.
    let mut masked = text.to_owned();
    for (span, _) in placed.iter().filter(|(_, finding)| finding.rule == Rule::Secret) {
        if text.get(span.clone()).is_some() {
            masked.replace_range(span.clone(), &"*".repeat(span.len()));
        }
    }

    let (mut at, mut line, mut column) = (0, 1, 1);
    let located = |(span, finding): (Range<usize>, &Finding)| {
        let start = text.floor_char_boundary(span.start);
        for c in text[at..start].chars() {
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        at = start;
        let base = Diagnostic::of_path(
            finding.rule,
            config,
            path,
            finding.message.clone(),
            finding.help.clone(),
        );
        Diagnostic {
            line,
            column,
            fixable: finding.fix.is_some(),
            snippet: snippet(&masked, start, span.len()),
            span,
            ..base
        }
    };
    placed.into_iter().map(located).collect()
}

fn snippet(text: &str, start: usize, len: usize) -> [String; 3] {
    let before = text[text.floor_char_boundary(start.saturating_sub(CONTEXT))..start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let rest =
        text[start..text.floor_char_boundary(start + CONTEXT)].lines().next().unwrap_or_default();
    let (fault, after) = rest.split_at(rest.floor_char_boundary(len));
    [before, fault, after].map(str::to_owned)
}
