//! Everything that is a function of its arguments alone. Nothing here reads a file, a clock or the network.

pub mod adopt;
pub mod agent_files;
pub mod agent_hooks;
pub mod anchor;
pub mod audit;
pub mod briefing;
pub mod corpus;
pub mod error;
pub mod graph;
pub mod kit;
pub mod ledger;
pub mod lint;
pub mod mentions;
pub mod model;
pub mod okf;
pub mod schema;
pub mod search;
pub mod selftest;
pub mod skill;
pub mod suggest;
pub mod sweep;
pub mod syntax;
pub mod web_page;
