//! Between the editor's terms and Strata's: positions and byte offsets, URIs and paths.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{Position, TextEdit, Uri};
use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::Value;

/// A text with the start of each line. Columns are counted in UTF-16 code units.
pub struct Text {
    /// Without a byte order mark, since Strata's offsets leave that out.
    pub text: String,
    /// The columns that a byte order mark takes on the first line.
    mark: u32,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(whole: &str) -> Self {
        let text = whole.strip_prefix('\u{feff}').unwrap_or(whole);
        let mut line_starts = vec![0];
        for (at, ending) in text.match_indices(['\n', '\r']) {
            if ending == "\n" || !text[at + 1..].starts_with('\n') {
                line_starts.push(at + 1);
            }
        }
        Self { text: text.to_owned(), mark: u32::from(text.len() < whole.len()), line_starts }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        let column = self.text[self.line_starts[line]..offset].encode_utf16().count() as u32;
        Position::new(line as u32, if line == 0 { column + self.mark } else { column })
    }

    pub fn range(&self, span: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start), self.position(span.end))
    }

    /// A column past the end of its line means that end, and likewise a line past the last.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut column = if position.line == 0 { self.mark } else { 0 };
        for (at, c) in self.text[start..].char_indices() {
            column += c.len_utf16() as u32;
            if column > position.character || c == '\n' || c == '\r' {
                return start + at;
            }
        }
        self.text.len()
    }

    /// One edit that turns `before` into `after`, and leaves alone the lines that they start and end
    /// with. `before` has the offsets of this text.
    pub fn edit(&self, before: &str, after: &str) -> TextEdit {
        let old: Vec<&str> = before.split_inclusive('\n').collect();
        let new: Vec<&str> = after.split_inclusive('\n').collect();
        let leading = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let from_the_end = old[leading..].iter().rev().zip(new[leading..].iter().rev());
        let trailing: usize = from_the_end.take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum();
        let start: usize = old[..leading].iter().map(|line| line.len()).sum();
        let range = self.range(&(start..before.len() - trailing));
        TextEdit::new(range, after[start..after.len() - trailing].to_owned())
    }
}

/// `None` for anything but a file on disk, such as an untitled buffer.
pub fn file_of(uri: &str) -> Option<PathBuf> {
    let url = url::Url::parse(uri).ok()?;
    if url.scheme() == "file" { url.to_file_path().ok() } else { None }
}

pub fn uri_of(file: &Path) -> Option<Uri> {
    // A URL may hold the first five as they are, but a URI may not. Brackets would end a link.
    const STRICTER: &AsciiSet =
        &AsciiSet::EMPTY.add(b'[').add(b']').add(b'|').add(b'^').add(b'\\').add(b'(').add(b')');
    let url = url::Url::from_file_path(file).ok()?;
    utf8_percent_encode(url.as_str(), STRICTER).to_string().parse().ok()
}

/// Rewrites each address of a file that is a URL but no URI, as Helix sends for `app/[id]/page.ts`.
pub fn mend_uris(message: &mut Value) {
    let Some(keys) = message.as_object_mut() else {
        message.as_array_mut().into_iter().flatten().for_each(mend_uris);
        return;
    };
    for (key, value) in keys {
        match value.as_str() {
            Some(uri) if key == "uri" && uri.parse::<Uri>().is_err() => {
                if let Some(mended) = file_of(uri).and_then(|file| uri_of(&file)) {
                    *value = mended.as_str().into();
                }
            }
            _ => mend_uris(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_utf16_in_any_script_and_with_any_line_ending() {
        let text = Text::new("\u{feff}a\r\né😀网b\rשc\n");
        for (found, line, column) in [('a', 0, 1), ('网', 1, 3), ('b', 1, 4), ('c', 2, 1)] {
            let offset = text.text.find(found).unwrap();
            assert_eq!(text.position(offset), Position::new(line, column), "{found}");
            assert_eq!(text.offset(Position::new(line, column)), offset, "{found}");
        }
        assert_eq!(text.offset(Position::new(1, 2)), text.text.find('😀').unwrap());
        assert_eq!(text.offset(Position::new(0, 99)), 1);
        assert_eq!(text.offset(Position::new(99, 0)), text.text.len());
    }

    #[test]
    #[cfg(unix)]
    fn any_path_survives_as_a_uri() {
        let file = Path::new("/a b/[id]/网关 #1 (100%)|^?.md");
        assert_eq!(file_of(uri_of(file).unwrap().as_str()).unwrap(), file);

        let loose = "file:///app/[id]/é|^.ts";
        let mut message = serde_json::json!({"changes": [{"uri": loose, "text": loose}]});
        mend_uris(&mut message);
        let uri: Uri = message["changes"][0]["uri"].as_str().unwrap().parse().unwrap();
        assert_eq!(file_of(uri.as_str()).unwrap(), Path::new("/app/[id]/é|^.ts"));
        assert_eq!(message["changes"][0]["text"], loose);
    }
}
