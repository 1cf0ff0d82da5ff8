//! What the page needs of an entry only when it is opened or searched. See `scripts/types.d.ts`.

use foldhash::HashMap;
use serde::Serialize;

use super::causes::Because;
use super::{Card, Source, markdown};
use crate::corpus::Ix;
use crate::ledger::Tally;
use crate::model::prose::count;
use crate::model::{Date, Id};
use crate::sweep::caution::Caution;

/// A name and its values.
type Row = (&'static str, Vec<String>);

#[derive(Serialize)]
pub struct Details<'s> {
    body: String,
    facts: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ledger: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    log: Vec<Logged<'s>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    buried: Option<&'s str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cautions: Vec<WordedCaution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    because: Option<&'s Because>,
    #[serde(skip_serializing_if = "Option::is_none")]
    card: Option<&'s Card>,
}

#[derive(Serialize)]
struct WordedCaution {
    words: String,
    /// The id of the entry that it is about, unless it is about a name in the code.
    entry: Option<String>,
}

impl WordedCaution {
    fn of(caution: &Caution) -> Self {
        let entry = caution.kind.is_about_an_entry().then(|| caution.about.clone());
        Self { words: caution.to_string(), entry }
    }
}

#[derive(Serialize)]
struct Logged<'s> {
    date: Option<Date>,
    act: &'s str,
    by: &'s str,
    why: &'s str,
}

impl<'s> Details<'s> {
    /// `ids` holds the entries that are in the page, with the id that each has there.
    pub fn of(
        source: &'s Source<'s>,
        ix: Ix,
        ids: &HashMap<Ix, &str>,
        cautions: &[Caution],
        because: Option<&'s Because>,
    ) -> Self {
        let (corpus, entry, dating) = (source.corpus, &source.corpus[ix], source.corpus.dating(ix));
        let find = |id: &Id| ids.get(&corpus.resolve(ix, id).ok()?).copied();
        let elsewhere = |id: &&Id| find(id).is_none();
        let facts = [
            row("Source", &entry.source),
            row("Valid from", dating.valid_from),
            row("Valid until", dating.valid_to),
            row("Recorded", entry.recorded),
            row("Closed", dating.closed),
            row("Review by", entry.review_by),
            row("Subject", entry.subject()),
            row("Owner", &entry.owner),
            row("Channel", &entry.channel),
            row("Tags", &entry.tags),
            row("Aliases", &entry.aliases),
            row("Former ids", &entry.former_ids),
            row("Anchors", &entry.anchors),
            row("Also rests on", entry.depends_on.iter().filter(elsewhere)),
            row("Replaced by", entry.superseded_by.iter().filter(elsewhere)),
            row("File", [&entry.path]),
            row("Faults", entry.faults.iter().map(|fault| &fault.message)),
        ];
        let log = entry.log.iter();
        Self {
            body: markdown::to_html(&(source.body)(ix), find),
            facts: filled(facts),
            ledger: source.tallies.get(&ix).map(ledger_rows),
            log: log
                .map(|l| Logged { date: l.date, act: l.act.name(), by: &l.by, why: &l.why })
                .collect(),
            buried: entry.why_buried(),
            cautions: cautions.iter().map(WordedCaution::of).collect(),
            because,
            card: source.cards.get(&ix),
        }
    }
}

fn ledger_rows(tally: &Tally) -> Vec<Row> {
    let times = |number: u32| count(number as usize, "time");
    let percent = |share: f64, of: &str| format!("{:.0}% {of}", 100.0 * share);
    filled([
        row("Retrieved", [times(tally.retrieved)]),
        row("Followed", tally.follow_rate().map(|share| percent(share, "of judged retrievals"))),
        row("Helpful", tally.helpful_when_followed().map(|share| percent(share, "when followed"))),
        row("Credit", [format!("{:+.2}", tally.credit())]),
        row("Luck", tally.is_lucky_neighbour().then_some("Present at successes, but ignored")),
    ])
}

fn filled(rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    rows.into_iter().filter(|(_, values)| !values.is_empty()).collect()
}

fn row(name: &'static str, values: impl IntoIterator<Item = impl ToString>) -> Row {
    (name, values.into_iter().map(|value| value.to_string()).collect())
}
