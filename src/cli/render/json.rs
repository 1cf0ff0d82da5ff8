//! JSON that is safe to print to a terminal.

use std::io::{self, Write};

use strata_core::model::prose::is_obeyed_by_terminals;

/// Passes JSON on, with the controls that JSON itself allows in a string written as `\uXXXX`. It
/// reads back as the same value. `serde_json` never splits a character between two writes.
pub struct EscapingControls<W>(pub W);

impl<W: Write> Write for EscapingControls<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_ascii() {
            self.0.write_all(bytes)?;
            return Ok(bytes.len());
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            if !c.is_ascii() && is_obeyed_by_terminals(c) {
                write!(self.0, "\\u{:04x}", u32::from(c))?;
            } else {
                self.0.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
