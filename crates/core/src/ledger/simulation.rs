//! A seeded simulation of agents at work, through the real file format, tallies and ranker.
//!
//! Each area of work has an entry that helps, a lucky neighbour with the same words, a harmful entry
//! and two that are beside the point. How agents treat them is assumed here, not observed.

use fastrand::Rng;
use foldhash::HashMap;
use rayon::prelude::*;

use super::event::{self, Event, Finish, Retrieval, Share, Signals};
use super::{Attempt, Digest, credits};
use crate::corpus::Ix;
use crate::fixture::{Fixture, TODAY, day, files, is_full_run};
use crate::search::{self, Index, Query};

const ATTEMPTS: usize = 300;
const DREAM_EVERY: usize = 10;
const SHOWN: usize = 3;
const JUDGE_ERRS: f64 = 0.1;
/// These agents follow the first hit, whatever it says.
const OBEDIENT: f64 = 0.3;
const SUCCESS_UNAIDED: f64 = 0.55;

const AREAS: [&str; 3] = ["cipher", "invoice", "backup"];
const DETAILS: [&str; 4] = ["staging", "production", "debian", "container"];
/// Each kind of entry, the chance that another agent follows it on reading it, and then of success.
const KINDS: [(&str, f64, f64); 5] = [
    ("causal", 0.6, 0.9),
    ("lucky", 0.05, 0.3),
    ("harmful", 0.6, 0.1),
    ("aside", 0.1, SUCCESS_UNAIDED),
    ("remark", 0.1, SUCCESS_UNAIDED),
];

#[derive(Clone, Copy, Debug)]
enum Credit {
    None,
    /// Every entry present counts as followed.
    OutcomeOnly,
    Followed,
}

struct World {
    store: Fixture,
    index: Index,
    credits: HashMap<Ix, f32>,
}

impl World {
    fn new(random: &mut Rng) -> Self {
        let mut story = String::new();
        for area in AREAS {
            let mut wording = || {
                let details = random.choose_multiple(DETAILS, 2).join(" ");
                (details, random.usize(2..10))
            };
            let (causal, others) = (wording(), [wording(), wording(), wording()]);
            // A little shorter, so that full text puts it first.
            let lucky = (causal.0.clone(), causal.1 - 1);
            for ((kind, ..), (details, length)) in
                KINDS.iter().zip([causal, lucky].into_iter().chain(others))
            {
                let body = "step ".repeat(length);
                story += &format!(
                    "{area}-{kind}  title: How to handle a {area}; body: {details} {body}\n"
                );
            }
        }
        let (store, files) = (Fixture::new(&story), files(&story));
        let body = |ix: Ix| crate::syntax::body_of(files[ix.index()].1.as_bytes());
        Self { index: Index::new(&store.corpus, None, body), store, credits: HashMap::default() }
    }

    fn search(&self, query: &str, limit: usize) -> Vec<Ix> {
        let corpus = &self.store.corpus;
        let mut scoring = search::score(corpus, &self.index, &Query::of_text(query));
        search::add_credit(corpus, &mut scoring.scored, &self.credits);
        let ranked = search::rank(corpus, &scoring.scored, None, &|_| true, limit);
        ranked.hits.iter().map(|hit| hit.entry).collect()
    }

    /// Whether it succeeded, and its file.
    fn attempt(&self, credit: Credit, random: &mut Rng) -> (bool, Vec<u8>) {
        let task = format!("{} {}", AREAS[random.usize(..3)], DETAILS[random.usize(..4)]);
        let shown = self.search(&task, SHOWN);
        let kind = |ix: &Ix| KINDS[ix.index() % KINDS.len()];
        // Drawn whether they are used or not, so that every kind of credit meets the same tasks and luck.
        let (is_obedient, luck) = (random.f64() < OBEDIENT, random.f64());
        let draws = [(); SHOWN].map(|()| (random.f64(), random.f64() < JUDGE_ERRS));
        let takes = |(ix, (whim, _)): &(&Ix, (f64, bool))| is_obedient || *whim < kind(ix).1;
        let followed = shown.iter().zip(draws).find(takes).map(|(ix, _)| ix);
        let succeeded = luck < followed.map_or(SUCCESS_UNAIDED, |ix| kind(ix).2);

        let outcome = Share::try_from(f64::from(succeeded)).unwrap();
        let finish = Finish { date: day(TODAY), outcome, confidence: Share::ALL, trace: None };
        let mut events = vec![Event::Finish(finish)];
        for (rank, (ix, (_, errs))) in (1..).zip(shown.iter().zip(draws)) {
            let (entry, fingerprint) =
                (&self.store.corpus[*ix].id, self.store.corpus[*ix].fingerprint);
            let followed_llm = match credit {
                Credit::None => None,
                Credit::OutcomeOnly => Some(true),
                Credit::Followed => Some((followed == Some(ix)) != errs),
            };
            events.extend([
                Event::Retrieved(Retrieval {
                    entry: entry.clone(),
                    fingerprint,
                    rank,
                    similarity: 1.0,
                }),
                Event::Signals(Signals {
                    entry: entry.clone(),
                    followed_llm,
                    ..Signals::default()
                }),
            ]);
        }
        (succeeded, event::append(Vec::new(), &events).unwrap())
    }

    fn has_causal_above_lucky(&self, area: &str) -> bool {
        let ranking = self.store.names(self.search(area, usize::MAX));
        let place = |kind| ranking.iter().position(|id| *id == format!("{area}-{kind}")).unwrap();
        place("causal") < place("lucky")
    }
}

/// The attempts that succeeded, and whether the causal entry ends above its neighbour in every area.
fn run(credit: Credit, seed: u64) -> (usize, bool) {
    let mut random = Rng::with_seed(seed);
    let (mut world, mut digests, mut successes) = (World::new(&mut random), Vec::new(), 0);
    for number in 1..=ATTEMPTS {
        let (succeeded, file) = world.attempt(credit, &mut random);
        successes += usize::from(succeeded);
        digests.push(Digest::of(&Attempt::parse("", &file), 1.0));
        if number % DREAM_EVERY == 0 {
            world.credits = credits(&world.store.corpus, &digests);
        }
    }
    (successes, AREAS.iter().all(|area| world.has_causal_above_lucky(area)))
}

#[test]
fn followed_credit_succeeds_most_and_tells_cause_from_luck() {
    let seeds = if is_full_run() { 20 } else { 4 };
    let [none, outcome_only, followed] =
        [Credit::None, Credit::OutcomeOnly, Credit::Followed].map(|credit| {
            let runs: Vec<_> = (0..seeds).into_par_iter().map(|seed| run(credit, seed)).collect();
            let successes: usize = runs.iter().map(|(successes, _)| successes).sum();
            let success = successes as f64 / (ATTEMPTS * runs.len()) as f64;
            let ordered = runs.iter().filter(|(_, is_ordered)| *is_ordered).count() as u64;
            println!(
                "{credit:?}: success {success:.3}, causal above lucky in {ordered} of {seeds}"
            );
            (success, ordered)
        });
    assert!(followed.0 > outcome_only.0.max(none.0) + 0.03);
    let nearly_all = seeds - seeds / 20;
    assert!(followed.1 >= nearly_all && outcome_only.1 < nearly_all && none.1 < nearly_all);
}
