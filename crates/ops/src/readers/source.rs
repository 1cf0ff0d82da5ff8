//! Opens a channel's source, be it a path, stdin or a command, and hands it to its reader.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::time::Duration;

use strata_core::error::{Error, Result};
use strata_core::model::{Channel, Reader};
use strata_models::command::shell;

use super::folder::Folder;
use super::pipe::{self, Waiting};
use super::{Sink, adr, git, github, jsonl, markdown, mbox, stream};
use crate::store::Project;

/// A reader skips an item that is too large. After this much of one, it is taken to have no end.
const MAX_SKIPPED_BYTES: usize = 256 << 20;

const DEFAULT_TIMEOUT_SECONDS: u64 = 600;

type StreamReader = fn(&mut dyn BufRead, &str, Sink<'_>) -> Result<()>;

/// Sends all that the channel's source holds to `sink`. `on_silence` is called while its command prints nothing.
pub fn read(
    channel: &Channel,
    project: &Project,
    on_silence: &dyn Fn(),
    sink: Sink<'_>,
) -> Result<()> {
    let path = || match (&channel.source, &channel.command) {
        (Some(source), None) => Ok(project.outside(source)),
        _ => Err(Error::new("a channel needs either a `source` or a `command`")
            .help("only mbox, github and jsonl can read a command's output")),
    };
    let store = project.root.join(&project.config.store);
    let folder = || Folder::open(&path()?, &project.root, &store, &channel.exclude);
    let seconds = channel.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS).max(1);
    let waiting = Waiting { timeout: Duration::from_secs(seconds), on_silence };
    let reader: StreamReader = match channel.kind {
        Reader::Adr => return adr::read(&folder()?, sink),
        Reader::Markdown => return markdown::read(&folder()?, sink),
        Reader::Git => return git::read(&path()?, waiting, sink),
        Reader::Mbox => mbox::read,
        Reader::Github => github::read,
        Reader::Jsonl => jsonl::read,
    };
    match (&channel.source, &channel.command) {
        (None, Some(line)) => {
            let mut command = shell(line);
            command.current_dir(&project.root);
            pipe::read_output(&mut command, "the channel's command", waiting, |output| {
                read_stream(reader, output, "stdout", sink)
            })
        }
        (Some(source), None) if source == Path::new("-") => {
            read_stream(reader, io::stdin().lock(), "stdin", sink)
        }
        _ => {
            let path = path()?;
            let file = File::open(&path).map_err(|error| Error::io("read", &path, error))?;
            read_stream(reader, file, &path.file_name().unwrap_or_default().to_string_lossy(), sink)
        }
    }
}

fn read_stream(reader: StreamReader, input: impl Read, name: &str, sink: Sink<'_>) -> Result<()> {
    let bytes_since_last_item = &Cell::new(0);
    let mut input = stream::as_utf8(LimitedInput { input, bytes_since_last_item });
    reader(&mut input, name, &mut |found| {
        bytes_since_last_item.set(0);
        sink(found)
    })
}

/// Input that fails once too much of it has been read without an item being found.
struct LimitedInput<'a, R> {
    input: R,
    bytes_since_last_item: &'a Cell<usize>,
}

impl<R: Read> Read for LimitedInput<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes_since_last_item.get() > MAX_SKIPPED_BYTES {
            return Err(io::Error::other(
                "an item has not ended after 256 MiB, so the rest is not read",
            ));
        }
        let length = self.input.read(buffer)?;
        self.bytes_since_last_item.update(|bytes| bytes + length);
        Ok(length)
    }
}
