//! The names by which a forge knows this repository.

use super::Repo;
use super::trunk::USUAL_TRUNKS;

impl Repo {
    /// Each remote's main branch as `owner/name/branch`, in lower case. The host is left out, since
    /// SSH aliases and mirrors give one repository many.
    pub fn main_branches(&self) -> Vec<String> {
        let mut names = Vec::new();
        for remote in self.git().remote_names() {
            let url = self.setting(&format!("remote.{remote}.url")).unwrap_or_default();
            let mut parts = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
            let (Some(name), Some(owner)) = (parts.next(), parts.next()) else { continue };
            let default = self.default_branch(&remote.to_string());
            for branch in ["HEAD"].into_iter().chain(USUAL_TRUNKS).chain(default.as_deref()) {
                names.push(format!("{owner}/{name}/{branch}").to_lowercase());
            }
        }
        names
    }

    pub(super) fn default_branch(&self, remote: &str) -> Option<String> {
        let refs = format!("refs/remotes/{remote}/");
        let head = format!("{refs}HEAD");
        let target = if self.is_reftable() {
            self.run(&["symbolic-ref", "--quiet", &head]).ok()?
        } else {
            self.git().find_reference(&head).ok()?.target().try_name()?.to_string()
        };
        target.strip_prefix(&refs).map(String::from)
    }
}
