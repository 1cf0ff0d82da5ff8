//! A client that speaks raw JSON-RPC to `strata mcp`, so that tests can also say what no SDK would.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub struct Mcp {
    child: Child,
    replies: BufReader<ChildStdout>,
    /// Sent with each request from revision 2026-07-28 on, in place of a handshake.
    meta: Option<Value>,
}

impl Mcp {
    /// A server that has been sent nothing yet.
    pub fn spawn(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.strata(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child, meta: None }
    }

    pub fn start(sandbox: &Sandbox) -> Self {
        Self::spawn(sandbox, "mcp").initialize(json!({}))
    }

    /// A client that can put a form to a person.
    pub fn with_forms(sandbox: &Sandbox) -> Self {
        Self::spawn(sandbox, "mcp").initialize(json!({"elicitation": {}}))
    }

    pub fn initialize(mut self, capabilities: Value) -> Self {
        self.send(hello("test-client", capabilities));
        assert_eq!(self.receive()["result"]["serverInfo"]["name"], "strata");
        self.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        self
    }

    pub fn discover(mut self, capabilities: Value) -> Self {
        self.meta = Some(json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": capabilities,
            "io.modelcontextprotocol/clientInfo": {"name": "test-client", "version": "1"},
        }));
        let versions =
            self.request("server/discover", json!({}))["result"]["supportedVersions"].take();
        assert!(versions.as_array().unwrap().contains(&json!("2026-07-28")));
        self
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|cause| panic!("{cause}: {line:?}"))
    }

    /// The next message that the server sends.
    pub fn request(&mut self, method: &str, mut params: Value) -> Value {
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.send(
            json!({"jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params}),
        );
        self.receive()
    }

    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// A tool's result, given that it is no error.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut reply = self.try_call(tool, arguments);
        assert_eq!(reply["result"]["isError"], false, "{reply:#}");
        reply["result"]["structuredContent"].take()
    }

    /// A tool's error and its remedy.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.try_call(tool, arguments);
        assert_eq!(reply["result"]["isError"], true, "{reply:#}");
        reply["result"]["structuredContent"].to_string()
    }

    /// Proposes a write, and confirms it.
    #[track_caller]
    pub fn write(&mut self, tool: &str, arguments: Value) -> Value {
        let proposal = self.call(tool, arguments);
        self.call("confirm", confirmation(&proposal))
    }

    /// Returns once the server is waiting for a lock that another process holds.
    #[cfg(target_os = "linux")]
    pub fn until_blocked(&self) {
        let pid = format!(" {} ", self.child.id());
        let is_waiting = |line: &str| line.contains("->") && line.contains(&pid);
        for _ in 0..6000 {
            if std::fs::read_to_string("/proc/locks").unwrap().lines().any(is_waiting) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("the server never asked for the lock");
    }

    /// Ends the server as clients do, with a signal.
    #[cfg(unix)]
    pub fn terminate(mut self) {
        let pid = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
        let _still_open = self.child.stdin.take();
        self.child.wait().unwrap();
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

/// The first request of a handshake.
pub fn hello(client: &str, capabilities: Value) -> Value {
    let client = json!({"name": client, "version": "1"});
    let params = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

/// A call as a line to send, for a test that does not wait for its reply.
pub fn tool_call(id: u32, tool: &str, arguments: Value) -> Value {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

pub fn confirmation(proposal: &Value) -> Value {
    json!({"token": proposal["token"], "scope": proposal["scope"]})
}

pub fn fact(title: &str) -> Value {
    json!({"type": "fact", "title": title, "source": "Test"})
}

/// `arguments` with one more.
pub fn with(mut arguments: Value, name: &str, value: Value) -> Value {
    arguments[name] = value;
    arguments
}
