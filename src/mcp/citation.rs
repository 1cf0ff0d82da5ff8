//! What an agent needs to cite an entry, added to whatever else a tool says of it.

use serde::Serialize;
use serde_json::{Value, json};
use strata_core::model::Id;
use strata_ops::View;

const KEYS: [&str; 6] = ["ref", "source", "status", "current", "needs_review", "cautions"];

/// `told` must serialise as an object.
pub fn cited(view: &View, id: &Id, told: impl Serialize) -> Value {
    let mut told = json!(told);
    match view.corpus.find(id) {
        Ok(ix) => {
            let mut summary = json!(view.summary(ix));
            KEYS.into_iter().for_each(|key| told[key] = summary[key].take());
        }
        Err(_) => told["ref"] = json!(id),
    }
    told
}
