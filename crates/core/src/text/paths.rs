//! Paths as Git writes them: from the top of the repository, with forward slashes. The top itself is "".

/// Paths are short and many, and `str::rsplit_once` takes longer to set up than this does to finish.
fn split_at_last(separator: u8, path: &str) -> Option<(&str, &str)> {
    let at = path.bytes().rposition(|byte| byte == separator)?;
    Some((&path[..at], &path[at + 1..]))
}

pub fn file_name(path: &str) -> &str {
    split_at_last(b'/', path).map_or(path, |(_, name)| name)
}

pub fn folder_of(path: &str) -> &str {
    split_at_last(b'/', path).map_or("", |(folder, _)| folder)
}

/// A file's name up to its first dot, not counting one that it starts with.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').find(|part| !part.is_empty()).unwrap_or_default()
}

/// The folders that hold a path, from the nearest to the top.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

/// Whether `path` is `ending`, or ends with a slash and then `ending`.
pub fn has_ending(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Whether a path is `place` or lies in it. The folder "" holds every path.
pub fn is_within(path: &str, place: &str) -> bool {
    let rest = path.strip_prefix(place);
    place.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Where `relative` leads from `folder`, unless that is the top or outside the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(folder.len() + relative.len() + 1);
    // On so short a text, an array is a quicker pattern than a single character.
    for part in folder.split(['/']).chain(relative.split(['/'])) {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(folder_of(&path).len()),
            _ if path.is_empty() => path.push_str(part),
            _ => path.extend(["/", part]),
        }
    }
    (!path.is_empty()).then_some(path)
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = path.split('/').collect();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// What follows the last dot of a file's name. A name such as `.gitignore` has none.
pub fn extension(path: &str) -> Option<&str> {
    let (stem, extension) = split_at_last(b'.', file_name(path))?;
    (!stem.is_empty()).then_some(extension)
}

pub fn is_markdown(path: &str) -> bool {
    extension(path).is_some_and(|found| super::is_one_of(found, "md, mdx, markdown"))
}

/// Whether a file is the page that stands for its folder.
pub fn is_folder_page(path: &str) -> bool {
    let name = file_name(path);
    super::is_one_of(name.rsplit_once('.').map_or(name, |(stem, _)| stem), "readme, index")
}

/// The path by which a note goes, whether that of its file or of a link to it: `a/b.md`, `a/b.html` and
/// `a/b/README.md` are all `a/b`.
pub fn note_path(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    let is_of_a_page = |found: &&str| super::is_one_of(found, "md, mdx, markdown, html, rst");
    let bare = match extension(path).filter(is_of_a_page) {
        Some(found) => &path[..path.len() - ".".len() - found.len()],
        None => path,
    };
    match bare.rsplit_once('/') {
        Some((folder, name)) if super::is_one_of(name, "readme, index") => folder,
        _ => bare,
    }
}
