//! Any folder of notes can be ingested, secrets and all.
#![no_main]

use strata::internals::readers::markdown;
use strata_fuzz::filing;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::pages(markdown::read, input));
