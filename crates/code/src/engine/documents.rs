//! A codebase's documents, and what each asserts. One that has not changed is not opened again.

use std::sync::OnceLock;

use rayon::prelude::*;
use strata_core::error::{Error, Result};
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of};
use strata_core::text::is_one_of;
use strata_core::text::paths::{extension, folders_above};
use strata_core::text::rst::Converted;
use strata_core::unread;

use super::Status;
use super::finished::finished_folders;
use super::roles::{
    Role, decision_section, is_document, is_for_agents, is_for_contributors, is_foreign,
    is_working_paper, role,
};
use crate::codebase::{Codebase, File};
use crate::detectors::DETECTORS;
use crate::git::Unread;
use crate::mentions::{Mention, Piece, Usage, asserted, is_waived, rst};
use crate::workdir::Memo;

/// The first is ours. GitHub reads the others, so many projects have set them already.
const ATTRIBUTES: [&str; 3] = ["strata-audit", "linguist-vendored", "linguist-generated"];
/// No rule is written for this path, so an attribute that it has is one that every document has.
const ANY_DOCUMENT: &str = "any document at all.md";

pub struct Document {
    pub path: String,
    pub role: Role,
    pub status: Status,
    /// Whether it surely speaks of today's code. Any other may be a design, or tell of an upgrade or of
    /// another project, with nothing to show it.
    pub is_about_today: bool,
    /// Whether a comment in it asks that it not be checked.
    pub is_waived: bool,
    /// Whether it is a symbolic link that leads nowhere. Its text is then its target.
    pub is_link: bool,
    /// Empty unless it speaks of the present, and was asked about.
    pub mentions: Vec<Mention>,
    pub(super) text: OnceLock<String>,
}

impl Document {
    /// Whether a name in it may be meant as it stands, though the code has outlived it. A link must
    /// lead somewhere, whatever it stands in.
    pub(super) fn may_mean_the_past(&self, mention: &Mention) -> bool {
        !self.is_about_today && mention.usage != Usage::Linked && is_working_paper(&self.path)
    }

    /// An entry's store knows that it is live, whatever its name or its words suggest.
    pub(super) fn of_entry(path: &str, text: String) -> Self {
        let role = if decision_section(&text).is_some() { Role::Decision } else { Role::Guide };
        let mentions = in_force(&text, role);
        Self {
            path: path.into(),
            role,
            status: Status::default(),
            is_about_today: true,
            is_waived: false,
            is_link: false,
            mentions,
            text: text.into(),
        }
    }

    fn of_link(path: &str, target: String) -> Self {
        let mentions = Piece::Link((&target, 0)).mentions().into_iter();
        let mentions = mentions.map(|it| it.placed(&target, 0..target.len())).collect();
        Self { is_link: true, mentions, text: target.into(), ..Self::of_entry(path, String::new()) }
    }
}

fn in_force(text: &str, role: Role) -> Vec<Mention> {
    let mut mentions = asserted(text);
    if role == Role::Decision {
        let decision = decision_section(text).unwrap_or_default();
        // A record's lists of related ones say what its authors read, and not what it rests on.
        let is_read_anywhere = |it: &Mention| {
            DETECTORS[it.detector].reads_all_of_a_decision() && !is_a_reference(text, it)
        };
        mentions
            .retain(|mention| decision.contains(&mention.span.start) || is_read_anywhere(mention));
    }
    mentions
}

/// Whether a mention's line, or the heading above it, calls it related reading.
fn is_a_reference(text: &str, mention: &Mention) -> bool {
    /// No more is searched, so that a huge section costs no more than many small ones.
    const MAX_DISTANCE: usize = 4_000;
    let start = mention.span.start;
    let before = &text[text.floor_char_boundary(start.saturating_sub(MAX_DISTANCE))..start];
    let starts = [before.rfind('\n'), before.rfind("\n#")];
    starts.into_iter().flatten().any(|start| {
        let mut words = before[start..].split(|c: char| !c.is_alphabetic());
        words.find(|it| !it.is_empty()).is_some_and(|it| is_one_of(it, "references, related"))
    })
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
        // A store's templates are Strata's own, and say nothing of the project.
        let is_template = |path: &str| path.split('/').any(|name| name == ".templates");
        let is_read = |file: &&File| is_document(&file.path) && !is_template(&file.path);
        let files: Vec<&File> = codebase.all_files().iter().filter(is_read).collect();
        let mut links = codebase.dangling_links();
        links
            .retain(|(path, _)| (is_document(path) || is_for_agents(path)) && is_asked_about(path));
        let paths = files.iter().map(|file| &file.path).chain(links.iter().map(|(path, _)| path));
        let paths: Vec<&str> = paths.map(String::as_str).chain([ANY_DOCUMENT]).collect();
        let Some(repo) = codebase.repo() else { return Ok(Self::default()) };
        let memo_name = if codebase.is_working_tree() { "documents" } else { "documents-in-git" };
        let (attributes, memo) = rayon::join(
            || repo.attributes(&ATTRIBUTES, &paths),
            || Memo::open(&codebase.workdir, memo_name),
        );

        let (attributes, finished) = (attributes?, finished_folders(codebase, &memo));
        let is_set = |value: &String| value == "set" || value == "true";
        // Projects mark every file as vendored to tune their language bar, which says nothing of whose it is.
        let is_telling = |nth: &usize| attributes.last().is_some_and(|any| !is_set(&any[*nth]));

        let read = |(nth, attributes): (usize, &Vec<String>)| {
            let path = paths[nth];
            let is_demanded = is_set(&attributes[0]);
            if !is_demanded && matches!(attributes[0].as_str(), "unset" | "false") {
                return Err(("switched off by `-strata-audit`", None));
            }
            let is_marked =
                (1..ATTRIBUTES.len()).filter(is_telling).any(|it| is_set(&attributes[it]));
            if !is_demanded && (is_marked || is_foreign(path)) {
                return Err(("vendored, generated or data for tests", None));
            }
            let Some(file) = files.get(nth) else {
                return Ok(Document::of_link(path, links[nth - files.len()].1.clone()));
            };
            let mut document = read(codebase, &memo, file, is_demanded, is_asked_about(path))
                .map_err(|error| (unread::UNREADABLE, Some(error)))?;
            let is_finished = folders_above(path).any(|folder| finished.contains(folder));
            if is_finished && !is_demanded && document.role == Role::Guide {
                (document.role, document.mentions) = (Role::Record, Vec::new());
            }
            Ok(document)
        };
        let mut library = Self::default();
        let results: Vec<_> =
            attributes.par_iter().take(paths.len() - 1).enumerate().map(read).collect();
        for (result, path) in results.into_iter().zip(paths) {
            match result {
                Ok(document) => library.documents.push(document),
                Err((reason, error)) => {
                    library.left_out.push((reason, path.into()));
                    library.unreadable.extend(error);
                }
            }
        }
        library.documents.sort_by(|one, other| one.path.cmp(&other.path));
        let is_unread =
            |file: &&File| unread::is_in_another_format(&file.path) && !is_document(&file.path);
        let in_other_formats = codebase.all_files().iter().filter(is_unread);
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
        let source = text_of(bytes);
        let converted = (extension(path) == Some("rst")).then(|| Converted::from(&*source));
        let text = converted.as_ref().map_or(&*source, |it| &it.markdown);
        let status = Status::of(text);
        let role = match role(path, text, &status) {
            Role::Decision | Role::Record if is_demanded => Role::Guide,
            role => role,
        };
        let is_checked = is_asked_about && matches!(role, Role::Guide | Role::Decision);
        let is_waived = is_waived(text);
        let mentions = match &converted {
            _ if !is_checked || is_waived => Vec::new(),
            Some(converted) => rst::in_source(&source, converted, in_force(text, role)),
            None => in_force(text, role),
        };
        (role, status, is_waived, mentions)
    };
    let (role, status, is_waived, mentions) =
        codebase.learn(memo, file, is_asked_about, is_demanded.into(), read).map_err(explain)?;
    let (path, text) = (path.clone(), OnceLock::new());
    let is_an_entry = is_one_of(&status.word, "assumed, settled");
    let is_about_today = is_demanded || is_an_entry || is_for_contributors(&path);
    Ok(Document { path, role, status, is_about_today, is_waived, is_link: false, mentions, text })
}
