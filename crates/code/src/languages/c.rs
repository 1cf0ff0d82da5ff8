use std::ops::Range;

use tree_sitter::Node;

use super::site::named_children;
use super::{Language, Name, Site};

pub const C: Language = Language {
    grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    more_names,
    wrappers: &["template_declaration"],
    numbered: &["enumerator"],
    condition,
    opens_section: |site| {
        site.kind == "access_specifier" && site.parent.kind() != "base_class_clause"
    },
    // The grammar takes a comment for the end of a macro.
    is_parsed_without_comments: true,
    has_overloads: true,
    // Macros mislead the grammar, and in another way with each layout.
    has_optional_brackets: false,
    left_out: &["comment"],
    ..Language::new("C", &["c"])
};

pub const CPP: Language = Language {
    name: "C++",
    // A header may be in either language, and this grammar reads nearly all of C.
    extensions: &["cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"],
    family: Some(&C),
    grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
    ..C
};

const NAMED: &[&str] = &[
    "preproc_def",
    "preproc_function_def",
    "enumerator",
    "alias_declaration",
    "concept_definition",
];

fn more_names(site: &Site<'_>) -> Vec<Name> {
    match site.kind {
        // With no body, `struct stat` only names a type.
        "struct_specifier"
        | "union_specifier"
        | "enum_specifier"
        | "class_specifier"
        | "namespace_definition" => {
            let name = site.field("body").and(site.field("name"));
            name.and_then(|name| declared_by(site, name)).into_iter().collect()
        }
        "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
            let mut cursor = site.node.walk();
            let declarators = site.node.children_by_field_name("declarator", &mut cursor);
            declarators.filter_map(|declarator| declared_by(site, declarator)).collect()
        }
        _ => Vec::new(),
    }
}

/// The name at the heart of a declarator such as `*Pool<T>::take(int)`.
fn declared_by(site: &Site<'_>, mut node: Node<'_>) -> Option<Name> {
    let without_arguments = |node: Node<'_>| match node.kind() {
        "template_type" | "template_function" => {
            node.child_by_field_name("name").map(|it| site.name_in(it))
        }
        _ => Some(site.name_in(node)),
    };
    let mut parts = Vec::new();
    loop {
        if node.kind() == "qualified_identifier" {
            parts.extend(node.child_by_field_name("scope").and_then(without_arguments));
            node = node.child_by_field_name("name")?;
        } else if node.kind().ends_with("declarator") {
            let is_inner = |child: &Node<'_>| {
                child.kind().ends_with("declarator") || child.kind().ends_with("identifier")
            };
            let inner = node.child_by_field_name("declarator");
            node = inner.or_else(|| named_children(node).into_iter().find(is_inner))?;
        } else {
            parts.push(without_arguments(node)?);
            return Some(Name::Defined(parts.join(".")));
        }
    }
}

/// An `#if` and its like, but not the guard around a whole header.
fn condition(site: &Site<'_>) -> Option<Range<usize>> {
    if !site.kind.starts_with("preproc_if") && !site.kind.starts_with("preproc_el") {
        return None;
    }
    let defined = site.child("preproc_def").filter(|it| it.child_by_field_name("value").is_none());
    let names = site.field("name").zip(defined.and_then(|it| it.child_by_field_name("name")));
    let is_guard =
        names.is_some_and(|(tested, defined)| site.text_of(tested) == site.text_of(defined));
    site.header().filter(|_| !is_guard)
}
