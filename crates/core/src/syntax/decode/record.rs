//! The keys of a log line that tell what it did to flags.

use crate::model::{CauseKind, FlagRecord, Id, RootCause};
use crate::syntax::yaml::Node;

/// `None` for a line that has none of those keys, as most do.
pub(super) fn flag_record(line: &Node<'_>) -> Option<Box<FlagRecord>> {
    let causes = line.get("causes").map(|list| list.items().iter().map(root_cause).collect());
    let undoes =
        line.get("undoes").map(|list| list.items().iter().filter_map(Node::date).collect());
    let record = FlagRecord {
        causes,
        more: line.get("more").is_some(),
        left: ids(line, "left"),
        cleared: ids(line, "cleared"),
        undoes,
    };
    (record != FlagRecord::default()).then(|| Box::new(record))
}

fn root_cause(node: &Node<'_>) -> RootCause {
    let text = |key| node.get(key).and_then(Node::text);
    RootCause {
        since: node.get("since").and_then(Node::date),
        // A kind that only a later version knows is still a reason to look at the entry.
        kind: text("cause").and_then(CauseKind::named).unwrap_or(CauseKind::Stamped),
        premise: text("premise").map(Id::new),
    }
}

fn ids(line: &Node<'_>, key: &str) -> Vec<Id> {
    let Some(list) = line.get(key) else { return Vec::new() };
    list.items().iter().filter_map(Node::text).map(Id::new).collect()
}
