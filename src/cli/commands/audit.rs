//! `strata audit`

use std::path::PathBuf;

use strata_code::detectors::DETECTORS;
use strata_core::error::Result;
use strata_core::judge::Verdict;
use strata_core::model::prose::{count, excerpt};
use strata_ops::audit::{Audit, Audited, CONTRADICTED, Contradiction, Finding, Suspect, audit};

use crate::cli::options::JudgeOptions;
use crate::cli::render::annotations::{self, Annotation, RuleDoc, Suggestion};
use crate::cli::render::terminal::{self, BAD, BOLD, COMMAND, DIM, DOUBT, GOOD, PLAIN, Printout};
use crate::cli::render::triage::render_lines;
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

/// More than this scrolls the most important ones off the screen.
const MAX_SHOWN: usize = 40;
/// The most characters that are shown of each line of a suspect.
const MAX_QUOTED: usize = 400;

/// Find the lines of your docs that the code has outdated; needs no set-up
///
/// It reports a path, heading, symbol, script, option or setting that existed when the line was
/// written and is now gone, a value that has changed, and a live document that relies on a superseded
/// one. To waive a finding, put `<!-- strata-ignore -->` on its line. For CI there are
/// `--format github` and `--format sarif`.
///
/// With `--since` it also ranks suspects, which are passages that the changes may have made false.
/// They are for you to read, and do not change the exit status. With `--judge` a model reads them,
/// and those that it finds false become findings.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("judged").arg("judge").requires("since"),
    after_help = "Examples:\n  strata audit\n  strata audit --fix\n  strata audit --since HEAD"
)]
pub struct Args {
    /// Check only the documents in these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Report only what the changes since this branch or commit brought, and their suspects
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// At most this many suspects
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    #[command(flatten)]
    judge: JudgeOptions,
    /// Write the new name wherever a rename is certain; a guess is never written
    #[arg(long)]
    fix: bool,
    /// Show every finding, where otherwise the first 40 are shown, and all of a suspect's hunks
    #[arg(long)]
    all: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[Format::Github, Format::Sarif])?;
        session.refuse_rev()?;
        let is_for_ci = matches!(session.format, Format::Github | Format::Sarif);
        let judge = self.judge.choice(session);
        let request = Audit {
            paths: self.paths,
            since: self.since,
            limit: if is_for_ci && judge.is_none() { 0 } else { self.limit },
            judge,
            fix: self.fix,
            dry_run: session.dry_run,
            today: session.today,
        };
        let audited = audit(&session.dir, &request)?;
        let annotated = || audited.findings.iter().map(annotation).collect::<Vec<_>>();
        match session.format {
            Format::Github => {
                let warnings = annotations::github_warnings(&audited.warnings);
                session.print(&(annotations::github(&annotated()) + &warnings))
            }
            Format::Sarif => session.print(&annotations::sarif(&rules(), &annotated())),
            _ => session.report(&audited, |page, audited| {
                let most = if self.all { usize::MAX } else { MAX_SHOWN };
                render_findings(page, &audited.findings, most);
                render_suspects(page, &audited.suspects, self.all);
                render_summary(page.unread(&audited.unread), audited);
                page.dry_run(request.fix && request.dry_run);
            }),
        }?;
        terminal::warn_of("warning", &audited.warnings);
        Ok(Outcome::found_if(!audited.findings.is_empty()))
    }
}

fn render_findings(page: &mut Printout, findings: &[Finding], most: usize) {
    let shown = &findings[..findings.len().min(most)];
    for in_document in shown.chunk_by(|one, other| one.path == other.path) {
        let audience = if in_document[0].for_agents { "  (agents read this)" } else { "" };
        page.put(BOLD, &in_document[0].path).put(DIM, audience).end();
        for (position, finding) in in_document.iter().enumerate() {
            page.put(DIM, format!("{:>6}  ", finding.line));
            if let Some(contradiction) = &finding.contradiction {
                render_contradiction(page, finding, contradiction);
                continue;
            }
            page.put(BAD, &finding.text);
            page.put(PLAIN, format!(" {}", finding.verb()));
            if let Some(now) = finding.new_text() {
                page.put(PLAIN, " ").put(GOOD, now);
            }
            page.end();
            // A run of findings from one commit names it once.
            if in_document.get(position + 1).is_none_or(|next| next.commit != finding.commit) {
                page.put(DIM, format!("          {}", finding.cause())).end();
            }
        }
        page.end();
    }
    if shown.len() < findings.len() {
        let more = count(findings.len() - shown.len(), "more finding");
        page.put(PLAIN, format!("{more}: ")).put(COMMAND, "strata audit --all").end().end();
    }
}

fn render_contradiction(page: &mut Printout, finding: &Finding, contradiction: &Contradiction) {
    page.put(BAD, "contradicted: ").line(&contradiction.why);
    for (label, text) in
        [("says   ", Some(&finding.text)), ("suggest", contradiction.wording.as_ref())]
    {
        for line in text.iter().flat_map(|text| text.lines()) {
            page.put(DIM, format!("        {label} > ")).line(excerpt(line, MAX_QUOTED));
        }
    }
    for evidence in &contradiction.evidence {
        page.put(DIM, format!("    {}, {}", evidence.path, finding.cause())).end();
        render_lines(page, &evidence.diff, true);
    }
}

fn is_judged_to_hold(suspect: &Suspect) -> bool {
    suspect.judge.as_ref().is_some_and(|opinion| opinion.verdict == Verdict::Holds)
}

/// Each passage with its best hunk, or with all of them. A hunk is shown only once.
fn render_suspects(page: &mut Printout, suspects: &[Suspect], shows_all: bool) {
    let mut shown = Vec::new();
    for suspect in suspects.iter().filter(|suspect| shows_all || !is_judged_to_hold(suspect)) {
        page.put(BOLD, format!("{}:{}", suspect.path, suspect.line));
        page.put(DOUBT, "  may no longer hold").end();
        for line in suspect.text.lines() {
            page.put(DIM, "  > ").line(excerpt(line, MAX_QUOTED));
        }
        if let Some(opinion) = &suspect.judge {
            let verdict = if is_judged_to_hold(suspect) { "says it holds" } else { "is unsure" };
            page.put(DIM, format!("    the judge {verdict}: ")).line(&opinion.why);
        }
        let commit = suspect.cause();
        for evidence in suspect.evidence.iter().take(if shows_all { usize::MAX } else { 1 }) {
            if shown.contains(&evidence) {
                page.put(DIM, format!("    {}, as above", evidence.path)).end();
            } else {
                page.put(DIM, format!("    {}, {commit}", evidence.path)).end();
                // It is short already.
                render_lines(page, &evidence.diff, true);
                shown.push(evidence);
            }
        }
        page.end();
    }
}

fn render_summary(page: &mut Printout, audited: &Audited) {
    for finding in &audited.fixed {
        let now = finding.new_text().unwrap_or_default();
        page.line(format!(
            "Fixed {}:{}: {} is now {now}",
            finding.path, finding.line, finding.text
        ));
    }
    page.notes(&audited.notes);
    let checked = count(audited.documents, "document");
    let affected = audited.findings.chunk_by(|one, other| one.path == other.path).count();
    match audited.findings.len() {
        0 => page.put(GOOD, format!("No findings in {checked}.")),
        found => page.put(BOLD, format!("{} in {affected} of {checked}.", count(found, "finding"))),
    };
    if audited.older > 0 {
        page.put(PLAIN, format!(" Left out {}.", count(audited.older, "older finding")));
    }
    let cleared = audited.suspects.iter().filter(|suspect| is_judged_to_hold(suspect)).count();
    if cleared > 0 {
        page.put(PLAIN, format!(" The judge cleared {}.", count(cleared, "suspect")));
    }
    if let unread @ 1.. = audited.suspects.len() - cleared {
        page.put(DOUBT, format!(" {} to read.", count(unread, "suspect")));
    }
    page.end();
    let fixable = audited.findings.iter().filter(|finding| finding.fixable).count();
    if fixable > 0 {
        page.put(COMMAND, "strata audit --fix")
            .line(format!(" applies {}.", count(fixable, "rename")));
    }
}

fn rules() -> Vec<RuleDoc> {
    let doc = "A passage that a judge found false, given a change to the code.";
    DETECTORS
        .iter()
        .map(|detector| RuleDoc { name: detector.kind(), doc: detector.summary(), level: "error" })
        .chain([RuleDoc { name: CONTRADICTED, doc, level: "error" }])
        .collect()
}

fn annotation(finding: &Finding) -> Annotation {
    let help = match finding.fixable {
        true => "run `strata audit --fix`",
        false => "update the text, or waive it with `<!-- strata-ignore -->` on this line",
    };
    let mut message = format!("{} ({})", finding.sentence(), finding.cause());
    let mut suggestion = None;
    if let Some(Contradiction { end_line, why, evidence, wording }) = &finding.contradiction {
        message = format!("{why} ({})", finding.cause());
        message.extend(evidence.iter().map(|it| format!("\n{}\n{}", it.path, it.diff.trim_end())));
        suggestion = wording.clone().map(|text| Suggestion { end_line: *end_line, text });
    }
    Annotation {
        rule: finding.kind,
        level: "error",
        path: finding.path.clone(),
        line: finding.line,
        column: finding.column,
        width: finding.text.lines().next().unwrap_or_default().chars().count(),
        message: format!("{message}\nhelp: {help}"),
        suggestion,
    }
}
