//! The definitions in a source file, found with tree-sitter.

use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::code_tokens::CodeTokens;
use super::{Definition, MAX_DEPTH, qualified};
use crate::languages::Language;

/// A node whose children are being visited.
struct Parent<'t> {
    node: Node<'t>,
    /// What the names inside it start with.
    scope: std::rc::Rc<str>,
    depth: usize,
    /// Whether the names inside it are local to a function or a call.
    is_local: bool,
    /// Where the attributes or decorators begin that belong to its next child.
    attributes_start: Option<usize>,
}

struct Walk<'t> {
    language: &'static Language,
    text: &'t str,
    tokens: CodeTokens<'t>,
    definitions: Vec<Definition>,
}

pub fn definitions(language: &'static Language, text: &str) -> Vec<Definition> {
    let Some(grammar) = language.grammar else { return Vec::new() };
    let mut parser = Parser::new();
    let tree = parser.set_language(&grammar()).ok().and_then(|()| parser.parse(text, None));
    let Some(tree) = tree else { return Vec::new() };

    let tokens = CodeTokens::new(language, text);
    let mut walk = Walk { language, text, tokens, definitions: Vec::new() };
    walk.visit_all(tree.root_node());

    let Walk { mut tokens, mut definitions, .. } = walk;
    tokens.read_up_to(text.len());
    for definition in &mut definitions {
        definition.code = tokens.run(&definition.span);
    }
    definitions
}

impl<'t> Walk<'t> {
    /// Visits the nodes in the order of the text. It keeps its own stack, since code may nest to any depth.
    fn visit_all(&mut self, root: Node<'t>) {
        let mut cursor = root.walk();
        let mut parents = Vec::new();
        if cursor.goto_first_child() {
            let scope = "".into();
            let attributes_start = None;
            parents.push(Parent { node: root, scope, depth: 0, is_local: false, attributes_start });
        }
        while let Some(parent) = parents.last_mut() {
            let node = cursor.node();
            let as_parent = self.visit(node, parent);
            let is_taken_whole = self.tokens.enter(node, parent.node);
            if !is_taken_whole && cursor.goto_first_child() {
                parents.push(as_parent);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = parents.pop() else { return };
                self.tokens.leave(finished.node);
                cursor.goto_parent();
            }
        }
    }

    /// Records what a node defines, and returns the surroundings of its children.
    fn visit(&mut self, node: Node<'t>, parent: &mut Parent<'t>) -> Parent<'t> {
        let kind = node.kind();
        let span = span_of(node, parent);
        let opens_local_scope = ["function", "method", "constructor", "func_literal", "arguments"]
            .iter()
            .any(|word| kind.contains(word));
        let mut inside = Parent {
            node,
            scope: parent.scope.clone(),
            depth: parent.depth,
            is_local: parent.is_local || opens_local_scope,
            attributes_start: None,
        };
        if parent.depth >= MAX_DEPTH {
            return inside;
        }
        if let Some(owner) = self.owner(node) {
            inside.scope = qualified(&parent.scope, owner).into();
            inside.depth += 1;
        }
        let scope = inside.scope.clone();
        for name in self.names(node, parent.is_local) {
            let name = qualified(&scope, &name);
            inside.scope = name.as_str().into();
            inside.depth = parent.depth + 1;
            self.definitions.push(Definition {
                name,
                needs_whole_name: parent.is_local,
                span: span.clone(),
                code: Default::default(),
            });
        }
        inside
    }

    /// The names that a node defines. Go may define several at once, as in `var a, b int`.
    fn names(&self, node: Node<'t>, is_local: bool) -> Vec<String> {
        let kind = node.kind();
        let definition = self.language.definitions.iter().find(|(_, kinds)| kinds.contains(&kind));
        let Some((field, _)) = definition else { return Vec::new() };
        let is_assignment = kind == "assignment_expression";
        let mut names = Vec::new();
        for name in node.children_by_field_name(field, &mut node.walk()) {
            let written = self.text_of(name);
            if is_assignment {
                if !is_local && name.kind() == "member_expression" {
                    names.push(exported_name(written));
                }
            } else if name.kind().ends_with("identifier")
                || self.language.other_names.contains(&name.kind())
            {
                names.push(written.to_owned());
            } else if name.kind() == "string" {
                names.push(written.trim_matches(['"', '\'']).to_owned());
            }
        }
        names
    }

    /// The type that a Rust `impl` block or a Go method belongs to, without its generics.
    fn owner(&self, node: Node<'t>) -> Option<&'t str> {
        let (_, field) = self.language.owners.iter().find(|(kind, _)| *kind == node.kind())?;
        let mut owner = node.child_by_field_name(field)?;
        while owner.named_child_count() > 0 {
            let inner = owner.child_by_field_name("type").or(owner.child_by_field_name("name"));
            owner = inner.or(owner.named_child(0))?;
        }
        Some(self.text_of(owner))
    }

    fn text_of(&self, node: Node<'t>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }
}

/// The text that belongs to a definition, with the attributes or decorators above it.
fn span_of(node: Node<'_>, parent: &mut Parent<'_>) -> Range<usize> {
    if matches!(node.kind(), "attribute_item" | "decorator") {
        parent.attributes_start.get_or_insert(node.start_byte());
        return node.byte_range();
    }
    if !node.is_named() || node.is_extra() {
        return node.byte_range();
    }
    // A Java field has its modifiers and its type outside the node that holds its name.
    let is_java_field = node.kind() == "variable_declarator"
        && matches!(parent.node.kind(), "field_declaration" | "constant_declaration");
    if is_java_field {
        return parent.node.byte_range();
    }
    parent.attributes_start.take().unwrap_or(node.start_byte())..node.end_byte()
}

/// The name that an assignment such as `exports.charge = …` or `Gateway.prototype.charge = …` defines.
fn exported_name(target: &str) -> String {
    let name = target.strip_prefix("module.exports.").or(target.strip_prefix("exports."));
    name.unwrap_or(target).replace(".prototype.", ".")
}
