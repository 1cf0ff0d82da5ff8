//! Deciding a key that both sides changed. Where a rule would lose something, it leaves a conflict.

use std::cmp::Reverse;

use super::cut::{Field, SplitFile};
use crate::model::{Config, Id, Key, Merging, Pin, Shape};
use crate::syntax::lists;
use crate::syntax::yaml::{Node, Pair, Style, Value};

pub struct Rules<'c> {
    config: &'c Config,
    theirs_is_later: bool,
}

/// One item of a list or pair of a map.
struct Item<'a> {
    /// The name by which the item is recognised in another version of the file.
    name: String,
    written: &'a str,
    node: &'a Node<'a>,
}

impl<'c> Rules<'c> {
    pub fn new(ours: &SplitFile<'_>, theirs: &SplitFile<'_>, config: &'c Config) -> Self {
        let last_judged = |cut: &SplitFile<'_>| {
            Node::date(cut.field(config.field(Key::Log))?.pair.value.items().last()?.get("date")?)
        };
        Self { config, theirs_is_later: last_judged(theirs) > last_judged(ours) }
    }

    /// The key's merged text, where a rule can decide it.
    pub fn settle(&self, key: Key, fields: [Option<Field<'_>>; 3]) -> Option<String> {
        match key.merging() {
            Merging::ByLines => None,
            Merging::GraverStatus => greater(fields, |node| self.config.status(node.text()?).ok()),
            Merging::EarlierDate => greater(fields, |node| Node::date(node).map(Reverse)),
            Merging::ByItems => self.collection(key, fields),
        }
    }

    /// Keeps what either side added, and drops what either side removed.
    fn collection(&self, key: Key, fields: [Option<Field<'_>>; 3]) -> Option<String> {
        let [base, ours, theirs] =
            fields.map(|field| field.map_or(Some(Vec::new()), |field| items(key, field)));
        let (base, ours, theirs) = (base?, ours?, theirs?);
        let [in_base, in_ours, in_theirs] = [&base, &ours, &theirs].map(|items| {
            items.iter().map(|item| (item.name.as_str(), item)).collect::<foldhash::HashMap<_, _>>()
        });
        let pick = |item: &Item<'_>| {
            let is_new = |item: &&Item<'_>| {
                in_base.get(&*item.name).is_none_or(|old| old.written != item.written)
            };
            match (in_ours.get(&*item.name).copied(), in_theirs.get(&*item.name).copied()) {
                (Some(ours), Some(theirs))
                    if is_new(&theirs) && (!is_new(&ours) || self.prefers(theirs, ours)) =>
                {
                    Some(theirs)
                }
                (Some(ours), Some(_)) => Some(ours),
                // A pin that one side renewed is news, while an id that it only respelled is not.
                (ours, theirs) if key.shape() == Shape::Pins => ours.or(theirs).filter(is_new),
                (ours, theirs) => ours.or(theirs).filter(|item| !in_base.contains_key(&*item.name)),
            }
        };
        let only_theirs = theirs.iter().filter(|item| !in_ours.contains_key(&*item.name));
        let mut kept: Vec<_> = ours.iter().chain(only_theirs).filter_map(pick).collect();
        if key == Key::Log {
            kept.sort_by_key(|line| {
                (!in_base.contains_key(&*line.name)).then(|| Node::date(line.node.get("date")?))
            });
        }

        let model = fields[1].or(fields[2])?;
        if fields[1..].iter().flatten().any(|field| field.above != model.above) {
            return None;
        }
        let (above, name) = (model.above, &model.file[model.pair.key_span.clone()]);
        let newline = if model.text.ends_with("\r\n") { "\r\n" } else { "\n" };
        let is_map = matches!(model.pair.value.value, Value::Map(_));
        let is_inline =
            fields.iter().flatten().all(|field| field.pair.value.style == Style::Inline);
        let written = kept.iter().map(|item| item.written);
        Some(if kept.is_empty() {
            above.into()
        } else if is_inline && !is_map {
            format!("{above}{name}: [{}]{newline}", written.collect::<Vec<_>>().join(", "))
        } else {
            let lines: String = written
                .map(|item| format!("  {}{item}{newline}", if is_map { "" } else { "- " }))
                .collect();
            format!("{above}{name}:{newline}{lines}")
        })
    }

    /// Of two pins on one premise: the one that has seen it die, else the later judgment's.
    fn prefers(&self, theirs: &Item<'_>, ours: &Item<'_>) -> bool {
        let is_dead = |item: &Item<'_>| {
            item.node
                .text()
                .and_then(|value| Pin::parse(Id::default(), value))
                .is_some_and(|pin| pin.standing.is_dead())
        };
        (is_dead(theirs), self.theirs_is_later) > (is_dead(ours), false)
    }
}

/// The side whose value ranks higher, if both can be read and the other adds no comment.
fn greater<T: Ord>(
    [base, ours, theirs]: [Option<Field<'_>>; 3],
    rank: impl Fn(&Node<'_>) -> Option<T>,
) -> Option<String> {
    let (winner, loser) = match (ours, theirs) {
        (Some(ours), Some(theirs)) if rank(&theirs.pair.value)? > rank(&ours.pair.value)? => {
            (theirs, ours)
        }
        (Some(ours), Some(theirs)) => (ours, theirs),
        (ours, theirs) => return ours.or(theirs).map(|kept| kept.text.into()),
    };
    let known: Vec<_> = base.into_iter().chain([winner]).flat_map(Field::comments).collect();
    loser.comments().all(|comment| known.contains(&comment)).then(|| winner.text.into())
}

/// `None` where writing the items out again would lose a comment or change their meaning.
fn items<'a>(key: Key, field: Field<'a>) -> Option<Vec<Item<'a>>> {
    let value = &field.pair.value;
    let of_map = |pair: &'a Pair<'a>| {
        let written = field.file.get(pair.key_span.start..pair.value.span.end)?;
        Some(Item { name: pair.key.to_string(), written, node: &pair.value })
    };
    let of_list = |node: &'a Node<'a>| {
        let written = field.file.get(node.span.clone())?.trim_end();
        let name = match key.shape() {
            Shape::Records | Shape::Words => node.text().unwrap_or(written).to_owned(),
            _ => only_id(node)?.key().to_owned(),
        };
        Some(Item { name, written, node })
    };
    let mut items: Vec<_> = match &value.value {
        Value::Map(pairs) => pairs.iter().map(of_map).collect::<Option<_>>()?,
        _ => value.items().iter().map(of_list).collect::<Option<_>>()?,
    };
    if key == Key::Log {
        // An act may be repeated on one day for one reason, and each time counts.
        let mut times = foldhash::HashMap::<String, usize>::default();
        for line in &mut items {
            let nth = times.entry(line.name.clone()).or_default();
            *nth += 1;
            line.name = format!("{nth} {}", line.name);
        }
    }
    let hashes = |text: &str| text.matches('#').count();
    let has_comment = hashes(&field.text[field.above.len()..])
        > items.iter().map(|item| hashes(item.written)).sum();
    let is_many_in_one = value.text().is_some_and(|text| lists::split(text).count() > 1);
    (!has_comment && !is_many_in_one).then_some(items)
}

/// The id that an item of a list names, however it is spelled, unless it names several.
fn only_id(node: &Node<'_>) -> Option<Id> {
    let mut ids = Vec::new();
    lists::each_item(node, &mut |item, _| ids.push(Id::from_link(item)));
    ids.pop().filter(|_| ids.is_empty())
}
