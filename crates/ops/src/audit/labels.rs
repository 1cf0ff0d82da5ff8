//! Keeps a link's label and its target in step, where the label is the name of the file.

use std::cell::LazyCell;

use strata_code::mentions::{Mention, links_found_by_their_text};
use strata_core::text::paths::file_name;

use super::Finding;

const MARKS: [char; 2] = ['`', '*'];

/// Takes back each fix in a document that would break a link, and adds to the others their labels.
pub fn keep_in_step(text: &str, findings: &mut [Finding]) {
    // A new name in the text of such a link would part it from its definition.
    let references = LazyCell::new(|| links_found_by_their_text(text));
    let is_in_a_reference = |(mention, _): &(Mention, String)| {
        let next = references.partition_point(|link| link.end <= mention.span.start);
        references.get(next).is_some_and(|link| link.contains(&mention.span.start))
    };
    for finding in findings {
        finding.fixable = finding.fixable
            && !would_mislabel_a_link(text, finding)
            && !finding.replacements.iter().any(is_in_a_reference);
        rename_with_their_links(text, finding);
    }
}

/// Whether a fix would rename a link's label, and leave the old name in a target that never worked.
fn would_mislabel_a_link(text: &str, finding: &Finding) -> bool {
    let [(label, _)] = &finding.replacements[..] else { return false };
    let rest = text.get(label.span.end..).unwrap_or_default().trim_start_matches(MARKS);
    let target = rest.strip_prefix("](").and_then(|rest| rest.split([')', '\n']).next());
    target.is_some_and(|target| target.contains(&*label.text))
}

/// Adds to a fix each label that repeats the target which it replaces, or the name of that file.
fn rename_with_their_links(text: &str, finding: &mut Finding) {
    let renamed = |(target, new): &(Mention, String)| {
        let before = text.get(..target.span.start)?.strip_suffix("](")?.trim_end_matches(MARKS);
        let label = before.rsplit_once('[')?.1.trim_start_matches(MARKS);
        let new_label = match label {
            _ if label == target.text => new,
            _ if label == file_name(&target.text) => file_name(new),
            _ if label == target.text.trim_start_matches("./") => new.trim_start_matches("./"),
            _ => return None,
        };
        // A label with no dot or slash may be a plain word, and Markdown reads `__` as bold.
        let is_a_path = label.contains(['.', '/'])
            && !new_label.contains(['%', '*'])
            && !new_label.contains("__");
        let span = before.len() - label.len()..before.len();
        let mention = Mention::new(label, span.clone()).placed(text, span);
        (is_a_path && label != new_label).then(|| (mention, new_label.to_owned()))
    };
    let labels: Vec<_> = finding.replacements.iter().filter_map(renamed).collect();
    finding.replacements.extend(labels);
    finding.replacements.sort_by_key(|(mention, _)| mention.span.start);
    finding.replacements.dedup_by_key(|(mention, _)| mention.span.start);
}
