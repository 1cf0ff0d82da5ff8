//! How the first release hashed code. It overlooks some real edits, such as a space in a string, so
//! no new pin is made this way. Stored pins are compared with it until they are renewed, so nothing
//! here may change.

mod lines;
mod symbols;

pub use lines::tokens_in;
pub use symbols::CodeTokens;
