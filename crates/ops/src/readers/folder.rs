//! The pages of a folder, as Markdown, under names that are the same on every machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet, GlobSetBuilder};
use strata_code::codebase::Codebase;
use strata_code::history::{Edit, History};
use strata_code::workdir::{Workdir, canonical, read_at_most};
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::model::prose::count;
use strata_core::syntax::{is_text, text_of};
use strata_core::text::rst;

use super::filter::MAX_BODY_BYTES;
use super::markdown_file::MarkdownFile;
use super::{Found, Noise, Remark, Sink, stream};

/// Documents that a user would expect to be read, and so has to be told about if they are not.
const DOCUMENT_EXTENSIONS: [&str; 7] = ["rst", "adoc", "asciidoc", "org", "textile", "docx", "odt"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formats {
    Markdown,
    MarkdownAndRst,
}

impl Formats {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Markdown => &["md", "markdown", "mdx"],
            Self::MarkdownAndRst => &["md", "markdown", "mdx", "rst"],
        }
    }
}

pub struct Folder {
    /// A folder, or one file.
    start: PathBuf,
    /// The folder, or the one that holds the file.
    top: PathBuf,
    /// What sources are named relative to.
    base: PathBuf,
    store: PathBuf,
    excluded: GlobSet,
    /// The files below `top`, whose history dates the pages.
    pub files: Codebase,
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
        let top = match start.parent() {
            Some(parent) if start.is_file() => parent.to_owned(),
            _ => start.clone(),
        };
        // A source outside the project is named from its repository's folder on, or else from its own.
        let repository =
            top.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&top);
        let base = if start.starts_with(&root) {
            &root
        } else {
            repository.parent().unwrap_or(repository)
        };
        let invalid = |error| {
            Error::new(format!("`exclude`: {error}")).help("write a glob such as `drafts/**`")
        };
        let mut excluded = GlobSetBuilder::new();
        for pattern in exclude {
            excluded.add(Glob::new(pattern).map_err(invalid)?);
        }
        // Another repository is only read.
        let mut workdir = Workdir::at(&top)?;
        workdir.keeps_caches = root.starts_with(workdir.top());
        Ok(Self {
            base: base.to_owned(),
            excluded: excluded.build().map_err(invalid)?,
            files: Codebase::new(&workdir),
            start,
            top,
            store,
        })
    }

    /// Visits the pages in the order of their paths. Hidden and ignored files, and links, are passed over.
    pub fn each_page(
        &self,
        formats: Formats,
        sink: Sink<'_>,
        mut visit: impl FnMut(MarkdownFile, Sink<'_>) -> Result<()>,
    ) -> Result<()> {
        let history = History::of(&self.files);
        for path in self.paths_of_pages(formats, sink)? {
            let source = relative(&path, &self.base);
            let mut text = match read_text(&path) {
                Ok(text) => text,
                Err(problem) => {
                    sink(Found::Problem(Remark::new(&source, problem)))?;
                    continue;
                }
            };
            if formats == Formats::MarkdownAndRst && extension(&path) == "rst" {
                text = rst::to_markdown(&text);
            }
            let path_in_folder = relative(&path, &self.top);
            let name = relative(&path.with_extension(""), &self.top);
            let added = day_added(&history, &path_in_folder);
            visit(MarkdownFile { source, path_in_folder, name, text, added }, sink)?;
        }
        Ok(())
    }

    /// Lists the files to read, and tells `sink` of those that are left out.
    fn paths_of_pages(&self, formats: Formats, sink: Sink<'_>) -> Result<Vec<PathBuf>> {
        let place = relative(&self.top, &self.base);
        let store = self.store.clone();
        let mut walk = ignore::WalkBuilder::new(&self.start);
        walk.sort_by_file_name(Ord::cmp);
        walk.filter_entry(move |file| file.path() != store && file.file_name() != "node_modules");
        let mut pages = Vec::new();
        let mut others = BTreeMap::<String, usize>::new();
        for file in walk.build() {
            let file = match file {
                Ok(file) if file.file_type().is_some_and(|kind| kind.is_file()) => file,
                Ok(_) => continue,
                Err(error) => {
                    sink(Found::Problem(Remark::new(&place, error.to_string())))?;
                    continue;
                }
            };
            let extension = extension(file.path());
            // A file that the user named is read whatever it is called.
            let is_page = formats.extensions().contains(&&*extension) || file.depth() == 0;
            match (is_page, self.excluded.is_match(relative(file.path(), &self.top))) {
                (true, false) => pages.push(file.into_path()),
                (true, true) => sink(Found::Dropped(Noise::Excluded))?,
                (false, false) => *others.entry(extension).or_default() += 1,
                (false, true) => {}
            }
        }
        others
            .retain(|extension, _| pages.is_empty() || DOCUMENT_EXTENSIONS.contains(&&**extension));
        for (extension, number) in others {
            let files = count(number, &format!("`.{extension}` file"));
            let message = format!(
                "{files} passed over, since only .{} files are read; convert them, or name them under the channel's `exclude`",
                formats.extensions().join(", .")
            );
            sink(Found::Notice(Remark::new(&place, message)))?;
        }
        Ok(pages)
    }
}

/// The day of the last commit that changed how often a page has `word`.
pub fn day_word_was_added(history: &History<'_>, path: &str, word: &str) -> Option<Date> {
    let (mut edits, word) = (history.revisions(path, None), word.to_lowercase());
    edits.retain(|edit| !history.is_merge(edit.commit));
    let times = |path, content| history.text(path, content).to_lowercase().matches(&word).count();
    for (nth, edit) in edits.iter().enumerate() {
        // What a renamed page said before is under its older name.
        let before = edit.old.or_else(|| edits.get(nth + 1)?.new);
        if times(edit.path, before) != times(edit.path, edit.new) {
            return history.day(edit.commit);
        }
    }
    None
}

/// The day of a page's first commit.
fn day_added(history: &History<'_>, path: &str) -> Option<Date> {
    let adds_it = |edit: &Edit<'_>| edit.old.is_none() && !history.is_merge(edit.commit);
    history.day(history.committed_edits_to(path).filter(adds_it).last()?.commit)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn relative(path: &Path, base: &Path) -> String {
    let parts = path.strip_prefix(base).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// A file's text, or why it is not read.
fn read_text(path: &Path) -> Result<String, String> {
    let bytes = read_at_most(path, MAX_BODY_BYTES, 0)
        .map_err(|error| format!("cannot be read: {error}"))?;
    if bytes.len() > MAX_BODY_BYTES {
        return Err(
            "is larger than 1 MiB; split it, or name it under the channel's `exclude`".into()
        );
    }
    let text = text_of(&bytes);
    if stream::is_binary(&text) {
        return Err("is binary, not text; name it under the channel's `exclude`".into());
    }
    if !is_text(&bytes) {
        let before = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        return Err(format!("{} (see line {})", stream::NOT_UTF8_PROBLEM, before.count() + 1));
    }
    Ok(text.replace("\r\n", "\n"))
}
