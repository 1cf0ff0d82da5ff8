//! What has been done in a working tree: the files that are not committed, and the commits that were
//! made in it.

use std::time::SystemTime;

use foldhash::HashSet;
use strata_core::error::Result;

use super::{ObjectId, Repo};

/// Nobody makes more commits, or moves HEAD more often, between two looks.
const MAX_MOVES: &str = "--max-count=2000";
/// A rebase changes a commit's hash, and keeps these.
const IDENTITY: &str = "%at %ae %s";

/// The commits that were made in this working tree since some moment, and that lead to HEAD.
#[derive(Default)]
pub struct Made {
    pub commits: HashSet<ObjectId>,
    /// Whether an amendment or a reset may have put earlier work into them.
    pub may_repeat_older_ones: bool,
}

impl Repo {
    /// What `git status` lists, from the top. A folder that is wholly untracked ends in `/`.
    pub fn dirty_paths(&self) -> Result<Vec<String>> {
        let arguments = "status --porcelain -z --no-renames -unormal --ignore-submodules=all";
        let listed = self.run(&Vec::from_iter(arguments.split(' ')))?;
        Ok(listed.split('\0').filter_map(|line| line.get(3..)).map(String::from).collect())
    }

    /// The files that HEAD changed, if it was made here after some moment. A commit's own time is
    /// in whole seconds, so that of the reflog's file is used.
    pub fn paths_committed_after(&self, moment: SystemTime) -> Vec<String> {
        let moved = self.git_dir().join("logs/HEAD").metadata().and_then(|log| log.modified());
        if !moved.is_ok_and(|moved| moved > moment) {
            return Vec::new();
        }
        let arguments = "log -g -1 -z --name-only --no-renames --no-show-signature --format=%gs";
        let listed = self.run(&Vec::from_iter(arguments.split(' '))).unwrap_or_default();
        let Some((action, paths)) = listed.split_once("\0\n") else { return Vec::new() };
        let paths = paths.split_terminator('\0').map(String::from);
        paths.filter(|_| action.starts_with("commit")).collect()
    }

    /// Names the present moment in HEAD's reflog, for `made_since`.
    pub fn last_move(&self) -> String {
        self.moves("--max-count=1")
    }

    /// A commit that was pulled or checked out has no line of its own in the reflog, whoever wrote it
    /// and when. `head` is what HEAD was at `last_move`.
    pub fn made_since(&self, last_move: &str, head: Option<ObjectId>) -> Result<Made> {
        let (mut made, mut identities) = (Made::default(), HashSet::default());
        let moves = self.moves(MAX_MOVES);
        for line in moves.lines().take_while(|line| *line != last_move) {
            let [_, action, identity] = Vec::from_iter(line.split('\0'))[..] else { continue };
            if action.starts_with("commit") || action.starts_with("revert") {
                identities.insert(identity);
            }
            made.may_repeat_older_ones |=
                action.starts_with("commit (amend)") || action.starts_with("reset");
        }
        if identities.is_empty() {
            return Ok(made);
        }
        let format = format!("--format=%H {IDENTITY}");
        let older = head.map(|head| format!("^{head}"));
        let mut arguments = vec!["log", "--no-show-signature", "--no-merges", MAX_MOVES, &format];
        arguments.extend(["HEAD"].into_iter().chain(older.as_deref()).chain(["--"]));
        for (hash, identity) in self.run(&arguments)?.lines().filter_map(|it| it.split_once(' ')) {
            if identities.contains(identity) {
                made.commits.extend(hash.parse::<ObjectId>());
            }
        }
        Ok(made)
    }

    /// Lines of the reflog, the newest first. There is none before the first commit.
    fn moves(&self, limit: &str) -> String {
        let format = format!("--format=%H %gd%x00%gs%x00{IDENTITY}");
        self.run(&["log", "-g", "--no-show-signature", "--date=unix", limit, &format, "HEAD", "--"])
            .unwrap_or_default()
    }
}
