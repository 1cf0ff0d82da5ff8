//! What becomes of a proposal: a person answers a form, or the agent calls `confirm`.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::elicitation::{self, Answer};
use super::tool::{Call, Client, Effect, Reply, Tool};
use crate::pure::error::{Error, Result};
use crate::pure::model::ScopeName;
use crate::pure::model::prose::excerpt;
use crate::world::ops::Context;
use crate::world::ops::proposals::{Choice, Proposal};

/// Carry out a proposal, once you have shown it to the user and they have agreed to it and named its scope.
/// A token is good once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirm {
    /// The proposal's token.
    token: String,
    /// The scope that the user agreed to, which must be the proposal's.
    scope: String,
    /// Those of the suggested premises that the new entry does rest on.
    depends_on: Option<Vec<String>>,
}

impl Tool for Confirm {
    const NAME: &str = "confirm";
    const EFFECT: Effect = Effect::Changes;

    fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let more_premises = self.depends_on.unwrap_or_default();
        let fits = |proposal: &Proposal| {
            if !ScopeName::same(&proposal.scope, &self.scope) {
                let named = excerpt(&self.scope, 60);
                return Err(Error::new(format!(
                    "the proposal is for the scope {}, not `{named}`",
                    proposal.scope
                ))
                .help("if the user wants another scope, call `remember` again with it"));
            }
            if !proposal.takes_premises() && !more_premises.is_empty() {
                return Err(Error::new("only a proposal of `remember` takes more premises")
                    .help("leave out `depends_on`"));
            }
            Ok(())
        };
        let proposal = call.client.proposed.redeem(&self.token, Instant::now(), fits)?;
        confirmed(call.context, proposal, Choice { scope: None, more_premises }).map(Reply::Result)
    }
}

/// The result for a client that cannot ask a person.
pub fn await_confirm(proposal: Proposal, client: &mut Client) -> Value {
    let mut result = json!(proposal);
    result["outcome"] = "proposed".into();
    result["token"] = client.proposed.issue(proposal, Instant::now()).into();
    result["next"] =
        "Nothing is written yet. Show the user the proposal and ask which scope it belongs in. \
        When they have answered, call `confirm` with the token and that scope."
            .into();
    result
}

pub fn answered(context: &Context, proposal: Proposal, answer: Answer) -> Result<Value> {
    let Answer::Accepted(form) = answer else {
        let next = "The user did not accept it, and nothing was written. Do not try again unless they ask.";
        return Ok(json!({"outcome": "declined", "proposal": proposal.line, "next": next}));
    };
    let choice = elicitation::choice(&proposal, &form);
    confirmed(context, proposal, choice)
}

fn confirmed(context: &Context, proposal: Proposal, choice: Choice) -> Result<Value> {
    let mut result = json!(proposal.confirm(context, choice)?);
    result["outcome"] = if context.dry_run { "dry_run" } else { "written" }.into();
    Ok(result)
}
