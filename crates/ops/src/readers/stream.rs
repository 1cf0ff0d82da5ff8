//! Bytes as they come from a file or a pipe: bounded lines, as UTF-8.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most of one line, message or JSON object that is held in memory.
pub const MAX_RECORD_BYTES: usize = 32 << 20;
pub const NOT_UTF8_PROBLEM: &str =
    "is not UTF-8, and is left out; convert the file, as with `iconv -f windows-1252 -t utf-8`";
pub const BARE_RETURNS_PROBLEM: &str =
    r"its lines end in a carriage return alone; convert them, as with `tr '\r' '\n'`";

/// `input` with no byte-order mark. UTF-16, which PowerShell's `>` writes, is converted.
pub fn as_utf8(input: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// Reads through the next `end` into `record`, and returns false if nothing is left. What is past the limit is skipped.
pub fn next_record(input: &mut dyn BufRead, end: u8, record: &mut Vec<u8>) -> io::Result<bool> {
    record.clear();
    input.take(MAX_RECORD_BYTES as u64).read_until(end, record)?;
    if record.len() == MAX_RECORD_BYTES && !record.ends_with(&[end]) {
        input.skip_until(end)?;
    }
    Ok(!record.is_empty())
}

/// Whether a "line" is really all the lines of a file from the classic Mac OS.
pub fn has_bare_returns(line: &[u8]) -> bool {
    line.trim_ascii().contains(&b'\r')
}

pub fn is_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| *byte < 9).count();
    text.contains('\0') || controls * 100 > text.len()
}
