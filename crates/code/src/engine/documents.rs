//! A codebase's documents, and what each asserts. One that has not changed is not opened again.

use std::sync::OnceLock;

use rayon::prelude::*;
use strata_core::error::{Error, Result};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};
use strata_core::unread;

use super::Status;
use super::roles::{Role, decision_section, is_document, is_foreign, role};
use crate::codebase::{Codebase, File};
use crate::detectors::DETECTORS;
use crate::git::Unread;
use crate::mentions::{Mention, asserted, is_waived};
use crate::workdir::Memo;

/// The first is ours. GitHub reads the others, so many projects have set them already.
const ATTRIBUTES: [&str; 3] = ["strata-audit", "linguist-vendored", "linguist-generated"];

pub struct Document {
    pub path: String,
    pub role: Role,
    pub status: Status,
    /// Whether a comment in it asks that it not be checked.
    pub is_waived: bool,
    /// Empty unless it speaks of the present, and was asked about.
    pub mentions: Vec<Mention>,
    pub(super) text: OnceLock<String>,
}

impl Document {
    /// An entry's store knows that it is live, whatever its name or its words suggest.
    pub(super) fn of_entry(path: &str, text: String) -> Self {
        let role = if decision_section(&text).is_some() { Role::Decision } else { Role::Guide };
        let mentions = in_force(&text, role);
        Self {
            path: path.into(),
            role,
            status: Status::default(),
            is_waived: false,
            mentions,
            text: text.into(),
        }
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
    /// The documents that are not among those, each with the reason.
    pub left_out: Vec<(&'static str, String)>,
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
            if !is_demanded && matches!(attributes[0].as_str(), "unset" | "false") {
                return Err(("switched off by `-strata-audit`", None));
            }
            if !is_demanded && (attributes[1..].iter().any(is_set) || is_foreign(&file.path)) {
                return Err(("vendored, generated or data for tests", None));
            }
            read(codebase, &memo, file, is_demanded, is_asked_about(&file.path))
                .map_err(|error| (unread::UNREADABLE, Some(error)))
        };
        let mut library = Self::default();
        let results: Vec<_> = files.par_iter().zip(&attributes?).map(read).collect();
        for (result, path) in results.into_iter().zip(paths) {
            match result {
                Ok(document) => library.documents.push(document),
                Err((reason, error)) => {
                    library.left_out.push((reason, path.into()));
                    library.unreadable.extend(error);
                }
            }
        }
        let in_other_formats =
            codebase.all_files().iter().filter(|file| unread::is_in_another_format(&file.path));
        library
            .left_out
            .extend(in_other_formats.map(|file| (unread::OTHER_FORMAT, file.path.clone())));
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
    let read = |bytes: &[u8]| {
        let text = text_of(bytes);
        let status = Status::of(&text);
        let role = match role(path, &text, &status) {
            Role::Decision | Role::Record if is_demanded => Role::Guide,
            role => role,
        };
        let is_checked = is_asked_about && matches!(role, Role::Guide | Role::Decision);
        (
            role,
            status,
            is_waived(&text),
            if is_checked { in_force(&text, role) } else { Vec::new() },
        )
    };
    let (role, status, is_waived, mentions) =
        codebase.learn(memo, file, is_asked_about, is_demanded.into(), read).map_err(explain)?;
    Ok(Document { path: path.clone(), role, status, is_waived, mentions, text: OnceLock::new() })
}
