//! What `adopt` did not read, and the notes that it is not sure of.

use foldhash::HashSet;
use strata_code::codebase::File;
use strata_code::engine::is_for_agents;
use strata_core::adopt::{INDEX_PAGE, Inference};
use strata_core::corpus::Ix;
use strata_core::model::{Rule, Stage, Text};
use strata_core::sweep::caution::Caution;
use strata_core::text::paths::{file_name, is_folder_page, is_markdown};
use strata_core::unread::{self, Unread, is_in_another_format};

use crate::View;

/// `files` are all in the store's folder, and `ignored` those files and folders that Git hides.
pub fn account(
    view: &View,
    files: &[File],
    ignored: &[Text],
    inference: &Inference,
) -> Vec<Unread> {
    let View { corpus, config, .. } = view;
    let (prefix, entries) = (config.in_store(""), corpus.own().map(|ix| &corpus[ix]));
    let is_entry: HashSet<&str> = entries.clone().map(|entry| entry.path.as_str()).collect();
    let why_left_out = |path: &str| {
        let inner = path.strip_prefix(&prefix)?;
        Some(match inference.left_out.get(inner) {
            _ if is_entry.contains(path) || path == config.briefing.path => return None,
            _ if is_in_another_format(path) => unread::OTHER_FORMAT,
            _ if !is_markdown(path) => return None,
            Some(reason) => *reason,
            None if inner.split('/').any(|name| name.starts_with('.')) => "hidden",
            None if is_folder_page(path) || file_name(path).eq_ignore_ascii_case("log.md") => {
                INDEX_PAGE
            }
            None if is_for_agents(inner) => "instruction file",
            None => "excluded, or in another project",
        })
    };
    let mut found: Vec<_> =
        files.iter().filter_map(|file| Some((why_left_out(&file.path)?, &*file.path))).collect();
    let may_have_notes =
        |path: &&Text| !is_entry.contains(path.as_str()) && **path != config.briefing.path;
    found.extend(
        ignored.iter().filter(may_have_notes).map(|path| ("ignored by Git", path.as_str())),
    );

    for entry in entries {
        let word = &entry.as_record().status_word;
        let is_understood = Stage::meant_by(word).is_some()
            || config
                .listed_as(word)
                .is_some_and(|status| status != strata_core::model::Status::Assumed);
        if entry.faults.iter().any(|fault| fault.rule == Rule::Unreadable) {
            found.push((unread::UNREADABLE, &entry.path));
        } else if word.is_empty() && !entry.is_episode() && entry.superseded_by.is_empty() {
            found.push((unread::NO_STATUS, &entry.path));
        } else if !word.is_empty() && !is_understood {
            found.push((unread::UNKNOWN_STATUS, &entry.path));
        }
    }
    Unread::by_reason(found)
}

/// Names each note that is served as live though something says that it has ended, and each that has
/// ended only on another's word.
pub fn name_doubtful_notes(View { corpus, .. }: &View, inference: &mut Inference) {
    for ix in corpus.own() {
        let (entry, successors) = (&corpus[ix], corpus.successors(ix));
        let word = &entry.as_record().status_word;
        let calls_itself_live = !word.is_empty() && entry.status.is_some_and(|it| it.is_live());
        if calls_itself_live && entry.superseded_by.is_empty() && !successors.is_empty() {
            let new = corpus.name(successors[0]);
            let why =
                format!("it says `{word}`, but is buried because {new} says that it replaces it");
            inference.doubt(entry.path.as_str(), why);
        }
    }
    let cautions =
        |ix: Ix| Some((ix, Caution::of_ending(corpus, ix))).filter(|(_, found)| !found.is_empty());
    for (ix, cautions) in corpus.own().filter(|ix| !corpus[*ix].is_episode()).filter_map(cautions) {
        inference.doubt(
            corpus[ix].path.as_str(),
            format!("it stays live, but {}", Caution::summary(&cautions)),
        );
    }
}
