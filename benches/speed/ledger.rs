//! What a ledger of 10,000 and of 100,000 rows costs a search, while attempts go on being added.

use std::fmt::Write;

use crate::generate::{Store, id, size, word};
use crate::timing::{compare, medians, megabytes};

const ROWS_IN_AN_ATTEMPT: usize = 10;

pub fn run() {
    let (store, query) = (Store::realistic(size()), format!("{} {}", word(300), word(2_000)));
    let [fewer, more] = [0..1_000, 1_000..10_000].map(|attempts| {
        let rows = attempts.end * ROWS_IN_AN_ATTEMPT;
        attempts.for_each(|number| attempt(&store, number));
        store.commit();
        let commands = [store.command("git", &["status"]), store.strata(&["search", &query])];
        let [git, search] = medians(commands, || attempt(&store, 0));
        compare(
            &format!("search, {rows} rows, one attempt changed"),
            search,
            "git status",
            git,
            2.0,
        );
        medians([store.strata(&["ledger"])], || ())[0]
    });
    compare("ledger, 100000 rows", more, "10000 rows", fewer, 12.0);
    println!("ledger, 100000 rows: {:.0} MB", megabytes(&store.strata(&["ledger"])));
}

/// Finished and judged.
pub fn attempt(store: &Store, number: usize) {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let mut text = format!(
        "{{\"start\":{{\"date\":\"2026-01-01\",\"task\":\"{}\"}}}}\n\
         {{\"finish\":{{\"date\":\"2026-01-01\",\"outcome\":{},\"confidence\":1}}}}\n",
        word(number),
        random.u8(0..2)
    );
    for rank in 1..=ROWS_IN_AN_ATTEMPT {
        let (entry, followed) = (id(random.usize(..size())), random.bool());
        let _ = writeln!(
            text,
            "{{\"retrieved\":{{\"entry\":\"{entry}\",\"fingerprint\":\"3fa9c1d2e4b0\",\"rank\":{rank},\"similarity\":0.5}}}}\n\
             {{\"signals\":{{\"entry\":\"{entry}\",\"followed_llm\":{followed},\"computed_at\":\"2026-01-01T12:00:00Z\"}}}}"
        );
    }
    store.write(&format!("knowledge/.ledger/2026-01-01-{number:06}.jsonl"), &text);
}
