//! Fusing the embedding model's cosines with full text. Alone the model finds far less than the words
//! do, so it only ever adds to their score, and only for entries that stand out from the rest.

use super::conversation::Conversations;
use super::index::Index;
use super::rank::THIN;
use super::score::{ENDED, Parts, Scored, Scoring};
use super::words;
use crate::corpus::{Corpus, Ix};

/// What one standard deviation above the mean cosine is worth, as a share of a match on every word.
const MEANING: f32 = 0.1;
/// An entry with at least this cosine is worth showing, even if it has none of the query's words.
const PARAPHRASE: f32 = 0.35;
/// So is one that is this many standard deviations nearer than the mean, unless its cosine is faint.
const STANDS_OUT: f32 = 2.5;
const FAINT: f32 = 0.25;
/// The weight of an entry that has none of the words.
const WORDLESS: f32 = 0.5;
/// The cosines of unrelated texts. In a small store they stand in for this many entries.
const USUAL_MEAN: f32 = 0.1;
const USUAL_DEVIATION: f32 = 0.1;
const USUAL_ENTRIES: usize = 20;
/// An episode means what it does in its setting: the share of the one this many places on, or back.
const SETTING: [(isize, f32); 4] = [(0, 1.0), (-1, 0.6), (-2, 0.3), (1, 0.3)];
/// Each episode of a sitting gets this share of the sitting's best score.
const SITTING: f32 = 0.4;

/// The query for the model: without the words that a third of the store has, such as the name of a
/// product or a speaker, which would draw it to every short entry that has them.
pub fn gist(corpus: &Corpus, index: &Index, query: &str) -> String {
    let most = USUAL_ENTRIES.max(corpus.len() / 3);
    let is_everywhere = |word: &&str| {
        let terms = words::terms(word);
        !terms.is_empty() && terms.iter().all(|term| index.occurrences(term).len() > most)
    };
    let kept = query.split_whitespace().take(256).filter(|word| !is_everywhere(word));
    let gist = kept.collect::<Vec<_>>().join(" ");
    if words::terms(&gist).is_empty() { query.to_owned() } else { gist }
}

/// `cosines` has one for each entry that has a vector.
pub fn add_meaning(corpus: &Corpus, scoring: &mut Scoring, cosines: &[Option<f32>]) {
    let spread = CosineSpread::of(cosines);
    let (lifts, unit) = (lifts(corpus, cosines, spread), MEANING * scoring.asked);
    let near_enough = (spread.mean + STANDS_OUT * spread.deviation).clamp(FAINT, PARAPHRASE);
    let is_paraphrase = |ix: Ix| cosines[ix.index()] >= Some(near_enough);
    let matched = &scoring.scored;
    let is_wordless = |ix: &Ix| matched.binary_search_by_key(ix, |hit| hit.entry).is_err();
    let wordless = corpus.all().filter(|ix| is_paraphrase(*ix)).filter(is_wordless).map(|entry| {
        let weight = WORDLESS * if corpus.has_ended(entry) { ENDED } else { 1.0 };
        Scored::unmatched(entry, Parts { weight, ..Parts::default() })
    });
    let wordless: Vec<_> = wordless.collect();

    // An entry that has no vector yet gains as the best match does, so as not to fall behind.
    let embedded = matched.iter().filter(|hit| cosines[hit.entry.index()].is_some());
    let gain = embedded
        .max_by(|a, b| a.score.total_cmp(&b.score))
        .map_or(0.0, |best| unit * lifts[best.entry.index()] * best.parts.weight / best.score);
    scoring.scored.extend(wordless);
    scoring.scored.sort_by_key(|hit| hit.entry);
    for hit in &mut scoring.scored {
        hit.parts.meaning = match cosines[hit.entry.index()] {
            Some(_) => unit * lifts[hit.entry.index()],
            None => gain * hit.score / hit.parts.weight,
        };
        hit.score += hit.parts.meaning * hit.parts.weight;
        // Nearness alone never makes a search `found`: a question is as near to its neighbour's answer.
        if is_paraphrase(hit.entry) {
            hit.coverage = hit.coverage.max(THIN);
        }
    }
}

/// How the cosines of one query are spread over the store.
#[derive(Clone, Copy)]
struct CosineSpread {
    mean: f32,
    deviation: f32,
}

impl CosineSpread {
    fn of(cosines: &[Option<f32>]) -> Self {
        let (known, usual) = (cosines.iter().flatten(), USUAL_ENTRIES as f32);
        let count = known.clone().count() as f32 + usual;
        let mean = (known.clone().sum::<f32>() + usual * USUAL_MEAN) / count;
        let squares: f32 = known.map(|cosine| (cosine - mean).powi(2)).sum();
        Self { mean, deviation: ((squares + usual * USUAL_DEVIATION.powi(2)) / count).sqrt() }
    }
}

/// By how many standard deviations each entry is nearer than the mean, if at all.
fn lifts(
    corpus: &Corpus,
    cosines: &[Option<f32>],
    CosineSpread { mean, deviation }: CosineSpread,
) -> Vec<f32> {
    let own = |ix: Ix| cosines[ix.index()].map_or(0.0, |cosine| (cosine - mean) / deviation);

    let mut lifts: Vec<_> = corpus.all().map(|ix| own(ix).max(0.0)).collect();
    for episodes in Conversations::of(corpus).sittings {
        let in_setting = |at: usize| {
            let shares = SETTING.iter().filter_map(|&(distance, share)| {
                Some(share * own(*episodes.get(at.checked_add_signed(distance)?)?))
            });
            shares.sum::<f32>().max(0.0)
        };
        let best = (0..episodes.len()).map(in_setting).fold(0.0, f32::max);
        for (at, ix) in episodes.iter().enumerate() {
            lifts[ix.index()] = in_setting(at) + SITTING * best;
        }
    }
    lifts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;
    use crate::search::{Query, Verdict, rank, score};

    const STORY: &str = "
        code    title: Error E4021 means a lost lease
        refund  title: Shoppers are reimbursed in a week
        lunch   title: Lunch is at noon";

    fn searched(query: &str, cosines: [Option<f32>; 3]) -> (Verdict, Vec<String>) {
        let store = Fixture::new(STORY);
        let index = Index::new(&store.corpus, None, |_| String::new());
        let mut scoring = score(&store.corpus, &index, &Query::of_text(query));
        add_meaning(&store.corpus, &mut scoring, &cosines);
        let ranked = rank(&store.corpus, &scoring.scored, None, &|_| true, 10);
        (ranked.verdict, store.names(ranked.hits.iter().map(|hit| hit.entry)))
    }

    #[test]
    fn a_paraphrase_is_a_thin_hit_and_the_nearest_stranger_is_none() {
        let near = searched("money back", [0.1, 0.6, 0.0].map(Some));
        assert_eq!(near, (Verdict::Thin, vec!["refund".into()]));
        assert_eq!(searched("money back", [0.1, 0.3, 0.0].map(Some)), (Verdict::NotKnown, vec![]));
    }

    #[test]
    fn the_model_does_not_outvote_an_exact_match_with_or_without_a_vector() {
        for own in [Some(0.0), None] {
            assert_eq!(searched("E4021", [own, Some(0.9), Some(0.1)]).1, ["code", "refund"]);
        }
    }
}
