use super::Language;

pub const PYTHON: Language = Language {
    has_indented_blocks: true,
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    definitions: &[
        ("name", &["function_definition", "class_definition"]),
        ("left", &["assignment", "type_alias_statement"]),
    ],
    other_names: &["type"],
    left_out: &["comment", "line_continuation", ";"],
    // A string that stands alone is a docstring.
    left_out_inside: &[("string", "expression_statement")],
    ..Language::new("Python", &["py", "pyi"])
};
