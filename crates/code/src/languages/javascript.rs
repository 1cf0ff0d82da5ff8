use tree_sitter::Node;

use super::site::named_children;
use super::{Language, Name, Site};

pub const JAVASCRIPT: Language = Language {
    // TSX takes in JavaScript and JSX, which saves compiling one more grammar.
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
    definitions: &[("name", NAMED), ("left", &["assignment_expression"]), ("key", &["pair"])],
    more_names,
    wrappers: &["export_statement", "lexical_declaration", "variable_declaration"],
    numbered: &["enum_assignment", "property_identifier"],
    condition: |site| matches!(site.kind, "if_statement" | "else_clause").then(|| site.header())?,
    statement_lists: STATEMENT_LISTS,
    visibility: &["export", "default"],
    left_out: &["comment", ";"],
    left_out_inside: &[("export", "export_statement"), ("default", "export_statement")],
    ..Language::new("JavaScript", &["js", "jsx", "mjs", "cjs"])
};

pub const TSX: Language =
    Language { name: "TypeScript", extensions: &["tsx"], family: Some(&JAVASCRIPT), ..JAVASCRIPT };

pub const TYPESCRIPT: Language = Language {
    extensions: &["ts", "mts", "cts"],
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    ..TSX
};

fn more_names(site: &Site<'_>) -> Vec<Name> {
    let altered = |target: Option<Node<'_>>| {
        let name = target.filter(|target| target.kind() == "identifier");
        name.map(|name| Name::Altered(site.name_in(name))).into_iter().collect()
    };
    match site.kind {
        "property_identifier" | "string" if site.parent.kind() == "enum_body" => {
            vec![Name::Minor(site.text_of(site.node).trim_matches(['"', '\'']).into())]
        }
        "shorthand_property_identifier" => vec![Name::Minor(site.name_in(site.node))],
        "variable_declarator" => {
            site.field("name").map(|name| site.names_in_pattern(name, parts_of)).unwrap_or_default()
        }
        "export_statement" if site.field("value").is_some() => vec![Name::Minor("default".into())],
        "module" => {
            let name = site.field("name").map(|name| site.text_of(name).trim_matches(['"', '\'']));
            name.map(|name| Name::Minor(name.into())).into_iter().collect()
        }
        "required_parameter" | "optional_parameter"
            if site.child("accessibility_modifier").or(site.child("readonly")).is_some() =>
        {
            site.field("pattern").map(|name| Name::Field(site.name_in(name))).into_iter().collect()
        }
        "assignment_expression" | "augmented_assignment_expression" => altered(site.field("left")),
        "call_expression" => {
            let part = |field| site.field("function")?.child_by_field_name(field);
            let alters = part("property").is_some_and(|it| ALTERING.contains(&site.text_of(it)));
            altered(part("object").filter(|_| alters))
        }
        _ => Vec::new(),
    }
}

/// The parts of a pattern that give names, which its keys and defaults do not.
fn parts_of(pattern: Node<'_>) -> Vec<Node<'_>> {
    match pattern.kind() {
        "object_pattern" | "array_pattern" | "rest_pattern" => named_children(pattern),
        "pair_pattern" => pattern.child_by_field_name("value").into_iter().collect(),
        _ => pattern.child_by_field_name("left").into_iter().collect(),
    }
}

const ALTERING: &[&str] = &["add", "delete", "push", "set", "splice", "unshift"];

#[rustfmt::skip]
const STATEMENT_LISTS: &[&str] = &[
    "program", "statement_block", "class_body", "switch_case", "switch_default", "object_type",
    "interface_body",
];

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "function_declaration", "function_signature", "generator_function_declaration",
    "class_declaration", "abstract_class_declaration", "method_definition", "method_signature",
    "abstract_method_signature", "public_field_definition", "property_signature",
    "interface_declaration", "type_alias_declaration", "enum_declaration", "enum_assignment",
    "internal_module", "variable_declarator",
];
