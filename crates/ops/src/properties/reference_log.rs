//! The reference model's rules for what a log says about flags.

use serde::Deserialize;

use super::reference::{Reference, Root};

#[derive(Deserialize, Default, Clone, PartialEq)]
#[serde(default)]
pub struct Line {
    date: String,
    act: String,
    text: Option<String>,
    causes: Vec<Root>,
    left: Vec<String>,
    cleared: Vec<String>,
    undoes: Vec<String>,
}

impl Line {
    fn is_burial(&self) -> bool {
        self.act == "supersede" || self.act == "disprove"
    }

    fn is_judgment(&self) -> bool {
        self.is_burial() || self.act == "holds"
    }
}

impl Reference {
    /// The causes that some line left an entry with, and that no judgment of it lists.
    pub fn left_with(&self, id: &str) -> Vec<Root> {
        let names_it = |ids: &[String]| ids.iter().any(|named| named == id);
        let all_lines = || self.files.values().flat_map(|file| &file.log);
        let mut left = Vec::new();
        for (author, file) in &self.files {
            for (place, line) in file.log.iter().enumerate() {
                let is_its_own = author == id && line.act == "amend";
                for root in line.causes.iter().filter(|_| names_it(&line.left)) {
                    let answers = |line: &Line| line.is_judgment() && line.causes.contains(root);
                    let is_open = if root.is_question() {
                        is_its_own && !file.log[place..].iter().any(answers)
                    } else {
                        let is_cascaded =
                            all_lines().any(|line| answers(line) && names_it(&line.cleared));
                        !self.files[id].log.iter().any(answers) && (is_its_own || !is_cascaded)
                    };
                    left.extend(is_open.then(|| root.clone()));
                }
            }
        }
        left
    }

    /// Whether it was reopened, yet has more burials on some day than any line takes back.
    pub fn has_overlooked_burial(&self, id: &str) -> bool {
        let log = &self.files[id].log;
        let is_overlooked = |day: &String| {
            let burials = log.iter().filter(|line| line.is_burial() && line.date == *day).count();
            log.iter()
                .all(|line| line.undoes.iter().filter(|undone| *undone == day).count() < burials)
        };
        log.iter().any(|line| line.act == "reopen")
            && log.iter().any(|line| is_overlooked(&line.date))
    }

    pub fn is_reworded(&self, id: &str) -> bool {
        let log = &self.files[id].log;
        let is_verdict = |line: &Line| line.act == "holds" || line.act == "disprove";
        let Some(last) = log.iter().rposition(is_verdict) else { return false };
        let has_these_words = |line: &Line| line.text == Some(self.fingerprint(id));
        let judges_as_much = |line: &Line| {
            line.act == "holds" && log[last].causes.iter().all(|root| line.causes.contains(root))
        };
        log[last].text.is_some()
            && !log[last..].iter().any(has_these_words)
            && !log.iter().any(|line| judges_as_much(line) && has_these_words(line))
    }
}
