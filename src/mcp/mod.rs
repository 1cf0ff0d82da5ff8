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

pub use self::server::{Options, Root};
use self::tool::Listed;

/// Every tool, in the order in which an agent needs them.
fn tools() -> Vec<Listed> {
    vec![
        Listed::of::<reading::Briefing>(),
        Listed::of::<reading::Search>(),
        Listed::of::<reading::Show>(),
        Listed::of::<reading::ReviewQueue>(),
        Listed::of::<suggesting::Suggest>(),
        Listed::of::<writing::Remember>(),
        Listed::of::<writing::RememberAll>(),
        Listed::of::<writing::Amend>(),
        Listed::of::<writing::Supersede>(),
        Listed::of::<writing::Disprove>(),
        Listed::of::<writing::StillHolds>(),
        Listed::of::<suggesting::AnswerSuggestions>(),
        Listed::of::<confirmation::Confirm>(),
        Listed::of::<attempts::StartAttempt>(),
        Listed::of::<attempts::JudgeAttempt>(),
        Listed::of::<attempts::FinishAttempt>(),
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
