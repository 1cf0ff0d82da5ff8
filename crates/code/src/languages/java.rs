use super::Language;

pub const JAVA: Language = Language {
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    left_out: &["line_comment", "block_comment"],
    ..Language::new("Java", &["java"])
};

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
    "annotation_type_declaration", "method_declaration", "constructor_declaration",
    "enum_constant", "variable_declarator",
];
