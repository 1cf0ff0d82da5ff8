//! The audit's findings in an editor, and from the pre-commit hook.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn the_hook_warns_of_just_the_lines_that_the_commit_outdates_and_lets_it_through() {
    let shop = Sandbox::new("");
    shop.write("pay.py", "def charge_card(): pass\ndef refund_all(): pass\nMAX_TRIES = 3\n");
    shop.write("README.md", "Call `charge_card`.\n\nCall `refund_all`.\n\n`MAX_TRIES` is 3.\n");
    shop.commit("Start");
    shop.edit("pay.py", "def refund_all(): pass\n", "");
    shop.commit("Drop refunds");
    shop.ok("hooks install");

    shop.write("pay.py", "MAX_TRIES = 5\n");
    assert_eq!(shop.run("lint --staged").expect(0).stderr, "", "nothing is staged yet");
    let warning = shop.try_git("commit -qam Drop").expect(0).stderr;
    assert_has(&warning, "this commit outdates 2 lines");
    assert_has(&warning, "README.md:1: `charge_card` was removed");
    assert_has(&warning, "README.md:5: `3` is now `5`");
    assert!(!warning.contains("refund_all"), "{warning}");
}

#[test]
fn an_editor_with_no_store_gets_findings_and_fixes_that_follow_its_edits() {
    let shop = Sandbox::repository();
    shop.write("tools/deploy.sh", "rsync -a . host:\n");
    shop.write("README.md", "😀 See `tools/deploy.sh`.\n");
    shop.commit("Start");
    shop.git("mv tools/deploy.sh tools/ship.sh");

    let mut command = shop.strata("lsp");
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = move |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    };
    let mut wait_for = |pointer: &str| loop {
        let header = output.by_ref().lines().take(2).map(Result::unwrap).collect::<String>();
        let mut body = vec![0; header["Content-Length: ".len()..].parse().unwrap()];
        output.read_exact(&mut body).unwrap();
        if let Some(found) = serde_json::from_slice::<Value>(&body).unwrap().pointer(pointer) {
            return found.clone();
        }
    };

    let uri = url::Url::from_file_path(shop.path("README.md")).unwrap().to_string();
    let text = shop.read("README.md");
    let document = json!({"uri": uri, "languageId": "markdown", "version": 1, "text": text});
    send(json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}}));
    send(json!({"method": "initialized", "params": {}}));
    send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
    let found = wait_for("/params/diagnostics/0");
    assert_eq!(found["code"], "gone-path");
    assert_eq!(found["range"]["start"], json!({"line": 0, "character": 8}));

    let changes = json!([{"text": format!("# Shop\n{text}")}]);
    let params = json!({"textDocument": document, "contentChanges": changes});
    send(json!({"method": "textDocument/didChange", "params": params}));
    let range = wait_for("/params/diagnostics/0/range");
    assert_eq!(range["start"]["line"], 1);
    let params = json!({"textDocument": document, "range": range, "context": {"diagnostics": []}});
    send(json!({"id": 2, "method": "textDocument/codeAction", "params": params}));
    assert_eq!(wait_for("/result/0/edit/changes")[&uri][0]["newText"], "😀 See `tools/ship.sh`.\n");
    drop(send);
    assert!(server.wait().unwrap().success());
}
