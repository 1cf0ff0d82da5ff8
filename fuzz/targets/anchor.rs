//! Any anchor can be pinned in any file, is found there again, and can be looked for in another.
#![no_main]

use strata::internals::anchor::{Sighting, Source};
use strata::internals::model::{Anchor, CodePrint};
use strata_fuzz::files;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [anchor, before, after] = files(input).collect::<Vec<_>>()[..] else { return };
    let Ok(Anchor { path, lines }) = Anchor::parse(&String::from_utf8_lossy(anchor)) else {
        return;
    };
    let source = Source::new(&path, before);
    let Some(print) = source.print(lines) else { return };
    assert_eq!(CodePrint::parse(&print.to_string()), Some(print));
    assert!(matches!(source.find(&print, lines), Sighting::Same(_)));
    Source::new(&path, after).recognise(&print, lines);
});
