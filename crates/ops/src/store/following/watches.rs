//! Linux's inotify, read when an answer is needed.
//!
//! The kernel queues an event before the call that caused it returns. So whatever was written before
//! a request came is in the queue, and no waiting is needed. The `notify` crate hands its events over
//! on another thread, some time later, and so cannot promise that.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::Touched;

/// A network's or a virtual machine's shared folder can change with no word to this kernel.
const LOCAL_FILE_SYSTEMS: [u32; 8] = [
    0x0000_ef53, // ext2, ext3 and ext4
    0x0102_1994, // tmpfs
    0x2fc1_2fc1, // ZFS
    0x5846_5342, // XFS
    0x794c_7630, // overlayfs
    0x9123_683e, // Btrfs
    0xca45_1a4e, // bcachefs
    0xf2f5_2010, // F2FS
];
const CHANGES: WatchFlags = WatchFlags::ALL_EVENTS
    .difference(WatchFlags::ACCESS)
    .difference(WatchFlags::OPEN)
    .difference(WatchFlags::CLOSE_NOWRITE);

pub struct Watches {
    queue: OwnedFd,
    /// The project path of each watched folder, by the number of its watch.
    folders: Mutex<HashMap<i32, String>>,
    has_blind_spot: AtomicBool,
}

impl Watches {
    pub fn new() -> Option<Self> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        Some(Self { queue, folders: Mutex::default(), has_blind_spot: AtomicBool::new(false) })
    }

    /// Call this before the folder is listed, so that no change falls between the two.
    pub fn add_folder(&self, path: &str, full: &Path) {
        let is_local = rustix::fs::statfs(full)
            .is_ok_and(|system| LOCAL_FILE_SYSTEMS.contains(&(system.f_type as u32)));
        match inotify::add_watch(&self.queue, full, CHANGES) {
            Ok(watch) if is_local => drop(self.folders().insert(watch, path.to_owned())),
            _ => self.add_blind_spot(),
        }
    }

    /// A file with a second name can be written through that one, in a folder that is not watched.
    pub fn add_file(&self, metadata: &Metadata) {
        if metadata.nlink() > 1 {
            self.add_blind_spot();
        }
    }

    pub fn add_blind_spot(&self) {
        self.has_blind_spot.store(true, Ordering::Relaxed);
    }

    pub fn sees_everything(&self) -> bool {
        !self.has_blind_spot.load(Ordering::Relaxed)
    }

    /// Whether the folder that is now at this path is watched. Watching one again gives the same number.
    pub fn has_folder(&self, full: &Path) -> bool {
        inotify::add_watch(&self.queue, full, CHANGES)
            .is_ok_and(|watch| self.folders().contains_key(&watch))
    }

    /// Empties the queue. `None` means that events were lost, or that a watched folder itself changed.
    pub(super) fn take_touched(&self) -> Option<BTreeSet<Touched>> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let (folders, mut touched) = (self.folders(), BTreeSet::new());
        loop {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return Some(touched),
                Err(_) => return None,
            };
            // The event that reports an overflow has neither a folder nor a name.
            let (folder, name) = (folders.get(&event.wd())?, event.file_name()?.to_str().ok()?);
            let path = if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
            touched.insert(Touched { path, is_folder: event.events().contains(ReadFlags::ISDIR) });
        }
    }

    fn folders(&self) -> MutexGuard<'_, HashMap<i32, String>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
