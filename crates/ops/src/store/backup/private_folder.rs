//! The only place where a backup or a restore puts decrypted data. It does not outlast the process.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use strata_core::error::{Error, Result};

const PREFIX: &str = ".strata-private-";
/// Locked for as long as the folder is in use, and empty until it is locked.
const LOCK: &str = "in-use";

/// A folder that other users cannot open. It is removed when this is dropped, by a watchdog if the
/// process is killed, and by the next one in the same place if the machine itself went down.
pub struct PrivateFolder {
    _lock: File,
    folder: tempfile::TempDir,
    watchdog: Child,
}

impl PrivateFolder {
    pub fn temporary() -> Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        remove_abandoned(parent);
        let make = || {
            let builder = &mut tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
            let mut lock = File::create_new(folder.path().join(LOCK))?;
            // On a file system with no locks it stays empty, so nobody takes it for abandoned.
            if lock.lock().is_ok() {
                lock.write_all(b"\n")?;
            }
            io::Result::Ok(Self { _lock: lock, watchdog: watch(folder.path())?, folder })
        };
        make().map_err(|cause| Error::io("write in", parent, cause))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        // Waiting for a child closes its stdin first.
        self.watchdog.wait().ok();
    }
}

fn remove_abandoned(parent: &Path) {
    for child in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = child.file_name().to_string_lossy().starts_with(PREFIX)
            && child.file_type().is_ok_and(|kind| kind.is_dir());
        let is_free = |lock: File| {
            lock.metadata().is_ok_and(|found| found.len() > 0) && lock.try_lock().is_ok()
        };
        if is_ours && File::open(child.path().join(LOCK)).is_ok_and(is_free) {
            fs::remove_dir_all(child.path()).ok();
        }
    }
}

/// Starts a shell that removes the folder when its own stdin closes. The system closes that however
/// Strata ends, even by `kill -9`.
fn watch(folder: &Path) -> io::Result<Child> {
    let mut shell = removing_shell();
    shell.env("FOLDER", folder).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.spawn()
}

#[cfg(unix)]
fn removing_shell() -> Command {
    use std::os::unix::process::CommandExt;
    // A `git` that has outlived Strata may add a file while the first removal is under way.
    let script = r#"trap '' HUP INT TERM; read -r _
        command -p rm -rf -- "$FOLDER" || { command -p sleep 1; command -p rm -rf -- "$FOLDER"; }"#;
    let mut shell = Command::new("/bin/sh");
    // In a group of its own, it is spared by the Ctrl-C that ends Strata.
    shell.args(["-c", script]).process_group(0);
    shell
}

#[cfg(windows)]
fn removing_shell() -> Command {
    use std::os::windows::process::CommandExt;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let mut shell = Command::new("cmd");
    shell.raw_arg(r#"/S /C "set /p line= & rmdir /S /Q "%FOLDER%"""#);
    shell.creation_flags(CREATE_NEW_PROCESS_GROUP);
    shell
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_left_by_a_crash_is_removed_and_one_in_use_is_not() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = PrivateFolder::inside(parent.path()).unwrap();
        let left = parent.path().join(format!("{PREFIX}left"));
        fs::create_dir(&left).unwrap();
        fs::write(left.join(LOCK), "\n").unwrap();

        drop(PrivateFolder::inside(parent.path()).unwrap());
        assert!(!left.exists() && in_use.path().exists());
        drop(in_use);
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    }
}
