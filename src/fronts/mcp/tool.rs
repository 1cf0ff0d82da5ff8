//! What a tool is. Its type is its arguments, and the type's doc comments are what the agent reads.

use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::tokens::Tokens;
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::{excerpt, one_line};
use crate::pure::model::{Date, Id};
use crate::world::ops::Context;
use crate::world::ops::proposals::Proposal;

const READS_REMEMBERED: usize = 32;
const TOP_OF_A_LIST: usize = 3;

pub trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const EFFECT: Effect = Effect::Reads;

    fn call(self, call: &mut Call<'_>) -> Result<Reply>;
}

/// The most that a tool does to the store. Clients decide by it whether to ask before a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    Changes,
}

pub struct Call<'a> {
    /// Opened for this call, so that it has the present config and date.
    pub context: &'a Context,
    /// The client's name for itself.
    pub agent: &'a str,
    pub client: &'a mut Client,
}

/// What the server keeps of its one client between calls.
#[derive(Default)]
pub struct Client {
    /// Latest first.
    pub just_read: Vec<Id>,
    /// The last that it started. Its searches add rows to it until it is finished.
    pub attempt: Option<String>,
    /// Proposals that wait for `confirm`.
    pub proposed: Tokens<Proposal>,
    /// Proposals that wait for a person. Apart, so that `confirm` cannot answer for one.
    pub asked: Tokens<Proposal>,
}

pub enum Reply {
    /// A JSON object.
    Result(Value),
    /// A write that nobody has confirmed yet.
    Proposal(Box<Proposal>),
}

pub struct Listed {
    pub definition: rmcp::model::Tool,
    pub effect: Effect,
    pub run: fn(JsonObject, &mut Call<'_>) -> Result<Reply>,
}

impl Reply {
    pub fn of(result: impl Serialize) -> Self {
        // By way of text, or a score of 0.1 would be widened to 0.10000000149011612.
        let value = serde_json::to_vec(&result).and_then(|text| serde_json::from_slice(&text));
        Self::Result(value.unwrap_or_else(|_| serde_json::json!(result)))
    }
}

impl Client {
    /// Of a ranked list, only the top counts as read.
    pub fn has_read<'i>(&mut self, best_first: impl IntoIterator<Item = &'i Id>) {
        let read: Vec<_> = best_first.into_iter().take(TOP_OF_A_LIST).cloned().collect();
        self.just_read.retain(|earlier| !read.contains(earlier));
        self.just_read.splice(..0, read);
        self.just_read.truncate(READS_REMEMBERED);
    }
}

impl Listed {
    pub fn of<T: Tool>() -> Self {
        let mut schema = std::mem::take(schemars::schema_for!(T).ensure_object());
        let description = schema.shift_remove("description").unwrap_or_default();
        schema.retain(|key, _| !matches!(key.as_str(), "title" | "$schema"));
        let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
        properties.into_iter().flat_map(JsonObject::values_mut).for_each(simplify);
        let hints = ToolAnnotations::new()
            .read_only(T::EFFECT == Effect::Reads)
            .destructive(T::EFFECT == Effect::Changes)
            .open_world(false);
        let description = one_line(description.as_str().unwrap_or_default());
        Self {
            definition: rmcp::model::Tool::new(T::NAME, description, schema)
                .with_annotations(hints),
            effect: T::EFFECT,
            run: |arguments, call| parse::<T>(&Value::Object(arguments))?.call(call),
        }
    }
}

/// Leaves an argument one plain type, and no format of Rust's such as `uint`: clients read only part of JSON Schema.
fn simplify(argument: &mut Value) {
    if let Some(kind) = argument["type"].get(0) {
        argument["type"] = kind.clone();
    }
    if let Some(keys) = argument.as_object_mut() {
        keys.shift_remove("format");
    }
}

fn parse<T: Tool>(arguments: &Value) -> Result<T> {
    T::deserialize(arguments).map_err(|whole| {
        // Serde does not say which argument has the wrong type, so each is tried alone.
        let alone = |(name, value): (&String, &Value)| {
            let problem = T::deserialize(serde_json::json!({ name: value })).err()?.to_string();
            (!problem.starts_with("missing field"))
                .then(|| format!("`{}`: {problem}", excerpt(name, 60)))
        };
        let problem = arguments
            .as_object()
            .into_iter()
            .flatten()
            .find_map(alone)
            .unwrap_or_else(|| whole.to_string());
        Error::new(format!("wrong arguments for `{}`: {}", T::NAME, excerpt(&problem, 400)))
            .help("call it again as its input schema says")
    })
}

pub fn date(text: Option<String>) -> Result<Option<Date>> {
    text.as_deref().map(Date::parse).transpose()
}
