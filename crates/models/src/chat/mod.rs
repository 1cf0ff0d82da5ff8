//! One client for language models: a prompt and a JSON schema in, a JSON object out.
//!
//! Settings arrive with a cloned repository. So only a command whose stated job is to ask a model may use a
//! `Chat`, and only once they are trusted. They cannot choose which environment variable is sent as the key.

mod client;
mod codex_login;
mod dialect;
mod endpoint;
mod reply;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use strata_core::error::{Error, Result};
use strata_core::model::ChatSettings;
use strata_core::model::prose::excerpt;

use self::client::Client;
use self::endpoint::Endpoint;
use super::answer::{MAX_OBJECT_BYTES, last_json_object};
use super::command;

const DEFAULT_TIMEOUT: u64 = 120;
/// Set for each program that is asked as a model. If that is a coding agent, Strata's hooks and its
/// MCP server then do nothing in it.
const AS_A_MODEL: &str = "STRATA_JUDGING";

/// Whether this process was started from within a program that Strata is asking as a model.
pub fn is_inside_a_model() -> bool {
    std::env::var_os(AS_A_MODEL).is_some_and(|value| !value.is_empty())
}

fn as_a_model(command: &mut Command) -> &mut Command {
    command.env(AS_A_MODEL, "1")
}

/// Why a question got no answer.
#[derive(Debug)]
pub enum Failure {
    /// Down, slow or rate-limited: the next question is likely to fare no better.
    Unavailable(String),
    /// The question was refused, or the answer is not what the schema asks for.
    Nonsense(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unavailable(message) | Self::Nonsense(message)) = self;
        f.write_str(message)
    }
}

pub struct Chat {
    backend: Backend,
    timeout: Duration,
}

enum Backend {
    Endpoint(Endpoint),
    Command { line: String, dir: PathBuf },
    Client { client: Client, model: Option<String> },
}

impl Chat {
    /// The model that `settings` name, if any. A command runs in `dir`, unless it is a client's name.
    pub fn new(settings: &ChatSettings, dir: &Path) -> Result<Option<Self>> {
        let timeout =
            Duration::from_secs(settings.timeout.unwrap_or(DEFAULT_TIMEOUT).clamp(1, 86_400));
        let backend = match (&settings.url, &settings.command) {
            (None, None) => return Ok(None),
            (Some(url), None) => Backend::Endpoint(Endpoint::new(url, settings, timeout)?),
            (None, Some(line)) => match Client::named(line.trim()) {
                Some(client) => {
                    client.program()?;
                    Backend::Client { client, model: settings.model.clone() }
                }
                None => Backend::Command { line: line.clone(), dir: dir.to_owned() },
            },
            (Some(_), Some(_)) => {
                return Err(
                    Error::new("a model has both a `url` and a `command`").help("keep one of them")
                );
            }
        };
        Ok(Some(Self { backend, timeout }))
    }

    /// What to call the model in a record. Arguments and addresses are left out: they may hold credentials.
    pub fn name(&self) -> &str {
        match &self.backend {
            Backend::Endpoint(endpoint) => endpoint.name(),
            Backend::Command { line, .. } => {
                line.split_whitespace().find(|word| !word.contains('=')).unwrap_or("a command")
            }
            Backend::Client { client, .. } => client.name(),
        }
    }

    pub fn is_a_client(&self) -> bool {
        matches!(self.backend, Backend::Client { .. })
    }

    /// Asks for an answer that fits `schema`. It is accepted if it can be read as a `T`.
    pub fn ask<T: DeserializeOwned>(&self, prompt: &str, schema: &Value) -> Result<T, Failure> {
        // The prompt gives the schema too, since some servers ignore the one in the request.
        let prompt = with_schema(prompt, schema);
        self.answer(&prompt, &prompt, schema)
    }

    /// Like `ask`, for a prompt that shows an example of its answer. A server that accepts the schema
    /// gets the prompt as it is, because a small model that also reads the schema finds nothing.
    pub fn ask_by_example<T: DeserializeOwned>(
        &self,
        prompt: &str,
        schema: &Value,
    ) -> Result<T, Failure> {
        self.answer(prompt, &with_schema(prompt, schema), schema)
    }

    /// `fuller_prompt` is for a command, and for a server that has refused the schema.
    fn answer<T: DeserializeOwned>(
        &self,
        prompt: &str,
        fuller_prompt: &str,
        schema: &Value,
    ) -> Result<T, Failure> {
        let outage = |problem| Failure::Unavailable(format!("`{}` {problem}", self.name()));
        let reply = match &self.backend {
            Backend::Endpoint(endpoint) => endpoint.complete(prompt, fuller_prompt, schema)?,
            Backend::Command { line, dir } => {
                let mut shell = command::shell(line);
                let command = as_a_model(&mut shell).current_dir(dir);
                command::output(command, fuller_prompt, self.timeout).map_err(outage)?
            }
            Backend::Client { client, model } => {
                client.complete(fuller_prompt, model.as_deref(), self.timeout).map_err(outage)?
            }
        };
        let object = last_json_object(&reply).ok_or_else(|| {
            let within = if reply.len() > MAX_OBJECT_BYTES { " of at most 1 MiB" } else { "" };
            let start = excerpt(&reply, 200);
            Failure::Nonsense(format!("the model's answer holds no JSON object{within}: {start}"))
        })?;
        serde_json::from_value(Value::Object(object)).map_err(|error| {
            Failure::Nonsense(format!(
                "the model's answer does not fit the schema: {}",
                excerpt(&error.to_string(), 200)
            ))
        })
    }
}

/// All that a command is sent.
pub fn with_schema(prompt: &str, schema: &Value) -> String {
    format!("{prompt}\n\nAnswer with one JSON object that fits this JSON Schema:\n{schema}\n")
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, serde::Deserialize)]
    struct Verdict {
        followed: bool,
    }

    fn ask(line: &str) -> Result<Verdict, Failure> {
        let settings = ChatSettings { command: Some(line.into()), ..ChatSettings::default() };
        Chat::new(&settings, Path::new("."))
            .unwrap()
            .unwrap()
            .ask("Was it?", &json!({"required": ["followed"]}))
    }

    #[test]
    fn a_command_reads_the_prompt_and_the_schema() {
        assert!(
            ask(r#"test "$(grep -c 'Was it\|required')" = 2 && echo '{"followed": true}'"#)
                .unwrap()
                .followed
        );
    }

    #[test]
    fn nonsense_is_told_from_an_outage() {
        assert!(matches!(ask("echo maybe"), Err(Failure::Nonsense(_))));
        assert!(matches!(ask(r#"echo '{"followed": "yes"}'"#), Err(Failure::Nonsense(_))));
        let outage = ask("KEY=hunter2 false --key hunter2").unwrap_err();
        assert!(
            matches!(outage, Failure::Unavailable(message) if message == "`false` failed (exit status: 1)")
        );
    }

    #[test]
    fn settings_name_one_model_or_none() {
        let chat = |url: Option<&str>, command: Option<&str>| {
            let settings = ChatSettings {
                url: url.map(Into::into),
                command: command.map(Into::into),
                ..ChatSettings::default()
            };
            Chat::new(&settings, Path::new(".")).map(|chat| chat.is_some()).ok()
        };
        assert_eq!(chat(None, None), Some(false));
        assert_eq!(chat(Some("http://localhost:8080/v1/"), None), Some(true));
        assert_eq!(chat(Some("localhost:8080"), None), None);
        assert_eq!(chat(Some("http://localhost:8080/v1"), Some("cat")), None);
    }
}
