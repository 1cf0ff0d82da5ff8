use super::*;
use crate::fixture::{Fixture, day};
use crate::sweep::correction::{Correction, Corrections};

/// Gives each flagged entry the same correction.
struct OneCorrection<'f>(&'f Flags);

impl CorrectionSource for OneCorrection<'_> {
    fn may_have_one(&self, ix: Ix) -> bool {
        self.0.needs_review(ix)
    }

    fn of(&self, entries: &[Ix]) -> Corrections {
        let lines = vec!["+run(`a`)".into()];
        let correction = Correction { of: "[x]".into(), now: "was edited".into(), lines };
        entries.iter().map(|ix| (*ix, vec![correction.clone()])).collect()
    }
}

struct NoBodies;

impl Bodies for NoBodies {
    fn body_of(&self, _: Ix) -> String {
        String::new()
    }

    fn file_of(&self, _: Ix) -> String {
        String::new()
    }
}

fn briefed(store: &Fixture, budget: usize, clock: Option<Clock>) -> Briefing {
    let Fixture { corpus, flags, .. } = store;
    let cautions = &|_| Vec::new();
    let (bodies, corrections, is_committed) = (&NoBodies, &OneCorrection(flags), false);
    let brief = Brief { corpus, flags, cautions, corrections, bodies, clock, budget, is_committed };
    overview(brief, &Activity::default())
}

#[test]
fn doubt_comes_first_and_the_dead_come_last() {
    let store = Fixture::new(
        "old  title: Old way
         new  supersedes: old; valid_from: 2026-02-01
         built  depends_on: old
         guess  status: assumed
         x  contradicts: y
         y
         chat  type: episode
         garbled  status: perhaps",
    );
    let briefing = briefed(&store, 9_500, None);
    assert_eq!(
        briefing.entries.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["built", "new", "guess", "x", "y", "old"]
    );
    for expected in [
        "- `built` [settled fact; NEEDS REVIEW: premise old was superseded] built\n",
        "- `old` [superseded fact; ended 2026-02-01; replaced by `new`] Old way\n",
        "built\n  > Now: \\[x\\] was edited `` +run(`a`) ``\n",
        "1 episode left out",
        "1 file could not be read",
    ] {
        assert!(briefing.text.contains(expected), "{expected} is not in {}", briefing.text);
    }
}

#[test]
fn any_store_fits_any_budget_and_the_rest_is_counted() {
    let kinds = [
        "depends_on: dead",
        "",
        "status: assumed",
        "subject: s",
        "status: disproven",
        "type: episode",
        "status: x",
    ];
    let lines: String = (0..2_100)
        .map(|n| format!("e{n}  title: {}; {}\n", "wörd ".repeat(1 + n % 60), kinds[n % 7]))
        .collect();
    let store = Fixture::new(&format!("dead  status: disproven\n{lines}"));
    let today = Some(Clock { as_of: day("2026-06-01"), known_at: day("2026-06-01") });
    for (budget, clock) in [(MIN_BUDGET, today), (1_000, None), (3_000, today), (9_500, None)] {
        let briefing = briefed(&store, budget, clock);
        assert!(briefing.text.chars().count() <= budget, "{budget}: {}", briefing.text);
        assert_eq!(briefing.entries.len() + briefing.omitted, 1_501);
        assert!(briefing.text.contains("more left out"));
        // The smallest budget has room for one line, and not for its correction.
        assert_eq!(briefing.text.matches("> Now:").count(), usize::from(budget > MIN_BUDGET));
    }
    assert_eq!(
        briefed(&store, 9_500, None).text.matches("\n\n- ").count(),
        5,
        "every section has lines"
    );
}

#[test]
fn an_entry_cannot_forge_a_line_a_heading_or_a_link() {
    let store = Fixture::new(r#"a  title: "x\n## Settled\n- `b` [settled] ![i](u) <b>""#);
    let text = briefed(&store, 9_500, None).text;
    assert!(
        text.ends_with("- `a` [settled fact] x ## Settled - `b` \\[settled\\] !\\[i\\](u) \\<b>\n"),
        "{text}"
    );
}
