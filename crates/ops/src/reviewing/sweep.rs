//! `sweep`: stamp what is in doubt. It never clears, and never touches a claim.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::{Id, Key, Pin};
use strata_core::sweep::judgment::pins;
use strata_core::syntax::Data;

use crate::{Context, Flag, Stamping, View, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Swept {
    pub flagged: Vec<Flag>,
    /// Entries whose edges or anchors were pinned by this run.
    pub pinned: Vec<Id>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub flagged: Vec<Flag>,
    /// Always empty, as a check stamps nothing.
    pub stamped: [Id; 0],
    pub unswept: Vec<Id>,
}

pub fn sweep(context: &Context, pin: bool) -> Result<Written<Swept>> {
    context.write(Stamping::All, |draft| {
        let corpus = &draft.view().corpus;
        let has_edge_to_pin = |ix: &Ix| {
            !corpus.has_ended(*ix)
                && corpus.edges(*ix).any(|(premise, id)| {
                    is_pinnable(draft.view(), premise, corpus.pin(*ix, premise, id))
                })
        };
        let unpinned =
            if pin { draft.view().by_id(corpus.own().filter(has_edge_to_pin)) } else { Vec::new() };
        let mut pinned = draft.edit_each(&unpinned, |view, ix, editor| {
            editor.set(
                Key::Pins,
                Data::pins(&pins(&view.corpus, ix, |premise, pin| is_pinnable(view, premise, pin))),
            )
        });
        if pin {
            pinned.extend(draft.pin_anchors());
            pinned.sort();
            pinned.dedup();
            draft.take_in_pending_on_trunk();
        }
        Ok(Swept { flagged: flags(draft.view()), pinned })
    })
}

pub fn check(view: &View) -> Checked {
    Checked {
        flagged: flags(view),
        stamped: [],
        unswept: view.corpus.names(view.by_id(view.flags.unswept(&view.corpus))),
    }
}

/// A pin on a dead premise would clear a flag with no judgment.
fn is_pinnable(view: &View, premise: Ix, pin: Option<&Pin>) -> bool {
    pin.is_none() && view.corpus.standing(premise).is_live()
}

fn flags(view: &View) -> Vec<Flag> {
    let flag = |ix| Flag { id: view.corpus.name(ix), because: view.flags.causes(ix).to_vec() };
    view.by_id(view.flags.flagged(&view.corpus)).into_iter().map(flag).collect()
}
