use super::Language;

pub const JAVASCRIPT: Language = Language {
    // TSX takes in JavaScript and JSX, which saves compiling one more grammar.
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
    definitions: &[("name", NAMED), ("left", &["assignment_expression"]), ("key", &["pair"])],
    left_out: &["comment", ";"],
    // Code that moves to another file usually has to be exported from there.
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

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "function_declaration", "function_signature", "generator_function_declaration",
    "class_declaration", "abstract_class_declaration", "method_definition", "method_signature",
    "abstract_method_signature", "public_field_definition", "property_signature",
    "interface_declaration", "type_alias_declaration", "enum_declaration", "enum_assignment",
    "internal_module", "variable_declarator",
];
