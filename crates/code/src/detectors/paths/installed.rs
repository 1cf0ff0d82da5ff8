//! Files and folders that a document has its reader make, and that so need not be in the repository.

use strata_core::text::paths::{extension, has_ending};

use crate::detectors::{Became, Ending};
use crate::engine::{Claim, Engine, is_document};
use crate::languages::is_source_file;
use crate::mentions::{Form, Usage, shell, wording};

/// Programs make such files as they run, though one may once have been committed by mistake.
const MADE_BY_RUNNING: [&str; 6] = ["db", "log", "pid", "sock", "sqlite", "sqlite3"];

/// Whether some command in the claim's document makes its path, or some sample is given as that file.
pub fn is_made_by_its_document(engine: &Engine<'_>, claim: &Claim<'_>) -> bool {
    let (name, usage) = (claim.name(), claim.mention.usage);
    let is_made =
        |line: &str| line.contains(name) && (makes(line, claim) || is_caption(line, claim));
    usage == Usage::Passed && extension(name).is_some_and(|it| MADE_BY_RUNNING.contains(&it))
        || usage != Usage::Linked && engine.text_of(claim.document).lines().any(is_made)
}

/// Whether a name in a user's manual is as likely a file of the reader's as the one that has gone.
pub fn may_be_the_readers(engine: &Engine<'_>, claim: &Claim<'_>, ending: &Ending) -> bool {
    let (name, usage) = (claim.name(), claim.mention.usage);
    if claim.document.is_about_today || usage == Usage::Linked {
        return false;
    }
    // `views/mod.rs` in a tutorial is not `examples/shop/views/mod.rs`.
    let is_only_its_ending = !claim.meanings().contains(&ending.target);
    // Any project may have a `.travis.yml`.
    let is_settings = extension(name).is_some() && !is_source_file(name) && !is_document(name);
    let is_common = usage == Usage::Named && is_settings && !ending.target.contains('/');
    // A package that is installed has no `src`.
    let is_installed_so = matches!(&ending.outcome, Became::Renamed { now, .. }
        if now.strip_prefix("src/") == Some(name));
    let mut lines = engine.text_of(claim.document).lines();
    is_only_its_ending || is_common || is_installed_so || lines.any(|it| gives_away(it, name))
}

/// Whether a line calls a file the reader's, or is only the label of a sample that they are to save.
fn gives_away(line: &str, name: &str) -> bool {
    const MARKS: [char; 4] = ['`', '*', '_', ' '];
    let Some((before, after)) = line.split_once(name) else { return false };
    let (before, after) = (before.trim_end_matches(MARKS), after.trim_start_matches(MARKS));
    before.is_empty() && after.trim_end_matches(MARKS) == ":" || wording::is_yours(before, after)
}

/// As in `// test/setup.js`, at the top of a sample.
fn is_caption(line: &str, claim: &Claim<'_>) -> bool {
    let in_comment = line.trim().strip_prefix("// ");
    let in_fence = line.split_once("title=").filter(|_| line.trim_start().starts_with("```"));
    let caption = in_comment.or(in_fence.and_then(|(_, title)| title.split(' ').next()));
    caption.is_some_and(|caption| has_ending(caption.trim_matches(['"', '\'']), claim.name()))
}

fn makes(line: &str, claim: &Claim<'_>) -> bool {
    let words: Vec<&str> = shell::words(line, 0).into_iter().map(|(word, _)| word).collect();
    let is_it =
        |word: &&str| has_ending(word.trim_end_matches('/').trim_end_matches(".git"), claim.name());
    // A prompt or `sudo` may come before the program.
    let runs = |programs: &[&str]| words.iter().take(3).any(|word| programs.contains(word));
    let starts_a_project =
        claim.mention.form == Form::Entered && runs(&["clone", "create", "init", "new"]);
    let is_output = |pair: &[&str]| matches!(pair[0], ">" | "-o") && is_it(&pair[1]);

    (starts_a_project || runs(&["mkdir", "touch", "tee"])) && words.iter().any(is_it)
        || runs(&["cp", "ln"]) && words.last().is_some_and(is_it)
        // A `>` that opens a line opens a quotation.
        || words.windows(2).skip(1).any(is_output)
}
