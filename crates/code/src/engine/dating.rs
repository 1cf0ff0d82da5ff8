//! When each claim was written: the oldest version of its document that has it, across renames.
//! Text that came from another document is as old as it was there.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Claim, Engine};
use crate::history::{Edit, History, UNCOMMITTED};
use crate::mentions::Passage;

/// How many moves from one document to another are followed.
const MAX_MOVES: usize = 4;

/// For the hash of each passage, the place of the first edit that has it, if any does.
type FirstSeen = HashMap<u64, Option<usize>>;

fn by_document<'c, 'a>(
    claims: &'c mut [&mut Claim<'a>],
) -> BTreeMap<&'a str, Vec<&'c mut Claim<'a>>> {
    let mut by_document: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for claim in claims {
        by_document.entry(claim.written_in).or_default().push(&mut **claim);
    }
    by_document
}

impl<'a> Engine<'a> {
    /// A claim that no commit has is left as it is.
    pub(super) fn date(&self, claims: &mut [Claim<'a>]) {
        let _span = tracing::debug_span!("date mentions").entered();
        let (links, mut claims): (Vec<_>, Vec<_>) =
            claims.iter_mut().partition(|it| it.document.is_link);
        for claim in links {
            claim.written = self.last_edit_of_link(&claim.document.path);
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
        let documents: Vec<_> =
            by_document(&mut claims).into_iter().map(with_committed_name).collect();
        documents.into_par_iter().for_each(|(path, claims)| self.date_in(&path, claims));

        for _ in 0..MAX_MOVES {
            claims = self.take_back_to_origins(claims);
            let documents = by_document(&mut claims);
            documents.into_par_iter().for_each(|(path, claims)| self.date_in(path, claims));
        }
    }

    fn date_in(&self, path: &str, claims: Vec<&mut Claim<'a>>) {
        let mut edits = self.history.revisions(path, None);
        edits.reverse();
        let first_seen = self.history.fact_of_edits(&edits, ("written", path), |known, seen| {
            self.look_through(&edits, seen, &claims, known)
        });
        for claim in claims {
            let Some(&Some(place)) = first_seen.get(&claim.mention.passage) else { continue };
            if let Some(arrival) = edits[place..].iter().find(|it| it.path == claim.document.path) {
                claim.arrived = arrival.commit;
            }
            if edits[place].commit >= claim.written {
                (claim.written, claim.written_in) = (edits[place].commit, edits[place].path);
            }
        }
    }

    /// The history holds no symbolic links, so Git is asked.
    fn last_edit_of_link(&self, path: &str) -> usize {
        const NEWEST: usize = 1;
        let history = self.history;
        let id = history.fact(NEWEST, ("link", path), || {
            let arguments = ["--literal-pathspecs", "rev-list", "-1", "HEAD", "--", path];
            history.codebase.repo()?.run(&arguments).ok()
        });
        let id = id.and_then(|id| id.trim().parse().ok());
        (NEWEST..=history.commits()).find(|age| history.id(*age) == id).unwrap_or(UNCOMMITTED)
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
