//! `strata mcp`: the operations of the command line, as tools for an agent, over stdio.

mod attempts;
mod bound;
mod citation;
mod confirmation;
mod elicitation;
mod reading;
mod server;
mod suggesting;
mod tokens;
mod tool;
mod transport;
mod wording;
mod writing;

use rmcp::service::{ServerInitializeError, serve_server};
use strata_core::error::{Error, Result};
use strata_ops::proposals::Write;

pub use self::server::{Options, Root};
use self::tool::Effect::{Adds, Changes, Reads};
use self::tool::Listed;

/// Every tool, in the order in which an agent needs them.
fn tools() -> Vec<Listed> {
    vec![
        Listed::new("briefing", Reads, reading::Briefing::call),
        Listed::new("search", Reads, reading::Search::call),
        Listed::new("show", Reads, reading::Show::call),
        Listed::new("review_queue", Reads, reading::ReviewQueue::call),
        Listed::new("suggest", Reads, suggesting::Suggest::call),
        Listed::proposing("remember", Adds, Write::Remember),
        Listed::new("remember_all", Adds, writing::RememberAll::call),
        Listed::proposing("amend", Changes, Write::Amend).sharing_with_remember(),
        Listed::proposing("supersede", Changes, Write::Supersede).sharing_with_remember(),
        Listed::proposing("disprove", Changes, Write::Disprove),
        Listed::proposing("still_holds", Changes, Write::StillHolds),
        Listed::proposing("answer_suggestions", Changes, Write::AnswerSuggestions),
        Listed::new("confirm", Changes, confirmation::Confirm::call),
        Listed::new("start_attempt", Adds, attempts::StartAttempt::call).for_the_ledger(),
        Listed::new("judge_attempt", Adds, attempts::JudgeAttempt::call).for_the_ledger(),
        Listed::new("finish_attempt", Adds, attempts::FinishAttempt::call).for_the_ledger(),
    ]
}

/// Serves one client until it closes its end, or ends the process.
pub fn serve(options: Options) -> Result<()> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::new(format!("the MCP server stopped: {cause}"));
    let server = server::Server::new(options, tools());
    let signalled = server.clone();
    let on_signal = move || {
        let kept = signalled.leave_unanswered();
        std::process::exit(if kept.is_ok() { 0 } else { 2 });
    };
    ctrlc::set_handler(on_signal).map_err(|cause| failed(&cause))?;

    // One thread, so that calls are carried out in the order in which they came.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let served = runtime.map_err(|cause| failed(&cause))?.block_on(async {
        match serve_server(server.clone(), transport::Stdio::open()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    });
    server.leave_unanswered().and(served)
}
