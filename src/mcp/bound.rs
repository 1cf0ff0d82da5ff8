//! Keeps a tool's result small enough for a client to take whole.

use serde_json::Value;

/// Clients refuse a result of more than 25,000 tokens, and dense text runs to about two bytes a token.
const RESULT_LIMIT: usize = 48_000;
/// Clients that take less, by a part of their name. Codex cuts the middle out of a result at 12,000
/// bytes and Gemini at 40,000, which could part an entry from its flag. Past 20,480 bytes, Copilot gives
/// the model only a file's name and its start.
const LOWER_LIMITS: [(&str, usize); 3] =
    [("codex", 11_500), ("copilot", 20_000), ("gemini", 39_000)];

/// The most bytes that a client takes whole, by its name for itself.
pub fn limit_for(client: &str) -> usize {
    let client = client.to_lowercase();
    let lower = LOWER_LIMITS.iter().find(|(name, _)| client.contains(name));
    lower.map_or(RESULT_LIMIT, |(_, limit)| *limit)
}

/// Shortens long texts and lists until the result fits, and says so. Keys all stay, so no entry loses its status or flag.
pub fn fit(mut result: Value, limit: usize) -> Value {
    let (mut text_limit, mut list_limit) = (32_000, 256);
    while result.to_string().len() > limit && list_limit > 0 {
        shorten(&mut result, text_limit, list_limit);
        if let Some(keys) = result.as_object_mut() {
            keys.insert("truncated".into(), true.into());
        }
        (text_limit, list_limit) = (text_limit / 2, list_limit / 2);
    }
    result
}

fn shorten(value: &mut Value, text_limit: usize, list_limit: usize) {
    match value {
        Value::String(text) if text.len() > text_limit => {
            text.truncate(text.floor_char_boundary(text_limit));
            text.push('…');
        }
        Value::Array(items) => {
            items.truncate(list_limit);
            items.iter_mut().for_each(|item| shorten(item, text_limit, list_limit));
        }
        Value::Object(keys) => {
            keys.values_mut().for_each(|item| shorten(item, text_limit, list_limit))
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_large_result_keeps_its_flags_and_says_that_it_was_cut() {
        let hit = json!({"title": "語".repeat(20_000), "needs_review": true});
        let result = fit(json!({"hits": vec![hit; 50]}), RESULT_LIMIT);
        assert!(result.to_string().len() <= RESULT_LIMIT);
        assert_eq!(
            (&result["truncated"], &result["hits"][0]["needs_review"]),
            (&json!(true), &json!(true))
        );
    }
}
