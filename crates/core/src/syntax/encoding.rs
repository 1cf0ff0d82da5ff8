//! The forms in which editors save text, undone for reading and restored on writing.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    bom: bool,
    /// Lines end in a lone carriage return.
    bare_cr: bool,
}

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Where in `text` the first bytes that were not text stood. Writing would lose them.
    pub damaged_at: Option<usize>,
}

/// The text that spans and line numbers refer to.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).text
}

/// Whether `text_of` can decode these bytes without losing any.
pub fn is_text(bytes: &[u8]) -> bool {
    decode(bytes).damaged_at.is_none()
}

/// The bytes of another text, saved in the way that `original` was. `None` if those are not all text.
pub fn with_text(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let Decoded { encoding, damaged_at, .. } = decode(original);
    damaged_at.is_none().then(|| encoding.encode(text))
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let unmarked = match bytes {
        [b'-', 0, b'-', 0, ..] => UTF_16LE,
        [0, b'-', 0, b'-', ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (mut text, charset, is_damaged) = unmarked.decode(bytes);
    let damaged_at = if is_damaged { text.find(char::REPLACEMENT_CHARACTER) } else { None };
    let bom = encoding_rs::Encoding::for_bom(bytes).is_some();
    let bare_cr = !text.contains('\n') && text.contains('\r');
    if bare_cr {
        text = text.replace('\r', "\n").into();
    }
    Decoded { text, encoding: Encoding { charset, bom, bare_cr }, damaged_at }
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let bom = if self.bom { "\u{feff}" } else { "" };
        let text = if self.bare_cr {
            format!("{bom}{}", text.replace('\n', "\r"))
        } else {
            format!("{bom}{text}")
        };
        // encoding_rs reads UTF-16, but does not write it.
        if self.charset == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.charset == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}
