//! An account of what a command did not read, so that finding nothing never passes for having looked.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::text::is_one_of;
use crate::text::paths::extension;

const MAX_EXAMPLES: usize = 3;

pub const OTHER_FORMAT: &str = "not Markdown";
pub const UNREADABLE: &str = "unreadable or too large";
pub const NO_STATUS: &str = "no status";
pub const UNKNOWN_STATUS: &str = "a status that is not understood";

#[derive(Clone, Debug, Serialize)]
pub struct Unread {
    pub reason: &'static str,
    pub count: usize,
    /// The paths of a few.
    pub examples: Vec<String>,
}

impl Unread {
    /// Takes a reason and a path for each file. The commonest reason comes first.
    pub fn by_reason<'p>(files: impl IntoIterator<Item = (&'static str, &'p str)>) -> Vec<Self> {
        let mut paths: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        files.into_iter().for_each(|(reason, path)| paths.entry(reason).or_default().push(path));
        let account = |(reason, paths): (_, Vec<&str>)| {
            // Files that lie far apart show more of what was left out than neighbours do.
            let spread = paths.iter().step_by(paths.len().div_ceil(MAX_EXAMPLES));
            Self {
                reason,
                count: paths.len(),
                examples: spread.map(|path| path.to_string()).collect(),
            }
        };
        let mut accounts: Vec<Self> = paths.into_iter().map(account).collect();
        accounts.sort_by_key(|account| std::cmp::Reverse(account.count));
        accounts
    }
}

/// Whether a file is a document that its author would expect to be read, were it Markdown.
pub fn is_in_another_format(path: &str) -> bool {
    let formats = "rst, adoc, asciidoc, org, textile, mediawiki, docx, odt";
    extension(path).is_some_and(|found| is_one_of(found, formats))
}
