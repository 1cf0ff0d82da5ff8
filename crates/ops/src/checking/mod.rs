//! Finding faults in the store, or in a commit that is about to be made.

mod attachments;
pub mod lint;
pub mod staged;
