//! What the value of each key means, in every way that people write it.

use thin_vec::ThinVec;

use super::Reader;
use crate::pure::error::Error;
use crate::pure::model::prose::excerpt;
use crate::pure::model::{
    CodePin, CodePrint, Config, Date, Dating, Fault, Id, Key, LogLine, Pin, Relation, Rule, Seal,
    Text,
};
use crate::pure::syntax::lists;
use crate::pure::syntax::yaml::{Node, Pair, Value};

impl Reader<'_> {
    pub(super) fn value(&mut self, key: Key, node: &Node<'_>) {
        match key {
            Key::Source => self
                .entry
                .source
                .extend(node.items().iter().map(flattened).filter(|text| !text.is_empty())),
            Key::Tags | Key::Aliases | Key::Anchors => {
                let mut words = ThinVec::new();
                match &node.value {
                    // An alias or a path that is an item of a real list may have a comma in it.
                    Value::List(items) if key != Key::Tags => {
                        words.extend(items.iter().map(flattened))
                    }
                    _ => self
                        .items(key, node, |word| words.push(word.trim_matches(['[', ']']).into())),
                }
                match key {
                    Key::Tags => self.entry.tags.extend(words),
                    Key::Aliases => self.entry.aliases.extend(words),
                    _ => self.entry.anchors.extend(words),
                }
            }
            Key::About
            | Key::DependsOn
            | Key::Supersedes
            | Key::SupersededBy
            | Key::Contradicts
            | Key::FormerIds => {
                let mut ids = Vec::new();
                self.items(key, node, |item| ids.push(Id::from_reference(item)));
                if let Some(list) = self.entry.ids_mut(key) {
                    list.extend(ids);
                }
            }
            Key::Relations => node.items().iter().for_each(|relations| self.relations(relations)),
            Key::Pins => node.items().iter().for_each(|pins| self.pins(pins)),
            Key::CodePins => self.code_pins(node),
            Key::Log => node.items().iter().for_each(|line| self.log_line(line)),
            _ => match node.items() {
                [Node { value: Value::Text(text), .. }] => self.scalar(key, text.trim(), node),
                _ => self.misshapen(key, node, "one value, in quotes if it has punctuation"),
            },
        }
    }

    fn scalar(&mut self, key: Key, text: &str, node: &Node<'_>) {
        match key {
            Key::Id => self.entry.id = Id::new(text),
            Key::Title => self.entry.title = text.into(),
            Key::Subject => self.entry.subject = Some(Box::new(text.into())),
            Key::Owner => self.entry.owner = Some(Box::new(text.into())),
            Key::Ingested => self.entry.seal = Seal::parse(text).map(Box::new),
            Key::Channel => self.entry.channel = Some(Box::new(text.into())),
            Key::Type => {
                let known = self.accepted(Rule::UnknownType, node, self.config.known_type(text));
                self.entry.kind = known.unwrap_or_else(|| Config::fold_type(text));
            }
            // Of two statuses, as a merge leaves them, the later in this order is the safer to serve.
            Key::Status => {
                self.entry.status = self
                    .accepted(Rule::UnknownStatus, node, self.config.status(text))
                    .max(self.entry.status)
            }
            Key::NeedsReview => {
                let is_one_of =
                    |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
                let (yes, no) =
                    (is_one_of(["true", "yes", "on", "1"]), is_one_of(["false", "no", "off", "0"]));
                self.entry.stamped |= !no;
                if !yes && !no {
                    self.misshapen(key, node, "`true`");
                }
            }
            _ => {
                let date = self.accepted(Rule::InvalidDate, node, Date::parse(text));
                // Of two dates the earlier counts, so that a second end hides no first.
                if let Some(slot) = self.entry.date_mut(key) {
                    *slot = slot.iter().copied().chain(date).min();
                }
            }
        }
    }

    fn items(&mut self, key: Key, node: &Node<'_>, mut found: impl FnMut(&str)) {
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
            self.items(Key::Relations, &pair.value, |item| found.push(Id::from_reference(item)));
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
            match pair
                .value
                .text()
                .and_then(|value| Pin::parse(Id::from_reference(&pair.key), value))
            {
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
        let act = text(node, "act").to_lowercase();
        let (by, text) = (text(node, "by"), text(node, "text").parse().ok());
        let line = LogLine { date: date(node, "date"), act, by, why, moved_from, text, was };
        self.entry.log.push(line);
    }

    fn accepted<T>(&mut self, rule: Rule, node: &Node<'_>, result: Result<T, Error>) -> Option<T> {
        let report = |error: Error| {
            let fault = Fault::new(
                rule,
                node.span.clone(),
                excerpt(&error.message, 200),
                error.help.unwrap_or_default(),
            );
            // One of their keys may fill two of ours.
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
