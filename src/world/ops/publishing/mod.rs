//! Showing the whole store outside the terminal, as a graph or a web page.

pub mod graph;
pub mod web_page;
