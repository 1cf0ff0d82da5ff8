//! Judging many entries at once, at two sizes: ten times the entries should cost ten times as much.

use crate::generate::{Store, fact, size};
use crate::timing::{compare, medians};

pub fn run() {
    let stores = [size() / 10, size()].map(with_a_well_founded_successor);
    let arguments = ["review", "--because", "old", "--holds", "--why", "Bench", "--dry-run"];
    let [small, large] = medians(stores.each_ref().map(|store| store.strata(&arguments)), || {});
    let what = format!("review --because --holds, {} moved", size());
    compare(&what, large, &format!("of {}", size() / 10), small, 12.0);
}

/// Many entries rest on `old`, whose successor rests on a chain of as many ancestors.
fn with_a_well_founded_successor(entries: usize) -> Store {
    let store = Store::empty();
    let file =
        |id: &str, keys: &str| store.write(&format!("knowledge/{id}.md"), &fact("settled", keys));
    file("old", "superseded_by: [new]");
    file("new", &format!("supersedes: [old]\ndepends_on: [ancestor{entries}]"));
    file("ancestor0", "depends_on: []");
    for number in 1..=entries {
        file(&format!("ancestor{number}"), &format!("depends_on: [ancestor{}]", number - 1));
        file(&format!("dependent{number}"), "depends_on: [old]");
    }
    store
}
