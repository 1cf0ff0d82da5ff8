//! What a user may say about an entry when filing or amending it, checked and turned into keys.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use strata_core::corpus::{Corpus, Ix, Unresolved};
use strata_core::error::{Error, Result};
use strata_core::model::prose::{one_line, some_of};
use strata_core::model::{Config, Date, Entry, Id, Key, Level, PLACEHOLDER, Rule, Standing};
use strata_core::syntax::Data;

use crate::View;

/// What is said of an entry, by a command's options or by an agent's tool call. `None` is "not said".
/// An agent reads the comments on the fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Filing {
    /// fact, definition, assumption, constraint, decision, finding, procedure, lesson, dead-end, incident, question, entity or reference.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The claim, in one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    // In JSON, `id` may be the entry that is judged, so each request gives this a name of its own.
    #[serde(skip)]
    pub id: Option<String>,
    /// `assumed` (default), `settled` if verified, or `disproven`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// A person, document or commit.
    #[serde(default, deserialize_with = "one_or_list", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub source: Option<Vec<String>>,
    /// The `ref` of each premise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depends_on: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contradicts: Option<Vec<String>>,
    /// The `ref` of each entity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub valid_from: Option<Date>,
    /// The first day it is untrue.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub valid_to: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub recorded: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub review_by: Option<Date>,
    /// A slot with one value at a time: `payments/gateway`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// Code whose change flags it: `src/pay.rs#Gateway.charge`, `src/pay.rs:10-24`, a path, a glob or `src#/REGEX/`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchors: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aliases: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}

fn one_or_list<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "invalid type: expected a text, or a list of texts")]
    enum Texts {
        One(String),
        List(Vec<String>),
    }
    Ok(Option::<Texts>::deserialize(json)?.map(|texts| match texts {
        Texts::One(text) => vec![text],
        Texts::List(texts) => texts,
    }))
}

impl Filing {
    /// The keys that were said, apart from `id`, `status` and `depends_on`, which each verb weighs
    /// in its own way. An empty value is a key to remove.
    pub fn fields(&self, view: &View) -> Result<Vec<(Key, Data)>> {
        let line = |text: &String| Data::from(one_line(text));
        let list = |items: &Vec<String>| Data::list(said(items));
        let ids = |typed: &Vec<String>| {
            references(view, typed).map(|found| Data::ids(found.iter().map(|(id, _)| id)))
        };
        let source = |sources: &Vec<String>| match said(sources).collect::<Vec<_>>()[..] {
            [only] => only.into(),
            _ => list(sources),
        };
        let kind = self.kind.as_ref().map(|kind| view.config.known_type(kind)).transpose()?;
        let fields = [
            (Key::Type, kind.as_ref().map(Data::from)),
            (Key::Title, self.title.as_ref().map(line)),
            (Key::Source, self.source.as_ref().map(source)),
            (Key::Contradicts, self.contradicts.as_ref().map(ids).transpose()?),
            (Key::About, self.about.as_ref().map(ids).transpose()?),
            (Key::ValidFrom, self.valid_from.map(Data::from)),
            (Key::ValidTo, self.valid_to.map(Data::from)),
            (Key::Recorded, self.recorded.map(Data::from)),
            (Key::ReviewBy, self.review_by.map(Data::from)),
            (Key::Subject, self.subject.as_ref().map(line)),
            (Key::Owner, self.owner.as_ref().map(line)),
            (Key::Anchors, self.anchors.as_ref().map(|typed| list(&view.anchors_typed(typed)))),
            (Key::Tags, self.tags.as_ref().map(list)),
            (Key::Aliases, self.aliases.as_ref().map(list)),
        ];
        let checked = |(key, data): (Key, Data)| match key {
            Key::Title | Key::Source if data.is_empty() => {
                Err(Error::new(format!("the {key} cannot be empty")))
            }
            Key::Title if self.title.as_deref() == Some(PLACEHOLDER) => Err(unfilled(key)),
            Key::Source if self.source.iter().flatten().any(|it| it == PLACEHOLDER) => {
                Err(unfilled(key))
            }
            _ => Ok((key, data)),
        };
        fields.into_iter().filter_map(|(key, data)| Some((key, data?))).map(checked).collect()
    }
}

fn unfilled(key: Key) -> Error {
    Error::new(format!("`{PLACEHOLDER}` is not a {key}")).help("put your own words in its place")
}

fn said(items: &[String]) -> impl Iterator<Item = &str> {
    items.iter().map(|item| item.trim()).filter(|item| !item.is_empty())
}

/// Each id by its present name, once. Only one in a scope that is not mounted may have no entry.
pub fn references(view: &View, typed: &[String]) -> Result<Vec<(Id, Option<Ix>)>> {
    let (corpus, mut seen) = (&view.corpus, foldhash::HashSet::default());
    let is_well_formed =
        |(scope, id): (&str, &str)| Id::for_new_entry(scope).and(Id::for_new_entry(id)).is_ok();
    let reference = |typed: &str| {
        let id = Id::from_reference(typed);
        if corpus.find(&id) == Err(Unresolved::Unmounted) && id.scoped().is_some_and(is_well_formed)
        {
            return Ok((id, None));
        }
        let ix = corpus.lookup(typed)?;
        let name = corpus.name(ix);
        if corpus.find(&name) == Ok(ix) { Ok((name, Some(ix))) } else { Err(shared_id(corpus, ix)) }
    };
    let mut found = said(&rejoined(corpus, typed)).map(reference).collect::<Result<Vec<_>>>()?;
    found.retain(|(id, _)| seen.insert(id.clone()));
    Ok(found)
}

/// A command line parts its lists at commas, and so cuts an id such as `Fees, 2026` in pieces.
fn rejoined(corpus: &Corpus, mut pieces: &[String]) -> Vec<String> {
    const MAX_PIECES: usize = 8;
    let mut items = Vec::new();
    while !pieces.is_empty() {
        let names_an_entry = |count: &usize| {
            let id = Id::from_reference(&pieces[..*count].join(","));
            corpus.find(&id).is_ok() && id.as_str().matches(',').count() + 1 >= *count
        };
        let count = (1..=pieces.len().min(MAX_PIECES)).find(names_an_entry).unwrap_or(1);
        items.push(pieces[..count].join(","));
        pieces = &pieces[count..];
    }
    items
}

/// For an entry that was named by its path, where an edge to its id would lead to its twin.
pub fn shared_id(corpus: &Corpus, ix: Ix) -> Error {
    Error::new(format!("{} shares the id `{}` with another entry", corpus[ix].path, corpus[ix].id))
        .help("give it its own first: `strata rename PATH NEW-ID`")
}

pub fn cycle(corpus: &Corpus, ix: Ix, premise: Ix) -> Error {
    let (premise, id) = (corpus.name(premise), corpus.name(ix));
    Error::new(format!("`{premise}` rests on `{id}`, so that edge would make a cycle"))
}

/// A decision may rest on a dead end, but nothing new may rest on what has ended.
pub fn check_premise(view: &View, premise: Ix) -> Result<()> {
    let (corpus, standing) = (&view.corpus, view.corpus.standing(premise));
    if !matches!(standing, Standing::Superseded | Standing::Expired) {
        return Ok(());
    }
    let direct = corpus.successors(premise);
    let later = corpus.live_ends(premise).iter().filter(|end| !direct.contains(end));
    let successors = corpus.names(direct.iter().chain(later).copied());
    let refusal =
        format!("`{}` is {standing}, so nothing new can rest on it", corpus.name(premise));
    Err(Error::new(refusal).help(match successors.is_empty() {
        true => "file what is true now, and build on that".into(),
        false => format!(
            "it was replaced by {}",
            some_of(successors.iter().map(|id| format!("`{id}`")), 4)
        ),
    }))
}

/// Refuses to write an entry with an error that it did not have before.
pub fn check_written(written: &Entry, before: Option<&Entry>, config: &Config) -> Result<()> {
    let had_just =
        |rule| before.is_some_and(|before| before.faults.iter().any(|fault| fault.rule == rule));
    // A note with no frontmatter lacked every key.
    let had =
        |rule| had_just(rule) || rule == Rule::MissingKey && had_just(Rule::InvalidFrontmatter);
    // A type that the user gave was checked already; an inherited one is the store's own word.
    let is_refused =
        |rule| rule != Rule::UnknownType && config.level(rule) == Level::Error && !had(rule);
    match written.faults.iter().find(|fault| is_refused(fault.rule)) {
        Some(fault) => {
            Err(Error::new(format!("`{}` was not written: {}", written.id, fault.message))
                .help(&fault.help))
        }
        None => Ok(()),
    }
}
