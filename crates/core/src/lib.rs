//! Everything that is a function of its arguments alone. Nothing here reads a file, a clock or the network.

pub mod adopt;
pub mod agent_files;
pub mod agent_hooks;
pub mod briefing;
pub mod corpus;
pub mod error;
#[cfg(test)]
mod fixture;
pub mod graph;
pub mod judge;
pub mod ledger;
pub mod lint;
pub mod model;
pub mod okf;
pub mod pending;
pub mod record;
pub mod schema;
pub mod search;
pub mod selftest;
pub mod skill;
pub mod suggest;
pub mod sweep;
pub mod syntax;
pub mod text;
pub mod unread;
pub mod web_page;

// The fixture is shared with the tests of `strata_ops`, so it calls this crate by its name.
#[cfg(test)]
extern crate self as strata_core;
