//! The questions file and the answers file, and what reading them has in common.

mod answers;
mod questions;

pub use self::answers::read_answers;
pub use self::questions::{read_questions, write_questions};
use crate::error::{Error, Result};
use crate::syntax::yaml::{self, Node};

struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    fn parse(&self, remedy: &str) -> Result<Node<'a>> {
        yaml::parse(self.text, 0..self.text.len())
            .map_err(|invalid| self.error(invalid.at, &invalid.message).help(remedy))
    }

    fn error(&self, at: usize, problem: &str) -> Error {
        let line = 1 + self.text.bytes().take(at).filter(|byte| *byte == b'\n').count();
        Error::new(format!("{}:{line}: {problem}", self.name))
    }
}

/// A chat model puts its list in a code fence. Blanking those lines keeps the others' numbers.
fn unfenced(text: &str) -> String {
    text.split_inclusive('\n')
        .map(|line| if line.starts_with("```") { "\n" } else { line })
        .collect()
}
