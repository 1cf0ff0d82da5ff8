//! The entries that clearly bear on a prompt, which for most prompts is none.
//!
//! A search is asked for, so it gives its best. This speaks unasked, so it wants evidence: words
//! that say what the prompt is about, that few entries have, and that stand in the entry's title.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::index::{Index, Occurrence};
use super::neighbours::keep_best;
use super::query::Query;
use super::{bump, english, words};
use crate::corpus::{Corpus, Ix};
use crate::text::is_one_of;

/// The evidence that an entry needs. One telling word in its title gives about 1.
const ENOUGH: f32 = 1.3;
/// In a store larger than this, some entry is likelier to share words with a prompt by accident.
const SMALL_STORE: f32 = 50.0;
const MORE_FOR_EACH_DOUBLING: f32 = 0.12;
/// Splitting a title into words is the slow step, so it is done only for the likeliest entries.
const MAX_TITLES_READ: usize = 64;
/// An entry that has less than this share of the best one's evidence only came along with it.
const NEAR_THE_BEST: f32 = 0.7;
/// What a word of `EVERYDAY_WORDS` counts for, beside any other.
const EVERYDAY: f32 = 0.45;
/// What a word that every entry has counts for, beside one that a single entry has.
const IN_EVERY_ENTRY: f32 = 0.4;
/// How many of the entries that have a word are read, to tell whether it names a folder that they share.
const SOURCES_READ: usize = 5;
/// What one mention in a short body counts for, beside one in the title.
const IN_BODY: f32 = 0.6;
const SHORT_BODY_WORDS: f32 = 30.0;
/// A prompt with more telling words than this has more chances to share some by accident.
const SHORT_PROMPT_WORDS: f32 = 6.0;
/// One telling word in common is chance, unless it is in the title and is this much of the prompt.
const MIN_SHARE_OF_PROMPT: f32 = 0.65;
/// What it adds when the prompt has the whole of the title.
const WHOLE_TITLE: f32 = 0.5;

/// Words that a programmer uses in a request on any subject.
const EVERYDAY_WORDS: &str = "
able add agent allow already always answer api app application argument array ask automatic
available avoid back bad base before behavior behaviour best better big bit block branch break bug
build button call case change check class clean clear cli click code command comment commit
component config configuration consistent constant content context continue convert copy correct
count create currently data debug default define delete dependency describe description detail
difference different directory display doc document documentation draft dry edit empty end enough
ensure entry error every example exception exist expect explain export extract fail failure feature
field figure file fine finish first fix flag folder follow format function generate git good handle
handler help helper hour idea implement implementation import improve include index input inside
instead interface issue item keep language large last latest least less level library line lint
list little load local log logic look loop lot main manual match maybe merge message method minute
miss mode module month move name never new next note number object old open option output package
page parameter part pass path pattern place plan point possible print problem process project
proper propose pull push put quick quickly read readme really refactor release remove rename
replace repo repository request require result return review rewrite root rule script second
section seem send separate service set setting setup short show simple simplify single small
someone source split start state step stop string structure suggest suite summarise summarize
summary support sure switch system team test text thank three tidy tool top turn two typo unit
unused update upgrade user util value variable version warning week whole within without word write
year";

static EVERYDAY_STEMS: LazyLock<HashSet<String>> =
    LazyLock::new(|| EVERYDAY_WORDS.split_whitespace().map(english::stem).collect());

/// What a prompt has in common with one entry.
#[derive(Clone, Copy, Default)]
struct Shared {
    /// How many words. An everyday one counts in part, and only in the title.
    words: f32,
    /// The weight of all the words.
    weight: f32,
    /// The same, with less for each that is not in the title.
    evidence: f32,
    /// The weight of those that are in the title.
    in_title: f32,
}

/// Each entry that clearly bears on the prompt, with its evidence, best first.
pub fn bearing_on(corpus: &Corpus, index: &Index, prompt: &str) -> Vec<(Ix, f32)> {
    let prompt = &without_tickets(prompt);
    if let Some(packages) = bump::packages_bumped(prompt) {
        let entries = bump::entries_on_versions(corpus, index, &packages);
        return entries.into_iter().map(|entry| (entry, ENOUGH)).collect();
    }
    let query = Query::of_text(prompt);
    let (mut shared, mut prompt_weight) = (HashMap::<Ix, Shared>::default(), 0.0);
    for term in &query.terms {
        let occurrences = index.occurrences(&term.stem);
        let rarity = index.rarity(occurrences.len().max(1)) / index.rarity(1);
        let telling = telling(&term.stem);
        let weight = telling * (IN_EVERY_ENTRY + (1.0 - IN_EVERY_ENTRY) * rarity);
        // A compound, typed as `retry_count` or as "retry count", is extra evidence, but its parts
        // were already counted.
        prompt_weight += if term.need > 0.0 { weight } else { 0.0 };
        let is_shared_folder = is_shared_folder(corpus, &term.stem, &occurrences);
        for found in &occurrences {
            let shared = shared.entry(found.entry).or_default();
            let counts = found.in_name || telling > EVERYDAY && !is_shared_folder;
            shared.words += if counts { telling } else { 0.0 };
            shared.weight += weight;
            shared.evidence += weight * prominence(index, found);
            shared.in_title += if found.in_name { weight } else { 0.0 };
        }
    }

    let for_length = (prompt_weight / SHORT_PROMPT_WORDS).max(1.0).sqrt();
    let mut bearing = Vec::new();
    for (entry, shared) in shared {
        let share_of_prompt = (shared.weight / prompt_weight.max(1.0)).min(1.0);
        let is_all_about_it = shared.in_title >= MIN_SHARE_OF_PROMPT * prompt_weight.max(1.0);
        let has_enough_words = shared.words > 1.0 || shared.words == 1.0 && is_all_about_it;
        // An episode is the raw record, and what was concluded from it is an entry of its own.
        if has_enough_words && !corpus[entry].is_episode() {
            bearing.push((entry, shared.evidence / for_length + share_of_prompt));
        }
    }
    keep_best(&mut bearing, MAX_TITLES_READ);
    let stems: HashSet<&str> = query.terms.iter().map(|term| term.stem.as_str()).collect();
    for (entry, evidence) in &mut bearing {
        *evidence += WHOLE_TITLE * share_of_title(&corpus[*entry].title, &stems);
    }
    keep_best(&mut bearing, MAX_TITLES_READ);

    let doublings = (corpus.len() as f32 / SMALL_STORE).max(1.0).log2();
    let enough = ENOUGH + MORE_FOR_EACH_DOUBLING * doublings;
    let best = bearing.first().map_or(0.0, |(_, evidence)| *evidence);
    bearing.retain(|(_, evidence)| *evidence >= enough.max(NEAR_THE_BEST * best));
    bearing
}

/// `SHOP-12` and `closes #34` say where a request is tracked, and nothing of what it is about.
fn without_tickets(prompt: &str) -> String {
    let mut words: Vec<&str> = prompt.split_whitespace().collect();
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    // Further on, the same shape may be a name, such as `UTF-8`.
    let opening = words.first().and_then(|word| word.split_once('-'));
    let has_key = opening.is_some_and(|(key, number)| {
        key.chars().all(|c| c.is_ascii_uppercase() || c == '[')
            && is_number(number)
            && (number.ends_with([':', ']']) || words.get(1) == Some(&"-"))
    });
    words.drain(..if has_key { 1 + usize::from(words.get(1) == Some(&"-")) } else { 0 });
    let mut kept: Vec<&str> = Vec::new();
    for word in words {
        if word.trim_start_matches('(').strip_prefix('#').is_some_and(is_number) {
            kept.pop_if(|verb| is_one_of(verb, "closes, fixes, refs, resolves"));
        } else {
            kept.push(word);
        }
    }
    kept.join(" ")
}

/// Whether a word is in the paths of a third of the entries, as `crates` may be. It then tells only in
/// a title.
fn is_shared_folder(corpus: &Corpus, stem: &str, occurrences: &[Occurrence]) -> bool {
    let is_in_a_path = |found: &&Occurrence| {
        let entry = &corpus[found.entry];
        let mut paths = entry.source.iter().chain(&entry.anchors).filter(|it| it.contains('/'));
        paths.any(|path| words::terms(path).iter().any(|term| term == stem))
    };
    occurrences.len() >= SOURCES_READ.max(corpus.len() / 3)
        && occurrences.iter().take(SOURCES_READ).filter(is_in_a_path).count() > SOURCES_READ / 2
}

/// How much a word says about the subject of a request.
fn telling(stem: &str) -> f32 {
    if is_everyday(stem) { EVERYDAY } else { 1.0 }
}

pub(super) fn is_everyday(stem: &str) -> bool {
    let is_letter_or_number = stem.len() < 2 || stem.bytes().all(|byte| byte.is_ascii_digit());
    is_letter_or_number || english::is_light(stem) || EVERYDAY_STEMS.contains(stem)
}

/// From 1 for a word of the title, down to little for one mention in a long body.
fn prominence(index: &Index, found: &Occurrence) -> f32 {
    if found.in_name {
        return 1.0;
    }
    let (mentions, length) = (f32::from(found.weight), index.length(found.entry));
    let damping = 0.5 + 0.5 * (length / SHORT_BODY_WORDS).max(1.0);
    (IN_BODY * 2.0 * mentions / (mentions + damping)).min(1.0)
}

fn share_of_title(title: &str, stems: &HashSet<&str>) -> f32 {
    let (mut shared, mut whole) = (0.0, 0.0);
    for stem in words::terms(title) {
        whole += telling(&stem);
        shared += if stems.contains(stem.as_str()) { telling(&stem) } else { 0.0 };
    }
    if whole > 0.0 { shared / whole } else { 0.0 }
}
