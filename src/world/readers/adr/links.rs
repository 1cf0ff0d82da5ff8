//! The places where a record says that it replaces another, or is replaced.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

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
static TARGET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)⟦(?<label>[^⟧]*)⟧⟨(?<address>[^⟩]*)⟩|(?<prefix>\b([a-z]+-)?([a-z]*dr|rf[cd]|dec|decision)((?<series>-[a-z]+-)|[-_ #]*))?(?<number>[0-9]+)(?<slug>[-_][\w.-]*\w)?",
    )
});
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern("⟦[^⟩]*⟩"));
static BETWEEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*(\([^)]*\))?([\s,&:#\[]|and|adrs?)*$"));
static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^\W*(none|nothing|n/?a|tbd|no|not|null)\b|^\W*$|^\W*[-—–]\s*\(|[x{]{3}|nnn")
});
static IN_PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(in part|part(ial)?(ly)?|parts of)\b"));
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

pub fn in_prose(line: &str) -> Vec<Link> {
    let later_sentence = line.split_once(". This ").map(|(first, _)| &line[first.len()..]);
    let own =
        [line].into_iter().chain(later_sentence).find(|sentence| OWN_SENTENCE.is_match(sentence));
    let links = own.map(in_status).unwrap_or_default();
    // "Replaces the old queue" and "Replaces 3 servers" name no record.
    let names_record =
        line.contains('⟦') || line.to_lowercase().replace("this adr", "").contains("adr");
    links
        .into_iter()
        .filter(|link| names_record && (link.target.number.is_some() || line.contains('⟦')))
        .collect()
}

pub fn in_status(line: &str) -> Vec<Link> {
    // A verb in a link's label is part of a title.
    let masked = LINK.replace_all(line, |link: &regex::Captures<'_>| " ".repeat(link[0].len()));
    let verbs: Vec<_> = VERB.captures_iter(&masked).collect();
    let mut links = Vec::new();
    for (at, verb) in verbs.iter().enumerate() {
        let span = verb.get_match().range();
        let end = verbs.get(at + 1).map_or(line.len(), |next| next.get_match().start());
        let clause = masked
            [masked.floor_char_boundary(span.start.saturating_sub(CLAUSE_BYTES))..span.start]
            .rsplit([',', ';', '.', '(', ':', '—', '–', '-', '→'])
            .next()
            .unwrap_or_default();
        let lead = format!("{clause}{}", &masked[span.clone()]);
        // "The ranges below are superseded by 9" is about a part.
        let is_partial =
            IN_PART.is_match(&lead) || verb.name("by").is_some() && !OWN_SENTENCE.is_match(&lead);
        let mut found = after_verb(&line[span.end..end], verb.name("by").is_some());
        found.iter_mut().for_each(|link| link.is_partial |= is_partial);
        links.extend(found);
    }
    links
}

/// The records named in what follows a verb or a label: the first, and those listed with it.
pub fn after_verb(text: &str, is_successor: bool) -> Vec<Link> {
    let plain = without_links(text);
    if NOTHING.is_match(&plain) {
        return Vec::new();
    }
    let (mut targets, mut end) = (Vec::new(), 0);
    for found in TARGET.captures_iter(text) {
        let is_next = BETWEEN.is_match(&text[end..found.get_match().start()]);
        let is_explicit = found.name("address").or(found.name("prefix")).is_some();
        if is_next || is_explicit && targets.is_empty() {
            targets.extend(target(&found));
            end = found.get_match().end();
        }
    }
    if targets.is_empty() {
        targets.push(Target {
            name: text.trim_matches([' ', ':', '.', '[', ']']).into(),
            number: None,
        });
    }
    let sentence = plain.split(". ").next().unwrap_or_default();
    let is_partial = is_narrowed(sentence);
    targets.into_iter().map(|target| Link { is_successor, is_partial, target }).collect()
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

fn target(found: &regex::Captures<'_>) -> Option<Target> {
    let Some(address) = found.name("address").map(|address| address.as_str()) else {
        let is_date =
            found.name("slug").is_some_and(|slug| !slug.as_str().contains(char::is_alphabetic));
        // Each series, as in `ADR-UI-7`, counts for itself.
        let number = found["number"].parse().ok().filter(|_| found.name("series").is_none());
        return (!is_date).then(|| Target { name: found[0].into(), number });
    };
    let file = address.trim_end_matches('/').rsplit('/').next().unwrap_or(address);
    // The numbers of another site are not ours.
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
