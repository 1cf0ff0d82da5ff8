//! What `review` and `suggest` found, in the shapes that the page shows. See `scripts/types.d.ts`.

use serde::Serialize;

use crate::model::{Date, Id};
use crate::suggest::Relation;

/// What became of a premise that caused a flag.
#[derive(Serialize)]
pub struct Burial {
    pub why: Option<String>,
    /// The successors that `review` names, which are the newest where there was a line of them.
    pub replaced_by: Vec<Id>,
}

/// What the review queue says of one entry, apart from its causes.
#[derive(Serialize)]
pub struct Card {
    /// Each verdict with its command. The first is that the entry holds.
    pub verdicts: Vec<(&'static str, String)>,
    /// The entries in doubt that must be judged before this one can hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waits_for: Vec<Id>,
    /// `None` where Git was not asked.
    pub history: Option<FlagHistory>,
}

#[derive(Serialize)]
pub struct FlagHistory {
    pub since: Date,
    pub days: i64,
    pub owner: String,
    pub raised_by: Option<CommitNote>,
    pub changes: Vec<Change>,
}

/// A commit, without its author's address, because a page is often made public.
#[derive(Serialize)]
pub struct CommitNote {
    pub hash: String,
    pub author: String,
    pub subject: String,
}

/// How a premise or a piece of anchored code has changed.
#[derive(Serialize)]
pub struct Change {
    pub of: String,
    pub phrase: &'static str,
    pub now_at: Option<String>,
    pub made_by: Option<CommitNote>,
    pub diff: Option<String>,
    pub is_cut: bool,
}

#[derive(Default, Serialize)]
pub struct Suggested {
    /// Best first, and premises before replacements.
    pub pairs: Vec<SuggestedPair>,
    /// Whether the store was too large to rank, so that only its latest entries were studied.
    pub is_partial: bool,
}

#[derive(Serialize)]
pub struct SuggestedPair {
    pub entry: Id,
    pub relation: Relation,
    pub verb: &'static str,
    pub other: Id,
    pub score: f32,
    pub evidence: String,
    pub accept: String,
    pub dismiss: String,
}
