//! Naming commits: revisions, HEAD, and the parents of the commit that is being made.

use serde::Serialize;
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::model::prose::excerpt;
use strata_core::syntax::secret;

use super::{ObjectId, Repo, unreadable};

const DEEPEN: &str =
    "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";

#[derive(Clone, Debug, Serialize)]
pub struct Commit {
    pub hash: String,
    pub author: String,
    pub email: String,
    /// The day on which it was authored, in the author's time zone.
    pub date: Option<Date>,
    pub subject: String,
}

impl Commit {
    pub fn short_hash(&self) -> &str {
        &self.hash[..8]
    }
}

impl Repo {
    pub fn resolve(&self, rev: &str) -> Result<ObjectId> {
        self.try_resolve(rev)?.ok_or_else(|| {
            let unknown = format!("`{}` names no commit", excerpt(rev, 100));
            match self.head() {
                _ if std::env::var_os("GIT_QUARANTINE_PATH").is_some() => {
                    Error::new(format!("{unknown} yet: Git holds a push apart during pre-receive"))
                        .help("check it in the `update` hook")
                }
                Ok(None) => Error::new(format!("{unknown}: this branch has no commits yet"))
                    .help("commit first"),
                _ if self.is_shallow() => {
                    Error::new(format!("{unknown} in this shallow clone")).help(DEEPEN)
                }
                _ => Error::new(unknown)
                    .help("give a branch, a tag or a hash; `git fetch` brings a remote's"),
            }
        })
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        if self.is_reftable() {
            return self.ask_git_for("HEAD");
        }
        let head = self.git().head().and_then(gix::Head::try_into_peeled_id);
        Ok(head.map_err(|error| unreadable("HEAD", error))?.map(gix::Id::detach))
    }

    fn try_resolve(&self, rev: &str) -> Result<Option<ObjectId>> {
        let by_gix = || {
            Some(self.git().rev_parse_single(rev).ok()?.object().ok()?.peel_to_commit().ok()?.id)
        };
        // Git knows more spellings than gix, such as `main@{yesterday}`.
        match (!self.is_reftable()).then(by_gix).flatten() {
            Some(id) => Ok(Some(id)),
            None => self.ask_git_for(rev),
        }
    }

    /// Whether the references are in the reftable format. gix can read the objects of such a
    /// repository, but not its references.
    pub(super) fn is_reftable(&self) -> bool {
        self.git().common_dir().join("reftable").is_dir()
    }

    fn ask_git_for(&self, rev: &str) -> Result<Option<ObjectId>> {
        // A `git` that cannot read this repository must not pass for a branch with no commits.
        self.run(&["rev-parse", "--git-dir"])?;
        let verify = |rev: &str| {
            self.run(&["rev-parse", "--quiet", "--verify", "--end-of-options", rev]).ok()
        };
        let hash = verify(rev).and_then(|object| verify(&format!("{object}^{{commit}}")));
        Ok(hash.and_then(|hash| hash.parse().ok()))
    }

    /// Where the history of `tip` left that of `rev`.
    pub fn fork_point(&self, rev: &str, tip: Option<ObjectId>) -> Result<ObjectId> {
        let other = self.resolve(rev)?;
        match tip.and_then(|tip| self.git().merge_base(other, tip).ok()?) {
            Some(base) => Ok(base.detach()),
            None if self.is_shallow() => {
                Err(Error::new(format!("this shallow clone ends before the branch meets `{rev}`"))
                    .help(DEEPEN))
            }
            None => Ok(other),
        }
    }

    /// HEAD, and whatever is being merged into it.
    pub fn next_parents(&self) -> Result<Vec<ObjectId>> {
        let merge_heads =
            std::fs::read_to_string(self.git_dir().join("MERGE_HEAD")).unwrap_or_default();
        // `git merge` runs pre-merge-commit before it writes MERGE_HEAD, and names the heads this way.
        let announced = std::env::vars_os()
            .filter_map(|(name, _)| name.to_str()?.strip_prefix("GITHEAD_")?.parse().ok());
        let merged = merge_heads.lines().filter_map(|hash| hash.parse().ok()).chain(announced);
        let mut parents: Vec<ObjectId> = self.head()?.into_iter().collect();
        for id in merged {
            if !parents.contains(&id) && self.git().has_object(id) {
                parents.push(id);
            }
        }
        Ok(parents)
    }

    /// The parents of a commit that this clone has. A shallow clone lacks the parents of its oldest
    /// commits.
    pub fn parents(&self, id: ObjectId) -> Result<Vec<ObjectId>> {
        let commit = self.find_commit(id)?;
        Ok(commit
            .parent_ids()
            .map(gix::Id::detach)
            .filter(|id| self.git().has_object(id))
            .collect())
    }

    /// Whether more than so many commits lead to HEAD. No more than those are read.
    pub fn has_more_commits_than(&self, count: usize) -> bool {
        let skip = format!("--skip={count}");
        self.run(&["rev-list", "-1", &skip, "HEAD", "--"]).is_ok_and(|hash| !hash.is_empty())
    }

    pub fn is_rebasing(&self) -> bool {
        ["rebase-merge", "rebase-apply"].iter().any(|folder| self.git_dir().join(folder).exists())
    }

    /// Whether a rebase has more commits to come after the present one.
    pub fn has_commits_to_pick(&self) -> bool {
        let list = self.git_dir().join("rebase-merge/git-rebase-todo");
        list.metadata().is_ok_and(|list| list.len() > 0)
    }

    /// Whether a rebase is checking out its base, and has picked nothing yet.
    pub fn is_starting_a_rebase(&self) -> bool {
        self.has_commits_to_pick() && !self.git_dir().join("rebase-merge/done").exists()
    }

    /// Whether `git am` has more patches to come after the present one.
    pub fn has_patches_to_apply(&self) -> bool {
        let read = |name| std::fs::read(self.git_dir().join("rebase-apply").join(name)).ok();
        read("next") != read("last")
    }

    pub(super) fn find_commit(&self, id: ObjectId) -> Result<gix::Commit<'_>> {
        self.git().find_commit(id).map_err(|error| unreadable(format_args!("commit {id}"), error))
    }

    pub fn describe(&self, id: ObjectId) -> Result<Commit> {
        use chrono::Datelike;
        let commit = self.find_commit(id)?;
        let author =
            commit.author().map_err(|error| unreadable(format_args!("commit {id}"), error))?.trim();
        let local =
            author.time().ok().and_then(|time| time.seconds.checked_add(time.offset.into()));
        let day = local.and_then(|seconds| chrono::DateTime::from_timestamp(seconds, 0));
        Ok(Commit {
            hash: id.to_string(),
            author: author.name.to_string(),
            email: author.email.to_string(),
            date: day.and_then(|day| Date::from_ymd(day.year(), day.month(), day.day())),
            subject: commit
                .message()
                .map(|message| secret::mask(&message.summary().to_string()).into())
                .unwrap_or_default(),
        })
    }
}
