//! Any query can be put to any entries, and each hit has a score and a one-line snippet.
//! The input is the query, then the files.
#![no_main]

use strata_core::corpus::Ix;
use strata_core::model::Config;
use strata_core::search::{self, Index, Query};
use strata_core::syntax;
use strata_fuzz::{corpus_of, files, today};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files: Vec<_> = files(input).collect();
    let typed = String::from_utf8_lossy(files[0]);
    let Ok(query) = Query::parse(&typed) else { return };
    let config = Config::default();
    let read = |(at, bytes): (usize, &&[u8])| syntax::read(&format!("{at}.md"), bytes, &config);
    let corpus = corpus_of(files.iter().enumerate().map(read).collect());
    let body = |ix: Ix| syntax::body_of(files[ix.index()]);
    let scoring = search::score(&corpus, &Index::new(&corpus, None, body), &query);
    for hit in search::rank(&corpus, &scoring.scored, scoring.period, &|_| true, 10).hits {
        assert!(hit.score.is_finite());
        assert!(!search::snippet(&body(hit.entry), &scoring.stems).contains('\n'));
        search::answers_in_one_place(&hit, &corpus[hit.entry], &body(hit.entry), &scoring);
        search::likeness(&typed, &corpus[hit.entry].title);
    }
    query.day_of_belief(today());
    search::near_duplicates(&corpus);
});
