//! Any output of `git log` can be ingested.
#![no_main]

use strata::internals::readers::git;
use strata_fuzz::filing;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::stream(git::read_log, input));
