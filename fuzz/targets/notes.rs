//! Any folder of notes can be ingested, secrets and all, and audited for the names that it mentions.
#![no_main]

use strata_code::mentions;
use strata_fuzz::filing;
use strata_ops::readers::markdown;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    filing::pages(markdown::read, input);

    // `audit --fix` replaces the bytes of a mention, so they must be whole characters of the text.
    let text = String::from_utf8_lossy(input);
    for mention in mentions::asserted(&text) {
        assert!(text.get(mention.span.clone()).is_some(), "{mention:?}");
    }
});
