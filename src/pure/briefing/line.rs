//! One entry as one line. All that the tool vouches for comes before any of the entry's own text.

use super::Brief;
use crate::pure::corpus::Ix;
use crate::pure::model::Standing;
use crate::pure::model::prose::{markdown_code, markdown_text, some_of};
use crate::pure::sweep::Cause;

const TITLE_CHARS: usize = 160;
const REASON_CHARS: usize = 120;

impl Brief<'_> {
    pub(super) fn line(&self, ix: Ix) -> String {
        let (corpus, entry) = (self.corpus, &self.corpus[ix]);
        let (standing, dating) = (corpus.standing(ix), corpus.dating(ix));
        let named = |entries: &[Ix]| {
            some_of(entries.iter().map(|ix| markdown_code(corpus.name(*ix).as_str())), 2)
        };

        let mut marks =
            vec![format!("{standing} {}", markdown_text(&entry.kind, 24)).trim_end().to_owned()];
        if self.clock.is_some() && self.is_true(ix) && standing.is_dead() {
            marks.push("held on that day".into());
        } else if let Some(end) = dating.valid_to.filter(|_| standing != Standing::Disproven) {
            marks.push(format!(
                "{} {end}",
                if corpus.has_ended(ix) { "ended" } else { "current until" }
            ));
        }
        if let Some(start) = dating.valid_from.filter(|start| *start > corpus.today()) {
            marks.push(format!("not true until {start}"));
        }
        let successors = [corpus.live_ends(ix), corpus.successors(ix)]
            .into_iter()
            .find(|entries| !entries.is_empty());
        marks.extend(successors.map(|entries| format!("replaced by {}", named(entries))));
        if !corpus.rivals(ix).is_empty() {
            marks.push(format!("CONFLICTS with {}", named(corpus.rivals(ix))));
        }
        if self.flags.needs_review(ix) {
            marks.push(format!(
                "NEEDS REVIEW: {}",
                markdown_text(&Cause::summary(self.flags.causes(ix)), 300)
            ));
        }

        let why = entry.why_buried().filter(|_| standing.is_dead());
        let why = why
            .map(|why| format!(" (why: {})", markdown_text(why, REASON_CHARS)))
            .unwrap_or_default();
        format!(
            "- {} [{}] {}{why}\n",
            markdown_code(corpus.name(ix).as_str()),
            marks.join("; "),
            markdown_text(&entry.title, TITLE_CHARS)
        )
    }
}
