use super::site::named_children;
use super::{Language, Name, Site};

pub const KOTLIN: Language = Language {
    grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    definitions: &[
        (
            "name",
            &[
                "class_declaration",
                "object_declaration",
                "companion_object",
                "function_declaration",
            ],
        ),
        ("type", &["type_alias"]),
    ],
    more_names,
    has_overloads: true,
    left_out: &["line_comment", "block_comment"],
    ..Language::new("Kotlin", &["kt", "kts"])
};

fn more_names(site: &Site<'_>) -> Vec<Name> {
    match site.kind {
        "enum_entry" => site.defining(site.child("identifier")),
        "property_declaration" => {
            let several = site.child("multi_variable_declaration").map(named_children);
            let variables =
                site.child("variable_declaration").into_iter().chain(several.into_iter().flatten());
            site.defining(variables.filter_map(|variable| variable.named_child(0)))
        }
        "class_parameter" if site.child("val").or(site.child("var")).is_some() => site
            .child("identifier")
            .map(|name| Name::Field(site.name_in(name)))
            .into_iter()
            .collect(),
        _ => Vec::new(),
    }
}
