//! The passage of a body that best shows why it matched.

use foldhash::HashSet;

use super::words;
use crate::model::prose::excerpt;

const WORDS: usize = 32;
/// How many words are shown before the first match.
const WORDS_BEFORE: usize = 6;
const MAX_CHARS: usize = 240;

/// Returns one line. If the body has none of the terms, that line is its beginning.
pub fn snippet(body: &str, stems: &HashSet<String>) -> String {
    let typed: Vec<_> = body
        .split_inclusive(|c: char| c.is_whitespace() || c == '。')
        .filter(|word| !word.trim().is_empty())
        .collect();
    let matches: Vec<_> = typed
        .iter()
        .enumerate()
        .flat_map(|(at, word)| {
            words::terms(word)
                .into_iter()
                .filter(|term| stems.contains(term))
                .map(move |term| (at, term))
        })
        .collect();
    let distinct_from = |first: usize| {
        let within = matches[first..]
            .iter()
            .take(WORDS)
            .take_while(|(at, _)| *at < matches[first].0 + WORDS - WORDS_BEFORE);
        within.map(|(_, term)| term).collect::<HashSet<_>>().len()
    };
    let best = (0..matches.len())
        .rev()
        .max_by_key(|first| distinct_from(*first))
        .map_or(0, |first| matches[first].0);
    let lead_in = best.saturating_sub(if body.is_ascii() { WORDS_BEFORE } else { 1 });
    let start = if body.len() <= MAX_CHARS || typed[..best].concat().len() < MAX_CHARS / 3 {
        0
    } else {
        lead_in.min(typed.len().saturating_sub(if body.is_ascii() { WORDS } else { 1 }))
    };
    let passage = typed[start..].iter().take(2 * WORDS).copied().collect::<String>();
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    excerpt(
        &format!(
            "{}{}{}",
            ellipsis(start > 0),
            passage.trim_end(),
            ellipsis(start + 2 * WORDS < typed.len())
        ),
        MAX_CHARS,
    )
}
