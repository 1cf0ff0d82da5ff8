//! Comparing two texts line by line, for whoever has to judge the change.

use std::time::Duration;

use similar::{DiffOp, TextDiff};

/// How many unchanged lines are shown on each side of a change.
pub const CONTEXT_LINES: usize = 2;

/// The hunks of a unified diff.
pub fn hunks(old: &str, new: &str) -> Vec<String> {
    compare(old, new, |diff| {
        let mut unified = diff.unified_diff();
        unified.context_radius(CONTEXT_LINES).iter_hunks().map(|hunk| hunk.to_string()).collect()
    })
}

/// Each run of lines that was kept, removed, added or replaced.
pub fn line_changes(old: &str, new: &str) -> Vec<DiffOp> {
    compare(old, new, |diff| diff.ops().to_vec())
}

/// Line endings are left out, since a checkout may have other ones than Git stores. Where the
/// shortest diff would take long to find, a longer one is given.
fn compare<T>(old: &str, new: &str, read: impl FnOnce(&TextDiff<'_, '_, str>) -> T) -> T {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    read(&TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new))
}
