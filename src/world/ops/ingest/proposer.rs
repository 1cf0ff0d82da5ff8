//! Files what a model proposes as assumptions that rest on their episode.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::batch::{Batch, Edit};
use super::naming::{Namer, Sketch};
use super::tally::{Extracted, Tally};
use crate::pure::corpus::Ix;
use crate::pure::error::Result;
use crate::pure::model::prose::{excerpt, some_of};
use crate::pure::model::{Entry, Id, Key, Seal, Status};
use crate::pure::sweep::judgment::pin_now;
use crate::pure::syntax::Data;
use crate::world::ops::View;
use crate::world::ops::common::judgment::pins_data;
use crate::world::readers::Remark;
use crate::world::readers::extract::{Claims, Proposals};
use crate::world::readers::filter::redacted;
use crate::world::readers::names::{Names, words};

pub struct Proposer<'a> {
    view: &'a View,
    namer: Namer<'a>,
    names: Names,
    pub claims: Claims,
    /// The live claims that a new one may be said to contradict.
    live: HashSet<Id>,
    /// Buried ones too: what somebody has disproven is not proposed again.
    said: HashSet<Vec<String>>,
    pub counts: Extracted,
}

impl<'a> Proposer<'a> {
    pub fn new(view: &'a View, namer: Namer<'a>, counts: Extracted) -> Self {
        let (claims, live, said) = Default::default();
        let mut proposer =
            Self { view, namer, names: view.entity_names(), claims, live, said, counts };
        for ix in view
            .corpus
            .own()
            .filter(|ix| !view.corpus[*ix].is("episode") && !view.corpus[*ix].is("entity"))
        {
            let entry = &view.corpus[ix];
            proposer.said.insert(words(&entry.title));
            if view.corpus.is_current(ix) {
                proposer.claims.add(&entry.id, &entry.title);
                proposer.live.insert(entry.id.clone());
            }
        }
        proposer
    }

    pub fn accept(
        &mut self,
        episode: Ix,
        proposals: Proposals,
        tally: &mut Tally,
        batch: &mut Batch<'_>,
    ) {
        let entry = &self.view.corpus[episode];
        match self.file_all(episode, proposals, tally, batch) {
            Ok(()) => {
                let read = Seal {
                    is_read: true,
                    ..entry.seal.as_deref().copied().unwrap_or_else(|| Seal::over(0, entry))
                };
                batch.edit(&entry.id, Edit::of(entry, read, Vec::new()));
                self.counts.episodes += 1;
                self.counts.pending -= 1;
            }
            Err(error) => tally.problems.push(Remark::of(entry.id.as_str(), &error)),
        }
    }

    fn file_all(
        &mut self,
        episode: Ix,
        proposals: Proposals,
        tally: &mut Tally,
        batch: &mut Batch<'_>,
    ) -> Result<()> {
        let Proposals { entities, relations, facts } = proposals;
        let ends = relations.iter().flat_map(|relation| [&relation.from, &relation.to]);
        for name in entities.iter().chain(ends).filter(|name| name.chars().count() > 1) {
            if self.names.named(name).is_none() {
                let id = self.file(episode, "entity", name, Vec::new(), batch)?;
                self.names.add(name, &id);
                self.counts.entities += 1;
            }
        }
        for relation in &relations {
            let claim = format!(
                "{} {} {}",
                relation.from,
                relation.relation.replace('_', " "),
                relation.to
            );
            let (Some(from), Some(to)) =
                (self.names.named(&relation.from), self.names.named(&relation.to))
            else {
                continue;
            };
            if from != to && self.said.insert(words(&claim)) {
                let edge = Data::map([(Id::slug(&relation.relation).to_string(), Some(to.into()))]);
                let fields = vec![(Key::About, Data::ids([from])), (Key::Relations, edge)];
                self.file(episode, "fact", &claim, fields, batch)?;
                self.counts.relations += 1;
            }
        }
        for fact in facts {
            if !self.said.insert(words(&fact.claim)) {
                continue;
            }
            let rivals: BTreeSet<_> =
                fact.contradicts.iter().filter_map(|id| self.live.get(id).cloned()).collect();
            let mut fields = vec![
                (Key::About, Data::ids(&self.names.in_text(&fact.claim, ""))),
                (Key::Contradicts, Data::ids(&rivals)),
            ];
            fields.extend(fact.date().map(|day| (Key::ValidFrom, day.into())));
            let id = self.file(episode, "fact", &fact.claim, fields, batch)?;
            if !rivals.is_empty() {
                let message =
                    format!("contradicts {}; supersede or disprove one side", some_of(&rivals, 5));
                tally.notices.push(Remark::new(id.as_str(), message));
            }
            self.counts.facts += 1;
        }
        Ok(())
    }

    fn file(
        &mut self,
        episode: Ix,
        kind: &'static str,
        title: &str,
        mut fields: Vec<(Key, Data)>,
        batch: &mut Batch<'_>,
    ) -> Result<Id> {
        let (corpus, title) = (&self.view.corpus, excerpt(&redacted(title), 240));
        let premise = &corpus[episode];
        if fields.iter().all(|(key, _)| *key != Key::ValidFrom) {
            fields.push((Key::ValidFrom, premise.valid_from.unwrap_or(corpus.today()).into()));
        }
        fields.extend([
            (Key::Title, (&title).into()),
            (Key::Status, self.view.config.word(Status::Assumed).into()),
            (Key::Source, format!("Extracted by {} from {}", self.counts.model, premise.id).into()),
            (Key::Tags, Data::list([Entry::MODEL_TAG])),
            (Key::DependsOn, Data::ids([&premise.id])),
            (Key::Pins, pins_data(&[pin_now(corpus, episode, &premise.id)])),
        ]);
        let sketch =
            Sketch { id: self.namer.id(Id::slug(&title)), kind, fields, body: String::new() };
        let entry = self.namer.read_back(&sketch)?;
        let seal = Seal::over(Seal::item_of(premise.id.key(), &title), &entry);
        batch.create(&entry, self.namer.text(&sketch, &entry, seal, Vec::new(), &[])?);
        if kind == "fact" {
            self.claims.add(&sketch.id, &title);
            self.live.insert(sketch.id.clone());
        }
        Ok(sketch.id)
    }
}
