//! The English that the built-in answerer knows. None of it is about any one store.

/// What a phrase says about the kind of answer that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    /// What the store believed on a day, rather than what was true.
    Belief,
    Now,
    Former,
    /// `Former`, in a question about the past.
    Before,
    Original,
    Successor,
    Change,
    Adoption,
    Trial,
    Negation,
    Why,
    /// The rest of the question is taken for granted.
    Presumption,
    Source,
    Conflict,
    /// "A rests on B".
    RestsOn,
    /// "B led to A".
    LeadsTo,
    Grounds,
    Impact,
    Doubt,
}

/// Phrases are compared by their stems. A word in capitals counts in that form alone.
#[rustfmt::skip]
pub const CUES: [(Cue, &str); 19] = [
    (Cue::Belief,
        "believe, belief, think, KNEW, did we know, KNOWN at, KNOWN on, aware, on record, \
         UNDERSTOOD"),
    (Cue::Now,
        "now, nowadays, current, today, these days, at the moment, at present, latest, newest, \
         new"),
    (Cue::Former,
        "previous, former, predecessor, old, earlier, in the past, before the current, precede"),
    (Cue::Before, "before, prior, until, use to"),
    (Cue::Original, "original, initial, first, at launch, at the start"),
    (Cue::Successor,
        "what replace, which replace, replace by, replace with, successor, take over, instead, \
         what supersede"),
    (Cue::Change,
        "change, replace, supersede, switch, migrate, move, leave, stop, drop, retire, abandon, \
         GONE, no longer, end, history, raise, lower, increase, reduce, upgrade, ditch, give \
         up, happen to, become, how long did, how long was"),
    (Cue::Adoption,
        "switch to, switch back, move to, migrate to, adopt, choose, pick, decide to, settle \
         on, roll out, introduce"),
    (Cue::Trial,
        "try, attempt, look into, consider, dead end, rule out, reject, fail, happen, wrong, \
         disprove, disproven, know about, tell me about, experiment, outcome, result, status, \
         turn out, good idea, bad idea, problem, worth, avoid"),
    (Cue::Negation, "not, no, never, cannot, against, ban, forbid, forbidden, prohibit"),
    (Cue::Why, "why, reason, rationale, how come, motivate, justify"),
    (Cue::Presumption,
        "why, since, GIVEN, because, now that, seeing that, still, when did, remind me"),
    (Cue::Source,
        "source, evidence, how do we know, how did we know, how do you know, come from, TOLD, \
         SAID, SAYS, according, document, find out, learn, discover, cite, provenance, origin, \
         record, who decide, back up the claim"),
    (Cue::Conflict,
        "agree, disagree, conflict, contradict, contradiction, consistent, inconsistent"),
    (Cue::RestsOn,
        "rest on, depend, rely, base on, build on, build upon, predicate on, hinge on, stem \
         from, follow from, derive from, result from, come out of, learn from, cause by, trace \
         back"),
    (Cue::LeadsTo, "lead to, behind, underlie, underpin, result in, prompt, give rise, cause"),
    (Cue::Grounds, "premise, basis, root, ultimately, underlying, upstream, foundation, assume"),
    (Cue::Impact,
        "affect, impact, revisit, reconsider, rethink, invalidate, downstream, consequence, at \
         risk, would break, breaks if, undermine, knock on, fallout"),
    (Cue::Doubt,
        "FLAGGED, its flag, the flag, need review, need a review, need to be review, for \
         review, under review, be review, another look, second look, recheck, re check, re \
         examine, doubt, suspect, into question, trust, trustworthy, reliable, still valid, \
         still hold, still true, still safe, still sound, still stand, out of date"),
];

/// Words with no content, beyond search's stop words.
pub const FILLERS: &str = "
across ago along already although among anybody anyone anywhere around away back even everything ll
may one ones onto per re since somebody someone still though throughout ve via whenever within
without";

/// Verbs that only hold a question together.
pub const LIGHT_VERBS: &str = "go make need run take use";

/// Words that a question may use and a good answer may well leave out.
pub const VAGUE: &str = "
able accept according actual add agreed allow amount answer apply approach area arrange ask
available bad begin best big bring calculate call cap carry case certain chain check choice claim
come compare compute configure consider contain correct count cover create day deadline deal decide
default define deliver describe detail determine different direct due duration early effect employ
enforce ensure entry establish exact exist expect explain fact far fast figure find fine follow
force frequency frequent full general generate give going good great guidance half handle help high
hold host hour idea implement include info information involve item keep know knowledge large last
late lay least length less level lie limit list little live locate long look lot low main maintain
manage matter max maximum mean meaning measure memory mention method mid min minimum minute moment
month name necessary next normal note number obtain occur offer official often operate option
organise part pay people percentage perform period permit place plan point policy possible power
practice prefer present process produce proper proportion provide put question quick reach real
receive recommend regard remember require responsible right rule safe say schedule second see seem
select send serve set setting setup share short show side single sit size small soon specify speed
standard start state stay step store strategy stuff support suppose sure talk target team term
threshold time topic total treat true turn type typical understand usual value wait want way week
well work write year";

/// Kinds of thing. An entry names the thing, and seldom says which kind it is.
pub const CATEGORIES: &str = "
algorithm app application bank brand broker browser carrier channel city client cloud cluster
command company country database db device editor engine environment file firm format framework
gateway language library machine manager model network os package partner person platform processor
product program protocol provider queue region room runtime server service site software standard
supplier system technology tool vendor version";

/// In groups, parted by commas.
pub const SYNONYMS: &str = "
buy purchase order, buyer customer client user shopper, provider vendor supplier processor, payment
transaction charge, cost price fee, close shut, keep retain retention store delete purge expire,
store save archive hold persist, database db, delete remove erase purge, own owner maintain
responsible manage, deploy deployment release ship publish, ship deliver delivery dispatch postage,
fail failure error crash, outage incident downtime, limit cap maximum max quota ceiling exceed,
minimum min oldest least, start begin launch, backup snapshot, config configuration setting, auth
authentication login signin, doc documentation manual, repo repository, prod production, app
application, fix repair resolve, slow latency lag delay stale, big large size, procedure runbook
playbook checklist, staff employee worker, approve approval signoff, password credential secret,
phone mobile, mail email, car vehicle, picture image photo, meeting standup, deadline cutoff, weigh
weight heavy, busy load peak, defence defense safeguard mitigation, return refund";

pub const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

pub const NEGATIONS: &str = "cannot never not";
pub const PRESENT: &str = "am are can could do does is may must shall should will would";
pub const PAST: &str = "did had has have was were";
pub const IRREGULAR_PAST: &str =
    "became brought came chose held knew led left made ran said thought told took went wrote";
pub const QUESTION_WORDS: &str = "how what when where which who whom whose why";

pub fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
