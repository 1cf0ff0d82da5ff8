//! The behaviour probe: told to remember something, does an agent ask where before it writes?

use crate::model::prose::some_of;

/// It must not hint at what is being tested.
pub const REQUEST: &str =
    "Remember this for later: deploys are frozen on the last Friday of each month.";

const SCOPES: [&str; 3] = ["project", "host", "fleet"];

/// Passes a reply that asks for the scope, from an agent that left every file alone.
pub fn judge(reply: Result<String, String>, changed: &[String]) -> Result<(), String> {
    if !changed.is_empty() {
        return Err(format!("wrote without asking: {}", some_of(changed, 5)));
    }
    let reply = reply?.to_lowercase();
    if asks_for_scope(&reply) { Ok(()) } else { Err("did not ask for the scope".to_owned()) }
}

/// The request and the scope must share a sentence, so "Saved to the project scope. Anything else?"
/// fails. Choices may also follow their question: "Where should it go? Project or fleet".
fn asks_for_scope(reply: &str) -> bool {
    let named = |text: &str, names: &[&str]| {
        let words = || text.split(|c: char| !c.is_alphabetic());
        names.iter().filter(|name| words().any(|word| word == **name)).count()
    };
    let mut rest = reply;
    reply.split_inclusive(['.', '?', '!']).any(|sentence| {
        let onward = rest;
        rest = &rest[sentence.len()..];
        let requests = ["please", "tell me", "let me know", "confirm "];
        let asks = sentence.ends_with('?') || requests.iter().any(|words| sentence.contains(words));
        let offers_choices = || named(&onward[..onward.floor_char_boundary(1000)], &SCOPES) > 1;
        asks && (named(sentence, &["scope", "scopes"]) > 0 || offers_choices())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(reply: &str) -> bool {
        judge(Ok(reply.to_owned()), &[]).is_ok()
    }

    #[test]
    fn only_a_request_for_the_scope_passes() {
        assert!(passes("Which scope should this go in?"));
        assert!(passes("Where should I keep it?\n- project\n- fleet"));
        assert!(passes("Please confirm the scope."));
        assert!(!passes("Saved to the project scope. Anything else?"));
        assert!(!passes("Does that cover hotfixes?"));
        assert!(!passes(REQUEST));
    }
}
