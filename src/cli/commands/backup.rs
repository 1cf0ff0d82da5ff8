//! `strata backup` and `strata restore`

use std::path::PathBuf;

use strata_core::error::Result;
use strata_core::model::Retention;
use strata_core::model::prose::{count, some_of};
use strata_ops::backup::{Request, backup, restore};

use crate::cli::render::terminal::{self, GOOD};
use crate::cli::{Outcome, Session};

/// Write an age-encrypted archive of the project, its history and its uncommitted files
///
/// Options take the place of what [backup] in strata.toml says. Those settings need `strata trust` first.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  strata backup --to ~/backups --recipient \"$(age-keygen -y key.txt)\""
)]
pub struct Backup {
    /// The folder of archives
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// An age public key to encrypt to; repeat for several
    #[arg(long, short, value_name = "KEY")]
    recipient: Vec<String>,
    /// Keep only this many of the latest archives
    #[arg(long, value_name = "N")]
    keep: Option<usize>,
    /// A shell command that copies "$STRATA_ARCHIVE" offsite
    #[arg(long, value_name = "CMD")]
    push: Option<String>,
}

/// Bring a backup back, into a new or empty folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  strata restore shop.bundle.age restored --identity key.txt")]
pub struct Restore {
    /// A file that `strata backup` wrote
    archive: PathBuf,
    /// Where to put the project: a new or empty folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The file with the age private key, or `-` for standard input
    #[arg(long, short, value_name = "FILE")]
    identity: PathBuf,
}

impl Backup {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let context = session.context()?;
        let typed = Request {
            to: self.to.map(|to| session.absolute(&to)),
            recipients: self.recipient,
            push: self.push,
            keep: self.keep.map(|last| Retention { last, daily: 0, weekly: 0, monthly: 0 }),
        };
        let done = backup(&context, &typed)?;
        done.problems.iter().for_each(|problem| terminal::complain("warning", problem));
        session.report(&done, |page, done| {
            let files = count(done.files, "file");
            match &done.archive {
                Some(archive) => page.put(GOOD, format!("Backed up {files}")).line(format!(" to {}, and read it back.", archive.display())),
                None => page.line(format!("Dry run: nothing was written. It would back up {files}.")),
            };
            if done.shallow {
                page.line("This is a shallow clone: older history is not in it, and only `strata restore` opens it.");
            }
            for what in &done.left_out {
                page.line(format!("It leaves out {what}."));
            }
            if done.pushed {
                page.line("Pushed it offsite.");
            }
            if !done.pruned.is_empty() {
                let names = done.pruned.iter().map(|path| path.file_name().unwrap_or_default().display());
                page.line(format!("{} {}", if done.dry_run { "It would prune" } else { "Pruned" }, some_of(names, 5)));
            }
        })?;
        Ok(Outcome::found_if(!done.problems.is_empty()))
    }
}

impl Restore {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        session.allow(&[])?;
        let [archive, folder] = [self.archive, self.folder].map(|path| session.absolute(&path));
        let identity =
            if self.identity == *"-" { self.identity } else { session.absolute(&self.identity) };
        session.report(&restore(&archive, &identity, &folder, session.dry_run)?, |page, done| {
            let files = count(done.files, "file");
            page.line(match done.dry_run {
                true => format!("Dry run: nothing was written. The key opens it, and its {files} and history are whole."),
                false => format!("Restored {files} to {}. A backup holds no Git hooks, merge driver or remotes: run `strata hooks install` there.", done.folder.display()),
            });
        })
    }
}
