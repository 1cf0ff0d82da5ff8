//! Anchored code in one version of a project: pinning it, and finding what has become of it.

mod at_rest;
mod codebase;
mod disclosure;
mod fates;
mod gone;
mod moves;
mod prints;
mod removals;
mod typed;

pub use at_rest::CodeAtRest;
pub use codebase::{CodeFile, Codebase};
pub use disclosure::{Audience, Disclosure};
pub use gone::GoneNames;
use strata_code::workdir::{Memo, key_of};
