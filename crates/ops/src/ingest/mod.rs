//! `ingest`: run channels, filing what is new and updating what has changed.

mod batch;
pub mod channel;
mod choice;
mod earlier;
mod extraction;
mod fields;
mod filer;
mod judged;
mod naming;
mod proposer;
mod tally;

use strata_core::error::Result;
use strata_core::model::{Channel, Id, Reader};
use strata_models::chat::Chat;

use self::batch::Batch;
use self::choice::Declaration;
use self::filer::Filer;
pub use self::tally::{Extracted, Ingested, Progress, Step, Tally};
use super::common::trust::channel_permissions;
use super::{Context, Written};
pub use crate::readers::Noise;
use crate::readers::{self, Remark};
use crate::store::Lock;

/// Held while a model is asked. Its entities are shared by all channels, so two runs could file one twice.
const EXTRACTION_LOCK: &str = "channels.lock";

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A source to read. With none, the declared channels are run.
    pub source: Option<(Reader, std::path::PathBuf)>,
    pub channel: Option<String>,
    pub without_model: bool,
    /// Whether to declare that source as a channel in `strata.toml`.
    pub save: bool,
}

pub fn ingest(
    context: &Context,
    request: &Request,
    progress: Progress<'_>,
) -> Result<Written<Ingested>> {
    let config = &context.project.config;
    let name = request.channel.as_deref().map(Id::slug);
    let channels = match &request.source {
        Some((kind, source)) => vec![choice::for_source(config, name, *kind, source)],
        None => choice::declared(config, name.as_ref())?,
    };
    let declaration = match &channels[..] {
        [(name, channel)] if request.save => Declaration::of(context, name, channel)?,
        _ => None,
    };
    let mut chat =
        Chat::new(&config.extract, &context.project.root)?.filter(|_| !request.without_model);

    let mut batch = Batch::new(context);
    let mut tallies = Vec::new();
    for (name, channel) in &channels {
        let permissions = channel_permissions(&context.project, name, channel);
        if request.save {
            context.allow(&permissions)?;
        }
        let is_typed = request.source.is_some();
        let trusted = if is_typed { Ok(()) } else { context.require_trust(&permissions) };
        tallies.push(match trusted {
            Ok(()) => run_channel(name, channel, channels.len() == 1, &mut batch, progress)?,
            Err(refusal) if channels.len() == 1 => return Err(refusal),
            Err(refusal) => {
                let problems = vec![Remark::of(name.as_str(), &refusal)];
                Tally { channel: name.clone(), problems, ..Tally::default() }
            }
        });
    }
    if let Some(declaration) = &declaration {
        batch.include(declaration.save(context)?);
    }
    // A dry run only counts what the model would be asked.
    let is_asked = !context.dry_run && channels.iter().any(|(_, it)| it.extract != Some(false));
    if chat.is_some()
        && is_asked
        && let Err(refusal) = context.require_trust(&config.extract.permissions("extract"))
    {
        tallies[0].problems.insert(0, Remark::of("the model was not asked", &refusal));
        chat = None;
    }
    // The model is asked only now, when every episode is safe on disk.
    if let Some(chat) = chat {
        let _lock = context.lock_ingest_job(EXTRACTION_LOCK, &channels[0].0, progress)?;
        for ((_, channel), tally) in channels.iter().zip(&mut tallies) {
            if channel.extract != Some(false) {
                extraction::extract(&chat, tally, &mut batch, progress)?;
            }
        }
        extraction::link_new_entities(&tallies, &mut batch)?;
    }
    let (saved, suggestions) = (declaration.is_some(), Default::default());
    let mut written = batch.finish(Ingested { channels: tallies, saved, suggestions });
    if !context.dry_run {
        // The entries are on disk, so the run must not be reported as failed for want of advice.
        let found = super::suggesting::for_files(context, &written.changed);
        written.result.suggestions = found.unwrap_or_default();
    }
    Ok(written)
}

fn run_channel(
    name: &Id,
    channel: &Channel,
    is_only_channel: bool,
    batch: &mut Batch<'_>,
    progress: Progress<'_>,
) -> Result<Tally> {
    let context = batch.context;
    let _lock = context.lock_channel(name, progress)?;
    let view = context.view()?;
    let mut filer = Filer::new(&view, name, channel, batch);
    let mut write_failed = false;
    let on_silence = || progress(name, Step::WaitingForCommand);
    let outcome = readers::read(channel, &context.project, &on_silence, &mut |found| {
        progress(name, Step::Reading { done: filer.tally.read });
        filer.take(found).inspect_err(|_| write_failed = true)?;
        filer.check_progress()
    });
    match outcome {
        Err(error) if write_failed || is_only_channel && filer.tally.read == 0 => {
            return Err(error);
        }
        // It goes first, since only the first few problems are shown.
        Err(error) => filer.tally.problems.insert(0, Remark::of(name.as_str(), &error)),
        Ok(()) => filer.report_vanished_pages(),
    }
    let tally = filer.tally;
    batch.flush()?;
    Ok(tally)
}

impl Context {
    /// A run plans against the store as it found it, so two runs of one channel must not overlap.
    fn lock_channel(&self, channel: &Id, progress: Progress<'_>) -> Result<Option<Lock>> {
        self.lock_ingest_job(&format!("channel-{}.lock", channel.key()), channel, progress)
    }

    fn lock_ingest_job(
        &self,
        lock: &str,
        channel: &Id,
        progress: Progress<'_>,
    ) -> Result<Option<Lock>> {
        if self.dry_run {
            return Ok(None);
        }
        if self.project.is_job_running(lock) {
            progress(channel, Step::WaitingForOtherRun);
        }
        self.project.lock_job(lock).map(Some)
    }
}
