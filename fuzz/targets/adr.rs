//! Any folder of decision records can be ingested.
#![no_main]

use strata_fuzz::filing;
use strata_ops::readers::adr;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::pages(adr::read, input));
