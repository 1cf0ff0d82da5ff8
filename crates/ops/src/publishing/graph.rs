//! `graph`: the whole store, or the neighbourhood of one entry.

use strata_core::error::Result;
use strata_core::graph::{Graph, neighbourhood};

use crate::View;

pub struct Request {
    pub id: Option<String>,
    /// How many steps of premises and of dependents are taken from `id`.
    pub depth: usize,
    pub with_mounts: bool,
}

pub fn graph(view: &View, request: &Request) -> Result<Graph> {
    let corpus = &view.corpus;
    let focus = request.id.as_deref().map(|id| corpus.lookup(id)).transpose()?;
    let mut members = match focus {
        Some(focus) => neighbourhood(corpus, focus, request.depth),
        None => corpus.all().collect(),
    };
    members.retain(|ix| request.with_mounts || corpus.is_own(*ix) || Some(*ix) == focus);
    let members = view.by_id(members);
    let focus = members.iter().position(|ix| Some(*ix) == focus);
    Ok(Graph { focus, ..Graph::of(corpus, &view.flags, &members) })
}
