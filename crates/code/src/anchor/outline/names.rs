//! The names that a node defines, by the tables in its language's description.

use crate::languages::{Language, Name, Site};

/// Go may define several at once, as in `var a, b int`.
pub fn names_by_table(language: &Language, site: &Site<'_>, is_local: bool) -> Vec<Name> {
    let definition = language.definitions.iter().find(|(_, kinds)| kinds.contains(&site.kind));
    let Some((field, _)) = definition else { return Vec::new() };
    let mut names = Vec::new();
    for name in site.node.children_by_field_name(field, &mut site.node.walk()) {
        let written = site.text_of(name);
        if site.kind == "assignment_expression" {
            if !is_local && name.kind() == "member_expression" {
                names.push(exported_name(written));
            }
        } else if name.kind().ends_with("identifier") || language.other_names.contains(&name.kind())
        {
            names.push(written.to_owned());
        } else if name.kind() == "string" {
            names.push(written.trim_matches(['"', '\'']).to_owned());
        }
    }
    names.into_iter().map(Name::Defined).collect()
}

/// The type that a Rust `impl` block or a Go method belongs to, without its generics.
pub fn owner<'t>(language: &Language, site: &Site<'t>) -> Option<&'t str> {
    let (_, field) = language.owners.iter().find(|(kind, _)| *kind == site.kind)?;
    let mut owner = site.field(field)?;
    while owner.named_child_count() > 0 {
        let inner = owner.child_by_field_name("type").or(owner.child_by_field_name("name"));
        owner = inner.or(owner.named_child(0))?;
    }
    Some(site.text_of(owner))
}

/// The name that an assignment such as `exports.charge = …` or `Gateway.prototype.charge = …` defines.
fn exported_name(target: &str) -> String {
    let name = target.strip_prefix("module.exports.").or(target.strip_prefix("exports."));
    name.unwrap_or(target).replace(".prototype.", ".")
}
