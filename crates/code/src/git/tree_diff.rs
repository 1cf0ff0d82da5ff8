//! Comparing two versions of a folder as Git stores them.
//!
//! A walk through history compares a large folder at every commit, and nearly all of it is the same
//! each time. So the entries are compared as bytes, and only those that differ are decoded.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Bound;

use super::ObjectId;

/// One entry of a tree object, which is stored as `MODE NAME\0HASH`.
#[derive(Clone, Copy)]
pub struct TreeEntry<'t> {
    mode: &'t [u8],
    pub name: &'t [u8],
    hash: &'t [u8],
}

impl<'t> TreeEntry<'t> {
    fn decode(bytes: &'t [u8], hash_length: usize) -> Option<Self> {
        let (text, hash) = bytes.split_at(bytes.len() - hash_length);
        let space = memchr::memchr(b' ', text)?;
        Some(Self { mode: &text[..space], name: text.get(space + 1..text.len() - 1)?, hash })
    }

    pub fn is_folder(&self) -> bool {
        self.mode.ends_with(b"40000")
    }

    pub fn is_regular_file(&self) -> bool {
        self.mode.starts_with(b"100")
    }

    pub fn id(&self) -> ObjectId {
        ObjectId::from_bytes_or_panic(self.hash)
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(&self, other: &Self) -> Ordering {
        let key = |entry: &Self| entry.name.iter().chain(entry.is_folder().then_some(&b'/'));
        key(self).cmp(key(other))
    }
}

/// The entries that only one of two trees has, each with the number of that tree.
pub fn differing_entries<'t>(
    mut rest: [&'t [u8]; 2],
    hash_length: usize,
) -> Vec<(usize, TreeEntry<'t>)> {
    let first_entry = |tree: &'t [u8]| tree.get(..memchr::memchr(0, tree)? + 1 + hash_length);
    let mut differing = Vec::new();
    while rest[0] != rest[1] {
        while let Some(same) = first_entry(rest[0])
            && rest[1].starts_with(same)
        {
            rest = [&rest[0][same.len()..], &rest[1][same.len()..]];
        }
        let next = rest.map(|tree| {
            let bytes = first_entry(tree)?;
            Some((TreeEntry::decode(bytes, hash_length)?, bytes.len()))
        });
        let (side, (entry, length)) = match next {
            [Some(old), Some(new)] if old.0.order(&new.0).is_gt() => (1, new),
            [Some(old), _] => (0, old),
            [None, Some(new)] => (1, new),
            [None, None] => break,
        };
        differing.push((side, entry));
        rest[side] = &rest[side][length..];
    }
    differing
}

/// Whether a path is one of the keys, or a folder on the way to one.
pub fn leads_to_any<K: Borrow<str> + Ord, V>(path: &str, paths: &BTreeMap<K, V>) -> bool {
    let folder = format!("{path}/");
    let mut later = paths.range::<str, _>((Bound::Included(folder.as_str()), Bound::Unbounded));
    paths.contains_key(path)
        || later.next().is_some_and(|(key, _)| key.borrow().starts_with(&folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_entries_that_differ_are_given() {
        let old = b"100644 a\0\x01100644 b.rs\0\x0040000 b\0\x03100644 z\0\x04";
        let new = b"100644 a\0\x0140000 b\0\x05100644 c\0\x06100644 z\0\x04";
        let differing = differing_entries([old, new], 1);
        let names: Vec<_> = differing.iter().map(|(side, entry)| (*side, entry.name)).collect();
        assert_eq!(names, [(0, &b"b.rs"[..]), (0, b"b"), (1, b"b"), (1, b"c")]);
    }
}
