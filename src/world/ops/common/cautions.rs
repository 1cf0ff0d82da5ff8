//! Gathers an entry's cautions from each of their sources.

use crate::pure::corpus::Ix;
use crate::pure::suggest::{Dismissal, unjudged_dead_names};
use crate::pure::sweep::caution::{Caution, CautionKind, CautionSource};
use crate::world::ops::View;

impl View {
    /// Worked out on demand, so that a read pays only for the entries that it shows.
    pub fn cautions(&self, ix: Ix) -> Vec<Caution> {
        if self.corpus.has_ended(ix) {
            return Vec::new();
        }
        let mut cautions = self.flagged_premises.cautions(&self.corpus, ix);
        for dead in unjudged_dead_names(&self.corpus, ix, |pair| self.is_dismissed(pair)) {
            let about = self.corpus.name(dead).to_string();
            cautions.push(Caution { kind: CautionKind::NamesDead, about });
        }
        cautions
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
