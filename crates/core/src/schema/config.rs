//! The schema of `strata.toml`, derived from the types that read it.

use std::borrow::Cow;

use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::model::{CONFIG_FILE, Config, Key, Level, Rule, Status};

pub fn config() -> Value {
    let settings = super::settings().with_transform(RecursiveTransform(for_toml));
    let mut schema = settings.into_generator().into_root_schema_for::<Config>().to_value();
    schema["title"] = CONFIG_FILE.into();

    // The Rust types of these two tables do not say which keys they allow, so that is added here.
    let tables = &mut schema["properties"];
    tables["defaults"]["properties"] =
        Key::REQUIRED.iter().map(|(key, _)| (key.name(), json!({}))).collect();
    for rule in Rule::ALL {
        tables["lint"]["properties"][rule.name()]["description"] = rule.doc().into();
    }
    schema
}

/// TOML has no null, and validators do not know Rust's names for numbers.
fn for_toml(schema: &mut Schema) {
    schema.remove("format");
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
}

/// Gives a schema to each type that is written as one word from a fixed list.
macro_rules! words {
    ($($name:ty = $words:expr;)*) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "enum": Vec::from_iter($words) })
            }
        }
    )*};
}

words! {
    Key = Key::ALL.iter().map(|key| key.name());
    Rule = Rule::ALL.iter().map(|rule| rule.name());
    Status = Status::ALL.map(Status::name);
    Level = ["error", "warn", "warning", "off"];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_and_level_that_it_offers_is_read() {
        let schema = config();
        for rule in Rule::ALL {
            let levels = &schema["properties"]["lint"]["properties"][rule.name()]["enum"];
            for level in levels.as_array().unwrap() {
                Config::parse(&format!("lint.{} = {level}", rule.name())).unwrap();
            }
        }
    }

    #[test]
    fn each_setting_is_explained() {
        fn unexplained(path: &str, table: &Value) -> Vec<String> {
            let table =
                table.get("additionalProperties").filter(|of| of.is_object()).unwrap_or(table);
            let mut found = Vec::new();
            for (name, setting) in table["properties"].as_object().into_iter().flatten() {
                let path = format!("{path}.{name}");
                if setting.get("description").is_none() {
                    found.push(path.clone());
                }
                // The keys of these are an entry's keys and statuses, not settings.
                if ![".fields", ".statuses", ".defaults"].contains(&path.as_str()) {
                    found.extend(unexplained(&path, setting));
                }
            }
            found
        }
        assert_eq!(unexplained("", &config()), [""; 0], "these fields need a doc comment");
    }
}
