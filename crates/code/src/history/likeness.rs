//! How alike two files are, for telling a rename from a deletion.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

/// As in Git, a file that keeps half of its content was renamed.
pub const RENAMED: f64 = 0.5;

/// The lines of a file by their hashes, each with the bytes that it accounts for.
pub struct Lines {
    sizes: HashMap<u64, usize>,
    total: usize,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let mut lines = Self { sizes: HashMap::default(), total: 0 };
        for line in text.lines().map(str::trim) {
            *lines.sizes.entry(xxh3_64(line.as_bytes())).or_default() += line.len();
            lines.total += line.len();
        }
        lines
    }

    /// The share of the larger file that the other has too, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f64 {
        let mut shared = 0;
        for (line, size) in &self.sizes {
            shared += other.sizes.get(line).map_or(0, |other_size| *size.min(other_size));
        }
        shared as f64 / self.total.max(other.total).max(1) as f64
    }
}
