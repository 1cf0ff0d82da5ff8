//! The tools that propose a write. `confirmation` carries one out.

use schemars::JsonSchema;
use serde::Deserialize;

use super::tool::{Call, Effect, Reply, Tool, date};
use crate::pure::error::{Error, Result};
use crate::world::ops::Filing;
use crate::world::ops::editing::bury::Successor;
use crate::world::ops::proposals::{Verdict, Write, propose};

/// Propose a new entry: one claim that could later prove false. Search first. Nothing is written until
/// the user confirms its scope. Rules that always apply belong in the agent's instructions, not here.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remember {
    /// fact, definition, assumption, constraint, decision, finding, procedure, lesson, dead-end, incident, question, entity or reference.
    #[serde(rename = "type")]
    kind: String,
    /// The claim, in one line.
    title: String,
    /// Where it came from: a person, a document, a commit or a measurement.
    source: String,
    /// The reasoning and the detail, in Markdown.
    body: Option<String>,
    /// The `ref` of each entry that it is built on. It is flagged when one of them dies.
    depends_on: Option<Vec<String>>,
    /// `project` (the default), or a mounted store such as `host` or `fleet`, which other projects read.
    scope: Option<String>,
    /// `assumed` (the default), `settled` if it was verified, or `disproven` for a known dead end.
    status: Option<String>,
    /// A slug; by default made from the title.
    id: Option<String>,
    /// A slot that holds one value at a time, such as `payments/gateway`.
    subject: Option<String>,
    /// The `ref` of each entry that it conflicts with.
    contradicts: Option<Vec<String>>,
    /// Code that it describes, as `src/pay.rs` or `src/pay.rs:10-24`. It is flagged when that changes.
    anchors: Option<Vec<String>>,
    /// Words to find it by.
    tags: Option<Vec<String>>,
    /// When it became true, as YYYY-MM-DD; today by default.
    valid_from: Option<String>,
    /// The day from which it needs review.
    review_by: Option<String>,
}

/// Propose to end an entry that was true and no longer is, which flags all that rests on it. Name its
/// successor under `with`, or give a `title` and `source` to file one. Nothing is written until the user confirms.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Supersede {
    /// The `ref` of the entry that has ended.
    id: String,
    /// What changed, for the entry's log.
    why: String,
    /// The first day on which it was no longer true, as YYYY-MM-DD.
    valid_to: Option<String>,
    /// The `ref` of an entry, already filed, that replaces it.
    with: Option<String>,
    /// A new successor's claim. It takes over the old entry's type, subject and live premises.
    title: Option<String>,
    /// Where the new claim came from.
    source: Option<String>,
    /// The new successor's reasoning and detail.
    body: Option<String>,
    /// The new successor's status: `assumed` (the default) or `settled`.
    status: Option<String>,
    /// The new successor's premises, in place of the old entry's.
    depends_on: Option<Vec<String>>,
}

/// Propose to record that an entry never was true, which flags all that rests on it. It stays as a known
/// dead end. Nothing is written until the user confirms.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Disprove {
    /// The `ref` of the entry that was wrong.
    id: String,
    /// The evidence against it, for the entry's log.
    why: String,
}

/// Propose to clear one entry's flag, because you checked it and it is still true. Take entries in the order of
/// `review_queue`. The log will say that an agent judged it. Nothing is written until the user confirms.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StillHolds {
    /// The `ref` of one flagged entry.
    id: String,
    /// What you checked, and why it holds without the premise that fell.
    why: String,
    /// When it next needs review, as YYYY-MM-DD.
    review_by: Option<String>,
}

impl Tool for Remember {
    const NAME: &str = "remember";
    const EFFECT: Effect = Effect::Adds;

    fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let filing = Filing {
            kind: Some(self.kind),
            title: Some(self.title),
            source: Some(vec![self.source]),
            body: self.body,
            depends_on: self.depends_on,
            status: self.status,
            id: self.id,
            subject: self.subject,
            contradicts: self.contradicts,
            anchors: self.anchors,
            tags: self.tags,
            valid_from: date(self.valid_from)?,
            review_by: date(self.review_by)?,
            ..Filing::default()
        };
        call.propose(Write::Remember { scope: self.scope, filing: Box::new(filing) })
    }
}

impl Tool for Supersede {
    const NAME: &str = "supersede";
    const EFFECT: Effect = Effect::Changes;

    fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let Self { id, why, valid_to, with, title, source, body, status, depends_on } = self;
        let filing = Filing {
            title,
            source: source.map(|one| vec![one]),
            body,
            status,
            depends_on,
            ..Filing::default()
        };
        let successor = match with {
            _ if filing == Filing::default() => with.map_or(Successor::None, Successor::Existing),
            None if filing.title.is_some() && filing.source.is_some() => {
                Successor::New(Box::new(filing))
            }
            _ => {
                return Err(Error::new(
                    "the successor is neither one that exists nor a whole new one",
                )
                .help("give `with` alone, or `title` and `source` without it"));
            }
        };
        call.propose(Write::Judge {
            id,
            why,
            verdict: Verdict::Superseded { valid_to: date(valid_to)?, successor },
        })
    }
}

impl Tool for Disprove {
    const NAME: &str = "disprove";
    const EFFECT: Effect = Effect::Changes;

    fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        call.propose(Write::Judge { id: self.id, why: self.why, verdict: Verdict::Disproven })
    }
}

impl Tool for StillHolds {
    const NAME: &str = "still_holds";
    const EFFECT: Effect = Effect::Changes;

    fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let verdict = Verdict::Holds { review_by: date(self.review_by)? };
        call.propose(Write::Judge { id: self.id, why: self.why, verdict })
    }
}

impl Call<'_> {
    fn propose(&mut self, write: Write) -> Result<Reply> {
        let proposal = propose(self.context, write, self.agent, &self.client.just_read)?;
        Ok(Reply::Proposal(Box::new(proposal)))
    }
}
