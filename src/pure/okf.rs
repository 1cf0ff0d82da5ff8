//! Entries as a bundle in the Open Knowledge Format, version 0.2, for tools that read that.
//!
//! The format has three statuses and no flags. So an entry is `stable` only if it is settled, true
//! today and unflagged, and whatever else a reader must know is the first line of its body.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::pure::corpus::{Corpus, Ix};
use crate::pure::model::prose::markdown_text;
use crate::pure::model::{Config, Date, Id, Standing};
use crate::pure::sweep::{Cause, Flags};
use crate::pure::syntax::{self, Data, Document};

const LONGEST_TITLE: usize = 400;

pub struct Bundle<'a> {
    corpus: &'a Corpus,
    flags: &'a Flags,
    config: &'a Config,
    /// Of each of the project's entries, from the top of the bundle.
    paths: HashMap<Ix, String>,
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
        Self { corpus, flags, config, paths }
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
            text += &format!("\n# {}\n\n", markdown_text(kind, LONGEST_TITLE));
            for ix in entries {
                text += &format!("* {} - {}\n", self.link(ix), self.status(ix));
            }
        }
        text
    }

    /// An entry's file in the bundle, given its file in the store.
    pub fn concept(&self, ix: Ix, file: &str) -> String {
        let (corpus, entry, dating) = (self.corpus, &self.corpus[ix], self.corpus.dating(ix));
        let producer = concat!("strata/", env!("CARGO_PKG_VERSION"));
        let is_flagged = self.flags.needs_review(ix);
        let stale_from = [dating.valid_to, entry.review_by, is_flagged.then(|| corpus.today())];
        let sources =
            entry.source.iter().map(|source| Data::map([("resource", Some(source.into()))]));
        let generated = [("by", Some(producer.into())), ("at", entry.recorded.map(instant))];
        let names = |entries: Vec<Ix>| Some(Data::ids(&corpus.names(entries)));
        let keys = [
            ("type", Some(kind(corpus, ix).into())),
            ("title", Some((&entry.title).into())),
            ("tags", Some(Data::list(&entry.tags))),
            ("status", Some(self.status(ix).into())),
            ("stale_after", stale_from.into_iter().flatten().min().map(instant)),
            ("sources", Some(Data::list(sources))),
            ("generated", Some(Data::map(generated))),
            // The format lets a producer add keys. With these, `strata adopt` gets the graph back.
            ("id", Some((&entry.id).into())),
            ("valid_from", dating.valid_from.map(Data::from)),
            ("valid_to", dating.valid_to.map(Data::from)),
            ("depends_on", names(corpus.premises(ix).collect())),
            ("supersedes", names(corpus.predecessors(ix).to_vec())),
            ("superseded_by", names(corpus.successors(ix).to_vec())),
            ("needs_review", is_flagged.then_some(Data::True)),
        ];
        let given = keys.into_iter().filter_map(|(name, data)| Some((name, data?)));
        let keys: Vec<_> = given.filter(|(_, data)| !data.is_empty()).collect();

        let mut body =
            self.warning(ix) + self.with_markdown_links(ix, file).trim_matches(['\r', '\n']);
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
        syntax::compose(Vec::new(), &keys, &body, &Config::default()).expect("no two keys clash")
    }

    fn status(&self, ix: Ix) -> &'static str {
        let corpus = self.corpus;
        if corpus.is_current(ix) {
            let is_sure = corpus.standing(ix) == Standing::Settled
                && !self.flags.needs_review(ix)
                && corpus.rivals(ix).is_empty();
            if is_sure && !corpus[ix].is("episode") { "stable" } else { "draft" }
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

    /// The body, with each wiki link to an entry as the Markdown link that the format uses.
    fn with_markdown_links(&self, ix: Ix, file: &str) -> String {
        let document = Document::parse(file);
        let (mut body, mut copied) = (String::new(), file.len() - document.body().len());
        for (id, span) in document.links(self.config) {
            if let (Ok(target), Some(before)) =
                (self.corpus.resolve(ix, &id), file.get(copied..span.start))
            {
                body.extend([before, &self.link(target)]);
                copied = span.end;
            }
        }
        body + &file[copied..]
    }

    /// An entry of a mounted store is not in the bundle, and is only named.
    fn link(&self, ix: Ix) -> String {
        let title = markdown_text(&self.corpus[ix].title, LONGEST_TITLE);
        match self.paths.get(&ix) {
            Some(path) => format!("[{title}](/{path})"),
            None => {
                format!("{title} ({})", markdown_text(self.corpus.name(ix).as_str(), LONGEST_TITLE))
            }
        }
    }
}

/// The format requires a type.
fn kind(corpus: &Corpus, ix: Ix) -> &str {
    if corpus[ix].kind.is_empty() { "note" } else { &corpus[ix].kind }
}

fn instant(day: Date) -> Data {
    format!("{day}T00:00:00Z").into()
}
