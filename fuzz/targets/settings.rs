//! Any `strata.toml`, list of scopes or ledger file is read or refused, and rows that are written read back.
#![no_main]

use strata_core::ledger::event;
use strata_core::model::{Config, Mounts};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let _ = (Config::parse(&text), Mounts::parse(&text));
    let events: Vec<_> = event::read(input).filter_map(|(_, event)| event.ok()).collect();
    let written = event::append(Vec::new(), &events).unwrap();
    assert_eq!(event::read(&written).filter(|(_, event)| event.is_ok()).count(), events.len());
});
