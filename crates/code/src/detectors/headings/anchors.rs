//! The places in a Markdown document that a link can lead to.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::model::Hashing;

use crate::anchor::outline::markdown::sections;
use crate::detectors::folded;
use crate::mentions::wording::pattern;

/// Each heading, and each id that is given by hand, sorted. They are folded, since forges and site
/// generators differ in what they make of punctuation.
pub fn keys_in(markdown: &str) -> Vec<String> {
    static GIVEN: LazyLock<Regex> = LazyLock::new(|| {
        let attribute = r#"\s(?:id|name)=["']?([^"'\s>]+)"#;
        pattern(&format!(
            r"{attribute}|\{{[:/* ]*#([^\s}}]+)|<h[1-6][^>]*>(.+?)</h|(?m)^\((\S+)\)="
        ))
    });
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"<[^>]*>|&#?[a-z0-9]+;|\]\([^)]*\)|\{[^}]*\}"));
    let plain_key = |title: &str| folded(&MARKUP.replace_all(title, ""));
    let mut keys = Vec::new();
    for section in sections(markdown, Hashing::Loose) {
        let title = markdown[section.span].lines().next().unwrap_or_default();
        keys.extend([folded(&section.name), plain_key(title)]);
    }
    keys.extend(GIVEN.captures_iter(markdown).map(|found| plain_key(found.extract::<1>().1[0])));
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Whether a site adds headings to this page, from another file or from the code.
pub fn includes_others(markdown: &str) -> bool {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)--8<--|[{@#%!<] ?include\b|<!-- *(include|embed|snippet)|^::: \w+\.|^import .*\.mdx?["']"#,
        )
    });
    INCLUDE.is_match(markdown)
}

/// The heading that an edit put in the place of the one with some key, and whether that is certain.
pub fn new_heading(old_key: &str, before: &str, after: &str) -> Option<(String, bool)> {
    let (before, after) = (own_texts(before), own_texts(after));
    let place = before.iter().position(|(name, _)| folded(name) == old_key)?;
    let is_new = |name: &String| before.iter().all(|(old, _)| old != name);
    let text = before[place].1;
    let with_text = |headings: &[(String, &str)]| headings.iter().filter(|it| it.1 == text).count();
    if !text.is_empty() && with_text(&before) == 1 && with_text(&after) == 1 {
        let (name, _) = after.iter().find(|(name, its)| *its == text && is_new(name))?;
        return Some((name.clone(), true));
    }
    let neighbours = |headings: &[(String, &str)], place: usize| {
        [place.wrapping_sub(1), place + 1].map(|it| headings.get(it).map(|(name, _)| name.clone()))
    };
    let around = neighbours(&before, place);
    let same_place = (0..after.len()).find(|it| neighbours(&after, *it) == around)?;
    Some((after[same_place].0.clone(), false)).filter(|(name, _)| is_new(name))
}

/// Each heading's name, with the text between it and the next heading.
fn own_texts(markdown: &str) -> Vec<(String, &str)> {
    let sections = sections(markdown, Hashing::Loose);
    let ends = sections.iter().skip(1).map(|next| next.span.start).chain([markdown.len()]);
    let below_title = |start: usize, end: usize| {
        markdown[start..end].split_once('\n').map_or("", |(_, text)| text.trim())
    };
    sections
        .iter()
        .zip(ends)
        .map(|(it, end)| (it.name.clone(), below_title(it.span.start, end)))
        .collect()
}
