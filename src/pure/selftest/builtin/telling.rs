//! An entry in words, with all that a reader needs before relying on it.

use super::Reads;
use crate::pure::corpus::Ix;
use crate::pure::model::prose::{excerpt, one_line, some_of};
use crate::pure::sweep::{self, Cause};

const BODY_CHARS: usize = 2000;

pub fn tell(reads: &Reads, ix: Ix) -> String {
    let (corpus, entry, dating) = (reads.corpus, &reads.corpus[ix], reads.corpus.dating(ix));
    let titles =
        |entries: &[Ix]| some_of(entries.iter().map(|ix| format!("\"{}\"", corpus[*ix].title)), 3);
    let mut said = vec![format!(
        "[{}, {}] {}.",
        corpus.name(ix),
        corpus.standing(ix),
        entry.title.trim_end_matches('.')
    )];
    said.push(excerpt(&(reads.body)(ix), BODY_CHARS));
    let mut add = |label: &str, text: String| {
        said.extend((!text.is_empty()).then(|| format!("{label} {text}.")))
    };

    for relation in entry.relations.iter().take(20) {
        add(
            &format!("{}:", relation.name),
            corpus
                .resolve(ix, &relation.target)
                .map_or(relation.target.to_string(), |target| titles(&[target])),
        );
    }
    add("Source:", some_of(&entry.source, 5));
    let days = [
        ("valid from", dating.valid_from),
        ("until", dating.valid_to),
        ("recorded", entry.recorded),
    ];
    add(
        "Dates:",
        some_of(days.iter().filter_map(|(label, day)| day.map(|day| format!("{label} {day}"))), 3),
    );
    add("Replaced by", titles(corpus.successors(ix)));
    add("Buried because:", entry.why_buried().unwrap_or_default().to_owned());
    for old in corpus.predecessors(ix).iter().take(3) {
        add(
            "It replaced",
            format!(
                "{} ({})",
                titles(&[*old]),
                corpus[*old].why_buried().unwrap_or("no reason on record")
            ),
        );
    }
    if reads.flags.needs_review(ix) {
        add("It is flagged and needs review:", Cause::summary(reads.flags.causes(ix)));
        let premises = sweep::chain(reads.flags, ix)
            .into_iter()
            .flat_map(|step| reads.flags.causes(step.entry))
            .filter_map(|cause| cause.entry);
        add(
            "The doubt starts at",
            titles(&premises.filter(|ix| corpus.standing(*ix).is_dead()).collect::<Vec<_>>()),
        );
    }
    one_line(&said.join(" "))
}
