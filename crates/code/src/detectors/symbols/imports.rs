//! A symbol that a document imports from one of the project's dependencies is that library's, even
//! if the project once had one of the same name.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::pattern;

use super::shapes::{line_around, places_of};
use crate::detectors::{Ending, Presence};
use crate::engine::{Claim, Engine, WordSearch, is_manifest};

/// An import in JavaScript, Python or Rust. The one group that matches is its package.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let javascript = r#"\bimport [^;'"]+ from ['"]((?:@[\w-]+/)?[\w-]+)"#;
    let python = r"\bfrom (\w+)[\w.]* import (?:\([^)]*|.*)";
    let rust = r"\buse (\w+)::[\w\s:{},]*";
    // Classes of all Unicode's letters would take longer to compile than the search takes.
    pattern(&format!("(?-i:{javascript}|{python}|{rust})").replace(r"\w", "[[:word:]]"))
});

/// A manifest lists each dependency at the start of a line, and says where to find one of its own.
const DEPENDENCIES: WordSearch = WordSearch {
    name: "dependencies",
    reads: is_manifest,
    counts: |text, span| {
        let Some((before, after)) = line_around(text, span) else { return false };
        let is_own =
            ["workspace", "path", "file:", "link:", "*"].iter().any(|it| after.contains(it));
        matches!(before.trim(), "" | "\"") && !after.starts_with('-') && !is_own
    },
    counts_file_names: false,
};

pub fn drop_those_of_dependencies(
    engine: &Engine<'_>,
    absent: &[Claim<'_>],
    fates: &mut [Option<Ending>],
) {
    let ended = absent.iter().zip(fates).filter(|(_, fate)| fate.is_some());
    let with_package = |(claim, fate)| Some((package_of(engine, claim)?, fate));
    let (packages, imported): (Vec<_>, Vec<_>) = ended.filter_map(with_package).unzip();
    for (fate, presence) in imported.into_iter().zip(engine.search(&DEPENDENCIES, &packages)) {
        fate.take_if(|_| presence != Presence::Absent);
    }
}

fn package_of<'d>(engine: &Engine<'_>, claim: &Claim<'d>) -> Option<&'d str> {
    let mut imports = IMPORT.captures_iter(engine.text_of(claim.document));
    let import = imports.find(|import| places_of(claim.name(), &import[0]).next().is_some())?;
    Some(import.iter().skip(1).flatten().next()?.as_str())
}
