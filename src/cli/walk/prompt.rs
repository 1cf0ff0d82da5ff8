//! Questions for the person at the terminal.

use std::io;

use console::{Key, Term};

use crate::cli::render::terminal::{COMMAND, Printout};

/// How a verdict is typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyboard {
    OneKey,
    /// A line that starts with the verdict's letter, where an empty one skips. This suits a screen
    /// reader or a script, and is what `review --walk` has always done.
    Lines,
}

impl Keyboard {
    pub(super) fn is_usable(self) -> bool {
        self == Self::Lines || Term::stderr().is_term()
    }

    /// The key of one of the verdicts, or `n` or `q`. It is `None` once the input has ended.
    pub(super) fn choose(self, verdicts: &[(char, &str)]) -> Option<char> {
        let choices = [verdicts, &[('n', "[n]ext"), ('q', "[q]uit")]].concat();
        let labels: Vec<&str> = choices.iter().map(|(_, label)| *label).collect();
        let question = labels.join(", ");
        let is_offered = |key: char| choices.iter().any(|(offered, _)| *offered == key);

        Printout::default().end().print_aside();
        if self == Self::Lines {
            loop {
                let key = ask(&question)?.to_lowercase().chars().next().unwrap_or('n');
                if is_offered(key) {
                    return Some(key);
                }
            }
        }
        show(&question);
        let key = loop {
            match Term::stderr().read_key_raw().ok()? {
                Key::Char(key) if is_offered(key.to_ascii_lowercase()) => {
                    break key.to_ascii_lowercase();
                }
                Key::CtrlC | Key::Escape | Key::Char('\u{4}') => break 'q',
                _ => {}
            }
        };
        Printout::default().line(key).print_aside();
        Some(key)
    }
}

/// One line of text. It is `None` once the input has ended.
pub fn ask(question: &str) -> Option<String> {
    show(question);
    let answer = io::stdin().lines().next()?.ok()?;
    Some(answer.trim().to_owned())
}

fn show(question: &str) {
    Printout::default().put(COMMAND, format!("{question}? ")).print_aside();
}
