//! A language server: what Strata knows, shown in an editor. It holds no rule of its own.
//!
//! One thread answers the editor, from a `Workspace` for each store that has a file open. Another
//! thread for each store watches the disk and hands over a new workspace after any change, so a
//! keystroke never waits for the store to be read. A third audits the open documents, which need no store.

mod auditing;
mod editing;
mod following;
mod hover;
mod reading;
mod server;
mod text;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use lsp_server::{Connection, ErrorCode, Message, Request, Response};
use lsp_types::request::{
    self, CodeActionRequest, Completion, ExecuteCommand, GotoDefinition, HoverRequest,
    InlayHintRequest, PrepareRenameRequest, References, Rename, Request as _, Shutdown,
    WorkspaceSymbolRequest,
};
use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_ops::audit::SavedFile;

use self::following::Loaded;
use self::server::Server;

enum Event {
    FromEditor(Message),
    Loaded(Box<Loaded>),
    Audited(PathBuf, SavedFile),
    Disconnected,
}

/// Serves one editor on standard input and output, until it says `exit` or goes away.
pub fn serve(dir: &Path, today: Option<Date>) -> Result<()> {
    let (connection, io_threads) = Connection::stdio();
    let handshake = connection.initialize_start().and_then(|(id, client)| {
        connection.initialize_finish(id, introduction())?;
        Ok(client)
    });
    let client = match handshake {
        Ok(client) => client,
        Err(cause) if cause.channel_is_disconnected() => {
            drop(connection);
            return io_threads.join().map_err(cannot_talk);
        }
        Err(cause) => return Err(cannot_talk(cause)),
    };

    let Connection { sender: to_editor, receiver: from_editor } = connection;
    let (events, incoming) = mpsc::channel();
    let send = Box::new(move |message| drop(to_editor.send(message)));
    let mut server = Server::new(send, events.clone(), client, today);
    thread::spawn(move || {
        for mut message in from_editor {
            match &mut message {
                Message::Request(request) => text::mend_uris(&mut request.params),
                Message::Notification(notice) => text::mend_uris(&mut notice.params),
                Message::Response(_) => {}
            }
            let _ = events.send(Event::FromEditor(message));
        }
        let _ = events.send(Event::Disconnected);
    });

    server.open_starting_store(dir);
    let mut is_shut_down = false;
    for event in incoming {
        match event {
            Event::FromEditor(Message::Request(request)) => {
                is_shut_down |= request.method == Shutdown::METHOD;
                let response = answer(&server, request);
                server.send(response);
            }
            Event::FromEditor(Message::Notification(notification)) => server.notice(notification),
            Event::FromEditor(Message::Response(_)) => {}
            // An editor that saves and quits must not be asked anything as it leaves.
            Event::Loaded(_) | Event::Audited(..) if is_shut_down => {}
            Event::Audited(file, saved) => server.take_audit(&file, saved),
            Event::Loaded(loaded) => server.take(*loaded),
            // The transport stops reading after `exit`, so that ends up here too.
            Event::Disconnected => break,
        }
    }
    drop(server);
    io_threads.join().map_err(cannot_talk)
}

fn cannot_talk(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot talk to the editor: {cause}"))
        .help("`strata lsp` is for an editor to run, and speaks the Language Server Protocol")
}

/// The answer to `initialize`. Positions are in UTF-16, the one encoding that every editor has.
fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "strata", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": lsp_types::TextDocumentSyncKind::FULL,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": ["[", "/", "#"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "workspaceSymbolProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": true,
            "executeCommandProvider": { "commands": [editing::ACCEPT_PREMISE] },
        },
    })
}

fn answer(server: &Server, request: Request) -> Response {
    match request.method.as_str() {
        Completion::METHOD => run::<Completion>(request, |it| Ok(server.complete(it))),
        HoverRequest::METHOD => run::<HoverRequest>(request, |it| Ok(server.hover(it))),
        GotoDefinition::METHOD => run::<GotoDefinition>(request, |it| Ok(server.definition(it))),
        References::METHOD => run::<References>(request, |it| Ok(server.references(it))),
        InlayHintRequest::METHOD => run::<InlayHintRequest>(request, |it| Ok(server.hints(it))),
        WorkspaceSymbolRequest::METHOD => {
            run::<WorkspaceSymbolRequest>(request, |it| Ok(Some(server.symbols(&it.query))))
        }
        CodeActionRequest::METHOD => run::<CodeActionRequest>(request, |it| Ok(server.actions(it))),
        ExecuteCommand::METHOD => run::<ExecuteCommand>(request, |it| server.execute(it)),
        PrepareRenameRequest::METHOD => {
            run::<PrepareRenameRequest>(request, |it| server.prepare_rename(it))
        }
        Rename::METHOD => run::<Rename>(request, |it| server.rename(it)),
        Shutdown::METHOD => Response::new_ok(request.id, ()),
        unknown => {
            let message = format!("Strata does not answer `{unknown}`");
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
        }
    }
}

fn run<R: request::Request>(
    request: Request,
    handle: impl FnOnce(R::Params) -> Result<R::Result>,
) -> Response {
    let (code, message) = match serde_json::from_value(request.params).map(handle) {
        Ok(Ok(result)) => return Response::new_ok(request.id, result),
        Ok(Err(refusal)) => (ErrorCode::RequestFailed, in_one_line(&refusal)),
        Err(cause) => (ErrorCode::InvalidParams, cause.to_string()),
    };
    Response::new_err(request.id, code as i32, message)
}

fn in_one_line(error: &Error) -> String {
    match &error.help {
        Some(help) => format!("{}; {help}", error.message),
        None => error.message.clone(),
    }
}
