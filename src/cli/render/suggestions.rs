//! Suggestions as text, for `suggest` and for the commands that volunteer them.

use strata_core::model::prose::count;
use strata_ops::editing::answer::Answered;
use strata_ops::suggesting::{AnchorSuggestion, PossiblyAffected, Suggestion, Suggestions};

use super::terminal::{BOLD, COMMAND, DIM, DOUBT, GOOD, PLAIN, Printout};

/// Of a list that nobody asked for. JSON always has everything.
const MAX_VOLUNTEERED: usize = 5;
const MAX_ANSWERS_SHOWN: usize = 20;

pub fn render(page: &mut Printout, suggestions: &Suggestions) {
    if suggestions.is_empty() {
        page.put(GOOD, "Nothing to suggest.").put(DIM, " `--limit N` also shows what is unlikely.");
    } else {
        render_lists(page, suggestions);
        page.put(DIM, "To turn one down, write `--dismiss` in place of `--accept`.");
    }
    page.end();
}

fn render_lists(page: &mut Printout, suggestions: &Suggestions) {
    let Suggestions { premises, replacements, anchors, .. } = suggestions;
    let lists = [("Likely premises", premises), ("Likely replacements", replacements)];
    for (heading, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        page.put(BOLD, heading).end();
        for suggestion in list {
            page.suggestion(suggestion).end();
        }
    }
    if !anchors.is_empty() {
        page.put(BOLD, "Likely anchors").end();
    }
    for anchor in anchors {
        page.suggested_anchor(anchor).end();
    }
}

pub fn render_answered(page: &mut Printout, answered: &Answered) {
    for (verb, pairs) in [("Accepted", &answered.accepted), ("Dismissed", &answered.dismissed)] {
        for pair in pairs.iter().take(MAX_ANSWERS_SHOWN) {
            let (id, other) = pair.sides();
            page.put(PLAIN, format!("{verb}: ")).put(BOLD, id);
            page.put(PLAIN, format!(" {} ", pair.relation().verb())).put(BOLD, other).end();
        }
        if pairs.len() > MAX_ANSWERS_SHOWN {
            page.line(format!("{verb} {} more.", pairs.len() - MAX_ANSWERS_SHOWN));
        }
    }
    if answered.accepted.is_empty() && answered.dismissed.is_empty() {
        page.line("There was no such suggestion to answer.");
    }
    page.possibly_affected(&answered.possibly_affected);
}

impl Printout {
    pub fn suggestion(&mut self, suggestion: &Suggestion) -> &mut Self {
        let verb = suggestion.pair.relation().verb();
        self.put(DIM, format!("  {:<9.2}", suggestion.score)).flagged_claim(&suggestion.entry);
        self.put(DIM, format!("  {verb} ")).flagged_claim(&suggestion.other);
        self.put(DIM, "  evidence ").line(&suggestion.evidence);
        if let Some(opinion) = &suggestion.judge {
            let (style, verdict) =
                if opinion.agrees { (GOOD, "agrees") } else { (DOUBT, "disagrees") };
            self.put(DIM, "  judge    ").put(style, verdict);
            self.line(opinion.why.as_ref().map(|why| format!(": {why}")).unwrap_or_default());
        }
        for (signal, weighed) in suggestion.signals.iter().flatten() {
            self.put(DIM, format!("    {:+.2} {signal:?}", weighed.value * weighed.weight)).end();
        }
        self.put(DIM, "  accept   ").put(COMMAND, &suggestion.accept).end()
    }

    pub fn suggested_anchor(&mut self, suggestion: &AnchorSuggestion) -> &mut Self {
        let AnchorSuggestion { offer, entry, accept, .. } = suggestion;
        self.put(DIM, format!("  {:<9.2}", offer.score)).flagged_claim(entry);
        self.put(DIM, "  anchor   ").put(BOLD, &offer.anchor).end();
        self.put(DIM, "  evidence ").line(&offer.evidence);
        self.put(DIM, "  accept   ").put(COMMAND, accept).end()
    }

    /// What `adopt` ends with.
    pub fn first_steps(&mut self, suggestions: &Suggestions) {
        if !suggestions.is_empty() {
            self.end().line("A note is flagged when its premises or its code change.").end();
            render_lists(self, suggestions);
            self.put(COMMAND, "`strata suggest -i`").line(" takes you through these and more.");
        }
    }

    /// The first few suggestions that a command makes unasked.
    pub fn volunteered(&mut self, suggestions: &Suggestions) {
        let all: Vec<_> = suggestions.premises.iter().chain(&suggestions.replacements).collect();
        if !all.is_empty() {
            self.put(BOLD, format!("{} on what was filed:", count(all.len(), "suggestion"))).end();
        }
        for suggestion in all.iter().take(MAX_VOLUNTEERED) {
            self.suggestion(suggestion);
        }
        if all.len() > MAX_VOLUNTEERED {
            self.put(DIM, "`strata suggest` shows more.").end();
        }
    }

    pub fn possibly_affected(&mut self, affected: &[PossiblyAffected]) {
        if affected.is_empty() {
            return;
        }
        let entries = count(affected.len(), "entry");
        self.put(DOUBT, format!("{entries} may rest on it without saying so:")).end();
        for entry in affected.iter().take(MAX_VOLUNTEERED) {
            self.put(PLAIN, "  ").flagged_claim(&entry.claim);
            self.line(format!("    {}", entry.evidence));
            self.put(COMMAND, format!("    {}", entry.accept)).put(DIM, "  # or --dismiss").end();
        }
        if affected.len() > MAX_VOLUNTEERED {
            let more = affected.len() - MAX_VOLUNTEERED;
            self.put(
                DIM,
                format!("  and {more} more: `strata impact ID --format json` gives them all"),
            );
            self.end();
        }
    }
}
