//! How many of the edges that authors declared `suggest` finds once they are hidden.
//! docs/measurements.md gives the method. The corpora are read from `../shared/data/edges`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::generate::Store;

/// One entry in so many has its premises hidden, or is filed.
const EVERY: usize = 4;

type Pair = (String, String);

#[derive(Deserialize)]
struct Corpus {
    entries: Vec<Entry>,
    /// An entry, then its premise.
    depends_on: BTreeSet<Pair>,
    /// The new entry, then the old.
    supersedes: BTreeSet<Pair>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    title: String,
    created: String,
    body: String,
}

/// What `add` offered unasked.
#[derive(Default)]
struct Unasked {
    entries: usize,
    entries_with_any: usize,
    offered: usize,
    declared: usize,
}

pub fn run() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/edges");
    let Ok(listing) = std::fs::read_dir(&folder) else {
        println!("skipped: there is no {}", folder.display());
        return;
    };
    let mut files: Vec<PathBuf> = listing.map(|file| file.unwrap().path()).collect();
    files.sort();
    let (mut offered, mut declared) = (0, 0);
    for file in files {
        let unpacked = Command::new("xz").arg("-dc").arg(&file).output().expect("xz is installed");
        let corpus: Corpus = serde_json::from_slice(&unpacked.stdout).unwrap();
        println!("{}", file.file_name().unwrap().display());

        let hidden = corpus.hidden_pairs();
        let warm = corpus.store(&(&corpus.depends_on - &hidden));
        println!("  recall at 5          {}", share(found_in_five(&warm, &hidden), hidden.len()));
        let cold = corpus.store(&BTreeSet::new());
        println!("  the same, cold       {}", share(found_in_five(&cold, &hidden), hidden.len()));
        println!("  the most possible    {}", share(room_in_five(&hidden), hidden.len()));
        if !corpus.supersedes.is_empty() {
            let listed = ask(&cold, &["suggest", "--limit", "100"]);
            let found = &pairs(&listed["replacements"], "new", "old") & &corpus.supersedes;
            println!("  replacements in 100  {}", share(found.len(), corpus.supersedes.len()));
        }
        let unasked = corpus.file_in_order();
        println!("  unasked and declared {}", share(unasked.declared, unasked.offered));
        println!("  entries that get any {}", share(unasked.entries_with_any, unasked.entries));
        (offered, declared) = (offered + unasked.offered, declared + unasked.declared);
    }
    println!("all corpora\n  unasked and declared {}", share(declared, offered));
}

impl Corpus {
    fn hidden_pairs(&self) -> BTreeSet<Pair> {
        let with_premises: BTreeSet<_> = self.depends_on.iter().map(|(id, _)| id).collect();
        let hidden: BTreeSet<_> = with_premises.into_iter().step_by(EVERY).collect();
        self.depends_on.iter().filter(|(id, _)| hidden.contains(id)).cloned().collect()
    }

    fn store(&self, edges: &BTreeSet<Pair>) -> Store {
        let store = Store::empty();
        for entry in &self.entries {
            entry.write(&store, edges);
        }
        store
    }

    /// Builds the store in order of date, and asks `add` about some entries before they are written.
    fn file_in_order(&self) -> Unasked {
        let mut entries: Vec<_> = self.entries.iter().collect();
        // Among entries of one day, those that rest on nothing come first.
        entries.sort_by_cached_key(|entry| {
            (&entry.created, !entry.premises(&self.depends_on).is_empty(), &entry.id)
        });
        let (store, mut unasked) = (Store::empty(), Unasked::default());
        for (number, entry) in entries.into_iter().enumerate() {
            if number % EVERY == 0 {
                store.write("body.txt", &entry.body);
                let Entry { id, title, created, .. } = entry;
                let mut add =
                    vec!["add", "--dry-run", "--source", "Bench", "--body-file", "body.txt"];
                add.extend(["--id", id, "--valid-from", created, "--", "decision", title]);
                let added = ask(&store, &add);
                let offered = added["suggested_premises"].as_array().unwrap();
                let premises = entry.premises(&self.depends_on);
                let is_declared =
                    |offer: &&Value| premises.contains(&offer["id"].as_str().unwrap());
                unasked.entries += 1;
                unasked.entries_with_any += usize::from(!offered.is_empty());
                unasked.offered += offered.len();
                unasked.declared += offered.iter().filter(is_declared).count();
            }
            entry.write(&store, &self.depends_on);
        }
        unasked
    }
}

impl Entry {
    fn premises<'e>(&self, edges: &'e BTreeSet<Pair>) -> Vec<&'e str> {
        let own = edges.iter().filter(|(id, _)| *id == self.id);
        own.map(|(_, premise)| premise.as_str()).collect()
    }

    fn write(&self, store: &Store, edges: &BTreeSet<Pair>) {
        let Self { id, title, created, body } = self;
        let (title, premises) = (json!(title), json!(self.premises(edges)));
        let text = format!(
            "---\ntype: decision\ntitle: {title}\nstatus: settled\nsource: Bench\n\
             valid_from: {created}\nrecorded: {created}\ndepends_on: {premises}\n---\n{body}\n"
        );
        store.write(&format!("knowledge/{id}.md"), &text);
    }
}

fn found_in_five(store: &Store, hidden: &BTreeSet<Pair>) -> usize {
    let mut found = 0;
    for id in hidden.iter().map(|(id, _)| id).collect::<BTreeSet<_>>() {
        let listed = ask(store, &["suggest", id, "--limit", "5"]);
        found += pairs(&listed["premises"], "id", "premise").intersection(hidden).count();
    }
    found
}

/// An entry with more than five premises cannot have them all among five suggestions.
fn room_in_five(hidden: &BTreeSet<Pair>) -> usize {
    let hidden: Vec<_> = hidden.iter().collect();
    hidden.chunk_by(|a, b| a.0 == b.0).map(|of_one| of_one.len().min(5)).sum()
}

fn ask(store: &Store, arguments: &[&str]) -> Value {
    let output = store.strata(&[&["--format", "json"], arguments].concat()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn pairs(list: &Value, first: &str, second: &str) -> BTreeSet<Pair> {
    let id = |item: &Value, key: &str| item[key].as_str().unwrap().to_owned();
    list.as_array().unwrap().iter().map(|item| (id(item, first), id(item, second))).collect()
}

fn share(part: usize, whole: usize) -> String {
    match whole {
        0 => "none".into(),
        _ => format!("{:.3}  ({part} of {whole})", part as f64 / whole as f64),
    }
}
