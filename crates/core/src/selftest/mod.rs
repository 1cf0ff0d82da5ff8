//! The self-test: questions with a key, a grader, and an answerer for when there is no agent.

pub mod builtin;
mod files;
mod generate;
mod grade;
pub mod paper;
pub mod probe;
mod question;

pub use files::{read_answers, read_questions, write_questions};
pub use generate::generate;
pub use grade::grade;
pub use question::{Answer, Kind, Named, Question, Reply};
