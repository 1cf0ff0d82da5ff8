//! `channel list` and `channel wipe`.

mod wipe;

use std::collections::BTreeMap;

use serde::Serialize;
use strata_core::model::{Date, Id, Reader, Text};

pub use self::wipe::{Wiped, wipe};
use crate::View;

#[derive(Clone, Debug, Serialize)]
pub struct Channels {
    pub channels: Vec<Counts>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Counts {
    pub name: Id,
    /// Known only for one that `strata.toml` declares.
    pub kind: Option<Reader>,
    pub entries: usize,
    pub types: BTreeMap<Text, usize>,
    pub last_filed: Option<Date>,
}

pub fn list(view: &View) -> Channels {
    let mut channels = BTreeMap::<Id, Counts>::new();
    for (name, channel) in &view.config.channels {
        channels.entry(Id::slug(name)).or_default().kind = Some(channel.kind);
    }
    for entry in view.corpus.own().map(|ix| &view.corpus[ix]) {
        let Some(name) = entry.channel() else { continue };
        let counts = channels.entry(name).or_default();
        counts.entries += 1;
        *counts.types.entry(entry.kind.clone()).or_default() += 1;
        counts.last_filed = counts.last_filed.max(entry.recorded);
    }
    Channels {
        channels: channels.into_iter().map(|(name, counts)| Counts { name, ..counts }).collect(),
    }
}
