//! Clients of models, and the running of users' commands. No other code uses the network.

pub mod answer;
pub mod chat;
pub mod command;
pub mod encoder;
pub mod process;
mod tls;
