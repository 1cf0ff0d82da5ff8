//! What to write in place of an old name, so that it runs the same script or leads to the same file.
//! Each function reads its own result back, and gives nothing unless that means the new thing.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::declarations::Finder;
use super::paths::{Listing, folder_of, meanings, relative};
use crate::mentions::{Mention, Name, Runner, Usage, extension, in_code};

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

/// `text` is the mention as it stands in `document`.
pub fn path(
    mention: &Mention,
    text: &str,
    document: &str,
    Move { old, new }: Move<'_>,
    today: &Listing<'_>,
) -> Option<String> {
    let is_in_command = matches!(mention.usage, Usage::Run | Usage::Passed);
    // Another kind of file may need another program to run it.
    if mention.usage == Usage::Relative || is_in_command && extension(old) != extension(new) {
        return None;
    }
    let mut spelled = match &mention.name {
        _ if text.starts_with('/') && !is_in_command => format!("/{new}"),
        Name::Path(written) if !written.starts_with("..") => {
            let left_unsaid = old.strip_suffix(written.as_str())?;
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
    if matches!(mention.name, Name::Link(_)) {
        let encode = |c: char| match c.is_ascii() {
            true => utf8_percent_encode(&c.to_string(), NOT_IN_A_LINK).to_string(),
            false => c.to_string(),
        };
        return Some(spelled.chars().map(encode).collect());
    }
    let Name::Path(written) = read_back(&spelled)? else { return None };
    let nearest = meanings(&Name::Path(written.clone()), document);
    let leads_there = match nearest.iter().find(|path| today.contains(path)) {
        Some(nearest) => nearest == new,
        None => today.files_ending_in(&written).eq([new]),
    };
    leads_there.then_some(spelled)
}

/// `text` is a command that ends with the name of its script or target.
pub fn command(runner: Runner, text: &str, old: &str, new: &str) -> Option<String> {
    let start = text.strip_suffix(old)?;
    let has_run = start.split_whitespace().any(|word| word.starts_with("run"));
    // Without `run`, a package manager takes a name for one of its own commands if it can. None of
    // those has a colon, but npm takes no other name at all.
    let is_safe_bare = new.contains(':') && !start.starts_with("npm");
    let run = if runner != Runner::Package || has_run || is_safe_bare { "" } else { "run " };
    let spelled = format!("{start}{run}{new}");
    (read_back(&spelled)? == Name::Command(runner, new.to_owned())).then_some(spelled)
}

/// `text` may have other names in it, as `Gateway.charge` does.
pub fn symbol(text: &str, old: &str, new: &str) -> String {
    Finder::new(&[old]).replace(text, new)
}

/// The name that all of some text is read as.
fn read_back(text: &str) -> Option<Name> {
    in_code(text).into_iter().find(|mention| mention.span == (0..text.len())).map(|it| it.name)
}
