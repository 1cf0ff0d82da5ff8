use super::Language;

pub const RUST: Language = Language {
    grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    owners: &[("impl_item", "type")],
    // A `cfg` on an `impl` or a module decides whether all that is in it exists.
    condition: |site| {
        let attributes = site.start..site.node.start_byte();
        site.text.get(attributes.clone())?.contains("cfg").then_some(attributes)
    },
    numbered: &["enum_variant"],
    has_overloads: true,
    visibility: &["visibility_modifier"],
    left_out: &["line_comment", "block_comment", "visibility_modifier"],
    left_out_inside: &[(",", "match_arm"), (",", "where_clause")],
    ..Language::new("Rust", &["rs"])
};

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "function_item", "function_signature_item", "struct_item", "enum_item", "union_item",
    "trait_item", "type_item", "associated_type", "const_item", "static_item", "mod_item",
    "macro_definition", "field_declaration", "enum_variant",
];
