//! Finding the answer in all that a model says.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Map, Value};

/// Once parsed, an object can take a hundred times the memory of its text.
pub const MAX_OBJECT_BYTES: usize = 1 << 20;

/// The last whole JSON object in `text`, whatever prose, logs or code fences surround it.
/// Gives nothing if that object is longer than the limit.
pub fn last_json_object(text: &str) -> Option<Map<String, Value>> {
    let mut rest = text.as_bytes();
    let mut last = None;
    while let Some(start) = memchr::memchr(b'{', rest) {
        let candidate = &rest[start..];
        rest = candidate;
        let outcome = IgnoredAny::deserialize(&mut Deserializer::from_reader(&mut rest));
        let length = candidate.len() - rest.len();
        match outcome {
            Ok(_) => last = Some(&candidate[..length]),
            // An object that was cut short is no answer, and neither are the objects inside it.
            Err(error) if error.is_eof() => break,
            // The byte at which parsing failed may be the start of the next object.
            Err(_) => rest = &candidate[(length - 1).max(1)..],
        }
    }
    let object = last.filter(|object| object.len() <= MAX_OBJECT_BYTES)?;
    serde_json::from_slice(object).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn last(text: &str) -> Option<Value> {
        last_json_object(text).map(Value::Object)
    }

    #[test]
    fn the_answer_is_the_last_whole_object() {
        let chatty = "{\"log\": 1}\nUse {braces}:\n```json\n{\"a\": {\"b\": \"}\"}}\n```\nBye {";
        assert_eq!(last(chatty), Some(json!({"a": {"b": "}"}})));
        assert_eq!(last("{é} {{\"a\": 1}{\"a\": 2}}"), Some(json!({"a": 2})));
        assert_eq!(last("no object [1]"), None);
    }

    #[test]
    fn part_of_a_broken_object_is_no_answer() {
        assert_eq!(last("{\"facts\": [{\"a\": 1}, {\"a\""), None);
        assert_eq!(last("{\"facts\": [{\"a\": 1},]}"), None);
    }
}
