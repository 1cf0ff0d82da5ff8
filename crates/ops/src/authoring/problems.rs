//! What is wrong with an open file: an entry's lint, flags and cautions, and code that has drifted.

use std::ops::Range;

use strata_core::corpus::Ix;
use strata_core::lint::{self, Finding};
use strata_core::model::prose::{count, excerpt, some_of};
use strata_core::model::{CauseKind, Key, Level};
use strata_core::sweep::Cause;
use strata_core::syntax::Document;

use super::Workspace;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Range<usize>,
    pub severity: Severity,
    /// A lint rule's name, or `needs-review` or `caution`.
    pub code: &'static str,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

const NEEDS_REVIEW: &str = "needs-review";

impl Workspace {
    /// The problems of each of some open files, in their order.
    pub fn problems(&self, paths: &[String]) -> Vec<Vec<Problem>> {
        let findings = self.findings();
        let of_one_file = |path: &String| match self.open_entry(path) {
            Some((ix, text)) => {
                let mut problems = self.lint_problems(ix, text, &findings);
                problems.extend(self.flag_problems(ix, text));
                problems
            }
            None => self.code_problems(path),
        };
        paths.iter().map(of_one_file).collect()
    }

    /// Only those of open entries are right. The other entries of the near view are incomplete.
    pub(super) fn findings(&self) -> Vec<Finding> {
        lint::check(&self.near.corpus, &self.near.flags, &self.near.config)
    }

    fn lint_problems(&self, ix: Ix, text: &str, findings: &[Finding]) -> Vec<Problem> {
        let mut own = Vec::new();
        own.extend(findings.iter().filter(|finding| finding.entry == ix).cloned());

        let mut problems = Vec::new();
        for found in lint::locate(&own, &self.near.corpus[ix].path, text, &self.near.config) {
            let is_error = found.severity == Level::Error;
            problems.push(Problem {
                span: found.span,
                severity: if is_error { Severity::Error } else { Severity::Warning },
                code: found.rule.name(),
                message: format!("{}\nhelp: {}", found.message, found.help),
            });
        }
        problems
    }

    fn flag_problems(&self, ix: Ix, text: &str) -> Vec<Problem> {
        let (corpus, config) = (&self.near.corpus, &self.near.config);
        let document = Document::read(text, config);
        let premises = document.references(Key::DependsOn, config);
        let span_of = |cause: &Cause| {
            let is_named = |id| match cause.entry {
                Some(premise) => corpus.resolve(ix, id) == Ok(premise),
                None => cause.premise.as_ref() == Some(id),
            };
            if let Some((_, span)) = premises.iter().find(|(id, _)| is_named(id)) {
                return span.clone();
            }
            let key = match cause.kind {
                CauseKind::Code => Key::Anchors,
                CauseKind::Overdue => Key::ReviewBy,
                _ => Key::Status,
            };
            document.span_of(key, config)
        };

        let mut problems = Vec::new();
        for cause in self.near.flags.causes(ix) {
            problems.push(Problem {
                span: span_of(cause),
                severity: Severity::Warning,
                code: NEEDS_REVIEW,
                message: self.explain_cause(cause),
            });
        }
        for caution in self.saved_cautions(&corpus[ix].path) {
            let start = text.find(&caution.about);
            let named = start.map(|start| start..start + caution.about.len());
            problems.push(Problem {
                span: named.unwrap_or_else(|| document.span_of(Key::Status, config)),
                severity: Severity::Note,
                code: "caution",
                message: format!("caution: {caution}"),
            });
        }
        problems
    }

    fn explain_cause(&self, cause: &Cause) -> String {
        let mut message = format!("needs review: {cause}");
        let Some(premise) = cause.entry else { return message };
        let corpus = &self.near.corpus;
        let successors = corpus.names(corpus.live_ends(premise).iter().copied());
        if !successors.is_empty() {
            message += &format!("\nnow: {}", some_of(successors, 4));
        }
        if let Some(why) = self.near.why_dead(premise) {
            message += &format!("\nwhy: {}", excerpt(&why, 300));
        }
        message
    }

    fn code_problems(&self, path: &str) -> Vec<Problem> {
        let mut problems = Vec::new();
        for code in self.anchored_code(path) {
            let Some(change) = code.change else { continue };
            let mut message = format!(
                "`{}` needs review: {} {}\nit says: {}",
                code.id,
                excerpt(&code.anchor, 200),
                change.phrase(),
                excerpt(&code.title, 200)
            );
            if !code.resting.is_empty() {
                let entries = count(code.resting.len(), "entry");
                message += &format!("\nit holds up {entries}: {}", some_of(&code.resting, 5));
            }
            let (span, severity) = (code.first_line, Severity::Warning);
            problems.push(Problem { span, severity, code: NEEDS_REVIEW, message });
        }
        problems
    }
}
