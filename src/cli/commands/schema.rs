//! `strata schema`

use strata_core::error::Result;
use strata_core::model::Config;
use strata_core::schema;

use crate::cli::{Outcome, Session};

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
