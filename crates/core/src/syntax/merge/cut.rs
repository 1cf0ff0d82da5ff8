//! A file cut into its opening fence, one piece for each key, and the rest.

use crate::syntax::Document;
use crate::syntax::yaml::Pair;

#[derive(Default)]
pub struct SplitFile<'a> {
    pub opening: &'a str,
    fields: Vec<Field<'a>>,
    pub rest: &'a str,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub file: &'a str,
    pub pair: &'a Pair<'a>,
    /// The comments above the key.
    pub above: &'a str,
    /// The comments above the key, together with the key's own lines.
    pub text: &'a str,
}

impl<'a> SplitFile<'a> {
    /// `None` where the frontmatter is not one key after another, each on lines of its own.
    pub fn of(document: &'a Document<'a>) -> Option<Self> {
        let file = document.text;
        if file.is_empty() {
            return Some(Self::default());
        }
        if document.broken.is_some() || !document.is_yaml() {
            return None;
        }
        let mut start = document.split.front.start;
        let mut cut = Self { opening: &file[..start], ..Self::default() };
        for pair in &document.fields {
            let last = file.get(..pair.value.span.end.max(pair.key_span.end))?.trim_end().len();
            let end = last + file[last..].find('\n')? + 1;
            if cut.field(&pair.key).is_some() {
                return None;
            }
            let above = file.get(start..pair.key_span.start)?;
            cut.fields.push(Field { file, pair, above, text: file.get(start..end)? });
            start = end;
        }
        Some(Self { rest: &file[start..], ..cut })
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.fields.iter().map(|field| &*field.pair.key)
    }

    pub fn field(&self, name: &str) -> Option<Field<'a>> {
        self.fields.iter().find(|field| field.pair.key == name).copied()
    }
}

impl<'a> Field<'a> {
    /// For a key whose value has no `#` of its own.
    pub fn comments(self) -> impl Iterator<Item = &'a str> {
        self.text.lines().filter_map(|line| Some(line[line.find('#')?..].trim_end()))
    }
}
