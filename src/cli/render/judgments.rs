//! A judge's verdicts on the queue, and what became of each.

use strata_core::judge::Verdict;
use strata_core::model::prose::count;
use strata_ops::reviewing::judged::Judgments;

use super::terminal::{BAD, BOLD, COMMAND, DIM, DOUBT, GOOD, PLAIN, Printout};

pub fn render(page: &mut Printout, judgments: &Judgments) {
    let Judgments { judge, judged, notes, dry_run, .. } = judgments;
    if judged.is_empty() {
        page.put(GOOD, "Nothing needs review.").end();
        return;
    }
    for one in judged {
        match one.verdict {
            Verdict::Holds => page.put(GOOD, "holds   "),
            Verdict::False => page.put(BAD, "false   "),
            Verdict::Unsure => page.put(DOUBT, "unsure  "),
        };
        page.put(BOLD, &one.id).put(PLAIN, " ").line(&one.title);
        page.put(PLAIN, "        ").line(&one.why);
        if let Some(successor) = &one.successor {
            page.put(DIM, "        now: ").line(&successor.title);
        }
        if let Some(proposal) = &one.proposal {
            page.put(PLAIN, "        ")
                .put(COMMAND, format!("strata inbox accept {proposal}"))
                .end();
        }
    }
    page.end().notes(notes);
    let logged = judged.iter().filter(|one| one.applied).count();
    let waiting = judged.iter().filter(|one| one.proposal.is_some()).count();
    page.line(format!(
        "{} for {judge}: {logged} logged, {waiting} in the inbox, {} left as before.",
        count(judged.len(), "entry"),
        judged.len() - logged - waiting
    ));
    if waiting > 0 {
        page.put(COMMAND, "strata inbox -i").line(" takes them in turn.");
    }
    page.dry_run(*dry_run);
}
