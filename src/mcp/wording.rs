//! Operations word their remedies for the command line. This rewords them for an agent, which has
//! tools and arguments where a person has commands and flags.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

/// A command up to its closing backtick or the end of its line, or else one flag.
static COMMAND_OR_FLAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bstrata (?<command>[a-z][^`\n]*)|`--(?<flag>[a-z][a-z-]*)").expect("it is valid")
});

/// Rewords the keys of a result that hold Strata's own advice.
pub fn reword_advice(result: &mut Value) {
    for key in ["error", "help", "notes"] {
        let texts = match result.get_mut(key) {
            Some(Value::Array(texts)) => texts.as_mut_slice(),
            Some(text) => std::slice::from_mut(text),
            None => continue,
        };
        for text in texts {
            if let Value::String(text) = text {
                *text = for_an_agent(text);
            }
        }
    }
}

/// A command that no tool stands for stays as it is, for the agent to run or to pass on to the user.
fn for_an_agent(text: &str) -> String {
    let reword = |found: &Captures<'_>| match found.name("flag") {
        Some(flag) => format!("`{}", argument_name(flag.as_str())),
        None => as_tool_call(&found["command"]).unwrap_or_else(|| found[0].to_owned()),
    };
    COMMAND_OR_FLAG.replace_all(text, reword).into_owned()
}

fn argument_name(flag: &str) -> String {
    match flag {
        "anchor" => "anchors".into(),
        "body-file" => "body".into(),
        _ => flag.replace('-', "_"),
    }
}

/// `review a --holds --why x` becomes `still_holds {"id":"a","why":"x"}`.
fn as_tool_call(command: &str) -> Option<String> {
    let words = shlex::split(command)?;
    let (verb, words) = words.split_first()?;
    let (tool, positional): (&str, &[&str]) = match verb.as_str() {
        "add" => ("remember", &["type", "title"]),
        "review" if words.iter().any(|word| word == "--holds") => ("still_holds", &["id"]),
        "amend" | "supersede" | "disprove" => (verb, &["id"]),
        _ => return None,
    };
    let (mut arguments, mut positional) = (Map::new(), positional.iter());
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        let (name, value) = match word.strip_prefix("--") {
            Some("holds") if tool == "still_holds" => continue,
            // No tool has these: an agent judges each entry on its own.
            Some("cascade" | "because") => return None,
            Some(flag @ "holds") => (flag.to_owned(), json!(true)),
            Some(flag) => {
                let value = words.next_if(|next| !next.starts_with("--"));
                (argument_name(flag), json!(value.map_or("…", String::as_str)))
            }
            None => (positional.next().unwrap_or(&"together_with").to_string(), json!(word)),
        };
        if ["anchors", "depends_on", "together_with", "unset"].contains(&name.as_str()) {
            arguments.entry(name).or_insert(json!([])).as_array_mut()?.push(value);
        } else {
            arguments.insert(name, value);
        }
    }
    Some(if arguments.is_empty() { tool.into() } else { format!("{tool} {}", json!(arguments)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_arguments_and_commands_become_tool_calls() {
        for (for_a_person, expected) in [
            ("give one with `--why`", "give one with `why`"),
            ("`--valid-from` or `--scope fleet`", "`valid_from` or `scope fleet`"),
            ("use `strata supersede` or `strata reopen`", "use `supersede` or `strata reopen`"),
            ("with `strata amend --valid-from`,", r#"with `amend {"valid_from":"…"}`,"#),
            (
                "first: strata review a 'b c' --holds --why '…' --anchor x.rs\nthen rest",
                "first: still_holds {\"id\":\"a\",\"together_with\":[\"b c\"],\"why\":\"…\",\
                 \"anchors\":[\"x.rs\"]}\nthen rest",
            ),
            ("they can run `strata review a`", "they can run `strata review a`"),
        ] {
            assert_eq!(for_an_agent(for_a_person), expected);
        }
    }
}
