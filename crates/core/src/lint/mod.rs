//! Finds what is wrong with a store. Faults within one file are found by `syntax`, and those
//! between files are found here.

pub mod commit;
mod cycles;
mod diagnostic;
pub mod hand_edits;
mod identity;
mod references;
mod standing;
mod supersession;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use diagnostic::{Diagnostic, locate};
use rayon::prelude::*;

use crate::corpus::{Corpus, Ix};
use crate::model::{Config, Id, Key, Level, Rule};
use crate::sweep::Flags;

/// A fault, and enough to find its line once its file is read again. Entries keep no spans, so
/// that a clean store pays nothing for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub entry: Ix,
    pub rule: Rule,
    pub place: Place,
    pub message: String,
    pub help: String,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Span(Range<usize>),
    Value(Key),
    /// The last mention of an id under a key.
    Reference(Key, Id),
    Link(Id),
}

/// A repair that is safe to make unasked, because it changes nothing that the store means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    DropRepeatedPremises,
    /// Write down a burial that the entry's file does not yet show.
    MarkSuperseded(Vec<Id>),
    MarkSuccessor(Id),
}

/// Every finding in the project's own entries whose rule is not off, in the order of the entries.
pub fn check(corpus: &Corpus, flags: &Flags, config: &Config) -> Vec<Finding> {
    let checks: [&(dyn Fn(&mut Report<'_>) + Sync); 6] = [
        &faults,
        &identity::check,
        &references::check,
        &cycles::check,
        &supersession::check,
        &|report| standing::check(report, flags),
    ];
    let findings_of = checks.par_iter().flat_map_iter(|check| {
        let mut report = Report { corpus, findings: Vec::new() };
        check(&mut report);
        report.findings
    });
    let mut findings: Vec<_> = findings_of.collect();
    findings
        .retain(|finding| config.level(finding.rule) != Level::Off && corpus.is_own(finding.entry));
    findings.sort_by_key(|finding| finding.entry);
    findings
}

/// What was wrong with each file as it was read.
fn faults(report: &mut Report<'_>) {
    let corpus = report.corpus;
    for ix in corpus.own() {
        for fault in &corpus[ix].faults {
            report.add(
                ix,
                fault.rule,
                Place::Span(fault.span.clone()),
                &fault.message,
                &fault.help,
            );
        }
    }
}

struct Report<'c> {
    corpus: &'c Corpus,
    findings: Vec<Finding>,
}

impl Report<'_> {
    fn add(
        &mut self,
        entry: Ix,
        rule: Rule,
        place: Place,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Finding {
        self.findings.push_mut(Finding {
            entry,
            rule,
            place,
            message: message.into(),
            help: help.into(),
            fix: None,
        })
    }
}
