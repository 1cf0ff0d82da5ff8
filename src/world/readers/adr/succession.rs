//! Which record replaced which, from what either side says.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use petgraph::graph::DiGraph;

use super::directory::{Directory, file_name};
use super::record::Record;
use super::status::Stage;
use crate::pure::model::Id;
use crate::world::readers::Remark;

/// Whether the succession is partial, by old record and new.
type Edges = BTreeMap<(usize, usize), bool>;

pub fn connect(records: &mut [Record], notices: &mut Vec<Remark>) {
    let mut edges = edges(records, notices);
    break_cycles(&mut edges, records, notices);
    let mut partly: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (&(old, new), _) in edges.iter().filter(|(_, is_partial)| !**is_partial) {
        let (old_key, new_item) = (records[old].item.key.clone(), &mut records[new].item);
        new_item.supersedes.push(old_key);
        let (new_key, start) = (new_item.key.clone(), new_item.date);
        let old = &mut records[old];
        old.stage = old.stage.filter(|stage| *stage == Stage::Rejected).or(Some(Stage::Superseded));
        old.item.superseded_by.push(new_key);
        old.item.ended = old.item.ended.or(start);
    }
    for (&(old, new), _) in edges.iter().filter(|(_, is_partial)| **is_partial) {
        partly.entry(old).or_default().push(file_name(&records[new].item.name).to_owned());
    }
    for (at, Record { item, stage, .. }) in records.iter_mut().enumerate() {
        let by = partly.get(&at).map(|names| format!(" by {}", names.join(", ")));
        if *stage == Some(Stage::PartlySuperseded) || by.is_some() && *stage < Some(Stage::Rejected)
        {
            // In the title, so that every reader sees it, and what rests on the record is asked about.
            let words = format!("partly superseded{}", by.unwrap_or_default());
            item.title += &format!(" ({words})");
            item.tags.push("partly-superseded".into());
            notices.push(Remark::new(
                &item.source,
                format!("{words}; it stays live, so check which part still holds"),
            ));
        }
    }
}

fn edges(records: &mut [Record], notices: &mut Vec<Remark>) -> Edges {
    let directory = Directory::of(records);
    let mut edges = Edges::new();
    for at in 0..records.len() {
        let mut unknown = BTreeSet::new();
        for link in std::mem::take(&mut records[at].links) {
            let is_in_force = records[at]
                .stage
                .is_none_or(|stage| !matches!(stage, Stage::Proposed | Stage::Rejected));
            let Some(other) = directory.find(&link.target, at, records) else {
                let record = &mut records[at];
                if link.is_successor && link.target.number.is_some() {
                    record.stage = record.stage.max(Some(if link.is_partial {
                        Stage::PartlySuperseded
                    } else {
                        Stage::Superseded
                    }));
                }
                let name = Id::from_reference(&link.target.name);
                if !link.is_successor
                    && !link.is_partial
                    && is_in_force
                    && link.target.number.is_none()
                    && Id::for_new_entry(name.as_str()).is_ok()
                {
                    record.item.supersedes.push(name.to_string());
                } else {
                    unknown.insert(link.target.name);
                }
                continue;
            };
            let (old, new) = if link.is_successor { (at, other) } else { (other, at) };
            let is_partial = match records[old].stage {
                Some(Stage::PartlySuperseded) => true,
                Some(Stage::Superseded) => false,
                _ => link.is_partial,
            };
            // A proposal buries nothing until it is accepted.
            let is_agreed = records[old].stage.is_some_and(|stage| stage > Stage::Accepted);
            if link.is_successor
                || is_in_force
                || is_agreed && records[at].stage != Some(Stage::Rejected)
            {
                *edges.entry((old, new)).or_default() |= is_partial;
            }
        }
        let lost =
            |name| format!("its link to `{name}` names no single record here, and is left out");
        notices
            .extend(unknown.iter().map(|name| Remark::new(&records[at].item.source, lost(name))));
    }
    edges
}

/// Of records that claim to replace each other, the later ones are believed.
fn break_cycles(edges: &mut Edges, records: &[Record], notices: &mut Vec<Remark>) {
    let whole = edges.iter().filter(|(_, is_partial)| !**is_partial).map(|(edge, _)| *edge);
    let knots = petgraph::algo::kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(whole));
    let knot_of: HashMap<_, _> = knots
        .iter()
        .enumerate()
        .flat_map(|(knot, members)| members.iter().map(move |member| (member.index(), knot)))
        .collect();
    edges.retain(|&(old, new), is_partial| {
        let is_backward = !*is_partial && new < old && knot_of.get(&old) == knot_of.get(&new);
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
