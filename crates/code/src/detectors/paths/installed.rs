//! Files and folders that a document has its reader make, and that so need not be in the repository.

use strata_core::text::is_one_of;
use strata_core::text::paths::{extension, file_name, folder_of, has_ending, stem};

use crate::detectors::{Became, Ending};
use crate::engine::{Claim, Engine, is_document};
use crate::languages::is_source_file;
use crate::mentions::{Form, Usage, shell, wording};

/// Whether some command in the claim's document makes its path, or some sample is given as that file.
pub fn is_made_by_its_document(engine: &Engine<'_>, claim: &Claim<'_>) -> bool {
    let mut lines = engine.text_of(claim.document).lines();
    claim.mention.usage != Usage::Linked
        && lines.any(|line| {
            line.contains(claim.name()) && (makes(line, claim) || is_caption(line, claim))
        })
}

/// Whether a name in a user's manual is as likely a file of the reader's as the one that has gone.
pub fn may_be_the_readers(engine: &Engine<'_>, claim: &Claim<'_>, ending: &Ending) -> bool {
    let (name, usage) = (claim.name(), claim.mention.usage);
    // `views/mod.rs` in a tutorial is not `examples/shop/views/mod.rs`.
    let is_only_its_ending = !claim.meanings().contains(&ending.target);
    // Any project may have a `.travis.yml`.
    let is_settings = extension(name).is_some() && !is_source_file(name) && !is_document(name);
    let is_common = usage == Usage::Named && is_settings && !ending.target.contains('/');
    if usage == Usage::Linked {
        return false;
    } else if name.rfind('/') == Some(0) {
        // `/deploy` is as likely a route, or a folder on the reader's machine.
        return true;
    } else if claim.document.is_about_today {
        let is_readme = stem(&claim.document.path).eq_ignore_ascii_case("readme");
        return is_common && is_readme || is_only_its_ending && is_in_a_sample_app(claim, ending);
    }
    // The site that a manual is part of has a `public/images` too.
    let is_the_sites = ending.target != name && !claim.mention.text.starts_with('.');
    // A package that is installed has no `src`.
    let is_installed_so = matches!(&ending.outcome, Became::Renamed { now, .. } | Became::PerhapsRenamed(now)
        if now.strip_prefix("src/") == Some(name));
    let mut lines = engine.text_of(claim.document).lines();
    is_only_its_ending
        || is_the_sites
        || is_common
        || is_installed_so
        || lines.any(|it| gives_away(it, name))
}

/// An example's files are named like those of the reader's own app.
fn is_in_a_sample_app(claim: &Claim<'_>, ending: &Ending) -> bool {
    let is_sample = |path: &str| {
        let names = "demo, demos, dummy, example, examples, sample, samples, template, templates";
        folder_of(path).split('/').any(|folder| is_one_of(folder, names))
    };
    is_sample(&ending.target) && !is_sample(&claim.document.path) && !is_sample(claim.name())
}

/// Whether a command's file is one that a build or a run leaves, and that was once committed by mistake.
pub fn is_left_by_a_command(claim: &Claim<'_>, path: &str) -> bool {
    matches!(claim.mention.usage, Usage::Run | Usage::Passed)
        && match extension(path) {
            Some(extension) => is_one_of(extension, "db, exe, log, pid, sock, sqlite, sqlite3"),
            // Go names a program after its folder.
            None => file_name(path) == file_name(folder_of(path)),
        }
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
