//! The Markdown files of a folder, under names that are the same on every machine.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use globset::{Glob, GlobSet, GlobSetBuilder};

use super::filter::MAX_BODY_BYTES;
use super::markdown_file::MarkdownFile;
use super::{Found, Noise, Remark, Sink, stream};
use crate::pure::error::{Error, Result};
use crate::pure::model::Date;
use crate::world::store::canonical::canonical;
use crate::world::store::git_program::git;

const EXTENSIONS: [&str; 3] = ["md", "markdown", "mdx"];

pub struct Folder {
    /// A folder, or one file.
    start: PathBuf,
    /// The folder, or the one that holds the file.
    top: PathBuf,
    /// What sources are named relative to.
    base: PathBuf,
    store: PathBuf,
    excluded: GlobSet,
}

impl Folder {
    pub fn open(path: &Path, root: &Path, store: &Path, exclude: &[String]) -> Result<Self> {
        let start = canonical(path).map_err(|error| Error::io("read", path, error))?;
        let [root, store] =
            [root, store].map(|path| canonical(path).unwrap_or_else(|_| path.into()));
        if start.starts_with(&store) {
            return Err(Error::new(format!(
                "{} is in the store, which is read as it is",
                path.display()
            ))
            .help("ingest a folder outside it"));
        }
        let top = start.parent().filter(|_| start.is_file()).unwrap_or(&start).to_owned();
        let outermost = top.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&top);
        let base =
            if start.starts_with(&root) { &root } else { outermost.parent().unwrap_or(outermost) };
        let invalid = |error| {
            Error::new(format!("`exclude`: {error}")).help("write a glob such as `drafts/**`")
        };
        let mut excluded = GlobSetBuilder::new();
        for pattern in exclude {
            excluded.add(Glob::new(pattern).map_err(invalid)?);
        }
        Ok(Self {
            base: base.to_owned(),
            excluded: excluded.build().map_err(invalid)?,
            start,
            top,
            store,
        })
    }

    /// Visits the pages in the order of their paths. Hidden and ignored files, and links, are passed over.
    pub fn each_page(
        &self,
        sink: Sink<'_>,
        mut visit: impl FnMut(MarkdownFile, Sink<'_>) -> Result<()>,
    ) -> Result<()> {
        let added = self.days_added();
        let store = self.store.clone();
        let mut walk = ignore::WalkBuilder::new(&self.start);
        walk.sort_by_file_name(Ord::cmp);
        walk.filter_entry(move |file| file.path() != store && file.file_name() != "node_modules");
        for file in walk.build() {
            let file = match file {
                Ok(file) => file,
                Err(error) => {
                    sink(Found::Problem(Remark::new(
                        &relative(&self.top, &self.base),
                        error.to_string(),
                    )))?;
                    continue;
                }
            };
            let extension = file.path().extension().unwrap_or_default().to_ascii_lowercase();
            let is_markdown = EXTENSIONS.iter().any(|known| extension == *known);
            if !file.file_type().is_some_and(|kind| kind.is_file())
                || !is_markdown && file.depth() > 0
            {
                continue;
            }
            let (source, inner) =
                (relative(file.path(), &self.base), relative(file.path(), &self.top));
            if self.excluded.is_match(&inner) {
                sink(Found::Dropped(Noise::Excluded))?;
                continue;
            }
            match text(file.path()) {
                Err(problem) => sink(Found::Problem(Remark::new(&source, problem)))?,
                Ok((text, is_legacy)) => {
                    if is_legacy {
                        sink(Found::Notice(Remark::new(&source, stream::LEGACY_NOTICE)))?;
                    }
                    let name = relative(&file.path().with_extension(""), &self.top);
                    visit(
                        MarkdownFile { source, name, text, added: added.get(&inner).copied() },
                        sink,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn days_added(&self) -> HashMap<String, Date> {
        let mut log = git(&self.top);
        log.args(["log", "-z", "--relative", "--diff-filter=A", "--name-only", "--format=/%as"]);
        // Each of these overrides a setting that would change the output.
        log.args(["--root", "--no-renames", "--no-show-signature", "--encoding=UTF-8"]);
        log.arg("--").args(EXTENSIONS.map(|extension| format!(":(icase)*.{extension}")));
        let output = log.output().map(|output| output.stdout).unwrap_or_default();
        let (mut added, mut day) = (HashMap::default(), None);
        for field in String::from_utf8_lossy(&output).split('\0').map(str::trim_start) {
            match field.strip_prefix('/') {
                Some(date) => day = Date::parse(date).ok(),
                None => added.extend(day.map(|day| (field.to_owned(), day))),
            }
        }
        added
    }
}

fn relative(path: &Path, base: &Path) -> String {
    let parts = path.strip_prefix(base).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn text(path: &Path) -> Result<(String, bool), String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot be read: {error}"))?;
    if bytes.len() > MAX_BODY_BYTES {
        return Err(
            "is larger than 1 MiB; split it, or name it under the channel's `exclude`".into()
        );
    }
    let decoded = stream::decode(&bytes)
        .ok_or("is binary, not text; name it under the channel's `exclude`")?;
    Ok((decoded.text.replace("\r\n", "\n"), decoded.is_legacy))
}
