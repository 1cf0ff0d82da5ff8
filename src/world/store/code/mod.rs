//! Anchored code in one version of a project: pinning it, and finding what has become of it.

mod codebase;
mod fates;
mod memo;
mod moves;
mod prints;
mod typed;

pub use codebase::{CodeFile, Codebase};
pub use memo::{Memo, key_of};
