//! Which of the files that a commit deleted became which of those that it added.

use foldhash::HashMap;
use strata_core::error::Result;

use super::{ObjectId, Repo};

/// How many files' contents one file is compared with. With no limit, the work would be quadratic
/// in a commit that moves many files.
const MAX_COMPARED: usize = 200;
const MAX_COMPARED_BYTES: usize = 4 << 20;

/// A path, and the bytes there.
pub type Content<'a> = (&'a str, &'a [u8]);

/// A path, and its blob.
pub type File = (String, ObjectId);

/// The files on one side of a commit's renames.
pub struct Candidates {
    files: Vec<File>,
    by_blob: HashMap<ObjectId, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Candidates {
    pub fn new(files: Vec<File>) -> Self {
        let mut by_blob: HashMap<ObjectId, Vec<usize>> = HashMap::default();
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
        for (nth, (path, blob)) in files.iter().enumerate() {
            by_blob.entry(*blob).or_default().push(nth);
            by_name.entry(file_name(path).into()).or_default().push(nth);
        }
        Self { files, by_blob, by_name }
    }

    /// The candidate with the same bytes as a file, or else the first that `is_alike` takes for it.
    /// That is given the candidate and then the file. Those of the same name are tried first.
    pub fn counterpart(
        &self,
        repo: &Repo,
        (path, blob): (&str, ObjectId),
        is_alike: impl Fn(Content<'_>, Content<'_>) -> bool,
    ) -> Result<Option<File>> {
        let listed = |numbers: Option<&Vec<usize>>| -> Vec<&File> {
            let numbers = numbers.into_iter().flatten().take(MAX_COMPARED);
            numbers.map(|nth| &self.files[*nth]).collect()
        };
        let copies = listed(self.by_blob.get(&blob));
        let namesake = copies.iter().find(|(other, _)| file_name(other) == file_name(path));
        if let Some(copy) = namesake.or(copies.first()) {
            return Ok(Some((*copy).clone()));
        }
        if self.files.is_empty() {
            return Ok(None);
        }

        let Some(bytes) = repo.blob(blob, MAX_COMPARED_BYTES)? else { return Ok(None) };
        let namesakes = listed(self.by_name.get(file_name(path)));
        for candidate in namesakes.into_iter().chain(&self.files).take(MAX_COMPARED) {
            if let Some(other) = repo.blob(candidate.1, MAX_COMPARED_BYTES)?
                && is_alike((&candidate.0, &other), (path, &bytes))
            {
                return Ok(Some(candidate.clone()));
            }
        }
        Ok(None)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
