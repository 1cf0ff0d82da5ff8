//! The anchors that entries could have, and narrower ones for those that they do have.

use rayon::prelude::*;
use serde::Serialize;
use strata_code::codebase::Codebase;
use strata_code::locate::{Clues, Lead, Reach, Statement};
use strata_core::corpus::Ix;
use strata_core::model::{CommandLine, Entry, Id, Key};
use strata_core::suggest::{Dismissal, LIKELY, Wanted};
use strata_core::syntax::{self, Document, secret};

use super::Pair;
use super::suggestion::as_arguments;
use crate::store::Disclosure;
use crate::{Claim, Filing, View};

/// About 2,000 files. A command with another job searches no larger repository for a name.
const MAX_INDEX_BYTES_UNASKED: u64 = 250_000;

#[derive(Clone, Debug, Serialize)]
pub struct AnchorOffer {
    pub anchor: String,
    /// The wider anchor that the entry gives up for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_place_of: Option<String>,
    /// From 0 to 1.
    pub score: f32,
    pub evidence: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct AnchorSuggestion {
    pub id: Id,
    #[serde(flatten)]
    pub offer: AnchorOffer,
    #[serde(serialize_with = "as_arguments")]
    pub accept: CommandLine,
    #[serde(serialize_with = "as_arguments")]
    pub dismiss: CommandLine,
    pub entry: Claim,
}

impl AnchorOffer {
    pub fn to(&self, id: &Id) -> Pair {
        let Self { anchor, in_place_of, .. } = self.clone();
        Pair::Anchor { id: id.clone(), anchor, in_place_of }
    }
}

impl View {
    /// Best first. The limit is for each entry.
    pub fn suggest_anchors(&self, entries: &[Ix], wanted: Wanted) -> Vec<AnchorSuggestion> {
        let corpus = &self.corpus;
        let is_open = |ix: &&Ix| corpus.is_live_claim(**ix) && could_describe_code(&corpus[**ix]);
        let with_clues = entries.par_iter().filter(is_open).map(|ix| (*ix, self.clues(*ix)));
        let (entries, clues): (Vec<Ix>, Vec<Clues>) =
            with_clues.filter(|(_, clues)| !clues.is_empty()).unzip();

        let mut suggestions = Vec::new();
        let offers = self.offers(&self.codebase(), &clues, Reach::Everywhere);
        for (ix, mut offers) in entries.into_iter().zip(offers) {
            offers.retain(|offer| {
                offer.score >= wanted.min_score
                    && offer.in_place_of.as_ref().is_none_or(|wide| !self.has_drifted(ix, wide))
                    && !self.is_dismissed(&Dismissal::of_anchor(corpus, ix, &offer.anchor))
            });
            for offer in offers.into_iter().take(wanted.limit) {
                let id = corpus.name(ix);
                let (accept, dismiss) = (offer.to(&id).accept(), offer.to(&id).dismiss());
                let entry = self.claim(ix);
                suggestions.push(AnchorSuggestion { id, offer, accept, dismiss, entry });
            }
        }
        suggestions.sort_by(|a, b| b.offer.score.total_cmp(&a.offer.score));
        suggestions
    }

    /// The likely anchors of an entry that is about to be filed.
    pub fn anchors_for(&self, filing: &Filing) -> Vec<AnchorOffer> {
        let kind =
            strata_core::model::Config::fold_type(filing.kind.as_deref().unwrap_or_default());
        let anchors = self.anchors_typed(filing.anchors.as_deref().unwrap_or_default());
        let clues = Clues::of(&Statement {
            path: "",
            title: &secret::mask(filing.title.as_deref().unwrap_or_default()),
            body: &secret::mask(filing.body.as_deref().unwrap_or_default()),
            sources: filing.source.iter().flatten().map(String::as_str).collect(),
            listed: Vec::new(),
            anchors: anchors.iter().map(String::as_str).collect(),
        });
        if clues.is_empty() || !could_describe_code(&Entry { kind, ..Entry::default() }) {
            return Vec::new();
        }
        let codebase = self.codebase();
        let is_small =
            codebase.repo().is_some_and(|it| it.index_bytes() <= MAX_INDEX_BYTES_UNASKED);
        let reach = if is_small { Reach::Everywhere } else { Reach::NamedFiles };
        let mut offers = self.offers(&codebase, &[clues], reach).remove(0);
        offers.retain(|offer| offer.score >= LIKELY);
        offers
    }

    /// Whether the code of one of an entry's anchors is not where and as it was pinned.
    pub(crate) fn has_drifted(&self, ix: Ix, anchor: &str) -> bool {
        self.drift.of(ix).iter().any(|drifted| drifted.pin.anchor == anchor)
    }

    fn clues(&self, ix: Ix) -> Clues {
        let entry = &self.corpus[ix];
        let bytes = self.bytes(ix).unwrap_or_default();
        let text = syntax::text_of(&bytes);
        let fields = Document::parse(&text).fields;
        let other_keys = fields.iter().filter(|field| Key::named(&field.key).is_none());
        // The source of an ingested entry is the file that it was copied from.
        let sources = entry.source.iter().filter(|_| entry.channel.is_none());
        Clues::of(&Statement {
            path: &entry.path,
            title: &entry.title,
            body: &syntax::body_of(&bytes),
            sources: sources.map(|source| source.as_str()).collect(),
            listed: other_keys.flat_map(|it| it.value.items()).filter_map(|it| it.text()).collect(),
            anchors: entry.anchors.iter().map(|anchor| anchor.as_str()).collect(),
        })
    }

    /// An anchor shows the name of a symbol or a key, so none leads into a file that may not be shown.
    fn offers(&self, codebase: &Codebase, claims: &[Clues], reach: Reach) -> Vec<Vec<AnchorOffer>> {
        let project = self.project();
        let disclosure = std::cell::LazyCell::new(|| Disclosure::local(project));
        let offer = |Lead { anchor, score, evidence, narrows }| {
            let is_hidden = disclosure.is_ignored(&project.root.join(anchor.base()));
            let anchor = anchor.to_string();
            (!is_hidden && secret::mask(&anchor) == anchor).then_some(AnchorOffer {
                anchor,
                in_place_of: narrows,
                score,
                evidence,
            })
        };
        let leads = codebase.locate(claims, reach).into_iter();
        leads.map(|leads| leads.into_iter().filter_map(offer).collect()).collect()
    }
}

/// No change to the code can make a record of the past or a question false.
fn could_describe_code(entry: &Entry) -> bool {
    !entry.tells_of_the_past() && !entry.only_names_or_asks()
}
