//! When each claim was written: the oldest version of its document that has it, across renames.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Claim, Engine};
use crate::history::{Edit, History};
use crate::mentions::Passage;

/// For the hash of each passage, the place of the first edit that has it, if any does.
type FirstSeen = HashMap<u64, Option<usize>>;

impl<'a> Engine<'a> {
    /// A claim that no commit has is left as it is.
    pub(super) fn date(&self, claims: &mut [Claim<'a>]) {
        let _span = tracing::debug_span!("date mentions").entered();
        let mut by_document: BTreeMap<&str, Vec<&mut Claim<'a>>> = BTreeMap::new();
        for claim in claims {
            by_document.entry(claim.written_in).or_default().push(claim);
        }
        let history = self.history;
        // A document that no commit has may just have been renamed. Entries are not among the code,
        // so only for them are the files listed again.
        let whole = history.codebase.whole();
        let of_whole = History::of(&whole);
        let with_committed_name = |(path, claims): (&str, _)| {
            let changes = if history.codebase.listed(path).is_some() { history } else { &of_whole };
            let renamed = match history.committed_edits_to(path).next() {
                Some(edit) if edit.new.is_some() => None,
                _ => changes.uncommitted_edit_to(path).and_then(|it| changes.counterpart(it)),
            };
            (renamed.map_or(path, |deletion| deletion.path).to_owned(), claims)
        };
        let by_document: Vec<_> = by_document.into_iter().map(with_committed_name).collect();

        by_document.into_par_iter().for_each(
            |(path, mut claims): (String, Vec<&mut Claim<'a>>)| {
                let mut edits = history.revisions(&path, None);
                edits.reverse();
                let first_seen =
                    history.fact_of_edits(&edits, ("written", &path), |known, seen| {
                        self.look_through(&edits, seen, &claims, known)
                    });
                for claim in &mut claims {
                    if let Some(Some(place)) = first_seen.get(&claim.mention.passage) {
                        (claim.written, claim.written_in) =
                            (edits[*place].commit, edits[*place].path);
                    }
                }
            },
        );
    }

    /// Brings `known`, which covers the first `seen` edits, up to date. Returns whether it lacked a claim.
    fn look_through(
        &self,
        edits: &[Edit<'_>],
        seen: usize,
        claims: &[&mut Claim<'a>],
        known: &mut FirstSeen,
    ) -> bool {
        let mut sought = HashMap::default();
        for Claim { document, mention, .. } in claims.iter().map(|claim| &**claim) {
            let from = match known.get(&mention.passage) {
                None => 0,
                Some(None) if seen < edits.len() => seen,
                Some(_) => continue,
            };
            let passage = Passage::around(self.text_of(document), mention.span.clone());
            sought.extend(passage.map(|passage| (mention.passage, (passage, from))));
        }
        if seen < edits.len() {
            // A passage that is not sought now may be in the newer edits too.
            known.retain(|_, place| place.is_some());
        }
        let Some(from) = sought.values().map(|(_, from)| *from).min() else { return false };

        known.extend(sought.keys().map(|hash| (*hash, None)));
        for (place, edit) in edits.iter().enumerate().skip(from) {
            let text = self.history.text(edit.path, edit.new);
            for (hash, _) in sought.extract_if(|_, (passage, _)| passage.is_in(&text)) {
                known.insert(hash, Some(place));
            }
            if sought.is_empty() {
                break;
            }
        }
        true
    }
}
