//! Telling the branch that pull requests are merged into from the branches that they are made of.

use super::{ObjectId, Repo};

pub const USUAL_TRUNKS: [&str; 3] = ["main", "master", "trunk"];

impl Repo {
    /// Whether something other than the trunk is checked out. Where Git cannot say, it is not.
    pub fn is_off_trunk(&self) -> bool {
        let current = self.run(&["branch", "--show-current"]);
        // With no trunk here and no remote to have one, nothing will be merged by a forge.
        let has_remote = || self.run(&["remote"]).is_ok_and(|names| !names.is_empty());
        current.is_ok_and(|current| !self.trunk_names().contains(&current))
            && (!self.trunk_tips().is_empty() || has_remote())
    }

    /// The trunk's last commit, in this clone and as last fetched.
    pub fn trunk_tips(&self) -> Vec<ObjectId> {
        let mut names = vec!["for-each-ref".to_owned(), "--format=%(objectname)".into()];
        for name in self.trunk_names() {
            names.extend([format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")]);
        }
        let hashes = self.run(&Vec::from_iter(names.iter().map(String::as_str)));
        hashes.unwrap_or_default().lines().filter_map(|hash| hash.parse().ok()).collect()
    }

    /// The remote's default branch, or where that is not known, each name that a trunk tends to have.
    fn trunk_names(&self) -> Vec<String> {
        self.default_branch("origin")
            .map_or(USUAL_TRUNKS.map(String::from).into(), |name| vec![name])
    }
}
