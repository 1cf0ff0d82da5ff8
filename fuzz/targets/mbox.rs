//! Any mailbox can be ingested, or is refused.
#![no_main]

use strata_fuzz::filing;
use strata_ops::readers::mbox;

libfuzzer_sys::fuzz_target!(|input: &[u8]| filing::stream(mbox::read, input));
