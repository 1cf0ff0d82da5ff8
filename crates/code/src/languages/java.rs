use super::{Language, Name, Site};

pub const JAVA: Language = Language {
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    definitions: &[("name", NAMED)],
    more_names,
    has_overloads: true,
    left_out: &["line_comment", "block_comment"],
    ..Language::new("Java", &["java"])
};

fn more_names(site: &Site<'_>) -> Vec<Name> {
    let is_in_record = || site.parent.parent().is_some_and(|it| it.kind() == "record_declaration");
    let name = match site.kind {
        "annotation_type_element_declaration" | "compact_constructor_declaration" => {
            site.field("name")
        }
        "formal_parameter" if is_in_record() => site.field("name"),
        _ => None,
    };
    Vec::from_iter(name.map(|name| Name::Minor(site.name_in(name))))
}

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
    "annotation_type_declaration", "method_declaration", "constructor_declaration",
    "enum_constant", "variable_declarator",
];
