//! The writes that an agent may propose: where each goes, what it may not do, and how it reads in one line.

use serde_json::{Value, json};

use crate::pure::corpus::{Ix, Unresolved};
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::{count, excerpt, shell_word, some_of};
use crate::pure::model::{Date, Id, ScopeName};
use crate::world::ops::editing::add::Added;
use crate::world::ops::editing::bury::Successor;
use crate::world::ops::querying::search::Searcher;
use crate::world::ops::{Context, Draft, Filing, Judgment, Stamping, View, Written};

/// Ids are as the project names them, whichever scope is written to.
#[derive(Clone, Debug)]
pub enum Write {
    Remember {
        scope: Option<String>,
        filing: Box<Filing>,
    },
    /// Of one entry, in that entry's scope.
    Judge {
        id: String,
        verdict: Verdict,
        why: String,
    },
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Holds { review_by: Option<Date> },
    Superseded { valid_to: Option<Date>, successor: Successor },
    Disproven,
}

impl Write {
    /// Whether its scope and premises are still to be chosen. A successor has those of the entry that it replaces.
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Remember { .. })
    }

    pub(super) fn filing(&self) -> Option<&Filing> {
        match self {
            Self::Remember { filing, .. }
            | Self::Judge {
                verdict: Verdict::Superseded { successor: Successor::New(filing), .. },
                ..
            } => Some(filing),
            Self::Judge { .. } => None,
        }
    }

    /// Every id that it names.
    pub(super) fn references(&self) -> impl Iterator<Item = &String> {
        let judged = match self {
            Self::Judge {
                id,
                verdict: Verdict::Superseded { successor: Successor::Existing(new), .. },
                ..
            } => vec![id, new],
            Self::Judge { id, .. } => vec![id],
            Self::Remember { .. } => Vec::new(),
        };
        let edges =
            self.filing().into_iter().flat_map(|filing| [&filing.depends_on, &filing.contradicts]);
        judged.into_iter().chain(edges.flatten().flatten())
    }

    pub(super) fn stamping(&self) -> Stamping {
        match self {
            Self::Remember { .. } => Stamping::Own,
            Self::Judge { .. } => Stamping::All,
        }
    }

    /// The scope that it goes to, and that scope's store. `view` is the project's.
    pub(super) fn destination(&self, context: &Context, view: &View) -> Result<(String, Context)> {
        let corpus = &view.corpus;
        let there = match self {
            Self::Remember { scope: None, .. } => context.clone(),
            Self::Remember { scope: Some(scope), .. } => context.in_scope(scope)?,
            Self::Judge { id, .. } => context.in_scope(corpus.scope_name(corpus.lookup(id)?))?,
        };
        let scope = there.reach().own;
        // In another store, a bare id of the project's could mean another entry.
        if there.project.root != context.project.root {
            for typed in self.references() {
                if !can_see(view, &scope, corpus.lookup(typed)?) {
                    return Err(Unresolved::out_of_reach(&Id::from_reference(typed)));
                }
            }
        }
        Ok((scope, there))
    }

    /// Makes the edits in a draft of its destination, and gives the result that the same command would.
    pub(super) fn draft(&self, draft: &mut Draft<'_>, agent: &str) -> Result<Value> {
        let (context, view) = (draft.context, draft.view());
        let (id, verdict, why) = match self {
            Self::Remember { filing, .. } => {
                let advice = Searcher::new(context, view).advise(filing);
                return Ok(json!(Added { advice, ..draft.file(filing, None)? }));
            }
            Self::Judge { id, verdict, why } => (id, verdict, why),
        };
        let ix = draft.target(id)?;
        // Burying a flagged entry ends its flag too, and its successor starts with none.
        if !context.project.config.agents.clear_flags && view.flags.needs_review(ix) {
            return Err(Error::new(format!(
                "`{id}` needs review, and this store reserves that for people"
            ))
            .help(format!(
                "tell the user what you found; they can run `strata review {}`",
                shell_word(id)
            )));
        }
        let signed =
            Judgment { why: why.clone(), by: Some(format!("agent:{agent}")) }.sign(context)?;
        Ok(match verdict {
            Verdict::Holds { review_by } => json!(draft.hold(&[ix], false, *review_by, &signed)?),
            Verdict::Superseded { valid_to, successor } => {
                json!(draft.supersede(ix, *valid_to, successor, &signed)?)
            }
            Verdict::Disproven => json!(draft.disprove(ix, &signed)?),
        })
    }

    /// What the tool vouches for comes first, and the agent's own words last.
    pub(super) fn line(&self, scope: &str, tried: &Written<Value>) -> String {
        let told = |key: &str| excerpt(tried.result[key].as_str().unwrap_or_default(), 200);
        let (id, successor) = (told("id"), told("successor"));
        let act = match self {
            Self::Remember { filing, .. } => {
                let kind = excerpt(filing.kind.as_deref().unwrap_or_default(), 40);
                format!("file the {} {kind} `{id}`", told("status"))
            }
            Self::Judge { verdict: Verdict::Holds { .. }, .. } => {
                format!("judge that `{id}` still holds")
            }
            Self::Judge { verdict: Verdict::Disproven, .. } => format!("disprove `{id}`"),
            Self::Judge { .. } if successor.is_empty() => format!("supersede `{id}`"),
            Self::Judge { .. } => format!("supersede `{id}` with `{successor}`"),
        };
        let readers = if scope == ScopeName::PROJECT { "" } else { ", which other projects read" };
        let mut line = format!("In the scope {scope}{readers}, {act}");
        let premises =
            self.filing().and_then(|filing| filing.depends_on.as_deref()).unwrap_or_default();
        if !premises.is_empty() {
            line += &format!(", resting on {}", some_of(premises, 5));
        }
        if !tried.newly_flagged.is_empty() {
            line += &format!(", flagging {} there", count(tried.newly_flagged.len(), "entry"));
        }
        if let Some(title) = self.filing().and_then(|filing| filing.title.as_ref()) {
            line += &format!(": {:?}", excerpt(title, 300));
        }
        if let Self::Judge { why, .. } = self {
            line += &format!(", because {:?}", excerpt(why, 300));
        }
        line
    }
}

/// Whether an entry filed in `scope` may name this one.
pub(super) fn can_see(view: &View, scope: &str, ix: Ix) -> bool {
    view.corpus.scope_names().next() == Some(scope)
        || [scope, ScopeName::FLEET].contains(&view.corpus.scope_name(ix))
}
