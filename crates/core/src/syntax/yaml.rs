//! YAML as a tree with byte spans, in which every scalar stays the text that was typed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

use crate::model::Date;

const MAX_DEPTH: usize = 32;
/// How many bytes aliases may add, counting `NODE_WEIGHT` for each node.
const MAX_EXPANSION: usize = 1 << 20;
const NODE_WEIGHT: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    pub span: Range<usize>,
    pub style: Style,
    pub value: Value<'a>,
    /// Whether it is a scalar with no quotes, which another reader may take for a number or a truth.
    pub is_bare: bool,
    /// A hash of its tag, such as `!Ref`, or 0.
    pub tag: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<Pair<'a>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pair<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Range<usize>,
    pub value: Node<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A bare or quoted scalar, or a collection in brackets.
    Inline,
    Block,
    /// A copy of what is written elsewhere. Every span in it is the alias's own.
    Alias,
}

#[derive(Debug)]
pub struct Invalid {
    pub at: usize,
    pub message: String,
}

impl<'a> Node<'a> {
    pub fn inline(span: Range<usize>, value: Value<'a>) -> Self {
        Self { span, style: Style::Inline, value, is_bare: false, tag: 0 }
    }

    pub fn block(span: Range<usize>, value: Value<'a>) -> Self {
        Self { style: Style::Block, ..Self::inline(span, value) }
    }

    /// A scalar with no quotes, which may spell null.
    pub fn bare(span: Range<usize>, text: Cow<'a, str>) -> Self {
        let is_null = matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
        let value = if is_null { Value::Null } else { Value::Text(text) };
        Self { is_bare: true, ..Self::inline(span, value) }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn date(&self) -> Option<Date> {
        Date::parse(self.text()?).ok()
    }

    pub fn pairs(&self) -> &[Pair<'a>] {
        if let Value::Map(pairs) = &self.value { pairs } else { &[] }
    }

    /// The items of a list; a single value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs()
            .iter()
            .find(|pair| crate::model::Key::same_name(&pair.key, key))
            .map(|pair| &pair.value)
    }

    pub fn is_blank(&self) -> bool {
        self.items().is_empty() || self.text().is_some_and(|text| text.trim().is_empty())
    }

    /// Whether two nodes mean the same, wherever and however each is written.
    pub fn says_the_same(&self, other: &Node<'_>) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.says_the_same(b))
            }
            (Value::Map(a), Value::Map(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.key == b.key && a.value.says_the_same(&b.value))
            }
            _ => false,
        }
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        let items = if let Value::List(items) = &self.value { &items[..] } else { &[] };
        items.iter().chain(self.pairs().iter().map(|pair| &pair.value))
    }

    fn weight(&self) -> usize {
        let keys: usize = self.pairs().iter().map(|pair| pair.key.len()).sum();
        NODE_WEIGHT
            + keys
            + self.text().map_or(0, str::len)
            + self.children().map(Self::weight).sum::<usize>()
    }

    fn height(&self) -> usize {
        self.children().map(|child| 1 + child.height()).max().unwrap_or(0)
    }

    fn copied_to(&self, span: &Range<usize>) -> Self {
        let copy_pair = |pair: &Pair<'a>| Pair {
            key: pair.key.clone(),
            key_span: span.clone(),
            value: pair.value.copied_to(span),
        };
        let value = match &self.value {
            Value::List(items) => {
                Value::List(items.iter().map(|item| item.copied_to(span)).collect())
            }
            Value::Map(pairs) => Value::Map(pairs.iter().map(copy_pair).collect()),
            scalar => scalar.clone(),
        };
        Self { span: span.clone(), style: Style::Alias, value, ..*self }
    }
}

/// Parses the one document in `text[within]`. Spans are offsets into all of `text`.
pub fn parse(text: &str, within: Range<usize>) -> Result<Node<'_>, Invalid> {
    let options = granit_parser::options! { emit_comments: false };
    let mut reader = Reader {
        events: Parser::new_from_str_with_options(&text[within.clone()], options),
        offset: within.start,
        anchors: HashMap::new(),
        expansion: 0,
    };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => {
                return Ok(root.unwrap_or(Node::inline(within, Value::Null)));
            }
            (event, span) if event.is_node() && root.is_some() => {
                return Err(invalid(&span, "a second document starts here"));
            }
            (event, span) if event.is_node() => root = Some(reader.node(event, span, 1)?),
            _ => {}
        }
    }
}

fn invalid(span: &Range<usize>, message: &str) -> Invalid {
    Invalid { at: span.start, message: message.into() }
}

struct Reader<'a> {
    events: Parser<'a, granit_parser::StrInput<'a>>,
    offset: usize,
    anchors: HashMap<usize, Node<'a>>,
    expansion: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Invalid> {
        match self.events.next() {
            Some(Ok((event, span))) => {
                let span = span.byte_range().unwrap_or_default();
                Ok((event, self.offset + span.start..self.offset + span.end))
            }
            Some(Err(error)) => Err(Invalid {
                at: self.offset + error.marker().byte_offset().unwrap_or(0),
                message: error.info(),
            }),
            None => Err(Invalid { at: self.offset, message: "the text ends too early".into() }),
        }
    }

    fn node(
        &mut self,
        event: Event<'a>,
        span: Range<usize>,
        depth: usize,
    ) -> Result<Node<'a>, Invalid> {
        let anchor = event.anchor_id();
        let tag =
            event.tag().map(|tag| xxhash_rust::xxh3::xxh3_64(tag.to_string().as_bytes()) as u32);
        let mut node = match event {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } => {
                Node::bare(span, value)
            }
            Event::Scalar {
                value,
                style: ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. },
                ..
            } => Node::block(span, Value::Text(value)),
            Event::Scalar { value, .. } => Node::inline(span, Value::Text(value)),
            Event::Alias { anchor_id, .. } => match self.anchors.get(&anchor_id) {
                Some(original) if depth + original.height() <= MAX_DEPTH + 1 => {
                    original.copied_to(&span)
                }
                _ => return Err(invalid(&span, "this alias nests more than 32 levels deep")),
            },
            _ if depth > MAX_DEPTH => {
                return Err(invalid(&span, "it nests more than 32 levels deep"));
            }
            Event::SequenceStart { style, .. } => {
                self.collection(span, style, Value::List(Vec::new()), depth)?
            }
            Event::MappingStart { style, .. } => {
                self.collection(span, style, Value::Map(Vec::new()), depth)?
            }
            _ => return Err(invalid(&span, "a value is missing")),
        };
        node.tag = tag.unwrap_or(node.tag);
        if anchor.is_some() || node.style == Style::Alias {
            self.expansion += node.weight();
            if self.expansion > MAX_EXPANSION {
                return Err(invalid(&node.span, "its aliases expand past 1 MiB"));
            }
        }
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn collection(
        &mut self,
        mut span: Range<usize>,
        style: StructureStyle,
        mut value: Value<'a>,
        depth: usize,
    ) -> Result<Node<'a>, Invalid> {
        loop {
            let (event, at) = self.next()?;
            let (event, at, key) = match (event, &value) {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _)
                    if style == StructureStyle::Flow =>
                {
                    return Ok(Node::inline(span.start..at.end.max(span.end), value));
                }
                // The parser ends a block at the next key, past comments that are no part of it.
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _) => {
                    return Ok(Node::block(span, value));
                }
                (Event::Scalar { value: key, .. }, Value::Map(_)) => {
                    let (event, value_at) = self.next()?;
                    (event, value_at, Some((key, at)))
                }
                (_, Value::Map(_)) => {
                    return Err(invalid(
                        &at,
                        "a key must be text, and this looks like a placeholder",
                    ));
                }
                (event, _) => (event, at, None),
            };
            let mut child = self.node(event, at, depth + 1)?;
            if let Some((_, key_span)) = key.as_ref().filter(|_| child.span.is_empty()) {
                child.span = key_span.end..key_span.end;
            }
            span.end = span.end.max(child.span.end);
            match (&mut value, key) {
                (Value::Map(pairs), Some((key, key_span))) => {
                    pairs.push(Pair { key, key_span, value: child })
                }
                (Value::List(items), _) => items.push(child),
                _ => {}
            }
        }
    }
}
