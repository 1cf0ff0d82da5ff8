//! A keystroke in a running language server, from the edit to its diagnostics, beside `git status`.

use std::io::BufReader;
use std::process::Stdio;
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::generate::{Store, size};
use crate::timing::{compare, median, medians};

pub fn run() {
    let store = Store::realistic(size());
    let mut server =
        store.strata(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut to_server = server.stdin.take().unwrap();
    let mut from_server = BufReader::new(server.stdout.take().unwrap());
    let mut send = move |message: Message| message.write(&mut to_server).unwrap();
    let mut receive = || json!(Message::read(&mut from_server).unwrap().unwrap());

    send(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})).into());
    receive();
    send(notification("initialized", json!({})));

    // The last entry of an area has the most above it.
    let file = store.root().join(Store::path_of(size() - 1));
    let uri = url::Url::from_file_path(&file).unwrap().to_string();
    let text = std::fs::read_to_string(&file).unwrap();
    let document = json!({"uri": uri, "languageId": "markdown", "version": 0, "text": text});
    send(notification("textDocument/didOpen", json!({"textDocument": document})));
    receive();

    let (mut times, mut version) = (Vec::new(), 0);
    let [git_status] = medians([store.command("git", &["status", "--porcelain"])], || {
        // Each edit types a new unknown premise, so no answer can be an old one.
        version += 1;
        let typo = format!("typo-{version}");
        let edited = text.replacen("depends_on: [", &format!("depends_on: [{typo}, "), 1);
        let change = json!({
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"text": edited}],
        });
        let start = Instant::now();
        send(notification("textDocument/didChange", change));
        let mut reply = receive();
        while reply["params"]["version"] != version {
            reply = receive();
        }
        times.push(start.elapsed());
        assert!(reply.to_string().contains(&typo), "{reply}");
    });
    compare("diagnostics after a keystroke", median(times), "git status", git_status, 0.25);
    drop(send);
    assert!(server.wait().unwrap().success());
}

fn notification(method: &str, params: Value) -> Message {
    Notification::new(method.into(), params).into()
}
