//! A keystroke in a running language server, from the edit to its diagnostics, beside `git status`.

use std::time::Instant;

use crate::generate::{Store, size};
use crate::servers::Editor;
use crate::timing::{compare, median, medians};

pub fn run() {
    let store = Store::realistic(size());
    // The last entry of an area has the most above it.
    let mut editor = Editor::open(&store, &Store::path_of(size() - 1));
    let mut times = Vec::new();
    let [git_status] = medians([store.command("git", &["status", "--porcelain"])], || {
        // Each edit types a new unknown premise, so no answer can be an old one.
        let typo = format!("typo-{}", times.len());
        let edited = editor.text.replacen("depends_on: [", &format!("depends_on: [{typo}, "), 1);
        let start = Instant::now();
        let reply = editor.type_in(&edited);
        times.push(start.elapsed());
        assert!(reply.to_string().contains(&typo), "{reply}");
    });
    compare("diagnostics after a keystroke", median(times), "git status", git_status, 0.25);
}
