//! Any bytes can be read as entries, flagged and linted, and the fast reader agrees with the full parser.
#![no_main]

use strata_core::lint;
use strata_core::model::{Config, Form};
use strata_core::sweep::{Drift, Flags};
use strata_core::syntax::{self, Document, yaml};
use strata_fuzz::{corpus_of, files};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let config = Config::default();
    let files: Vec<_> = files(input).collect();
    let read = |(at, bytes): (usize, &&[u8])| syntax::read(&format!("{at}.md"), bytes, &config);
    let corpus = corpus_of(files.iter().enumerate().map(read).collect());
    let flags = Flags::derive(&corpus, &Drift::default());
    for findings in lint::check(&corpus, &flags, &config).chunk_by(|a, b| a.entry == b.entry) {
        let text = syntax::text_of(files[findings[0].entry.index()]);
        for diagnostic in lint::locate(findings, "a.md", &text, &config) {
            assert!(diagnostic.line <= text.lines().count() + 1);
        }
    }
    files.iter().for_each(|bytes| agrees_with_the_full_parser(&syntax::text_of(bytes)));
});

fn agrees_with_the_full_parser(text: &str) {
    let document = Document::parse(text);
    if document.form() != Some(Form::Yaml) || document.broken.is_some() {
        return;
    }
    let fenced = text[..text.len() - document.body().len()].trim_end();
    let start = document.start().end + text[document.start().end..].find('\n').unwrap() + 1;
    let full = yaml::parse(text, start..fenced.rfind('\n').unwrap() + 1).unwrap();
    assert_eq!(document.fields.len(), full.pairs().len());
    for (read, full) in document.fields.iter().zip(full.pairs()) {
        assert_eq!((&read.key, &read.key_span), (&full.key, &full.key_span));
        assert_eq!(read.value.span.end, full.value.span.end);
        assert!(read.value.says_the_same(&full.value), "{read:?} is not {full:?}");
    }
}
