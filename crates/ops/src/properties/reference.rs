//! The rules of the format, written as slowly and plainly as they can be, on another YAML parser.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::reference_log::Line;

#[derive(Deserialize, Default, Clone, PartialEq)]
#[serde(default)]
pub struct File {
    title: String,
    status: String,
    valid_from: Option<String>,
    valid_to: Option<String>,
    recorded: Option<String>,
    closed: Option<String>,
    review_by: Option<String>,
    depends_on: Vec<String>,
    supersedes: Vec<String>,
    superseded_by: Vec<String>,
    pins: BTreeMap<String, String>,
    pub needs_review: bool,
    pub log: Vec<Line>,
    #[serde(skip)]
    body: String,
}

/// The event that set a flag off.
#[derive(Deserialize, Default, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default)]
pub struct Root {
    cause: String,
    pub premise: String,
    since: Option<String>,
}

impl Root {
    pub fn is_question(&self) -> bool {
        matches!(&*self.cause, "edited" | "reworded" | "code" | "overdue")
    }
}

/// Dates are ISO text, which sorts as they do.
pub struct Reference {
    pub files: BTreeMap<String, File>,
    today: String,
}

/// A cause's name, and its premise or nothing.
pub type Causes = BTreeSet<(String, String)>;

impl Reference {
    /// `text_of` gives the text of an entry's file, with any pending judgments in it.
    pub fn read(store: &Path, today: String, text_of: impl Fn(&Path) -> Option<String>) -> Self {
        let read = |found: ignore::DirEntry| {
            let text = text_of(found.path())?;
            let (front, body) = text.strip_prefix("---\n")?.split_once("\n---\n")?;
            let file = File { body: body.into(), ..serde_yaml::from_str(front).unwrap() };
            Some((found.path().file_stem()?.to_str()?.to_owned(), file))
        };
        let walk = ignore::WalkBuilder::new(store).standard_filters(false).build();
        Self { files: walk.flatten().filter_map(read).collect(), today }
    }

    fn successors(&self, id: &str) -> Vec<&File> {
        let is_one = |(name, file): &(&String, &File)| {
            file.supersedes.iter().any(|old| old == id)
                || self.files[id].superseded_by.contains(name)
        };
        self.files.iter().filter(is_one).map(|(_, file)| file).collect()
    }

    fn status(&self, id: &str) -> &str {
        let file = &self.files[id];
        let has_successor = !self.successors(id).is_empty() || !file.superseded_by.is_empty();
        if file.status != "disproven" && has_successor { "superseded" } else { &file.status }
    }

    fn valid_to(&self, id: &str) -> Option<String> {
        self.files[id].valid_to.clone().or(self
            .successors(id)
            .iter()
            .filter_map(|new| new.valid_from.clone())
            .min())
    }

    fn standing(&self, id: &str) -> &str {
        let is_over = self.valid_to(id).is_some_and(|end| end <= self.today);
        if matches!(self.status(id), "settled" | "assumed") && is_over {
            "expired"
        } else {
            self.status(id)
        }
    }

    pub fn has_ended(&self, id: &str) -> bool {
        self.standing(id) == "expired"
            || self.standing(id) == "superseded"
                && self.valid_to(id).is_none_or(|end| end <= self.today)
    }

    pub fn is_buried(&self, id: &str) -> bool {
        matches!(self.status(id), "superseded" | "disproven")
    }

    /// Those that have a file.
    pub fn premises(&self, id: &str) -> impl Iterator<Item = &String> {
        self.files[id].depends_on.iter().filter(|premise| self.files.contains_key(*premise))
    }

    /// The deaths of its premises that an entry is flagged for.
    pub fn unjudged_deaths(&self, id: &str) -> BTreeSet<Root> {
        let mut deaths = BTreeSet::new();
        for (cause, premise) in self.causes(id, &BTreeSet::new()).0 {
            let since = match &*cause {
                "expired" => self.valid_to(&premise),
                "superseded" | "disproven" => self.closed(&premise),
                _ => continue,
            };
            deaths.insert(Root { cause, premise, since });
        }
        deaths
    }

    /// The premises that an entry has pinned as the dead ones that they are.
    pub fn judged_dead_premises(&self, id: &str) -> Vec<String> {
        let is_one = |premise: &&String| {
            let pin = self.files[id].pins.get(*premise);
            self.is_buried(premise)
                && pin.is_some_and(|pin| pin.starts_with(self.standing(premise)))
                && !self.files[id].supersedes.contains(premise)
        };
        self.premises(id).filter(is_one).cloned().collect()
    }

    fn closed(&self, id: &str) -> Option<String> {
        let inherited = self.successors(id).iter().filter_map(|new| new.recorded.clone()).min();
        self.files[id].closed.clone().or(inherited.filter(|_| self.status(id) == "superseded"))
    }

    pub fn fingerprint(&self, id: &str) -> String {
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let claim = format!("{}\n{}", words(&self.files[id].title), words(&self.files[id].body));
        blake3::hash(claim.as_bytes()).to_hex()[..12].into()
    }

    fn causes(&self, id: &str, in_doubt: &BTreeSet<String>) -> (Causes, Causes) {
        let (file, mut doubts, mut questions) = (&self.files[id], Causes::new(), Causes::new());
        if self.has_ended(id) {
            return (doubts, questions);
        }
        for premise in &file.depends_on {
            let (pin, cause) =
                (file.pins.get(premise).and_then(|pin| pin.split_once('@')), |name: &str| {
                    (name.into(), premise.clone())
                });
            if !self.files.contains_key(premise) {
                doubts.extend(pin.map(|_| cause("missing")));
                continue;
            }
            let standing = self.standing(premise);
            let is_live = |standing| matches!(standing, "settled" | "assumed");
            let replaced_it = file.supersedes.contains(premise)
                || self.files[premise].superseded_by.iter().any(|new| new == id);
            if !(is_live(standing)
                || pin.is_some_and(|(then, _)| then == standing)
                || standing == "superseded" && replaced_it)
            {
                doubts.insert(cause(standing));
            }
            doubts.extend(in_doubt.contains(premise).then(|| cause("upstream")));
            let has_changed = |(then, said)| {
                said != self.fingerprint(premise)
                    || !is_live(then) && is_live(standing)
                    || (then, standing) == ("settled", "assumed")
            };
            questions.extend(pin.is_some_and(has_changed).then(|| cause("edited")));
        }
        if self.has_overlooked_burial(id) && !self.is_buried(id) {
            doubts.insert(("revived".into(), String::new()));
        }
        if self.is_reworded(id) {
            questions.insert(("reworded".into(), String::new()));
        }
        let (left_questions, left_doubts): (Vec<_>, Vec<_>) =
            self.left_with(id).into_iter().partition(Root::is_question);
        questions.extend(left_questions.into_iter().map(|root| (root.cause, root.premise)));
        if doubts.is_empty() && (file.needs_review || !left_doubts.is_empty()) {
            doubts.insert(("stamped".into(), String::new()));
        }
        questions.extend(
            file.review_by
                .as_ref()
                .filter(|day| **day <= self.today)
                .map(|_| ("overdue".into(), String::new())),
        );
        (doubts, questions)
    }

    pub fn in_doubt(&self) -> BTreeSet<String> {
        let mut known = BTreeSet::new();
        loop {
            let has_doubt =
                |id: &&String| known.contains(*id) || !self.causes(id, &known).0.is_empty();
            let wider: BTreeSet<_> = self.files.keys().filter(has_doubt).cloned().collect();
            if wider == known {
                return known;
            }
            known = wider;
        }
    }

    pub fn flags(&self) -> BTreeMap<String, Causes> {
        let in_doubt = self.in_doubt();
        let all = self.files.keys().map(|id| (id.clone(), self.causes(id, &in_doubt)));
        all.map(|(id, (doubts, questions))| (id, &doubts | &questions))
            .filter(|(_, causes)| !causes.is_empty())
            .collect()
    }

    /// For entries with no log.
    pub fn holds(&self, id: &str, as_of: &str, known_at: &str) -> bool {
        let (file, by) = (&self.files[id], |date: &Option<String>, day: &str| {
            date.as_deref().is_some_and(|date| date <= day)
        });
        let closed = self.closed(id);
        let is_burial_known = closed.is_none() || by(&closed, known_at);
        let is_known_over = match self.status(id) {
            "disproven" => is_burial_known,
            "superseded" => {
                is_burial_known && self.valid_to(id).or(closed).is_none_or(|end| *end <= *as_of)
            }
            _ => by(&file.valid_to, as_of),
        };
        by(&file.recorded, known_at) && by(&file.valid_from, as_of) && !is_known_over
    }
}
