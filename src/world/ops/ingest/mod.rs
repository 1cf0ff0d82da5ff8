//! `ingest`: run channels, filing what is new and updating what has changed.

mod batch;
pub mod channel;
mod extraction;
mod filer;
mod naming;
mod proposer;
mod tally;

use self::batch::Batch;
use self::filer::Filer;
pub use self::tally::{Extracted, Ingested, Progress, Tally};
use super::{Context, Written};
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::some_of;
use crate::pure::model::{CONFIG_FILE, Channel, Config, Id, Reader};
use crate::world::inference::chat::Chat;
pub use crate::world::readers::Noise;
use crate::world::readers::{self, Remark};
use crate::world::store::Lock;

const NO_CHANNELS_HELP: &str = "name a source, as in `strata ingest adr docs/adr`, \
    or add [channels.NAME] with a `kind` and a `source`";

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A source to read once. With none, the declared channels are run.
    pub source: Option<(Reader, std::path::PathBuf)>,
    pub channel: Option<String>,
    pub without_model: bool,
}

pub fn ingest(
    context: &Context,
    request: &Request,
    progress: Progress<'_>,
) -> Result<Written<Ingested>> {
    let project = &context.project;
    let channels = channels(request, &project.config)?;
    let chat =
        Chat::new(&project.config.extract, &project.root)?.filter(|_| !request.without_model);
    let _turn = context.take_turn_on_channels()?;
    let (mut batch, mut tallies) = (Batch::new(context), Vec::new());
    for (name, channel) in &channels {
        let view = context.view()?;
        let mut filer = Filer::new(&view, name, channel, &mut batch);

        let mut write_failed = false;
        let read = readers::read(channel, project, &|| (), &mut |found| {
            progress(name, filer.tally.read, None);
            filer.take(found).inspect_err(|_| write_failed = true)?;
            filer.check_headway()
        });
        match read {
            Err(error) if write_failed || channels.len() == 1 && filer.tally.read == 0 => {
                return Err(error);
            }
            // First, since only so many are shown.
            Err(error) => filer.tally.problems.insert(0, Remark::of(name.as_str(), &error)),
            Ok(()) => filer.note_vanished(),
        }
        tallies.push(filer.tally);
        batch.flush()?;
    }
    // Only now, with every episode safe on disk, is a model asked.
    if let Some(chat) = chat {
        let wanted = channels
            .iter()
            .zip(&mut tallies)
            .filter(|((_, channel), _)| channel.extract != Some(false));
        for (_, tally) in wanted {
            extraction::extract(&chat, tally, &mut batch, progress)?;
        }
        extraction::link_new_entities(&tallies, &mut batch)?;
    }
    Ok(batch.finish(Ingested { channels: tallies }))
}

impl Context {
    /// A run plans against the store as it found it, so two must not overlap, as cron's may.
    pub(super) fn take_turn_on_channels(&self) -> Result<Option<Lock>> {
        (!self.dry_run).then(|| self.project.lock_job("channels.lock")).transpose()
    }
}

fn channels(request: &Request, config: &Config) -> Result<Vec<(Id, Channel)>> {
    let declared =
        || config.channels.iter().map(|(name, channel)| (Id::slug(name), channel.clone()));
    let named = request.channel.as_deref().map(Id::slug);
    let Some((kind, source)) = &request.source else {
        let chosen: Vec<_> = declared()
            .filter(|(name, _)| named.as_ref().is_none_or(|named| named == name))
            .collect();
        return match named {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(name) if !config.channels.is_empty() => {
                Err(Error::new(format!("{CONFIG_FILE} declares no channel `{name}`"))
                    .help(format!("it has {}", some_of(config.channels.keys(), 10))))
            }
            _ => {
                Err(Error::new(format!("{CONFIG_FILE} declares no channels"))
                    .help(NO_CHANNELS_HELP))
            }
        };
    };
    let stem = source.file_stem().filter(|stem| *stem != "-" && *kind != Reader::Git);
    let name = named.unwrap_or_else(|| {
        Id::slug(&stem.map_or(format!("{kind:?}"), |stem| stem.to_string_lossy().into()))
    });
    // What a declared channel keeps out, or keeps from the model, holds however it is fed.
    let rules = declared()
        .find(|(other, _)| *other == name)
        .map(|(_, channel)| channel)
        .unwrap_or_default();
    Ok(vec![(name, Channel { kind: *kind, source: Some(source.clone()), command: None, ..rules })])
}
