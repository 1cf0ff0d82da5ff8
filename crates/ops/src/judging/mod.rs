//! The one judge of `review`, `audit`, `suggest` and `dream`: who it is, and putting questions to it.

mod choice;
mod memory;

use std::collections::BTreeMap;

use serde_json::Value;
use strata_core::error::Error;
use strata_core::judge::{Answer, BYTES_PER_TOKEN, Prompt, Question};
use strata_core::model::prose::{count, excerpt};
use strata_core::syntax::secret;
pub use strata_models::chat::is_inside_a_model;
use strata_models::chat::{Chat, Failure, with_schema};

pub use self::choice::{Choice, DEFAULT_BUDGET, no_judge};
use self::memory::Memory;

/// After so many outages in a row, the judge is left alone until the next run.
const PATIENCE: usize = 3;
/// In a longer prompt a model takes less care over each question, and one failure costs more.
const MAX_BATCH: usize = 10;
const MAX_BATCH_BYTES: usize = 40_000;

pub struct Judge {
    chat: Chat,
    memory: Memory,
    /// In tokens.
    budget: usize,
    /// In a dry run nothing is sent.
    dry_run: bool,
    progress: fn(&str),
}

/// An answer, or why there is none.
pub type Reply<A> = Result<A, String>;

/// A prompt, and the questions in it. Each question is known by all the places where it was asked.
struct Batch<'q> {
    questions: Vec<(&'q Question, Vec<usize>)>,
    prompt: Prompt,
    tokens: usize,
}

impl Judge {
    /// What to call it in a record.
    pub fn name(&self) -> &str {
        self.chat.name()
    }

    /// Whether questions of so many bytes leave any of the budget.
    pub fn can_afford(&self, bytes: usize) -> bool {
        bytes / BYTES_PER_TOKEN <= self.budget
    }

    /// A reply to each question, and all that went wrong.
    pub fn ask<A: Answer>(&self, questions: &[Question]) -> (Vec<Reply<A>>, Vec<Error>) {
        let mut replies = BTreeMap::new();
        let problems = self.ask_each(questions, |nth, reply| drop(replies.insert(nth, reply)));
        (replies.into_values().collect(), problems)
    }

    /// Gives `take` the reply to each question as soon as there is one. Returns all that went wrong.
    pub fn ask_each<A: Answer>(
        &self,
        questions: &[Question],
        mut take: impl FnMut(usize, Reply<A>),
    ) -> Vec<Error> {
        let mut places: foldhash::HashMap<&Question, Vec<usize>> = Default::default();
        for (nth, question) in questions.iter().enumerate() {
            match self.memory.recall::<A>(question).and_then(|answer| read(&answer).ok()) {
                Some(answer) => take(nth, Ok(answer)),
                None => places.entry(question).or_default().push(nth),
            }
        }
        let remembered = questions.len() - places.values().map(Vec::len).sum::<usize>();
        let mut open: Vec<_> = places.into_iter().collect();
        open.sort_by_key(|(_, places)| places[0]);
        let (batches, unaffordable) = self.plan::<A>(&open);
        self.announce(&batches, remembered);

        let (mut problems, mut outages) = (Vec::new(), 0);
        for (number, batch) in (1..).zip(&batches) {
            let answers = if self.dry_run {
                batch.unanswered("it was not asked in a dry run")
            } else if outages == PATIENCE {
                batch.unanswered("it was not asked, since the judge had failed too often")
            } else {
                (self.progress)(&format!("Prompt {number} of {}…", batches.len()));
                let (answers, failure) = self.send::<A>(batch);
                let is_outage = matches!(failure, Some(Failure::Unavailable(_)));
                outages = if is_outage { outages + 1 } else { 0 };
                problems.extend(failure.map(|failure| problem(&failure, outages)));
                answers
            };
            for ((_, places), answer) in batch.questions.iter().zip(answers) {
                places.iter().for_each(|nth| take(*nth, answer.clone().and_then(|it| read(&it))));
            }
        }
        for nth in unaffordable.iter().flat_map(|(_, places)| places) {
            take(*nth, Err("it was not asked, since the budget was spent".into()));
        }
        if !unaffordable.is_empty() {
            let left = count(unaffordable.len(), "question");
            let message = format!("the budget of {} tokens leaves out {left}", self.budget);
            problems.push(Error::new(message).help("run this again to go on, or raise `--budget`"));
        }
        problems
    }

    /// The prompts that the budget allows, and the questions that it does not.
    fn plan<'q, 'o, A: Answer>(
        &self,
        mut open: &'o [(&'q Question, Vec<usize>)],
    ) -> (Vec<Batch<'q>>, &'o [(&'q Question, Vec<usize>)]) {
        let is_alone = A::IS_ASKED_ALONE && !self.chat.is_a_client();
        let (mut batches, mut left) = (Vec::new(), self.budget);
        while let Some((first, _)) = open.first() {
            let mut bytes = 0;
            let fits = |(question, _): &&(&Question, _)| {
                bytes += question.bytes();
                bytes <= MAX_BATCH_BYTES && first.can_share_a_prompt_with(question)
            };
            let most =
                if is_alone { 1 } else { open.iter().take(MAX_BATCH).take_while(fits).count() };
            let mut sizes =
                (1..=most.max(1)).rev().map(|size| Batch::new::<A>(&open[..size], is_alone));
            let Some(batch) = sizes.find(|batch| batch.tokens <= left) else { break };
            left -= batch.tokens;
            open = &open[batch.questions.len()..];
            batches.push(batch);
        }
        (batches, open)
    }

    fn announce(&self, batches: &[Batch<'_>], remembered: usize) {
        if remembered > 0 {
            let questions = count(remembered, "question");
            (self.progress)(&format!("{} has answered {questions} before.", self.name()));
        }
        if !batches.is_empty() {
            (self.progress)(&format!(
                "{} {} {} in {}: about {} tokens, of a budget of {}.",
                if self.dry_run { "Would ask" } else { "Asking" },
                self.name(),
                count(batches.iter().map(|batch| batch.questions.len()).sum(), "question"),
                count(batches.len(), "prompt"),
                batches.iter().map(|batch| batch.tokens).sum::<usize>(),
                self.budget,
            ));
        }
    }

    /// The answer to each question, and the last thing that went wrong. Only answers are remembered.
    fn send<A: Answer>(&self, batch: &Batch<'_>) -> (Vec<Reply<Value>>, Option<Failure>) {
        let mut reply: Value = match self.chat.ask(&batch.prompt.text, &batch.prompt.schema) {
            Ok(reply) => reply,
            Err(failure) => return (batch.unanswered(&failure.to_string()), Some(failure)),
        };
        secret::mask_json(&mut reply);
        let (mut answers, mut failure) = (Vec::new(), None);
        for (nth, (question, _)) in batch.questions.iter().enumerate() {
            let answer = batch.prompt.answer_to(nth, &reply);
            let answer = answer.ok_or("the model left a question out, or answered it twice".into());
            let answer = answer.and_then(|answer| read::<A>(answer).map(|_| answer.clone()));
            match &answer {
                Ok(answer) => self.memory.remember::<A>(question, answer),
                Err(nonsense) => failure = Some(Failure::Nonsense(nonsense.clone())),
            }
            answers.push(answer);
        }
        (answers, failure)
    }
}

impl<'q> Batch<'q> {
    fn new<A: Answer>(questions: &[(&'q Question, Vec<usize>)], is_alone: bool) -> Self {
        let prompt = if is_alone {
            Prompt::alone::<A>(questions[0].0)
        } else {
            Prompt::batch::<A>(&Vec::from_iter(questions.iter().map(|(question, _)| *question)))
        };
        let tokens = with_schema(&prompt.text, &prompt.schema).len().div_ceil(BYTES_PER_TOKEN);
        Self { questions: questions.to_vec(), prompt, tokens }
    }

    fn unanswered(&self, why: &str) -> Vec<Reply<Value>> {
        vec![Err(why.into()); self.questions.len()]
    }
}

fn read<A: Answer>(answer: &Value) -> Reply<A> {
    match A::deserialize(answer) {
        Ok(answer) if answer.is_complete() => Ok(answer),
        Ok(_) => Err("the model's answer gives no reason".into()),
        Err(error) => Err(format!(
            "the model's answer does not fit the schema: {}",
            excerpt(&error.to_string(), 200)
        )),
    }
}

fn problem(failure: &Failure, outages: usize) -> Error {
    Error::new(format!("the judge left something unanswered: {failure}")).help(match outages {
        PATIENCE => "it was asked no more; mend it, and run this again",
        _ => "nothing is kept of that, so the next run asks again",
    })
}
