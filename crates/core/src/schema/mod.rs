//! JSON Schemas for editors. They describe the usual spelling; the readers accept more.

mod config;
mod frontmatter;

pub use config::config;
pub use frontmatter::frontmatter;
use schemars::generate::SchemaSettings;

/// Draft 7 with no references, which every editor's TOML and YAML support understands.
fn settings() -> SchemaSettings {
    SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true)
}
