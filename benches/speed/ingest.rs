//! Ingest of a mailbox at two sizes: ten times the messages should cost ten times as much.

use crate::generate::{Store, size, words};
use crate::timing::{compare, megabytes, time};

const RUNS: usize = 3;
const MAX_MEGABYTES: f64 = 300.0;

pub fn run() {
    let counts = [size() / 2, 5 * size()];
    let mailboxes = counts.map(mailbox);
    let fresh = |mailbox: &String| {
        let store = Store::empty();
        store.write("list.mbox", mailbox);
        store
    };
    let ingest = |store: &Store| store.strata(&["ingest", "mbox", "list.mbox"]);
    // Every store stays to the end, so that no run pays for the removal of another's files.
    let stores = [(); RUNS].map(|()| mailboxes.each_ref().map(fresh));
    let times = stores.each_ref().map(|pair| pair.each_ref().map(|store| time(&mut ingest(store))));
    let [small, large] = [0, 1].map(|side| {
        let mut times = times.map(|pair| pair[side]);
        times.sort();
        times[RUNS / 2]
    });
    let what = format!("ingest mbox, {} messages", counts[1]);
    compare(&what, large, &format!("{} messages", counts[0]), small, 12.0);

    let store = fresh(&mailboxes[1]);
    let [first, again] = [(); 2].map(|()| megabytes(&ingest(&store)));
    let filed = std::fs::read_dir(store.root().join("knowledge/episodes/list")).unwrap();
    assert_eq!(filed.count(), counts[1]);
    let verdict = if first.max(again) < MAX_MEGABYTES { "met" } else { "MISSED" };
    println!(
        "{what}: {first:.0} MB, and {again:.0} MB run again   target {MAX_MEGABYTES} MB {verdict}"
    );
}

/// Each message has 120 words of its own, a quotation and a signature: about 1 KB.
fn mailbox(count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(6);
    let message = |number: usize| {
        let sent =
            chrono::DateTime::from_timestamp(1_750_000_000 + 600 * number as i64, 0).unwrap();
        format!(
            "From ops@example.com Mon Mar  2 10:00:00 2026\nFrom: ops <ops@example.com>\nDate: {}\n\
             Message-ID: <{number}@example.com>\nSubject: Re: Topic {}\n\n{}\n\n> {}\n-- \nops\n\n",
            sent.to_rfc2822(),
            number / 5,
            words(&mut random, 120),
            words(&mut random, 14),
        )
    };
    (0..count).map(message).collect()
}
