//! What a tool is. Its type is its arguments, and the type's doc comments are what the agent reads.
//! They take room in every conversation, so an argument whose name says enough has none.

use std::sync::Arc;
use std::time::Instant;

use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use strata_core::error::Result;
use strata_core::model::prose::one_line;
use strata_core::model::{Date, Id};
use strata_ops::common::grounds::Readings;
use strata_ops::proposals::arguments::{parse, schema_of};
use strata_ops::proposals::{Proposal, Write};
use strata_ops::querying::running::RunningStore;
use strata_ops::{Context, Filing};

use super::tokens::Tokens;

const READS_REMEMBERED: usize = 32;
const TOP_OF_A_LIST: usize = 3;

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
    /// For tools that only read. A write reads every file under its own lock.
    pub store: &'a mut RunningStore,
}

/// What the server keeps of its one client between calls.
#[derive(Default)]
pub struct Client {
    /// Latest first.
    pub just_read: Vec<Id>,
    /// How each entry was when `show` or `review_queue` last gave it.
    pub readings: Readings,
    /// The last that it started. Its searches add rows to it until it is finished.
    pub attempt: Option<String>,
    /// Proposals that wait for `confirm`.
    pub proposed: Tokens<Proposal>,
    /// Proposals that wait for a person. They are kept apart so that `confirm` cannot answer for one.
    pub asked: Tokens<Asked>,
}

/// A proposal that was put to a person in a form.
pub struct Asked {
    pub proposal: Proposal,
    /// The hash of the tool call that made it. Only a retry of that call may bring the answer.
    pub call: blake3::Hash,
    pub at: Instant,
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
    pub is_for_the_ledger: bool,
    pub run: Box<Run>,
}

type Run = dyn Fn(&JsonObject, &mut Call<'_>) -> Result<Reply> + Send + Sync;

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
    pub fn new<T: DeserializeOwned + JsonSchema>(
        name: &'static str,
        effect: Effect,
        run: impl Fn(T, &mut Call<'_>) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        let mut schema = schema_of::<T>();
        let description = schema.shift_remove("description").unwrap_or_default();
        schema.retain(|key, _| !matches!(key.as_str(), "title" | "$schema"));
        simplify(&mut schema);
        let hints = match effect {
            Effect::Reads => ToolAnnotations::new().read_only(true),
            _ => ToolAnnotations::new().destructive(effect == Effect::Changes),
        };
        let hints = hints.open_world(false);
        let description = one_line(description.as_str().unwrap_or_default());
        Self {
            definition: rmcp::model::Tool::new(name, description, schema).with_annotations(hints),
            effect,
            is_for_the_ledger: false,
            run: Box::new(move |arguments, call| run(parse(name, arguments)?, call)),
        }
    }

    pub fn for_the_ledger(self) -> Self {
        Self { is_for_the_ledger: true, ..self }
    }

    /// Leaves it to `remember` to describe the keys of an entry.
    pub fn sharing_with_remember(mut self) -> Self {
        let shared = schema_of::<Filing>();
        let schema = Arc::make_mut(&mut self.definition.input_schema);
        for (name, argument) in schema["properties"].as_object_mut().into_iter().flatten() {
            if let (Some(_), Value::Object(argument)) = (shared["properties"].get(name), argument) {
                argument.shift_remove("description");
            }
        }
        self
    }

    /// A tool that proposes its arguments as one write.
    pub fn proposing<T: DeserializeOwned + JsonSchema + 'static>(
        name: &'static str,
        effect: Effect,
        write: fn(T) -> Write,
    ) -> Self {
        Self::new(name, effect, move |request, call| call.propose(vec![write(request)]))
    }
}

/// Leaves each argument one plain type, and no format of Rust's such as `uint`, because clients read
/// only part of JSON Schema.
fn simplify(schema: &mut JsonObject) {
    if let Some(first_type) = schema.get("type").and_then(|types| types.get(0)).cloned() {
        schema.insert("type".into(), first_type);
    }
    schema.retain(|key, _| !matches!(key.as_str(), "format" | "default" | "minimum"));
    schema.retain(|key, value| key != "additionalProperties" || *value != true);
    if let Some(Value::Object(item)) = schema.get_mut("items") {
        item.shift_remove("description");
        // The list's own description says what its items are.
        let keys = item.get_mut("properties").and_then(Value::as_object_mut);
        for key in keys.into_iter().flat_map(|keys| keys.values_mut()) {
            key.as_object_mut().map(|key| key.shift_remove("description"));
        }
        simplify(item);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().filter_map(Value::as_object_mut).for_each(simplify);
    }
}

pub fn date(text: Option<String>) -> Result<Option<Date>> {
    text.as_deref().map(Date::parse).transpose()
}
