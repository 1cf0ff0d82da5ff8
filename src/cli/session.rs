//! What every command shares: the global options, and the way that results are given.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::model::prose::shell_word;
use strata_core::syntax::secret;
use strata_ops::{Context, View, Written};

use super::commands::trust::ask_for_trust;
use super::options::parse_date;
use super::render::json::EscapingControls;
use super::render::terminal::{self, Printout};

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Session {
    /// Run as if started in this folder
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        default_value = ".",
        hide_default_value = true
    )]
    pub dir: PathBuf,
    /// Run in this mounted store, such as `fleet`, in place of the project's
    #[arg(long, global = true, value_name = "NAME")]
    pub scope: Option<String>,
    /// `json` works on every command; the others where a command says so
    #[arg(long, global = true, value_enum, default_value_t, hide_default_value = true)]
    pub format: Format,
    /// Take this as today's date
    #[arg(long, global = true, env = "STRATA_TODAY", hide_env_values = true, value_name = "DATE", value_parser = parse_date)]
    pub today: Option<Date>,
    /// Read the store as this commit has it, with no checkout
    #[arg(long, global = true, value_name = "REV", conflicts_with_all = ["dry_run", "scope"])]
    pub rev: Option<String>,
    /// Say what would be written, and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Log each step and its time to standard error; STRATA_LOG=LEVEL does the same
    #[arg(long, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
    Markdown,
    Dot,
    Mermaid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Fine,
    /// The command found something, such as a lint error. The exit status is 1.
    Found,
}

impl Outcome {
    pub fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Fine }
    }
}

impl Session {
    /// For a command whose formats are text and JSON.
    pub fn context(&self) -> Result<Context> {
        self.context_with(&[])
    }

    /// Checks the format before anything is done, so that a refusal changes nothing.
    pub fn context_with(&self, more_formats: &[Format]) -> Result<Context> {
        let context = self.context_without_warnings(more_formats)?;
        context.reach().faults().for_each(|fault| terminal::complain("warning", fault));
        Ok(context)
    }

    /// `context_with`, for a command that says for itself what cannot be read.
    pub fn context_without_warnings(&self, more_formats: &[Format]) -> Result<Context> {
        self.allow(more_formats)?;
        let mut here = match &self.rev {
            Some(rev) => Context::at(&self.dir, rev, self.today)?,
            None => Context { dry_run: self.dry_run, ..Context::open(&self.dir, self.today)? },
        };
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            here.ask_for_trust = Some(ask_for_trust);
        }
        match &self.scope {
            Some(scope) => here.in_scope(scope),
            None => Ok(here),
        }
    }

    /// For a command that is about the working tree alone.
    pub fn refuse_rev(&self) -> Result<()> {
        let refusal = |_| Err(Error::new("this command reads no commit").help("leave out `--rev`"));
        self.rev.as_ref().map_or(Ok(()), refusal)
    }

    pub fn allow(&self, more_formats: &[Format]) -> Result<()> {
        let allowed = [&[Format::Text, Format::Json], more_formats].concat();
        if allowed.contains(&self.format) {
            return Ok(());
        }
        let name = |format: &Format| format!("{format:?}").to_lowercase();
        Err(Error::new(format!("this command has no {} format", name(&self.format)))
            .help(format!("use {}", allowed.iter().map(name).collect::<Vec<_>>().join(" or "))))
    }

    /// Where a path that the user typed leads.
    pub fn absolute(&self, path: &std::path::Path) -> PathBuf {
        std::path::absolute(self.dir.join(path)).unwrap_or_else(|_| self.dir.join(path))
    }

    pub fn view(&self) -> Result<View> {
        self.context()?.view()
    }

    /// Prints a result as JSON, or as the text that `render` makes of it.
    pub fn report<T: Serialize>(
        &self,
        result: &T,
        render: impl FnOnce(&mut Printout, &T),
    ) -> Result<Outcome> {
        if self.format == Format::Json {
            let mut out = io::BufWriter::new(EscapingControls(io::stdout().lock()));
            let written = serde_json::to_writer_pretty(&mut out, result).map_err(io::Error::from);
            return finished(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()));
        }
        let mut page = Printout::with_program(self.program());
        render(&mut page, result);
        finished(page.print())
    }

    /// How a printed command must start, to run in the store that this one ran in.
    fn program(&self) -> String {
        let mut program = String::from("strata");
        if self.dir.as_os_str() != "." {
            program += &format!(" -C {}", shell_word(&self.dir.to_string_lossy()));
        }
        if let Some(scope) = &self.scope {
            program += &format!(" --scope {}", shell_word(scope));
        }
        program
    }

    /// Prints the result of a write, followed by the entries that it flagged and the files that it
    /// skipped.
    pub fn report_write<T: Serialize>(
        &self,
        written: &Written<T>,
        render: impl FnOnce(&mut Printout, &T),
    ) -> Result<Outcome> {
        written.skipped.iter().take(20).for_each(|skipped| terminal::complain("warning", skipped));
        let reported = self.report(written, |page, written| {
            render(page, &written.result);
            page.consequences(written);
        });
        // A failure to print is only a warning. The write is done, and exit status 2 would say that
        // it was not.
        reported.inspect_err(|error| terminal::complain("warning", error)).or(Ok(Outcome::Fine))
    }

    /// Text that is already in its format, such as Markdown or DOT. It is made to be handed on.
    pub fn print(&self, text: &str) -> Result<Outcome> {
        let text = secret::mask(text);
        finished(io::stdout().lock().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()))
    }
}

/// A closed pipe is not an error. It only means that a reader such as `head` has seen enough.
fn finished(written: io::Result<()>) -> Result<Outcome> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {cause}")))
        }
        _ => Ok(Outcome::Fine),
    }
}
