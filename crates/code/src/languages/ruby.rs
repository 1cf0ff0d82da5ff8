use std::ops::Range;

use super::site::named_children;
use super::{Language, Name, Site};

pub const RUBY: Language = Language {
    grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
    more_names,
    separators: &["::", "#"],
    condition,
    opens_section: |site| {
        site.parent.kind() == "body_statement" && VISIBILITY.contains(&site.text_of(site.node))
    },
    left_out: &["comment"],
    ..Language::new("Ruby", &["rb", "rake"])
};

/// Calls that define a method for each symbol that they are given, or for the first.
const FOR_EACH_SYMBOL: [&str; 3] = ["attr_reader", "attr_writer", "attr_accessor"];
const FOR_FIRST_SYMBOL: [&str; 2] = ["define_method", "alias_method"];

const VISIBILITY: [&str; 3] = ["private", "protected", "public"];
const ALTERING: [&str; 7] = ["<<", "append", "concat", "delete", "merge!", "push", "unshift"];

fn condition(site: &Site<'_>) -> Option<Range<usize>> {
    match site.kind {
        "if" | "unless" | "elsif" | "else" | "if_modifier" | "unless_modifier" => site.header(),
        "call" => {
            let method = site.field("method")?;
            VISIBILITY.contains(&site.text_of(method)).then(|| method.byte_range())
        }
        _ => None,
    }
}

/// The constant that `LIST << 2` or `LIST.push(2)` alters.
fn altered(site: &Site<'_>) -> Option<Name> {
    let (target, action) =
        (site.field("left").or(site.field("receiver"))?, site.field("operator")?);
    let action = site.text_of(site.field("method").unwrap_or(action));
    (target.kind() == "constant" && ALTERING.contains(&action))
        .then(|| Name::Altered(site.name_in(target)))
}

fn more_names(site: &Site<'_>) -> Vec<Name> {
    match site.kind {
        "class" | "module" | "method" | "singleton_method" if site.node.is_named() => {
            site.defining(site.field("name"))
        }
        "assignment" | "operator_assignment" => match site.field("left") {
            Some(left) if matches!(left.kind(), "constant" | "scope_resolution") => {
                site.defining([left])
            }
            Some(left) if left.kind() == "left_assignment_list" => {
                site.names_in_pattern(left, |it| {
                    named_children(it)
                        .into_iter()
                        .filter(|part| part.kind() == "constant")
                        .collect()
                })
            }
            _ => Vec::new(),
        },
        "binary" => Vec::from_iter(altered(site)),
        "call" => {
            let count = match site.field("method").map(|method| site.text_of(method)) {
                Some(method) if FOR_EACH_SYMBOL.contains(&method) => usize::MAX,
                Some(method) if FOR_FIRST_SYMBOL.contains(&method) => 1,
                _ => return Vec::from_iter(altered(site)),
            };
            let arguments = site.field("arguments").map(named_children).unwrap_or_default();
            let symbols = arguments
                .into_iter()
                .take(count)
                .filter_map(|it| site.text_of(it).strip_prefix(':'));
            symbols.map(|name| Name::Defined(name.into())).collect()
        }
        _ => Vec::new(),
    }
}
