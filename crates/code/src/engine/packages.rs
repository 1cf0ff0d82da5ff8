//! A package's own documents speak of that package, so a name that has left it is gone for them
//! even while another package has one like it.

use std::collections::BTreeMap;

use strata_core::text::paths::{extension, file_name, folder_of, is_within};

use super::{Claim, Engine, WordSearch};
use crate::detectors::Presence;

const MANIFESTS: [&str; 9] = [
    "Cargo.toml",
    "Package.swift",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "go.mod",
    "package.json",
    "pom.xml",
    "pyproject.toml",
];

impl<'a> Engine<'a> {
    /// As `search`, for the names of some claims. A document beside a manifest, below the top of the
    /// repository, needs its names to be in that package.
    pub fn search_by_package(
        &self,
        search: &WordSearch,
        claims: &[Claim<'a>],
    ) -> Vec<Presence<'a>> {
        let names = Vec::from_iter(claims.iter().map(Claim::name));
        let mut presences = self.search(search, &names);

        let mut found_elsewhere: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (nth, claim) in claims.iter().enumerate() {
            let folder = folder_of(&claim.document.path);
            if matches!(presences[nth], Presence::In(path) if !is_within(path, folder)) {
                found_elsewhere.entry(folder).or_default().push(nth);
            }
        }
        for (folder, places) in found_elsewhere {
            if !MANIFESTS.iter().any(|name| self.today.contains(&format!("{folder}/{name}"))) {
                continue;
            }
            let sought = Vec::from_iter(places.iter().map(|nth| names[*nth]));
            for (nth, presence) in places.iter().zip(self.search_under(folder, search, &sought)) {
                presences[*nth] = match presence {
                    Presence::Absent => Presence::AbsentFrom(folder),
                    other => other,
                };
            }
        }
        presences
    }
}

pub fn is_manifest(path: &str) -> bool {
    MANIFESTS.contains(&file_name(path)) || matches!(extension(path), Some("csproj" | "gemspec"))
}
