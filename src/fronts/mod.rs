//! The ways in. Each takes a request or an event, calls an operation, and shows the result.

pub mod cli;
pub mod lsp;
pub mod mcp;
pub mod watch;
