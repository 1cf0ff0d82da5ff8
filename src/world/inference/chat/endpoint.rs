//! Asking an OpenAI-compatible API, in whichever dialect it turns out to speak.

use std::cell::Cell;
use std::net::IpAddr;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::Uri;

use super::reply::Reply;
use super::{Failure, with_schema};
use crate::pure::error::{Error, Result};
use crate::pure::model::ChatSettings;
use crate::world::inference::tls;

const KEY_VARIABLE: &str = "STRATA_API_KEY";
const RETRIES: u32 = 2;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct Endpoint {
    agent: ureq::Agent,
    url: Uri,
    key: Option<String>,
    model: Option<String>,
    max_tokens: Option<u32>,
    /// That of the last request to be answered.
    dialect: Cell<Dialect>,
}

/// Where a server departs from the request that most take. It is learnt from the server's refusals.
#[derive(Clone, Copy, Default, PartialEq)]
struct Dialect {
    /// It knows no `json_schema`, and gets the schema in words.
    schema_in_prompt: bool,
    /// OpenAI's reasoning models take no temperature, and have another name for `max_tokens`.
    no_temperature: bool,
    max_completion_tokens: bool,
}

impl Dialect {
    /// Without each thing that a refusal names.
    fn after(self, refusal: &str) -> Self {
        let names = |word| refusal.contains(word);
        Self {
            schema_in_prompt: self.schema_in_prompt
                || names("response_format")
                || names("json_schema"),
            no_temperature: self.no_temperature || names("temperature"),
            max_completion_tokens: self.max_completion_tokens || names("max_completion_tokens"),
        }
    }
}

impl Endpoint {
    pub fn new(base: &str, settings: &ChatSettings, timeout: Duration) -> Result<Self> {
        let url = completions_url(base).ok_or_else(|| {
            Error::new(format!("`{base}` is not the address of an API"))
                .help("write it like `http://127.0.0.1:8080/v1`")
        })?;
        // Text goes to the address that was configured and to no other: no redirect, and no proxy for a local model.
        let mut config = ureq::Agent::config_builder()
            .tls_config(tls::config())
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            .max_redirects(0);
        if url.host().is_some_and(is_loopback) {
            config = config.proxy(None);
        }
        let key = std::env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned());
        Ok(Self {
            agent: config.build().new_agent(),
            url,
            key: key.filter(|key| !key.is_empty()),
            model: settings.model.clone(),
            max_tokens: settings.max_tokens,
            dialect: Cell::default(),
        })
    }

    pub fn name(&self) -> &str {
        self.model.as_deref().or(self.url.host()).unwrap_or("a model")
    }

    pub fn complete(&self, prompt: &str, schema: &Value) -> Result<String, Failure> {
        let (mut dialect, mut retries) = (self.dialect.get(), 0);
        loop {
            let reply = self.post(&self.request(prompt, schema, dialect))?;
            let pause = reply.retry_after.unwrap_or(Duration::from_secs(1 << retries));
            match reply.status {
                200..300 => {
                    self.dialect.set(dialect);
                    return reply.content();
                }
                400 | 422 if dialect.after(&reply.body) != dialect => {
                    dialect = dialect.after(&reply.body);
                }
                408 | 429 | 502..=504 if retries < RETRIES && pause <= LONGEST_PAUSE => {
                    std::thread::sleep(pause);
                    retries += 1;
                }
                _ => return Err(self.failure(&reply)),
            }
        }
    }

    fn request(&self, prompt: &str, schema: &Value, dialect: Dialect) -> Value {
        let (prompt, format) = if dialect.schema_in_prompt {
            (with_schema(prompt, schema), json!({"type": "json_object"}))
        } else {
            // Unless it is `strict`, OpenAI takes a schema as advice.
            let schema = json!({"name": "answer", "strict": true, "schema": schema});
            (prompt.to_owned(), json!({"type": "json_schema", "json_schema": schema}))
        };
        let mut request =
            json!({"messages": [{"role": "user", "content": prompt}], "response_format": format});
        if let Some(model) = &self.model {
            request["model"] = json!(model);
        }
        if !dialect.no_temperature {
            request["temperature"] = json!(0);
        }
        if let Some(most) = self.max_tokens {
            let key =
                if dialect.max_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
            request[key] = json!(most);
        }
        request
    }

    fn post(&self, request: &Value) -> Result<Reply, Failure> {
        let mut post = self.agent.post(&self.url);
        if let Some(key) = &self.key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let host = self.url.host().unwrap_or_default();
        post.send_json(request).and_then(Reply::read).map_err(|error| match error {
            ureq::Error::BodyExceedsLimit(limit) => {
                Failure::Nonsense(format!("the model's reply is larger than {} MiB", limit >> 20))
            }
            ureq::Error::Timeout(_) => {
                Failure::Unavailable(format!("the model at {host} timed out"))
            }
            error => {
                Failure::Unavailable(format!("the model at {host} cannot be reached: {error}"))
            }
        })
    }

    fn failure(&self, reply: &Reply) -> Failure {
        let status = reply.status;
        let said = format!("(HTTP {status}): {}", reply.complaint());
        Failure::Unavailable(match status {
            400 | 413 | 422 => {
                return Failure::Nonsense(format!("the model refused the prompt {said}"));
            }
            // Not in the server's words, which may quote the key.
            401 | 403 => {
                let what = if self.key.is_some() { "does not accept the" } else { "wants a" };
                format!("the model {what} key in {KEY_VARIABLE} (HTTP {status})")
            }
            404 => format!("the `url` or the `model` is not known to the server {said}"),
            429 => format!("the model is rate-limited {said}"),
            _ => format!("the model failed {said}"),
        })
    }
}

/// `base` may already end in the method's path, and may have a query, such as Azure's `api-version`.
fn completions_url(base: &str) -> Option<Uri> {
    const METHOD: &str = "/chat/completions";
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let url = format!("{}{METHOD}{query}", path.trim_end_matches('/').trim_end_matches(METHOD));
    url.parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")))
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_method_goes_after_the_path_and_before_the_query() {
        for query in ["", "?api-version=2024-10-21"] {
            for path in ["/v1", "/v1/", "/v1/chat/completions"] {
                let url = completions_url(&format!("https://example.com{path}{query}")).unwrap();
                assert_eq!(
                    url.to_string(),
                    format!("https://example.com/v1/chat/completions{query}")
                );
            }
        }
    }
}
