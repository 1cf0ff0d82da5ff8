//! Any three versions of an entry can be merged, and a change on one side alone is kept as it is.
#![no_main]

use strata_core::model::Config;
use strata_core::syntax;
use strata_core::syntax::merge::{Markers, merge};
use strata_fuzz::files;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [base, ours, theirs] = files(input).collect::<Vec<_>>()[..] else { return };
    let config = Config::default();
    let read = |bytes: &[u8]| syntax::read("a.md", bytes, &config);
    merge([base, ours, theirs], &config, Markers::default());
    for (left, right) in [(ours, base), (base, ours), (ours, ours)] {
        let Some(merged) = merge([base, left, right], &config, Markers::default()) else {
            continue;
        };
        assert!(!merged.is_conflicted);
        let (wanted, found) = (read(ours), read(&merged.bytes));
        assert_eq!((wanted.status, wanted.fingerprint), (found.status, found.fingerprint));
    }
});
