//! What the server keeps: the open buffers and their stores. It tells the editor of their problems.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_server::{Message, Notification, Request};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Notification as _, PublishDiagnostics, ShowMessage,
};
use lsp_types::request::{self, InlayHintRefreshRequest};
use lsp_types::{
    Diagnostic, DiagnosticSeverity, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, MessageType, NumberOrString,
    PublishDiagnosticsParams, ShowMessageParams, Uri,
};
use serde_json::{Value, from_value};
use strata_code::engine::is_document;
use strata_code::workdir::canonical;
use strata_core::model::{CONFIG_FILE, Date};
use strata_ops::audit::SavedFile;
use strata_ops::authoring::{Problem, Severity, Workspace};

use super::following::{Loaded, follow};
use super::text::{Text, file_of, uri_of};
use super::{Event, auditing, in_one_line};

pub struct Server {
    to_editor: Box<dyn Fn(Message)>,
    events: Sender<Event>,
    to_auditor: Sender<PathBuf>,
    /// The parameters of `initialize`.
    client: Value,
    today: Option<Date>,
    /// By their URIs. Outside a project, only documents are kept.
    buffers: BTreeMap<String, Buffer>,
    /// By the folder of their `strata.toml`.
    stores: BTreeMap<PathBuf, Store>,
    requests_sent: Cell<i32>,
    /// Each is shown only once, since a store may be read again on every save.
    complaints: BTreeSet<String>,
}

pub struct Buffer {
    pub uri: Uri,
    /// With no symbolic link in its folder.
    file: PathBuf,
    /// The folder of its store. With no store, it is the file itself.
    root: PathBuf,
    version: i32,
    pub text: Text,
    pub saved: SavedFile,
}

struct Store {
    /// `None` while it cannot be read, as on a branch that has no store.
    workspace: Option<Workspace>,
    read_again: Box<dyn Fn()>,
}

/// An open file, with all that is needed to ask about it.
pub struct Open<'s> {
    pub workspace: &'s Workspace,
    pub path: String,
    pub text: &'s Text,
}

impl Server {
    pub fn new(
        to_editor: Box<dyn Fn(Message)>,
        events: Sender<Event>,
        client: Value,
        today: Option<Date>,
    ) -> Self {
        Self {
            to_editor,
            to_auditor: auditing::start(events.clone()),
            events,
            client,
            today,
            buffers: BTreeMap::new(),
            stores: BTreeMap::new(),
            requests_sent: Cell::new(0),
            complaints: BTreeSet::new(),
        }
    }

    pub fn send(&self, message: impl Into<Message>) {
        (self.to_editor)(message.into());
    }

    /// Sends a request whose answer is of no use to the server.
    pub fn ask<R: request::Request>(&self, params: R::Params) {
        self.requests_sent.set(self.requests_sent.get() + 1);
        self.send(Request::new(self.requests_sent.get().into(), R::METHOD.into(), params));
    }

    /// One of the editor's capabilities under `workspace`, by its JSON pointer.
    pub fn capability(&self, pointer: &str) -> &Value {
        self.client["capabilities"]["workspace"].pointer(pointer).unwrap_or(&Value::Null)
    }

    pub fn open(&self, uri: &str) -> Option<Open<'_>> {
        let buffer = self.buffers.get(uri)?;
        let workspace = self.stores.get(&buffer.root)?.workspace.as_ref()?;
        Some(Open { workspace, path: workspace.path_of(&buffer.file)?, text: &buffer.text })
    }

    pub fn buffer(&self, uri: &str) -> Option<&Buffer> {
        self.buffers.get(uri)
    }

    pub fn workspaces(&self) -> impl Iterator<Item = &Workspace> {
        self.stores.values().filter_map(|store| store.workspace.as_ref())
    }

    pub fn buffer_of(&self, file: &Path) -> Option<&Buffer> {
        self.buffers.values().find(|buffer| buffer.file == file)
    }

    /// An open file keeps the URI that the editor gave it, or the editor might open it twice.
    pub fn uri_for(&self, file: &Path) -> Option<Uri> {
        self.buffer_of(file).map(|buffer| buffer.uri.clone()).or_else(|| uri_of(file))
    }

    /// Reads the store of the editor's folder, so that it can be searched before any file is open.
    pub fn open_starting_store(&mut self, dir: &Path) {
        let folder = self.client["rootUri"].as_str().and_then(file_of);
        if let Ok(folder) = canonical(folder.as_deref().unwrap_or(dir)) {
            self.open_store_above(&folder);
        }
    }

    fn open_store_above(&mut self, folder: &Path) -> Option<PathBuf> {
        let is_root =
            |above: &&Path| self.stores.contains_key(*above) || above.join(CONFIG_FILE).is_file();
        let root = folder.ancestors().find(is_root)?.to_owned();
        if !self.stores.contains_key(&root) {
            let (first, read_again) = follow(&root, self.today, self.events.clone());
            self.stores.insert(root.clone(), Store { workspace: None, read_again });
            self.take(first?);
        }
        Some(root)
    }

    /// Puts a store that has just been read in place of the old one.
    pub fn take(&mut self, Loaded { root, workspace, unwatched }: Loaded) {
        for error in workspace.as_ref().err().into_iter().chain(&unwatched) {
            let message = format!("Strata: {}", in_one_line(error));
            if self.complaints.insert(message.clone()) {
                let params = ShowMessageParams { typ: MessageType::WARNING, message };
                self.send(Notification::new(ShowMessage::METHOD.into(), params));
            }
        }
        let mut workspace = workspace.ok();
        if let Some(workspace) = &mut workspace {
            let mut texts = Vec::new();
            for buffer in self.buffers.values().filter(|buffer| buffer.root == root) {
                texts
                    .extend(workspace.path_of(&buffer.file).map(|path| (path, &*buffer.text.text)));
            }
            workspace.set_texts(texts);
        }
        if let Some(store) = self.stores.get_mut(&root) {
            store.workspace = workspace;
        }
        self.publish(&root, |_, _| true);
        self.audit(self.buffers.values().filter(|buffer| buffer.root == root));
        if *self.capability("/inlayHint/refreshSupport") == true {
            self.ask::<InlayHintRefreshRequest>(());
        }
    }

    fn audit<'b>(&self, buffers: impl IntoIterator<Item = &'b Buffer>) {
        for buffer in buffers.into_iter().filter(|buffer| is_a_document(&buffer.file)) {
            let _ = self.to_auditor.send(buffer.file.clone());
        }
    }

    pub fn take_audit(&mut self, file: &Path, saved: SavedFile) {
        let Some(buffer) = self.buffers.values_mut().find(|it| it.file == file) else { return };
        let is_news = saved.problems(&buffer.text.text) != buffer.saved.problems(&buffer.text.text);
        buffer.saved = saved;
        if is_news {
            let root = buffer.root.clone();
            self.publish(&root, |workspace, path| workspace.path_of(file).as_deref() == Some(path));
        }
    }

    /// A notification cannot be answered, so one that cannot be read is passed over.
    pub fn notice(&mut self, Notification { method, params }: Notification) {
        let handled = match method.as_str() {
            DidOpenTextDocument::METHOD => from_value(params).map(|it| self.opened(it)),
            DidChangeTextDocument::METHOD => from_value(params).map(|it| self.changed(it)),
            DidSaveTextDocument::METHOD => from_value(params).map(|it| self.saved(it)),
            DidCloseTextDocument::METHOD => from_value(params).map(|it| self.closed(it)),
            _ => Ok(()),
        };
        if let Err(cause) = handled {
            tracing::warn!("cannot read {method}: {cause}");
        }
    }

    fn opened(&mut self, params: DidOpenTextDocumentParams) {
        let document = params.text_document;
        let Some(mut file) = file_of(document.uri.as_str()) else { return };
        if let Some((folder, name)) = file.parent().zip(file.file_name())
            && let Ok(real_folder) = canonical(folder)
        {
            file = real_folder.join(name);
        }
        let alone = || is_a_document(&file).then(|| file.clone());
        let Some(root) = self.open_store_above(&file).or_else(alone) else { return };
        let (uri, text) = (document.uri.as_str().to_owned(), Text::new(&document.text));
        let (version, saved) = (document.version, SavedFile::default());
        let buffer = Buffer { uri: document.uri, file, root, version, text, saved };
        self.audit([&buffer]);
        self.buffers.insert(uri.clone(), buffer);
        self.check(&uri);
    }

    fn changed(&mut self, mut params: DidChangeTextDocumentParams) {
        let uri = params.text_document.uri.as_str();
        let Some(buffer) = self.buffers.get_mut(uri) else { return };
        let Some(whole) = params.content_changes.pop() else { return };
        buffer.text = Text::new(&whole.text);
        buffer.version = params.text_document.version;
        self.check(uri);
    }

    /// The watcher can miss a change, such as a new file in an anchored folder.
    fn saved(&self, params: DidSaveTextDocumentParams) {
        if let Some(buffer) = self.buffers.get(params.text_document.uri.as_str())
            && let Some(store) = self.stores.get(&buffer.root)
        {
            (store.read_again)();
        }
        // Any file that is saved may be code that a document names.
        self.audit(self.buffers.values());
    }

    fn closed(&mut self, params: DidCloseTextDocumentParams) {
        let Some(buffer) = self.buffers.remove(params.text_document.uri.as_str()) else { return };
        if let Some(workspace) = workspace_mut(&mut self.stores, &buffer.root)
            && let Some(path) = workspace.path_of(&buffer.file)
        {
            workspace.close(&path);
        }
        self.send_diagnostics(&buffer, Vec::new());
        self.publish(&buffer.root, Workspace::is_open_entry);
    }

    /// Hands a buffer's new text to its workspace. An edit to one entry may flag any other.
    fn check(&mut self, uri: &str) {
        let buffer = &self.buffers[uri];
        let Some(workspace) = workspace_mut(&mut self.stores, &buffer.root) else {
            return self.publish(&buffer.root, |_, _| true);
        };
        let Some(edited) = workspace.path_of(&buffer.file) else { return };
        workspace.set_texts([(edited.clone(), &*buffer.text.text)]);
        self.publish(&buffer.root, |workspace, path| {
            path == edited || workspace.is_open_entry(&edited) && workspace.is_open_entry(path)
        });
    }

    /// Sends the problems of each of a store's open files that `is_wanted`.
    fn publish(&self, root: &Path, is_wanted: impl Fn(&Workspace, &str) -> bool) {
        let workspace = self.stores.get(root).and_then(|store| store.workspace.as_ref());
        let (mut buffers, mut paths) = (Vec::new(), Vec::new());
        for buffer in self.buffers.values().filter(|buffer| buffer.root == root) {
            match workspace
                .and_then(|workspace| Some((workspace, workspace.path_of(&buffer.file)?)))
            {
                Some((workspace, path)) if is_wanted(workspace, &path) => {
                    buffers.push(buffer);
                    paths.push(path);
                }
                Some(_) => {}
                None => self.send_diagnostics(buffer, buffer.saved.problems(&buffer.text.text)),
            }
        }
        let problems = workspace.map(|workspace| workspace.problems(&paths)).unwrap_or_default();
        for ((buffer, path), mut problems) in buffers.into_iter().zip(paths).zip(problems) {
            // An entry has the same findings among its cautions.
            if !workspace.is_some_and(|workspace| workspace.is_open_entry(&path)) {
                problems.extend(buffer.saved.problems(&buffer.text.text));
            }
            self.send_diagnostics(buffer, problems);
        }
    }

    fn send_diagnostics(&self, buffer: &Buffer, problems: Vec<Problem>) {
        let diagnostic = |problem: Problem| Diagnostic {
            range: buffer.text.range(&problem.span),
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(problem.code.into())),
            source: Some("strata".into()),
            message: problem.message,
            ..Diagnostic::default()
        };
        let params = PublishDiagnosticsParams {
            uri: buffer.uri.clone(),
            diagnostics: problems.into_iter().map(diagnostic).collect(),
            version: Some(buffer.version),
        };
        self.send(Notification::new(PublishDiagnostics::METHOD.into(), params));
    }
}

fn is_a_document(file: &Path) -> bool {
    file.file_name().and_then(|name| name.to_str()).is_some_and(is_document)
}

fn workspace_mut<'s>(
    stores: &'s mut BTreeMap<PathBuf, Store>,
    root: &Path,
) -> Option<&'s mut Workspace> {
    stores.get_mut(root)?.workspace.as_mut()
}
