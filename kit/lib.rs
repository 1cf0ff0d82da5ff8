//! The files of this folder that the program installs, as built into it.

use include_dir::{Dir, include_dir};

/// Each is a path within this folder, and its text.
pub type Files = Vec<(&'static str, &'static str)>;

static AGENTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/agents");
pub static JUDGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/judges");
pub static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
pub const README: &str = include_str!("README.md");
pub const SEEDING_SKILL: &str = include_str!("skills/strata-seed/SKILL.md");

/// The text of a file under `agents`.
pub fn agent_file(name: &str) -> &'static str {
    AGENTS.get_file(name).and_then(|file| file.contents_utf8()).expect("the kit has that file")
}

/// The files of a folder at any depth, in order, without the hidden ones.
pub fn files_in(folder: &Dir<'static>) -> Files {
    let mut files: Files = folder.dirs().flat_map(files_in).collect();
    for file in folder.files() {
        files.extend(file.path().to_str().zip(file.contents_utf8()));
    }
    files.retain(|(path, _)| !path.split('/').any(|part| part.starts_with('.')));
    files.sort_unstable();
    files
}
