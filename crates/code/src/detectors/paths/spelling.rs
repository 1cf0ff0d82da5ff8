//! What to write in place of an old path, so that it leads to the same file. The result is read back,
//! and is given only if it then means the new file.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use strata_core::text::paths::{extension, folder_of, join, relative};

use super::{links, meanings, path_in};
use crate::codebase::Paths;
use crate::mentions::{Mention, Usage};

/// What would end a link's target, or start its title, query or fragment.
const NOT_IN_A_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'(')
    .add(b')')
    .add(b':')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'`')
    .add(b'|');

/// A file or folder that has moved, from the top of the repository.
pub struct Move<'a> {
    pub old: &'a str,
    pub new: &'a str,
}

pub fn respell(
    mention: &Mention,
    document: &str,
    Move { old, new }: Move<'_>,
    today: &Paths<'_>,
) -> Option<String> {
    let (written, text) = (mention.name.as_str(), mention.text.as_str());
    let is_in_command = matches!(mention.usage, Usage::Run | Usage::Passed);
    // Another kind of file may need another program to run it.
    if mention.usage == Usage::Relative || is_in_command && extension(old) != extension(new) {
        return None;
    }
    let mut spelled = match mention.usage {
        Usage::Linked => in_link(mention, document, Move { old, new })?,
        _ if text.starts_with('/') && !is_in_command => format!("/{new}"),
        _ if !written.starts_with("..") => {
            let left_unsaid = old.strip_suffix(written)?;
            match new.strip_prefix(left_unsaid) {
                Some(rest) => rest.to_owned(),
                // A reader can start again from the top, but a command runs where it ran.
                None if is_in_command || text.starts_with("./") => return None,
                None => new.to_owned(),
            }
        }
        _ => relative(folder_of(document), new),
    };
    let needs_a_folder = mention.usage == Usage::Run && !spelled.contains('/');
    if (text.starts_with("./") || needs_a_folder) && !spelled.starts_with("../") {
        spelled.insert_str(0, "./");
    }
    if text.ends_with('/') {
        spelled.push('/');
    }
    if mention.usage == Usage::Linked {
        let encode = |c: char| match c.is_ascii() {
            true => utf8_percent_encode(&c.to_string(), NOT_IN_A_LINK).to_string(),
            false => c.to_string(),
        };
        return Some(spelled.chars().map(encode).collect());
    }
    let written = path_in((&spelled, 0)).filter(|read| read.span == (0..spelled.len()))?.name;
    let nearest = meanings(&written, Usage::Named, document);
    let leads_there = match nearest.iter().find(|path| today.contains(path)) {
        Some(nearest) => nearest == new,
        None => today.files_ending_in(&written).eq([new]),
    };
    leads_there.then_some(spelled)
}

/// A link keeps the root that it starts from, and its way of naming a page.
fn in_link(mention: &Mention, document: &str, Move { old, new }: Move<'_>) -> Option<String> {
    let written = mention.name.as_str();
    let is_built = links::is_to_a_page(written) && extension(written) != extension(old);
    let as_linked = |file: &str| match is_built {
        true => {
            let ending = if written.ends_with(".html") { ".html" } else { "" };
            Some([file.strip_suffix(extension(file)?)?.strip_suffix('.')?, ending].concat())
        }
        false => Some(file.to_owned()),
    };
    let (old, new) = (as_linked(old)?, as_linked(new)?);
    if let Some(from_root) = written.strip_prefix('/') {
        let slash = if mention.text.starts_with('/') { "/" } else { "" };
        return Some([slash, new.strip_prefix(old.strip_suffix(from_root)?)?].concat());
    }
    // A site that serves each page as a folder counts the steps differently.
    let is_from_its_folder = !is_built || join(folder_of(document), written) == Some(old);
    is_from_its_folder.then(|| relative(folder_of(document), &new))
}
