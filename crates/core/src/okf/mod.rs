//! Entries as a bundle in the Open Knowledge Format, version 0.2, for tools that read that.
//!
//! The format has three statuses and no flags. So an entry is `stable` only if it is settled, true
//! today and unflagged, and whatever else a reader must know is the first line of its body.

mod trust;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use pulldown_cmark::{Event, LinkType, Parser, Tag};

pub use self::trust::Authorship;
use crate::corpus::{Corpus, Ix};
use crate::model::prose::markdown_text;
use crate::model::{Config, Date, Id, Key, Standing};
use crate::sweep::{Cause, Flags};
use crate::syntax::{self, Data, Document, secret};
use crate::text::paths::{folder_of, join};

const MAX_TITLE: usize = 400;
/// The keys of an entry that its concept gives in the format's own terms.
const TRANSLATED: [Key; 9] = [
    Key::Id,
    Key::Type,
    Key::Title,
    Key::Tags,
    Key::Source,
    Key::ValidFrom,
    Key::ValidTo,
    Key::Recorded,
    Key::NeedsReview,
];

/// An entry as a file of the bundle.
pub struct Concept {
    pub text: String,
    /// The files that it links to, and that are not in the bundle.
    pub not_in_bundle: Vec<String>,
}

pub struct Bundle<'a> {
    corpus: &'a Corpus,
    flags: &'a Flags,
    config: &'a Config,
    /// Of each of the project's entries, from the top of the bundle.
    paths: HashMap<Ix, String>,
    /// The project's entries, by their paths in the project.
    by_file: HashMap<&'a str, Ix>,
}

impl<'a> Bundle<'a> {
    /// Each concept lies in a folder named for its type, under a name that any system allows.
    pub fn new(corpus: &'a Corpus, flags: &'a Flags, config: &'a Config) -> Self {
        let (mut paths, mut taken) = (HashMap::default(), HashSet::default());
        for ix in corpus.own() {
            let entry = &corpus[ix];
            let name = Id::for_new_entry(entry.id.as_str())
                .unwrap_or_else(|_| Id::slug(entry.id.as_str()));
            let stem = format!("{}/{name}", Id::slug(kind(corpus, ix)));
            let mut path = format!("{stem}.md");
            if !taken.insert(path.to_lowercase()) {
                // No id has a `+`, so this name is free.
                path = format!("{stem}+{}.md", ix.index());
            }
            paths.insert(ix, path);
        }
        let by_file = corpus.own().map(|ix| (corpus[ix].path.as_str(), ix)).collect();
        Self { corpus, flags, config, paths, by_file }
    }

    pub fn path(&self, ix: Ix) -> &str {
        &self.paths[&ix]
    }

    pub fn index(&self) -> String {
        let mut by_type: BTreeMap<&str, Vec<Ix>> = BTreeMap::new();
        for ix in self.corpus.own() {
            by_type.entry(kind(self.corpus, ix)).or_default().push(ix);
        }
        let mut text = String::from("---\nokf_version: \"0.2\"\n---\n");
        for (kind, entries) in by_type {
            text += &format!("\n# {}\n\n", markdown_text(kind, MAX_TITLE));
            for ix in entries {
                text += &format!("* {} - {}\n", self.link(ix), self.status(ix));
            }
        }
        secret::mask(&text).into_owned()
    }

    /// An entry's file in the bundle, given its file in the store.
    pub fn concept(&self, ix: Ix, file: &str, in_git: &Authorship) -> Concept {
        let document = Document::parse(file);
        let mut others = Vec::new();
        for field in &document.fields {
            let is_translated = self.config.keys_named(&field.key).any(|key| {
                TRANSLATED.contains(&key) && document.can_read(key, &field.value, self.config)
            });
            if !is_translated {
                let masked = Data::of(&field.value, |text| Data::from(&*secret::mask(text)));
                others.push((field.key.to_string(), masked));
            }
        }
        let (corpus, entry, dating) = (self.corpus, &self.corpus[ix], self.corpus.dating(ix));
        let is_flagged = self.flags.needs_review(ix);
        let stale_from = [dating.valid_to, entry.review_by, is_flagged.then(|| corpus.today())];
        let sources =
            entry.source.iter().map(|source| Data::map([("resource", Some(source.into()))]));
        let names = |entries: Vec<Ix>| Some(Data::ids(&corpus.names(entries)));
        let keys = [
            ("type", Some(kind(corpus, ix).into())),
            ("title", Some((&entry.title).into())),
            ("tags", Some(Data::list(&entry.tags))),
            ("status", Some(self.status(ix).into())),
            ("stale_after", stale_from.into_iter().flatten().min().map(instant)),
            ("sources", Some(Data::list(sources))),
            ("generated", Some(trust::generated(entry, in_git))),
            ("verified", Some(trust::verified(entry))),
            // The format lets a producer add keys. With these, `strata adopt` gets the graph back.
            ("id", Some((&entry.id).into())),
            ("recorded", entry.recorded.map(Data::from)),
            ("valid_from", dating.valid_from.map(Data::from)),
            ("valid_to", dating.valid_to.map(Data::from)),
            ("depends_on", names(corpus.premises(ix).collect())),
            ("supersedes", names(corpus.predecessors(ix).to_vec())),
            ("superseded_by", names(corpus.successors(ix).to_vec())),
            ("needs_review", is_flagged.then_some(Data::True)),
            // Apart, since a pin would not match a body whose links have been rewritten.
            ("strata", Some(Data::Map(others))),
        ];
        let given = keys.into_iter().filter_map(|(name, data)| Some((name, data?)));
        let keys: Vec<_> = given.filter(|(_, data)| !data.is_empty()).collect();

        let (linked, not_in_bundle) = self.with_bundle_links(ix, &document);
        let mut body = self.warning(ix) + secret::mask(&linked).trim_matches(['\r', '\n']);
        let mut related = String::new();
        for (relation, entries) in [
            ("rests on", corpus.premises(ix).collect()),
            ("replaces", corpus.predecessors(ix).to_vec()),
            ("was replaced by", corpus.successors(ix).to_vec()),
        ] {
            for other in entries {
                related += &format!("\n* This {relation} {}.", self.link(other));
            }
        }
        if !related.is_empty() {
            body += &format!("\n\n# Related\n{related}");
        }
        let text = syntax::compose(Vec::new(), &keys, &body, &Config::default());
        Concept {
            text: secret::mask(&text.expect("no two keys clash")).into_owned(),
            not_in_bundle,
        }
    }

    fn status(&self, ix: Ix) -> &'static str {
        let corpus = self.corpus;
        if corpus.is_current(ix) {
            let is_sure = corpus.standing(ix) == Standing::Settled
                && !self.flags.needs_review(ix)
                && corpus.rivals(ix).is_empty();
            if is_sure && !corpus[ix].is_episode() { "stable" } else { "draft" }
        } else if corpus.standing(ix).is_dead() {
            "deprecated"
        } else {
            "draft"
        }
    }

    fn warning(&self, ix: Ix) -> String {
        let (corpus, mut warnings) = (self.corpus, Vec::new());
        if corpus.standing(ix).is_dead() && !corpus.is_current(ix) {
            let why = corpus[ix].why_buried().map(|why| format!(": {why}")).unwrap_or_default();
            warnings.push(format!("This is {}{why}", corpus.standing(ix)));
        }
        if self.flags.needs_review(ix) {
            warnings.push(format!("This needs review: {}", Cause::summary(self.flags.causes(ix))));
        }
        warnings.iter().map(|warning| format!("> {}\n\n", markdown_text(warning, 600))).collect()
    }

    /// The body, with each link to an entry leading into the bundle, and the other files that it links to.
    fn with_bundle_links(&self, ix: Ix, document: &Document<'_>) -> (String, Vec<String>) {
        let (file, start) = (document.text, document.text.len() - document.body().len());
        let (mut replacements, mut not_in_bundle) = (Vec::new(), Vec::new());
        for (id, span) in document.links(self.config) {
            replacements.extend(self.corpus.resolve(ix, &id).map(|other| (span, self.link(other))));
        }
        for span in relative_targets(document.body()) {
            let span = start + span.start..start + span.end;
            let target =
                percent_encoding::percent_decode_str(&file[span.clone()]).decode_utf8_lossy();
            let path = join(folder_of(&self.corpus[ix].path), &target).unwrap_or(target.into());
            match self.by_file.get(path.as_str()) {
                Some(other) => replacements.push((span, format!("/{}", self.path(*other)))),
                None => not_in_bundle.push(path),
            }
        }
        replacements.sort_by_key(|(span, _)| span.start);
        let (mut body, mut copied) = (String::new(), start);
        for (span, replacement) in replacements {
            if let Some(before) = file.get(copied..span.start) {
                body.extend([before, &replacement]);
                copied = span.end;
            }
        }
        (body + &file[copied..], not_in_bundle)
    }

    /// An entry of a mounted store is not in the bundle, and only its id is given.
    fn link(&self, ix: Ix) -> String {
        match self.paths.get(&ix) {
            Some(path) => {
                format!("[{}](/{path})", markdown_text(&self.corpus[ix].title, MAX_TITLE))
            }
            None => markdown_text(self.corpus.name(ix).as_str(), MAX_TITLE),
        }
    }
}

/// Where each Markdown link or image has a target that is relative to its own file.
fn relative_targets(body: &str) -> Vec<Range<usize>> {
    let parser = Parser::new(body);
    let definitions = parser.reference_definitions().iter();
    let mut links: Vec<_> =
        definitions.map(|(_, it)| (it.dest.to_string(), it.span.clone())).collect();
    for (event, span) in parser.into_offset_iter() {
        if let Event::Start(
            Tag::Link { link_type: LinkType::Inline, dest_url, .. }
            | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
        ) = event
        {
            links.push((dest_url.to_string(), span));
        }
    }
    let target_in = |(destination, span): (String, Range<usize>)| {
        let target = destination.split(['#', '?']).next()?;
        let is_relative = !target.is_empty() && !target.contains(':') && !target.starts_with('/');
        let start = span.start + body[span].rfind(target).filter(|_| is_relative)?;
        Some(start..start + target.len())
    };
    links.into_iter().filter_map(target_in).collect()
}

/// The format requires a type.
fn kind(corpus: &Corpus, ix: Ix) -> &str {
    if corpus[ix].kind.is_empty() { "note" } else { &corpus[ix].kind }
}

fn instant(day: Date) -> Data {
    format!("{day}T00:00:00Z").into()
}
