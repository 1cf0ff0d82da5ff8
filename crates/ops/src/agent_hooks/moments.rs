//! What is said at each moment of a session.

use strata_core::agent_hooks::{Moment, ToolUse};
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::prose::count;
use strata_core::search::bearing_on;
use strata_core::sweep::CauseKind;

use super::Hook;
use crate::View;
use crate::proposals::inbox;
use crate::querying::search::{Searcher, cached_index};

const MAX_FOR_A_PROMPT: usize = 3;
const MAX_FOR_A_FILE: usize = 8;
const VERDICTS: &str =
    "`still_holds`, `amend`, `supersede` or `disprove` (`strata review` gives each as a command)";

impl Hook<'_> {
    pub(super) fn respond(&mut self) -> Result<()> {
        let listener = self.listener();
        match &self.event.moment {
            Moment::Start { after_compaction } => {
                let view = self.view()?;
                if *after_compaction {
                    self.memory.note_compaction(&listener);
                } else if listener.is_empty() {
                    self.memory.look_at_flags(&view.corpus, &view.flags);
                }
                self.send_briefing(&view)
            }
            Moment::BeforeCompaction => {
                self.memory.note_compaction(&listener);
                self.memory.is_briefing_due |= listener.is_empty();
                Ok(())
            }
            Moment::Prompt(prompt) => self.on_prompt(prompt),
            Moment::Tool(tool) => self.on_tool(tool),
            Moment::Stop { may_go_on: true } if listener.is_empty() => self.on_stop(),
            Moment::Stop { .. } | Moment::Other => Ok(()),
        }
    }

    fn view(&self) -> Result<View> {
        Ok(self.context.view()?.in_a_hurry())
    }

    fn on_prompt(&mut self, prompt: &str) -> Result<()> {
        let wants_entries = self.context.project.config.agents.hooks.prompts && !prompt.is_empty();
        let (view, cached) = self
            .context
            .view_and(|| wants_entries.then(|| cached_index(self.context)).flatten())?;
        let view = view.in_a_hurry();
        if self.event.subagent.is_none() {
            // What was flagged between two turns is the user's doing, or a teammate's.
            self.memory.look_at_flags(&view.corpus, &view.flags);
        }
        if wants_entries {
            let searcher = Searcher::with(self.context, &view, cached);
            let entries =
                self.for_the_prompt(&view, bearing_on(&view.corpus, &searcher.index, prompt));
            self.send(
                &view,
                "The project's memory has something that bears on this prompt.",
                &entries,
            );
        }
        self.send_briefing_if_due(&view)
    }

    /// The best few that are news to the agent, dead ends first.
    fn for_the_prompt(&self, view: &View, bearing: Vec<(Ix, f32)>) -> Vec<(Ix, f32)> {
        let (corpus, mut chosen) = (&view.corpus, Vec::<(Ix, f32)>::new());
        for (entry, evidence) in bearing {
            // A match on an old wording is a match on what replaced it.
            let successors = if corpus.has_ended(entry) { corpus.live_ends(entry) } else { &[] };
            let itself = [entry];
            for entry in if successors.is_empty() { &itself } else { successors } {
                if chosen.iter().all(|(other, _)| other != entry) {
                    chosen.push((*entry, evidence));
                }
            }
            if chosen.len() >= 2 * MAX_FOR_A_PROMPT {
                break;
            }
        }
        chosen.sort_by_key(|(entry, _)| !view.corpus.is_known_dead_end(*entry));
        // Lesser matches do not take the place of those that were sent before.
        chosen.truncate(MAX_FOR_A_PROMPT);
        chosen.retain(|(entry, _)| {
            !self.memory.was_ever_sent(&self.listener(), &corpus.name(*entry))
        });
        chosen
    }

    fn on_tool(&mut self, tool: &ToolUse) -> Result<()> {
        let wanted = &self.context.project.config.agents.hooks;
        let paths = self.project_paths(tool);
        let looks_at_flags = tool.may_have_written && (wanted.edits || wanted.stop);
        if !looks_at_flags && (!wanted.files || paths.is_empty()) && !self.memory.is_briefing_due {
            return Ok(());
        }
        let view = self.view()?;
        let mut anchored = if paths.is_empty() { Vec::new() } else { view.anchored_at(&paths) };
        if looks_at_flags {
            let raised = self.raised_by(tool, &view, &anchored);
            if wanted.edits {
                let heading = format!(
                    "Your last change has put {} in doubt. While you still know why, check each, and {}.",
                    count(raised.len(), "entry"),
                    self.how_to_judge()
                );
                self.send_some(&view, &heading, raised);
            }
        }
        if wanted.files {
            let View { corpus, flags, .. } = &view;
            let listener = self.listener();
            anchored.retain(|entry| {
                !corpus.has_ended(*entry)
                    && !self.memory.has_in_mind(&listener, corpus, flags, *entry)
            });
            anchored.sort_by_key(|entry| {
                (!flags.needs_review(*entry), !view.corpus.is_known_dead_end(*entry))
            });
            self.send_some(&view, "The project's memory has claims about this code.", anchored);
        }
        self.send_briefing_if_due(&view)
    }

    /// The project's files among the paths of a tool call.
    fn project_paths(&self, tool: &ToolUse) -> Vec<String> {
        let project = &self.context.project;
        let mut paths = Vec::new();
        for typed in &tool.paths {
            let path = self.folder.join(typed);
            // A folder would bring every claim below it. An editing tool may have deleted its file.
            if path.is_file() || !tool.is_shell && !path.exists() {
                let path = std::path::absolute(&path).unwrap_or(path);
                paths.extend(project.path_of(&project.root, &path).ok());
            }
        }
        paths
    }

    /// The entries that this tool call has put in doubt. `anchored` are those in the files that it names.
    fn raised_by(&mut self, tool: &ToolUse, view: &View, anchored: &[Ix]) -> Vec<Ix> {
        let has_changed_code = |entry: &&Ix| {
            view.flags.causes(**entry).iter().any(|cause| cause.kind == CauseKind::Code)
        };
        let raised = match self.memory.look_at_flags(&view.corpus, &view.flags) {
            _ if tool.changed_the_checkout => Vec::new(),
            Some(newly_flagged) => view.by_id(newly_flagged),
            // With no earlier look, all that can be laid to an edit is in its own files.
            None if tool.is_shell => Vec::new(),
            None => anchored.iter().filter(has_changed_code).copied().collect(),
        };
        self.memory.raised.extend(view.corpus.names(raised.iter().copied()));
        raised
    }

    fn on_stop(&mut self) -> Result<()> {
        if !self.context.project.config.agents.hooks.stop || self.memory.has_asked {
            return Ok(());
        }
        let view = self.view()?;
        let View { corpus, flags, .. } = &view;
        let newly_flagged = self.memory.look_at_flags(corpus, flags).unwrap_or_default();
        self.memory.raised.extend(corpus.names(newly_flagged));
        let mut open: Vec<Ix> = self.memory.raised.iter().flat_map(|id| corpus.find(id)).collect();
        open.retain(|entry| flags.needs_review(*entry));
        if !open.is_empty() && !self.context.inbox_ids().is_empty() {
            // The agent has done its part for those whose judgment waits in the inbox.
            for proposal in inbox::list(self.context)?.proposals {
                let judged = proposal.write.judgment().and_then(|(id, _)| corpus.lookup(id).ok());
                open.retain(|entry| Some(*entry) != judged);
            }
        }
        if open.is_empty() {
            return Ok(());
        }
        self.memory.has_asked = true;
        let heading = format!(
            "Before you finish: this session has put {} in doubt. Check each against what you changed, \
             and {}. Then, if you learned something that a later session should know, file it with \
             `remember`. You will not be asked again.",
            count(open.len(), "entry"),
            self.how_to_judge()
        );
        self.send_some(&view, &heading, open);
        Ok(())
    }

    fn how_to_judge(&self) -> String {
        if self.context.project.config.agents.clear_flags {
            format!("judge it with {VERDICTS}")
        } else {
            "tell the user what you found, since this store leaves judging to people".into()
        }
    }

    /// Sends the first few of a list, and says how many more there are.
    fn send_some(&mut self, view: &View, heading: &str, entries: Vec<Ix>) {
        let first: Vec<_> =
            entries.iter().take(MAX_FOR_A_FILE).map(|entry| (*entry, 1.0)).collect();
        let sent = self.send(view, heading, &first);
        if sent > 0 && sent < entries.len() {
            self.text += &format!(
                "{} more: `strata review` lists what is in doubt, and `strata brief --for PATH` what \
                 is known of a file.\n",
                entries.len() - sent
            );
        }
    }
}
