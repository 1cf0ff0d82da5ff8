//! The tools that keep the ledger. They record work and assert nothing, so they ask for no confirmation.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use strata_core::error::Result;
use strata_ops::ledger::attempt::{self, Ending, Retrieved, Task};
use strata_ops::ledger::session::judge;

use super::citation::cited;
use super::reading::max_budget;
use super::tool::{Call, Reply};

/// Begin a task whose success can be told: gives the briefing for it, and records what you were shown,
/// there and in each `search` until `finish_attempt`. Entries that are followed and help then rank higher.
#[derive(Deserialize, JsonSchema)]
pub struct StartAttempt {
    /// What you are about to do.
    task: String,
    /// The kind of work, such as `scripts`, `code-review` or `support`.
    skill: Option<String>,
}

/// Record how an attempt ended, and what you did. Report failures too: they are how bad advice is found.
#[derive(Deserialize, JsonSchema)]
pub struct FinishAttempt {
    /// The id that `start_attempt` gave.
    attempt: String,
    /// From 0, a failure, to 1, a success.
    outcome: f64,
    /// How sure the outcome is, from 0 to 1: 1 by default, and less where nothing checked it.
    confidence: Option<f64>,
    /// The script, diff or transcript itself, not an account of it. It stays on this machine.
    trace: Option<String>,
}

/// Say, once, which entries you acted on in an attempt. All others that you were shown count as ignored.
/// Judge by what you did, however the work turned out.
#[derive(Deserialize, JsonSchema)]
pub struct JudgeAttempt {
    /// The attempt's id, from `start_attempt` or from the start of this session.
    attempt: String,
    /// The `ref` of each entry whose advice you followed. It may be empty.
    followed: Vec<String>,
}

impl JudgeAttempt {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        Ok(Reply::of(judge(call.context, &self.attempt, &self.followed, call.agent)?))
    }
}

impl StartAttempt {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let view = call.context.view()?;
        let budget = Some(view.config.briefing.budget.min(max_budget(call)));
        let task = Task { text: self.task, skill: self.skill, budget };
        let started = attempt::start(call.context, &view, &task)?;
        call.client.has_read(started.retrieved.iter().map(|row| &row.summary.name));
        call.client.attempt = Some(started.attempt.clone());
        let row = |Retrieved { summary, rank, similarity }: &Retrieved| {
            let row = json!({"id": summary.id, "rank": rank, "similarity": similarity});
            cited(&view, &summary.name, row)
        };
        let retrieved: Vec<_> = started.retrieved.iter().map(row).collect();
        Ok(Reply::of(
            json!({"attempt": started.attempt, "briefing": started.briefing, "retrieved": retrieved}),
        ))
    }
}

impl FinishAttempt {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let ending = Ending {
            outcome: self.outcome.try_into()?,
            confidence: self.confidence.map(TryInto::try_into).transpose()?,
            trace: self.trace,
        };
        Ok(Reply::of(attempt::finish(call.context, &self.attempt, &ending)?))
    }
}
