//! The one place that touches the disk and Git: snapshots, the cache, the lock and the transaction.

pub mod backup;
mod cache;
pub mod canonical;
pub mod code;
mod entry_cache;
mod export;
mod first_commits;
mod following;
mod from_git;
pub mod git;
pub mod git_program;
pub mod hooks;
mod ignore_rules;
mod ledger;
mod lock;
mod mounts;
mod paths;
mod project;
mod selection;
pub mod sessions;
mod snapshot;
mod state_dir;
mod survey;
mod transaction;
mod vectors;
mod walk;

pub use export::export;
pub use following::{ChangedFile, Follower};
pub use from_git::GitSource;
pub use ledger::{AttemptFile, MAX_TRACE_BYTES};
pub use lock::Lock;
pub use mounts::{edit_mounts, read_mounts, user_config};
pub use project::Project;
pub use snapshot::{Files, Snapshot};
pub use transaction::Change;
pub use vectors::Vectors;
