//! Gathers an entry's cautions from each of their sources.

use crate::pure::corpus::Ix;
use crate::pure::sweep::caution::{Caution, CautionSource};
use crate::world::ops::View;

impl View {
    /// Worked out on demand, so that a read pays only for the entries that it shows.
    pub fn cautions(&self, ix: Ix) -> Vec<Caution> {
        if self.corpus.has_ended(ix) {
            return Vec::new();
        }
        self.flagged_premises.cautions(&self.corpus, ix)
    }
}

impl CautionSource for View {
    fn of(&self, ix: Ix) -> Vec<Caution> {
        self.cautions(ix)
    }
}
