//! Any folder of decision records can be ingested.
#![no_main]

use strata::internals::readers::adr;
use strata_fuzz::filing;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::pages(adr::read, input));
