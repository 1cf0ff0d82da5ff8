//! Evidence recall on LoCoMo (Maharana et al., 2024): a store for each conversation, an episode for
//! each turn, and each of its authors' questions searched for as typed.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::mcp_wire::Mcp;
use crate::sandbox::{Sandbox, ids, shared_data};

pub struct Conversation {
    pub store: Sandbox,
    /// Each with the ids of its evidence turns.
    pub questions: Vec<(String, Vec<String>)>,
}

pub fn conversations() -> Vec<Conversation> {
    let file = std::fs::read(shared_data("locomo/conversations.json")).unwrap();
    serde_json::from_slice::<Vec<Value>>(&file).unwrap().iter().map(conversation).collect()
}

fn conversation(sample: &Value) -> Conversation {
    let (store, talk) = (Sandbox::new(""), &sample["conversation"]);
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut id_of = HashMap::new();
    for (part, turns) in
        (1..).map_while(|part| Some((part, talk[format!("session_{part}")].as_array()?)))
    {
        let time = text(&talk[format!("session_{part}_date_time")]);
        let day = time.split(" on ").nth(1).unwrap();
        for turn in turns {
            let id = format!("t{:04}", id_of.len() + 1);
            let (speaker, said, picture) =
                (text(&turn["speaker"]), text(&turn["text"]), text(&turn["blip_caption"]));
            let keys = format!(
                "type: episode\ntitle: {speaker}\nstatus: settled\nsource: LoCoMo\nvalid_from: {day}\nrecorded: {day}"
            );
            store.write(
                &format!("knowledge/{id}.md"),
                format!("---\n{keys}\n---\n{said}\n{picture}\n"),
            );
            id_of.insert(text(&turn["dia_id"]), id);
        }
    }
    let question = |qa: &Value| {
        let labels = qa["evidence"].as_array()?.iter().map(text).collect::<Vec<_>>().join(" ");
        let evidence: Vec<_> =
            labels.split([' ', ';']).filter_map(|label| id_of.get(label).cloned()).collect();
        (qa["category"].as_u64()? <= 4 && !evidence.is_empty())
            .then(|| (text(&qa["question"]), evidence))
    };
    Conversation {
        questions: sample["qa"].as_array().unwrap().iter().filter_map(question).collect(),
        store,
    }
}

impl Conversation {
    /// For each question, the share of its evidence among the first ten hits. They are put to the
    /// server, which loads a model once for them all.
    pub fn recalls(&self) -> Vec<f64> {
        let mut mcp = Mcp::start(&self.store);
        let recall = |(question, evidence): &(String, Vec<String>)| {
            let hits = ids(&mcp.call("search", json!({"query": question, "limit": 10}))["hits"]);
            evidence.iter().filter(|turn| hits.contains(turn)).count() as f64
                / evidence.len() as f64
        };
        self.questions.iter().map(recall).collect()
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
#[ignore = "needs ../shared"]
fn full_text_alone_recalls_most_evidence() {
    let recalls: Vec<_> = conversations().iter().map(Conversation::recalls).collect();
    let (each, all) =
        (recalls.iter().map(|recalls| mean(recalls)).collect::<Vec<_>>(), recalls.concat());
    println!(
        "recall at 10: {:.3} over {} questions; by conversation {each:.3?}",
        mean(&all),
        all.len()
    );
    assert!(mean(&all) >= 0.78);
}
