//! A graph in Graphviz's DOT language.

use super::{Edge, EdgeKind, Graph, Node};

const LINE_CHARS: usize = 30;
const PREAMBLE: &str = r##"digraph strata {
  graph [rankdir=LR, nodesep=0.25, ranksep=0.6];
  node [shape=box, fontname="Helvetica", fontsize=11, margin="0.16,0.1"];
  edge [color="#7d776c", fontcolor="#666056", fontname="Helvetica", fontsize=9, arrowsize=0.7];
"##;

impl Graph {
    pub fn to_dot(&self) -> String {
        let nodes = self.nodes.iter().enumerate();
        let nodes = nodes.map(|(at, node)| node_line(at, node, self.focus == Some(at)));
        // When one entry has several edges to another, a dependency comes first, and decides which
        // of the two is drawn above.
        let pairs = self.edges.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to));
        let edges =
            pairs.flat_map(|pair| pair.iter().zip(0..).map(|(edge, at)| edge_line(edge, at > 0)));
        let lines: String = nodes.chain(edges).collect();
        format!("{PREAMBLE}{lines}}}\n")
    }
}

fn node_line(at: usize, node: &Node, is_focus: bool) -> String {
    let [title, name, state] = node.caption();
    let lines: Vec<_> = wrapped(&title).iter().chain([&name, &state]).map(|l| escaped(l)).collect();
    let (label, look) = (lines.join(r"\n"), node.look());
    let dashed = if node.standing.is_dead() { ",dashed" } else { "" };
    let bold = if is_focus { ", penwidth=3" } else { "" };
    format!(
        "  n{at} [label=\"{label}\", style=\"rounded,filled{dashed}\", \
         color=\"{}\", fillcolor=\"{}\"{bold}];\n",
        look.stroke, look.fill
    )
}

fn edge_line(edge: &Edge<usize>, is_secondary: bool) -> String {
    let style = match edge.kind {
        EdgeKind::DependsOn if edge.flagged => r##"color="#d9860f", penwidth=2.5"##,
        EdgeKind::DependsOn => "style=solid",
        EdgeKind::SupersededBy => r##"style=dashed, color="#685a8e""##,
        EdgeKind::Contradicts => r##"dir=both, arrowhead=tee, arrowtail=tee, color="#b02f26""##,
        EdgeKind::About | EdgeKind::Relation => "style=dotted, arrowhead=vee",
    };
    let label = edge.caption().map(|words| format!(", label=\"{}\"", escaped(&words)));
    let free = if is_secondary { ", constraint=false" } else { "" };
    let (tail, head) = edge.as_drawn();
    format!("  n{tail} -> n{head} [{style}{free}{}];\n", label.unwrap_or_default())
}

/// Even inside a quoted label, Graphviz interprets escapes such as `\N`, and HTML entities.
fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < LINE_CHARS => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
