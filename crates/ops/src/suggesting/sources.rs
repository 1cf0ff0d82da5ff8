//! Gives the ranker the files, the dismissals and the vectors of a store.

use std::sync::Arc;

use strata_core::corpus::Ix;
use strata_core::suggest::{Dismissal, Ranker, Sources};

use crate::View;
use crate::querying::search::Searcher;
use crate::store::Vectors;

struct StoreSources<'v> {
    view: &'v View,
    vectors: Option<Arc<Vectors>>,
}

impl Searcher<'_> {
    pub fn ranker(&self) -> Ranker<'_> {
        self.ranker_with(None)
    }

    /// It uses the store's vectors, if it has been embedded. `search` reports a damaged model.
    pub fn ranker_with_vectors(&self) -> Ranker<'_> {
        self.ranker_with(self.vectors().unwrap_or_default())
    }

    fn ranker_with(&self, vectors: Option<Arc<Vectors>>) -> Ranker<'_> {
        let sources = Box::new(StoreSources { view: self.view, vectors });
        Ranker::new(&self.view.corpus, &self.index, sources)
    }
}

impl Sources for StoreSources<'_> {
    fn body(&self, ix: Ix) -> String {
        self.view.body(ix)
    }

    fn is_dismissed(&self, dismissal: &Dismissal) -> bool {
        self.view.is_dismissed(dismissal)
    }

    fn cosines(&self, ix: Ix) -> Vec<(Ix, f32)> {
        let corpus = &self.view.corpus;
        let Some(vectors) = &self.vectors else { return Vec::new() };
        let Some(own) = vectors.vector(corpus[ix].fingerprint) else { return Vec::new() };
        let cosine = |other: Ix| Some((other, vectors.cosine(corpus[other].fingerprint, &own)?));
        corpus.all().filter_map(cosine).collect()
    }
}
