use super::Language;

pub const GO: Language = Language {
    grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    owners: &[("method_declaration", "receiver")],
    left_out: &["comment", ";"],
    ..Language::new("Go", &["go"])
};

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "function_declaration", "method_declaration", "type_spec", "type_alias", "const_spec",
    "var_spec", "field_declaration", "method_elem",
];
