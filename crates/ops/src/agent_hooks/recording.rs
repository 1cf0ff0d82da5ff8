//! A session as an attempt in the ledger, for projects that opt in.

use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, SystemTime};

use strata_code::workdir::canonical;
use strata_core::agent_files::Agent;
use strata_core::agent_hooks::{Moment, transcript};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::CommandLine;

use super::Hook;
use crate::View;
use crate::ledger::attempt::{new_id, retrievals};
use crate::ledger::session::{record_end, record_rows};
use crate::store::Disclosure;
use crate::store::sessions::read_transcript;

const MAX_WAIT: Duration = Duration::from_millis(500);

impl Hook<'_> {
    pub(super) fn name_the_attempt(&mut self) {
        if self.context.project.config.ledger.sessions {
            self.memory.attempt.get_or_insert_with(|| new_id(self.context.today));
        } else {
            self.memory.attempt = None;
        }
    }

    /// What the agent must know to be the judge of its own session.
    pub(super) fn about_the_attempt(&self) -> String {
        let Some(attempt) = &self.memory.attempt else { return String::new() };
        let command = CommandLine::strata("attempt judge").operand(attempt);
        format!(
            "\nThis session is recorded as the attempt {attempt}. When the work is done, say which \
             entries you acted on, if any: call `judge_attempt`, or run `{command} --followed IDS`.\n"
        )
    }

    pub(super) fn note_rows(&mut self, view: &View, shown: &[(Ix, f32)]) {
        if self.memory.attempt.is_some() {
            self.memory.unrecorded.extend(retrievals(view, shown));
        }
    }

    /// Writes to the ledger what this event added. A session in which nothing is asked leaves no file.
    pub(super) fn record(&mut self) -> Result<()> {
        let Some(attempt) = self.memory.attempt.clone() else { return Ok(()) };
        let unnamed = format!("A session of {}", self.client.name());
        let (task, is_stop) = match &self.event.moment {
            Moment::Start { .. } | Moment::BeforeCompaction => return Ok(()),
            Moment::Prompt(prompt) if !prompt.is_empty() => (prompt, false),
            Moment::Stop { .. } => (&unnamed, self.event.subagent.is_none()),
            _ => (&unnamed, false),
        };
        // At a stop this also starts the attempt anew if a change of branch has taken its file away.
        if !self.memory.is_attempt_started || !self.memory.unrecorded.is_empty() || is_stop {
            record_rows(self.context, &attempt, task, &self.memory.unrecorded)?;
            self.memory.is_attempt_started = true;
            self.memory.unrecorded.clear();
        }
        if is_stop { record_end(self.context, &attempt, &self.trace()?) } else { Ok(()) }
    }

    /// Empty where the client keeps no transcript.
    fn trace(&self) -> Result<String> {
        let Some(path) = self.event.transcript.as_ref().filter(|path| !path.is_empty()) else {
            return Ok(String::new());
        };
        let path = self.folder.join(path);
        if self.client == Agent::Copilot {
            wait_for_a_write(&path);
        }
        let disclosure = Disclosure::local(&self.context.project);
        let folder = canonical(&self.folder).unwrap_or_else(|_| self.folder.clone());
        let is_ignored = |path: &str| disclosure.is_ignored(&folder.join(path));
        match read_transcript(&path) {
            Ok(text) => Ok(transcript::trace(&text, &is_ignored)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(String::new()),
            Err(cause) => Err(Error::io("read", &path, cause)),
        }
    }
}

/// Copilot saves its transcript a moment after each event, so at a stop the last ones are not there yet.
fn wait_for_a_write(transcript: &Path) {
    let started = SystemTime::now();
    let is_written =
        || transcript.metadata().and_then(|it| it.modified()).is_ok_and(|at| at >= started);
    while !is_written() && started.elapsed().is_ok_and(|waited| waited < MAX_WAIT) {
        std::thread::sleep(Duration::from_millis(10));
    }
}
