//! What was inferred, and writing it into `strata.toml` with its evidence as comments.

use serde::Serialize;
use serde_json::{Value, json};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::columns::{Column, usage};
use crate::error::{Error, Result};
use crate::model::prose::one_line;
use crate::model::{CONFIG_FILE, Key, Status, Text};

/// The order in which tables are written.
const TABLES: [&str; 6] = ["notes", "fields", "statuses", "folders", "defaults", "lint"];

#[derive(Clone, Debug, Default, Serialize)]
pub struct Inference {
    pub inferred: Vec<Inferred>,
    pub unsure: Vec<OpenQuestion>,
    /// What each file is that is no note, by its path from the store's folder.
    #[serde(skip)]
    pub left_out: foldhash::HashMap<Text, &'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Inferred {
    /// As a dotted key of `strata.toml`.
    pub setting: String,
    pub value: Value,
    pub evidence: String,
    #[serde(skip)]
    path: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OpenQuestion {
    pub setting: String,
    pub why: String,
}

impl Inference {
    pub(super) fn set(&mut self, path: &[&str], value: impl Serialize, evidence: impl AsRef<str>) {
        let keys: Vec<_> = path.iter().map(|name| toml_edit::Key::new(*name).to_string()).collect();
        self.inferred.push(Inferred {
            setting: keys.join("."),
            value: json!(value),
            evidence: one_line(evidence.as_ref()),
            path: path.iter().map(|name| (*name).to_owned()).collect(),
        });
    }

    pub fn doubt(&mut self, setting: impl Into<String>, why: impl AsRef<str>) {
        self.unsure.push(OpenQuestion { setting: setting.into(), why: one_line(why.as_ref()) });
    }

    /// Reads a key from some columns, and from its usual name, which people and agents will type.
    /// A write uses the first name, so that is the notes' own unless `keeps_usual_first`.
    pub(super) fn map(&mut self, key: Key, columns: &[&Column<'_>], keeps_usual_first: bool) {
        let is_usual = |name: &&str| Key::same_name(name, key.name());
        let mut names: Vec<_> = columns.iter().map(|column| column.name).collect();
        if names.iter().all(is_usual) {
            return;
        }
        // A key inside another, or a line of text, is no place for a new value.
        let is_writable = !names[0].contains('.') && !columns[0].is_only_in_text();
        if keeps_usual_first || !is_writable {
            names.retain(|name| !is_usual(name));
            names.insert(0, key.name());
        } else if !names.iter().any(is_usual) {
            names.push(key.name());
        }
        self.set(&["fields", key.name()], names, usage(columns));
    }

    /// Gives a key of Strata's another name, because the notes have their own use for the usual one.
    pub(super) fn set_aside(&mut self, key: Key, why: &str) {
        let evidence = format!("`{key}` is left to the notes, since {why}");
        self.set(&["fields", key.name()], format!("strata_{key}"), evidence);
    }

    pub(super) fn has(&self, path: &[&str]) -> bool {
        self.inferred.iter().any(|inferred| inferred.path == path)
    }

    /// Whether a folder has been given a dead status.
    pub(super) fn is_dead(&self, folder: &str) -> bool {
        let is_dead = |value: &Value| {
            value
                .as_str()
                .and_then(|word| word.parse::<Status>().ok())
                .is_some_and(|status| !status.is_live())
        };
        self.inferred
            .iter()
            .any(|it| it.path == ["folders", folder, "status"] && is_dead(&it.value))
    }

    /// `settings` with all that was inferred. A setting that is already there stays, and is
    /// reported as unsure if it differs, but a list of words or patterns takes the new ones.
    pub fn write_into(&mut self, settings: &str, store: &str) -> Result<String> {
        let mut document: DocumentMut = settings
            .trim_start_matches('\u{feff}')
            .parse()
            .map_err(|cause| Error::new(format!("{CONFIG_FILE}: {cause}")))?;
        if document.get("store").and_then(Item::as_str) != Some(store) {
            document["store"] = toml_edit::value(store);
        }
        self.inferred
            .sort_by_key(|inferred| TABLES.iter().position(|name| inferred.path[0] == *name));
        for inferred in std::mem::take(&mut self.inferred) {
            if inferred.write_into(document.as_table_mut()) {
                self.inferred.push(inferred);
            } else {
                let why =
                    format!("the notes suggest {}, but your setting was kept", inferred.value);
                self.doubt(inferred.setting, why);
            }
        }
        let text = document.to_string();
        Ok(if settings.contains("\r\n") {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        })
    }
}

impl Inferred {
    /// Returns whether the setting now has the inferred value.
    fn write_into(&self, root: &mut Table) -> bool {
        let Some((name, tables)) = self.path.split_last() else { return false };
        let (mut table, mut takes_comments): (&mut dyn TableLike, _) = (root, true);
        for name in tables {
            let mut new = Table::new();
            new.set_implicit(true);
            let item = table.entry(name).or_insert(Item::Table(new));
            takes_comments &= item.as_table().is_some_and(|table| !table.is_dotted());
            let Some(inner) = item.as_table_like_mut() else { return false };
            table = inner;
        }
        let value = toml_value(&self.value);
        let Some(present) = table.get_mut(name) else {
            table.insert(name, Item::Value(value));
            if let Some(mut key) = table.key_mut(name).filter(|_| takes_comments) {
                key.leaf_decor_mut().set_prefix(comment(&self.evidence));
            }
            return true;
        };
        let Some(present) = present.as_value_mut() else { return false };
        let grows = ["exclude", "types", "statuses"].contains(&self.path[0].as_str())
            || name == "extensions";
        if let (true, Some(new)) = (grows, value.as_array()) {
            if present.is_str() {
                let comment = present.decor().clone();
                *present = Array::from_iter([present.clone().decorated("", "")]).into();
                *present.decor_mut() = comment;
            }
            let Some(words) = present.as_array_mut() else { return false };
            for word in new.iter().filter_map(|word| word.as_str()) {
                if words.iter().all(|known| known.as_str() != Some(word)) {
                    words.push(word);
                }
            }
            return true;
        }
        present.clone().decorated("", "").to_string() == value.to_string()
    }
}

fn toml_value(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(toml_value).collect::<Array>().into(),
        Value::Bool(is_on) => (*is_on).into(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// Lines of comment, wrapped at a word.
fn comment(text: &str) -> String {
    const WIDTH: usize = 98;
    let (mut lines, mut line) = (String::new(), String::from("#"));
    for word in text.split(' ') {
        if line.len() + word.len() > WIDTH && line.len() > 1 {
            lines += &std::mem::replace(&mut line, "#".into());
            lines.push('\n');
        }
        line.extend([" ", word]);
    }
    lines + &line + "\n"
}
