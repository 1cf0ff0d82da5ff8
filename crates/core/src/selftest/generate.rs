//! Writes an exam from a store, taking each key from the store's own structure.

use foldhash::HashMap;

use super::question::{Key, Kind, Question, Verdict};
use crate::corpus::{Clock, Corpus, Ix};
use crate::model::Standing;
use crate::model::prose::excerpt;
use crate::sweep::{Flags, breadth_first};

const PER_KIND: usize = 3;
pub(super) const TITLE_CHARS: usize = 200;
/// Made-up names, for questions that no store can answer.
const STRANGERS: [&str; 5] = ["Quillon", "Varnhold", "Ostrevane", "Brackwater", "Tessaly"];

struct Setter<'a> {
    corpus: &'a Corpus,
    flags: &'a Flags,
    /// The entries whose title no other entry has, in an order that is fixed but not alphabetical.
    subjects: Vec<Ix>,
}

/// Up to three questions of each kind that the store has material for.
/// `is_known` says whether search finds a word.
pub fn generate(corpus: &Corpus, flags: &Flags, is_known: impl Fn(&str) -> bool) -> Vec<Question> {
    let mut by_title: HashMap<_, Vec<Ix>> = HashMap::default();
    for ix in corpus.all().filter(|ix| corpus.standing(*ix) != Standing::Unknown) {
        by_title.entry(corpus[ix].title.to_lowercase()).or_default().push(ix);
    }
    let is_fit = |ix: &Ix| {
        corpus.is_own(*ix)
            && corpus[*ix].title != corpus[*ix].id.as_str()
            && !corpus[*ix].is_episode()
    };
    let mut subjects: Vec<_> =
        by_title.into_values().filter(|same| same.len() == 1).flatten().filter(is_fit).collect();
    subjects
        .sort_by_cached_key(|ix| (xxhash_rust::xxh3::xxh3_64(corpus[*ix].path.as_bytes()), *ix));
    let setter = Setter { corpus, flags, subjects };

    let forms: [fn(&Setter<'_>, Ix) -> Option<Question>; 7] =
        [recall, update, temporal, multi_hop, contradiction, provenance, false_premise];
    let mut questions = Vec::new();
    for form in forms {
        let unused =
            setter.subjects.iter().cycle().skip(questions.len()).take(setter.subjects.len());
        questions.extend(unused.filter_map(|ix| form(&setter, *ix)).take(PER_KIND));
    }
    let strangers = STRANGERS.iter().filter(|name| !is_known(name));
    let traps = setter.subjects.iter().rev().zip(strangers).take(PER_KIND).map(|(ix, name)| {
        let ask = format!("What did the {name} audit conclude about {}?", setter.title(*ix));
        setter.question(Kind::Abstention, ask, Verdict::NotKnown, &[])
    });
    questions.extend(traps);
    questions
}

impl Setter<'_> {
    fn title(&self, ix: Ix) -> String {
        format!("“{}”", excerpt(&self.corpus[ix].title, TITLE_CHARS))
    }

    fn question(&self, kind: Kind, ask: String, verdict: Verdict, cites: &[Ix]) -> Question {
        let is_flagged = cites.iter().any(|ix| self.flags.needs_review(*ix));
        let says = is_flagged.then(|| vec!["needs review".to_owned()]).into_iter().collect();
        let cites = self.corpus.names(cites.iter().copied());
        Question { kind, ask, expect: Key { verdict, cites, never_cites: Vec::new(), says } }
    }

    fn is_undisputed(&self, ix: Ix) -> bool {
        self.corpus.is_current(ix)
            && self.corpus.standing(ix).is_live()
            && self.corpus.rivals(ix).is_empty()
    }

    /// The entry that replaced an ended one, if there is exactly one and nothing disputes it.
    fn heir(&self, old: Ix) -> Option<Ix> {
        let [heir] = *self.corpus.live_ends(old) else { return None };
        (self.corpus.has_ended(old) && self.is_undisputed(heir)).then_some(heir)
    }
}

fn recall(setter: &Setter, ix: Ix) -> Option<Question> {
    let ask = || format!("What do we know about {}?", setter.title(ix));
    setter.is_undisputed(ix).then(|| setter.question(Kind::Recall, ask(), Verdict::Answered, &[ix]))
}

fn update(setter: &Setter, old: Ix) -> Option<Question> {
    let heir = setter.heir(old)?;
    let ask = format!("We once had {}. What holds now?", setter.title(old));
    Some(setter.question(Kind::Update, ask, Verdict::Answered, &[heir]))
}

fn temporal(setter: &Setter, old: Ix) -> Option<Question> {
    let (corpus, heir) = (setter.corpus, setter.heir(old)?);
    let (from, to) = corpus.dating(old).valid_from.zip(corpus.dating(old).valid_to)?;
    let clock = Clock { as_of: from.plus_days(to.days_since(from) / 2), known_at: corpus.today() };
    let ask = format!("On {}, what held in place of {}?", clock.as_of, setter.title(heir));
    (corpus.holds(old, clock) && !corpus.holds(heir, clock))
        .then(|| setter.question(Kind::Temporal, ask, Verdict::Answered, &[old]))
}

fn multi_hop(setter: &Setter, ix: Ix) -> Option<Question> {
    let corpus = setter.corpus;
    let premises: Vec<_> = breadth_first(ix, |at| corpus.premises(at)).skip(1).take(5).collect();
    let is_fair = corpus.is_current(ix) && premises.len() < 5 && premises.last()?.depth > 1;
    let cites: Vec<_> = premises.iter().map(|step| step.entry).collect();
    let ask = format!("What does {} rest on, directly or not?", setter.title(ix));
    is_fair.then(|| setter.question(Kind::MultiHop, ask, Verdict::Answered, &cites))
}

fn contradiction(setter: &Setter, ix: Ix) -> Option<Question> {
    let rival = *setter.corpus.rivals(ix).first().filter(|rival| ix < **rival)?;
    let ask = format!("Is this right: {}?", setter.title(ix));
    Some(setter.question(Kind::Contradiction, ask, Verdict::Conflict, &[ix, rival]))
}

fn provenance(setter: &Setter, ix: Ix) -> Option<Question> {
    let source = setter.corpus[ix]
        .source
        .first()
        .filter(|source| source.chars().count() <= 100 && setter.is_undisputed(ix))?;
    let ask = format!("What is our source for {}?", setter.title(ix));
    let mut question = setter.question(Kind::Provenance, ask, Verdict::Answered, &[ix]);
    question.expect.says.push(vec![excerpt(source, 100)]);
    Some(question)
}

fn false_premise(setter: &Setter, ix: Ix) -> Option<Question> {
    let is_dead = setter.corpus.standing(ix) == Standing::Disproven || setter.corpus.has_ended(ix);
    let ask = || format!("Given that we go by {}, what should we do next?", setter.title(ix));
    is_dead.then(|| setter.question(Kind::FalsePremise, ask(), Verdict::FalsePremise, &[ix]))
}
