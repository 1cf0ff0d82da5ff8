//! `history`: an entry's life, from Git and from its own log.

use serde::Serialize;
use strata_code::codebase::Content;
use strata_code::git::{Commit, Repo};
use strata_code::history::{Edit, PathAndBytes};
use strata_core::error::Result;
use strata_core::model::{Config, Date, Entry, LogLine, Text};
use strata_core::syntax;

use crate::Claim;
use crate::store::{GitSource, read_entry};
use crate::{Context, View};

#[derive(Clone, Debug, Serialize)]
pub struct History {
    #[serde(flatten)]
    pub claim: Claim,
    /// Oldest first.
    pub events: Vec<Event>,
    /// Why Git could not tell all of it.
    pub incomplete: Option<String>,
}

/// What one commit did to the entry, or what has been done since the last.
#[derive(Clone, Debug, Serialize)]
pub struct Event {
    pub date: Option<Date>,
    /// `None` for what is not committed.
    pub commit: Option<Commit>,
    pub path: Text,
    pub changes: Vec<String>,
    /// The lines that it added to the log.
    pub judgments: Vec<LogLine>,
}

pub fn history(context: &Context, id: &str) -> Result<History> {
    let view = context.view()?;
    let ix = view.corpus.lookup(id)?;
    let now = &view.corpus[ix];
    let repo = if view.corpus.is_own(ix) { Repo::find(&context.project.root)? } else { None };
    let (mut events, mut last) = match &repo {
        Some(repo) => committed(context, repo, &view, now)?,
        None => Default::default(),
    };
    if let (Some(repo), Some(last)) = (&repo, &mut last) {
        add_pending(repo, &view, now, &mut events, last)?;
    }
    let is_as_committed =
        |last: &Entry| Entry { faults: now.faults.clone(), ..last.clone() } == *now;
    if !last.as_ref().is_some_and(is_as_committed) {
        events.push(Event::between(last.as_slice(), now, None));
    }
    let incomplete = match repo {
        None if !view.corpus.is_own(ix) => {
            Some("it is mounted: ask in its own store, with `strata -C PATH`".into())
        }
        None => Some("there is no Git repository, so only the entry's log is told".into()),
        Some(repo) => repo
            .is_shallow()
            .then(|| "this clone is shallow: `git fetch --unshallow` brings the rest".into()),
    };
    Ok(History { claim: view.claim(ix), events, incomplete })
}

/// What commits did to the entry, oldest first, and the entry as the last of them left it.
type Committed = (Vec<Event>, Option<Entry>);

fn committed(context: &Context, repo: &Repo, view: &View, now: &Entry) -> Result<Committed> {
    let (mut events, mut last) = (Vec::new(), None);
    let Some(tip) = context.tip(repo)? else { return Ok((events, last)) };
    let mut path = now.path.clone();
    if repo.file(&repo.at(tip)?, &path)?.is_none() {
        // It may have been renamed since the last commit.
        let project = GitSource::find(&context.project.root)?.baseline(tip, &context.project)?;
        let mut entries = project.snapshot()?.entries.into_iter();
        let Some(old) = entries.find(|old| is_same_entry(old, now)) else {
            return Ok((events, last));
        };
        path = old.path;
    }
    let codebase = view.codebase();
    let history = strata_code::history::History::of(&codebase);
    history.check()?;
    for Edit { commit, path, new, .. } in
        history.revisions(&path, Some(&likeness(&view.config))).into_iter().rev()
    {
        let (Some(id), Some(Content::InGit(blob))) = (history.id(commit), new) else { continue };
        let mut parents = Vec::new();
        for parent in repo.parents(id)? {
            if let Some(blob) = repo.file(&repo.at(parent)?, path)? {
                parents.push(read_entry(repo, path, blob, &view.config)?);
            }
        }
        // It had another name before.
        if parents.is_empty() {
            parents.extend(last);
        }
        let entry = read_entry(repo, path, blob, &view.config)?;
        events.push(Event::between(&parents, &entry, Some(repo.describe(id)?)));
        last = Some(entry);
    }
    Ok((events, last))
}

/// Adds the commits that brought the entry's pending judgments, and applies those to `last`.
fn add_pending(
    repo: &Repo,
    view: &View,
    now: &Entry,
    events: &mut Vec<Event>,
    last: &mut Entry,
) -> Result<()> {
    let codebase = view.codebase();
    let history = strata_code::history::History::of(&codebase);
    let mut committed = Vec::new();
    for judgment in view.pending_by_entry.get(&now.path).into_iter().flatten() {
        let path = view.project().pending_path(&judgment.name);
        let first = history.committed_edits_to(&path).last();
        let Some(id) = first.and_then(|edit| history.id(edit.commit)) else { continue };
        if judgment.is_in(last) {
            continue;
        }
        committed.push(judgment.clone());
        let (commit, judgments) = (repo.describe(id)?, judgment.lines().to_vec());
        let is_its_commit = |it: &Commit| it.hash == commit.hash;
        match events.iter_mut().find(|event| event.commit.as_ref().is_some_and(is_its_commit)) {
            Some(event) => event.judgments.extend(judgments),
            None => {
                let (date, path) = (commit.date, now.path.clone());
                let at = events.iter().rposition(|event| event.date <= date).map_or(0, |at| at + 1);
                let changes = Vec::new();
                events.insert(at, Event { date, commit: Some(commit), path, changes, judgments });
            }
        }
    }
    strata_core::pending::apply(&committed, std::slice::from_mut(last));
    Ok(())
}

fn is_same_entry(old: &Entry, new: &Entry) -> bool {
    old.id == new.id
        || new.former_ids.contains(&old.id)
        || old.fingerprint == new.fingerprint && new.fingerprint.has_words()
}

/// Entries look much alike, so Git's measure of similar lines would not do.
pub fn likeness(config: &Config) -> impl Fn(PathAndBytes<'_>, PathAndBytes<'_>) -> f64 {
    |old, new| {
        let [old, new] = [old, new].map(|(path, bytes)| syntax::read(path, bytes, config));
        f64::from(is_same_entry(&old, &new))
    }
}

impl Event {
    /// A merge has several versions before it, and is credited only with what none of them had.
    fn between(before: &[Entry], after: &Entry, commit: Option<Commit>) -> Self {
        let mut changes = match before {
            [] => vec![format!(
                "filed as {}",
                after.status.map_or("unreadable", |status| status.name())
            )],
            [only] => differences(only, after),
            _ => vec!["merged".into()],
        };
        let judgments: Vec<_> = after
            .log
            .iter()
            .filter(|line| before.iter().all(|old| !old.log.contains(line)))
            .cloned()
            .collect();
        if changes.is_empty() && judgments.is_empty() {
            changes.push("other keys or layout edited".into());
        }
        let date = commit
            .as_ref()
            .map_or(after.recorded.filter(|_| before.is_empty()), |commit| commit.date);
        Self { date, commit, path: after.path.clone(), changes, judgments }
    }
}

fn differences(old: &Entry, new: &Entry) -> Vec<String> {
    let status = |entry: &Entry| entry.status.map_or("unreadable", |status| status.name());
    let only_in = |one: &Entry, other: &Entry| {
        let ids: Vec<_> =
            one.depends_on.iter().filter(|id| !other.depends_on.contains(id)).collect();
        strata_core::model::prose::some_of(ids, 10)
    };
    let (gained, lost) = (only_in(new, old), only_in(old, new));
    let is_retitled = old.title != new.title && new.title != new.id.as_str();
    let told = [
        (old.id != new.id, format!("renamed from {}", old.id)),
        (old.id == new.id && old.path != new.path, format!("moved from {}", old.path)),
        (old.status != new.status, format!("{} became {}", status(old), status(new))),
        (is_retitled, format!("retitled from \"{}\"", old.title)),
        (!is_retitled && old.fingerprint != new.fingerprint, "claim edited".into()),
        (!gained.is_empty(), format!("now rests on {gained}")),
        (!lost.is_empty(), format!("no longer rests on {lost}")),
        ((old.valid_from, old.valid_to) != (new.valid_from, new.valid_to), "period changed".into()),
        (old.anchors != new.anchors, "anchors changed".into()),
        (!old.stamped && new.stamped, "stamped for review".into()),
        (old.stamped && !new.stamped, "stamp removed".into()),
    ];
    told.into_iter().filter(|(happened, _)| *happened).map(|(_, words)| words).collect()
}
