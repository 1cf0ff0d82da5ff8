//! Any JSON export can be ingested, or is refused.
#![no_main]

use strata_fuzz::filing;
use strata_ops::readers::{github, jsonl};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    filing::stream(jsonl::read, input);
    filing::stream(github::read, input);
});
