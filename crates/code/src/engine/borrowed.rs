//! A document may be read in another place than its own: a page includes it, or it is installed there.
//! Its links are then written for that place, and moving it breaks none.

use strata_core::text::paths::{folder_of, is_folder_page, stem};

use super::{Claim, Engine, WordSearch, is_foreign};
use crate::detectors::symbols::shapes::line_around;
use crate::detectors::{Became, Ending, Presence};
use crate::mentions::Usage;

const SIGNS: [&str; 7] = ["8<", "copy", "cp ", "embed", "import", "include", "snippet"];

const INCLUDED: WordSearch = WordSearch {
    name: "included",
    reads: |path| !is_foreign(path),
    counts: |text, span| {
        let before = line_around(text, span).unwrap_or_default().0.to_lowercase();
        !before.contains("](") && SIGNS.iter().any(|sign| before.contains(sign))
    },
    counts_file_names: false,
};

impl<'a> Engine<'a> {
    /// Looks again at each link that nothing but its own move has broken.
    pub(super) fn doubt_moved_links(&self, claims: &[Claim<'a>], fates: &mut [Option<Ending>]) {
        let is_broken_by_its_move = |(claim, fate): &(&Claim<'a>, &mut Ending)| {
            claim.mention.usage == Usage::Linked
                && claim.written_in != claim.document.path
                && fate.commit == claim.arrived
        };
        let ended = claims.iter().zip(fates).filter_map(|(claim, it)| Some((claim, it.as_mut()?)));
        let moved = Vec::from_iter(ended.filter(is_broken_by_its_move));
        let names = Vec::from_iter(moved.iter().map(|(claim, _)| own_name(&claim.document.path)));
        for ((claim, fate), includer) in moved.into_iter().zip(self.search(&INCLUDED, &names)) {
            if includer != Presence::Absent || stem(&claim.document.path) == "SKILL" {
                fate.outcome = Became::Doubtful;
            } else if let Became::Renamed { spelling, .. } = &mut fate.outcome {
                // The document that lost the text may still show it, in some way that is not known here.
                spelling.take_if(|_| self.today.contains(claim.written_in));
            }
        }
    }
}

/// A file's name, or for one such as `README.md`, that and its folder's.
fn own_name(path: &str) -> &str {
    let above = if is_folder_page(path) { folder_of(folder_of(path)) } else { folder_of(path) };
    path[above.len()..].trim_start_matches('/')
}
