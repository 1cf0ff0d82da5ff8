//! Putting entries and the briefing into the note, within what the client will take.

use serde_json::{Value, json};
use strata_core::agent_hooks::note::{self, ENTRIES_ARE_DATA};
use strata_core::briefing::MIN_BUDGET;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::prose::{count, excerpt, some_of};
use strata_core::sweep::Cause;
use strata_core::sweep::correction::{Correction, CorrectionSource};

use super::Hook;
use crate::View;
use crate::querying::brief::{Request, brief};
use crate::reviewing::triage::{Corrector, Sources};

/// Room that is kept for a note's marks and its closing lines.
const RESERVED_BYTES: usize = 300;
const BODY_CHARS: usize = 400;
/// What is left out of an entry that alone would overfill the note, in this order.
const SPARE_KEYS: [&str; 7] =
    ["text", "source", "anchors", "cautions", "conflicts_with", "corrections", "title"];

impl Hook<'_> {
    /// Adds entries, each with how well it matched, under a heading. Returns how many had room.
    pub(super) fn send(&mut self, view: &View, heading: &str, entries: &[(Ix, f32)]) -> usize {
        let warning = if self.text.is_empty() { ENTRIES_ARE_DATA } else { "" };
        let mut section = format!("{}\n", format!("{heading} {warning}").trim_end());
        let mut sent = 0;
        let mut corrections = Corrector { view, sources: Sources::WhatIsAtHand }
            .of(&Vec::from_iter(entries.iter().map(|(entry, _)| *entry)));
        for (entry, _) in entries {
            let room = self.room.saturating_sub(self.text.len() + section.len() + RESERVED_BYTES);
            let mut fields = as_json(view, *entry, corrections.remove(entry).unwrap_or_default());
            for key in SPARE_KEYS.iter().filter(|_| sent == 0 && self.text.is_empty()) {
                if note::quoted(&fields).len() >= room {
                    fields.as_object_mut().map(|fields| fields.shift_remove(*key));
                }
            }
            let line = note::quoted(&fields) + "\n";
            if line.len() > room {
                break;
            }
            section += &line;
            sent += 1;
            self.memory.note_sent(&self.listener(), &view.corpus, &view.flags, *entry);
        }
        if sent > 0 {
            self.text += &section;
            self.note_rows(view, &entries[..sent]);
        }
        sent
    }

    pub(super) fn send_briefing_if_due(&mut self, view: &View) -> Result<()> {
        // Where entries have filled half the note, the briefing waits for the next event.
        let has_room = self.text.len() < self.room / 2;
        if self.memory.is_briefing_due && self.event.subagent.is_none() && has_room {
            self.send_briefing(view)?;
        }
        Ok(())
    }

    pub(super) fn send_briefing(&mut self, view: &View) -> Result<()> {
        let mut closing = String::new();
        if self.event.subagent.is_none() {
            self.memory.is_briefing_due = false;
            closing += &self.about_the_attempt();
        }
        if !view.config.agents.hooks.briefing {
            self.text += closing.trim_start();
            return Ok(());
        }
        let waiting = self.context.inbox_ids().len();
        if waiting > 0 && self.event.subagent.is_none() {
            let waiting = count(waiting, "proposal");
            closing +=
                &format!("\n`strata inbox` has {waiting} for a person to decide. Tell the user.\n");
        }
        // The budget is in characters and the limit in bytes, so other scripts may need a second try.
        let mut budget = view.config.briefing.budget.clamp(MIN_BUDGET, self.room);
        let briefing = loop {
            let sources = Sources::WhatIsAtHand;
            let request = Request { budget: Some(budget), sources, ..Request::default() };
            let briefing = brief(self.context, view, &request)?;
            let bytes = note::enclose(&format!("{}{}{closing}", self.text, briefing.text)).len();
            if bytes <= self.room || budget == MIN_BUDGET {
                break briefing;
            }
            let used = briefing.text.chars().count().min(budget);
            budget = (used * (self.room - RESERVED_BYTES) / bytes).max(MIN_BUDGET);
        };
        self.text += &format!("{}{closing}", briefing.text);
        // The briefing is for no task, so none of its entries matched one.
        let shown = briefing.entries.iter().flat_map(|id| view.corpus.find(id));
        self.note_rows(view, &shown.map(|entry| (entry, 0.0)).collect::<Vec<_>>());
        Ok(())
    }
}

/// What Strata vouches for comes first, and the entry's own words last. Empty keys are left out.
fn as_json(view: &View, entry: Ix, corrections: Vec<Correction>) -> Value {
    let summary = view.summary(entry);
    let mut fields = json!({
        "ref": excerpt(summary.name.as_str(), 200),
        "type": summary.kind.map(|kind| excerpt(&kind, 40)),
        "status": summary.standing,
        "current": summary.current,
        "caveat": summary.validity.caveat(),
        "valid_to": summary.valid_to,
        "needs_review": Cause::summary(&summary.because),
        "cautions": some_of(&summary.cautions, 3),
        "replaced_by": some_of(&summary.superseded_by, 3),
        "conflicts_with": some_of(&summary.conflicts_with, 3),
        "anchors": some_of(&view.corpus[entry].anchors, 3),
        "corrections": Some(corrections).filter(|all| !all.is_empty()),
        "title": excerpt(&summary.title, 300),
        "why_buried": summary.why_buried.map(|why| excerpt(&why, 200)),
        "text": excerpt(&view.body(entry), BODY_CHARS),
        "source": excerpt(&summary.source.join("; "), 120),
    });
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != "");
    }
    fields
}
