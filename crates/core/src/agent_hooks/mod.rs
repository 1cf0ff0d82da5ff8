//! What a coding agent's hooks take and give: each client's events and replies, the notes that Strata
//! sends, what it remembers of a session, and the session's transcript.

mod event;
mod memory;
pub mod note;
pub mod patches;
mod reply;
pub mod transcript;

pub use event::{Event, Moment, ToolUse};
pub use memory::SessionMemory;
pub use reply::Reply;
