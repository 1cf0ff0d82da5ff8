//! Every command that the README, the docs or `--help` show is run, in a sealed repository.

mod help;
mod links;
mod page;
mod replay;

use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

/// Commands that need more than Git, and are left to the ignored tests.
const NEEDS_TOOLS: [&str; 4] = ["age-keygen", "| dot ", "strata model fetch", "strata embed"];

fn needs_tools(script: &str) -> bool {
    NEEDS_TOOLS.iter().any(|command| script.contains(command))
}

/// An empty repository. The model is put in place for a script that would otherwise download it.
fn repository_for(script: &str) -> Sandbox {
    let project = Sandbox::repository();
    if script.contains("strata model fetch") {
        crate::embedding::install_model(&project);
    }
    if script.contains("strata model fetch --reranker") {
        crate::embedding::install_reranker(&project);
    }
    project
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|file| file.unwrap().path());
    docs.chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(|name| root.join(name)))
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .collect()
}
