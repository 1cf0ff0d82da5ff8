//! Following what an agent changes, so that a stop can say what that has outdated.

use std::collections::BTreeSet;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use strata_code::codebase::Codebase;
use strata_core::agent_hooks::{Moment, ToolUse};
use strata_core::error::Result;
use strata_core::syntax::{self, MAX_ENTRY_BYTES};

use super::{Documents, News};
use crate::audit::background::is_quick;
use crate::audit::for_agents::outdated_since;
use crate::audit::own_changes::Baseline;
use crate::audit::with_history;

#[derive(Default, Serialize, Deserialize)]
pub struct Work {
    baseline: Option<Baseline>,
    /// Whether a turn has begun that no stop has looked into. Between turns, changes are the user's.
    is_under_way: bool,
    has_written: bool,
    /// The files that an editing tool has written.
    edited: BTreeSet<String>,
    last_event: Option<SystemTime>,
    pub has_asked: bool,
    /// The files that are not committed, where this event has listed them already.
    #[serde(skip)]
    pub dirty: Option<Vec<String>>,
}

impl Documents<'_> {
    /// Where Git fails there is no baseline, and then a stop says nothing.
    pub fn follow_the_work(&mut self) {
        let work = &self.memory.work;
        if !self.wanted.stop || work.has_asked || self.file.is_none() {
            return;
        }
        let (is_main_agent, lacks_a_baseline) =
            (self.event.subagent.is_none(), work.baseline.is_none());
        let may_begin = lacks_a_baseline || is_main_agent && !work.is_under_way;
        let followed = match &self.event.moment {
            Moment::Start { after_compaction: false } | Moment::Prompt(_) if may_begin => {
                self.begin(&[])
            }
            Moment::Tool(tool) => self.follow(tool),
            _ => Ok(()),
        };
        let work = &mut self.memory.work;
        work.is_under_way |= matches!(self.event.moment, Moment::Prompt(_) | Moment::Tool(_));
        work.last_event = Some(SystemTime::now());
        if followed.is_err() {
            work.baseline = None;
        }
    }

    /// Takes all that is in the working tree for someone else's, but for the files in `own`.
    fn begin(&mut self, own: &[String]) -> Result<()> {
        let repo = self.repo()?;
        let dirty = self.memory.work.dirty.take();
        let (baseline, dirty) = rayon::join(
            || Baseline::at_head(&repo),
            || dirty.map_or_else(|| repo.dirty_paths(), Ok),
        );
        let mut baseline = baseline?;
        baseline.disown(&self.top, dirty?.into_iter().filter(|path| !own.contains(path)));
        self.memory.work = Work { baseline: Some(baseline), ..Work::default() };
        Ok(())
    }

    fn follow(&mut self, tool: &ToolUse) -> Result<()> {
        let edited =
            if tool.may_have_written && !tool.is_shell { self.paths_of(tool) } else { Vec::new() };
        // The agent may have come from another repository, or another worktree.
        if self.memory.work.baseline.is_none() {
            self.begin(&edited)?;
        } else if tool.changed_the_checkout {
            self.disown_what_git_brought()?;
        }
        self.memory.work.edited.extend(edited);
        self.memory.work.has_written |= tool.may_have_written;
        Ok(())
    }

    /// A stash, or a merge that stops halfway, leaves changes that no commit has, unless the same
    /// command went on to commit them. An agent also stashes its own edits and takes them back, so
    /// those files stay its own.
    fn disown_what_git_brought(&mut self) -> Result<()> {
        let (repo, listed) = (self.repo()?, self.memory.work.dirty.take());
        let mut brought = listed.map_or_else(|| repo.dirty_paths(), Ok)?;
        let Work { baseline, edited, last_event, .. } = &mut self.memory.work;
        brought.extend(last_event.iter().flat_map(|moment| repo.paths_committed_after(*moment)));
        brought.retain(|path| !edited.contains(path) && self.top.last_change(path) > *last_event);
        if let Some(baseline) = baseline {
            baseline.disown(&self.top, brought);
        }
        Ok(())
    }

    pub(super) fn on_stop(&mut self) -> Result<News> {
        let work = &self.memory.work;
        let Some(baseline) = work.baseline.as_ref().filter(|_| self.wanted.stop && !work.has_asked)
        else {
            return Ok(News::default());
        };
        let mut news = News { is_own: true, ..News::default() };
        if work.has_written || !baseline.is_unchanged(&self.top, &self.repo()?)? {
            if !is_quick(&self.top) {
                // The turn stays under way, so the next stop looks into it.
                self.needs_an_audit = true;
                self.memory.work.is_under_way = true;
                return Ok(news);
            }
            (news.lines, news.suspects) = with_history(&Codebase::new(&self.top), |history| {
                outdated_since(history, baseline)
            })?;
            news.lines.retain(|line| !self.is_left_to_the_store(&line.path));
            news.suspects.retain(|suspect| !self.is_left_to_the_store(&suspect.path));
        }
        self.memory.work.is_under_way = false;
        Ok(news)
    }

    /// The briefing is generated, and an entry with anchors is asked about when they flag it.
    fn is_left_to_the_store(&self, path: &str) -> bool {
        let Some(store) = self.store else { return false };
        let Some(path) = path.strip_prefix(&store.prefix()) else { return false };
        let has_anchors =
            |bytes: Vec<u8>| !syntax::read(path, &bytes, &store.config).anchors.is_empty();
        path == store.config.briefing.path
            || store.read(path, MAX_ENTRY_BYTES).ok().flatten().is_some_and(has_anchors)
    }
}
