//! Putting a proposal to the person at the client, in the way of each protocol generation.

use std::collections::BTreeMap;

use rmcp::RoleServer;
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationSchema, EnumSchema, InputRequest, InputRequiredResult, InputResponses,
    ProtocolVersion, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde_json::Value;

use crate::pure::error::{Error, Result};
use crate::pure::model::prose::excerpt;
use crate::world::ops::editing::advice::Advice;
use crate::world::ops::proposals::{Choice, Proposal};
use crate::world::ops::reviewing::queue::Claim;

const QUESTION: &str = "confirm";

/// How a person can be reached.
pub enum Channel {
    None,
    /// The server sends a request of its own, and waits.
    Request,
    /// From revision 2026-07-28: the server returns the question, and the client calls again with the answer.
    Retry,
}

pub enum Answer {
    /// With the filled form.
    Accepted(Value),
    Declined,
}

impl From<ElicitResult> for Answer {
    fn from(result: ElicitResult) -> Self {
        match result.action {
            ElicitationAction::Accept => Self::Accepted(result.content.unwrap_or_default()),
            _ => Self::Declined,
        }
    }
}

impl Channel {
    pub fn of(rpc: &RequestContext<RoleServer>) -> Self {
        let has_forms = rpc
            .client_capabilities()
            .and_then(|can| can.elicitation)
            .is_some_and(|modes| modes.supports_form());
        match rpc.protocol_version() {
            _ if !has_forms => Self::None,
            Some(version) if version.as_str() >= ProtocolVersion::V_2026_07_28.as_str() => {
                Self::Retry
            }
            _ => Self::Request,
        }
    }
}

/// The proposal, with a choice of scope and a box to tick for each suggested premise.
pub fn question(proposal: &Proposal) -> ElicitRequest {
    let mut lines = vec![proposal.line.clone()];
    let Advice { near_duplicates, possible_conflicts, known_dead_ends, .. } = &proposal.advice;
    let likes = [
        ("Likely duplicate", near_duplicates),
        ("May conflict with", possible_conflicts),
        ("Known dead end", known_dead_ends),
    ];
    for (label, claims) in likes {
        lines.extend(claims.iter().map(|claim| format!("{label}: {}", told(claim))));
    }
    lines.extend(proposal.notes.iter().map(|note| format!("Note: {}", excerpt(note, 300))));
    if let Some(filing) = proposal.filing() {
        lines.extend(
            filing
                .source
                .iter()
                .flatten()
                .map(|source| format!("Source: {}", excerpt(source, 300))),
        );
        lines.extend(filing.body.iter().map(|body| format!("Text: {}", excerpt(body, 1500))));
    }
    let scopes = || {
        EnumSchema::builder(proposal.scopes.clone())
            .title("Scope")
            .description("The store that is written to")
    };
    let scope = scopes().with_default(&proposal.scope).unwrap_or_else(|_| scopes()).build();
    let form = ElicitationSchema::builder().required_enum_schema("scope", scope);
    let form = proposal.advice.suggested_premises.iter().fold(form, |form, premise| {
        form.optional_bool_with(box_of(premise), |field| {
            field
                .title(format!("It rests on {}", premise.id))
                .description(told(premise))
                .with_default(false)
        })
    });
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: lines.join("\n"),
        requested_schema: form.build_unchecked(),
    })
}

pub fn choice(proposal: &Proposal, form: &Value) -> Choice {
    let ticked =
        proposal.advice.suggested_premises.iter().filter(|premise| form[box_of(premise)] == true);
    Choice {
        scope: form["scope"].as_str().map(Into::into),
        more_premises: ticked.map(|premise| premise.id.to_string()).collect(),
    }
}

pub async fn ask_now(question: ElicitRequest, rpc: &RequestContext<RoleServer>) -> Result<Answer> {
    let unanswered = |cause: &dyn std::fmt::Display| {
        Error::new(format!("the user could not be asked, and nothing was written: {cause}"))
            .help("they can make the change with the `strata` command")
    };
    let request = ServerRequest::ElicitRequest(question);
    let sent = rpc.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await;
    let mut sent = sent.map_err(|cause| unanswered(&cause))?;
    match rpc.ct.run_until_cancelled(&mut sent.rx).await {
        Some(Ok(Ok(ClientResult::ElicitResult(result)))) => Ok(result.into()),
        Some(Ok(Err(cause))) => Err(unanswered(&cause)),
        Some(_) => Err(unanswered(&"the client gave no answer")),
        None => {
            // Or the form would stay on the screen, and accepting it would do nothing.
            sent.cancel(Some("the call was cancelled".into())).await.ok();
            Ok(Answer::Declined)
        }
    }
}

pub fn ask_by_retry(question: ElicitRequest, token: String) -> InputRequiredResult {
    let requests = BTreeMap::from([(QUESTION.into(), InputRequest::Elicitation(question))]);
    InputRequiredResult::new(Some(requests), Some(token))
}

/// The answer that a retried call brings, if it brings one.
pub fn answer_in(responses: Option<InputResponses>) -> Option<Answer> {
    serde_json::from_value::<ElicitResult>(responses?.remove(QUESTION)?).ok().map(Answer::from)
}

fn box_of(premise: &Claim) -> String {
    format!("rests_on:{}", premise.id)
}

fn told(claim: &Claim) -> String {
    let flag = if claim.needs_review { ", needs review" } else { "" };
    format!(
        "{} [{}{flag}] {}",
        excerpt(claim.id.as_str(), 200),
        claim.standing,
        excerpt(&claim.title, 160)
    )
}
