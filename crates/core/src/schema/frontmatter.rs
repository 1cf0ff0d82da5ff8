//! The schema of an entry's frontmatter, in a store's own words.

use serde_json::{Map, Value, json};

use crate::model::{Config, Key, Shape};

/// Other keys are allowed, since they are the user's.
pub fn frontmatter(config: &Config) -> Value {
    let mut properties = Map::new();
    for &key in Key::ALL {
        let name = config.field(key);
        if config.keys_named(name).any(|read| read == key) {
            let mut property = shape(key, config);
            property["description"] = key.meaning().into();
            properties.entry(name).or_insert(property);
        }
    }
    let required = Key::REQUIRED.iter().filter(|(key, _)| config.default_for(*key).is_none());
    json!({
        "$schema": super::settings().meta_schema,
        "title": "The frontmatter of a Strata entry",
        "type": "object",
        "required": distinct(required.map(|(key, _)| config.field(*key))),
        "properties": properties,
    })
}

fn shape(key: Key, config: &Config) -> Value {
    // An id such as `2929` is text to Strata, but a number to an editor's YAML parser.
    let text = json!({ "type": ["string", "number"] });
    let list = json!({ "type": ["array", "string", "number", "null"], "items": text });
    let table = |values| json!({ "type": "object", "additionalProperties": values });
    let date = |types| json!({ "type": types, "format": "date" });
    match key.shape() {
        Shape::Boolean => json!({ "type": "boolean" }),
        Shape::Type => json!({ "enum": distinct(config.type_names()) }),
        Shape::Status => json!({ "enum": distinct(config.status_words()) }),
        Shape::Date if key.is_required() => date(json!("string")),
        Shape::Date => date(json!(["string", "null"])),
        Shape::Text => text,
        Shape::Prose => json!({ "type": ["string", "number", "array"] }),
        Shape::Words | Shape::Ids => list,
        Shape::NamedIds => table(list),
        Shape::Pins => table(text),
        Shape::Records => json!({ "type": "array", "items": { "type": ["object", "string"] } }),
    }
}

/// A schema may not list a word twice.
fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    words.filter(|word| seen.insert(*word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::TYPES;

    #[test]
    fn it_speaks_the_store_s_own_words() {
        let config = Config::parse(
            "types = ['runbook', 'fact']
             fields = { valid_from = 'created', recorded = 'created', source = 'owner' }
             statuses.settled = ['Final', 'settled']
             defaults.type = 'decision'",
        );
        let schema = frontmatter(&config.unwrap());
        assert_eq!(schema["required"], json!(["status", "owner", "created"]));
        let keys = &schema["properties"];
        assert_eq!(
            keys["status"]["enum"],
            json!(["Final", "settled", "assumed", "superseded", "disproven"])
        );
        assert_eq!(keys["type"]["enum"].as_array().unwrap()[TYPES.len()..], ["runbook"]);
        assert_eq!(keys["owner"]["description"], Key::Source.meaning());
        assert!(keys.get("recorded").is_none());
    }
}
