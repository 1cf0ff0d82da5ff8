//! Builds text for a person to read. Control characters are removed from all that is added, so that
//! a user's text cannot drive the terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use strata_core::corpus::Validity;
use strata_core::error::Error;
use strata_core::model::prose::{count, printable, some_of};
use strata_core::model::{Id, Standing};
use strata_core::sweep::Cause;
use strata_core::sweep::caution::Caution;
use strata_ops::Claim;
use strata_ops::reviewing::queue::Premise;
use strata_ops::{Summary, Written};

use crate::cli::Outcome;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBT: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

#[derive(Default)]
pub struct Printout {
    text: String,
    /// What each command starts with, if not plain `strata`.
    program: Option<String>,
}

impl Printout {
    /// A page whose commands start with `program`, which has the options that lead to the right store.
    pub fn with_program(program: String) -> Self {
        Self { text: String::new(), program: Some(program) }
    }

    /// Adds text to the current line.
    pub fn put(&mut self, style: Style, text: impl Display) -> &mut Self {
        let mut text = text.to_string();
        let is_command = style == COMMAND && text.trim_start().starts_with("strata ");
        if is_command && let Some(program) = &self.program {
            text = text.replacen("strata", program, 1);
        }
        let text = printable(&text).replace(['\n', '\u{2028}', '\u{2029}'], " ");
        let _ = write!(self.text, "{style}{text}{style:#}");
        self
    }

    pub fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    pub fn line(&mut self, text: impl Display) -> &mut Self {
        self.put(PLAIN, text).end()
    }

    /// Adds several lines of a user's text, each one indented.
    pub fn block(&mut self, indent: &str, text: &str) -> &mut Self {
        text.lines().fold(self, |page, line| page.line(format!("{indent}{line}").trim_end()))
    }

    /// Text that another renderer has styled, from parts that were made harmless.
    pub fn styled(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    pub fn print(&self) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        out.write_all(self.text.as_bytes()).and_then(|()| out.flush())
    }

    /// Prints to standard error, which is for progress, prompts and warnings.
    pub fn print_aside(&self) {
        let _ = anstream::stderr().write_all(self.text.as_bytes());
    }

    pub fn standing(&mut self, standing: Standing) -> &mut Self {
        let style = match standing {
            Standing::Settled => GOOD,
            Standing::Assumed => PLAIN,
            _ => BAD,
        };
        self.put(PLAIN, " [").put(style, standing).put(PLAIN, "] ")
    }

    /// Adds an entry's id, standing and title, without ending the line.
    pub fn claim(&mut self, claim: &Claim) -> &mut Self {
        self.put(BOLD, &claim.id).standing(claim.standing).put(PLAIN, &claim.title);
        match claim.validity.caveat() {
            Some(caveat) => self.put(DOUBT, format!("  ({caveat})")),
            None => self,
        }
    }

    /// Adds an entry's id, standing, title and flag, and ends the line.
    pub fn flagged_claim(&mut self, claim: &Claim) -> &mut Self {
        self.claim(claim);
        if claim.needs_review {
            self.put(DOUBT, "  (needs review)");
        } else if !claim.cautions.is_empty() {
            self.put(DOUBT, format!("  (caution: {})", Caution::summary(&claim.cautions)));
        }
        self.end()
    }

    /// The lines that must follow an entry wherever it is shown.
    pub fn warnings(&mut self, indent: &str, entry: &Summary) -> &mut Self {
        let mut warn = |style, label: &str, text: String| {
            if !text.is_empty() {
                self.put(PLAIN, indent).put(style, label).line(format!(" {text}"));
            }
        };
        warn(DOUBT, "needs review:", Cause::summary(&entry.because));
        warn(DOUBT, "caution:", Caution::summary(&entry.cautions));
        warn(DOUBT, "conflicts with", some_of(&entry.conflicts_with, 5));
        warn(BAD, "replaced by", some_of(&entry.superseded_by, 5));
        match entry.validity {
            Validity::Current => warn(DOUBT, "current until", some_of(entry.valid_to, 1)),
            Validity::Upcoming => warn(DOUBT, "not true until", some_of(entry.valid_from, 1)),
            Validity::Unknown => {
                warn(BAD, "whether it holds cannot be read:", "`strata lint` says why".into());
            }
            Validity::Ended | Validity::Disproven => {}
        }
        self
    }

    /// What was left out, or read without its status.
    pub fn unread(&mut self, accounts: &[strata_core::unread::Unread]) -> &mut Self {
        if accounts.is_empty() {
            return self;
        }
        self.put(BOLD, "Not read, or read without a status").end();
        for account in accounts {
            let more = if account.count > account.examples.len() { ", …" } else { "" };
            self.put(PLAIN, format!("  {} ({})", account.reason, count(account.count, "file")));
            self.put(DIM, format!(": {}{more}", account.examples.join(", "))).end();
        }
        self.end()
    }

    /// A premise, what replaced it, and why.
    pub fn premise(&mut self, indent: &str, premise: &Premise) {
        let label = if premise.claim.standing.is_dead() { "was" } else { "now" };
        self.put(DIM, format!("{indent}  {label}  ")).claim(&premise.claim).end();
        for successor in &premise.replaced_by {
            self.put(DIM, format!("{indent}  now  ")).flagged_claim(successor);
        }
        if let Some(why) = &premise.why_buried {
            self.put(DIM, format!("{indent}  why  ")).line(why);
        }
    }

    /// Each cause, with the premise that it names and what replaced that.
    pub fn causes(&mut self, indent: &str, causes: &[Cause], premises: &[Premise]) -> &mut Self {
        const MAX_SHOWN: usize = 6;
        for cause in causes.iter().take(MAX_SHOWN) {
            self.put(PLAIN, indent).put(DOUBT, cause).end();
            let is_named = |premise: &&Premise| cause.premise.as_ref() == Some(&premise.claim.id);
            if let Some(premise) = premises.iter().find(is_named) {
                self.premise(indent, premise);
            }
        }
        if causes.len() > MAX_SHOWN {
            self.line(format!("{indent}and {}", count(causes.len() - MAX_SHOWN, "more cause")));
        }
        self
    }

    pub fn notes<'n>(&mut self, notes: impl IntoIterator<Item = &'n String>) -> &mut Self {
        for note in notes {
            self.put(DIM, "note: ").line(note);
        }
        self
    }

    /// A line such as `Stamped 2 entries: a, b`, unless there are none.
    pub fn counted(&mut self, style: Style, verb: &str, ids: &[Id], most: usize) {
        if !ids.is_empty() {
            self.put(style, format!("{verb} {}:", count(ids.len(), "entry")))
                .line(format!(" {}", some_of(ids, most)));
        }
    }

    pub fn consequences<T>(&mut self, written: &Written<T>) {
        self.notes(&written.notes);
        if !written.newly_flagged.is_empty() {
            self.put(
                DOUBT,
                format!("Flagged {} for review:", count(written.newly_flagged.len(), "entry")),
            );
            self.line(format!(" {}", some_of(&written.newly_flagged, 10)));
        }
        if !written.skipped.is_empty() {
            self.line(format!(
                "Skipped {} that could not be edited safely.",
                count(written.skipped.len(), "file")
            ));
        }
        if written.dry_run {
            let changed = if written.changed.is_empty() {
                "nothing".into()
            } else {
                some_of(&written.changed, 20)
            };
            self.put(BOLD, "Dry run:")
                .line(format!(" nothing was written. It would change {changed}."));
        }
    }

    pub fn dry_run(&mut self, is_dry: bool) {
        if is_dry {
            self.put(BOLD, "Dry run:").line(" nothing was written.");
        }
    }
}

/// Tells on standard error what a long run is doing.
pub fn progress(text: impl Display) {
    Printout::default().put(DIM, text).end().print_aside();
}

pub fn complain(level: &str, error: &Error) {
    let mut page = Printout::default();
    page.put(if level == "error" { BAD } else { DOUBT }.bold(), format!("{level}: "))
        .block("", &error.message);
    if let Some(help) = &error.help {
        page.put(COMMAND, " help: ").block("", help);
    }
    page.print_aside();
}

/// Tells of problems that stopped nothing else.
pub fn warn_of(level: &str, problems: &[Error]) -> Outcome {
    const MAX_SHOWN: usize = 10;
    problems.iter().take(MAX_SHOWN).for_each(|problem| complain(level, problem));
    if problems.len() > MAX_SHOWN {
        let more = count(problems.len() - MAX_SHOWN, "more problem");
        complain(level, &Error::new(more).help("`--format json` gives them all"));
    }
    Outcome::found_if(!problems.is_empty())
}
