//! Several clones of one store. Each step is committed, and then checked against the model.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::account::Account;
use crate::properties::flags;
use crate::properties::reference::Reference;
use crate::properties::world::{Act, World, start};
use crate::reviewing::queue::queue;
use crate::setup::hooks::driver::merge_entry;

pub const CLONES: usize = 3;
/// The branch that each clone is on. Off the trunk, a judgment is a file of its own.
const BRANCHES: [&str; CLONES] = ["main", "work", "more-work"];
const PREMISES: [&[usize]; 5] = [&[], &[], &[0], &[1, 2], &[2, 3]];
const DRIVER_FILES: &str = "STRATA_TEST_DRIVER_FILES";
const DRIVER_TEST: &str = "no_history_revives_a_claim_or_clears_a_flag";

/// Git's own path. A program that must be looked for on the PATH takes far longer to start.
static GIT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Command::new("git").arg("--exec-path").output().unwrap().stdout;
    Path::new(String::from_utf8(folder).unwrap().trim()).join("git")
});

#[derive(Clone, Copy, Debug)]
pub enum Join {
    Merge,
    Squash,
    Rebase,
    /// Of the commit that is this many before the last one made in the other clone.
    CherryPick(usize),
}

pub struct Team {
    members: Vec<Member>,
    /// In half of the histories the day never changes, so that dates cannot tell acts apart.
    days_pass: bool,
    pub story: Vec<String>,
    pub tally: BTreeMap<String, usize>,
}

struct Member {
    world: World,
    branch: &'static str,
    objects: PathBuf,
    account: Account,
    /// The commits of the commands that were run here, each with its events.
    commits: Vec<(String, Account)>,
}

/// A unit test has no `strata` program for Git to call, so Git calls the test itself.
pub fn act_as_merge_driver_if_asked() {
    let Ok(files) = std::env::var(DRIVER_FILES) else { return };
    let files: Vec<_> = files.split(' ').map(Path::new).collect();
    let here = std::env::current_dir().unwrap();
    let is_conflicted = merge_entry(&here, [files[0], files[1], files[2]], files[3]).unwrap();
    std::process::exit(is_conflicted.into());
}

impl Team {
    pub fn new(seed: u64) -> Self {
        let member = |branch| Member {
            branch,
            world: World::new(&[]),
            objects: PathBuf::new(),
            account: Account::default(),
            commits: Vec::new(),
        };
        let mut members: Vec<Member> = BRANCHES.map(member).into();
        // The clones keep their objects in one folder. Fetching would take most of the time.
        let objects = Path::new(members[0].folder()).join(".git/objects");
        for member in &mut members {
            member.objects = objects.clone();
            member.git(&["init", "-q", "--template=", "--initial-branch", member.branch]).unwrap();
        }
        let first = &mut members[0];
        first.write(".gitattributes", "*.md merge=strata\n");
        first.write(".gitignore", "/BRIEFING.md\n");
        for (id, premises) in PREMISES.iter().enumerate() {
            first.world.act(&Act::Add(id, premises.to_vec(), None)).unwrap();
        }
        first.git(&["add", "-A"]).unwrap();
        first.commit();
        for member in &members[1..] {
            member.git(&["reset", "--hard", &members[0].head()]).unwrap();
        }
        Self { members, days_pass: seed % 2 == 1, story: Vec::new(), tally: BTreeMap::new() }
    }

    pub fn reference(&self, clone: usize) -> Reference {
        self.members[clone].world.reference()
    }

    /// Runs a command in one clone, and commits what it did.
    pub fn run(&mut self, clone: usize, act: &Act) -> Result<(), String> {
        let number = self.story.len();
        let today = start().plus_days(if self.days_pass { number as i64 } else { 0 });
        self.members.iter_mut().for_each(|member| member.world.context.today = today);
        let member = &mut self.members[clone];
        member.world.reason = format!("Act {number}");
        let before = member.world.reference();
        let Some(judged) = member.world.act(act) else { return Ok(()) };
        let after = member.world.reference();
        let events = member.account.events_of((act, number), &judged, &before, &after);
        member.account.0.extend(events.0.clone());
        member.git(&["add", "-A"]).unwrap();
        member.commit();
        member.commits.push((member.head(), events));
        self.story.push(format!("{number}: clone {clone}: {act:?}"));
        *self.tally.entry("commands".into()).or_default() += 1;
        self.check(clone)
    }

    /// Brings the work of another clone into one. A conflict is an honest outcome, and is aborted.
    pub fn join(
        &mut self,
        clone: usize,
        other: usize,
        join: Join,
        with_driver: bool,
    ) -> Result<(), String> {
        let (ours, theirs) = (&self.members[clone], &self.members[other]);
        let tip = theirs.head();
        let (verb, arguments, brought) = match join {
            Join::Merge => ("merge", vec!["--no-edit", tip.as_str()], &theirs.account),
            Join::Squash => ("merge", vec!["--squash", tip.as_str()], &theirs.account),
            Join::Rebase => ("rebase", vec![tip.as_str()], &theirs.account),
            Join::CherryPick(back) => match theirs.commits.iter().rev().nth(back) {
                Some((commit, events)) => ("cherry-pick", vec![commit.as_str()], events),
                None => return Ok(()),
            },
        };

        let program = std::env::current_exe().unwrap();
        let driver = format!(
            "merge.strata.driver={DRIVER_FILES}=\"%O %A %B \"%P '{}' {DRIVER_TEST}",
            program.display()
        );
        let settings = if with_driver { vec!["-c", &driver] } else { Vec::new() };
        let before = ours.world.reference();
        let outcome = if ours.git(&[settings, vec![verb], arguments].concat()).is_none() {
            let abort = if verb == "rebase" { ["rebase", "--abort"] } else { ["reset", "--hard"] };
            ours.git(&abort).unwrap();
            "stopped"
        } else {
            if let Join::Squash = join {
                ours.commit();
            }
            let is_changed = ours.world.reference().files != before.files;
            let brought = brought.0.clone();
            self.members[clone].account.0.extend(brought);
            if is_changed { "changed the store" } else { "brought nothing" }
        };

        let name = if let Join::Squash = join { "squash" } else { verb };
        let how = format!("{name} {} the driver", if with_driver { "with" } else { "without" });
        let number = self.story.len();
        self.story.push(format!("{number}: clone {clone}: {join:?} of {other}: {how} {outcome}"));
        *self.tally.entry(format!("{how} {outcome}")).or_default() += 1;
        self.check(clone)
    }

    pub fn check(&self, clone: usize) -> Result<(), String> {
        let Member { world, account, .. } = &self.members[clone];
        let (files, found) = (world.reference(), flags(&world.context.view().unwrap()));
        account.check(&files, &found.keys().cloned().collect())?;
        let expected = files.flags();
        if found != expected {
            return Err(format!("Strata flags {found:?}, and the model {expected:?}"));
        }
        Ok(())
    }

    /// Whatever the merges have done, working through the queue must empty it.
    pub fn judge_everything(&self, clone: usize) -> Result<(), String> {
        let world = &self.members[clone].world;
        let flagged = queue(&world.context.view().unwrap()).flagged;
        for step in flagged.chunk_by(|a, b| a.step == b.step) {
            let ids = step.iter().map(|item| item.id.to_string()).collect();
            world.hold(ids, false).map_err(|refusal| format!("clone {clone}: {refusal}"))?;
        }
        match world.reference().flags() {
            left if left.is_empty() => Ok(()),
            left => Err(format!("clone {clone} is still flagged: {left:?}")),
        }
    }

    pub fn rewrite(&self, clone: usize, entry: usize, change: fn(String) -> String) {
        let (member, path) = (&self.members[clone], format!("knowledge/facts/e{entry}.md"));
        let text = std::fs::read_to_string(Path::new(member.folder()).join(&path)).unwrap();
        member.write(&path, &change(text));
    }
}

impl Member {
    fn folder(&self) -> &str {
        self.world.context.project.root.to_str().unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::write(Path::new(self.folder()).join(path), text).unwrap();
    }

    fn head(&self) -> String {
        let branch = Path::new(self.folder()).join(".git/refs/heads").join(self.branch);
        std::fs::read_to_string(branch).unwrap().trim().into()
    }

    fn commit(&self) {
        self.git(&["commit", "-qa", "--allow-empty", "-m", &self.world.reason]).unwrap();
    }

    /// `None` where Git failed.
    fn git(&self, arguments: &[&str]) -> Option<()> {
        let mut git = Command::new(&*GIT);
        git.current_dir(self.folder()).env_clear();
        git.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_OBJECT_DIRECTORY", &self.objects);
        // With fixed dates, one seed makes the same commits on every run.
        git.env("GIT_AUTHOR_DATE", "2026-06-01T12:00:00Z");
        git.env("GIT_COMMITTER_DATE", "2026-06-01T12:00:00Z");
        for setting in [
            "user.name=test",
            "user.email=test@example.com",
            "core.fsync=none",
            "maintenance.auto=false",
            "merge.renames=false",
        ] {
            git.args(["-c", setting]);
        }
        git.args(arguments).output().unwrap().status.success().then_some(())
    }
}
