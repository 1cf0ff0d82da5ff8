//! `strata graph`

use strata_core::error::{Error, Result};
use strata_ops::publishing::graph::{Request, graph};

use crate::cli::render::terminal::complain;
use crate::cli::session::Format;
use crate::cli::{Outcome, Session};

/// Print the store, or one entry's neighbourhood, as a graph
///
/// The format is dot (the default), mermaid or json.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  strata graph | dot -Tsvg > store.svg\n  \
    strata graph gateway-a --depth 3 --format mermaid")]
pub struct Args {
    /// Only this entry, its premises and dependents, and what else is linked to it
    id: Option<String>,
    /// How many steps of premises and of dependents to follow
    #[arg(long, value_name = "N", default_value_t = 2, requires = "id")]
    depth: usize,
    /// Include the entries of mounted scopes
    #[arg(long)]
    with_mounts: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let Self { id, depth, with_mounts } = self;
        let view = session.context_with(&[Format::Dot, Format::Mermaid])?.view()?;
        let graph = graph(&view, &Request { id, depth, with_mounts })?;
        match session.format {
            Format::Json => session.report(&graph, |_, _| {}),
            Format::Mermaid => {
                if !graph.fits_mermaid() {
                    let warning = Error::new("this is more than Mermaid draws by default");
                    complain("warning", &warning.help("name an entry, lower --depth, or use dot"));
                }
                session.print(&graph.to_mermaid())
            }
            _ => session.print(&graph.to_dot()),
        }
    }
}
