use super::{Language, Name, Site};

pub const C_SHARP: Language = Language {
    grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    more_names,
    wrappers: &["field_declaration", "event_field_declaration", "variable_declaration"],
    numbered: &["enum_member_declaration"],
    has_overloads: true,
    left_out: &["comment", "documentation_comment", "preproc_region", "preproc_endregion"],
    ..Language::new("C#", &["cs"])
};

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "class_declaration", "struct_declaration", "interface_declaration", "record_declaration",
    "enum_declaration", "enum_member_declaration", "delegate_declaration", "event_declaration",
    "method_declaration", "constructor_declaration", "property_declaration",
    "local_function_statement", "variable_declarator",
];

fn more_names(site: &Site<'_>) -> Vec<Name> {
    let is_in_record = || site.parent.parent().is_some_and(|it| it.kind() == "record_declaration");
    match site.kind {
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            site.defining(site.field("name"))
        }
        "parameter" if is_in_record() => site.defining(site.field("name")),
        "indexer_declaration" => vec![Name::Defined("this".into())],
        _ => Vec::new(),
    }
}
