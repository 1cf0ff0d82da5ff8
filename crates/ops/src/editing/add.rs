//! `add`: file a new entry.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Id, Key, Standing, Status, folder_of_type};
use strata_core::sweep::judgment::pin_now;
use strata_core::syntax::{self, Data};

use super::advice::Advice;
use super::filing::{check_premise, check_written, references};
use super::neighbours::Custom;
use crate::querying::search::Searcher;
use crate::{Context, Draft, Filing, Stamping, View, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Added {
    pub id: Id,
    pub path: String,
    pub status: Status,
    #[serde(flatten)]
    pub advice: Advice,
}

pub fn add(context: &Context, filing: &Filing) -> Result<Written<Added>> {
    context.write(Stamping::Own, |draft| draft.add(filing))
}

impl Draft<'_> {
    /// Files an entry, and says what the store already knows that bears on it.
    pub fn add(&mut self, filing: &Filing) -> Result<Added> {
        // An episode is a record, not a claim: it has no premises and cannot be a repeat.
        let is_claim = filing
            .kind
            .as_ref()
            .is_none_or(|kind| strata_core::model::Config::fold_type(kind) != "episode");
        let advice = is_claim.then(|| Searcher::new(self.context, self.view()).advise(filing, &[]));
        Ok(Added { advice: advice.unwrap_or_default(), ..self.file(filing, None)? })
    }

    /// Files an entry. A successor names the entry that it `replaces`, and takes its type by default.
    pub fn file(&mut self, filing: &Filing, replaces: Option<Ix>) -> Result<Added> {
        let (view, today) = (self.view(), self.context.today);
        let (corpus, config) = (&view.corpus, &view.config);
        let title =
            filing.title.as_deref().ok_or_else(|| Error::new("a new entry needs a title"))?;
        if filing.source.is_none() {
            return Err(Error::new("a new entry needs a source")
                .help("say where it came from with `--source`"));
        }
        let kind = match (&filing.kind, replaces.filter(|old| !corpus[*old].kind.is_empty())) {
            (Some(kind), _) => config.known_type(kind)?,
            (None, Some(old)) => corpus[old].kind.clone(),
            (None, None) => {
                return Err(Error::new("a new entry needs a type").help("give one with `--type`"));
            }
        };
        let status =
            filing.status.as_deref().map_or(Ok(Status::Assumed), |word| config.status(word))?;
        let premises = references(view, filing.depends_on.as_deref().unwrap_or_default())?;
        let known_premises = || premises.iter().filter_map(|(id, ix)| Some((id, (*ix)?)));
        known_premises()
            .filter(|(_, ix)| Some(*ix) != replaces)
            .try_for_each(|(_, ix)| check_premise(view, ix))?;
        let pins: Vec<_> = known_premises().map(|(id, ix)| pin_now(corpus, ix, id)).collect();
        let (id, path) = self.free_name(filing.id.as_deref(), title, &kind, replaces)?;

        let recorded = filing.recorded.unwrap_or(today);
        let dated = Filing {
            kind: None,
            valid_from: filing.valid_from.or(Some(today)),
            recorded: Some(recorded),
            ..filing.clone()
        };
        let mut fields = dated.fields(view)?;
        fields.extend([
            (Key::Id, (&id).into()),
            (Key::Type, (&kind).into()),
            (Key::Status, config.word(status).into()),
            (Key::DependsOn, Data::ids(premises.iter().map(|(id, _)| id))),
            (Key::Supersedes, Data::ids(replaces.map(|old| &corpus[old].id))),
            (Key::Pins, Data::pins(&pins)),
            (Key::CodePins, view.pin_typed(filing.anchors.as_deref().unwrap_or_default(), &[])?),
        ]);
        fields.extend((status == Status::Superseded).then(|| (Key::Closed, recorded.into())));
        let text =
            syntax::compose(fields, &[], filing.body.as_deref().unwrap_or_default(), config)?;
        check_written(&syntax::read(&path, text.as_bytes(), config), None, config)?;

        self.put_entry(&path, Some(text.into_bytes()))?;
        if let Ok(ix) = self.refresh().corpus.find(&id) {
            self.focus_pins(&[ix]);
        }
        self.note_footing(&id);
        Ok(Added { id, path, status, advice: Advice::default() })
    }

    /// An id that nothing answers to, and a path where nothing is. One made from the title is
    /// numbered until it is free.
    fn free_name(
        &self,
        asked: Option<&str>,
        title: &str,
        kind: &str,
        replaces: Option<Ix>,
    ) -> Result<(Id, String)> {
        let View { corpus, config, .. } = self.view();
        let custom = Custom::of(corpus, config, kind, replaces).unwrap_or_else(|| {
            let folder =
                folder_of_type(kind).map_or_else(|| Id::slug(kind).to_string(), String::from);
            Custom::plain(config.in_store(&folder))
        });
        let first = asked.map_or_else(|| Ok(custom.id_for(title)), Id::for_new_entry)?;
        let (mut id, mut number) = (first.clone(), 1);
        loop {
            let path = custom.path_of(&id);
            let taken_by = match corpus.find(&id) {
                Ok(ix) => corpus[ix].path.to_string(),
                Err(_) if self.read(&path)?.is_some() => path,
                Err(_) if self.context.project.would_read(&path)? => return Ok((id, path)),
                Err(_) => {
                    return Err(Error::new(format!("{path} would not be read as an entry")).help(
                        "it is matched by `exclude` or by a .gitignore; choose another `--id`",
                    ));
                }
            };
            if asked.is_some() {
                return Err(Error::new(format!("the id `{id}` is taken by {taken_by}"))
                    .help("choose another, or `strata amend` or `strata supersede` that entry"));
            }
            number += 1;
            id = Id::new(&format!("{first}-{number}"));
        }
    }

    /// Says what is unsure about the ground that an entry now stands on.
    pub fn note_footing(&mut self, id: &Id) {
        let view = self.refresh();
        let (corpus, Ok(ix)) = (&view.corpus, view.corpus.find(id)) else { return };
        let listed =
            |entries: Vec<Ix>| (!entries.is_empty()).then(|| some_of(corpus.names(entries), 5));
        let premises = |wanted: &dyn Fn(Ix) -> bool| {
            listed(corpus.premises(ix).filter(|premise| wanted(*premise)).collect())
        };
        let unseen: Vec<_> =
            corpus.dangling(ix).filter(|(id, _)| id.scoped().is_some()).map(|(id, _)| id).collect();
        let notes = [
            premises(&|premise| {
                view.flags.in_doubt(premise) && corpus.is_own(premise) && view.flags.in_doubt(ix)
            })
            .map(|ids| format!("{id} is flagged too, because it rests on what is in doubt: {ids}")),
            premises(&|premise| corpus.standing(premise) == Standing::Disproven)
                .map(|ids| format!("{id} rests on what is disproven: {ids}")),
            listed(corpus.rivals(ix).to_vec())
                .map(|ids| format!("{id} contradicts {ids}; supersede or disprove one side")),
            (!unseen.is_empty()).then(|| {
                format!("not mounted here, so not checked or pinned: {}", some_of(unseen, 5))
            }),
        ];
        notes.into_iter().flatten().for_each(|note| self.note(note));
    }
}
