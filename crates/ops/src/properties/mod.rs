//! Random stores and histories, held to a naive model of the format.

mod clones;
mod reference;
mod reference_log;
mod world;

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use strata_core::corpus::Clock;
use strata_core::model::Date;

use self::reference::Causes;
use self::world::{Act, World, acts, commands, start, typed};
use super::View;
use super::reviewing::queue::queue;
use crate::fixture::seeded;

fn flags(view: &View) -> BTreeMap<String, Causes> {
    let causes = |ix| {
        view.flags.causes(ix).iter().map(|cause| {
            (
                cause.kind.name().into(),
                cause.premise.as_ref().map(ToString::to_string).unwrap_or_default(),
            )
        })
    };
    view.flags
        .flagged(&view.corpus)
        .map(|ix| (view.corpus.name(ix).to_string(), causes(ix).collect()))
        .collect()
}

fn days() -> impl Iterator<Item = Date> {
    (-10..25).map(|days| start().plus_days(days))
}

fn believed(view: &View, known_at: Date) -> BTreeSet<(String, Date)> {
    let pairs = view.corpus.all().flat_map(|ix| days().map(move |as_of| (ix, as_of)));
    pairs
        .filter(|&(ix, as_of)| view.corpus.holds(ix, Clock { as_of, known_at }))
        .map(|(ix, day)| (view.corpus.name(ix).to_string(), day))
        .collect()
}

proptest! {
    #![proptest_config(seeded(std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap())))]

    #[test]
    fn flags_follow_the_model_and_doubt_needs_a_judgment_to_go(typed in vec(typed(), 3..9), acts in vec(acts(), 0..24)) {
        let mut world = World::new(&typed);
        for act in &acts {
            let before = world.reference();
            let outcome = world.act(act);
            let after = world.reference();
            prop_assert_eq!(flags(&world.context.view().unwrap()), after.flags(), "after {:?}", act);
            let Some(judged) = outcome else {
                prop_assert_eq!(after.flags(), before.flags(), "{:?} was refused", act);
                continue;
            };
            // A hand edit may undo a cause that no sweep has yet seen; a command sweeps first.
            let has_swept = !matches!(act, Act::Add(..) | Act::Wait(_) | Act::Type(..) | Act::Reword(_) | Act::Unstamp(_) | Act::Delete(_));
            let in_doubt = after.in_doubt();
            for id in before.in_doubt().iter().filter(|id| !judged.contains(id) && (has_swept || before.files[*id].needs_review)) {
                prop_assert!(in_doubt.contains(id) || after.has_ended(id), "{:?} cleared {}", act, id);
            }
            prop_assert!(!has_swept || in_doubt.iter().all(|id| after.files[id].needs_review), "{:?} left a stamp out", act);
        }

        let queue = queue(&world.context.view().unwrap()).flagged;
        for step in queue.chunk_by(|a, b| a.step == b.step) {
            world.hold(step.iter().map(|item| item.id.to_string()).collect(), false).unwrap();
        }
        prop_assert_eq!(world.reference().flags(), BTreeMap::new());
    }

    #[test]
    fn the_clocks_follow_the_model(typed in vec(typed(), 1..9)) {
        let world = World::new(&typed);
        let (view, reference) = (world.context.view().unwrap(), world.reference());
        for known_at in days().take(19) {
            let pairs = reference.files.keys().flat_map(|id| days().map(|as_of| (id.clone(), as_of)));
            let expected = pairs.filter(|(id, as_of)| reference.holds(id, &as_of.to_string(), &known_at.to_string())).collect();
            prop_assert_eq!(believed(&view, known_at), expected);
        }
    }

    #[test]
    fn what_was_known_on_a_past_day_never_changes(acts in vec(commands(), 0..40)) {
        let plain = "type: fact\nsource: S\nstatus: assumed\nvalid_from: 2026-05-28\nrecorded: 2026-05-30\n";
        let mut world = World::new(&[plain.into(), plain.into(), plain.into(), format!("{plain}supersedes: [e2]\n")]);
        let mut past = Vec::new();
        for act in &acts {
            if matches!(act, Act::Wait(_)) {
                past.push((world.context.today, believed(&world.context.view().unwrap(), world.context.today)));
            }
            world.act(act);
        }
        let view = world.context.view().unwrap();
        for (known_at, then) in past {
            prop_assert_eq!(believed(&view, known_at), then, "as known on {}", known_at);
        }
    }
}
