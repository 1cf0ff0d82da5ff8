//! Files what a model proposes as assumptions that rest on their episode.

use std::collections::BTreeSet;

use foldhash::HashSet;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::prose::{excerpt, some_of};
use strata_core::model::{Entry, Id, Key, Seal, Status};
use strata_core::sweep::judgment::pin_now;
use strata_core::syntax::Data;
use strata_core::syntax::secret;

use super::batch::{Batch, Edit};
use super::naming::{Namer, NewEntry};
use super::tally::{Extracted, Tally};
use crate::View;
use crate::readers::Remark;
use crate::readers::extract::{Claims, Proposals};
use crate::readers::names::{Names, words};

pub struct Proposer<'a> {
    view: &'a View,
    namer: Namer<'a>,
    names: Names,
    pub claims: Claims,
    /// The live claims that a new one may be said to contradict.
    live: HashSet<Id>,
    /// The words of every claim, even a buried one, so that what somebody disproved is not proposed again.
    known_claims: HashSet<Vec<String>>,
    pub counts: Extracted,
}

impl<'a> Proposer<'a> {
    pub fn new(view: &'a View, namer: Namer<'a>, counts: Extracted) -> Self {
        let mut claims = Claims::default();
        let mut live = HashSet::default();
        let mut known_claims = HashSet::default();
        for ix in view.corpus.own() {
            let entry = &view.corpus[ix];
            if entry.is_episode() || entry.is_entity() {
                continue;
            }
            known_claims.insert(words(&entry.title));
            if view.corpus.is_current(ix) {
                claims.add(&entry.id, &entry.title);
                live.insert(entry.id.clone());
            }
        }
        Self { view, namer, names: view.entity_names(), claims, live, known_claims, counts }
    }

    /// Files the proposals, and marks their episode as read.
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
                let seal = entry.seal.as_deref().expect("only ingested episodes are read");
                batch.edit(&entry.id, Edit::of(entry, Seal { is_read: true, ..*seal }, Vec::new()));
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
            if from != to && self.known_claims.insert(words(&claim)) {
                let edge = Data::map([(Id::slug(&relation.relation).to_string(), Some(to.into()))]);
                let fields = vec![(Key::About, Data::ids([from])), (Key::Relations, edge)];
                self.file(episode, "fact", &claim, fields, batch)?;
                self.counts.relations += 1;
            }
        }
        for fact in facts {
            if !self.known_claims.insert(words(&fact.claim)) {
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
        let (corpus, title) = (&self.view.corpus, excerpt(&secret::mask(title), 240));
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
            (Key::Pins, Data::pins(&[pin_now(corpus, episode, &premise.id)])),
        ]);
        let new =
            NewEntry { id: self.namer.id(Id::slug(&title)), kind, fields, body: String::new() };
        let entry = self.namer.read_back(&new)?;
        let seal = Seal::over(Seal::item_of(premise.id.key(), &title), &entry);
        batch.create(&entry, self.namer.text(&new, &entry, seal, Vec::new(), &[])?);
        if kind == "fact" {
            self.claims.add(&new.id, &title);
            self.live.insert(new.id.clone());
        }
        Ok(new.id)
    }
}
