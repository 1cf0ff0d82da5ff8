//! Puts a channel's unread episodes to a model, saving as it goes.

use std::time::{Duration, Instant};

use strata_core::error::Result;
use strata_core::model::{Entry, Key, Seal};
use strata_core::syntax::Data;
use strata_models::chat::{Chat, Failure};

use super::batch::{Batch, Edit};
use super::naming::Namer;
use super::proposer::Proposer;
use super::tally::{Extracted, Progress, Step, Tally};
use crate::View;
use crate::readers::Remark;
use crate::readers::extract::propose;
use crate::readers::names::Names;

/// After this many outages in a row, the rest is left for the next run.
const MAX_OUTAGES: usize = 3;
const SAVE_EVERY: Duration = Duration::from_secs(20);

pub fn extract(
    chat: &Chat,
    tally: &mut Tally,
    batch: &mut Batch<'_>,
    progress: Progress<'_>,
) -> Result<()> {
    let (context, channel) = (batch.context, tally.channel.clone());
    let view = &context.view()?;
    let is_unread = |entry: &Entry| {
        entry.is_episode()
            && entry.seal.as_ref().is_some_and(|seal| !seal.is_read)
            && entry.channel().as_ref() == Some(&channel)
    };
    let corpus = &view.corpus;
    let unread =
        view.by_id(corpus.own().filter(|ix| is_unread(&corpus[*ix]) && corpus.is_current(*ix)));
    let counts =
        Extracted { model: chat.name().into(), pending: unread.len(), ..Extracted::default() };
    if context.dry_run {
        tally.extracted = Some(counts);
        return Ok(());
    }
    let mut proposer = Proposer::new(view, Namer::new(context, view, &channel), counts);
    let mut outages = 0;
    let mut last_saved = Instant::now();
    for (done, &ix) in unread.iter().enumerate() {
        progress(&channel, Step::AskingModel { done, total: unread.len() });
        let episode = &corpus[ix];
        match propose(chat, episode, &view.body(ix), &proposer.claims) {
            Ok(proposals) => {
                outages = 0;
                proposer.accept(ix, proposals, tally, batch);
            }
            Err(failure) => {
                outages = if matches!(failure, Failure::Unavailable(_)) { outages + 1 } else { 0 };
                let message = format!("{failure}; the next run will try again");
                tally.problems.push(Remark::new(episode.id.as_str(), message));
            }
        }
        if outages == MAX_OUTAGES {
            break;
        }
        if last_saved.elapsed() > SAVE_EVERY {
            batch.flush()?;
            last_saved = Instant::now();
        }
    }
    tally.extracted = Some(proposer.counts);
    batch.flush()
}

impl View {
    pub(super) fn entity_names(&self) -> Names {
        let mut entities: Vec<_> =
            self.corpus.own().filter(|ix| self.corpus[*ix].is_entity()).collect();
        // Of two entities with one name, the first is linked, so the current ones go first.
        entities.sort_by_key(|ix| (!self.corpus.is_current(*ix), &self.corpus[*ix].id));
        Names::of(entities.into_iter().map(|ix| &self.corpus[ix]))
    }
}

/// Links episodes to the entities that the model has just named, as the next run would.
pub fn link_new_entities(tallies: &[Tally], batch: &mut Batch<'_>) -> Result<()> {
    if tallies.iter().flat_map(|tally| &tally.extracted).all(|extracted| extracted.entities == 0) {
        return Ok(());
    }
    let view = batch.context.view()?;
    let names = view.entity_names();
    for ix in view.corpus.own() {
        let entry = &view.corpus[ix];
        let Some(seal) = entry.seal.as_deref() else { continue };
        let was_run =
            entry.channel().is_some_and(|name| tallies.iter().any(|tally| tally.channel == name));
        let is_edited = !seal.covers_same(Seal::over(seal.item, entry));
        if !was_run || is_edited || entry.is_model_extracted() {
            continue;
        }
        let about = names.in_text(&entry.title, &view.body(ix));
        if *about != *entry.about {
            let fields = vec![(Key::About, Data::ids(&about))];
            let linked = Entry { about: about.into(), ..entry.clone() };
            let seal = Seal { is_read: seal.is_read, ..Seal::over(seal.item, &linked) };
            batch.edit(&entry.id, Edit::of(entry, seal, fields));
            batch.flush_if_full()?;
        }
    }
    batch.flush()
}
