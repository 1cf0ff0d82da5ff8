//! The words and colours of a drawing, which DOT and Mermaid share. Colour never says anything that
//! the words do not.

use super::{Edge, EdgeKind, Node};
use crate::model::Standing;
use crate::model::prose::excerpt;

const TITLE_CHARS: usize = 120;
const NAME_CHARS: usize = 80;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeStyle {
    pub name: &'static str,
    pub stroke: &'static str,
    pub fill: &'static str,
}

impl Node {
    /// The title, the id, and then the type, standing and flag: one line each.
    pub(super) fn caption(&self) -> [String; 3] {
        let kind = excerpt(&self.kind, NAME_CHARS);
        let caveat = self.validity.caveat().unwrap_or_default();
        let flag = if self.needs_review { "NEEDS REVIEW" } else { "" };
        let state = [&*kind, self.standing.name(), caveat, flag];
        let state: Vec<_> = state.into_iter().filter(|word| !word.is_empty()).collect();
        [
            excerpt(&self.title, TITLE_CHARS),
            excerpt(self.id.as_str(), NAME_CHARS),
            state.join(" · "),
        ]
    }

    pub(super) fn look(&self) -> NodeStyle {
        let name = if self.needs_review { "flagged" } else { self.standing.name() };
        let (stroke, fill) = match self.standing {
            _ if self.needs_review => ("#d9860f", "#fff1d6"),
            Standing::Settled => ("#216c4a", "#eef7f2"),
            Standing::Assumed => ("#2558b0", "#eef3fc"),
            Standing::Superseded => ("#685a8e", "#f1eff6"),
            Standing::Disproven => ("#b02f26", "#fcefee"),
            Standing::Expired | Standing::Unknown => ("#666056", "#f3f1ed"),
        };
        NodeStyle { name, stroke, fill }
    }
}

impl Edge<usize> {
    pub(super) fn caption(&self) -> Option<String> {
        let words = match self.kind {
            EdgeKind::DependsOn => "",
            EdgeKind::SupersededBy => "superseded by",
            EdgeKind::Contradicts => "contradicts",
            EdgeKind::About => "about",
            EdgeKind::Relation => self.label.as_deref()?,
        };
        Some(excerpt(words, NAME_CHARS)).filter(|words| !words.is_empty())
    }

    /// The nodes at the arrow's tail and head. A dependency is drawn from the premise, which is the
    /// way that doubt travels.
    pub(super) fn as_drawn(&self) -> (usize, usize) {
        if self.kind == EdgeKind::DependsOn { (self.to, self.from) } else { (self.from, self.to) }
    }
}
