//! Asking what the store knows: searches, lists, briefings and an entry's history.

pub mod brief;
pub mod embed;
pub mod history;
pub mod list;
pub mod recall;
pub mod running;
pub mod search;
pub mod show;
