//! What has been going on in a project lately, by which a briefing chooses among its entries.

use foldhash::HashSet;
use strata_code::git::Repo;
use strata_core::briefing::{Activity, Nearness};
use strata_core::corpus::Corpus;
use strata_core::error::Result;
use strata_core::model::Anchor;
use strata_core::text::paths::{folder_of, folders_above};

use crate::store::Project;

const RECENT_COMMITS: usize = 10;

/// A project with no anchors and no ledger pays nothing for this. A failure only makes the choice
/// less apt, so it is not reported.
pub fn of(project: &Project, corpus: &Corpus) -> Activity {
    let mut activity = Activity::default();
    for digest in project.digests().unwrap_or_default() {
        for ix in digest.followed().filter_map(|id| corpus.find(id).ok()) {
            *activity.uses.entry(ix).or_default() += 1;
        }
    }

    let mut anchored = corpus.own().filter(|ix| !corpus[*ix].anchors.is_empty()).peekable();
    if anchored.peek().is_none() {
        return activity;
    }
    let changed = recently_changed(project).unwrap_or_default();
    let folders: HashSet<_> = changed.iter().map(|path| folder_of(path)).collect();
    // An anchor on a folder is touched by a change at any depth.
    let touched: HashSet<_> =
        changed.iter().flat_map(|path| folders_above(path).chain([path.as_str()])).collect();
    for ix in anchored {
        for anchor in corpus[ix].anchors.iter().filter_map(|anchor| Anchor::parse(anchor).ok()) {
            if touched.contains(anchor.path.as_str()) {
                activity.nearness.insert(ix, Nearness::SameFile);
            } else if folders.contains(folder_of(&anchor.path)) {
                activity.nearness.entry(ix).or_insert(Nearness::SameFolder);
            }
        }
    }
    activity
}

/// The files that differ between HEAD and a few commits before it, leaving out the store's own.
fn recently_changed(project: &Project) -> Result<Vec<String>> {
    let Some(repo) = Repo::find(&project.root)? else { return Ok(Vec::new()) };
    let Some(head) = repo.head()? else { return Ok(Vec::new()) };
    let mut earlier = head;
    for _ in 0..RECENT_COMMITS {
        earlier = repo.parents(earlier)?.first().copied().unwrap_or(earlier);
    }
    let (old, new) = (repo.at(earlier)?, repo.at(head)?);

    // The store may hold most of the repository's files, so it is not even compared.
    let store = project.config.store.as_str();
    let mut changed = Vec::new();
    for name in repo.names_in(&new, "")?.into_iter().filter(|name| name != store) {
        changed.extend(repo.changes(&old, &new, &name)?.into_iter().map(|change| change.path));
    }
    Ok(changed)
}
