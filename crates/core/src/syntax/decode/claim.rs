//! What an entry claims: its title, its links, and the hashes by which an edit is noticed.

use super::key_lines::{self, usual_key};
use crate::model::prose::one_line;
use crate::model::{Config, Entry, Fingerprint, Form, Key};
use crate::syntax::{Document, body, fences, restyle};
use crate::text::is_one_of;

/// Completes an entry whose keys have been read.
pub fn complete(entry: &mut Entry, document: &Document<'_>, config: &Config) {
    let body = document.body();
    // Stored hashes are of the first heading of any level, even where that makes no title. They are
    // never of the id, so that a rename edits no claim.
    let mut hashed_title = entry.title.clone();
    if entry.title.is_empty() {
        let headings = body::headings(body);
        hashed_title = headings.first().map_or("", body::Heading::text).into();
        entry.title = match body.contains("#\u{a0}") {
            true => body::top_heading(body).unwrap_or_default().into(),
            false => body::title(&headings).unwrap_or_default().into(),
        };
    }
    entry.fingerprint = Fingerprint::of(&hashed_title, body);
    let restyled =
        restyle::restyled(body, |link| entry.links.extend(body::link(&body[link], config)));
    entry.wording =
        restyled.as_deref().map_or(entry.fingerprint, |text| Fingerprint::of(&hashed_title, text));
    if document.reads_text {
        leave_out_keys(entry, &hashed_title, body, restyled.as_deref().unwrap_or(body), config);
    }
    if !document.has_frontmatter() || document.split.form != Form::Yaml {
        entry.former_wordings.extend(first_fingerprint(document));
    }

    let mut labelled = document.in_text.others.iter();
    if entry.title.is_empty()
        && let Some((_, name)) =
            labelled.find(|(label, _)| is_one_of(label, "title, name, rfc name"))
    {
        entry.title = name.clone();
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

/// Makes the wording blind to the keys in the text, and keeps each that a pin may hold from before.
fn leave_out_keys(
    entry: &mut Entry,
    title: &str,
    body: &str,
    restyled_body: &str,
    config: &Config,
) {
    let is_in_text = |key: &Key| {
        matches!(
            key,
            Key::Status
                | Key::ValidFrom
                | Key::Recorded
                | Key::DependsOn
                | Key::Supersedes
                | Key::SupersededBy
        )
    };
    let own_key = |label: &str| config.keys_named(label).find(is_in_text);
    let mut last = (body.to_owned(), restyled_body.to_owned());
    let mut hash = |title: &str, claim: String| {
        if claim != last.0 {
            last = (claim.clone(), restyle::restyled(&claim, |_| {}).unwrap_or(claim));
        }
        Fingerprint::of(title, &last.1)
    };
    // Without this mark, words that were added to a line of keys would match a pin of the older sort.
    let marked_title = format!("{title}\0");
    let present = |key_of: &dyn Fn(&str) -> Option<Key>| {
        key_lines::claim(body, &key_lines::find(body, key_of))
    };
    let former = |key_of: &dyn Fn(&str) -> Option<Key>| {
        key_lines::former_claim(body, &key_lines::find(body, key_of))
    };

    let mut others = vec![entry.wording];
    entry.wording = hash(&marked_title, present(&|label| own_key(label).or(usual_key(label))));
    others.push(hash(title, former(&own_key)));
    let mut labels =
        Key::ALL.iter().filter(|key| is_in_text(key)).flat_map(|key| config.names(*key));
    if labels.any(|label| usual_key(label).is_none()) {
        others.push(hash(&marked_title, present(&usual_key)));
        others.push(hash(title, former(&|label| usual_key(label).and(own_key(label)))));
    }
    others.dedup();
    entry.former_wordings.extend(others);
}

/// The fingerprint that version 0.1.0 gave a note, where that knew only YAML and so began its body
/// somewhere else.
fn first_fingerprint(document: &Document<'_>) -> Option<Fingerprint> {
    let start = fences::split_as_yaml(document.text).body;
    let body = &document.text[start..];
    let title =
        || body::headings(body).first().map_or(String::new(), |heading| heading.text().into());
    (start != document.split.body).then(|| Fingerprint::of(&title(), body))
}
