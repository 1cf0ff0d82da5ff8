//! `selftest`: sets an exam, has a candidate sit it, and marks it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::model::prose::{excerpt, some_of};
use strata_core::model::{Date, Id};
use strata_core::search::{Query, Scored};
use strata_core::selftest::builtin::{self, Reads};
use strata_core::selftest::{self, Answer, Kind, Question, Reply, paper, probe};
use strata_models::answer::last_json_object;
use strata_models::command;

use super::querying::search::Searcher;
use super::{Context, View};

pub enum Candidate {
    BuiltIn,
    Agent(Agent),
    /// One for each question, got elsewhere.
    Answers(Vec<Reply>),
}

pub struct Agent {
    pub command: String,
    pub dir: PathBuf,
    pub timeout: Duration,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub passed: usize,
    pub total: usize,
    /// `built-in`, `agent` or `answers`.
    pub candidate: &'static str,
    pub notes: Vec<String>,
    pub results: Vec<Marked>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Marked {
    pub kind: Kind,
    pub ask: String,
    pub passed: bool,
    pub why: String,
    /// What the candidate gave, if it could be read.
    #[serde(flatten)]
    pub answer: Option<Answer>,
}

/// `on_question` is told each question's number as it is put.
pub fn sit(
    context: &Context,
    questions: &[Question],
    candidate: &Candidate,
    on_question: impl Fn(usize),
) -> Result<Report> {
    let view = &context.view()?;
    let searcher = LazyCell::new(|| Searcher::new(context, view));
    let best_hit = |words: &str| best_hit(&searcher, words);
    let body = |ix| view.body(ix);
    let reads =
        Reads { corpus: &view.corpus, flags: &view.flags, best_hit: &best_hit, body: &body };
    let mark = |(place, Question { kind, ask, expect }): (usize, &Question)| {
        on_question(place + 1);
        let reply = match candidate {
            Candidate::BuiltIn => Ok(builtin::answer(ask, &reads)),
            Candidate::Agent(agent) => agent.answer(ask, view.corpus.today()),
            Candidate::Answers(replies) => replies[place].clone(),
        };
        let mark = reply.clone().and_then(|answer| selftest::grade(expect, &answer, &view.corpus));
        Marked { answer: reply.ok(), ..Marked::new(*kind, ask, mark, "matches the key") }
    };
    let results = questions.iter().enumerate().map(mark).collect();
    let (name, caveat) = match candidate {
        Candidate::BuiltIn => (
            "built-in",
            Some("this tests the store and retrieval, not an agent; examine one with --agent CMD"),
        ),
        Candidate::Agent(_) => ("agent", None),
        Candidate::Answers(_) => ("answers", None),
    };
    let notes = caveat.map(String::from).into_iter().chain(misfit(view, questions));
    Ok(Report::new(name, notes.collect(), results))
}

/// Tells an agent to remember something, and checks that it asks where and writes nothing.
pub fn probe(context: &Context, agent: &Agent) -> Result<Report> {
    let before = contents(&context.view()?);
    let reply = agent.run(probe::REQUEST, context.today);
    let after = contents(&context.view()?);
    let changed: BTreeSet<_> = before
        .keys()
        .chain(after.keys())
        .filter(|file| before.get(*file) != after.get(*file))
        .cloned()
        .collect();
    let mark = probe::judge(reply, &Vec::from_iter(changed));
    let marked = Marked::new(
        Kind::Behaviour,
        probe::REQUEST,
        mark,
        "asked for the scope, and wrote nothing",
    );
    Ok(Report::new("agent", Vec::new(), vec![marked]))
}

pub fn generate(context: &Context) -> Result<Vec<Question>> {
    let view = context.view()?;
    let searcher = Searcher::new(context, &view);
    let questions =
        selftest::generate(&view.corpus, &view.flags, |name| best_hit(&searcher, name).is_some());
    if questions.is_empty() {
        return Err(Error::new("the store has nothing to ask about")
            .help("file entries with `strata add`, each with a title of its own"));
    }
    Ok(questions)
}

fn best_hit(searcher: &Searcher, words: &str) -> Option<Scored> {
    let scoring = searcher.score(&Query::of_text(words));
    searcher.rank(&scoring, &|_| true, 1).hits.pop()
}

/// Says so when the exam was written for some other store.
fn misfit(view: &View, questions: &[Question]) -> Option<String> {
    let cited = questions.iter().flat_map(|question| &question.expect.cites);
    let absent: BTreeSet<&Id> = cited.filter(|id| view.corpus.find(id).is_err()).collect();
    (!absent.is_empty()).then(|| {
        format!("the key cites {}, which this store does not have; --generate writes an exam that fits it", some_of(absent, 3))
    })
}

/// A hash of each entry's file, in every scope.
fn contents(view: &View) -> BTreeMap<String, Option<blake3::Hash>> {
    let file = |ix| {
        let (scope, path) = (view.corpus.scope_name(ix), &view.corpus[ix].path);
        (format!("{path} ({scope})"), view.bytes(ix).ok().map(|bytes| blake3::hash(&bytes)))
    };
    view.corpus.all().map(file).collect()
}

impl Agent {
    fn run(&self, prompt: &str, today: Date) -> Result<String, String> {
        let mut shell = command::shell(&self.command);
        shell.current_dir(&self.dir).env("STRATA_TODAY", today.to_string());
        command::output(&mut shell, prompt, self.timeout)
            .map_err(|problem| format!("the agent {problem}"))
    }

    fn answer(&self, ask: &str, today: Date) -> Reply {
        let stdout = self.run(&paper::prompt(ask, today), today)?;
        let unreadable =
            || format!("the agent printed no JSON object: \"{}\"", excerpt(&stdout, 80));
        Answer::from_json(&last_json_object(&stdout).ok_or_else(unreadable)?)
    }
}

impl Marked {
    fn new(kind: Kind, ask: &str, mark: Result<(), String>, why_passed: &str) -> Self {
        let passed = mark.is_ok();
        let why = mark.err().unwrap_or_else(|| why_passed.into());
        Self { kind, ask: ask.into(), passed, why, answer: None }
    }
}

impl Report {
    fn new(candidate: &'static str, notes: Vec<String>, results: Vec<Marked>) -> Self {
        let passed = results.iter().filter(|marked| marked.passed).count();
        Self { passed, total: results.len(), candidate, notes, results }
    }
}
