//! Every verdict on a flagged entry, as a command that lacks only the reader's own words.

use serde::Serialize;
use strata_code::git::Commit;
use strata_core::corpus::Ix;
use strata_core::model::{CommandLine, PLACEHOLDER, Standing};

use crate::View;
use crate::common::anchors::with_anchors;
use crate::common::grounds::Readings;
use crate::reviewing::queue::{Item, holds_command};

#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    /// `holds`, `amend`, `supersede`, `disprove` or `reopen`.
    pub verdict: &'static str,
    pub command: String,
}

/// The first is that it holds.
pub fn offers(
    view: &View,
    item: &Item,
    culprit: Option<&Commit>,
    readings: &Readings,
) -> Vec<Offer> {
    let command = |verb| CommandLine::strata(verb).operand(&view.corpus[item.entry].id);
    // A command may be run long after it was printed, so it says what its judge was shown.
    let limited = |command: CommandLine, entries: &[Ix]| {
        command.option("--seen", readings.seen(view, entries)).to_string()
    };
    let offer = |verdict, command: CommandLine| Offer {
        verdict,
        command: limited(command.asking_why(), &[item.entry]),
    };

    // An entry in a cycle can only hold together with the others, as the queue's command has it.
    let together = holds_command(&view.corpus, &item.judged_with);
    let mut holds = Offer { verdict: "holds", command: item.command.clone() };
    let has_own_command = item.command == together.to_string();
    if has_own_command {
        holds.command = limited(together, &item.judged_with);
    }
    let is_alone = has_own_command && item.judged_with.len() == 1;
    let mut amend = command("amend").option("--title", PLACEHOLDER);
    let source =
        culprit.map_or(PLACEHOLDER.into(), |commit| format!("commit {}", commit.short_hash()));
    let supersede = command("supersede").option("--title", PLACEHOLDER).option("--source", source);

    // Nothing can hold while its code is lost, so the command has to say what became of that.
    if view.lost_anchors(item.entry).next().is_some() {
        let anchors = view.anchors_to_offer(item.entry);
        amend = with_anchors(amend, &anchors);
        if is_alone {
            holds = offer("holds", with_anchors(command("amend").flag("--holds"), &anchors));
        }
    }
    if is_alone {
        amend = amend.flag("--holds");
    }

    let mut offers = vec![holds, offer("amend", amend)];
    match item.standing {
        Standing::Disproven => offers.push(offer("reopen", command("reopen"))),
        Standing::Superseded => offers.push(offer("disprove", command("disprove"))),
        _ => offers.extend([offer("supersede", supersede), offer("disprove", command("disprove"))]),
    }
    offers
}
