//! A file for each session of an agent, in which its hooks keep what they remember. Losing one only
//! makes them repeat themselves.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use super::Project;

const FOLDER: &str = "sessions";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MAX_SESSION_BYTES: u64 = 64 << 20;
/// Of a longer transcript, only the end is read.
const MAX_TRANSCRIPT_BYTES: u64 = 16 << 20;

/// Locked while it is open, since a client may run several hooks of one session at once.
pub struct SessionFile {
    file: File,
    pub bytes: Vec<u8>,
}

impl Project {
    pub fn open_session(&self, session: &str) -> io::Result<SessionFile> {
        SessionFile::open(&self.create_writable_state_dir()?, session)
    }
}

impl SessionFile {
    pub fn open(state_dir: &Path, session: &str) -> io::Result<Self> {
        let folder = state_dir.join(FOLDER);
        fs::create_dir_all(&folder)?;
        let path = folder.join(&blake3::hash(session.as_bytes()).to_hex()[..32]);
        if folder.is_symlink() || path.is_symlink() {
            return Err(io::Error::other("it is a symbolic link"));
        }
        if !path.exists() {
            remove_old_sessions(&folder);
        }
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        let mut bytes = Vec::new();
        (&file).take(MAX_SESSION_BYTES).read_to_end(&mut bytes)?;
        Ok(Self { file, bytes })
    }

    pub fn save(mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes == self.bytes {
            return Ok(());
        }
        self.file.rewind()?;
        self.file.write_all(bytes)?;
        self.file.set_len(bytes.len() as u64)
    }
}

fn remove_old_sessions(folder: &Path) {
    for session in fs::read_dir(folder).into_iter().flatten().flatten() {
        let modified = session.metadata().and_then(|metadata| metadata.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            fs::remove_file(session.path()).ok();
        }
    }
}

/// The transcript that a client keeps of a session.
pub fn read_transcript(path: &Path) -> io::Result<String> {
    // Opening a pipe could wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(io::SeekFrom::Start(metadata.len().saturating_sub(MAX_TRANSCRIPT_BYTES)))?;
    file.take(MAX_TRANSCRIPT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
}
