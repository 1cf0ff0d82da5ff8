//! Gives each record's item its status, its successors, its premises and its other links.

use std::collections::BTreeSet;

use foldhash::HashMap;
use strata_core::corpus::{Corpus, Ix};
use strata_core::model::{Id, Status};

use super::record::Record;
use crate::readers::Remark;

pub fn connect(corpus: &Corpus, records: &mut [Record], notices: &mut Vec<Remark>) {
    let (of_succession, of_premises) =
        (Cycles::of(corpus.supersession_cycles()), Cycles::of(corpus.cycles()));
    let key_of = |records: &[Record], ix: Ix| records[ix.index()].item.key.clone();
    for ix in corpus.all() {
        let mut successors = corpus.successors(ix).to_vec();
        let named = successors.len();
        successors.retain(|new| !of_succession.leads_back(ix, *new));
        if successors.len() < named {
            let message =
                "it and an earlier record each replace the other; the later record is believed";
            notices.push(Remark::new(&records[ix.index()].item.source, message));
        }
        let status = if successors.is_empty() && named > 0 {
            corpus[ix].status
        } else {
            corpus.dating(ix).status
        };
        records[ix.index()].item.status = status.unwrap_or(Status::Assumed);
        for new in successors {
            let Ok([old, new]) = records.get_disjoint_mut([ix.index(), new.index()]) else {
                continue;
            };
            new.item.supersedes.push(old.item.key.clone());
            old.item.superseded_by.push(new.item.key.clone());
            old.item.ended = old.item.ended.or(new.item.date);
            old.item.seen_ended = old.item.seen_ended.or(new.item.first_seen);
        }
        follow_links_out_of_folder(corpus, ix, &mut records[ix.index()], notices);

        // A record does not rest on one that it replaces, or that replaces it.
        let is_other = |other: &Ix| {
            *other != ix && !corpus.replaces(ix, *other) && !corpus.replaces(*other, ix)
        };
        let premises = corpus
            .premises(ix)
            .filter(|premise| is_other(premise) && !of_premises.leads_back(*premise, ix));
        let premises: BTreeSet<Ix> = premises.collect();
        // A link to a later record is most often a note of what came of this one.
        let linked =
            records[ix.index()].links.iter().filter_map(|link| corpus.resolve(ix, link).ok());
        let mentions: BTreeSet<Ix> = linked
            .filter(|other| *other < ix && is_other(other) && !premises.contains(other))
            .collect();
        records[ix.index()].item.premises =
            premises.into_iter().map(|it| key_of(records, it)).collect();
        records[ix.index()].item.mentions =
            mentions.into_iter().map(|it| key_of(records, it)).collect();
    }
}

/// What a record supersedes may be an entry of the store. Any other link that leads nowhere is reported.
fn follow_links_out_of_folder(
    corpus: &Corpus,
    ix: Ix,
    record: &mut Record,
    notices: &mut Vec<Remark>,
) {
    let entry = &corpus[ix];
    for id in entry.supersedes.iter().chain(&entry.superseded_by) {
        let is_ambiguous = !corpus.equally_meant(ix, id).is_empty();
        if corpus.resolve(ix, id).is_ok() && !is_ambiguous {
            continue;
        }
        let could_be_id = !is_ambiguous
            && strata_core::model::Numbering::of(id.as_str()).is_none()
            && Id::for_new_entry(id.as_str()).is_ok();
        if could_be_id && entry.supersedes.contains(id) && entry.has_been_in_force() {
            record.item.supersedes.push(id.to_string());
        } else {
            let message =
                format!("its link to `{id}` names no single record here, and is left out");
            notices.push(Remark::new(&record.item.source, message));
        }
    }
}

/// For each record that is in a cycle, a number that the others in it share.
struct Cycles(HashMap<Ix, usize>);

impl Cycles {
    fn of(cycles: Vec<Vec<Ix>>) -> Self {
        Self(
            cycles
                .into_iter()
                .enumerate()
                .flat_map(|(nth, cycle)| cycle.into_iter().map(move |ix| (ix, nth)))
                .collect(),
        )
    }

    /// Whether two records are in one cycle, and the one that should be the `newer` comes first.
    fn leads_back(&self, older: Ix, newer: Ix) -> bool {
        newer <= older && self.0.get(&older).is_some_and(|cycle| self.0.get(&newer) == Some(cycle))
    }
}
