//! Filing entries, and changing their text, their status or their ids.

pub mod add;
pub mod advice;
pub mod amend;
pub mod answer;
mod answer_anchors;
pub mod bury;
pub mod filing;
mod neighbours;
pub mod raise_status;
pub mod rename;
