//! An edit is refused, or does what it says and leaves all else as it was.
//! The input is a byte that picks the edit, a line of text to write, and the file.
#![no_main]

use std::sync::LazyLock;

use strata_core::error::Result;
use strata_core::model::{Config, Entry, Id, Key, Status};
use strata_core::syntax::{self, Data, Document, Editor};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |byte| *byte == b'\n');
    let (Some([choice, text @ ..]), Some(file)) = (parts.next(), parts.next()) else { return };
    let (config, text) = (Config::default(), String::from_utf8_lossy(text));
    judges_an_adopted_note(&text, file);
    let edit = |file: &[u8]| {
        let mut editor = Editor::open("a.md", file, &config)?;
        let key = apply(*choice, &text, &mut editor)?;
        editor.finish().map(|bytes| (key, bytes))
    };
    let Ok((key, edited)) = edit(file) else { return };
    let (old, new) = (syntax::text_of(file), syntax::text_of(&edited));
    let (before, after) = (Document::parse(&old), Document::parse(&new));

    assert!(after.broken.is_none() && syntax::is_text(&edited));
    assert_eq!(before.body(), after.body());
    let (kept, found) = (others(&before, key, &config), others(&after, key, &config));
    assert_eq!(kept.len(), found.len());
    for (kept, found) in kept.iter().zip(found) {
        assert!(kept.key == found.key && kept.value.says_the_same(&found.value));
    }
    if before.has_frontmatter() {
        for mark in [&b"\xef\xbb\xbf"[..], b"\xff\xfe", b"\xfe\xff"] {
            assert_eq!(file.starts_with(mark), edited.starts_with(mark), "the encoding is kept");
        }
        let untouched = Editor::open("a.md", file, &config).and_then(Editor::finish);
        assert_eq!(untouched.unwrap(), file);
    }
    let [was, is] = [file, &edited].map(|bytes| syntax::read("a.md", bytes, &config));
    has_its_effect(key, &text, &was, &is);
    if key != Key::Log {
        assert_eq!(edit(&edited).unwrap().1, edited, "doing it again changes nothing");
    }
});

/// Settings that also read Logseq's properties and fields written in a note's text.
static ADOPTED: LazyLock<Config> = LazyLock::new(|| {
    let settings = "notes.text_fields = true
        fields.depends_on = ['requires', 'depends_on']
        statuses = { settled = 'Accepted', assumed = 'Proposed' }";
    Config::parse(settings).unwrap()
});

/// Whatever form a note's fields have, a judgment is refused or recorded, and leaves the claim alone.
fn judges_an_adopted_note(why: &str, file: &[u8]) {
    let judged = Editor::open("a.md", file, &ADOPTED).and_then(|mut editor| {
        editor.set_status(Status::Assumed)?;
        editor.map_ids(Key::DependsOn, fate, &[Id::new("added")])?;
        editor.push(Key::Log, Data::map([("why", Some(why.into()))]))?;
        editor.set(Key::NeedsReview, Data::True)?;
        editor.finish()
    });
    let Ok(judged) = judged else { return };
    let [was, is] = [file, &judged].map(|bytes| syntax::read("a.md", bytes, &ADOPTED));
    assert_eq!((is.status, is.stamped), (Some(Status::Assumed), true));
    assert!(is.depends_on.contains(&Id::new("added")));
    assert_eq!(is.log.last().unwrap().why, why.trim());
    // A status line with dashes under it is also a heading, and the first heading is part of the claim.
    let [old, new] = [file, &judged].map(|bytes| syntax::first_heading(&syntax::body_of(bytes)));
    assert!(was.wording == is.wording || old != new);
}

fn apply(choice: u8, text: &str, editor: &mut Editor<'_>) -> Result<Key> {
    let (key, result) = match choice % 7 {
        0 => (Key::NeedsReview, editor.set(Key::NeedsReview, Data::True)),
        1 => (Key::Source, editor.set(Key::Source, text)),
        2 => (Key::Status, editor.set_status(Status::Superseded)),
        3 => (Key::Tags, editor.remove(Key::Tags)),
        4 => (Key::Log, editor.push(Key::Log, Data::map([("why", Some(text.into()))]))),
        5 => (Key::Pins, editor.set(Key::Pins, Data::map([(text, Some(text.into()))]))),
        _ => (Key::DependsOn, editor.map_ids(Key::DependsOn, fate, &[Id::new("added")])),
    };
    result.map(|()| key)
}

fn fate(id: &Id) -> Option<Id> {
    match id.as_str() {
        old if old.starts_with('g') => None,
        old if old.starts_with('r') => Some(Id::new("moved")),
        _ => Some(id.clone()),
    }
}

fn has_its_effect(key: Key, text: &str, was: &Entry, is: &Entry) {
    assert_eq!(was.fingerprint, is.fingerprint);
    match key {
        Key::NeedsReview => assert!(is.stamped),
        Key::Source => assert_eq!(is.source.concat(), text.trim()),
        Key::Status => assert_eq!(is.status, Some(Status::Superseded)),
        Key::Tags => assert!(is.tags.is_empty()),
        Key::Log => assert_eq!(is.log.last().unwrap().why, text.trim()),
        Key::DependsOn => {
            let mut wanted = was.depends_on.iter().filter_map(fate).chain([Id::new("added")]);
            assert!(wanted.all(|id| is.depends_on.contains(&id)));
        }
        _ => {}
    }
}

fn others<'d>(
    document: &'d Document<'d>,
    key: Key,
    config: &Config,
) -> Vec<&'d syntax::yaml::Pair<'d>> {
    let fields = document.fields.iter();
    fields.filter(|field| config.keys_named(&field.key).all(|named| named != key)).collect()
}
