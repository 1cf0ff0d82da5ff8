//! `lint --staged`: exactly what is about to be committed, against the commits that it follows.

mod footprint;
mod half_written;

use std::path::Path;

use foldhash::{HashMap, HashSet};
use strata_code::git::{ObjectId, Version};
use strata_code::history::History;
use strata_core::error::Result;
use strata_core::lint::commit::{self, Before, State};
use strata_core::lint::{Diagnostic, Finding, hand_edits};
use strata_core::model::{CommandLine, Date, Entry, Level, Rule};

use self::footprint::Footprint;
use super::lint::Linted;
use crate::common::built_skills;
use crate::common::focus::Focus;
use crate::store::{GitSource, Project};
use crate::{Context, View};

pub struct Staged {
    /// Reads the index, with the `strata.toml` that is staged.
    pub context: Context,
    source: GitSource,
    index: Version,
}

impl Staged {
    pub fn open(dir: &Path, today: Option<Date>) -> Result<Self> {
        let source = GitSource::find(dir)?;
        let index = source.repo.staged()?;
        Ok(Self { context: Context::new(source.at(index.clone(), None)?, today), source, index })
    }

    pub fn lint(&self, focus: &Focus) -> Result<Linted> {
        let (repo, project) = (&self.source.repo, &self.context.project);
        let parents = repo.next_parents()?;
        let head = parents.first().map_or(Ok(Version::Empty), |head| repo.at(*head))?;
        let changes = repo.changes(&head, &self.index, "")?;
        half_written::refuse_half_a_write(project, &changes)?;
        let footprint = Footprint::of(project, focus)?;
        let touches_skill = changes.iter().any(|change| change.path.ends_with("/SKILL.md"));
        if !touches_skill && footprint.is_missed_by(&changes)? {
            return Ok(Linted { entries: footprint.entries, diagnostics: Vec::new() });
        }

        let view = self.context.view()?;
        footprint.remember(&view);
        let linked = footprint.linked_to(&changes);
        let mut touched: HashSet<_> = changes.iter().map(|change| change.path.as_str()).collect();
        touched.extend(&linked);
        let mut diagnostics = self.against(&view, &parents, &touched)?;
        // What an amended commit added may go again. Asked last, since Git does not tell a hook.
        if diagnostics.iter().any(|found| found.severity == Level::Error) && repo.is_amending() {
            let older = parents.first().map_or(Ok(Vec::new()), |head| repo.parents(*head))?;
            diagnostics = self.against(&view, &[parents, older.clone()].concat(), &touched)?;
            diagnostics.retain(|found| found.rule != Rule::EntryDeleted || !older.is_empty());
        }
        // A commit of code hears only about code, as it would have by the short way out above.
        let touches_store = project.is_touched_by(&changes)? || !linked.is_empty();
        diagnostics.retain(|found| {
            let is_about_commit = found.rule == Rule::CodeChanged || touched.contains(&*found.path);
            focus.includes(&found.path) && (touches_store || is_about_commit)
        });
        Ok(Linted { entries: footprint.entries, diagnostics })
    }

    fn against(
        &self,
        view: &View,
        parents: &[ObjectId],
        touched: &HashSet<&str>,
    ) -> Result<Vec<Diagnostic>> {
        let baseline = |commit: &ObjectId| {
            let context = self.context.with(self.source.baseline(*commit, &self.context.project)?);
            Ok((context.view()?, context.project))
        };
        let parents = parents.iter().map(baseline).collect::<Result<Vec<_>>>()?;
        let whole = view.codebase().whole();
        let history = History::of(&whole);
        // Entries with an id are much alike but for that, so a likeness shows nothing of them.
        let moved_to = |entry: &Entry| {
            let deletion = history
                .uncommitted_edit_to(&entry.path)
                .filter(|_| entry.is_linked_as_file && !entry.has_own_id)?;
            Some(history.counterpart(deletion)?.path.into())
        };
        let befores: Vec<_> = parents
            .iter()
            .map(|(old, _)| Before::new(old.state(), &view.corpus, &moved_to))
            .collect();

        let mut weighed = commit::check(view.state(), &befores, |path| touched.contains(path));
        let level = view.config.level(Rule::FlagErased);
        if level != Level::Off {
            weighed
                .extend(self.erased_flags(view, &befores)?.into_iter().map(|found| (found, level)));
        }
        let mut diagnostics = Vec::new();
        for severity in [Level::Warn, Level::Error] {
            let findings: Vec<_> = weighed
                .iter()
                .filter(|(_, level)| *level == severity)
                .map(|(found, _)| found.clone())
                .collect();
            let placed = super::lint::diagnose(view, &findings).into_iter();
            diagnostics.extend(placed.map(|found| Diagnostic { severity, ..found }));
        }
        if view.config.level(Rule::EntryDeleted) != Level::Off {
            diagnostics.extend(
                self.deleted(&befores)
                    .into_iter()
                    .map(|entry| deletion(view, entry, &self.context.project)),
            );
        }
        diagnostics.extend(self.stale_skills(view, &parents, touched));
        diagnostics.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Ok(diagnostics)
    }

    /// The flags that the commit erases, whichever of its parents it is compared with.
    fn erased_flags(&self, view: &View, parents: &[Before<'_>]) -> Result<Vec<Finding>> {
        let edits: Vec<_> =
            parents.iter().map(|parent| hand_edits::find(&view.corpus, parent)).collect();
        if edits.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }
        let mut erased: Option<Vec<Finding>> = None;
        for edits in &edits {
            let mut undone = self.context.view()?;
            undone.revise(|entries| {
                for edit in edits {
                    entries[edit.entry.index()] = edit.undone.clone();
                }
            });
            let mut found = hand_edits::erased_flags(view.state(), undone.state(), edits);
            if let Some(earlier) = &erased {
                let earlier: HashSet<_> = earlier.iter().map(|finding| finding.entry).collect();
                found.retain(|finding| earlier.contains(&finding.entry));
            }
            erased = Some(found);
        }
        Ok(erased.unwrap_or_default())
    }

    /// As with entries, one that was out of date already is a warning, and only if it is touched.
    fn stale_skills(
        &self,
        view: &View,
        parents: &[(View, Project)],
        touched: &HashSet<&str>,
    ) -> Vec<Diagnostic> {
        let stale = |view, project| built_skills::diagnostics(project, view, &Focus::default());
        let old: Vec<_> = parents.iter().flat_map(|(view, project)| stale(view, project)).collect();
        let weigh = |found: Diagnostic| {
            if !old.iter().any(|old| (&old.path, &old.message) == (&found.path, &found.message)) {
                // The hook that follows the commit withdraws a dead skill, so that stops nothing.
                let severity = view.config.level(Rule::StaleSkill);
                return Some(Diagnostic { severity, ..found });
            }
            touched.contains(&*found.path).then_some(Diagnostic { severity: Level::Warn, ..found })
        };
        stale(view, &self.context.project).into_iter().filter_map(weigh).collect()
    }

    /// The entries that every parent had. A file with no status was never a claim, one that is still
    /// staged has only been excluded, and what came through a channel may be wiped.
    fn deleted<'a>(&self, parents: &[Before<'a>]) -> Vec<&'a Entry> {
        let mut losers: HashMap<_, (&Entry, usize)> = HashMap::default();
        for parent in parents {
            let lost: HashMap<_, _> = parent.deleted().map(|entry| (&entry.id, entry)).collect();
            lost.into_iter().for_each(|(id, entry)| losers.entry(id).or_insert((entry, 0)).1 += 1);
        }
        let is_staged = |path: &str| {
            self.context.project.git_version.as_ref().is_some_and(|index| index.has_file(path))
        };
        let lost = losers
            .into_values()
            .filter(|(_, count)| *count == parents.len())
            .map(|(entry, _)| entry);
        lost.filter(|entry| {
            entry.status.is_some() && entry.channel.is_none() && !is_staged(&entry.path)
        })
        .collect()
    }
}

fn deletion(view: &View, entry: &Entry, project: &Project) -> Diagnostic {
    let message = format!("this commit deletes the entry `{}`", entry.id);
    // A path that starts with `:/` is from the top of the repository, wherever the command is run.
    let path = format!(":/{}{}", project.prefix(), entry.path);
    let bring_back = CommandLine::git("checkout HEAD --").operand(path);
    let [supersede, disprove] = ["supersede", "disprove"]
        .map(|verb| CommandLine::strata(verb).operand(&entry.id).asking_why());
    let help = format!("bury it instead: `{bring_back}`, then `{supersede}` or `{disprove}`");
    Diagnostic::of_path(Rule::EntryDeleted, &view.config, &entry.path, message, help)
}

impl View {
    fn state(&self) -> State<'_> {
        State { corpus: &self.corpus, flags: &self.flags, config: &self.config }
    }
}
