//! Splits a line of shell into the commands that detectors read.

use super::{Mention, Piece, Usage, Word};
use crate::git::USUAL_TRUNKS;

/// The arguments of these programs are about to be made or removed, or belong to another machine.
const NOT_READING: &[&str] =
    &["curl", "echo", "ln", "mkdir", "mv", "rm", "rmdir", "scp", "ssh", "tee", "touch", "wget"];

/// What one line names. The line starts at byte `at` of the document.
pub fn read_line(line: &str, at: usize, has_left_folder: bool) -> Vec<Mention> {
    let words = words(line, at);
    let comment = words.iter().position(|(word, _)| word.starts_with('#'));
    let is_separator = |(word, _): &Word<'_>| matches!(*word, "&&" | "||" | "|" | ";");

    let mut mentions = Vec::new();
    for command in words[..comment.unwrap_or(words.len())].split(is_separator) {
        // A prompt and settings of the environment may come before the program.
        let is_program =
            |(word, _): &Word<'_>| !matches!(*word, "$" | "sudo") && !word.contains('=');
        let Some(start) = command.iter().position(is_program) else { continue };
        let command = &command[start..];
        if !command.iter().take(2).any(|(word, _)| NOT_READING.contains(word)) {
            mentions.extend(Piece::Command(command).mentions());
        }
    }
    if has_left_folder || changes_folder(line) || is_drawing(line) {
        mentions.iter_mut().for_each(|mention| mention.usage = Usage::Relative);
    }
    mentions
}

/// Whether a line goes to another folder, or has a program run in one.
pub fn changes_folder(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || "(;&=".contains(c));
    words.any(|word| matches!(word, "cd" | "pushd" | "-C" | "--cwd" | "--prefix" | "--filter"))
}

/// Whether a line checks out a branch or a release that may have other files than the trunk.
pub fn leaves_the_trunk(line: &str) -> bool {
    let mut rests = ["git checkout ", "git switch "].iter().filter_map(|it| line.split_once(it));
    let branch = rests.next().and_then(|(_, rest)| rest.split_whitespace().next());
    branch.is_some_and(|name| !name.starts_with('-') && !USUAL_TRUNKS.contains(&name))
}

/// Whether a line has a sign that programs print, and that nobody types outside a comment.
pub fn is_printed(line: &str) -> bool {
    let line = line.split('#').next().unwrap_or_default();
    line.contains(['→', '✓', '✔', '✗', '✖', '✅', '❌', '⚠'])
        || ["[DEBUG]", "[INFO]", "[WARN", "[ERROR]"].iter().any(|level| line.contains(level))
}

/// Whether a line belongs to a drawing of folders, and so is no command.
fn is_drawing(line: &str) -> bool {
    let is_a_folder = line.split_whitespace().next().is_some_and(|first| first.ends_with('/'));
    is_a_folder || line.contains(['├', '└', '│']) || line.contains("|--") || line.contains("`--")
}

/// Each word of some text that starts at byte `at`, without the quotes and punctuation around it.
pub fn words(text: &str, at: usize) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut next = at;
    for piece in text.split_inclusive(char::is_whitespace) {
        let opened = piece.trim_start_matches(['"', '\'', '(', '`']);
        let word = opened.trim_end().trim_end_matches(['"', '\'', ')', '`', ',', '.', ':', ';']);
        if !word.is_empty() {
            words.push((word, next + piece.len() - opened.len()));
        }
        next += piece.len();
        if piece.trim_end().ends_with(';') {
            words.push((";", next));
        }
    }
    words
}
