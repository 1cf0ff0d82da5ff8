//! The stale lines of an agent's instructions, and of the documents that it reads.
//!
//! In a small repository each is audited there and then. In a large one only the start can afford
//! that, and other events answer from the report of an audit in the background.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use strata_code::codebase::Codebase;
use strata_code::engine::is_document;
use strata_code::git::Repo;
use strata_code::history::UNCOMMITTED;
use strata_code::workdir::key_of;
use strata_core::agent_hooks::Moment;
use strata_core::error::Result;

use super::Documents;
use super::instructions::Instructions;
use crate::audit::background::{Report, is_quick, is_small};
use crate::audit::for_agents::{StaleLine, stale_lines};
use crate::audit::with_history;

/// By subagent, since each has a conversation of its own. The main agent's name is empty.
pub type Readers = BTreeMap<String, Reader>;

#[derive(Default, Serialize, Deserialize)]
pub struct Reader {
    /// A hash of each finding that is in its conversation.
    told: BTreeSet<u64>,
    unchecked: Option<Unchecked>,
}

/// What it has read, and no audit has answered for yet.
#[derive(Clone, Serialize, Deserialize)]
struct Unchecked {
    instructions: bool,
    documents: BTreeSet<String>,
    last_read: SystemTime,
}

/// The line's number is left out, since an edit above it changes that.
fn key(stale: &StaleLine) -> u64 {
    key_of((&stale.path, &stale.now))
}

impl Documents<'_> {
    pub(super) fn stale_lines(&mut self) -> Result<Vec<StaleLine>> {
        let is_first_event = self.note_what_is_read();
        let unchecked = self.reader().unchecked.clone();
        let Some(unchecked) = unchecked.filter(|_| self.event.moment != Moment::BeforeCompaction)
        else {
            return Ok(Vec::new());
        };
        let instructions =
            unchecked.instructions.then(|| Instructions::of(self.caller.client, &self.top));
        let is_wanted = |path: &str| {
            unchecked.documents.contains(path)
                || instructions.as_ref().is_some_and(|it| it.has(path))
        };
        // An audit that fails is not tried again until something more is read.
        self.reader().unchecked = None;
        let repo = self.repo()?;
        let is_small = is_small(&repo);
        let mut lines = if is_small || is_first_event && is_quick(&self.top) {
            let (lines, dirty) = with_history(&Codebase::new(&self.top), |history| {
                let dirty =
                    || history.edits_in(UNCOMMITTED).iter().map(|it| it.path.into()).collect();
                Ok((stale_lines(history, &is_wanted)?, dirty()))
            })?;
            self.memory.work.dirty = Some(dirty);
            self.needs_an_audit = !is_small && self.wanted.files;
            lines
        } else {
            self.reported_lines(&repo, unchecked.clone(), &is_wanted)?
        };
        let told = &self.reader().told;
        lines.retain(|line| !told.contains(&key(line)));
        Ok(lines)
    }

    pub(super) fn note_told(&mut self, lines: &[StaleLine]) {
        self.reader().told.extend(lines.iter().map(key));
    }

    fn reader(&mut self) -> &mut Reader {
        self.memory.readers.entry(self.event.subagent.clone().unwrap_or_default()).or_default()
    }

    /// Returns whether this is the start of a session.
    fn note_what_is_read(&mut self) -> bool {
        let (mut instructions, mut documents, mut is_start) = (false, Vec::new(), false);
        match &self.event.moment {
            Moment::Start { after_compaction: false } => {
                (instructions, is_start) = (self.wanted.briefing, self.event.subagent.is_none());
            }
            Moment::Start { after_compaction: true } | Moment::BeforeCompaction => {
                self.reader().told.clear();
                instructions = self.wanted.briefing;
            }
            // Another branch has other instructions, and other code.
            Moment::Tool(tool) if tool.changed_the_checkout => instructions = self.wanted.briefing,
            // The paths of most calls need no look at the disk.
            Moment::Tool(tool)
                if self.wanted.files && tool.paths.iter().any(|it| is_document(it)) =>
            {
                documents = self.paths_of(tool);
                documents.retain(|path| is_document(path) && self.top.root.join(path).is_file());
            }
            _ => {}
        }
        if instructions || !documents.is_empty() {
            let earlier = self.reader().unchecked.take();
            self.reader().unchecked = Some(Unchecked {
                instructions: instructions || earlier.as_ref().is_some_and(|it| it.instructions),
                documents: earlier
                    .into_iter()
                    .flat_map(|it| it.documents)
                    .chain(documents)
                    .collect(),
                last_read: SystemTime::now(),
            });
        }
        is_start
    }

    /// Those that nothing can have changed since the report. The rest waits for a newer one.
    fn reported_lines(
        &mut self,
        repo: &Repo,
        unchecked: Unchecked,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<StaleLine>> {
        let Some(report) = Report::read(&self.top) else {
            self.needs_an_audit = true;
            self.reader().unchecked = Some(unchecked);
            return Ok(Vec::new());
        };
        let dirty = self.memory.work.dirty.insert(repo.dirty_paths()?);
        let since = report.since(&self.top, repo, dirty)?;
        let wanted = report.lines.into_iter().filter(|line| is_wanted(&line.path));
        let (unsure, sure): (Vec<_>, Vec<_>) =
            wanted.partition(|line| since.may_have_changed(line));
        let is_answered =
            since.is_nothing() || report.started >= unchecked.last_read && unsure.is_empty();
        if !is_answered {
            self.needs_an_audit = true;
            self.reader().unchecked = Some(unchecked);
        }
        Ok(sure)
    }
}
