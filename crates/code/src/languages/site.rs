//! A node of a syntax tree, as a language's own rules are asked about it.

use std::ops::Range;

use tree_sitter::Node;

#[derive(Clone)]
pub struct Site<'t> {
    pub node: Node<'t>,
    pub kind: &'t str,
    pub parent: Node<'t>,
    pub text: &'t str,
    /// Where the attributes above it start, or else where it does.
    pub start: usize,
    /// The name of what it is in.
    pub scope: &'t str,
}

/// A name that a node gives a meaning to.
pub enum Name {
    Defined(String),
    /// One that is defined in passing, as in a pattern. Nothing is named after it, and a short name
    /// finds it only if it finds nothing else.
    Minor(String),
    /// A field that a constructor defines for its type.
    Field(String),
    /// A name whose value it alters, as `APPS += […]` does.
    Altered(String),
}

impl<'t> Site<'t> {
    pub fn text_of(&self, node: Node<'_>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Option<Node<'t>> {
        self.node.child_by_field_name(name)
    }

    /// Its first child of a kind.
    pub fn child(&self, kind: &str) -> Option<Node<'t>> {
        self.node.children(&mut self.node.walk()).find(|child| child.kind() == kind)
    }

    /// What is written in a node, with `.` between its parts and no white space.
    pub fn name_in(&self, node: Node<'_>) -> String {
        self.text_of(node).split_whitespace().collect::<String>().replace("::", ".")
    }

    pub fn defining(&self, names: impl IntoIterator<Item = Node<'t>>) -> Vec<Name> {
        names.into_iter().map(|name| Name::Defined(self.name_in(name))).collect()
    }

    /// The names in a pattern such as `{ a, b: [c] }`. `parts` gives what to look into.
    pub fn names_in_pattern(
        &self,
        pattern: Node<'t>,
        parts: impl Fn(Node<'t>) -> Vec<Node<'t>>,
    ) -> Vec<Name> {
        let (mut names, mut left) = (Vec::new(), parts(pattern));
        while let Some(node) = left.pop() {
            if node.kind().contains("identifier") || node.kind() == "constant" {
                names.push(node);
            } else {
                left.extend(parts(node));
            }
        }
        names.into_iter().rev().map(|name| Name::Minor(self.name_in(name))).collect()
    }

    /// The start of an `if` or its like, up to the end of its condition.
    pub fn header(&self) -> Option<Range<usize>> {
        let last = self.field("condition").or(self.field("name")).or(self.node.child(0))?;
        Some(self.node.start_byte()..last.end_byte())
    }
}

pub fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}
