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

/// Begin a task that can succeed or fail. Gives its briefing, and records what you are shown.
#[derive(Deserialize, JsonSchema)]
pub struct StartAttempt {
    task: String,
    /// The kind of work.
    skill: Option<String>,
}

/// Record how an attempt ended, failures too.
#[derive(Deserialize, JsonSchema)]
pub struct FinishAttempt {
    attempt: String,
    /// 0 (failed) to 1.
    outcome: f64,
    /// 0 to 1.
    confidence: Option<f64>,
    /// The script, diff or transcript itself.
    trace: Option<String>,
}

/// Say once which entries you acted on in an attempt, however it went.
#[derive(Deserialize, JsonSchema)]
pub struct JudgeAttempt {
    attempt: String,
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
