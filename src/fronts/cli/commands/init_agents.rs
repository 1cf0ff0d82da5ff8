//! The options of `strata init` that concern coding agents.

use clap::builder::PossibleValue;

use crate::fronts::cli::{Outcome, Session};
use crate::pure::agent_files::Agent;
use crate::pure::error::Result;
use crate::pure::model::prose::some_of;
use crate::world::ops::setup::agents::unwire;

#[derive(clap::Args)]
pub struct AgentOptions {
    /// Put the instructions, the MCP server and the hooks in this agent's files; repeat for several
    #[arg(long = "agent", value_name = "AGENT", ignore_case = true, value_delimiter = ',')]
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

impl clap::ValueEnum for Agent {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}
