//! Putting a proposal to the person at the client, in the way of each protocol generation.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationSchema, EnumSchema, InputRequest, InputRequiredResult, InputResponses,
    ProtocolVersion, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde_json::Value;
use strata_core::model::prose::{count, excerpt};
use strata_ops::Claim;
use strata_ops::editing::advice::Advice;
use strata_ops::proposals::{Choice, Proposal};

const QUESTION: &str = "confirm";
const WRITE_BOX: &str = "write";
/// A client that runs unattended declines every form at once, sooner than a person could read it.
const TIME_TO_READ: Duration = Duration::from_secs(2);
/// A call that is cancelled after this long has met the client's time limit, with nobody at the screen.
const TIME_TO_NOTICE: Duration = Duration::from_secs(30);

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
    Yes(Value),
    No,
    /// The form was closed unanswered, or was never shown.
    Nobody,
}

impl Answer {
    /// `took` is how long the client had the form.
    fn of(result: ElicitResult, took: Duration) -> Self {
        let form = result.content.unwrap_or_default();
        match result.action {
            ElicitationAction::Accept if form[WRITE_BOX] == false => Self::No,
            ElicitationAction::Accept => Self::Yes(form),
            ElicitationAction::Decline if took >= TIME_TO_READ => Self::No,
            _ => Self::Nobody,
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

/// The proposal, with a choice of scope where there are several, and a box to tick for each suggested premise and anchor.
pub fn question(proposal: &Proposal) -> ElicitRequest {
    let mut lines = vec![proposal.line.clone()];
    let Advice { near_duplicates, possible_conflicts, known_dead_ends, .. } = &proposal.advice;
    let likes = [
        ("Likely duplicate", near_duplicates),
        ("May conflict with", possible_conflicts),
        ("Known dead end", known_dead_ends),
    ];
    for (label, claims) in likes {
        lines.extend(claims.iter().map(|claim| format!("{label}: {}", described(claim))));
    }
    lines.extend(proposal.notes.iter().map(|note| format!("Note: {}", excerpt(note, 300))));
    let body_chars = 1500 / proposal.writes.len().clamp(1, 10);
    for write in &proposal.writes {
        for (key, value) in write.details() {
            lines.push(format!("{key}: {}", excerpt(&value, 300)));
        }
        if let Some(body) = write.filing().and_then(|filing| filing.body.as_ref()) {
            lines.push(format!("body: {}", excerpt(body, body_chars)));
        }
    }
    let form = if proposal.scopes.len() > 1 {
        let scopes = || {
            EnumSchema::builder(proposal.scopes.clone())
                .title("Scope")
                .description("The store that is written to")
        };
        let scope = scopes().with_default(&proposal.scope).unwrap_or_else(|_| scopes()).build();
        ElicitationSchema::builder().required_enum_schema("scope", scope)
    } else {
        // A client that approves everything may accept a form with no fields, and show it to nobody.
        let title = format!("Make {}", count(proposal.writes.len(), "change"));
        ElicitationSchema::builder()
            .optional_bool_with(WRITE_BOX, |field| field.title(title).with_default(true))
    };
    let form = suggested_premises(proposal).fold(form, |form, premise| {
        form.optional_bool_with(box_of(premise), |field| {
            field
                .title(format!("It rests on {}", premise.id))
                .description(described(premise))
                .with_default(false)
        })
    });
    let form = proposal.advice.suggested_anchors.iter().fold(form, |form, offer| {
        form.optional_bool_with(box_of_anchor(&offer.anchor), |field| {
            field
                .title(format!("It describes {}", offer.anchor))
                .description(offer.evidence.clone())
                .with_default(false)
        })
    });
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: lines.join("\n"),
        requested_schema: form.build_unchecked(),
    })
}

fn suggested_premises(proposal: &Proposal) -> impl Iterator<Item = &Claim> {
    proposal.advice.suggested_premises.iter().map(|offer| &offer.claim)
}

pub fn choice(proposal: &Proposal, form: &Value) -> Choice {
    let ticked = suggested_premises(proposal).filter(|premise| form[box_of(premise)] == true);
    let anchors = proposal.advice.suggested_anchors.iter().map(|offer| offer.anchor.clone());
    Choice {
        more_anchors: anchors.filter(|anchor| form[box_of_anchor(anchor)] == true).collect(),
        scope: form["scope"].as_str().map(Into::into),
        more_premises: ticked.map(|premise| premise.id.to_string()).collect(),
    }
}

pub async fn ask_now(question: ElicitRequest, rpc: &RequestContext<RoleServer>) -> Answer {
    let (request, asked_at) = (ServerRequest::ElicitRequest(question), Instant::now());
    let sent = rpc.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await;
    let Ok(mut sent) = sent else { return Answer::Nobody };
    match rpc.ct.run_until_cancelled(&mut sent.rx).await {
        Some(Ok(Ok(ClientResult::ElicitResult(result)))) => Answer::of(result, asked_at.elapsed()),
        Some(_) => Answer::Nobody,
        None => {
            // Or the form would stay on the screen, and accepting it would do nothing.
            sent.cancel(Some("the call was cancelled".into())).await.ok();
            if asked_at.elapsed() < TIME_TO_NOTICE { Answer::No } else { Answer::Nobody }
        }
    }
}

pub fn ask_by_retry(question: ElicitRequest, token: String) -> InputRequiredResult {
    let requests = BTreeMap::from([(QUESTION.into(), InputRequest::Elicitation(question))]);
    InputRequiredResult::new(Some(requests), Some(token))
}

/// The answer that a retried call brings, if it brings one.
pub fn answer_in(responses: Option<InputResponses>, took: Duration) -> Option<Answer> {
    let result = serde_json::from_value(responses?.remove(QUESTION)?).ok()?;
    Some(Answer::of(result, took))
}

fn box_of(premise: &Claim) -> String {
    format!("rests_on:{}", premise.id)
}

fn box_of_anchor(anchor: &str) -> String {
    format!("describes:{anchor}")
}

fn described(claim: &Claim) -> String {
    let flag = if claim.needs_review { ", needs review" } else { "" };
    format!(
        "{} [{}{flag}] {}",
        excerpt(claim.id.as_str(), 200),
        claim.standing,
        excerpt(&claim.title, 160)
    )
}
