//! The one place that touches the disk and Git: snapshots, the cache, the lock and the transaction.

pub mod backup;
mod codebase;
mod disclosure;
mod entry_cache;
mod export;
mod first_commits;
mod following;
mod from_git;
pub mod hooks;
mod keys_files;
mod ledger;
mod lock;
mod mounts;
mod pending;
mod project;
mod selection;
pub mod sessions;
mod snapshot;
mod survey;
mod tracked_entries;
mod transaction;
mod trust;
mod vectors;
mod walk;

pub use disclosure::{Audience, Disclosure};
pub use export::{export, export_folder};
pub use following::{ChangedFile, Follower};
pub use from_git::{GitSource, read_entry};
pub use ledger::{AttemptFile, MAX_TRACE_BYTES};
pub use lock::Lock;
pub use mounts::{edit_mounts, read_mounts, user_config};
pub use pending::TrunkStamps;
pub use project::Project;
pub use snapshot::Snapshot;
pub use transaction::Change;
pub use vectors::Vectors;
