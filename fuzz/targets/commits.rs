//! Any output of `git log` can be ingested.
#![no_main]

use strata_fuzz::filing;
use strata_ops::readers::git;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::stream(git::read_log, input));
