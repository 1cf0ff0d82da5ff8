//! The options of `strata init` that concern coding agents.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strata_core::agent_files::Agent;
use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_ops::setup::agents::unwire;

use crate::cli::{Outcome, Session};

#[derive(clap::Args)]
pub struct AgentOptions {
    /// Put the instructions, the MCP server and the hooks in this agent's files; repeat for several
    #[arg(long = "agent", value_name = "AGENT", ignore_case = true, value_delimiter = ',')]
    #[arg(value_parser = agent_parser())]
    pub agents: Vec<Agent>,
    /// Take out what `--agent` put in, and leave the store as it is
    #[arg(long, requires = "agents", conflicts_with_all = ["store", "example", "commit_briefing"])]
    pub undo: bool,
}

impl AgentOptions {
    pub fn unwire(&self, session: &Session) -> Result<Outcome> {
        let written = unwire(&session.context()?, &self.agents)?;
        session.report_write(&written, |page, _| {
            page.line(match written.changed.is_empty() {
                true => "There was nothing to take out.".into(),
                false => format!("Took Strata out of {}.", some_of(&written.changed, 12)),
            });
        })
    }
}

/// Reads an agent's name, and lists the names in the help.
pub fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.map(Agent::name)).map(|typed| {
        let is_named = |agent: &Agent| agent.name().eq_ignore_ascii_case(&typed);
        Agent::ALL.into_iter().find(is_named).expect("clap has checked the name")
    })
}
