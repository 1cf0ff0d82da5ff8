//! Asking an OpenAI-compatible API, in whichever dialect it turns out to speak.

use std::cell::Cell;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::ChatSettings;
use ureq::http::Uri;

use super::Failure;
use super::dialect::Dialect;
use super::reply::Reply;
use crate::tls;

const KEY_VARIABLE: &str = "STRATA_API_KEY";
const RETRIES: u32 = 2;
/// Long enough to sit out a limit on requests per minute. After a longer `Retry-After`, nothing more is sent.
const MAX_PAUSE: Duration = Duration::from_secs(120);

pub struct Endpoint {
    agent: ureq::Agent,
    url: Uri,
    key: Option<String>,
    model: Option<String>,
    max_tokens: Option<u32>,
    /// The dialect of the last request that was answered.
    dialect: Cell<Dialect>,
    /// When the server last asked for a pause, and for how long. It holds for later questions too.
    pause: Cell<Option<(Instant, Duration)>>,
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
            pause: Cell::default(),
        })
    }

    pub fn name(&self) -> &str {
        self.model.as_deref().or(self.url.host()).unwrap_or("a model")
    }

    pub fn complete(
        &self,
        prompt: &str,
        fuller_prompt: &str,
        schema: &Value,
    ) -> Result<String, Failure> {
        let mut dialect = self.dialect.get();
        let mut retries = 0;
        loop {
            self.sit_out_pause()?;
            let prompt = if dialect.sends_whole_schema() { prompt } else { fuller_prompt };
            let mut request = dialect.request(prompt, schema, self.max_tokens);
            if let Some(model) = &self.model {
                request["model"] = json!(model);
            }
            let reply = self.post(&request)?;
            match reply.status {
                200..300 => {
                    self.dialect.set(dialect);
                    return reply.content();
                }
                400 | 422 if dialect.after(&reply.body) != dialect => {
                    dialect = dialect.after(&reply.body);
                }
                // These may pass by themselves. 529 is Anthropic's code for an overloaded server.
                408 | 429 | 500 | 502..=504 | 529 => {
                    let pause = reply.retry_after.unwrap_or(Duration::from_secs(1 << retries));
                    self.pause.set(Some((Instant::now(), pause)));
                    if retries == RETRIES {
                        return Err(self.failure(&reply));
                    }
                    retries += 1;
                }
                _ => return Err(self.failure(&reply)),
            }
        }
    }

    fn sit_out_pause(&self) -> Result<(), Failure> {
        let Some((start, length)) = self.pause.get() else { return Ok(()) };
        let left = length.saturating_sub(start.elapsed());
        if left > MAX_PAUSE {
            return Err(Failure::Unavailable(format!(
                "the model is rate-limited or overloaded, and asks for a pause of {} minutes",
                length.as_secs().div_ceil(60)
            )));
        }
        std::thread::sleep(left);
        Ok(())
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
        let details = format!("(HTTP {status}): {}", reply.complaint());
        let message = match status {
            400 | 413 | 422 => {
                return Failure::Nonsense(format!("the model refused the prompt {details}"));
            }
            // The server's own words are left out, since they may quote the key.
            401 | 403 if self.key.is_some() => {
                format!("the model does not accept the key in {KEY_VARIABLE} (HTTP {status})")
            }
            401 | 403 => format!("the model wants a key in {KEY_VARIABLE} (HTTP {status})"),
            404 => format!("the `url` or the `model` is not known to the server {details}"),
            429 => format!("the model is rate-limited {details}"),
            _ => format!("the model failed {details}"),
        };
        Failure::Unavailable(message)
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
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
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
