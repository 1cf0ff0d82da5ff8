//! What becomes of a proposal: a person answers a form, the agent calls `confirm`, or nobody is
//! there and it goes to the inbox.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::ScopeName;
use strata_core::model::prose::excerpt;
use strata_ops::common::grounds::Readings;
use strata_ops::proposals::inbox::Inbox;
use strata_ops::proposals::{Choice, Proposal};
use strata_ops::{Context, Written};

use super::elicitation::{self, Answer};
use super::tool::{Call, Client, Reply};

/// Give the user's answer to a proposal that you showed them, with any suggested premises and anchors that
/// apply.
#[derive(Deserialize, JsonSchema)]
pub struct Confirm {
    token: String,
    /// `yes` (default), `no` or `nobody_to_ask`.
    #[schemars(with = "Option<String>")]
    answer: Option<RelayedAnswer>,
    scope: Option<String>,
    depends_on: Option<Vec<String>>,
    anchors: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RelayedAnswer {
    Yes,
    No,
    NobodyToAsk,
}

impl Confirm {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let Client { proposed: tokens, readings, .. } = &mut *call.client;
        let result = match self.answer.unwrap_or(RelayedAnswer::Yes) {
            RelayedAnswer::Yes => {
                let proposal =
                    tokens.redeem(&self.token, Instant::now(), |proposal| self.check(proposal))?;
                let more_premises = self.depends_on.unwrap_or_default();
                let more_anchors = self.anchors.unwrap_or_default();
                let choice = Choice { scope: None, more_premises, more_anchors };
                written(&proposal.confirm(call.context, choice, readings)?)
            }
            RelayedAnswer::No => {
                answered(call.context, tokens.take(&self.token)?, Answer::No, readings)?
            }
            RelayedAnswer::NobodyToAsk => {
                answered(call.context, tokens.take(&self.token)?, Answer::Nobody, readings)?
            }
        };
        Ok(Reply::Result(result))
    }

    fn check(&self, proposal: &Proposal) -> Result<()> {
        match &self.scope {
            None if proposal.scopes.len() > 1 => {
                return Err(Error::new("missing field `scope`").help(format!(
                    "ask the user which it belongs in: {}",
                    proposal.scopes.join(" or ")
                )));
            }
            Some(named) if !ScopeName::same(&proposal.scope, named) => {
                let (scope, named) = (&proposal.scope, excerpt(named, 60));
                return Err(Error::new(format!(
                    "the proposal is for the scope {scope}, not `{named}`"
                ))
                .help("if the user wants another scope, call `remember` again with it"));
            }
            _ => {}
        }
        let adds_premises = self.depends_on.as_ref().is_some_and(|premises| !premises.is_empty());
        if adds_premises && !proposal.takes_premises() {
            return Err(Error::new("only a proposal of `remember` takes more premises")
                .help("leave out `depends_on`"));
        }
        let offers = &proposal.advice.suggested_anchors;
        let was_offered = |anchor: &String| offers.iter().any(|offer| offer.anchor == *anchor);
        if !self.anchors.iter().flatten().all(was_offered) {
            return Err(Error::new("`anchors` takes only the proposal's `suggested_anchors`")
                .help("for others, call `remember` again with them"));
        }
        Ok(())
    }
}

/// The result for a client that cannot put a form to a person.
pub fn await_confirm(proposal: Proposal, client: &mut Client) -> Value {
    let steps = if proposal.scopes.len() > 1 {
        "ask which scope it belongs in. When they have answered, call `confirm` with the token and that scope"
    } else {
        "ask whether to write it. Then call `confirm` with the token and their answer"
    };
    let mut result = json!(proposal);
    result["outcome"] = "proposed".into();
    result["token"] = client.proposed.issue(proposal, Instant::now()).into();
    result["next"] = json!(format!(
        "Nothing is written yet. Show the user the proposal and {steps}. \
         If there is no user, call `confirm` with the answer `nobody_to_ask`."
    ));
    result
}

pub fn answered(
    context: &Context,
    proposal: Proposal,
    answer: Answer,
    readings: &mut Readings,
) -> Result<Value> {
    let mut result = match answer {
        Answer::Yes(form) => {
            let choice = elicitation::choice(&proposal, &form);
            return Ok(written(&proposal.confirm(context, choice, readings)?));
        }
        Answer::No => json!({
            "next": "The user did not accept it, and nothing was written. Do not try again unless they ask."
        }),
        Answer::Nobody => in_inbox(&proposal.leave_in_inbox(context)?, "Nobody confirmed it"),
    };
    result["outcome"] = "declined".into();
    result["proposal"] = proposal.line.into();
    Ok(result)
}

pub fn in_inbox(added: &Inbox, why: &str) -> Value {
    let ids: Vec<_> = added.proposals.iter().map(|proposal| &proposal.id).collect();
    let next = format!(
        "{why}, so nothing was written to the store. It is not lost: it waits for a person in \
         `strata inbox`. Do not propose it again or accept it yourself; mention it in your answer."
    );
    json!({"inbox": ids, "next": next})
}

pub fn written(done: &Written<Value>) -> Value {
    let mut result = json!(done);
    result["outcome"] = if done.dry_run { "dry_run" } else { "written" }.into();
    result
}
