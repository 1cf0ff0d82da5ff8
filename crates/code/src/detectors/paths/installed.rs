//! Files and folders that a document has its reader make, and that so need not be in the repository.

use strata_core::text::paths::{extension, has_ending};

use crate::engine::{Claim, Engine, is_document};
use crate::languages::is_source_file;
use crate::mentions::{Form, Usage, shell};

/// Whether some command in the claim's document makes its path, or some sample is given as that file.
pub fn is_made_by_its_document(engine: &Engine<'_>, claim: &Claim<'_>) -> bool {
    let mut lines = engine.text_of(claim.document).lines();
    claim.mention.usage != Usage::Linked
        && lines.any(|line| {
            line.contains(claim.name()) && (makes(line, claim) || is_caption(line, claim))
        })
}

/// Whether a bare name in a manual is as likely a file of the reader's as the one at `path`. That is
/// so for settings such as `.travis.yml`, and for `node script.js` where the script lay elsewhere.
pub fn may_be_the_readers(claim: &Claim<'_>, path: &str) -> bool {
    let (name, usage) = (claim.name(), claim.mention.usage);
    let is_at_the_top = path == name;
    let is_settings = extension(name).is_some() && !is_source_file(name) && !is_document(name);
    !claim.document.is_about_today
        && !name.contains('/')
        && match usage {
            Usage::Named => is_settings && is_at_the_top,
            Usage::Passed => !claim.meanings().iter().any(|meant| meant == path),
            _ => false,
        }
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
