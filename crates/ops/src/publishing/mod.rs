//! Showing the whole store outside the terminal, as a graph, a web page or a bundle.

pub mod bundle;
pub mod graph;
pub mod web_page;
