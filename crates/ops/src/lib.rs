//! One function for each verb, with a typed request in and a serialisable result out. Every front calls these.

pub mod agent_hooks;
pub mod audit;
pub mod authoring;
pub mod backup;
pub mod checking;
pub mod common;
pub mod consolidate;
pub mod editing;
#[cfg(test)]
#[path = "../../core/src/fixture/mod.rs"]
#[allow(dead_code, reason = "the core's own tests use the rest")]
mod fixture;
pub mod ingest;
pub mod judging;
pub mod ledger;
#[cfg(test)]
mod properties;
pub mod proposals;
pub mod publishing;
pub mod querying;
pub mod readers;
pub mod reviewing;
pub mod selftest;
pub mod setup;
pub mod skills;
pub mod store;
pub mod suggesting;

pub use common::context::Context;
pub use common::draft::{Draft, Stamping, Written};
pub use common::judgment::Judgment;
pub use common::summary::{Claim, Flag, Summary};
pub use common::view::View;
pub use editing::filing::Filing;
