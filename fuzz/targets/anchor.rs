//! Any anchor can be pinned in any file, is found there again, and can be looked for in another.
#![no_main]

use strata_code::anchor::{Area, Pinned, Search, fates_in_own_file, prints_in};
use strata_core::model::{Anchor, CodePrint, Part};
use strata_fuzz::files;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [anchor, before, after] = files(input).collect::<Vec<_>>()[..] else { return };
    let Ok(anchor) = Anchor::parse(&String::from_utf8_lossy(anchor)) else { return };
    let path = anchor.path.clone();
    if let (Part::Pattern(_), Ok(area)) = (&anchor.part, Area::new(&anchor)) {
        area.print_of(&path, before);
        return;
    }
    let Some(Ok(print)) = prints_in(&[&anchor], &path, before).pop() else { return };
    assert_eq!(CodePrint::parse(&print.to_string()), Some(print));
    let pins = [&Pinned { anchor, print }];
    assert!(fates_in_own_file(&pins, &path, before)[0].is_same());
    Search::new(&pins).moved_to(&path, after);
});
