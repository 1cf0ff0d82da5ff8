//! Reading a request from JSON, with an error that names the argument at fault.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use strata_core::error::{Error, Result};
use strata_core::model::prose::{excerpt, nearest};

/// The JSON Schema of a request, with no references, since few MCP clients follow them.
pub fn schema_of<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    std::mem::take(schema.ensure_object())
}

/// Reads the arguments of `verb`.
pub fn parse<T: DeserializeOwned + JsonSchema>(
    verb: &str,
    arguments: &Map<String, Value>,
) -> Result<T> {
    let schema = Value::Object(schema_of::<T>());
    let refuse = |problem: String| {
        Error::new(format!("wrong arguments for `{verb}`: {}", excerpt(&problem, 400)))
    };
    // Requests share their fields by flattening, and serde does not notice unknown fields then.
    let known: Vec<&str> = match schema["properties"].as_object() {
        Some(properties) => properties.keys().map(String::as_str).collect(),
        None => Vec::new(),
    };
    if let Some(name) = arguments.keys().find(|name| !known.contains(&name.as_str())) {
        let help = match nearest(name, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("it takes {}", known.join(", ")),
        };
        return Err(refuse(format!("unknown field `{}`", excerpt(name, 60))).help(help));
    }
    let help = "correct that, and try again";
    let decode = |(name, value): (&String, &Value)| {
        (name.clone(), as_meant(value, &schema["properties"][name]))
    };
    let arguments = &arguments.iter().map(decode).collect::<Map<_, _>>();
    let request = T::deserialize(arguments)
        .map_err(|problem| refuse(with_argument_name::<T>(arguments, &problem)).help(help))?;
    let mut required = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
    match required.find(|name| arguments.get(*name).is_none_or(Value::is_null)) {
        Some(name) => Err(refuse(format!("missing field `{name}`")).help(help)),
        None => Ok(request),
    }
}

/// Several clients send a list, a number or a boolean as its JSON in a string. Where the schema wants a
/// string, it stays one.
fn as_meant(value: &Value, schema: &Value) -> Value {
    let wanted = schema["type"].as_str().or(schema["type"][0].as_str());
    match value {
        Value::String(text) if wanted.is_some_and(|wanted| wanted != "string") => {
            match serde_json::from_str(text) {
                Ok(Value::String(_)) | Err(_) => value.clone(),
                Ok(decoded) => as_meant(&decoded, schema),
            }
        }
        Value::Array(items) => items.iter().map(|item| as_meant(item, &schema["items"])).collect(),
        Value::Object(keys) => {
            keys.iter().map(|(key, it)| (key, as_meant(it, &schema["properties"][key]))).collect()
        }
        _ => value.clone(),
    }
}

/// Serde says what is wrong but not where. The argument at fault is the one that gives the same
/// problem by itself, or else the one without which the problem goes away.
fn with_argument_name<T: DeserializeOwned>(
    arguments: &Map<String, Value>,
    problem: &serde_json::Error,
) -> String {
    let problem = problem.to_string();
    if problem.starts_with("missing field") {
        return problem;
    }
    for (name, value) in arguments {
        let alone = Map::from_iter([(name.clone(), value.clone())]);
        let mut others = arguments.clone();
        others.shift_remove(name);
        let fails_alone = T::deserialize(&alone).is_err_and(|other| other.to_string() == problem);
        if fails_alone || T::deserialize(&others).is_ok() {
            return format!("`{name}`: {problem}");
        }
    }
    problem
}
