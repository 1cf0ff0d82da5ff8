//! One entry as one line. All that the tool vouches for comes before any of the entry's own text.

use super::{Brief, gist};
use crate::corpus::{Ix, Validity};
use crate::model::prose::{count, fence_for, markdown_code, markdown_text, some_of};
use crate::sweep::caution::Caution;
use crate::sweep::correction::Correction;
use crate::sweep::{Cause, breadth_first};

const TITLE_CHARS: usize = 160;
const GIST_CHARS: usize = 170;
const REASON_CHARS: usize = 120;
/// A smaller budget is better spent on more entries than on their bodies.
pub(super) const BUDGET_FOR_BODIES: usize = 2_000;
/// How many entries of a chain of replacements are named on each side of a line's own.
pub(super) const MAX_CHAIN: usize = 8;

/// How much of an entry's body its line gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gist {
    /// A decision record's decision, and the first sentence of a note whose title is only a topic.
    Any,
    /// For a line that is followed by a passage of the body anyway.
    DecisionOnly,
}

impl Brief<'_> {
    pub(super) fn line(&self, ix: Ix, gist: Gist) -> String {
        let (corpus, entry) = (self.corpus, &self.corpus[ix]);
        // The flag comes straight after the status, so that "settled" is never read without it.
        let mut marks = vec![self.status_mark(ix)];
        if self.flags.needs_review(ix) {
            let causes = Cause::summary(self.flags.causes(ix));
            marks.push(format!("NEEDS REVIEW: {}", markdown_text(&causes, 300)));
        }
        if !corpus.rivals(ix).is_empty() {
            let rivals = corpus.rival_names(ix);
            let rivals = some_of(rivals.iter().map(|name| markdown_code(name.as_str())), 2);
            marks.push(format!("CONFLICTS with {rivals}"));
        }
        let mut cautions = self.cautions.of(ix);
        if self.is_committed {
            // These depend on a clone's history and a machine's mounts, and the file must not.
            cautions.retain(|caution| caution.kind.is_same_everywhere());
        }
        if !cautions.is_empty() {
            marks.push(format!("CAUTION: {}", markdown_text(&Caution::summary(&cautions), 200)));
        }
        marks.extend(self.time_marks(ix));
        marks.extend(self.chain_marks(ix));

        let name = markdown_code(corpus.name(ix).as_str());
        let title = markdown_text(self.title(ix), TITLE_CHARS);
        let mut line = format!("- {name} [{}] {title}", marks.join("; "));
        if let Some(gist) = self.gist(ix, gist) {
            line += &format!(" — {}", markdown_text(&gist, GIST_CHARS));
        }
        if let Some(why) = entry.why_buried().filter(|_| corpus.standing(ix).is_dead()) {
            line += &format!(" (why: {})", markdown_text(why, REASON_CHARS));
        }
        line + "\n"
    }

    /// The title, without a label such as "Design note: " that nearly every entry of the store has.
    fn title(&self, ix: Ix) -> &str {
        const SAMPLED: usize = 20;
        let (corpus, title) = (self.corpus, self.corpus[ix].title.as_str());
        let Some((label, rest)) = title.split_once(": ").filter(|_| corpus.len() >= SAMPLED) else {
            return title;
        };
        let sample = corpus.all().step_by(corpus.len() / SAMPLED).take(SAMPLED);
        let has_label = |other: &Ix| corpus[*other].title.split(": ").next() == Some(label);
        if sample.filter(has_label).count() >= SAMPLED * 9 / 10 { rest } else { title }
    }

    /// An episode tells what somebody once said or did. It is no claim, so it is never "settled".
    fn status_mark(&self, ix: Ix) -> String {
        let (entry, standing) = (&self.corpus[ix], self.corpus.standing(ix));
        if !entry.is_episode() {
            return format!("{standing} {}", markdown_text(&entry.kind, 24)).trim_end().to_owned();
        }
        let mut mark =
            if standing.is_live() { "episode".into() } else { format!("{standing} episode") };
        if let Some(day) = entry.valid_from.or(entry.recorded) {
            mark += &format!(" of {day}");
            // A briefing that is committed must not change from one day to the next.
            let days = self.corpus.today().days_since(day);
            if !self.is_committed && days >= 0 {
                mark += &format!(", {}", age(days as usize));
            }
        }
        mark
    }

    /// What a dead entry once said is not repeated, lest it be taken for true.
    fn gist(&self, ix: Ix, wanted: Gist) -> Option<String> {
        let entry = &self.corpus[ix];
        if self.budget < BUDGET_FOR_BODIES || !self.is_true(ix) || entry.is_episode() {
            return None;
        }
        let is_topic = wanted == Gist::Any && gist::is_topic(self.title(ix));
        if !is_topic && !entry.is("decision") {
            return None;
        }
        let body = self.bodies.body_of(ix);
        let mut gist = gist::decision(&body);
        if is_topic && gist.is_none() {
            gist = gist::description(&self.bodies.file_of(ix)).or_else(|| gist::summary(&body));
        }
        gist.filter(|gist| !gist.trim_end_matches('.').eq_ignore_ascii_case(&entry.title))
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

    /// The whole chain of replacements that a replaced entry is part of.
    fn chain_marks(&self, ix: Ix) -> Vec<String> {
        let corpus = self.corpus;
        let named = |entries: &[Ix], most: usize| {
            some_of(entries.iter().map(|ix| markdown_code(corpus.name(*ix).as_str())), most)
        };
        let ends = match corpus.live_ends(ix) {
            [] => corpus.successors(ix),
            ends => ends,
        };
        if ends.is_empty() {
            return Vec::new();
        }
        let mut marks = vec![format!("replaced by {}", named(ends, 2))];
        let mut between = chain(ix, |ix| corpus.successors(ix));
        between.retain(|later| !ends.contains(later));
        if !between.is_empty() {
            marks[0] += &format!(", by way of {}", named(&between, MAX_CHAIN));
        }
        let earlier = chain(ix, |ix| corpus.predecessors(ix));
        if !earlier.is_empty() {
            marks.push(format!("came after {}", named(&earlier, MAX_CHAIN)));
        }
        marks
    }
}

/// The line that stands under an entry which is in doubt.
pub(super) fn correction_line(correction: &Correction) -> String {
    let mut line = format!("  > Now: {}", markdown_text(&correction.to_string(), 500));
    for code in &correction.lines {
        let (fence, space) = (fence_for(code, 1), if code.contains('`') { " " } else { "" });
        line += &format!(" {fence}{space}{code}{space}{fence}");
    }
    line + "\n"
}

/// The entries that `next` leads to from `start`, the nearest first.
pub(super) fn chain<'a>(start: Ix, next: impl Fn(Ix) -> &'a [Ix]) -> Vec<Ix> {
    const MAX_CHAIN: usize = 100;
    let others = breadth_first(start, |ix| next(ix).iter().copied()).skip(1);
    others.take(MAX_CHAIN).map(|reached| reached.entry).collect()
}

fn age(days: usize) -> String {
    match days {
        0 => "today".to_owned(),
        1..60 => format!("{} ago", count(days, "day")),
        60..730 => format!("{} ago", count(days / 30, "month")),
        _ => format!("{} ago", count(days / 365, "year")),
    }
}
