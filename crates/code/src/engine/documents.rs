//! A codebase's documents, and what each asserts. One that has not changed is not opened again.

use std::sync::OnceLock;

use rayon::prelude::*;
use strata_core::error::{Error, Result};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};

use super::roles::{Role, decision_section, is_document, is_foreign, role};
use super::status::Status;
use crate::codebase::{Codebase, File};
use crate::detectors::DETECTORS;
use crate::git::Unread;
use crate::mentions::{Mention, asserted};
use crate::workdir::{Memo, key_of};

/// The first is ours. GitHub reads the others, so many projects have set them already.
const ATTRIBUTES: [&str; 3] = ["strata-audit", "linguist-vendored", "linguist-generated"];

pub struct Document {
    pub path: String,
    pub role: Role,
    pub status: Status,
    /// Empty unless it speaks of the present, and was asked about.
    pub mentions: Vec<Mention>,
    pub(super) text: OnceLock<String>,
}

impl Document {
    /// An entry's store knows that it is live, whatever its name or its words suggest.
    pub(super) fn of_entry(path: &str, text: String) -> Self {
        let role = if decision_section(&text).is_some() { Role::Decision } else { Role::Guide };
        let mentions = in_force(&text, role);
        Self { path: path.into(), role, status: Status::default(), mentions, text: text.into() }
    }
}

fn in_force(text: &str, role: Role) -> Vec<Mention> {
    let mut mentions = asserted(text);
    if role == Role::Decision {
        let decision = decision_section(text).unwrap_or_default();
        let is_read_anywhere = |it: &Mention| DETECTORS[it.detector].reads_all_of_a_decision();
        mentions
            .retain(|mention| decision.contains(&mention.span.start) || is_read_anywhere(mention));
    }
    mentions
}

#[derive(Default)]
pub struct Library {
    /// In the order of their paths.
    pub documents: Vec<Document>,
    pub unreadable: Vec<Error>,
}

impl Library {
    /// The documents for which `is_asked_about` is false are read only for their status.
    pub fn read(
        codebase: &Codebase,
        is_asked_about: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Self> {
        let _span = tracing::debug_span!("read documents").entered();
        let files: Vec<&File> =
            codebase.all_files().iter().filter(|file| is_document(&file.path)).collect();
        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let Some(repo) = codebase.repo() else { return Ok(Self::default()) };
        let (attributes, memo) = rayon::join(
            || repo.attributes(&ATTRIBUTES, &paths),
            || Memo::open(&codebase.workdir, "documents"),
        );

        let read = |(file, attributes): (&&File, &Vec<String>)| {
            let is_set = |value: &String| value == "set" || value == "true";
            let is_demanded = is_set(&attributes[0]);
            let is_excluded = matches!(attributes[0].as_str(), "unset" | "false")
                || attributes[1..].iter().any(is_set)
                || is_foreign(&file.path);
            let is_read = is_demanded || !is_excluded;
            is_read.then(|| read(codebase, &memo, file, is_demanded, is_asked_about(&file.path)))
        };
        let mut library = Self::default();
        for result in files.par_iter().zip(&attributes?).filter_map(read).collect::<Vec<_>>() {
            match result {
                Ok(document) => library.documents.push(document),
                Err(error) => library.unreadable.push(error),
            }
        }
        Ok(library)
    }
}

fn read(
    codebase: &Codebase,
    memo: &Memo,
    file: &File,
    is_demanded: bool,
    is_asked_about: bool,
) -> Result<Document> {
    let path = &file.path;
    let explain = |unread| match unread {
        Unread::TooLarge => Error::new(format!(
            "{path} was not checked: it is larger than {} MiB",
            MAX_ENTRY_BYTES >> 20
        ))
        .help("split it, or give it `-strata-audit` in .gitattributes"),
        Unread::OutOfReach => Error::new(format!("{path} was not checked: it cannot be read"))
            .help("check its permissions; in a partial clone, check it out"),
    };
    let read_status = |bytes: &[u8]| (role(path, &text_of(bytes)), Status::of(&text_of(bytes)));
    let (mut role, status) =
        codebase.learn(memo, file, "status", 0, read_status).map_err(explain)?;
    if is_demanded && role != Role::Superseded {
        role = Role::Guide;
    }
    let mut mentions = Vec::new();
    if is_asked_about && matches!(role, Role::Guide | Role::Decision) {
        let read = |bytes: &[u8]| in_force(&text_of(bytes), role);
        mentions = codebase.learn(memo, file, "mentions", key_of(role), read).map_err(explain)?;
    }
    Ok(Document { path: path.clone(), role, status, mentions, text: OnceLock::new() })
}
