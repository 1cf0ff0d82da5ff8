//! Gathers an entry's cautions from each of their sources.

use strata_code::mentions::{Name, asserted_among};
use strata_core::corpus::{Ix, Unresolved};
use strata_core::suggest::{Dismissal, unjudged_dead_names};
use strata_core::sweep::caution::{Caution, CautionKind, CautionSource};

use crate::View;

const MAX_GONE_NAMES: usize = 10;

impl View {
    /// Worked out on demand, so that a read pays only for the entries that it shows.
    pub fn cautions(&self, ix: Ix) -> Vec<Caution> {
        if self.corpus.has_ended(ix) {
            return Vec::new();
        }
        let mut cautions = self.flagged_premises.cautions(&self.corpus, ix);
        for (id, _) in self.corpus.dangling(ix).filter(|(_, why)| *why == Unresolved::Unmounted) {
            cautions.push(Caution { kind: CautionKind::PremiseUnchecked, about: id.to_string() });
        }
        for about in self.gone_references(ix) {
            cautions.push(Caution { kind: CautionKind::GoneReference, about });
        }
        for dead in unjudged_dead_names(&self.corpus, ix, |pair| self.is_dismissed(pair)) {
            let about = self.corpus.name(dead).to_string();
            cautions.push(Caution { kind: CautionKind::NamesDead, about });
        }
        cautions
    }

    /// What a current entry of the project names as existing, and the code no longer has.
    fn gone_references(&self, ix: Ix) -> Vec<String> {
        let entry = &self.corpus[ix];
        let tells_of_the_past =
            ["dead-end", "episode", "incident"].iter().any(|kind| entry.is(kind));
        let is_a_claim = self.corpus.is_own(ix) && self.corpus.is_current(ix) && !tells_of_the_past;
        if !entry.may_name_code || !is_a_claim {
            return Vec::new();
        }
        let text = format!("{}\n\n{}", entry.title, self.body(ix));
        let is_gone = |name: &Name| self.gone_names.is_gone(self.own_files().project(), name);

        let mut names = Vec::new();
        for mention in asserted_among(&text, &is_gone) {
            let name = text[mention.span].to_owned();
            if names.len() < MAX_GONE_NAMES && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn is_dismissed(&self, dismissal: &Dismissal) -> bool {
        self.own_files().bytes(&self.config.in_store(&dismissal.path)).is_ok()
    }
}

impl CautionSource for View {
    fn of(&self, ix: Ix) -> Vec<Caution> {
        self.cautions(ix)
    }
}
