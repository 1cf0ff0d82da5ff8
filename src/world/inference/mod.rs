//! Clients of models: the only code that may use the network.

pub mod answer;
pub mod chat;
pub mod command;
pub mod encoder;
mod tls;
