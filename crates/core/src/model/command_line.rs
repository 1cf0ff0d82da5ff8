//! A command that Strata offers to a person or an agent. Build every such command here, so that it
//! runs as printed whatever the ids and paths in it look like.

use std::fmt;

use super::prose::shell_word;

/// Stands for text that the reader has to supply. No command accepts it as a reason.
pub const PLACEHOLDER: &str = "…";

/// Displays as a line for a POSIX shell. `arguments` gives the same command for a program to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    /// The program and its subcommands.
    verb: Vec<String>,
    operands: Vec<String>,
    options: Vec<String>,
}

impl CommandLine {
    /// `verb` may be several words, as in `skill build`.
    pub fn strata(verb: &str) -> Self {
        Self::of_program("strata", verb)
    }

    pub fn git(verb: &str) -> Self {
        Self::of_program("git", verb)
    }

    fn of_program(program: &str, verb: &str) -> Self {
        let mut words = vec![program.to_owned()];
        words.extend(verb.split_whitespace().map(String::from));
        Self { verb: words, operands: Vec::new(), options: Vec::new() }
    }

    /// Adds a positional argument, such as an id or a path.
    pub fn operand(mut self, value: impl fmt::Display) -> Self {
        self.operands.push(value.to_string());
        self
    }

    pub fn operands(mut self, values: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        self.operands.extend(values.into_iter().map(|value| value.to_string()));
        self
    }

    /// Adds an option that takes no value, such as `--holds`.
    pub fn flag(mut self, name: &str) -> Self {
        self.options.push(name.to_owned());
        self
    }

    pub fn option(mut self, name: &str, value: impl fmt::Display) -> Self {
        let value = value.to_string();
        if value.starts_with('-') {
            // On its own, such a value would be taken for another option.
            self.options.push(format!("{name}={value}"));
        } else {
            self.options.extend([name.to_owned(), value]);
        }
        self
    }

    /// Adds `--why '…'`. The command is refused until the reader has put a reason there.
    pub fn asking_why(self) -> Self {
        self.option("--why", PLACEHOLDER)
    }

    /// The whole command with no quoting, starting with the program's name.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = self.verb.clone();
        if self.operands.iter().any(|operand| operand.starts_with('-')) {
            arguments.extend_from_slice(&self.options);
            arguments.push("--".to_owned());
            arguments.extend_from_slice(&self.operands);
        } else {
            arguments.extend_from_slice(&self.operands);
            arguments.extend_from_slice(&self.options);
        }
        arguments
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.arguments().iter().map(|word| shell_word(word)).collect();
        f.write_str(&words.join(" "))
    }
}

/// Whether text is what an example shows in place of a reason: `…`, `...`, `<reason>` or `WHY`.
pub fn is_placeholder(text: &str) -> bool {
    let text = text.trim().trim_matches(['\'', '"']);
    let has_no_word = !text.chars().any(char::is_alphanumeric);
    let inside_brackets = text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    let is_one_slot = inside_brackets.is_some_and(|inside| !inside.contains(['<', '>']));
    has_no_word || is_one_slot || ["WHY", "REASON", "TEXT", "EVIDENCE"].contains(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_never_taken_for_an_option_or_for_shell_syntax() {
        let holds = |id| CommandLine::strata("review").operand(id).flag("--holds").asking_why();
        assert_eq!(holds("retry").to_string(), "strata review retry --holds --why '…'");
        assert_eq!(holds("a $b").to_string(), "strata review 'a $b' --holds --why '…'");
        assert_eq!(holds("-rf").to_string(), "strata review --holds --why '…' -- -rf");
    }

    #[test]
    fn arguments_are_not_quoted() {
        let amend = CommandLine::strata("amend").operand("my id");
        assert_eq!(
            amend.option("--depends-on", "-a,[[b, c]]").arguments(),
            ["strata", "amend", "my id", "--depends-on=-a,[[b, c]]"]
        );
    }

    #[test]
    fn a_placeholder_is_told_from_a_short_reason() {
        for text in ["…", " ... ", "'…'", "<your reason>", "WHY", "?"] {
            assert!(is_placeholder(text), "{text}");
        }
        for text in ["ok", "无效", "Still true…", "<b> is still used in <p>", "#12"] {
            assert!(!is_placeholder(text), "{text}");
        }
    }
}
