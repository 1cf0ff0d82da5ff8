use super::{Language, Name, Site};

pub const PHP: Language = Language {
    grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
    definitions: &[("name", NAMED)],
    other_names: &["name"],
    more_names,
    separators: &["::$", "->", "::"],
    wrappers: &["const_declaration", "property_declaration"],
    condition: |site| {
        matches!(site.kind, "if_statement" | "else_if_clause" | "else_clause")
            .then(|| site.header())?
    },
    left_out: &["comment"],
    ..Language::new("PHP", &["php"])
};

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "function_definition", "class_declaration", "interface_declaration", "trait_declaration",
    "enum_declaration", "enum_case", "method_declaration",
];

fn more_names(site: &Site<'_>) -> Vec<Name> {
    let bare = |node| site.text_of(node).trim_matches(['$', '&', '"', '\'']).to_owned();
    let is_define = || site.field("function").is_some_and(|name| site.text_of(name) == "define");
    let name = match site.kind {
        "const_element" => site.child("name").map(bare).map(Name::Defined),
        "property_element" => site.field("name").map(bare).map(Name::Defined),
        "property_promotion_parameter" => site.field("name").map(bare).map(Name::Field),
        "assignment_expression" => site
            .field("left")
            .filter(|left| left.kind() == "variable_name")
            .map(bare)
            .map(Name::Defined),
        "function_call_expression" if is_define() => {
            site.field("arguments").and_then(|all| all.named_child(0)).map(bare).map(Name::Defined)
        }
        _ => None,
    };
    name.into_iter().collect()
}
