//! A graph as a Mermaid flowchart, which GitHub and GitLab draw within Markdown.

use std::collections::BTreeMap;

use super::{Edge, EdgeKind, Graph};

/// Mermaid's default `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
const MAX_EDGES: usize = 500;
const MAX_CHARS: usize = 50_000;

impl Graph {
    /// The result holds no backtick, so it is safe inside a fenced block.
    pub fn to_mermaid(&self) -> String {
        let mut lines = vec!["flowchart LR".to_owned()];
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, node) in self.nodes.iter().enumerate() {
            let label = node.caption().map(|line| escaped(&line)).join("<br/>");
            lines.push(format!("n{at}(\"{label}\")"));
            classes.entry(node.look()).or_default().push(format!("n{at}"));
        }
        lines.extend(self.edges.iter().map(edge_line));
        for (look, members) in classes {
            let (name, fill, stroke) = (look.name, look.fill, look.stroke);
            lines.push(format!("classDef {name} fill:{fill},stroke:{stroke},color:#201e1b"));
            lines.push(format!("class {} {name}", members.join(",")));
        }
        lines.extend(self.focus.map(|at| format!("style n{at} stroke-width:3px")));
        lines.join("\n  ") + "\n"
    }

    /// Whether Mermaid, with its default settings, would agree to draw this much.
    pub fn fits_mermaid(&self) -> bool {
        self.edges.len() <= MAX_EDGES && self.to_mermaid().encode_utf16().count() <= MAX_CHARS
    }
}

fn edge_line(edge: &Edge<usize>) -> String {
    let arrow = match edge.kind {
        EdgeKind::DependsOn if edge.flagged => "==>",
        EdgeKind::DependsOn => "-->",
        EdgeKind::SupersededBy => "-.->",
        EdgeKind::Contradicts => "x--x",
        EdgeKind::About | EdgeKind::Relation => "-.-o",
    };
    let label = edge.caption().map(|words| format!("|\"{}\"|", escaped(&words)));
    let (tail, head) = edge.as_drawn();
    format!("n{tail} {arrow}{} n{head}", label.unwrap_or_default())
}

/// Quotes are not enough: Mermaid finds HTML, Markdown, maths, icons and directives within them.
/// So all but letters, digits and harmless marks become character codes.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let is_plain = match c {
            // `direction TB` is a statement wherever it stands in a line.
            ' ' => !safe.ends_with("direction"),
            '-' => !safe.is_empty(),
            _ => c.is_alphanumeric() || ",'?/·…".contains(c),
        };
        if is_plain {
            safe.push(c);
        } else {
            safe.push_str(&format!("#{};", u32::from(c)));
        }
    }
    safe
}
