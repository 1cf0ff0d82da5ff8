//! `strata selftest`

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use strata_core::error::{Error, Result};
use strata_core::model::prose::{count, excerpt};
use strata_core::selftest::{
    Named, Question, paper, read_answers, read_questions, write_questions,
};
use strata_ops::selftest::{self, Agent, Candidate, Report};

use crate::cli::options::read_text;
use crate::cli::render::terminal::{BAD, BOLD, DIM, GOOD, Printout, progress};
use crate::cli::{Outcome, Session};

const MAX_FILE_BYTES: usize = 4 << 20;

/// Examine the store, or an agent that uses it, and exit 1 unless every answer passes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  strata selftest --agent 'claude -p'\n  \
    strata selftest --generate > exam.yaml\n  strata selftest --questions exam.yaml")]
pub struct Args {
    /// The exam, as a YAML list; with --generate, a new file to write it to
    #[arg(long, value_name = "FILE")]
    questions: Option<PathBuf>,
    /// A built-in exam on the example store
    #[arg(long, value_enum, default_value = "standard", conflicts_with_all = ["questions", "generate"])]
    set: Set,
    /// A shell command to examine: started for each question, with a prompt on stdin
    #[arg(long, value_name = "CMD", group = "mode")]
    agent: Option<String>,
    /// Grade the answers in this file, or on stdin with `-`
    #[arg(long, value_name = "FILE", group = "mode")]
    answers: Option<PathBuf>,
    /// Print the questions and the instructions, without the key
    #[arg(long, group = "mode")]
    paper: bool,
    /// Write an exam from this store
    #[arg(long, group = "mode")]
    generate: bool,
    /// Tell the agent to remember something: it must ask for the scope, and write nothing
    #[arg(long, requires = "agent", conflicts_with_all = ["questions", "set", "answers", "paper", "generate"])]
    probe: bool,
    /// How long the agent has for each question
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Set {
    Standard,
    Mini,
    Hard,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        if self.generate {
            return generate(session, self.questions.as_deref());
        }
        let context = session.context()?;
        let questions = self.questions(session)?;
        if self.paper {
            let asks: Vec<_> = questions.iter().map(|question| question.ask.as_str()).collect();
            let text = paper::paper(asks.iter().copied(), context.today);
            return session.report(&json!({"paper": text, "asks": asks}), |page, _| {
                _ = page.block("", &text)
            });
        }
        let report = match self.candidate(session, &questions)? {
            Candidate::Agent(agent) if self.probe => selftest::probe(&context, &agent)?,
            candidate => selftest::sit(&context, &questions, &candidate, |number| {
                if self.agent.is_some() && std::io::stderr().is_terminal() {
                    progress(format!("Question {number} of {}", questions.len()));
                }
            })?,
        };
        session.report(&report, render)?;
        Ok(Outcome::found_if(report.passed < report.total))
    }

    fn questions(&self, session: &Session) -> Result<Vec<Question>> {
        if let Some(file) = &self.questions {
            return read_questions(
                &file.to_string_lossy(),
                &read_text(session, file, MAX_FILE_BYTES)?,
            );
        }
        let text = match self.set {
            Set::Standard => include_str!("../../../selftest/standard.yaml"),
            Set::Mini => include_str!("../../../selftest/mini.yaml"),
            Set::Hard => include_str!("../../../selftest/hard.yaml"),
        };
        read_questions("the built-in exam", text)
    }

    fn candidate(&self, session: &Session, questions: &[Question]) -> Result<Candidate> {
        if let Some(file) = &self.answers {
            let text = read_text(session, file, MAX_FILE_BYTES)?;
            return read_answers(&file.to_string_lossy(), &text, questions).map(Candidate::Answers);
        }
        let agent = |command| Agent {
            command,
            dir: session.dir.clone(),
            timeout: Duration::from_secs(self.timeout),
        };
        Ok(self.agent.clone().map(agent).map_or(Candidate::BuiltIn, Candidate::Agent))
    }
}

fn generate(session: &Session, file: Option<&Path>) -> Result<Outcome> {
    let questions = selftest::generate(&session.context()?)?;
    let yaml = write_questions(&questions);
    let file = file.filter(|_| !session.dry_run);
    if let Some(file) = file {
        let written = File::create_new(session.dir.join(file))
            .and_then(|mut new| new.write_all(yaml.as_bytes()));
        written.map_err(|cause| {
            Error::io("write", file, cause).help("name a new file in a folder that exists")
        })?;
    }
    session.report(&json!({"questions": questions}), |page, _| {
        match file {
            Some(file) => page.line(format!(
                "Wrote {} to {}.",
                count(questions.len(), "question"),
                file.display()
            )),
            None => page.block("", &yaml),
        };
    })
}

fn render(page: &mut Printout, report: &Report) {
    for marked in &report.results {
        let (style, mark) = if marked.passed { (GOOD, "pass") } else { (BAD, "FAIL") };
        page.put(style, mark)
            .put(DIM, format!("  {:<13}  ", marked.kind.name()))
            .line(excerpt(&marked.ask, 200));
        if !marked.passed {
            page.line(format!("      {}", marked.why));
            if let Some(answer) = &marked.answer {
                page.put(DIM, format!("      said: {}", excerpt(&answer.answer, 160))).end();
            }
        }
    }
    page.end().put(BOLD, format!("{}/{} passed", report.passed, report.total)).end();
    page.notes(&report.notes);
}
