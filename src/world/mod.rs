//! Everything that touches the disk, Git, other programs or the network.

pub mod inference;
pub mod ops;
pub mod readers;
pub mod store;
