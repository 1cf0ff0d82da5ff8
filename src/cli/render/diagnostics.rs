//! Lint's findings for a person: the line and the remedy, with floods summed up.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};
use strata_core::lint::Diagnostic;
use strata_core::model::prose::{count, excerpt, printable, some_of};
use strata_core::model::{Level, Rule};
use strata_ops::checking::lint::Linted;

use super::terminal::{BAD, BOLD, DOUBT, GOOD, PLAIN, Printout};

/// When one rule has more findings than this, only the first few are shown.
const FLOOD: usize = 10;
const SHOWN_OF_A_FLOOD: usize = 3;

pub fn render(page: &mut Printout, linted: &Linted, all: bool) {
    let mut by_rule: BTreeMap<(std::cmp::Reverse<Level>, Rule), Vec<&Diagnostic>> = BTreeMap::new();
    for diagnostic in &linted.diagnostics {
        // Errors are printed last, because the end of the output is what a person sees first.
        by_rule
            .entry((std::cmp::Reverse(diagnostic.severity), diagnostic.rule))
            .or_default()
            .push(diagnostic);
    }
    for ((_, rule), found) in by_rule {
        let (shown, rest) = found.split_at(if all || found.len() <= FLOOD {
            found.len()
        } else {
            SHOWN_OF_A_FLOOD
        });
        shown.iter().for_each(|diagnostic| render_one(page, diagnostic));
        if !rest.is_empty() {
            sum_up(page, rule, rest);
        }
    }
    let (errors, warnings) = (linted.count(Level::Error), linted.count(Level::Warn));
    page.put(PLAIN, format!("Checked {}: ", count(linted.entries, "entry")));
    match errors + warnings {
        0 => page.put(GOOD, "no problems."),
        _ => page.put(
            if errors > 0 { BAD } else { DOUBT },
            format!("{}, {}.", count(errors, "error"), count(warnings, "warning")),
        ),
    };
    match linted.diagnostics.iter().filter(|diagnostic| diagnostic.fixable).count() {
        0 => page.end(),
        fixable => page.line(format!(" `strata lint --fix` mends {fixable}.")),
    };
}

fn render_one(page: &mut Printout, diagnostic: &Diagnostic) {
    let style = if diagnostic.severity == Level::Error { BAD } else { DOUBT };
    page.put(style.bold(), format!("{}[{}]", diagnostic.severity.name(), diagnostic.rule.name()));
    page.put(BOLD, format!(": {}", excerpt(&diagnostic.message, 400))).end();
    let mut drawn = String::new();
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
        .with_context_lines(0)
        .with_wrap_lines(false);
    // Miette's own headline has no room for the rule, so its first line is dropped for the one above.
    if handler.render_report(&mut drawn, &Drawing::of(diagnostic)).is_ok() {
        page.styled(drawn.trim_start_matches('\n').split_once('\n').map_or("", |(_, rest)| rest))
            .end();
    }
}

fn sum_up(page: &mut Printout, rule: Rule, rest: &[&Diagnostic]) {
    let mut messages: BTreeMap<&str, usize> = BTreeMap::new();
    rest.iter().for_each(|diagnostic| *messages.entry(&diagnostic.message).or_default() += 1);
    let files: Vec<_> =
        rest.chunk_by(|a, b| a.path == b.path).map(|found| &found[0].path).collect();
    page.put(BOLD, format!("… and {} more of {}", rest.len(), rule.name()));
    page.line(format!(", in {}: {}", count(files.len(), "file"), some_of(&files, 3)));
    if messages.len() <= FLOOD / 2 {
        for (message, times) in messages {
            page.line(format!("  {times} × {}", excerpt(message, 200)));
        }
    }
    let setting = format!(r#"[lint] {} = "warn" or "off" in strata.toml"#, rule.name());
    page.line(format!("  `--all` shows each. To change the rule's level: {setting}")).end();
}

/// One line of a file, with its line number, for miette to draw.
#[derive(Debug)]
struct Drawing<'d> {
    diagnostic: &'d Diagnostic,
    line: String,
    fault: SourceSpan,
}

impl<'d> Drawing<'d> {
    fn of(diagnostic: &'d Diagnostic) -> Self {
        let [before, fault, after] = diagnostic.snippet.each_ref().map(|part| printable(part));
        Self {
            diagnostic,
            fault: (before.len(), fault.len()).into(),
            line: format!("{before}{fault}{after} "),
        }
    }
}

impl Display for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.diagnostic.rule.name())
    }
}

impl std::error::Error for Drawing<'_> {}

impl miette::Diagnostic for Drawing<'_> {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(excerpt(&self.diagnostic.help, 600)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new([LabeledSpan::new_primary_with_span(None, self.fault)].into_iter()))
    }
}

impl SourceCode for Drawing<'_> {
    fn read_span(
        &self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let Diagnostic { path, line, column, .. } = self.diagnostic;
        let whole = (0, self.line.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            excerpt(path, 400),
            self.line.as_bytes(),
            whole,
            line - 1,
            column - 1,
            1,
        )))
    }
}
