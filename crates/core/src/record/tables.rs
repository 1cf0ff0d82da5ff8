//! The labels and values in a table, which run along its top or down its side.

use super::labels::{self, STATUS};
use super::lines::as_label;
use super::phrases::known_opening;
use crate::model::Config;

/// Under a heading "Status", a table of several rows is a history, and each row counts.
pub fn labelled_cells<'a>(
    rows: &[Vec<&'a str>],
    is_history: bool,
    config: &Config,
) -> Vec<(&'a str, &'a str)> {
    let Some((top, below)) = rows.split_first() else { return Vec::new() };
    let pair = |(label, value): (&&'a str, &&'a str)| Some((as_label(label)?, *value));
    if !has_labels_on_top(top, below, config) {
        return rows.iter().filter_map(|row| pair((row.first()?, row.get(1)?))).collect();
    }
    // Any other table of several rows lists other things, as does one that starts with their names.
    let is_own = below.len() == 1 && top.first().is_some_and(|cell| is_label(cell, config));
    let row = below.last().filter(|_| is_own || is_history);
    row.into_iter().flat_map(|row| top.iter().zip(row)).filter_map(pair).collect()
}

fn has_labels_on_top(top: &[&str], below: &[Vec<&str>], config: &Config) -> bool {
    let is_status_word =
        |cell: &&str| known_opening(cell.trim_start_matches(['*', '_']), config).is_some();
    let starts_with_status = top
        .first()
        .and_then(|cell| as_label(cell))
        .is_some_and(|label| labels::is_among(label, STATUS));
    let corner = below.first().and_then(|row| row.first());
    let has_word_below = corner.is_some_and(|cell| is_status_word(cell) && !is_label(cell, config));
    top.iter().skip(1).any(|cell| is_label(cell, config) && !is_status_word(cell))
        || starts_with_status && has_word_below
}

fn is_label(cell: &str, config: &Config) -> bool {
    as_label(cell)
        .is_some_and(|label| labels::is_usual(label) || super::finder::is_read(label, config))
}
