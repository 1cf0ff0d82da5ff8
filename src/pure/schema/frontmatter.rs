//! The schema of an entry's frontmatter, in a store's own words.

use serde_json::{Map, Value, json};

use crate::pure::model::{Config, Key};
use crate::pure::syntax::REQUIRED;

/// Other keys are allowed, since they are the user's.
pub fn frontmatter(config: &Config) -> Value {
    let mut properties = Map::new();
    for &key in Key::ALL {
        let name = config.field(key);
        if config.keys_named(name).any(|read| read == key) {
            let mut property = shape(key, config);
            property["description"] = meaning(key).into();
            properties.entry(name).or_insert(property);
        }
    }
    let required = REQUIRED.iter().filter(|(key, _)| config.default_for(*key).is_none());
    json!({
        "$schema": super::settings().meta_schema,
        "title": "The frontmatter of a Strata entry",
        "type": "object",
        "required": distinct(required.map(|(key, _)| config.field(*key))),
        "properties": properties,
    })
}

fn shape(key: Key, config: &Config) -> Value {
    // What is text to Strata, such as the id `2929`, is a number to an editor's YAML parser.
    let text = json!({ "type": ["string", "number"] });
    let list = json!({ "type": ["array", "string", "number", "null"], "items": text });
    let table = |values| json!({ "type": "object", "additionalProperties": values });
    let date = |types| json!({ "type": types, "format": "date" });
    match key {
        Key::NeedsReview => json!({ "type": "boolean" }),
        Key::Type => json!({ "enum": distinct(config.type_names()) }),
        Key::Status => json!({ "enum": distinct(config.status_words()) }),
        Key::ValidFrom | Key::Recorded => date(json!("string")),
        Key::ValidTo | Key::Closed | Key::ReviewBy => date(json!(["string", "null"])),
        Key::Id | Key::Title | Key::Subject | Key::Owner | Key::Channel | Key::Ingested => text,
        Key::Source => json!({ "type": ["string", "number", "array"] }),
        Key::Tags
        | Key::Aliases
        | Key::About
        | Key::Anchors
        | Key::DependsOn
        | Key::Supersedes
        | Key::SupersededBy
        | Key::Contradicts
        | Key::FormerIds => list,
        Key::Relations => table(list),
        Key::Pins | Key::CodePins => table(text),
        Key::Log => json!({ "type": "array", "items": { "type": ["object", "string"] } }),
    }
}

fn meaning(key: Key) -> &'static str {
    match key {
        Key::NeedsReview => "The stamp that a sweep writes. Only a judgment should remove it.",
        Key::Id => "The name by which other entries refer to it. Default: the file's stem.",
        Key::Type => "The kind of knowledge that it is.",
        Key::Title => "The claim in one line. Default: the first heading, else the id.",
        Key::Status => {
            "Live: settled or assumed. Buried: superseded (was true, and ended) or disproven (never was)."
        }
        Key::Source => "Where it came from: text, or a list.",
        Key::ValidFrom => "The first day on which it was true.",
        Key::ValidTo => "The first day on which it is no longer true.",
        Key::Recorded => "The day on which the store learned it.",
        Key::Closed => "The day on which the store learned that it was over.",
        Key::ReviewBy => "The day from which it needs review.",
        Key::Subject => "A slot that holds one value at a time, such as `payments/gateway`.",
        Key::Owner => "Whose review it is when flagged.",
        Key::Channel => "The channel that filed it.",
        Key::Ingested => "Kept by Strata: what its channel last wrote here.",
        Key::Tags => "Words to find it by.",
        Key::Aliases => "Other names for it.",
        Key::About => "The ids of the entities that it is about.",
        Key::Relations => "Named links to other entries, as `relation: [ids]`.",
        Key::Anchors => "Code that it describes, as `src/pay.rs` or `src/pay.rs:10-24`.",
        Key::DependsOn => "The ids that it was built on; `scope:id` for a mounted store's.",
        Key::Supersedes => "The ids of the entries that it replaces, which buries them.",
        Key::SupersededBy => "The ids of the entries that replace it, which buries it.",
        Key::Contradicts => "The ids that it is known to conflict with.",
        Key::FormerIds => "Kept by Strata: ids from before a rename, which still resolve.",
        Key::Pins => "Kept by Strata: what each premise said when this was filed or reviewed.",
        Key::CodePins => "Kept by Strata: each anchor's code when this was filed or reviewed.",
        Key::Log => "Kept by Strata: the judgments made of it, one on each line.",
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
    use crate::pure::model::TYPES;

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
        assert_eq!(keys["owner"]["description"], meaning(Key::Source));
        assert!(keys.get("recorded").is_none());
    }
}
