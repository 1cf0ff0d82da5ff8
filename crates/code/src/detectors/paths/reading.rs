//! Telling from its shape whether a word is a path.

use strata_core::text::paths::extension;

use super::{globs, links, trees};
use crate::languages::is_source_file;
use crate::mentions::{Form, Mention, Piece, Usage, Word, shell};

/// The extensions of common files that are in no programming language.
const OTHER_EXTENSIONS: &[&str] = &[
    "adoc", "cfg", "cmake", "conf", "css", "csv", "gif", "gradle", "graphql", "html", "ini",
    "ipynb", "jpeg", "jpg", "json", "jsonc", "jsonl", "lock", "md", "mdc", "mdx", "mk", "nix",
    "pdf", "png", "rst", "scss", "sql", "svg", "tf", "toml", "txt", "xml", "yaml", "yml",
];

const MAX_PATH: usize = 300;

pub fn paths_in(piece: Piece<'_>) -> Vec<Mention> {
    match piece {
        Piece::Code(word) => path_in(word).or_else(|| folder_of_glob(word)).into_iter().collect(),
        Piece::Prose((text, at)) if text.contains(['/', '@']) => in_prose(text, at),
        Piece::Command(command) => in_command(command),
        Piece::Link(target) => links::path_in_link(target).into_iter().collect(),
        Piece::Drawing(block) => trees::entries_in(block),
        Piece::Frontmatter(keys) => globs::globs_in(keys),
        _ => Vec::new(),
    }
}

pub fn has_file_extension(path: &str) -> bool {
    is_source_file(path) || extension(path).is_some_and(|found| OTHER_EXTENSIONS.contains(&found))
}

/// The path in a word such as `src/pay.rs:12` or `./scripts/`.
pub fn path_in((word, at): Word<'_>) -> Option<Mention> {
    let written = word.split([':', '#']).next()?;
    let is_address = word[written.len()..].starts_with("://");
    if is_address || written.len() > MAX_PATH || !written.split('/').all(is_name) {
        return None;
    }
    if written.starts_with('-') || !(written.contains('/') || has_file_extension(written)) {
        return None;
    }
    // Agents' instruction files include another file by writing `@` before its path.
    let is_included = written.starts_with('@') && has_file_extension(written);
    let start = usize::from(is_included);
    let path = written[start..].trim_start_matches("./").trim_end_matches('/');
    if !path.contains(char::is_alphabetic) || path.contains("//") {
        return None;
    }
    Some(Mention::new(path, at + start..at + written.len()))
}

/// Whether a file or a folder might have this name. A route has one such as `[...slug].tsx` or `(shop)`.
pub fn is_name(name: &str) -> bool {
    let is_plain = |part: &str| {
        part.chars().all(|c| c.is_alphanumeric() || "._-+@".contains(c)) && !part.contains("...")
    };
    match name.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')'])) {
        Some((inside, rest)) => {
            is_plain(inside.trim_start_matches(['[', '.']))
                && is_plain(rest.trim_start_matches(']'))
        }
        None => is_plain(name),
    }
}

/// A pattern such as `src/api/*.py` says that its folder exists.
fn folder_of_glob((word, at): Word<'_>) -> Option<Mention> {
    let folder = globs::fixed_folder(word);
    let is_glob = word.contains('*') && !word.contains(' ');
    path_in((folder, at)).filter(|_| is_glob).map(|it| Mention { usage: Usage::Relative, ..it })
}

/// Outside code, only a word with both a slash and a file's extension is taken for a path.
fn in_prose(text: &str, at: usize) -> Vec<Mention> {
    let words = shell::words(text, at).into_iter();
    let paths =
        words.filter(|(word, _)| word.contains('/') || word.starts_with('@')).filter_map(path_in);
    paths
        .filter(|path| has_file_extension(&text[path.span.start - at..path.span.end - at]))
        .collect()
}

fn in_command(command: &[Word<'_>]) -> Vec<Mention> {
    if let [("cd", _), (folder, at)] = *command
        && !folder.contains('/')
        && folder.starts_with(char::is_alphabetic)
    {
        return vec![Mention {
            form: Form::Entered,
            ..Mention::new(folder, at..at + folder.len())
        }];
    }
    // The last argument of `cp` is the copy that it makes.
    let is_copy = command[0].0 == "cp";
    let is_interpreter =
        matches!(command[0].0, "python" | "python3" | "node" | "bash" | "sh" | "ruby");
    let mut mentions = Vec::new();
    let mut is_output = false;
    for (nth, &(word, at)) in command[..command.len() - usize::from(is_copy)].iter().enumerate() {
        let is_plainly_a_path = word.contains('/') || is_interpreter && nth == 1;
        if is_plainly_a_path && !is_output {
            let usage = if nth == 0 { Usage::Run } else { Usage::Passed };
            mentions.extend(path_in((word, at)).map(|path| Mention { usage, ..path }));
        }
        is_output = matches!(word, ">" | ">>" | "-o" | "--out" | "--output");
    }
    mentions
}
