//! The ways in which servers depart from OpenAI's request. Each is learnt from the server's refusals.

use serde_json::{Value, json};

/// The keywords of a schema that Anthropic's API, among others, refuses.
const LIMIT_KEYWORDS: [&str; 2] = ["maxItems", "maxLength"];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Dialect {
    format: Format,
    /// OpenAI's reasoning models take no temperature.
    omits_temperature: bool,
    /// They also have another name for `max_tokens`.
    renames_max_tokens: bool,
}

/// How firmly the server is asked to hold the model to the schema, firmest first.
#[derive(Clone, Copy, Default, PartialEq)]
enum Format {
    #[default]
    Schema,
    SchemaWithoutLimits,
    AnyJsonObject,
    /// Only the prompt asks for JSON. LM Studio and Anthropic refuse `json_object`.
    Text,
}

impl Dialect {
    /// The dialect to try next. It is the same one if the refusal names nothing that can be left out.
    pub fn after(mut self, refusal: &str) -> Self {
        let names_any = |words: &[&str]| words.iter().any(|word| refusal.contains(word));
        let names_format = names_any(&["response_format", "json_object", "schema"]);
        self.format = match self.format {
            Format::Schema if names_any(&LIMIT_KEYWORDS) => Format::SchemaWithoutLimits,
            Format::Schema | Format::SchemaWithoutLimits if names_format => Format::AnyJsonObject,
            Format::AnyJsonObject if names_format => Format::Text,
            unchanged => unchanged,
        };
        self.omits_temperature |= refusal.contains("temperature");
        self.renames_max_tokens |= refusal.contains("max_completion_tokens");
        self
    }

    pub fn sends_whole_schema(self) -> bool {
        matches!(self.format, Format::Schema)
    }

    pub fn request(self, prompt: &str, schema: &Value, max_tokens: Option<u32>) -> Value {
        let mut request = json!({"messages": [{"role": "user", "content": prompt}]});
        if let Some(format) = self.response_format(schema) {
            request["response_format"] = format;
        }
        if !self.omits_temperature {
            request["temperature"] = json!(0);
        }
        if let Some(max_tokens) = max_tokens {
            let key = if self.renames_max_tokens { "max_completion_tokens" } else { "max_tokens" };
            request[key] = json!(max_tokens);
        }
        request
    }

    fn response_format(self, schema: &Value) -> Option<Value> {
        let mut schema = schema.clone();
        match self.format {
            Format::Schema => {}
            Format::SchemaWithoutLimits => remove_limits(&mut schema),
            Format::AnyJsonObject => return Some(json!({"type": "json_object"})),
            Format::Text => return None,
        }
        // Unless it is `strict`, OpenAI takes a schema as advice.
        let named = json!({"name": "answer", "strict": true, "schema": schema});
        Some(json!({"type": "json_schema", "json_schema": named}))
    }
}

fn remove_limits(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => {
            keywords.retain(|keyword, _| !LIMIT_KEYWORDS.contains(&keyword.as_str()));
            keywords.values_mut().for_each(remove_limits);
        }
        Value::Array(schemas) => schemas.iter_mut().for_each(remove_limits),
        _ => {}
    }
}
