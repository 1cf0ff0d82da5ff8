//! What an entry claims: its title, its links, and the hashes by which an edit is noticed.

use crate::model::prose::one_line;
use crate::model::{Config, Entry, Fingerprint, Form};
use crate::syntax::{Document, body, fences, restyle, text_fields};

/// Completes an entry whose keys have been read.
pub fn complete(entry: &mut Entry, document: &Document<'_>, config: &Config) {
    let body = document.body();
    // Stored hashes are of the first heading of any level, even where that makes no title. They are
    // never of the id, so that a rename edits no claim.
    let mut hashed_title = entry.title.clone();
    if entry.title.is_empty() {
        let headings = body::headings(body);
        hashed_title = headings.first().map_or("", body::Heading::text).into();
        entry.title = body::title(&headings).unwrap_or_default().into();
    }
    entry.fingerprint = Fingerprint::of(&hashed_title, body);

    let without_fields = (!document.text_fields.is_empty())
        .then(|| text_fields::without_fields(body, &document.text_fields));
    let claim = without_fields.as_deref().unwrap_or(body);
    let restyled =
        restyle::restyled(claim, |link| entry.links.extend(body::link(&claim[link], config)));
    entry.wording = match restyled.or(without_fields) {
        Some(text) => Fingerprint::of(&hashed_title, &text),
        None => entry.fingerprint,
    };
    if !document.has_frontmatter() || document.split.form != Form::Yaml {
        entry.first_fingerprint = first_fingerprint(document);
    }

    if entry.title.is_empty() {
        entry.title = match entry.is_linked_as_file {
            true => Entry::page_name(entry.stem()).into(),
            false => entry.id.as_str().into(),
        };
    } else if entry.title.contains('\n') {
        entry.title = one_line(&entry.title).into();
    }
}

/// The fingerprint that version 0.1.0 gave a note, where that knew only YAML and so began its body
/// somewhere else.
fn first_fingerprint(document: &Document<'_>) -> Option<Fingerprint> {
    let start = fences::split_as_yaml(document.text).body;
    let body = &document.text[start..];
    (start != document.split.body)
        .then(|| Fingerprint::of(&body::first_heading(body).unwrap_or_default(), body))
}
