//! `strata schema`

use crate::fronts::cli::{Outcome, Session};
use crate::pure::error::Result;
use crate::pure::model::Config;
use crate::pure::schema;

/// Print a JSON Schema, for an editor to complete and check files with
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  strata schema config")]
pub enum Args {
    /// Print the schema of strata.toml
    #[command(after_help = "Example:\n  strata schema config > strata.schema.json")]
    Config,
    /// Print the schema of an entry's frontmatter
    #[command(
        after_help = "Example:\n  strata schema frontmatter --this-store > entry.schema.json"
    )]
    Frontmatter {
        /// With the types, keys, statuses and defaults in this store's strata.toml
        #[arg(long)]
        this_store: bool,
    },
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        let schema = match self {
            Self::Config => schema::config(),
            Self::Frontmatter { this_store: false } => schema::frontmatter(&Config::default()),
            Self::Frontmatter { .. } => schema::frontmatter(&session.context()?.project.config),
        };
        session.print(&format!("{schema:#}\n"))
    }
}
