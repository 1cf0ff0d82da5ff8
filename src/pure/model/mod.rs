//! The vocabulary of a store: types that cannot hold nonsense.

mod agents;
mod anchor;
mod backup;
mod channel;
mod chat;
mod config;
mod date;
mod entry;
mod fault;
mod id;
mod key;
mod ledger;
mod log;
mod mounts;
mod pin;
pub mod prose;
mod rule;
mod scope;
mod status;

pub use anchor::{Anchor, CodePin, CodePrint, Lines, Place, Run};
pub use backup::{Backup, Retention};
pub use channel::{Channel, Reader, Seal};
pub use chat::ChatSettings;
pub use config::{CONFIG_FILE, Config};
pub use date::{Date, Period};
pub use entry::{Entry, Relation, TYPES, Text};
pub use fault::Fault;
pub use id::Id;
pub use key::{Key, Merging, Shape};
pub use ledger::LedgerSettings;
pub use log::{Dating, LogLine};
pub use mounts::{Mount, Mounts};
pub use pin::{Fingerprint, Pin};
pub use rule::{Level, Rule};
pub use scope::ScopeName;
pub use status::{Standing, Status};
