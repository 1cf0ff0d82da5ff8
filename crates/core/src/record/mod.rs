//! The one reader of what a record says of itself in its text: its status, its dates, what it rests
//! on and what replaces it. `adopt`, `ingest` and `audit` all reach it through `syntax::read`.
//!
//! `visible` blanks out what a reader would not see, and `lines` cuts the rest up. `finder` walks
//! those, and knows where people put a value. `status` and `references` read a value, and `scan` finds
//! the `statements` in a sentence.
//! Whatever falls short of being sure is a doubt, which buries nothing.

mod finder;
pub mod labels;
mod lines;
mod names;
mod phrases;
mod references;
mod scan;
mod statements;
mod status;
mod tables;
#[cfg(test)]
mod tests;
mod visible;

use self::finder::Finder;
pub use self::names::{is_template, without_number};
pub use self::phrases::is_placeholder;
pub use self::references::is_narrowed;
use crate::model::{Config, Ending, Id, Key, Text};
use crate::text::place;

/// One status, date or reference. All of its text is borrowed from the note.
#[derive(Clone, Debug, PartialEq)]
pub struct TextField<'a> {
    pub key: Key,
    /// What the note calls the key, such as `Date`. It is empty in a sentence.
    pub label: &'a str,
    /// The very text that was read, and so all that a write may replace.
    pub value: &'a str,
    /// The part of the note that says where a reference leads. For any other value, the value.
    target: &'a str,
    /// The whole line on which the value starts, with its ending.
    pub line: &'a str,
    /// Whether it stands in a sentence, a title or a badge, which only its author can reword.
    pub is_prose: bool,
    /// Whether it is a reference that need not lead to a note.
    pub is_loose: bool,
}

#[derive(Default)]
pub struct Found<'a> {
    pub fields: Vec<TextField<'a>>,
    /// Words that fall short of burying the record.
    pub doubts: Vec<(Ending, Text)>,
    /// A line that gives a dead status where none is expected. It counts only if the note has no status.
    pub stray_ending: Option<Text>,
    /// The records that it falls short of burying.
    pub doubted: Vec<(Ending, Id)>,
    /// Every other label near the top, such as `Authors`, with its value.
    pub others: Vec<(Text, Text)>,
    /// Whether its status is that it has ended in part, and so that the rest stands.
    pub stands_in_part: bool,
    /// Whether its status is a template's list of choices.
    pub has_choices: bool,
}

/// What a note's body says, and its `title` if that is given apart.
pub fn find<'a>(title: Option<&'a str>, body: &'a str, config: &Config) -> Found<'a> {
    let mut found = read(body, config, |finder, body| finder.body(body));
    if let Some(title) = title {
        let Found { fields, doubts, .. } = read(title, config, |finder, title| finder.title(title));
        found.fields.extend(fields);
        found.doubts.extend(doubts);
    }
    found
}

/// A quick test, which most texts fail, for an English word that could end a record.
pub fn may_tell_of_an_end(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let stems = [
        "supersed",
        "superced",
        "deprecated",
        "obsolete",
        "withdrawn",
        "rejected",
        "replaced by",
        "status:",
    ];
    stems.iter().any(|stem| text.contains(stem))
}

/// What the value of a key for the status says, remarks and all.
pub fn in_status<'a>(value: &'a str, config: &Config) -> Found<'a> {
    read(value, config, |finder, value| finder.status(&value[..0], value))
}

fn read<'a>(
    text: &'a str,
    config: &Config,
    work: impl for<'v> FnOnce(&mut Finder<'v, '_>, &'v str),
) -> Found<'a> {
    let visible = visible::visible(text);
    let mut finder = Finder::new(&visible, config);
    work(&mut finder, &visible);
    let Found { fields, doubts, stray_ending, doubted, others, stands_in_part, has_choices } =
        finder.finish();

    let written = |part: &str| {
        let span = place(&visible, part);
        &text[text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end)]
    };
    let mut line = 0..0;
    let in_text = |field: TextField<'_>| {
        let value = written(field.value);
        let start = place(text, value).start;
        if !line.contains(&start) {
            line = text[..start].rfind('\n').map_or(0, |end| end + 1)
                ..text[start..].find('\n').map_or(text.len(), |end| start + end + 1);
        }
        let TextField { key, is_prose, is_loose, .. } = field;
        let (label, target) = (written(field.label), written(field.target));
        TextField { key, label, value, target, line: &text[line.clone()], is_prose, is_loose }
    };
    let fields = fields.into_iter().map(in_text).collect();
    Found { fields, doubts, stray_ending, doubted, others, stands_in_part, has_choices }
}

impl<'a> TextField<'a> {
    fn new(key: Key, label: &'a str, value: &'a str) -> Self {
        Self { key, label, value, target: value, line: value, is_prose: false, is_loose: false }
    }

    /// The note that a reference names.
    pub fn id(&self) -> Id {
        references::id_of(self.value, self.target)
    }
}
