//! A first look at a repository that has no notes yet: what it has written down, and how stale that is.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use strata_code::engine::{Document, Library, Role, is_for_agents, reading_order};
use strata_code::git::Repo;
use strata_core::error::Result;
use strata_core::text::paths::{file_name, folder_of};

use super::{Audit, audit, open};

/// Past this many commits an audit takes longer than anybody expects of `init`.
const MAX_COMMITS: usize = 50_000;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Survey {
    /// The folder with the most decision records, from the project's folder.
    pub decision_folder: Option<String>,
    pub decision_records: usize,
    /// What coding agents load as instructions.
    pub instruction_files: Vec<String>,
    /// The other documents that describe the project as it is.
    pub documents: usize,
    /// What `audit` finds, or `None` where the history is too long to run it now.
    pub findings: Option<usize>,
}

/// `None` outside a Git repository. The folder `store` is left out, since `init` has just filled it.
pub fn survey(project: &Path, store: &str) -> Result<Option<Survey>> {
    let Some(repo) = Repo::find(project)? else { return Ok(None) };
    let mut survey = Survey::default();
    if !repo.has_more_commits_than(MAX_COMMITS) {
        let request = Audit { paths: vec![".".into()], ..Audit::default() };
        survey.findings = Some(audit(project, &request)?.findings.len());
    }

    let library = Library::read(&open(project)?, &|_| false)?;
    let mut records: BTreeMap<&str, usize> = BTreeMap::new();
    for Document { path, role, .. } in &library.documents {
        let Some(path) = path.strip_prefix(repo.prefix()) else { continue };
        if Path::new(path).starts_with(store) {
            continue;
        }
        if is_decision_record(path, *role) {
            *records.entry(folder_of(path)).or_default() += 1;
        } else if *role == Role::Guide && is_for_agents(path) {
            survey.instruction_files.push(path.to_owned());
        } else if *role == Role::Guide {
            survey.documents += 1;
        }
    }
    survey.instruction_files.sort_by(|one, other| reading_order(one).cmp(&reading_order(other)));
    if let Some((folder, count)) = records.into_iter().max_by_key(|(_, count)| *count) {
        survey.decision_folder = Some(if folder.is_empty() { "." } else { folder }.to_owned());
        survey.decision_records = count;
    }
    Ok(Some(survey))
}

/// By the name of its folder, or by being both numbered and accepted.
pub(super) fn is_decision_record(path: &str, role: Role) -> bool {
    let (folder, name) =
        (file_name(folder_of(path)).to_lowercase(), file_name(path).to_lowercase());
    let is_usual_folder = matches!(&*folder, "adr" | "adrs") || folder.contains("decision");
    let is_companion = ["readme", "index", "template"].iter().any(|word| name.contains(word));
    let is_numbered = name.trim_start_matches("adr-").starts_with(char::is_numeric);
    !is_companion && (is_usual_folder || (is_numbered && role == Role::Decision))
}
