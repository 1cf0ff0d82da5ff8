//! What every capability builds on: the context, a view to read from, and a draft to write through.

pub mod activity;
pub mod anchors;
pub mod briefing_file;
pub mod built_skills;
mod cautions;
pub mod context;
pub mod draft;
pub mod flag_record;
pub mod focus;
pub mod grounds;
pub mod judgment;
pub mod line_diff;
mod pending;
mod reach;
pub mod summary;
pub mod trust;
pub mod view;
