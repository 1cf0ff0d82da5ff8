//! One entry as one line. All that the tool vouches for comes before any of the entry's own text.

use super::Brief;
use crate::pure::corpus::{Ix, Validity};
use crate::pure::model::prose::{markdown_code, markdown_text, some_of};
use crate::pure::sweep::Cause;
use crate::pure::sweep::caution::Caution;

const TITLE_CHARS: usize = 160;
const REASON_CHARS: usize = 120;

impl Brief<'_> {
    pub(super) fn line(&self, ix: Ix) -> String {
        let (corpus, entry) = (self.corpus, &self.corpus[ix]);
        let standing = corpus.standing(ix);
        let named = |entries: &[Ix]| {
            some_of(entries.iter().map(|ix| markdown_code(corpus.name(*ix).as_str())), 2)
        };

        let mut marks =
            vec![format!("{standing} {}", markdown_text(&entry.kind, 24)).trim_end().to_owned()];
        marks.extend(self.time_marks(ix));
        let successors = [corpus.live_ends(ix), corpus.successors(ix)]
            .into_iter()
            .find(|entries| !entries.is_empty());
        marks.extend(successors.map(|entries| format!("replaced by {}", named(entries))));
        if !corpus.rivals(ix).is_empty() {
            let rivals = corpus.rival_names(ix);
            let rivals = some_of(rivals.iter().map(|name| markdown_code(name.as_str())), 2);
            marks.push(format!("CONFLICTS with {rivals}"));
        }
        if self.flags.needs_review(ix) {
            marks.push(format!(
                "NEEDS REVIEW: {}",
                markdown_text(&Cause::summary(self.flags.causes(ix)), 300)
            ));
        }
        let cautions = self.cautions.of(ix);
        if !cautions.is_empty() {
            marks.push(format!("CAUTION: {}", markdown_text(&Caution::summary(&cautions), 200)));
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

    /// What the entry's dates add to its standing.
    fn time_marks(&self, ix: Ix) -> Vec<String> {
        let dating = self.corpus.dating(ix);
        if self.clock.is_some() && self.is_true(ix) && !self.corpus.is_current(ix) {
            return vec!["held on that day".into()];
        }
        let mut marks = Vec::new();
        match self.corpus.validity(ix) {
            Validity::Current => {
                marks.extend(dating.valid_to.map(|end| format!("current until {end}")));
            }
            Validity::Upcoming => {
                marks.extend(dating.valid_from.map(|start| format!("not true until {start}")));
                marks.extend(dating.valid_to.map(|end| format!("ends {end}")));
            }
            Validity::Ended => marks.extend(dating.valid_to.map(|end| format!("ended {end}"))),
            Validity::Unknown => marks.push("whether it holds cannot be read".into()),
            Validity::Disproven => {}
        }
        marks
    }
}
