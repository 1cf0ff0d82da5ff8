//! The ways in which OpenAI-compatible servers differ.

use serde_json::{Value, json};

use crate::extraction::{NOTHING, completion, serve};
use crate::ingest::with_chat;
use crate::sandbox::assert_has;

fn error(status: &'static str, message: &str) -> Option<(&'static str, String)> {
    Some((
        status,
        json!({"error": {"message": message, "type": "invalid_request_error"}}).to_string(),
    ))
}

#[test]
fn what_a_reasoning_model_refuses_is_left_out_from_then_on() {
    let store = with_chat("");
    let replies = vec![
        error(
            "400 Bad Request",
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.",
        ),
        error("400 Bad Request", "Unsupported value: 'temperature' does not support 0."),
        completion(NOTHING),
        completion(NOTHING),
    ];
    let requests = serve(&store, replies);
    store.edit("strata.toml", "[extract]", "[extract]\nmax_tokens = 99");
    store.ok("ingest jsonl chat.jsonl");
    let settings = |request: Value| {
        assert_eq!(request["response_format"]["json_schema"]["strict"], true);
        json!([request["max_tokens"], request["max_completion_tokens"], request["temperature"]])
    };
    assert_eq!(
        requests.iter().map(settings).collect::<Value>(),
        json!([[99, null, 0], [null, 99, 0], [null, 99, null], [null, 99, null]])
    );
}

#[test]
fn a_refusal_names_the_setting_at_fault_and_never_the_key() {
    for (key, reply, expected) in [
        ("", error("401 Unauthorized", "No key"), "wants a key in STRATA_API_KEY"),
        ("hunter2", error("401 Unauthorized", "Wrong key: hunter2"), "does not accept the key"),
        ("", error("404 Not Found", "No such model"), "(HTTP 404): No such model"),
    ] {
        let store = with_chat("");
        serve(&store, vec![reply; 2]);
        let complaint =
            store.run_with("ingest jsonl chat.jsonl", "STRATA_API_KEY", key).expect(1).stderr;
        assert_has(&complaint, expected);
        assert!(!complaint.contains("hunter2"));
    }
}

#[test]
fn a_server_that_refuses_limits_still_gets_the_rest_of_the_schema() {
    let store = with_chat("");
    let refusal = "response_format.json_schema.schema: For 'array' type, property 'maxItems' is not supported";
    let replies = vec![error("400 Bad Request", refusal), completion(NOTHING), completion(NOTHING)];
    let requests = serve(&store, replies);
    store.ok("ingest jsonl chat.jsonl");
    for request in requests.iter().skip(1) {
        let schema = &request["response_format"]["json_schema"]["schema"];
        assert_eq!(
            schema["properties"]["entities"],
            json!({"type": "array", "items": {"type": "string"}})
        );
        assert!(!schema.to_string().contains("max"), "{schema}");
    }
}

#[test]
fn a_server_that_refuses_every_format_is_asked_for_json_in_words() {
    let store = with_chat("");
    let refusal = json!({"error": "'response_format.type' must be 'json_schema' or 'text'"});
    let refusal = Some(("400 Bad Request", refusal.to_string()));
    let replies = vec![refusal.clone(), refusal, completion(NOTHING), completion(NOTHING)];
    let requests = serve(&store, replies);
    store.ok("ingest jsonl chat.jsonl");
    let format = |request: Value| {
        let format = request["response_format"]["type"].clone();
        let prompt = request["messages"][0]["content"].as_str().unwrap();
        assert_eq!(prompt.contains("one JSON object"), format != "json_schema", "{prompt}");
        format
    };
    let formats: Value = requests.iter().map(format).collect();
    assert_eq!(formats, json!(["json_schema", "json_object", null, null]));
}

#[test]
fn a_server_error_an_overload_and_a_brief_rate_limit_are_tried_again() {
    let store = with_chat("fee  title: Gateway B charges 2%");
    let replies = vec![
        error("500 Internal Server Error\r\nRetry-After: 0", "Oops"),
        error("529 Overloaded\r\nRetry-After: 0", "Overloaded"),
        completion(NOTHING),
        error("429 Too Many Requests\r\nRetry-After: 0", "Slow down"),
        completion(NOTHING),
    ];
    let requests = serve(&store, replies);
    assert_has(&store.ok("ingest jsonl chat.jsonl"), "read 2 episodes");

    let first = requests.recv().unwrap();
    assert_eq!(first["model"], "mock");
    assert_has(first["messages"][0]["content"].as_str().unwrap(), "fee: Gateway B charges 2%");
}

#[test]
fn nothing_more_is_sent_to_a_server_that_asks_for_a_long_pause() {
    let store = with_chat("");
    let limited = error("429 Too Many Requests\r\nRetry-After: 3600", "Slow down");
    let requests = serve(&store, vec![limited, completion(NOTHING)]);
    let output = store.run("ingest jsonl chat.jsonl").expect(1);
    assert_has(&output.stderr, "a pause of 60 minutes");
    assert_has(&output.stdout, "2 left to read");
    assert_eq!(requests.try_iter().count(), 1);
}
