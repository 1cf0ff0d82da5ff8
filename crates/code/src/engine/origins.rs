//! Text that a commit took out of one document and put into another.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Claim, Engine, is_document};
use crate::history::UNCOMMITTED;
use crate::mentions::Passage;

/// Searching each document of a huge commit for each passage would be quadratic.
const MAX_SEARCHED: usize = 40;

impl<'a> Engine<'a> {
    /// The claims that came from another document, each dated by its last version there.
    pub(super) fn take_back_to_origins<'c>(
        &self,
        claims: Vec<&'c mut Claim<'a>>,
    ) -> Vec<&'c mut Claim<'a>> {
        let mut by_commit: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for claim in claims {
            by_commit.entry(claim.written).or_default().push(claim);
        }
        if by_commit.contains_key(&UNCOMMITTED) {
            // The first call may not be made from a parallel task.
            self.history.edits_in(UNCOMMITTED);
        }
        let take_back = |(commit, claims): (usize, Vec<&'c mut Claim<'a>>)| {
            let origins = self.origins(commit, &claims);
            claims.into_iter().zip(origins).filter_map(move |(claim, origin)| {
                let before =
                    self.history.committed_edits_to(&origin?).find(|it| it.commit > commit)?;
                (claim.written, claim.written_in) = (before.commit, before.path);
                Some(claim)
            })
        };
        by_commit.into_par_iter().flat_map_iter(take_back).collect()
    }

    /// For each claim that a commit wrote, the document that lost it in that commit.
    fn origins(&self, commit: usize, claims: &[&mut Claim<'a>]) -> Vec<Option<String>> {
        let history = self.history;
        let question: Vec<_> =
            claims.iter().map(|it| (it.mention.passage, it.written_in)).collect();
        history.fact(commit, ("origins", question), || {
            let mut edits = history.edits_in(commit);
            edits.retain(|edit| edit.old.is_some() && is_document(edit.path));
            edits.sort_by_key(|edit| edit.new.is_some());

            let mut origins = vec![None; claims.len()];
            for edit in edits.iter().take(MAX_SEARCHED) {
                let [before, after] = [edit.old, edit.new].map(|content| {
                    std::cell::LazyCell::new(move || history.text(edit.path, content))
                });
                for (claim, origin) in claims.iter().zip(&mut origins) {
                    let passage = || {
                        Passage::around(self.text_of(claim.document), claim.mention.span.clone())
                    };
                    if origin.is_none()
                        && claim.written_in != edit.path
                        && passage().is_some_and(|it| it.is_in(&before) && !it.is_in(&after))
                    {
                        *origin = Some(edit.path.to_owned());
                    }
                }
            }
            origins
        })
    }
}
