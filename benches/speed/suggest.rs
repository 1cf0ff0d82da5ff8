//! How long `suggest` takes: for one entry beside a search, and for the whole store at two sizes.

use crate::generate::{Store, id, size, word};
use crate::timing::{compare, medians, megabytes, time};

/// The whole store takes seconds, so it is timed fewer times than the rest.
const WHOLE_STORE_RUNS: usize = 3;

pub fn run() {
    let sizes = [size(), 10 * size()];
    let stores = sizes.map(Store::realistic);
    let query = [40, 900, 7_000].map(word).join(" ");
    for (store, entries) in stores.iter().zip(sizes) {
        let commands =
            [store.strata(&["suggest", &id(1_234 % entries)]), store.strata(&["search", &query])];
        let [suggest, search] = medians(commands, || {});
        compare(&format!("suggest ID, of {entries}"), suggest, "search", search, 2.0);
    }

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..WHOLE_STORE_RUNS {
        for (store, times) in stores.iter().zip(&mut times) {
            times.push(time(&mut store.strata(&["suggest"])));
        }
    }
    let [small, large] = times.map(|mut times| {
        times.sort();
        times[WHOLE_STORE_RUNS / 2]
    });
    let what = format!("suggest, all of {}", sizes[1]);
    compare(&what, large, &format!("of {}", sizes[0]), small, 15.0);
    println!("{what}: {:.0} MB, target 1024 MB", megabytes(&stores[1].strata(&["suggest"])));
}
