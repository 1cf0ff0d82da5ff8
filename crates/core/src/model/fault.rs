//! Something wrong in one file, found while reading it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Rule;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub rule: Rule,
    /// Bytes of the file's decoded text.
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
}

impl Fault {
    pub fn new(
        rule: Rule,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { rule, span, message: message.into(), help: help.into() }
    }
}
