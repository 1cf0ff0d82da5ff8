//! The forms in which editors save text, undone for reading and restored on writing.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Units {
    Utf8,
    Utf16Le,
    Utf16Be,
}

#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    units: Units,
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
    let (units, content) = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => (Units::Utf8, rest),
        [0xff, 0xfe, rest @ ..] => (Units::Utf16Le, rest),
        [0xfe, 0xff, rest @ ..] => (Units::Utf16Be, rest),
        [b'-', 0, b'-', 0, ..] => (Units::Utf16Le, bytes),
        [0, b'-', 0, b'-', ..] => (Units::Utf16Be, bytes),
        _ => (Units::Utf8, bytes),
    };
    let (mut text, damaged_at) = match units {
        Units::Utf8 => match str::from_utf8(content) {
            Ok(text) => (Cow::Borrowed(text), None),
            Err(error) => (String::from_utf8_lossy(content), Some(error.valid_up_to())),
        },
        Units::Utf16Le => from_utf16(content, u16::from_le_bytes),
        Units::Utf16Be => from_utf16(content, u16::from_be_bytes),
    };
    let bare_cr = !text.contains('\n') && text.contains('\r');
    if bare_cr {
        text = text.replace('\r', "\n").into();
    }
    Decoded {
        text,
        encoding: Encoding { units, bom: content.len() < bytes.len(), bare_cr },
        damaged_at,
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'static, str>, Option<usize>) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let (mut text, mut damaged_at) = (String::new(), None);
    for decoded in char::decode_utf16(pairs.iter().map(|pair| unit(*pair))) {
        if decoded.is_err() {
            damaged_at.get_or_insert(text.len());
        }
        text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    let damaged_at = damaged_at.or((!odd_byte.is_empty()).then_some(text.len()));
    (text.into(), damaged_at)
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let bom = if self.bom { "\u{feff}" } else { "" };
        let text = if self.bare_cr {
            format!("{bom}{}", text.replace('\n', "\r"))
        } else {
            format!("{bom}{text}")
        };
        match self.units {
            Units::Utf8 => text.into_bytes(),
            Units::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
