//! What needs review and why: the flags, the order to judge them in, and what a judgment does.

mod cause;
pub mod caution;
pub mod correction;
mod drift;
mod flags;
pub mod judgment;
mod moves;
pub mod own_log;
mod queue;
pub mod roots;
#[cfg(test)]
mod tests;
mod trace;
mod unjudged;

pub use cause::Cause;
pub use drift::{Drift, Drifted};
pub use flags::{Flags, heirs_of_doubt};
pub use queue::{in_steps, queue};
pub use trace::{Reach, Reached, breadth_first, chain, impact, leads_to};
pub use unjudged::Unjudged;

pub use crate::model::CauseKind;
