//! What an OpenAI-compatible API sends back: an answer, or why there is none and when to ask again.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde::de::IgnoredAny;
use strata_core::model::prose::excerpt;
use ureq::Body;
use ureq::http::{HeaderMap, Response};

use super::Failure;

const MAX_BODY_BYTES: u64 = 4 << 20;

pub struct Reply {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: String,
}

#[derive(Deserialize)]
struct Completion {
    choices: [Choice; 1],
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    /// Mistral gives a list, in which a chunk of thinking has no `text`.
    Chunks(Vec<Chunk>),
}

#[derive(Deserialize)]
struct Chunk {
    text: Option<String>,
}

#[derive(Deserialize)]
struct Complaint {
    error: Detail,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Detail {
    Object {
        message: String,
    },
    /// LM Studio gives the message alone.
    Text(String),
}

impl Reply {
    pub fn read(mut response: Response<Body>) -> Result<Self, ureq::Error> {
        let body = response.body_mut().with_config().limit(MAX_BODY_BYTES).lossy_utf8(true);
        Ok(Self {
            body: body.read_to_string()?,
            status: response.status().as_u16(),
            retry_after: retry_after(response.headers(), Utc::now()),
        })
    }

    /// What the model said.
    pub fn content(&self) -> Result<String, Failure> {
        let Ok(Completion { choices: [choice] }) = serde_json::from_str(&self.body) else {
            let said = self.complaint();
            return Err(Failure::Nonsense(format!("the reply is not a chat completion: {said}")));
        };
        let content = match choice.message.content {
            Some(Content::Text(text)) => text,
            Some(Content::Chunks(chunks)) => chunks.into_iter().filter_map(|it| it.text).collect(),
            None => String::new(),
        };
        if let Some(refusal) = choice.message.refusal.filter(|refusal| !refusal.is_empty()) {
            let refusal = excerpt(&refusal, 200);
            return Err(Failure::Nonsense(format!("the model refused to answer: {refusal}")));
        }
        let problem = match choice.finish_reason.as_deref() {
            Some("content_filter") => "the server's content filter withheld the answer",
            // If a text was cut off, an object among its other words is only the model's draft.
            Some("length") if serde_json::from_str::<IgnoredAny>(&content).is_err() => {
                "the model ran out of tokens before it finished its answer (see `max_tokens`)"
            }
            _ => return Ok(content),
        };
        Err(Failure::Nonsense(problem.into()))
    }

    /// The server's own words for an error.
    pub fn complaint(&self) -> String {
        // A longer body is no ordinary error, and could take far more memory once parsed.
        let start = &self.body[..self.body.floor_char_boundary(64 << 10)];
        match serde_json::from_str(start) {
            Ok(Complaint { error: Detail::Object { message } | Detail::Text(message) }) => {
                excerpt(&message, 200)
            }
            Err(_) => excerpt(&self.body, 200),
        }
    }
}

/// HTTP gives seconds or a date. OpenAI's own header, in milliseconds, comes first.
fn retry_after(headers: &HeaderMap, now: DateTime<Utc>) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    if let Some(pause) = header("retry-after-ms").and_then(seconds) {
        return Some(pause / 1000);
    }
    let value = header("retry-after")?;
    match DateTime::parse_from_rfc2822(value) {
        Ok(date) => Some((date.to_utc() - now).to_std().unwrap_or_default()),
        Err(_) => seconds(value),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn told(body: Value) -> String {
        let reply = Reply { status: 200, retry_after: None, body: body.to_string() };
        reply.content().unwrap_or_else(|failure| failure.to_string())
    }

    #[test]
    fn a_missing_answer_is_explained() {
        let draft = r#"<think>Perhaps {"followed": true}, but"#;
        for (message, finish_reason, expected) in [
            (json!({"content": "{} \n", "refusal": null}), "length", "{}"),
            (json!({"content": draft}), "length", "the model ran out of tokens"),
            (json!({"content": null}), "length", "the model ran out of tokens"),
            (
                json!({"content": null, "refusal": "No."}),
                "stop",
                "the model refused to answer: No.",
            ),
            (json!({}), "content_filter", "the server's content filter"),
        ] {
            let told =
                told(json!({"choices": [{"message": message, "finish_reason": finish_reason}]}));
            assert!(told.starts_with(expected), "{told}");
        }
        let error = json!({"error": {"code": 502, "message": "No provider"}});
        assert_eq!(told(error), "the reply is not a chat completion: No provider");
    }

    #[test]
    fn an_answer_in_chunks_is_joined_without_the_thinking() {
        let text = |text: &str| json!({"type": "text", "text": text});
        let chunks = json!([{"type": "thinking", "thinking": [text("Hm")]}, text("{"), text("}")]);
        assert_eq!(told(json!({"choices": [{"message": {"content": chunks}}]})), "{}");
    }

    #[test]
    fn a_pause_is_read_in_each_form() {
        let now = "2026-07-01T12:00:00Z".parse().unwrap();
        for (name, value, milliseconds) in [
            ("retry-after", "2", Some(2000)),
            ("retry-after", "0.5", Some(500)),
            ("retry-after-ms", "250", Some(250)),
            ("retry-after", "Wed, 01 Jul 2026 12:01:00 GMT", Some(60_000)),
            ("retry-after", "Wed, 01 Jul 2026 11:00:00 GMT", Some(0)),
            ("retry-after", "-1", None),
        ] {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            assert_eq!(
                retry_after(&headers, now),
                milliseconds.map(Duration::from_millis),
                "{value}"
            );
        }
    }
}
