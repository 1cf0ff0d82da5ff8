//! Pins code by its content, and finds it again. A pin names no commit, so it outlives a rebase.
//!
//! `lexer` cuts a file into tokens, and `loose` does so as the first release did, for its pins.
//! There are three ways to pin. `region` takes a whole file or some of its lines, in any language.
//! `outline` takes a part that has a name. `area` takes many files, or the lines in them that match
//! a pattern. `search` looks for many pins in one file at once. `prints` pins a codebase's code,
//! `fates` finds it again, and `moves` asks the history about code that has left its file.
//!
//! `focus` tells whether a change bears on the claim's `subject`. `renames` and `helpers` follow a
//! refactoring, and `callees` finds what else a judge should read. They see code as its `wording`.

mod area;
mod callees;
#[cfg(test)]
mod exactness;
mod fates;
mod focus;
mod helpers;
mod lexer;
mod loose;
mod moves;
mod one_file;
pub(crate) mod outline;
mod prints;
mod readings;
mod region;
mod renames;
mod search;
mod sieve;
mod subject;
#[cfg(test)]
mod tests;
mod tokens;
mod unchanged_files;
mod wording;

pub use area::Area;
pub use callees::callees;
pub use focus::{may_have_focus, weigh_changes};
pub use helpers::{Helpers, helpers};
pub use lexer::{Kind, Token, tokens_in};
pub use moves::files_visited;
pub use one_file::{Excerpt, prints_in};
pub use outline::{Format, Outline, Symbol};
pub use region::{Sighting, Source};
pub use search::{Pinned, Search, fates_in_own_file};
pub use subject::Subject;
pub use unchanged_files::UnchangedFiles;
