//! Questions for the person at the terminal.

use std::io;

use console::{Key, Term};

use crate::cli::render::terminal::{COMMAND, Printout};

/// The key of one of the verdicts, or `n` or `q`. It is `None` once the input has ended.
pub(super) fn choose(verdicts: &[(char, &str)]) -> Option<char> {
    let choices = [verdicts, &[('n', "[n]ext"), ('q', "[q]uit")]].concat();
    let labels: Vec<&str> = choices.iter().map(|(_, label)| *label).collect();
    let question = labels.join(", ");
    let is_offered = |key: char| choices.iter().any(|(offered, _)| *offered == key);

    Printout::default().end().print_aside();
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

/// One line of text. It is `None` once the input has ended.
pub fn ask(question: &str) -> Option<String> {
    show(question);
    let answer = io::stdin().lines().next()?.ok()?;
    Some(answer.trim().to_owned())
}

fn show(question: &str) {
    Printout::default().put(COMMAND, format!("{question}? ")).print_aside();
}
