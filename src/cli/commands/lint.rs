//! `strata lint`

use std::path::PathBuf;

use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, one_line};
use strata_core::model::{Level, Rule};
use strata_ops::audit::outdated_by_commit;
use strata_ops::checking::lint::{fix, lint};
use strata_ops::checking::staged::Staged;
use strata_ops::common::built_skills;
use strata_ops::common::focus::Focus;
use strata_ops::store::Project;

use crate::cli::render::terminal::{self, BOLD, DIM, Printout};
use crate::cli::render::{annotations, diagnostics};
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

/// Check every entry, and the edges between them
///
/// For CI there are `--format github` and `--format sarif`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  strata lint\n  strata lint knowledge/decisions --fix")]
pub struct Args {
    /// Report only on these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check what is about to be committed, and fail only on errors that it brings in
    #[arg(long, conflicts_with_all = ["fix", "rev"])]
    staged: bool,
    /// First make the fixes that change no meaning
    #[arg(long)]
    fix: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Show every diagnostic, where many of one rule are otherwise summed up
    #[arg(long)]
    all: bool,
    /// List the rules, and check nothing
    #[arg(long, conflicts_with_all = ["paths", "fix"])]
    rules: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        if self.rules {
            return list_rules(session);
        }
        let formats = [Format::Github, Format::Sarif];
        session.allow(&formats)?;
        let staged = self
            .staged
            .then(|| session.refuse_rev().and_then(|()| Staged::open(&session.dir, session.today)))
            .transpose()?;
        let context = match &staged {
            Some(staged) => staged.context.clone(),
            None => {
                // A missing store is one of the diagnostics, and is not said a second time here.
                let context = session.context_without_warnings(&formats)?;
                for fault in context.reach().faults_of_mounts() {
                    terminal::complain("warning", fault);
                }
                context
            }
        };
        let focus = Focus::new(&context, &session.dir, &self.paths)?;
        if self.fix {
            let written = fix(&context, &focus)?;
            written.skipped.iter().for_each(|skipped| terminal::complain("warning", skipped));
            let mut page = Printout::default();
            page.line(format!("Fixed {}.", count(written.result.fixed.len(), "entry")))
                .consequences(&written);
            page.print_aside();
        }
        let linted = match &staged {
            Some(staged) => staged.lint(&focus)?,
            None => {
                let view = context.view()?;
                let mut linted = lint(&view, &focus);
                linted.diagnostics.extend(built_skills::diagnostics(
                    &context.project,
                    &view,
                    &focus,
                ));
                linted
            }
        };
        let annotated = || annotations::of_lint(&linted, &context.project.prefix());
        match session.format {
            Format::Github => session.print(&annotations::github(&annotated())),
            Format::Sarif => {
                session.print(&annotations::sarif(&annotations::lint_rules(), &annotated()))
            }
            // A hook with nothing to say says nothing.
            Format::Text if self.staged && linted.diagnostics.is_empty() => Ok(Outcome::Fine),
            _ => {
                session.report(&linted, |page, linted| diagnostics::render(page, linted, self.all))
            }
        }?;
        if self.staged && session.format == Format::Text {
            warn_of_outdated_lines(&context.project);
        }
        Ok(Outcome::found_if(
            linted.count(Level::Error) > 0 || self.strict && linted.count(Level::Warn) > 0,
        ))
    }
}

/// This is only advice, so not even a failure to work it out stops the commit.
fn warn_of_outdated_lines(project: &Project) {
    const MAX_SHOWN: usize = 5;
    let findings = outdated_by_commit(project).unwrap_or_default();
    if findings.is_empty() {
        return;
    }
    let lines = findings.chunk_by(|a, b| (&a.path, a.line) == (&b.path, b.line)).count();
    let mut message = format!("this commit outdates {} of the docs", count(lines, "line"));
    for finding in findings.iter().take(MAX_SHOWN) {
        let place = format!("{}:{}", finding.path, finding.line);
        message += &format!("\n  {}", one_line(&format!("{place}: {}", finding.sentence())));
    }
    let help = match findings.iter().any(|finding| finding.fixable) {
        true => "`strata audit` shows every finding, and `--fix` writes the certain renames",
        false => "`strata audit` shows every finding",
    };
    terminal::complain("warning", &Error::new(message).help(help));
}

fn list_rules(session: &Session) -> Result<Outcome> {
    session.allow(&[])?;
    let row = |rule: &Rule| serde_json::json!({"rule": rule, "default": rule.default_level(), "doc": rule.doc()});
    session.report(
        &serde_json::json!({"rules": Rule::ALL.iter().map(row).collect::<Vec<_>>()}),
        |page, _| {
            for rule in Rule::ALL {
                page.put(BOLD, rule.name())
                    .put(DIM, format!(" ({})", rule.default_level().name()))
                    .end()
                    .block("  ", rule.doc());
            }
        },
    )
}
