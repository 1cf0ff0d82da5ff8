//! `lint`: every fault with its line, and the fixes that change no meaning.

use rayon::prelude::*;
use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::lint::{self, Diagnostic, Finding, Fix};
use strata_core::model::{Id, Key, Level, Rule, Status};
use strata_core::syntax::{Editor, text_of};

use crate::common::focus::Focus;
use crate::store::Project;
use crate::{Context, Stamping, View, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Linted {
    pub entries: usize,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fixed {
    pub fixed: Vec<Id>,
}

impl Linted {
    pub fn count(&self, severity: Level) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

pub fn lint(view: &View, focus: &Focus) -> Linted {
    let mut diagnostics = diagnose(view, &findings(view, focus));
    for path in view
        .unreachable
        .iter()
        .filter(|path| focus.includes(path) && view.config.level(Rule::Unreachable) != Level::Off)
    {
        let Error { message, help } = if *path == view.config.store {
            Project::missing_store_error(&view.config)
        } else if view.project().is_pending_path(path) {
            Error::new(
                "this judgment is damaged, so it is not read, and its entry may be flagged again",
            )
            .help("restore the file from Git, or delete it and judge the entry again")
        } else {
            Error::new("this link leaves the project or leads nowhere, so it is not read")
                .help("move what it points to into the store, or mount that store as a scope")
        };
        let help = help.unwrap_or_default();
        diagnostics.push(Diagnostic::of_path(Rule::Unreachable, &view.config, path, message, help));
    }
    Linted {
        entries: view.corpus.own().filter(|ix| focus.includes(&view.corpus[*ix].path)).count(),
        diagnostics,
    }
}

pub fn findings(view: &View, focus: &Focus) -> Vec<Finding> {
    let mut findings = lint::check(&view.corpus, &view.flags, &view.config);
    findings.retain(|finding| focus.includes(&view.corpus[finding.entry].path));
    findings
}

/// Gives each finding its line and column. Only the files that have findings are read again.
pub fn diagnose(view: &View, findings: &[Finding]) -> Vec<Diagnostic> {
    let of_one_file = |findings: &[Finding]| {
        let (ix, bytes) = (findings[0].entry, view.bytes(findings[0].entry).unwrap_or_default());
        lint::locate(findings, &view.corpus[ix].path, &text_of(&bytes), &view.config)
    };
    let findings = super::attachments::without_links_to_files(view, findings);
    findings.par_chunk_by(|a, b| a.entry == b.entry).flat_map_iter(of_one_file).collect()
}

/// Applies the fixes that change no meaning.
pub fn fix(context: &Context, focus: &Focus) -> Result<Written<Fixed>> {
    context.write(Stamping::All, |draft| {
        let mut fixes = foldhash::HashMap::<Ix, Vec<Fix>>::default();
        for Finding { entry, fix, .. } in findings(draft.view(), focus) {
            fix.into_iter().for_each(|fix| fixes.entry(entry).or_default().push(fix));
        }
        let fixable = draft.view().by_id(fixes.keys().copied());
        let fixed = draft.edit_each(&fixable, |view, ix, editor| {
            fixes[&ix].iter().try_for_each(|fix| apply_fix(view, ix, fix, editor))
        });
        Ok(Fixed { fixed })
    })
}

pub fn apply_fix(view: &View, ix: Ix, fix: &Fix, editor: &mut Editor<'_>) -> Result<()> {
    match fix {
        Fix::MarkSuccessor(old) => editor.add_ids(Key::Supersedes, std::slice::from_ref(old)),
        Fix::MarkSuperseded(successors) => editor
            .set_status(Status::Superseded)
            .and_then(|()| editor.add_ids(Key::SupersededBy, successors)),
        Fix::DropRepeatedPremises => {
            let mut seen = foldhash::HashSet::default();
            let is_first = |id: &Id| {
                seen.insert(view.corpus.resolve(ix, id).map_err(|_| id.clone())).then(|| id.clone())
            };
            editor.map_ids(Key::DependsOn, is_first, &[])
        }
    }
}
