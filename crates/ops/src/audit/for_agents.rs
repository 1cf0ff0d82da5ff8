//! The audit as an agent's hook runs it. It checks only the names that it must, which is quicker.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strata_code::engine::{Answer, Document, Engine, Library};
use strata_code::history::History;
use strata_code::mentions::Mention;
use strata_core::error::Result;
use strata_core::model::prose::excerpt;

use super::own_changes::Baseline;
use super::{Finding, Suspect, outlived, suspects};
use crate::store::Disclosure;

const LINE_CHARS: usize = 200;
const MAX_SUSPECTS: usize = 10;

/// A finding, in words that need no look at its document.
#[derive(Clone, Serialize, Deserialize)]
pub struct StaleLine {
    pub path: String,
    pub line: usize,
    /// The name that is out of date.
    pub name: String,
    /// The line around that name. It is empty if the document may not be quoted.
    pub text: String,
    /// As in "`a.py` is now `b.py`".
    pub now: String,
    /// The commit that did it.
    pub cause: String,
}

/// What `audit` finds in some documents.
pub fn stale_lines<'h>(
    history: &'h History<'h>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<StaleLine>> {
    let engine = engine_for(history, library(history)?, &|document, _| is_wanted(&document.path));
    let findings = outlived(&engine, engine.check(engine.documents()), &|_| true)?;
    engine.history.check()?;
    Ok(quoted(&engine, &findings))
}

/// The findings and the suspects that `audit --since` would give, if the agent's changes since
/// `baseline` were the only ones.
pub fn outdated_since<'h>(
    history: &'h History<'h>,
    baseline: &Baseline,
) -> Result<(Vec<StaleLine>, Vec<Suspect>)> {
    // This comes first, since it can be done while the history is being read.
    let library = library(history)?;
    let own = baseline.own_changes(history)?;
    if own.is_empty() {
        return Ok(Default::default());
    }
    let engine =
        engine_for(history, library, &|document, mention| own.bears_on(&document.path, mention));
    let is_new = |commit: usize| history.id(commit).is_none_or(|id| own.commits.contains(&id));
    let answers = engine.check(engine.documents());
    let doubts = Vec::from_iter(answers.iter().filter_map(Answer::doubt));
    history.check()?;
    let findings = outlived(&engine, answers, &is_new)?;
    let search = suspects::Search {
        is_new: &is_new,
        is_in_focus: &|_| true,
        findings: &findings,
        doubts: &doubts,
        // Those of other changes are ranked with its own, and must not crowd them out.
        limit: if own.is_mixed() { 3 * MAX_SUSPECTS } else { MAX_SUSPECTS },
    };
    let mut suspects = search.run(&engine)?;
    if own.is_mixed() {
        suspects.retain_mut(|suspect| own.narrow(suspect));
        suspects.truncate(MAX_SUSPECTS);
    }
    Ok((quoted(&engine, &findings), suspects))
}

/// All of it, as `audit` reads it, so that each finds the other's caches ready.
fn library(history: &History<'_>) -> Result<Library> {
    Library::read(history.codebase, &|_| true)
}

fn engine_for<'h>(
    history: &'h History<'h>,
    mut library: Library,
    is_wanted: &dyn Fn(&Document, &Mention) -> bool,
) -> Engine<'h> {
    for document in &mut library.documents {
        let mentions = std::mem::take(&mut document.mentions).into_iter();
        document.mentions = mentions.filter(|mention| is_wanted(document, mention)).collect();
    }
    Engine::new(history, Some(library), "audit")
}

fn quoted(engine: &Engine<'_>, findings: &[Finding]) -> Vec<StaleLine> {
    if findings.is_empty() {
        return Vec::new();
    }
    let disclosure = Disclosure::local(&engine.history.codebase.workdir);
    let documents: HashMap<&str, &Document> =
        engine.documents().iter().map(|document| (document.path.as_str(), document)).collect();
    let mut stale = Vec::new();
    for in_document in findings.chunk_by(|one, other| one.path == other.path) {
        let path = in_document[0].path.as_str();
        let text = disclosure.text(path, engine.text_of(documents[path]).as_bytes());
        let lines: Vec<&str> = text.iter().flat_map(|text| text.lines()).collect();
        stale.extend(in_document.iter().map(|finding| {
            StaleLine {
                path: path.into(),
                line: finding.line,
                name: finding.text.clone(),
                text: lines
                    .get(finding.line - 1)
                    .map(|line| around(line, finding.column))
                    .unwrap_or_default(),
                now: finding.sentence(),
                cause: finding.cause(),
            }
        }));
    }
    stale
}

fn around(line: &str, column: usize) -> String {
    let start = line.char_indices().nth(column.saturating_sub(LINE_CHARS / 2));
    match start {
        Some((start @ 1.., _)) if line.len() > LINE_CHARS => {
            format!("…{}", excerpt(&line[start..], LINE_CHARS))
        }
        _ => excerpt(line, LINE_CHARS),
    }
}
