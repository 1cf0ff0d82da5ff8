//! Setting up a project, its Git hooks, its agents and its shared stores, and checking that set-up.

pub mod adopt;
pub mod agent_checks;
pub mod agents;
pub mod doctor;
pub mod hooks;
pub mod init;
pub mod scope;
mod unread;
