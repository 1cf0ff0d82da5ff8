//! A pending judgment as YAML. Its `id`, `pins`, `code_pins` and `log` are written as in an entry.

use std::sync::LazyLock;

use super::{Pending, Swap};
use crate::model::{Config, Date, Fingerprint, Id, Key, Text};
use crate::syntax::yaml::Node;
use crate::syntax::{self, Data, Document, as_frontmatter, secret, text_of};

/// These files are Strata's own, so a store's names for its keys do not apply to them.
static PLAIN_SETTINGS: LazyLock<Config> = LazyLock::new(Config::default);

impl Pending {
    /// `None` for a file that is not whole. Its entry is then flagged as it was before the judgment.
    pub fn read(name: &str, bytes: &[u8]) -> Option<Self> {
        let text = as_frontmatter(&secret::mask(&text_of(bytes)));
        let document = Document::parse(&text);
        let value = |key: &str| {
            document.fields.iter().find(|field| field.key == key).map(|field| &field.value)
        };
        let word = |key: &str| value(key).and_then(Node::text);
        let items = |key: &str| value(key).map_or(&[][..], Node::items);
        let ids = |key: &str| items(key).iter().filter_map(Node::text).map(Id::new).collect();
        let texts = |key: &str| items(key).iter().filter_map(Node::text).map(Text::from).collect();

        let keys = syntax::read_keys(&text, &PLAIN_SETTINGS);
        if document.broken.is_some() || keys.log.first()?.filed_as.is_none() {
            return None;
        }
        Some(Self {
            name: name.into(),
            entry: Id::new(word("id")?),
            entry_path: word("path")?.into(),
            number: word("number")?.parse().ok()?,
            after: u64::from_str_radix(word("after")?, 16).ok()?,
            was_buried: value("was_buried").is_some(),
            spends_stamp: value("spends_stamp").is_some(),
            premises: Swap { dropped: ids("drops_premises"), added: ids("adds_premises") },
            anchors: Swap { dropped: texts("drops_anchors"), added: texts("adds_anchors") },
            pins: keys.pins.to_vec(),
            code_pins: keys.code_pins.to_vec(),
            old_pins: texts("old_pins"),
            lines: keys.log.to_vec(),
            written_lines: items(Key::Log.name()).iter().map(line_data).collect(),
        })
    }

    /// The name and the text of its file. The name is a hash of all else, so no other judgment has it.
    pub(super) fn to_file(&self) -> (String, String) {
        let mark = Fingerprint::of("", &self.text(&self.written_lines)).to_string();
        let mut lines = self.written_lines.clone();
        for line in &mut lines {
            if let Data::Map(pairs) = line {
                pairs.push(("filed_as".into(), (&mark).into()));
            }
        }
        let is_portable = |c: &char| c.is_ascii_alphanumeric() || *c == '-';
        let hint: String = self.entry.as_str().chars().filter(is_portable).take(40).collect();
        let name = format!("{hint}-{mark}.yaml");
        (name.trim_start_matches('-').into(), self.text(&lines))
    }

    fn text(&self, lines: &[Data]) -> String {
        let switch = |is_on: bool| if is_on { Data::True } else { "".into() };
        let fields = [
            ("id", (&self.entry).into()),
            ("path", (&self.entry_path).into()),
            ("number", self.number.to_string().into()),
            ("after", format!("{:016x}", self.after).into()),
            ("was_buried", switch(self.was_buried)),
            ("spends_stamp", switch(self.spends_stamp)),
            ("drops_premises", Data::list(&self.premises.dropped)),
            ("adds_premises", Data::list(&self.premises.added)),
            ("drops_anchors", Data::list(&self.anchors.dropped)),
            ("adds_anchors", Data::list(&self.anchors.added)),
            (Key::Pins.name(), Data::pins(&self.pins)),
            (Key::CodePins.name(), Data::code_pins(&self.code_pins)),
            ("old_pins", Data::list(&self.old_pins)),
            (Key::Log.name(), Data::List(lines.to_vec())),
        ];
        let given = fields.iter().filter(|(_, data)| !data.is_empty());
        given.flat_map(|(key, data)| data.field_lines(key)).map(|line| line + "\n").collect()
    }
}

/// A line of a log, to be written again as it was.
pub(super) fn line_data(line: &Node<'_>) -> Data {
    Data::of(line, |text| match Date::parse(text) {
        Ok(date) if date.to_string() == text => date.into(),
        _ if text == "true" => Data::True,
        _ => text.into(),
    })
}
