//! Random histories over several clones of one store, joined by the real Git.
//!
//! `STRATA_HISTORIES=1000` runs that many, and `STRATA_FIRST_HISTORY` names the first seed.

mod account;
mod team;

use std::collections::BTreeMap;

use self::team::{CLONES, Join, Team};
use super::world::Act;

const ENTRIES: usize = 5;
const STEPS: usize = 24;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

#[test]
fn no_history_revives_a_claim_or_clears_a_flag() {
    team::act_as_merge_driver_if_asked();
    let first = setting("STRATA_FIRST_HISTORY", 0);
    let mut tally = BTreeMap::new();
    let mut failures = Vec::new();
    for seed in first..first + setting("STRATA_HISTORIES", 6) {
        let mut team = Team::new(seed);
        if let Err(fault) = play(&mut team, &mut fastrand::Rng::with_seed(seed)) {
            println!("history {seed}: {fault}\n{}", team.story.join("\n"));
            failures.push(seed);
        }
        for (outcome, count) in team.tally {
            *tally.entry(outcome).or_insert(0) += count;
        }
    }
    println!("{tally:#?}");
    assert!(failures.is_empty(), "these histories disagree with the model: {failures:?}");
    assert!(tally.keys().any(|outcome| outcome.ends_with("changed the store")));
}

/// Here the logs are robbed of what they record about flags, which is how 0.1.0 wrote them.
#[test]
fn the_model_notices_a_lost_flag_and_a_revived_claim() {
    let mut team = Team::new(0);
    team.run(0, &Act::Disprove(0)).unwrap();
    team.join(1, 0, Join::Merge, true).unwrap();
    team.run(0, &Act::Disprove(1)).unwrap();
    team.run(0, &Act::Amend(3, vec![2])).unwrap();
    team.run(1, &Act::Hold(vec![2], true)).unwrap();
    team.join(0, 1, Join::Merge, true).unwrap();

    team.rewrite(0, 3, |text| text.replace("left:", "unread:"));
    assert!(team.check(0).unwrap_err().contains("e3 was never judged"));
    team.rewrite(0, 3, |text| text.replace("unread:", "left:"));
    team.rewrite(0, 0, |text| text.replace("status: disproven", "status: settled"));
    assert!(team.check(0).unwrap_err().contains("e0 is served as live"));
}

fn play(team: &mut Team, random: &mut fastrand::Rng) -> Result<(), String> {
    // Merges go wrong where the branches start from an entry that is already dead or flagged.
    team.run(0, &Act::Disprove(random.usize(..2)))?;
    for clone in 1..CLONES {
        team.join(clone, 0, Join::Merge, true)?;
    }
    for _ in 0..STEPS {
        let clone = random.usize(..CLONES);
        if random.u8(..10) < 6 {
            let act = likely_act(team, clone, random);
            team.run(clone, &act)?;
        } else {
            let other = (clone + random.usize(1..CLONES)) % CLONES;
            let pick = Join::CherryPick(random.usize(..3));
            let join = [Join::Merge, Join::Squash, Join::Rebase, pick][random.usize(..4)];
            team.join(clone, other, join, random.u8(..3) > 0)?;
        }
    }
    team.judge_everything(random.usize(..CLONES))
}

/// An act that the clone's present state will mostly allow.
fn likely_act(team: &Team, clone: usize, random: &mut fastrand::Rng) -> Act {
    let files = team.reference(clone);
    let number = |id: &String| id[1..].parse::<usize>().unwrap();
    let any = random.usize(..ENTRIES);
    let buried: Vec<_> = files.files.keys().filter(|id| files.is_buried(id)).map(number).collect();
    let flags = files.flags();
    let is_ready = |id: &&String| flags[*id].iter().all(|(kind, _)| kind != "upstream");
    let ready: Vec<_> = flags.keys().filter(is_ready).map(number).collect();
    match random.u8(..20) {
        0..7 if !ready.is_empty() => {
            Act::Hold(vec![ready[random.usize(..ready.len())]], random.bool())
        }
        0..10 if !buried.is_empty() => Act::Reopen(buried[random.usize(..buried.len())]),
        0..13 => Act::Disprove(random.usize(..3)),
        13 => Act::Supersede(any, random.bool().then(|| random.usize(..ENTRIES + 2)), None),
        14..17 => Act::Amend(any, (0..any).filter(|_| random.u8(..3) == 0).collect()),
        17 => Act::Reword(any),
        18 => Act::Redate(any, [0, 400][random.usize(..2)], true),
        _ => Act::Add(ENTRIES + random.usize(..2), vec![any], None),
    }
}
