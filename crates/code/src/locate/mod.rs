//! Finds the code that a claim speaks of, so that it can be offered as an anchor.
//!
//! `clues` reads the claim, `places` finds the files that its clues lead to, and `parts` chooses
//! among the symbols of each file. A score is the trust in the way to the file, times the part's fit.

mod clues;
mod parts;
mod places;

use std::collections::BTreeMap;

use rayon::prelude::*;
use strata_core::model::Anchor;
use strata_core::model::prose::excerpt;

pub use self::clues::{Clues, Statement};
use self::parts::FileParts;
use self::places::{Place, Way};
use crate::codebase::Codebase;

/// A claim with more anchors than this is flagged too often to be read.
const MAX_LEADS: usize = 3;

/// How much of the codebase is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Everywhere,
    /// Only the files that a claim gives by their paths, which costs the same in any repository.
    NamedFiles,
}

/// An anchor that a claim could have.
#[derive(Clone, Debug)]
pub struct Lead {
    pub anchor: Anchor,
    /// From 0 to 1.
    pub score: f32,
    /// It quotes the claim, and never the code.
    pub evidence: String,
    /// The claim's own anchor that this is a part of, as it is written.
    pub narrows: Option<String>,
}

impl Codebase {
    /// The leads of each claim, best first. Each file is parsed once for all of them.
    pub fn locate(&self, claims: &[Clues], reach: Reach) -> Vec<Vec<Lead>> {
        let _span = tracing::debug_span!("locate the code of claims").entered();
        let places = places::find(self, claims, reach);
        let mut by_path: BTreeMap<&str, Vec<(usize, &Place)>> = BTreeMap::new();
        for (nth, its_places) in places.iter().enumerate() {
            for place in its_places {
                by_path.entry(&place.anchor.path).or_default().push((nth, place));
            }
        }

        let leads_at = |(path, places): (&&str, &Vec<(usize, &Place)>)| {
            let bytes = self.read_path(path);
            let parts = bytes.as_deref().and_then(|bytes| FileParts::new(path, bytes));
            let mut found = Vec::new();
            for &(nth, place) in places {
                let leads = match &parts {
                    Some(parts) => parts.leads(&claims[nth], place),
                    None => Vec::from_iter(place.as_area()),
                };
                found.extend(leads.into_iter().map(|lead| (nth, lead)));
            }
            found
        };
        let mut leads = vec![Vec::new(); claims.len()];
        for (nth, lead) in by_path.par_iter().flat_map_iter(leads_at).collect::<Vec<_>>() {
            leads[nth].push(lead);
        }
        for its_leads in &mut leads {
            its_leads.sort_by(|a: &Lead, b| b.score.total_cmp(&a.score));
            its_leads.truncate(MAX_LEADS);
        }
        leads
    }
}

impl Place {
    /// `fit` says how well `anchor` stands for what the claim says of this place, and `why` how so.
    fn lead(&self, anchor: Anchor, fit: f32, why: &str) -> Lead {
        let path = excerpt(&self.anchor.path, 200);
        let (way, narrows) = match &self.way {
            Way::Anchored(wide) => {
                (format!("It is anchored to all of {}.", excerpt(wide, 200)), Some(wide.clone()))
            }
            Way::Source => (format!("Its source is {path}."), None),
            Way::Listed => (format!("It lists {path}."), None),
            Way::Mentioned => (format!("It names {path}."), None),
            Way::Declares(name) => (format!("It names `{name}`, which {path} defines."), None),
            Way::Uses(name) => (format!("It names `{name}`, which only {path} has."), None),
        };
        let evidence = format!("{way} {why}").trim_end().to_owned();
        Lead { anchor, score: self.trust * fit, evidence, narrows }
    }

    /// A folder or a glob is offered as it is. The more files it has, the more often it would flag.
    fn as_area(&self) -> Option<Lead> {
        const FEW_FILES: usize = 10;
        let fit = if self.files_in_area? <= FEW_FILES { 0.75 } else { 0.5 };
        Some(self.lead(self.anchor.clone(), fit, ""))
    }
}
