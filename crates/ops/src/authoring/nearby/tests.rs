use fastrand::Rng;
use strata_core::lint;
use strata_core::model::Config;
use strata_core::sweep::{Drift, Flags};

use super::*;
use crate::fixture::{Fixture, TODAY, day};

const ENTRIES: usize = 30;

/// One line of a story. Some of the ids that it names do not exist.
fn random_entry(random: &mut Rng, number: usize) -> String {
    let mut keys = Vec::new();
    for (one_in, key) in [
        (2, "depends_on: eA, eB"),
        (8, "status: disproven"),
        (8, "supersedes: eA"),
        (12, "superseded_by: eA"),
        (8, "contradicts: eA"),
        (5, "subject: fee"),
        (12, "valid_to: 2026-02-01"),
        (15, "id: eA"),
        (15, "former_ids: eA"),
        (6, "body: See [[eA]]"),
        (6, "log: [{act: holds, causes: [{cause: disproven, premise: eA}], left: [eB]}]"),
    ] {
        let [a, b] = [(); 2].map(|()| random.usize(..ENTRIES + 2).to_string());
        if random.usize(..one_in) == 0 {
            keys.push(key.replace('A', &a).replace('B', &b));
        }
    }
    format!("e{number}  {}", keys.join("; "))
}

/// All that lint and the flags say of the entry at a path.
fn verdicts(corpus: &Corpus, path: &str) -> Vec<String> {
    let ix = corpus.own().find(|ix| corpus[*ix].path == path).unwrap();
    let flags = Flags::derive(corpus, &Drift::default());
    let mut verdicts: Vec<String> = flags.causes(ix).iter().map(ToString::to_string).collect();
    for finding in lint::check(corpus, &flags, &Config::default()) {
        if finding.entry == ix {
            verdicts.push(finding.message);
        }
    }
    verdicts.sort();
    verdicts
}

#[test]
fn the_part_around_an_edited_entry_says_of_it_what_the_whole_store_would() {
    let mut verdicts_compared = 0;
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let mut story: Vec<_> = (0..ENTRIES).map(|at| random_entry(&mut random, at)).collect();
        let saved = Fixture::new(&story.join("\n")).corpus;

        // One past the last is a file that was never saved.
        let number = if seed % 5 == 0 { ENTRIES } else { random.usize(..ENTRIES) };
        story.push(String::new());
        story[number] = random_entry(&mut random, number);
        let whole = Fixture::new(&story.join("\n")).corpus;
        let edited = &whole[Ix::new(number)];

        let part = Corpus::new(Backlinks::of(&saved).around(&saved, &[edited]), day(TODAY));
        let expected = verdicts(&whole, &edited.path);
        assert_eq!(verdicts(&part, &edited.path), expected, "e{number} in\n{}", story.join("\n"));
        verdicts_compared += expected.len();
    }
    assert!(verdicts_compared > 400);
}

#[test]
fn what_rests_on_an_entry_or_has_nothing_to_do_with_it_is_left_out() {
    let store = Fixture::new("base\n open  depends_on: base\n below  depends_on: open\n apart");
    let open = &store.corpus[store.ix("open")];
    let scopes = Backlinks::of(&store.corpus).around(&store.corpus, &[open]);
    let ids: Vec<_> = scopes[0].entries.iter().map(|entry| entry.id.as_str()).collect();
    assert_eq!(ids, ["base", "open"]);
}
