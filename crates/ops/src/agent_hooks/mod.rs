//! `hooks agent`: what the store and the audit know, sent to a coding agent at the moment when it matters.
//!
//! Nothing here runs a command from `strata.toml`, loads a model or uses the network.

mod documents;
mod moments;
mod recording;
mod sending;

use std::path::{Path, PathBuf};

use strata_core::agent_files::Agent;
use strata_core::agent_hooks::{Event, Moment, Reply, SessionMemory, note};
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Date};

use self::documents::{Documents, News, repository_around};
use super::Context;
use super::setup::agent_checks::files_of;
use crate::store::Project;

/// Where the store has more to say than fits, stale lines still get this much of a note.
const BYTES_FOR_DOCUMENTS: usize = 1_400;
/// The marks around a note.
const MARKS_BYTES: usize = 26;

/// Who is calling, and from where.
pub struct Caller {
    pub client: Agent,
    /// The hook is not the one that `init` installs for this client: it is a plugin's, or another
    /// client's. It then keeps quiet where the project has the client's own.
    pub is_stand_in: bool,
    /// The folder in which the hook was started.
    pub folder: PathBuf,
    pub today: Option<Date>,
    pub dry_run: bool,
}

impl Caller {
    /// The name under which an event's session is remembered, if it is to be.
    fn session_of(&self, event: &Event) -> Option<String> {
        let session = event.session.as_ref().filter(|_| !self.dry_run)?;
        Some(format!("{} {session}", self.client.name()))
    }

    fn is_needless_in(&self, project: &Project) -> bool {
        self.is_stand_in && {
            let [.., hooks] = files_of(project, self.client);
            hooks.text.contains("strata hooks agent")
        }
    }
}

/// One event, as it is being answered from the store.
struct Hook<'a> {
    context: &'a Context,
    client: Agent,
    event: &'a Event,
    /// The folder that the agent's relative paths start from.
    folder: PathBuf,
    memory: SessionMemory,
    /// The note so far.
    text: String,
    /// The most bytes that it may have.
    room: usize,
}

/// Never fails: what goes wrong is a complaint in the reply.
pub fn answer(caller: &Caller, event: &Event) -> Reply {
    let folder = caller.folder.join(event.folder.as_deref().unwrap_or_default());
    let has_a_store = |folder: &&PathBuf| {
        let folder = std::path::absolute(folder).unwrap_or_default();
        folder.is_dir() && folder.ancestors().any(|above| above.join(CONFIG_FILE).is_file())
    };
    if event.moment == Moment::Other {
        return Reply::default();
    }
    // A plugin's hooks run in every project, and an agent may work outside the one that it started in.
    let Some(in_project) = [&folder, &caller.folder].into_iter().find(has_a_store) else {
        return Reply { note: note_with_no_store(&folder, caller, event), complaint: None };
    };
    match answer_in(in_project, &folder, caller, event) {
        Ok(reply) => reply,
        // A store that cannot be read is named once in a turn, and not after every tool.
        Err(error) if matches!(event.moment, Moment::Start { .. } | Moment::Prompt(_)) => {
            let unreadable = "The project's memory cannot be read, so nothing will be recalled. \
                              `strata doctor` says why.";
            let is_start = matches!(event.moment, Moment::Start { .. });
            Reply { note: is_start.then(|| note::enclose(unreadable)), complaint: Some(error) }
        }
        Err(_) => Reply::default(),
    }
}

fn note_with_no_store(folder: &Path, caller: &Caller, event: &Event) -> Option<String> {
    let top = repository_around(folder)?;
    if caller.is_needless_in(&Project::with_config(&top.root, String::new()).ok()?) {
        return None;
    }
    let mut documents = Documents::open(caller, event, folder, top, None);
    let news = documents.news();
    documents.follow_the_work();
    let text = documents.tell(&news, room_for_documents(event, 0));
    (!text.is_empty()).then(|| note::enclose(&text))
}

fn room_in_a_note(event: &Event) -> usize {
    if matches!(event.moment, Moment::Stop { .. }) {
        note::MAX_BYTES_AT_A_STOP
    } else {
        note::MAX_BYTES
    }
}

/// What is left beside the store's part. No list of stale lines is longer than a stop's note.
fn room_for_documents(event: &Event, taken: usize) -> usize {
    room_in_a_note(event)
        .saturating_sub(taken)
        .min(note::MAX_BYTES_AT_A_STOP)
        .saturating_sub(MARKS_BYTES)
}

fn answer_in(in_project: &Path, folder: &Path, caller: &Caller, event: &Event) -> Result<Reply> {
    let context = Context { dry_run: caller.dry_run, ..Context::open(in_project, caller.today)? };
    if caller.is_needless_in(&context.project) {
        return Ok(Reply::default());
    }
    if let Some(missing) = context.project.missing_store() {
        return Err(missing);
    }
    let session = caller.session_of(event);
    let opened = session.map(|session| context.project.open_session(&session)).transpose();
    let is_start = matches!(event.moment, Moment::Start { .. });
    let (file, mut complaint) = match opened {
        Ok(file) => (file, None),
        Err(cause) => (None, is_start.then(|| cannot_remember(&cause))),
    };
    let memory = file.as_ref().and_then(|file| serde_json::from_slice(&file.bytes).ok());
    let mut documents = repository_around(in_project)
        .map(|top| Documents::open(caller, event, folder, top, Some(&context.project)));
    let news = documents.as_mut().map_or_else(News::default, Documents::news);
    let (whole_news, _) = news.within(room_for_documents(event, 0));
    // Its closing lines take a little more room when they have to count what is left out.
    let kept =
        if whole_news.is_empty() { 0 } else { (whole_news.len() + 100).min(BYTES_FOR_DOCUMENTS) };
    let mut hook = Hook {
        context: &context,
        client: caller.client,
        event,
        folder: folder.to_owned(),
        memory: memory.unwrap_or_default(),
        text: String::new(),
        room: room_in_a_note(event) - kept,
    };
    if file.is_some() {
        hook.name_the_attempt();
    }
    std::thread::scope(|scope| {
        scope.spawn(|| documents.as_mut().map(Documents::follow_the_work));
        hook.respond()
    })?;
    if let Some(documents) = documents {
        let taken = note::enclose(&hook.text).len().saturating_sub(MARKS_BYTES);
        hook.text.insert_str(0, &documents.tell(&news, room_for_documents(event, taken)));
    }
    if let Some(file) = file {
        complaint = hook.record().err();
        let saved = file.save(&serde_json::to_vec(&hook.memory).unwrap_or_default());
        complaint = complaint.or(saved.err().map(|cause| cannot_remember(&cause)));
    }
    Ok(Reply { note: (!hook.text.is_empty()).then(|| note::enclose(&hook.text)), complaint })
}

fn cannot_remember(cause: &std::io::Error) -> Error {
    Error::new(format!("this session cannot be remembered, so notes may repeat: {cause}"))
        .help("run `strata doctor`")
}

impl Hook<'_> {
    /// The subagent that the event is about, or nothing for the main agent.
    fn listener(&self) -> String {
        self.event.subagent.clone().unwrap_or_default()
    }
}
