//! The findings in one document, for an editor. They are worked out for the text on disk, and each
//! then follows its line through the edits that are not saved.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use strata_core::error::{Error, Result};
use strata_core::syntax::text_of;
use strata_core::text::place;

use super::{Audit, Finding, audit};
use crate::authoring::{FileChange, Problem, Severity};

#[derive(Default)]
pub struct SavedFile {
    file: PathBuf,
    text: String,
    findings: Vec<Finding>,
}

/// A finding whose line the editor still has.
struct Placed<'f> {
    finding: &'f Finding,
    saved_line: Range<usize>,
    line: Range<usize>,
}

impl SavedFile {
    pub fn audit(file: &Path) -> Result<Self> {
        let request = Audit { paths: vec![file.into()], ..Audit::default() };
        let findings = audit(file.parent().unwrap_or(file), &request)?.findings;
        if findings.is_empty() {
            return Ok(Self::default());
        }
        let bytes = std::fs::read(file).map_err(|cause| Error::io("read", file, cause))?;
        Ok(Self { file: file.into(), text: text_of(&bytes).into_owned(), findings })
    }

    /// `text` is the file as the editor has it.
    pub fn problems(&self, text: &str) -> Vec<Problem> {
        let problem = |Placed { finding, line, .. }| {
            let start = line.start + text[line].char_indices().nth(finding.column - 1)?.0;
            text[start..].starts_with(&finding.text).then(|| Problem {
                span: start..start + finding.text.len(),
                severity: Severity::Warning,
                code: finding.kind,
                message: format!("{} ({})", finding.sentence(), finding.cause()),
            })
        };
        self.placed_in(text).into_iter().filter_map(problem).collect()
    }

    /// The certain fixes on some lines of `text`, each with a title.
    pub fn fixes(&self, text: &str, lines: &Range<usize>) -> Vec<(String, FileChange)> {
        let fix = |Placed { finding, saved_line, line }| {
            if !finding.fixable || line.end < lines.start || lines.end < line.start {
                return None;
            }
            let mut after = text.to_owned();
            for (mention, replacement) in finding.replacements.iter().rev() {
                let start = line.start + mention.span.start.checked_sub(saved_line.start)?;
                let span = start..start + mention.span.len();
                after.get(span.clone()).filter(|old| *old == mention.text.as_str())?;
                after.replace_range(span, replacement);
            }
            let (file, before) = (self.file.clone(), text.to_owned());
            let title = format!("Change to `{}`", finding.new_text()?);
            Some((title, FileChange { file, before, after, moved_to: None }))
        };
        self.placed_in(text).into_iter().filter_map(fix).collect()
    }

    /// Of several lines that are alike, the third stays the third.
    fn placed_in(&self, text: &str) -> Vec<Placed<'_>> {
        if self.findings.is_empty() {
            return Vec::new();
        }
        let mut alike: HashMap<&str, Vec<Range<usize>>> = HashMap::default();
        for line in text.lines().rev() {
            alike.entry(line).or_default().push(place(text, line));
        }
        let follow = |line| Some((place(&self.text, line), alike.get_mut(line)?.pop()?));
        let lines = Vec::from_iter(self.text.lines().map(follow));
        let placed = self.findings.iter().filter_map(|finding| {
            let (saved_line, line) = lines.get(finding.line - 1)?.clone()?;
            Some(Placed { finding, saved_line, line })
        });
        placed.collect()
    }
}
