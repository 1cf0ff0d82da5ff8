//! Which record replaced which, from what either side says.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use petgraph::graph::DiGraph;
use strata_core::model::Id;

use super::directory::{Directory, file_name};
use super::links::Link;
use super::record::Record;
use super::status::Stage;
use crate::readers::Remark;

/// For each old record and its successor, whether only a part of the old one is replaced.
pub type Successions = BTreeMap<(usize, usize), bool>;

pub fn connect(
    records: &mut [Record],
    directory: &Directory,
    notices: &mut Vec<Remark>,
) -> Successions {
    let mut successions = Successions::new();
    for at in 0..records.len() {
        follow_links(at, records, directory, &mut successions, notices);
    }
    break_cycles(&mut successions, records, notices);

    let mut partial_successors = vec![Vec::new(); records.len()];
    for (&(old, new), &is_partial) in &successions {
        if is_partial {
            partial_successors[old].push(file_name(&records[new].item.name).to_owned());
        } else {
            supersede(records, old, new);
        }
    }
    for (record, successors) in records.iter_mut().zip(partial_successors) {
        let is_live = record.stage < Some(Stage::Rejected);
        if record.stage == Some(Stage::PartlySuperseded) || is_live && !successors.is_empty() {
            mark_partly_superseded(record, &successors, notices);
        }
    }
    successions
}

fn follow_links(
    at: usize,
    records: &mut [Record],
    directory: &Directory,
    successions: &mut Successions,
    notices: &mut Vec<Remark>,
) {
    let mut unknown_names = BTreeSet::new();
    for link in std::mem::take(&mut records[at].links) {
        let Some(other) = directory.find(&link.target, at, records) else {
            unknown_names.extend(follow_link_out_of_folder(&mut records[at], link));
            continue;
        };
        let (old, new) = if link.is_successor { (at, other) } else { (other, at) };
        // What the old record says of itself counts for more than the wording of the link.
        let is_partial = match records[old].stage {
            Some(Stage::PartlySuperseded) => true,
            Some(Stage::Superseded) => false,
            _ => link.is_partial,
        };
        // A proposal replaces nothing until it is accepted, unless the old record says that it is over.
        let old_agrees = records[old].stage > Some(Stage::Accepted);
        let is_rejected = records[at].stage == Some(Stage::Rejected);
        if link.is_successor || is_in_force(&records[at]) || old_agrees && !is_rejected {
            *successions.entry((old, new)).or_default() |= is_partial;
        }
    }
    for name in unknown_names {
        let message = format!("its link to `{name}` names no single record here, and is left out");
        notices.push(Remark::new(&records[at].item.source, message));
    }
}

/// Takes what can be taken from a link to no record in the folder. Returns its name if it has to be reported.
fn follow_link_out_of_folder(record: &mut Record, link: Link) -> Option<String> {
    if link.is_successor {
        if link.target.number.is_some() {
            let stage = if link.is_partial { Stage::PartlySuperseded } else { Stage::Superseded };
            record.stage = record.stage.max(Some(stage));
        }
        return Some(link.target.name);
    }
    // It may be the id of an entry in the store.
    let id = Id::from_reference(&link.target.name);
    let could_be_id = link.target.number.is_none() && Id::for_new_entry(id.as_str()).is_ok();
    if could_be_id && !link.is_partial && is_in_force(record) {
        record.item.supersedes.push(id.to_string());
        return None;
    }
    Some(link.target.name)
}

fn is_in_force(record: &Record) -> bool {
    !matches!(record.stage, Some(Stage::Proposed | Stage::Rejected))
}

fn supersede(records: &mut [Record], old: usize, new: usize) {
    let [old, new] = records.get_disjoint_mut([old, new]).expect("no record links to itself");
    if old.stage != Some(Stage::Rejected) {
        old.stage = Some(Stage::Superseded);
    }
    new.item.supersedes.push(old.item.key.clone());
    old.item.superseded_by.push(new.item.key.clone());
    old.item.ended = old.item.ended.or(new.item.date);
    old.item.seen_ended = old.item.seen_ended.or(new.item.first_seen);
}

/// The words go in the title, so that every reader sees them and what rests on the record is flagged.
fn mark_partly_superseded(record: &mut Record, successors: &[String], notices: &mut Vec<Remark>) {
    let mut words = "partly superseded".to_owned();
    if !successors.is_empty() {
        words += &format!(" by {}", successors.join(", "));
    }
    record.item.title += &format!(" ({words})");
    record.item.tags.push("partly-superseded".into());
    let message = format!("{words}; it stays live, so check which part still holds");
    notices.push(Remark::new(&record.item.source, message));
}

/// Of records that claim to replace each other, the later ones are believed.
fn break_cycles(successions: &mut Successions, records: &[Record], notices: &mut Vec<Remark>) {
    let whole = successions.iter().filter(|(_, is_partial)| !**is_partial);
    let cycles = Cycles::of(whole.map(|(edge, _)| *edge));
    successions.retain(|&(old, new), is_partial| {
        let is_backward = !*is_partial && new < old && cycles.join(old, new);
        if is_backward {
            let message = format!(
                "it and {} each replace the other; the later record is believed",
                records[new].item.name
            );
            notices.push(Remark::new(&records[old].item.source, message));
        }
        !is_backward
    });
}

/// Tells which records can reach each other along some edges.
pub struct Cycles {
    component_of: HashMap<usize, usize>,
}

impl Cycles {
    pub fn of(edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let graph = DiGraph::<(), (), usize>::from_edges(edges);
        let mut component_of = HashMap::default();
        for (component, members) in petgraph::algo::kosaraju_scc(&graph).iter().enumerate() {
            component_of.extend(members.iter().map(|member| (member.index(), component)));
        }
        Self { component_of }
    }

    pub fn join(&self, one: usize, other: usize) -> bool {
        self.component_of.get(&one) == self.component_of.get(&other)
    }
}
