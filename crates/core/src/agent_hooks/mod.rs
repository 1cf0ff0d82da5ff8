//! What a coding agent's hooks take and give: each client's events and replies, the notes that Strata
//! sends, what it remembers of a session, and the session's transcript.

mod event;
mod memory;
pub mod note;
pub mod patches;
mod reply;
mod tools;
pub mod transcript;
pub mod worktree;

pub use event::{Event, Moment};
pub use memory::SessionMemory;
pub use reply::Reply;
pub use tools::ToolUse;
