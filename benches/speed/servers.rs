//! Running MCP and language servers, as their clients talk to them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::generate::Store;

struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn start(store: &Store, command: &str) -> Self {
        let mut command = store.strata(&[command]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(process.stdout.take().unwrap()), process }
    }
}

impl Drop for Server {
    /// `wait` closes its input, which is its sign to end.
    fn drop(&mut self) {
        assert!(self.process.wait().unwrap().success() || std::thread::panicking());
    }
}

pub struct Mcp(Server);

impl Mcp {
    pub fn start(store: &Store) -> Self {
        let mut mcp = Self(Server::start(store, "mcp"));
        let client = json!({"name": "bench", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        mcp.ask("initialize", hello);
        mcp
    }

    /// The tool's reply, which must not be an error.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> String {
        let reply = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        assert!(reply.contains("\"isError\":false"), "{tool}: {reply}");
        reply
    }

    fn ask(&mut self, method: &str, params: Value) -> String {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let input = self.0.process.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut reply = String::new();
        self.0.replies.read_line(&mut reply).unwrap();
        reply
    }
}

/// With one file open.
pub struct Editor {
    server: Server,
    pub uri: String,
    pub text: String,
    version: i32,
}

impl Editor {
    /// Returns once the file's first diagnostics have come.
    pub fn open(store: &Store, path: &str) -> Self {
        let file = store.root().join(path);
        let uri = url::Url::from_file_path(&file).unwrap().to_string();
        let text = std::fs::read_to_string(&file).unwrap();
        let document = json!({"uri": uri, "languageId": "markdown", "version": 0, "text": text});
        let mut editor = Self { server: Server::start(store, "lsp"), uri, text, version: 0 };
        editor.ask("initialize", json!({"capabilities": {}}));
        editor.notify("initialized", json!({}));
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor.diagnostics();
        editor
    }

    /// The diagnostics of the file once it has this text.
    pub fn type_in(&mut self, text: &str) -> Value {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", change);
        self.diagnostics()
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params).into());
        let reply = self.receive(|message| message.get("method").is_none());
        assert!(reply.get("error").is_none(), "{method}: {reply}");
        reply
    }

    fn diagnostics(&mut self) -> Value {
        let version = self.version;
        self.receive(|message| message["params"]["version"] == version)
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.process.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        let next = || json!(Message::read(&mut self.server.replies).unwrap().unwrap());
        std::iter::repeat_with(next).find(is_awaited).unwrap()
    }
}
