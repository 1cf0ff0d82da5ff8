//! What a parser reads in a file. It shares no code with the lexer, and so can judge it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use tree_sitter::Node;

use crate::anchor::Format;

/// `None` for a file that is not valid.
pub fn meaning_of(path: &str, text: &str) -> Option<String> {
    match Format::of(path)? {
        Format::Json => Some(serde_json::from_str::<serde_json::Value>(text).ok()?.to_string()),
        Format::Toml => Some(format!("{:?}", text.parse::<toml::Table>().ok()?)),
        Format::Yaml => {
            Some(format!("{:?}", serde_yaml::from_str::<serde_yaml::Value>(text).ok()?))
        }
        Format::Markdown => Some(document(text)),
        Format::Code(language) => {
            let mut parser = tree_sitter::Parser::new();
            parser.set_language(&language.grammar?()).ok()?;
            let tree = parser.parse(text, None)?;
            (!tree.root_node().has_error()).then(|| tree_of(tree.root_node(), text))
        }
    }
}

fn document(text: &str) -> String {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES);
    let unwrapped =
        events.map(|it| if it == Event::SoftBreak { Event::Text(" ".into()) } else { it });
    let (mut shown, mut is_code) = (String::new(), false);
    for event in TextMergeStream::new(unwrapped) {
        match &event {
            Event::Text(text) if !is_code => shown += &one_space(text),
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
            _ => shown += &format!("{event:?}").replace("Boxed", "").replace("Borrowed", ""),
        }
        is_code = matches!(event, Event::Start(Tag::CodeBlock(_)));
    }
    shown
}

fn one_space(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The kinds of all the nodes and the text of all the leaves, without what only shapes the tree.
fn tree_of(node: Node<'_>, text: &str) -> String {
    let (kind, written) = (node.kind(), &text[node.byte_range()]);
    let is_separator = matches!(kind, "," | ";" | "(" | ")" | "{" | "}" | "\"" | "'" | "\n");
    let is_idle =
        kind == "empty_statement" && !node.parent().unwrap().kind().ends_with("statement");
    if kind.contains("comment") || kind == "line_continuation" || is_separator || is_idle {
        return String::new();
    }
    match kind {
        "jsx_text" => return one_space(written),
        // The word that ends a Ruby here-document may have any indentation.
        "heredoc_content" => return written.trim_end_matches(' ').into(),
        "preproc_arg" => return written.split_whitespace().collect(),
        "string_start" | "string_end" => return written.replace(['"', '\''], ""),
        "string_content" | "string_fragment" | "escape_sequence" => {
            return written.replace("\\'", "'").replace("\\\"", "\"");
        }
        _ if node.child_count() == 0 => return format!("{written} "),
        _ => {}
    }
    let inside: String =
        node.children(&mut node.walk()).map(|child| tree_of(child, text)).collect();
    let is_wrapping = kind.starts_with("parenthesized")
        || (kind == "formal_parameters" && node.named_child_count() == 1)
        || kind == "required_parameter"
        || (kind == "block" && node.parent().unwrap().kind() == "match_arm");
    if is_wrapping { inside } else { format!("({} {inside})", kind.replace("encapsed_", "")) }
}
