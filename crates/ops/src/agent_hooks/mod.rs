//! `hooks agent`: what the store knows, sent to a coding agent at the moment when it matters.
//!
//! Nothing here runs a command from `strata.toml`, loads a model or uses the network.

mod moments;
mod recording;
mod sending;

use std::path::{Path, PathBuf};

use strata_core::agent_files::Agent;
use strata_core::agent_hooks::{Event, Moment, Reply, SessionMemory, note};
use strata_core::error::{Error, Result};
use strata_core::model::{CONFIG_FILE, Date};

use super::Context;
use super::setup::agent_checks::files_of;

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

/// One event, as it is being answered.
struct Hook<'a> {
    context: &'a Context,
    client: Agent,
    event: &'a Event,
    /// The folder that the agent's relative paths start from.
    folder: PathBuf,
    memory: SessionMemory,
    /// The note so far.
    text: String,
}

/// Never fails: what goes wrong is a complaint in the reply.
pub fn answer(caller: &Caller, event: &Event) -> Reply {
    let folder = caller.folder.join(event.folder.as_deref().unwrap_or_default());
    let has_a_store = |folder: &&PathBuf| {
        let folder = std::path::absolute(folder).unwrap_or_default();
        folder.is_dir() && folder.ancestors().any(|above| above.join(CONFIG_FILE).is_file())
    };
    // A plugin's hooks run in every project, and an agent may work outside the one that it started in.
    let Some(in_project) = [&folder, &caller.folder].into_iter().find(has_a_store) else {
        return Reply::default();
    };
    if event.moment == Moment::Other {
        return Reply::default();
    }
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

fn answer_in(in_project: &Path, folder: &Path, caller: &Caller, event: &Event) -> Result<Reply> {
    let context = Context { dry_run: caller.dry_run, ..Context::open(in_project, caller.today)? };
    if caller.is_stand_in {
        let [.., hooks] = files_of(&context.project, caller.client);
        if hooks.text.contains("strata hooks agent") {
            return Ok(Reply::default());
        }
    }
    if let Some(missing) = context.project.missing_store() {
        return Err(missing);
    }
    let session = event.session.as_ref().filter(|_| !caller.dry_run);
    let session = session.map(|id| format!("{} {id}", caller.client.name()));
    let opened = session.map(|session| context.project.open_session(&session)).transpose();
    let is_start = matches!(event.moment, Moment::Start { .. });
    let (file, mut complaint) = match opened {
        Ok(file) => (file, None),
        Err(cause) => (None, is_start.then(|| cannot_remember(&cause))),
    };
    let memory = file.as_ref().and_then(|file| serde_json::from_slice(&file.bytes).ok());
    let mut hook = Hook {
        context: &context,
        client: caller.client,
        event,
        folder: folder.to_owned(),
        memory: memory.unwrap_or_default(),
        text: String::new(),
    };
    if file.is_some() {
        hook.name_the_attempt();
    }
    hook.respond()?;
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
