//! The files of the working tree, and its documents with what each asserts.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use strata_code::audit::documents::{self, Role};
use strata_code::git::Repo;
use strata_code::mentions::{Mention, asserted};
use strata_code::workdir::canonical;
use strata_core::error::{Error, Result};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

use super::Audited;

/// The first is ours. GitHub reads the others, so many projects have set them already.
const ATTRIBUTES: [&str; 3] = ["strata-audit", "linguist-vendored", "linguist-generated"];

pub struct Checkout {
    pub top: PathBuf,
    /// What Git tracks, and what it would if it were added.
    pub files: Vec<String>,
    pub documents: Vec<Document>,
    unreadable: Vec<Error>,
}

pub struct Document {
    pub path: String,
    pub text: String,
    pub role: Role,
    /// Whether the user asked about it. The others are read only for their status.
    pub is_in_focus: bool,
    pub mentions: Vec<Mention>,
}

/// The repository around `dir`, with paths from its top.
pub fn open(dir: &Path) -> Result<Repo> {
    let repo = Repo::find(dir)?.ok_or_else(|| {
        Error::new(format!("{} is not in a Git repository", dir.display()))
            .help("an audit compares documents with Git's history, so run it in a clone")
    })?;
    if repo.is_bare() {
        return Err(
            Error::new("a bare repository has no documents to audit").help("run it in a clone")
        );
    }
    Repo::open(repo.top())
}

/// What the user typed in `dir`, as paths from the top.
pub fn focus(repo: &Repo, dir: &Path, typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut focus = Vec::new();
    for path in typed {
        let real = canonical(&dir.join(path)).map_err(|cause| Error::io("open", path, cause))?;
        let Ok(inside) = real.strip_prefix(repo.top()) else {
            return Err(Error::new(format!("{} is outside this repository", path.display()))
                .help("name the other repository with `-C`"));
        };
        focus.push(inside.to_owned());
    }
    Ok(focus)
}

impl Checkout {
    pub fn read(repo: &Repo, focus: &[PathBuf]) -> Result<Self> {
        let _span = tracing::debug_span!("read documents").entered();
        let listed = repo.run(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        let mut files: Vec<_> = listed.split_terminator('\0').map(String::from).collect();
        // During a merge, a file in conflict is listed once for each side.
        files.sort_unstable();
        files.dedup();

        let paths: Vec<_> =
            files.iter().map(String::as_str).filter(|path| documents::is_document(path)).collect();
        let attributes = repo.attributes(&ATTRIBUTES, &paths)?;
        let top = repo.top().to_owned();
        let read = |(path, attributes): (&&str, &Vec<String>)| {
            let is_in_focus =
                focus.is_empty() || focus.iter().any(|p| Path::new(path).starts_with(p));
            read_document(&top, path, attributes, is_in_focus)
        };
        let results: Vec<_> = paths.par_iter().zip(&attributes).map(read).collect();

        let (mut documents, mut unreadable) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(document) => documents.extend(document),
                Err(error) => unreadable.push(error),
            }
        }
        Ok(Self { top, files, documents, unreadable })
    }

    /// The counts of a report that has no findings yet.
    pub fn tally(&self) -> Audited {
        let mut audited = Audited { warnings: self.unreadable.clone(), ..Audited::default() };
        for document in self.documents.iter().filter(|document| document.is_in_focus) {
            audited.roles.push((document.path.clone(), document.role));
            match document.role {
                Role::Guide | Role::Decision => audited.documents += 1,
                Role::Record | Role::Superseded => audited.records += 1,
            }
        }
        audited
    }
}

/// The size of a regular file. A symbolic link has none, so that its target is read only once.
pub fn size_of(file: &Path) -> Option<u64> {
    file.symlink_metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
}

fn read_document(
    top: &Path,
    path: &str,
    attributes: &[String],
    is_in_focus: bool,
) -> Result<Option<Document>> {
    let is_set = |value: &String| value == "set" || value == "true";
    let is_demanded = is_set(&attributes[0]);
    let is_excluded = matches!(attributes[0].as_str(), "unset" | "false")
        || attributes[1..].iter().any(is_set)
        || documents::is_foreign(path);
    let file = top.join(path);
    let Some(size) = size_of(&file).filter(|_| is_demanded || !is_excluded) else {
        return Ok(None);
    };
    if size > MAX_ENTRY_BYTES as u64 {
        let limit = MAX_ENTRY_BYTES >> 20;
        return Err(Error::new(format!("{path} was not checked: it is larger than {limit} MiB"))
            .help("split it, or give it `-strata-audit` in .gitattributes"));
    }
    let bytes = fs::read(&file).map_err(|cause| Error::io("read", Path::new(path), cause))?;
    let text = text_of(&bytes).into_owned();
    let role = match documents::role(path, &text) {
        Role::Record | Role::Decision if is_demanded => Role::Guide,
        role => role,
    };
    let is_checked = is_in_focus && matches!(role, Role::Guide | Role::Decision);
    let mentions = if is_checked { asserted(&text) } else { Vec::new() };
    Ok(Some(Document { path: path.to_owned(), text, role, is_in_focus, mentions }))
}
