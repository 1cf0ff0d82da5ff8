//! The places where a record says that it replaces another, or is replaced.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::dates;
use crate::readers::pattern;

/// How far back from a verb its subject is looked for.
const CLAUSE_BYTES: usize = 200;
const VERBS: &str = r"(?<by>(super[sc]ee?ded|replaced|obsoleted|deprecated)( \(?in part\)?| partially| on \S+)? (by|in favou?r of))|super[sc]edes|replaces|obsoletes";
static VERB: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?i)\b({VERBS})\b")));
/// Outside the status, only a sentence about the record itself counts.
static OWN_SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    let subject = r"(this( (adr|decision|record|proposal|document))*|it|and|then|later)( (is|was|has been))?( now)? |now ";
    pattern(&format!(
        r"(?i)^\P{{L}}*((note|update|warning)\P{{L}}+)?({subject})?((in part|part(ial)?ly) )?({VERBS})\b"
    ))
});
/// A link, or a number with what may surround it in a record's name, as in `SHOP-ADR-0007-use-b`.
static TARGET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)⟦(?<label>[^⟧]*)⟧⟨(?<address>[^⟩]*)⟩|(?<prefix>\b([a-z]+-)?([a-z]*dr|rf[cd]|dec|decision)((?<series>-[a-z]+-)|[-_ #]*))?(?<number>[0-9]+)(?<slug>[-_][\w.-]*\w)?",
    )
});
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern("⟦[^⟩]*⟩"));
/// What may stand between two records in a list.
static BETWEEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*(\([^)]*\))?([\s,&:#\[]|and|adrs?)*$"));
/// The ways of saying "none", and the placeholders of templates.
static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^\W*(none|nothing|n/?a|tbd|no|not|null)\b|^\W*$|^\W*[-—–]\s*\(|[x{]{3}|nnn")
});
static IN_PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(in part|part(ial)?(ly)?|parts of)\b"));
/// Words that confine a statement to a part of a record.
static NARROWED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)§|\d['’]s|\b(only|except|sections?|clauses?|phase|portions?)\b")
});

/// How one record names another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// A link's address, a file's name or a title.
    pub name: String,
    pub number: Option<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    /// The target replaces this record, and not the other way round.
    pub is_successor: bool,
    pub is_partial: bool,
    pub target: Target,
}

/// The links in a line outside the status.
pub fn in_prose(line: &str) -> Vec<Link> {
    let later_sentence = line.find(". This ").map(|start| &line[start..]);
    let mut sentences = [Some(line), later_sentence].into_iter().flatten();
    let Some(sentence) = sentences.find(|sentence| OWN_SENTENCE.is_match(sentence)) else {
        return Vec::new();
    };
    let mut links = in_status(sentence);
    // "Replaces the old queue" and "Replaces 3 servers" name no record.
    if !line.contains('⟦') {
        let says_adr = line.to_lowercase().replace("this adr", "").contains("adr");
        links.retain(|link| says_adr && link.target.number.is_some());
    }
    links
}

pub fn in_status(line: &str) -> Vec<Link> {
    // A verb in a link's label is part of a title.
    let masked = with_links_masked(line, ' ');
    let verbs: Vec<_> = VERB.captures_iter(&masked).collect();
    let mut links = Vec::new();
    for (at, verb) in verbs.iter().enumerate() {
        let span = verb.get_match().range();
        let is_successor = verb.name("by").is_some();
        let before = &masked
            [masked.floor_char_boundary(span.start.saturating_sub(CLAUSE_BYTES))..span.start];
        let subject =
            before.rsplit([',', ';', '.', '(', ':', '—', '–', '-', '→']).next().unwrap_or_default();
        let clause = format!("{subject}{}", &masked[span.clone()]);
        // "The ranges below are superseded by 9" is about a part of the record.
        let is_partial =
            IN_PART.is_match(&clause) || is_successor && !OWN_SENTENCE.is_match(&clause);
        let next_verb = verbs.get(at + 1).map_or(line.len(), |next| next.get_match().start());
        for link in after_verb(&line[span.end..next_verb], is_successor) {
            links.push(Link { is_partial: link.is_partial || is_partial, ..link });
        }
    }
    links
}

/// The records named in what follows a verb or a label: the first, and those listed with it.
pub fn after_verb(text: &str, is_successor: bool) -> Vec<Link> {
    let plain = without_links(text);
    if NOTHING.is_match(&plain) {
        return Vec::new();
    }
    let mut targets: Vec<Target> = Vec::new();
    let mut end_of_last = 0;
    for found in TARGET.captures_iter(text) {
        let start = found.get_match().start();
        let is_listed = BETWEEN.is_match(&text[end_of_last..start]);
        let is_named = if is_unmistakable(&found) {
            is_listed || targets.is_empty()
        } else {
            is_listed
                && !dates::starts_with_date(&text[start..])
                && !is_year_after(&found, &targets)
        };
        if is_named {
            targets.extend(target(&found));
            end_of_last = found.get_match().end();
        }
    }
    if targets.is_empty() {
        let title = text.trim_matches([' ', ':', '.', '[', ']']);
        targets.push(Target { name: title.into(), number: None });
    }
    let is_partial = is_narrowed(plain.split(". ").next().unwrap_or_default());
    targets.into_iter().map(|target| Link { is_successor, is_partial, target }).collect()
}

/// The records in a list at the very start of `text`. A bare number does not count.
pub fn records_at_start(text: &str) -> Vec<Target> {
    let mut targets = Vec::new();
    let mut end_of_last = 0;
    for found in TARGET.captures_iter(text) {
        let gap = &text[end_of_last..found.get_match().start()];
        // A record on a new line may be the subject of another sentence.
        let is_listed = BETWEEN.is_match(gap) && !gap.contains('\n');
        if !is_listed || !is_unmistakable(&found) {
            break;
        }
        targets.extend(target(&found));
        end_of_last = found.get_match().end();
    }
    targets
}

/// What each link in `text` points to.
pub fn all_linked(text: &str) -> Vec<Target> {
    let links = LINK.find_iter(text).filter_map(|link| TARGET.captures(link.as_str()));
    links.filter_map(|found| target(&found)).collect()
}

/// Whether `text` starts with a link or a name such as `ADR-7`, after any bullet or emoji.
pub fn starts_with_record(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '⟦');
    TARGET
        .captures(text)
        .is_some_and(|found| found.get_match().start() == 0 && is_unmistakable(&found))
}

/// A link, or a number with a prefix such as `ADR`, cannot be a date or an amount.
fn is_unmistakable(found: &Captures<'_>) -> bool {
    found.name("address").is_some() || found.name("prefix").is_some()
}

/// In "ADR-2, 2024" the second number is too far from the first to be a record's.
fn is_year_after(found: &Captures<'_>, listed: &[Target]) -> bool {
    let is_year = found[0].parse().is_ok_and(|year: u32| (1970..2100).contains(&year));
    is_year && listed.last().is_some_and(|last| last.number.is_none_or(|number| number < 1000))
}

/// `text` with each byte of each link replaced by `mask`, so that positions stay the same.
pub fn with_links_masked(text: &str, mask: char) -> Cow<'_, str> {
    LINK.replace_all(text, |link: &Captures<'_>| mask.to_string().repeat(link[0].len()))
}

/// `text` with each link, and so each title that it quotes, reduced to a digit.
pub fn without_links(text: &str) -> Cow<'_, str> {
    LINK.replace_all(text, "0")
}

/// Whether the words confine a claim to a part of a record. Those of a record's name do not.
pub fn is_narrowed(text: &str) -> bool {
    let plain = TARGET.replace_all(text, "0");
    IN_PART.is_match(&plain) || NARROWED.is_match(&plain)
}

fn target(found: &Captures<'_>) -> Option<Target> {
    let Some(address) = found.name("address").map(|address| address.as_str()) else {
        let is_date =
            found.name("slug").is_some_and(|slug| !slug.as_str().contains(char::is_alphabetic));
        // A series, as in `ADR-UI-7`, has numbers of its own, so such a record is found by name alone.
        let number = found["number"].parse().ok().filter(|_| found.name("series").is_none());
        return (!is_date).then(|| Target { name: found[0].into(), number });
    };
    let file = address.trim_end_matches('/').rsplit('/').next().unwrap_or(address);
    // A number on another site need not be that of a record here.
    let number = leading_number(file)
        .or_else(|| leading_number(&found["label"]))
        .filter(|_| !address.contains("://"));
    Some(Target { name: address.replace("%20", " "), number })
}

/// The 7 of `0007-use-b`, `ADR-007: Use B` or `adr007`.
pub fn leading_number(text: &str) -> Option<u64> {
    let found = TARGET.captures(text).filter(|found| found.get_match().start() == 0)?;
    found.name("number")?.as_str().parse().ok()
}

/// The `adr-ui-007` of `adr-ui-007-use-b`, by which others may name it.
pub fn leading_code(name: &str) -> Option<&str> {
    let found = TARGET
        .captures(name)
        .filter(|found| found.name("prefix").is_some_and(|prefix| prefix.start() == 0))?;
    Some(&name[..found.name("number")?.end()])
}
