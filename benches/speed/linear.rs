//! The worst shapes of graph, at two sizes: ten times the entries should cost ten times as much.

use crate::generate::{Store, fact, size};
use crate::timing::{compare, medians, megabytes};

pub fn run() {
    let shapes = [("chain", (|number| number - 1) as fn(usize) -> usize), ("fan", |_| 0)];
    for (shape, premise_of) in shapes {
        let stores = [size(), 10 * size()].map(|entries| with_a_dead_root(entries, premise_of));
        for arguments in [&["lint"][..], &["sweep", "--check"]] {
            let uncached = |store: &Store| {
                let mut command = store.strata(arguments);
                command.env("STRATA_NO_CACHE", "1");
                command
            };
            let [small, large] = medians(stores.each_ref().map(uncached), || {});
            let what = format!("{}, {shape} of {}", arguments.join(" "), 10 * size());
            compare(&what, large, &format!("of {}", size()), small, 12.0);
            let [small, large] = stores.each_ref().map(|store| megabytes(&store.strata(arguments)));
            println!("{what}: {large:.0} MB, and {small:.0} MB for a tenth");
        }
    }
}

fn with_a_dead_root(entries: usize, premise_of: fn(usize) -> usize) -> Store {
    let store = Store::empty();
    store.write("knowledge/e0.md", &fact("disproven", ""));
    for number in 1..=entries {
        let premise = format!("depends_on: [e{}]", premise_of(number));
        store.write(&format!("knowledge/e{number}.md"), &fact("settled", &premise));
    }
    store
}
