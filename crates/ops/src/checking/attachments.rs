//! Links that name no entry, but a file that an editor would open: a picture, an index, a template.

use foldhash::HashSet;
use strata_core::lint::{Finding, Place};
use strata_core::model::{Id, Rule};

use crate::View;

/// Names of Markdown files that are never entries.
const NOT_ENTRIES: [&str; 5] = ["readme", "index", "log", "agents", "claude"];

/// The findings, without those about a link that does lead to a file.
pub fn without_links_to_files(view: &View, findings: &[Finding]) -> Vec<Finding> {
    // Listing files is costly, so it waits for a link that could name one.
    let (mut in_store, mut elsewhere) = (None, None);
    let mut leads_to_a_file = |finding: &Finding| {
        let (Rule::BrokenLink, Place::Link(link)) = (finding.rule, &finding.place) else {
            return false;
        };
        let name = link.file_name().unwrap_or_else(|| link.clone());
        let is_no_note = name.key().contains('.') || NOT_ENTRIES.contains(&name.key());
        if !is_no_note && view.config.exclude.is_empty() {
            return false;
        }
        let path = without_dots(link);
        in_store.get_or_insert_with(|| path_endings(view, &view.config.store)).contains(&path)
            || is_no_note && elsewhere.get_or_insert_with(|| path_endings(view, "")).contains(&path)
    };
    findings.iter().filter(|finding| !leads_to_a_file(finding)).cloned().collect()
}

/// Every way in which a link can name a file that is no entry: its name, after some of its folders.
fn path_endings(view: &View, folder: &str) -> HashSet<Id> {
    let mut endings = HashSet::default();
    for file in view.codebase().files_under(folder) {
        let path = file.path.strip_suffix(".md").unwrap_or(&file.path);
        endings.insert(Id::new(path));
        endings.extend(path.match_indices('/').map(|(slash, _)| Id::new(&path[slash + 1..])));
    }
    endings
}

fn without_dots(link: &Id) -> Id {
    let parts = link.as_str().split('/').filter(|part| !matches!(*part, "" | "." | ".."));
    Id::new(&parts.collect::<Vec<_>>().join("/"))
}
