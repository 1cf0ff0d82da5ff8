//! Shows what Strata is doing and how long each step takes, for whoever asks.

use strata_core::error::{Error, Result};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "STRATA_LOG";

/// Logs to standard error as `STRATA_LOG` says, or else all of Strata's steps if `is_verbose`.
pub fn start(is_verbose: bool) -> Result<()> {
    let targets = match std::env::var(VARIABLE) {
        Ok(filter) if !filter.is_empty() => filter.parse().map_err(|cause| {
            Error::new(format!("{VARIABLE} is not used: {cause}"))
                .help("give a level such as `debug`, or `strata_ops::store=debug` for one part")
        })?,
        _ if is_verbose => Targets::new().with_target("strata", Level::DEBUG),
        _ => return Ok(()),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_span_events(FmtSpan::CLOSE);
    // A program that calls `run` may have a subscriber already, which then gets the events.
    let _ = tracing_subscriber::registry().with(lines).with(targets).try_init();
    Ok(())
}
