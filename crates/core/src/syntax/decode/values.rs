//! What the value of each key means, in every way that people write it.

use thin_vec::ThinVec;

use super::Reader;
use crate::error::Error;
use crate::model::prose::excerpt;
use crate::model::{
    Act, CodePin, CodePrint, Config, Date, Dating, Entry, Fault, Form, Id, Key, LogLine, Pin,
    Relation, Rule, Seal, Text,
};
use crate::syntax::lists;
use crate::syntax::yaml::{Node, Pair, Value};

impl Reader<'_> {
    /// Reads one key into the entry. There is no catch-all arm, so a new key must be given one.
    pub(super) fn value(&mut self, key: Key, node: &Node<'_>) {
        match key {
            Key::NeedsReview => self.stamp(node),
            Key::Id => self.one(key, node, |entry, text| entry.id = Id::new(text)),
            Key::Type => self.kind(node),
            Key::Title => self.one(key, node, |entry, text| entry.title = text.into()),
            Key::Status => self.status(node),
            Key::Source => self.source(node),
            Key::ValidFrom => self.date(key, node, |entry| &mut entry.valid_from),
            Key::ValidTo => self.date(key, node, |entry| &mut entry.valid_to),
            Key::Recorded => self.date(key, node, |entry| &mut entry.recorded),
            Key::Closed => self.date(key, node, |entry| &mut entry.closed),
            Key::ReviewBy => self.date(key, node, |entry| &mut entry.review_by),
            Key::Subject => self.one(key, node, |entry, text| entry.subject = boxed(text)),
            Key::Owner => self.one(key, node, |entry, text| entry.owner = boxed(text)),
            Key::Channel => self.one(key, node, |entry, text| entry.channel = boxed(text)),
            Key::Ingested => {
                self.one(key, node, |entry, text| entry.seal = Seal::parse(text).map(Box::new))
            }
            Key::Tags => self.tags(node),
            Key::Aliases => self.words(key, node, |entry| &mut entry.aliases),
            Key::About => self.ids(key, node, |entry| &mut entry.about),
            Key::Relations => node.items().iter().for_each(|relations| self.relations(relations)),
            Key::Anchors => self.words(key, node, |entry| &mut entry.anchors),
            Key::DependsOn => self.edges(key, node, |entry| &mut entry.depends_on),
            Key::Supersedes => self.edges(key, node, |entry| &mut entry.supersedes),
            Key::SupersededBy => self.edges(key, node, |entry| &mut entry.superseded_by),
            Key::Contradicts => self.ids(key, node, |entry| &mut entry.contradicts),
            Key::FormerIds => self.ids(key, node, |entry| &mut entry.former_ids),
            Key::Pins => node.items().iter().for_each(|pins| self.pins(pins)),
            Key::CodePins => self.code_pins(node),
            Key::Log => node.items().iter().for_each(|line| self.log_line(line)),
        }
    }

    /// The text of a key that takes one value. Anything else is reported.
    pub(super) fn single<'n>(&mut self, key: Key, node: &'n Node<'_>) -> Option<&'n str> {
        if let Some(text) = lists::only_text(node) {
            return Some(text);
        }
        self.misshapen(key, node, "one value, in quotes if it has punctuation");
        None
    }

    fn one(&mut self, key: Key, node: &Node<'_>, keep: fn(&mut Entry, &str)) {
        if let Some(text) = self.single(key, node) {
            keep(&mut self.entry, text);
        }
    }

    fn stamp(&mut self, node: &Node<'_>) {
        let Some(text) = self.single(Key::NeedsReview, node) else { return };
        let is_one_of = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if is_one_of(["false", "no", "off", "0"]) {
            return;
        }
        self.entry.stamped = true;
        if !is_one_of(["true", "yes", "on", "1"]) {
            self.misshapen(Key::NeedsReview, node, "`true`");
        }
    }

    fn kind(&mut self, node: &Node<'_>) {
        // In a notes editor a note may have several types, and the first is the main one.
        let node = node.items().first().filter(|_| self.entry.is_linked_as_file).unwrap_or(node);
        let Some(text) = self.single(Key::Type, node) else { return };
        let text = lists::first_page(text);
        let known = self.accepted(Rule::UnknownType, node, self.config.known_type(text));
        self.entry.kind = known.unwrap_or_else(|| Config::fold_type(text));
    }

    fn source(&mut self, node: &Node<'_>) {
        // The Open Knowledge Format gives a source as a map, in which `resource` says where it is.
        let sources =
            node.items().iter().map(|item| flattened(item.get("resource").unwrap_or(item)));
        self.entry.source.extend(sources.filter(|text| !text.is_empty()));
    }

    fn date(&mut self, key: Key, node: &Node<'_>, field: fn(&mut Entry) -> &mut Option<Date>) {
        let Some(text) = self.single(key, node) else { return };
        let Some(date) = self.accepted(Rule::InvalidDate, node, Date::parse(text)) else { return };
        // Of two dates the earlier counts, so that a second end cannot hide the first.
        let field = field(&mut self.entry);
        *field = Some(field.map_or(date, |other| other.min(date)));
    }

    fn words(&mut self, key: Key, node: &Node<'_>, field: fn(&mut Entry) -> &mut ThinVec<Text>) {
        let mut words = Vec::new();
        match &node.value {
            // An alias or a path that is an item of a real list may have a comma in it.
            Value::List(items) => words.extend(items.iter().map(flattened)),
            _ => self.items(key, node, |word| words.push(word.trim_matches(['[', ']']).into())),
        }
        field(&mut self.entry).extend(words);
    }

    /// An item of a list is taken as it is typed, but for the `#` that editors put before a tag.
    fn tags(&mut self, node: &Node<'_>) {
        let mut tags = Vec::new();
        for item in node.items() {
            let is_listed = matches!(node.value, Value::List(_));
            match item.text().filter(|text| is_listed && !text.starts_with("[[")) {
                Some(text) => tags.extend(text.split(',').map(Text::from)),
                None => self.items(Key::Tags, item, |tag| tags.push(tag.into())),
            }
        }
        // In Logseq a tag is a page, whose name may have spaces.
        let is_spaced = self.form != Form::Properties
            && node.text().is_some_and(|text| !text.contains([',', '[']));
        for tag in &tags {
            let tag = tag.trim();
            if let Some(page) = tag.trim_start_matches('#').strip_prefix("[[") {
                self.entry.tags.push(page.trim_end_matches(']').into());
            } else if is_spaced || tag.split_whitespace().all(|word| word.starts_with('#')) {
                self.entry.tags.extend(tag.split_whitespace().map(Entry::tag).map(Text::from));
            } else {
                self.entry.tags.push(tag.into());
            }
        }
    }

    fn ids(&mut self, key: Key, node: &Node<'_>, field: fn(&mut Entry) -> &mut ThinVec<Id>) {
        let mut ids = Vec::new();
        self.items(key, node, |item| ids.push(Id::from_link(item)));
        field(&mut self.entry).extend(ids);
    }

    pub(super) fn items(&mut self, key: Key, node: &Node<'_>, mut found: impl FnMut(&str)) {
        if !lists::each_item(node, &mut |item, _| found(item)) {
            self.misshapen(key, node, "a list such as `[a, b]`, with no space after a scope's `:`");
        }
    }

    fn relations(&mut self, node: &Node<'_>) {
        if node.pairs().is_empty() {
            self.misshapen(Key::Relations, node, "`relation: [ids]`, one on each line below it");
        }
        for pair in node.pairs() {
            let mut found = Vec::new();
            self.items(Key::Relations, &pair.value, |item| found.push(Id::from_link(item)));
            self.entry.relations.extend(
                found.into_iter().map(|target| Relation { name: (*pair.key).into(), target }),
            );
        }
    }

    fn pins(&mut self, node: &Node<'_>) {
        const SHAPE: &str = "`id: settled@3fa9c1d2e4b0`, or delete it and run `strata sweep --pin`";
        if !matches!(node.value, Value::Map(_)) {
            self.misshapen(Key::Pins, node, SHAPE);
        }
        for pair in node.pairs() {
            match pair.value.text().and_then(|value| Pin::parse(Id::from_link(&pair.key), value)) {
                Some(pin) => self.entry.pins.push(pin),
                None => self.misshapen(Key::Pins, &pair.value, SHAPE),
            }
        }
    }

    fn code_pins(&mut self, node: &Node<'_>) {
        let pin = |pair: &Pair<'_>| {
            Some(CodePin {
                anchor: (*pair.key).into(),
                print: CodePrint::parse(pair.value.text()?)?,
            })
        };
        self.entry.code_pins.extend(node.pairs().iter().filter_map(pin));
        if self.entry.code_pins.len() < node.pairs().len().max(1) {
            self.misshapen(
                Key::CodePins,
                node,
                "Strata left it, or delete it and run `strata sweep --pin`",
            );
        }
    }

    fn log_line(&mut self, node: &Node<'_>) {
        let text = |node: &Node<'_>, key| node.get(key).map(flattened).unwrap_or_default();
        let mut date = |node: &Node<'_>, key| {
            let node = node.get(key)?;
            self.accepted(Rule::InvalidDate, node, Date::parse(node.text()?))
        };
        let was = node.get("was").map(|was| Dating {
            status: text(was, "status").parse().ok(),
            valid_from: date(was, "valid_from"),
            valid_to: date(was, "valid_to"),
            closed: date(was, "closed"),
        });
        let why = node.text().map_or_else(|| text(node, "why"), Text::from);
        let moved_from = node
            .get("moved")
            .map_or(&[][..], Node::pairs)
            .iter()
            .map(|pair| Id::new(&pair.key))
            .collect();
        let act = Act::named(&text(node, "act").to_lowercase());
        let filed_as = text(node, "filed_as").parse().ok();
        let (by, text) = (text(node, "by"), text(node, "text").parse().ok());
        let flags = super::record::flag_record(node);
        let date = date(node, "date");
        let line = LogLine { date, act, by, why, moved_from, text, was, flags, filed_as };
        self.entry.log.push(line);
    }

    pub(super) fn accepted<T>(
        &mut self,
        rule: Rule,
        node: &Node<'_>,
        result: Result<T, Error>,
    ) -> Option<T> {
        let report = |error: Error| {
            let fault = Fault::new(
                rule,
                node.span.clone(),
                excerpt(&error.message, 200),
                error.help.unwrap_or_default(),
            );
            // A store may map one of its keys to two of ours, and the same fault is then reported
            // only once.
            if self.entry.faults.last() != Some(&fault) {
                self.entry.faults.push(fault);
            }
        };
        result.map_err(report).ok()
    }

    fn misshapen(&mut self, key: Key, node: &Node<'_>, shape: &str) {
        let name = self.config.field(key);
        self.fault(
            Rule::InvalidValue,
            node.span.clone(),
            format!("`{name}` cannot be read as it is written"),
            format!("write it as {shape}"),
        );
    }
}

fn boxed(text: &str) -> Option<Box<Text>> {
    Some(Box::new(text.into()))
}

/// Any value as text, for keys that are only shown.
fn flattened(node: &Node<'_>) -> Text {
    let joined = |parts: Vec<Text>| parts.join(", ").into();
    match &node.value {
        Value::Null => Text::default(),
        Value::Text(text) => text.trim().into(),
        Value::List(items) => joined(items.iter().map(flattened).collect()),
        Value::Map(pairs) => joined(
            pairs
                .iter()
                .map(|pair| format!("{}: {}", pair.key, flattened(&pair.value)).into())
                .collect(),
        ),
    }
}
