use std::ops::Range;

use tree_sitter::Node;

use super::site::named_children;
use super::{Language, Name, Site};

pub const PYTHON: Language = Language {
    has_indented_blocks: true,
    // The grammar looks past all the comments that follow each one, which takes quadratic time.
    is_parsed_without_comments: true,
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    definitions: &[
        ("name", &["function_definition", "class_definition"]),
        ("left", &["assignment", "type_alias_statement"]),
    ],
    other_names: &["type"],
    more_names,
    condition,
    statement_lists: &["module", "block"],
    left_out: &["comment", "line_continuation", ";"],
    // A string that stands alone is a docstring.
    left_out_inside: &[("string", "expression_statement")],
    ..Language::new("Python", &["py", "pyi"])
};

const ALTERING: &[&str] = &[
    "add",
    "append",
    "clear",
    "discard",
    "extend",
    "insert",
    "pop",
    "remove",
    "setdefault",
    "update",
];

fn more_names(site: &Site<'_>) -> Vec<Name> {
    let altered =
        |name: Option<Node<'_>>| Vec::from_iter(name.map(|it| Name::Altered(site.name_in(it))));
    let has_left =
        matches!(site.kind, "assignment" | "augmented_assignment" | "type_alias_statement");
    match (site.kind, has_left.then(|| site.field("left")).flatten()) {
        ("assignment" | "augmented_assignment", Some(left)) if left.kind() == "subscript" => {
            altered(left.child_by_field_name("value"))
        }
        ("augmented_assignment", left) => altered(left),
        ("assignment", Some(left)) => match site.text_of(left).strip_prefix("self.") {
            Some(name) if left.kind() == "attribute" && site.scope.ends_with(".__init__") => {
                vec![Name::Field(name.into())]
            }
            _ => site.names_in_pattern(left, |part| {
                if part.kind().contains("pattern") { named_children(part) } else { Vec::new() }
            }),
        },
        ("type_alias_statement", Some(left)) => {
            let name = site.text_of(left).split_once('[').map(|(name, _)| name.trim());
            Vec::from_iter(name.map(|name| Name::Defined(name.into())))
        }
        ("call", _) => {
            let part = |field| site.field("function")?.child_by_field_name(field);
            let alters = part("attribute").is_some_and(|it| ALTERING.contains(&site.text_of(it)));
            altered(part("object").filter(|_| alters))
        }
        _ => Vec::new(),
    }
}

/// All of a branch or a loop that comes before its block.
fn condition(site: &Site<'_>) -> Option<Range<usize>> {
    let is_branch = matches!(
        site.kind,
        "if_statement"
            | "elif_clause"
            | "else_clause"
            | "except_clause"
            | "case_clause"
            | "for_statement"
    );
    is_branch.then(|| Some(site.start..site.child("block")?.start_byte()))?
}
