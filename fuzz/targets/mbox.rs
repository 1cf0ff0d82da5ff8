//! Any mailbox can be ingested, or is refused.
#![no_main]

use strata::internals::readers::mbox;
use strata_fuzz::filing;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::stream(mbox::read, input));
