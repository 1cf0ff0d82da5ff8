//! Whatever a reader of outside formats finds can be filed as an entry that reads back the same.

use std::fs;
use std::io::BufRead;

use strata_core::error::Result;
use strata_core::model::{Config, Key, Rule};
use strata_core::syntax;
use strata_ops::readers::folder::Folder;
use strata_ops::readers::{Found, Item, Sink, filter, stream};

/// Reads the input as a folder of documents. The first line of each file is its name.
pub fn pages(read: fn(&Folder, Sink<'_>) -> Result<()>, input: &[u8]) {
    let temporary = tempfile::Builder::new().prefix("strata-fuzz").tempdir().unwrap();
    let root = temporary.path();
    for file in crate::files(input) {
        let Some(end) = file.iter().position(|byte| *byte == b'\n') else { continue };
        let name = String::from_utf8_lossy(&file[..end]).replace(['/', '\\'], "-");
        let name = if name.ends_with(".rst") { name } else { format!("{name}.md") };
        // The system refuses some names, and a user could not have such a file either.
        let _ = fs::write(root.join(name), &file[end + 1..]);
    }
    let folder = Folder::open(root, root, &root.join("knowledge"), &[]).unwrap();
    read(&folder, &mut take).unwrap();
}

pub fn stream(read: fn(&mut dyn BufRead, &str, Sink<'_>) -> Result<()>, input: &[u8]) {
    let _ = read(&mut stream::as_utf8(input), "source", &mut take);
}

fn take(found: Found) -> Result<()> {
    match found {
        Found::Item(item) => file(*item),
        Found::Group(items) => items.into_iter().for_each(file),
        _ => {}
    }
    Ok(())
}

fn file(mut item: Item) {
    if filter::admit(&mut item, &[]).is_err() {
        return;
    }
    let config = Config::default();
    let fields = vec![(Key::Title, (&item.title).into()), (Key::Source, (&item.source).into())];
    let text = syntax::compose(fields, &[], &item.body, &config).unwrap();
    let entry = syntax::read("a.md", text.as_bytes(), &config);
    // A body that opens like frontmatter is kept as it is, and rightly gets a warning.
    let is_expected = |rule| matches!(rule, Rule::MissingKey | Rule::UnreadText);
    assert!(entry.faults.iter().all(|fault| is_expected(fault.rule)), "{:?}", entry.faults);
    assert!(item.title.trim().is_empty() || entry.title == item.title.trim());
    assert_eq!(syntax::body_of(text.as_bytes()), item.body);
}
