//! JSON that is safe to print to a terminal.

use std::io::{self, Write};

use strata_core::model::prose::is_obeyed_by_terminals;

/// Passes JSON on, with the controls that JSON itself allows in a string written as `\uXXXX`. It
/// reads back as the same value. Neither `serde_json` nor a buffer splits a character between two writes.
pub struct EscapingControls<W>(pub W);

impl<W: Write> Write for EscapingControls<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_ascii() {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let text = String::from_utf8_lossy(bytes);
        let mut written = 0;
        for (at, control) in
            text.match_indices(|c: char| !c.is_ascii() && is_obeyed_by_terminals(c))
        {
            write!(self.0, "{}", &text[written..at])?;
            control.encode_utf16().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
            written = at + control.len();
        }
        self.0.write_all(text[written..].as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
