//! `hooks run`: what follows a commit, merge, checkout or rebase.

use std::path::Path;

use crate::pure::error::Result;
use crate::pure::model::Id;
use crate::world::ops::Context;
use crate::world::ops::checking::lint::Focus;
use crate::world::ops::checking::staged::Footprint;
use crate::world::ops::querying::brief;
use crate::world::ops::reviewing::sweep;
use crate::world::store::GitSource;
use crate::world::store::git::Version;

/// Rebuilds the briefing after Git has done something. Returns what a merge or rebase has left
/// in doubt and unstamped, which no commit of either branch could have shown.
pub fn after(context: &Context, hook: &str) -> Result<Vec<Id>> {
    let source = GitSource::find(&context.project.root)?;
    let (repo, briefing) = (source.repo(), &context.project.config.briefing);
    let is_needless = match hook {
        // The end of the rebase will do, and a change to a tracked file would stop it.
        "post-commit" | "post-checkout" if repo.is_rebasing() => {
            hook == "post-commit" || briefing.commit
        }
        "post-commit" => {
            is_written_today(&context.project.root.join(&briefing.path))
                && missed_the_store(&source)?
        }
        _ => false,
    };
    if !is_needless {
        brief::file(context, None)?;
    }
    if !matches!(hook, "post-merge" | "post-rewrite") {
        return Ok(Vec::new());
    }
    Ok(sweep::check(&context.view()?).unswept)
}

fn is_written_today(path: &Path) -> bool {
    let written = path.metadata().and_then(|file| file.modified());
    written.is_ok_and(|time| {
        chrono::DateTime::<chrono::Local>::from(time).date_naive()
            == chrono::Local::now().date_naive()
    })
}

fn missed_the_store(source: &GitSource) -> Result<bool> {
    let repo = source.repo();
    let head = repo.resolve("HEAD")?;
    let parent =
        repo.parents(head)?.first().map_or(Ok(Version::Empty), |parent| repo.at(*parent))?;
    let changes = repo.changes(&parent, &repo.at(head)?, "")?;
    let project = source.at_commit(head)?;
    Ok(!project.is_touched_by(&changes)?
        && Footprint::of(&project, &Focus::default())?.is_missed_by(&changes)?)
}
