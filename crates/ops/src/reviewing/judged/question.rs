//! What a judge is shown of an entry that is in doubt, and what it answers.

use serde::Deserialize;
use serde_json::{Value, json};
use strata_core::corpus::Ix;
use strata_core::judge::{Answer, Question, Verdict, abridge};
use strata_core::model::prose::{excerpt, some_of};
use strata_core::model::{CauseKind, is_placeholder};
use strata_core::sweep::roots::Roots;

use crate::View;
use crate::reviewing::triage::Diff;

const INSTRUCTIONS: &str = "\
A team keeps claims about its project. Something that a claim rests on has changed: the code that it \
describes, or another claim that is its premise. Decide whether the claim, title and body, is true now.

- `holds`: all that it states is still true. That its code was moved, reformatted, reorganised or \
extended does not make it false. Nor does the end of a premise, if it stands without that premise.
- `false`: something that it states is now untrue, such as a name, a value, a behaviour, or a list \
that it gives as complete. Code that was deleted with nothing to do its job makes a claim about it false.
- `unsure`: the answer turns on something that you are not shown.

A wrong `holds` does the most harm, so check each statement against what is so now. In a diff, lines \
with `-` are gone and lines with `+` are new. Take a premise that has not ended as true.";

/// The most bytes of one claim or premise, of one diff, and of all that is shown of an entry.
const MAX_CLAIM: usize = 8_000;
const MAX_DIFF: usize = 12_000;
const MAX_QUESTION: usize = 32_000;

#[derive(Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub why: String,
    /// The words of the successor to a false claim.
    pub title: Option<String>,
    pub body: Option<String>,
}

impl Answer for Ruling {
    const REQUEST: &str = "Give `why` in one or two sentences that name the evidence, and then the \
        `verdict`. For a false claim, give the `title` of the claim that should take its place, in one \
        line that says what is true now, and its `body`. Otherwise, or if nothing takes its place, leave \
        those two empty.";

    fn keys() -> Value {
        let text = json!({"type": "string"});
        json!({"why": text, "verdict": Verdict::schema(), "title": text, "body": text})
    }

    fn is_complete(&self) -> bool {
        !self.why.trim().is_empty() && !is_placeholder(&self.why)
    }
}

/// An entry that is put to the judge.
pub struct Case {
    pub entry: Ix,
    pub question: Question,
    /// Whether the question has all that a verdict would cover.
    pub is_whole: bool,
    /// The short hash of a commit that brought the change.
    pub commit: Option<String>,
    claim: String,
}

impl Case {
    pub fn new(view: &View, roots: &Roots, entry: Ix, diffs: &[Diff]) -> Self {
        let claim = view.wording(entry);
        let commit = diffs.iter().find_map(|diff| Some(diff.commit.as_ref()?.short_hash().into()));
        let question = Question::new(INSTRUCTIONS);
        let mut case = Self { entry, question, is_whole: true, commit, claim: claim.clone() };
        case.show("The claim", &claim, MAX_CLAIM);
        case.show_premises(view, roots);
        diffs.iter().for_each(|diff| case.show_change(diff));
        case.show_code(view);
        case
    }

    fn show_code(&mut self, view: &View) {
        // A verdict also anchors the helpers that some of the code has moved into.
        let helpers = view.helper_anchors(self.entry);
        for helper in view.quote_anchors(&helpers) {
            self.show("A helper that now has some of that code", &helper, MAX_DIFF);
        }
        for code in view.code_today(self.entry) {
            if let Some(text) = code.text {
                let text = format!("{}\n{text}", code.anchor);
                self.show_if_there_is_room("Code that it describes, as it is now", &text);
            }
        }
        // Whoever buries a premise may give no successor, and then only its code says what is so now.
        let is_dead = |ix: &Ix| view.corpus.is_own(*ix) && view.corpus.standing(*ix).is_dead();
        let dead_premises = view.corpus.premises(self.entry).filter(is_dead);
        let mut places: Vec<String> = dead_premises.flat_map(|ix| view.places_today(ix)).collect();
        for code in view.quote_anchors(&places) {
            self.show_if_there_is_room("The code of a premise that has ended, as it is now", &code);
        }

        places.extend(view.places_today(self.entry));
        let mut callees = view.callee_anchors(self.entry, &places);
        callees.retain(|callee| !helpers.contains(callee));
        for callee in view.quote_anchors(&callees) {
            self.show_if_there_is_room("A function that this code seems to call", &callee);
        }
    }

    /// The causes of its flag, however far upstream they began, and each premise among them.
    fn show_premises(&mut self, view: &View, roots: &Roots) {
        let (corpus, causes) = (&view.corpus, view.flags.causes(self.entry));
        let roots = roots.of(self.entry);
        // Doubt is told by its roots, which stay the same while the premises in between are judged.
        let own = causes.iter().filter(|cause| !cause.kind.is_doubt());
        let mut reasons: Vec<String> = own.map(ToString::to_string).collect();
        reasons.extend(roots.iter().map(|root| root.kind.clause(&some_of(&root.premise, 1))));
        if !reasons.is_empty() {
            self.show("Why it is in doubt", &reasons.join("\n"), MAX_CLAIM);
        }

        let mut premises: Vec<Ix> = causes.iter().filter_map(|cause| cause.entry).collect();
        if !roots.is_empty() {
            premises.extend(corpus.premises(self.entry));
        }
        premises.extend(
            roots.iter().filter_map(|it| corpus.resolve(self.entry, it.premise.as_ref()?).ok()),
        );
        let mut premises = view.by_id(premises);
        premises.dedup();
        for premise in premises {
            let is_direct = corpus.premises(self.entry).any(|it| it == premise);
            let label = if is_direct { "A premise" } else { "A premise of one of its premises" };
            let mut text = described(view, premise);
            text.extend(view.why_dead(premise).map(|why| format!("\n\nIt ended because: {why}")));
            self.show(label, &text, MAX_CLAIM);
            for successor in corpus.live_ends(premise).iter().filter(|it| **it != premise) {
                self.show("What replaced that premise", &described(view, *successor), MAX_CLAIM);
            }
        }
        // No text can show that a date has been seen to, or that a burial was a mistake.
        let is_for_a_person = |kind| matches!(kind, CauseKind::Overdue | CauseKind::Revived);
        self.is_whole &= !causes.iter().any(|cause| is_for_a_person(cause.kind));
    }

    fn show_change(&mut self, diff: &Diff) {
        let mut heading = format!("{} {}", diff.of, diff.change.phrase());
        if let Some(place) = diff.now_at.as_ref().filter(|place| **place != diff.of) {
            heading += &format!(", and is now at {place}");
        }
        if let Some(commit) = &diff.commit {
            heading +=
                &format!("\nThe first commit to change it: {}", excerpt(&commit.subject, 200));
        }
        let text = diff.diff.as_deref().unwrap_or("(what it said before is in no commit)");
        self.show("A change", &format!("{heading}\n{text}"), MAX_DIFF);
        if let Some(code) = &diff.replaced_by {
            let label = match diff.diff {
                Some(_) => "The code that seems to have taken its place",
                None => "What it says now",
            };
            self.show(label, &format!("{}\n{}", code.at, code.text), MAX_DIFF);
        }
        self.is_whole &= !diff.is_withheld();
    }

    /// For what only helps to read the rest, so that a verdict stands without it.
    fn show_if_there_is_room(&mut self, label: &str, text: &str) {
        if self.question.bytes() + text.len() <= MAX_QUESTION {
            self.question.show(label, text);
        }
    }

    fn show(&mut self, label: &str, text: &str, most: usize) {
        let room = most.min(MAX_QUESTION.saturating_sub(self.question.bytes()));
        self.is_whole &= text.len() <= room;
        if room > 0 {
            self.question.show(label, &abridge(text, &self.claim, room));
        }
    }
}

fn described(view: &View, ix: Ix) -> String {
    format!("{} [{}]\n{}", view.corpus.name(ix), view.corpus.standing(ix), view.wording(ix))
}
