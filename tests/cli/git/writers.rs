//! Many processes at once.

use super::hooked;
use crate::sandbox::{column, ids};

#[test]
fn twenty_processes_filing_and_judging_lose_nothing() {
    let story: String = (0..20)
        .map(|n| format!("premise-{n}\n conclusion-{n} depends_on: [premise-{n}]\n"))
        .collect();
    let store = hooked(&format!("{story} shared"));
    let start = std::sync::Barrier::new(20);
    std::thread::scope(|scope| {
        for n in 0..20 {
            let (store, start) = (&store, &start);
            scope.spawn(move || {
                start.wait();
                store.ok(&format!("add fact 'One title' --source writer-{n}"));
                store.ok(&format!("review shared --holds --why writer-{n}"));
                store.ok(&format!("disprove premise-{n} --why No"));
                store.ok("brief");
            });
        }
    });
    let every_writer = |column: serde_json::Value| {
        let mut found = ids(&column);
        found.sort_by_key(|name| name["writer-".len()..].parse::<u32>().unwrap());
        assert_eq!(found, (0..20).map(|n| format!("writer-{n}")).collect::<Vec<_>>());
    };

    every_writer(column(&store.json("list --status assumed")["entries"], "source"));
    every_writer(column(&store.json("show shared")["log"], "why"));
    assert_eq!(store.flagged().len(), 20);
    store.ok("lint --strict");
    store.ok("brief --check");
}
