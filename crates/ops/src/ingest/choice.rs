//! Which channels a request means, and saving one to `strata.toml`.

use std::path::{Path, PathBuf};

use strata_code::workdir::canonical;
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{CONFIG_FILE, Channel, Config, Id, Reader};
use strata_core::syntax::text_of;
use toml_edit::{DocumentMut, Item, Table, value};

use crate::{Context, Stamping, Written};

const NO_CHANNELS_HELP: &str = "name a source, as in `strata ingest adr docs/adr --save`";

/// The channel of that name in `strata.toml`, or with no name all of them.
pub fn declared(config: &Config, name: Option<&Id>) -> Result<Vec<(Id, Channel)>> {
    if config.channels.is_empty() {
        return Err(
            Error::new(format!("{CONFIG_FILE} declares no channels")).help(NO_CHANNELS_HELP)
        );
    }
    let all = config.channels.iter().map(|(name, channel)| (Id::slug(name), channel.clone()));
    let mut channels: Vec<_> = all.collect();
    if let Some(name) = name {
        channels.retain(|(other, _)| other == name);
        if channels.is_empty() {
            return Err(Error::new(format!("{CONFIG_FILE} declares no channel `{name}`"))
                .help(format!("it has {}", some_of(config.channels.keys(), 10))));
        }
    }
    Ok(channels)
}

/// The channel for a source that the command line names.
pub fn for_source(config: &Config, name: Option<Id>, kind: Reader, source: &Path) -> (Id, Channel) {
    let name = name.unwrap_or_else(|| match source.file_stem() {
        Some(stem) if stem != "-" && kind != Reader::Git => Id::slug(&stem.to_string_lossy()),
        _ => Id::slug(&kind.name()),
    });
    // What a declared channel keeps out, or keeps from the model, holds for any source that is filed under it.
    let settings = find(config, &name).cloned().unwrap_or_default();
    (name, Channel { kind, source: Some(source.to_owned()), command: None, ..settings })
}

fn find<'c>(config: &'c Config, name: &Id) -> Option<&'c Channel> {
    let found = config.channels.iter().find(|(other, _)| Id::slug(other) == *name);
    found.map(|(_, channel)| channel)
}

/// A channel to add to `strata.toml`.
pub struct Declaration {
    name: Id,
    kind: Reader,
    source: String,
}

impl Declaration {
    /// Gives nothing if the channel is there already, and fails if it cannot be saved.
    pub fn of(context: &Context, name: &Id, channel: &Channel) -> Result<Option<Self>> {
        let project = &context.project;
        let Some(typed) = channel.source.as_deref().filter(|source| *source != Path::new("-"))
        else {
            return Err(Error::new("only a file or a folder can be saved as a channel").help(
                format!(
                    "to read a command's output, give the channel a `command` in {CONFIG_FILE}"
                ),
            ));
        };
        let source =
            canonical(&project.outside(typed)).map_err(|cause| Error::io("read", typed, cause))?;
        let Some(other) = find(&project.config, name) else {
            let source = portable(&source, &project.root);
            return Ok(Some(Self { name: name.clone(), kind: channel.kind, source }));
        };
        let other_source =
            other.source.as_ref().and_then(|path| canonical(&project.outside(path)).ok());
        if other.kind == channel.kind && other_source == Some(source) {
            return Ok(None);
        }
        Err(Error::new(format!(
            "{CONFIG_FILE} already has a channel `{name}`, which reads something else"
        ))
        .help("give this one another name with --channel"))
    }

    pub fn save(&self, context: &Context) -> Result<Written<()>> {
        context.write(Stamping::Own, |draft| {
            let before = draft.read(CONFIG_FILE)?.unwrap_or_default();
            let after = self.added_to(&text_of(&before)).ok_or_else(|| {
                Error::new(format!("the channel was run, but {CONFIG_FILE} could not be edited"))
                    .help(format!(
                        "add [channels.{}] by hand, with a `kind` and a `source`",
                        self.name
                    ))
            })?;
            draft.put(CONFIG_FILE, Some(after.into_bytes()))
        })
    }

    /// The table is appended as text, so that every byte and comment before it stays where it is.
    fn added_to(&self, settings: &str) -> Option<String> {
        let mut table = Table::new();
        table["kind"] = value(self.kind.name());
        table["source"] = value(&self.source);
        let mut channels = Table::new();
        channels.set_implicit(true);
        channels[self.name.as_str()] = Item::Table(table);
        let mut addition = DocumentMut::new();
        addition["channels"] = Item::Table(channels);

        let gap = if settings.ends_with('\n') { "\n" } else { "\n\n" };
        let newline = if settings.contains("\r\n") { "\r\n" } else { "\n" };
        let after = settings.to_owned() + &format!("{gap}{addition}").replace('\n', newline);
        Config::parse(&after).is_ok().then_some(after)
    }
}

/// A path that also holds on a colleague's machine where it can: from the project, or else from the home folder.
fn portable(source: &Path, root: &Path) -> String {
    let from_home = || Some(Path::new("~").join(source.strip_prefix(std::env::home_dir()?).ok()?));
    let path = match source.strip_prefix(root) {
        Ok(inner) if inner.as_os_str().is_empty() => PathBuf::from("."),
        Ok(inner) => inner.to_owned(),
        Err(_) => from_home().unwrap_or_else(|| source.to_owned()),
    };
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
