//! Whole processes, timed side by side with `rg` and `git` on generated stores.
//!
//! `cargo bench` runs every group, and `cargo bench -- reading` those that are named. `STRATA_BIN`
//! names another build to time, and `STRATA_BENCH_ENTRIES` another size than 10,000.

mod generate;
mod mcp;
mod servers;
mod timing;

mod adopt;
mod agent_hooks;
mod anchors;
mod audit;
mod git;
mod ingest;
mod judging;
mod ledger;
mod linear;
mod lsp;
mod reading;
mod suggest;
mod suggest_quality;
mod survey;
mod view;

const GROUPS: &[(&str, fn())] = &[
    ("reading", reading::run),
    ("survey", survey::run),
    ("git", git::run),
    ("anchors", anchors::run),
    ("audit", audit::run),
    ("linear", linear::run),
    ("judging", judging::run),
    ("ledger", ledger::run),
    ("ingest", ingest::run),
    ("adopt", adopt::run),
    ("lsp", lsp::run),
    ("agents", agent_hooks::run),
    ("suggest", suggest::run),
    ("suggest-quality", suggest_quality::run),
    ("view", view::run),
];

fn main() {
    let named: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in GROUPS
        .iter()
        .filter(|(name, _)| named.is_empty() || named.iter().any(|named| named == name))
    {
        println!("\n## {name}");
        run();
    }
}
