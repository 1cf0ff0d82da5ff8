use std::ops::Range;

use super::{Language, Site};

pub const GO: Language = Language {
    grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    owners: &[("method_declaration", "receiver")],
    numbered: &["const_spec"],
    condition,
    left_out: &["comment", ";"],
    ..Language::new("Go", &["go"])
};

/// The keyword before a group of names, and a directive such as `//go:embed` above it.
fn condition(site: &Site<'_>) -> Option<Range<usize>> {
    let is_group = matches!(site.kind, "const_declaration" | "var_declaration");
    is_group.then(|| Some(site.start..site.node.child(0)?.end_byte()))?
}

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "function_declaration", "method_declaration", "type_spec", "type_alias", "const_spec",
    "var_spec", "field_declaration", "method_elem",
];
