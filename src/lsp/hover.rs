//! The Markdown of a hover. Users' text is escaped, so that it can hold no link, image or HTML.

use strata_core::model::prose::{count, markdown_code, markdown_text, some_of};
use strata_core::sweep::Cause;
use strata_core::sweep::caution::Caution;
use strata_ops::Claim;
use strata_ops::authoring::{AnchoredCode, Described, Explanation};

use super::text::uri_of;

const MAX_LINE: usize = 300;
const MAX_BODY: usize = 500;

pub fn markdown(explanation: &Explanation) -> String {
    match explanation {
        Explanation::Key(key) => format!("`{key}`: {}", key.meaning()),
        Explanation::Entry(described) => entry(described),
        Explanation::Code(all) => {
            let one = |(code, described, claims): &(AnchoredCode, Described, Vec<Claim>)| {
                anchored_code(code, described, claims)
            };
            all.iter().map(one).collect::<Vec<_>>().join("\n\n---\n\n")
        }
    }
}

fn entry(Described { summary, body, file }: &Described) -> String {
    let mut name = markdown_code(summary.name.as_str());
    if let Some(uri) = uri_of(file) {
        name = format!("[{name}]({})", uri.as_str());
    }
    let mut facts = vec![name, summary.standing.to_string()];
    facts.extend(summary.validity.caveat().map(String::from));
    facts.extend(summary.kind.as_ref().map(|kind| markdown_text(kind, 40)));
    facts.extend(summary.valid_from.map(|day| format!("from {day}")));
    facts.extend(summary.valid_to.map(|day| format!("until {day}")));

    let title = format!("**{}**", markdown_text(&summary.title, MAX_LINE));
    let mut paragraphs = vec![title, facts.join(" · ")];
    for (label, text) in [
        ("Needs review", Cause::summary(&summary.because)),
        ("Caution", Caution::summary(&summary.cautions)),
        ("Conflicts with", some_of(&summary.conflicts_with, 5)),
        ("Replaced by", some_of(&summary.superseded_by, 5)),
        ("Why it ended", summary.why_buried.clone().unwrap_or_default()),
    ] {
        if !text.is_empty() {
            paragraphs.push(format!("**{label}:** {}", markdown_text(&text, MAX_LINE)));
        }
    }
    if let Some(opening) =
        body.split("\n\n").find(|part| !part.is_empty() && !part.starts_with('#'))
    {
        paragraphs.push(markdown_text(opening, MAX_BODY));
    }
    if !summary.source.is_empty() {
        let sources = some_of(&summary.source, 3);
        paragraphs.push(format!("Source: {}", markdown_text(&sources, MAX_LINE)));
    }
    paragraphs.join("\n\n")
}

fn anchored_code(code: &AnchoredCode, described: &Described, resting: &[Claim]) -> String {
    let mut text = entry(described);
    if let Some(change) = code.change {
        text += &format!("\n\n**Its code {}** since it was last judged.", change.phrase());
    }
    if !resting.is_empty() {
        text += &format!("\n\nIt holds up {}:\n", count(code.resting.len(), "entry"));
    }
    for claim in resting {
        let mut state = vec![claim.standing.name()];
        state.extend(claim.validity.caveat());
        state.extend(claim.needs_review.then_some("needs review"));
        let (id, title) = (markdown_code(claim.id.as_str()), markdown_text(&claim.title, MAX_LINE));
        text += &format!("\n- {id} ({}) {title}", state.join(", "));
    }
    if code.resting.len() > resting.len() {
        text += &format!("\n- and {} more", code.resting.len() - resting.len());
    }
    text
}
