use super::Language;

pub const RUST: Language = Language {
    grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    owners: &[("impl_item", "type")],
    // Code that moves to another file usually has to be made visible from there.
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
