//! Puts a channel's unread episodes to a model, saving as it goes.

use std::time::{Duration, Instant};

use super::batch::{Batch, Edit};
use super::naming::Namer;
use super::proposer::Proposer;
use super::tally::{Extracted, Progress, Tally};
use crate::pure::error::Result;
use crate::pure::model::{Entry, Key, Seal};
use crate::pure::syntax::Data;
use crate::world::inference::chat::{Chat, Failure};
use crate::world::readers::Remark;
use crate::world::readers::extract::propose;

/// After this many outages in a row, the rest is left for the next run.
const PATIENCE: usize = 3;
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
        entry.is("episode")
            && entry.seal.as_ref().is_some_and(|seal| !seal.is_read)
            && entry.channel().as_ref() == Some(&channel)
    };
    let unread = view.by_id(
        view.corpus.own().filter(|ix| is_unread(&view.corpus[*ix]) && view.corpus.is_current(*ix)),
    );
    let counts =
        Extracted { model: chat.name().into(), pending: unread.len(), ..Extracted::default() };
    let mut proposer = Proposer::new(view, Namer::new(context, view, &channel), counts);
    let (mut outages, mut saved) = (0, Instant::now());
    for (done, &ix) in unread.iter().enumerate().take_while(|_| !context.dry_run) {
        progress(&channel, done, Some(unread.len()));
        let episode = &view.corpus[ix];
        match propose(chat, episode, &view.body(ix), &proposer.claims) {
            Ok(proposals) => {
                outages = 0;
                proposer.accept(ix, proposals, tally, batch);
            }
            Err(failure) => {
                outages = if matches!(failure, Failure::Unavailable(_)) { outages + 1 } else { 0 };
                tally.problems.push(Remark::new(
                    episode.id.as_str(),
                    format!("{failure}; the next run will try again"),
                ));
            }
        }
        if outages == PATIENCE {
            break;
        }
        if saved.elapsed() > SAVE_EVERY {
            batch.flush()?;
            saved = Instant::now();
        }
    }
    tally.extracted = Some(proposer.counts);
    batch.flush()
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
        let was_run =
            entry.channel().is_some_and(|name| tallies.iter().any(|tally| tally.channel == name));
        let untouched = entry.seal.as_deref().filter(|seal| seal.covers_same(Seal::over(0, entry)));
        let Some(seal) = untouched.filter(|_| was_run && !entry.is_model_extracted()) else {
            continue;
        };
        let about = names.in_text(&entry.title, &view.body(ix));
        if *about != *entry.about {
            let fields = vec![(Key::About, Data::ids(&about))];
            let linked = Seal::over(seal.item, &Entry { about: about.into(), ..entry.clone() });
            batch
                .edit(&entry.id, Edit::of(entry, Seal { is_read: seal.is_read, ..linked }, fields));
            batch.flush_if_full()?;
        }
    }
    batch.flush()
}
