//! Holds each committed file that is made from the code to what the code now makes.

use std::{env, fs};

use strata_core::model::Config;
use strata_core::schema;

use super::markdown;

pub const REGENERATE: &str = "STRATA_REGENERATE=1 cargo test generated";

#[track_caller]
fn is_current(path: &str, made: &str) {
    if env::var_os("STRATA_REGENERATE").is_some() {
        fs::write(path, made).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap_or_default();
    let diff = similar::TextDiff::from_lines(committed.as_str(), made).unified_diff().to_string();
    assert!(committed == made, "{diff}\n{path} is out of date: run `{REGENERATE}`");
}

#[test]
fn config_schema() {
    is_current("schemas/config.json", &format!("{:#}\n", schema::config()));
}

#[test]
fn frontmatter_schema() {
    let schema = schema::frontmatter(&Config::default());
    is_current("schemas/frontmatter.json", &format!("{schema:#}\n"));
}

#[test]
fn commands() {
    is_current("docs/cli.md", &markdown::commands_page());
}

#[test]
fn rules() {
    is_current("docs/rules.md", &markdown::rules_page());
}
