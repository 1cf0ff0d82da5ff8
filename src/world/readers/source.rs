//! Opens a channel's source, be it a path, stdin or a command, and hands it to its reader.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use super::pipe::piped;
use super::{Sink, adr, folder, git, github, jsonl, markdown, mbox, stream};
use crate::pure::error::{Error, Result};
use crate::pure::model::{Channel, Reader};
use crate::world::inference::command::shell;
use crate::world::store::Project;

/// A reader skips an item that is too large. After this much of one, it is taken to have no end.
const MAX_SKIPPED_BYTES: usize = 256 << 20;

type StreamReader = fn(&mut dyn BufRead, &str, Sink<'_>) -> Result<()>;

pub fn read(channel: &Channel, project: &Project, sink: Sink<'_>) -> Result<()> {
    let path = || match (&channel.source, &channel.command) {
        (Some(source), None) => Ok(project.outside(source)),
        _ => Err(Error::new("a channel needs either a `source` or a `command`")
            .help("only mbox, github and jsonl can read a command's output")),
    };
    let store = project.root.join(&project.config.store);
    let files = || folder::Folder::open(&path()?, &project.root, &store, &channel.exclude);
    let reader: StreamReader = match channel.kind {
        Reader::Adr => return adr::read(&files()?, sink),
        Reader::Markdown => return markdown::read(&files()?, sink),
        Reader::Git => return git::read(&path()?, sink),
        Reader::Mbox => mbox::read,
        Reader::Github => github::read,
        Reader::Jsonl => jsonl::read,
    };
    let mut read = |input: &mut dyn Read, name: &str| {
        let fruitless = &Cell::new(0);
        reader(&mut stream::as_utf8(Metered { input, fruitless }), name, &mut |found| {
            fruitless.set(0);
            sink(found)
        })
    };
    match (&channel.source, &channel.command) {
        (None, Some(line)) => {
            piped(shell(line).current_dir(&project.root), "the channel's command", |output| {
                read(output, "stdout")
            })
        }
        (Some(source), None) if source == Path::new("-") => read(&mut io::stdin().lock(), "stdin"),
        _ => {
            let path = path()?;
            let file = File::open(&path).map_err(|error| Error::io("read", &path, error))?;
            read(&mut &file, &path.file_name().unwrap_or_default().to_string_lossy())
        }
    }
}

/// Input that fails once too much of it has come to nothing.
struct Metered<'a> {
    input: &'a mut dyn Read,
    /// The bytes read since the reader last found anything.
    fruitless: &'a Cell<usize>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.fruitless.get() > MAX_SKIPPED_BYTES {
            return Err(io::Error::other(
                "an item has not ended after 256 MiB, so the rest is not read",
            ));
        }
        let length = self.input.read(buffer)?;
        self.fruitless.update(|bytes| bytes + length);
        Ok(length)
    }
}
