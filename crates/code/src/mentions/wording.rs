//! Words by which a text says that something is past, planned or made at run time.
//!
//! The lists are English, with the commonest Chinese and Japanese words for removal. Each function
//! takes prose in which names have been replaced by "…".

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::sentences::sentence_ends;

/// No sentence is followed further than this from the name, so a huge paragraph costs no more.
const MAX_SENTENCE: usize = 600;

pub use strata_core::text::pattern;

static PAST_OR_PLANNED: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = [
        r"\b(removed|removal|deleted|renamed|dropped|retired|deprecated|obsolete|gone|defunct)\b",
        r"\b(super[sc]ed[a-z]+|replaced|replaces|predecessor|moved|migrated|merged +into)\b",
        r"\b(no +longer|any ?more|former(ly)?|previously|originally|historical(ly)?|was|were)\b",
        r"\b(extracted|split|ported|adapted|copied|forked|vendored) +(out +of|from)\b",
        r"\b(does +not|doesn.t|do +not|don.t|never) +(exist|recreate|restore|reintroduce|bring)\b",
        r"\b(there +is +no|in +favou?r +of|used +to +(be|live|have|hold|exist))\b",
        r"\b(before|until|prior +to) +(version +|v)?[0-9]",
        r"\b(will|should) +(remove|delete|rename|retire)\b",
        r"^[^a-z…]*(remove|delete|rename|drop|replace|move|retire)\b",
        r"^[^a-z…]*(added|created|implemented|introduced) +…",
        r"\b(old|legacy|no) +…|… +used +to\b",
        "删除|移除|废弃|弃用|重命名|取代|不再|削除|廃止",
    ];
    pattern(&phrases.join("|"))
});

static HEADING_OF_THE_PAST: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = [
        r"\b(change ?log|release +notes|what.s +new|breaking +changes?|recent +changes)\b",
        r"\b(removed|removals?|deleted|renamed|retired|deprecated|superseded|obsolete|historical)\b",
        r"\b(acknowledge?ments|credits|alternatives|(considered|rejected) +options|options +considered|post-?mortem)\b",
        r"\b(migrat|upgrad)[a-z]+ +((from|guide|notes)\b|(to +)?(v|version +)?[0-9])|\bfiles +(changed|modified|created)\b",
        r"^[^a-z…]*((version|revision|project) +)?(history|before|old|completed( +[a-z]+)?|done)[ :]*$",
        r"\bwhat(.s +been| +has +been| +was) +(done|completed|implemented)\b|[—–(] *(done|completed)[ )✅]*$",
        r"^[ \[]*(version +|v)[0-9]+\.[0-9]+|^[ \[]*[0-9]+\.[0-9]+\.[0-9]+[ \]]*$",
        r"\b[0-9]+\.x +(usage|and +(earlier|older|below))\b",
        r"\b20[0-9]{2}-[01][0-9]-[0-3][0-9]\b",
        r"\b(example|sample|expected) +outputs?\b",
        r"\b(not +(included|supported|implemented)|non-goals|out +of +scope)\b",
    ];
    pattern(&phrases.join("|"))
});

pub fn is_past_or_planned(prose: &str) -> bool {
    PAST_OR_PLANNED.is_match(prose)
}

/// Whether a heading opens a section that tells of how things were.
pub fn is_heading_of_the_past(heading: &str) -> bool {
    HEADING_OF_THE_PAST.is_match(heading)
}

/// Whether a sentence that ends in a colon leads to what a program prints, or to the files that it makes.
pub fn introduces_output(lead_in: &str) -> bool {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = "print|output|produce|create|generate|install|scaffold";
        let phrases = [
            &format!(r"\b(({verbs})s|will +({verbs}))( *:$| +(the +following|these|something)\b)"),
            r"^[^a-z]*(output|result)s? *:$|\boutput( +[a-z]+)? +(looks?|is +like)\b",
            r"\byou( +should| +will|.ll) +(see|get|have)\b",
            r"\byour( +[a-z]+){1,2} +((will|should) +(now +)?(have|contain|look)|(now +)?looks)\b",
        ];
        pattern(&phrases.join("|"))
    });
    LEAD.is_match(lead_in)
}

/// Whether a block is only the label of some output, as `**Output**` and `<summary>Result</summary>` are.
pub fn labels_output(block: &str) -> bool {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let summary = r"<summary>.*\b(output|result)s?\b.*</summary>";
        pattern(&format!(r"(^[*_]*([a-z]+ )?(output|result)s?[*_:]*|{summary})\s*$"))
    });
    block.len() < 200 && LABEL.is_match(block)
}

/// Whether a table's first row has a column for how things were.
pub fn compares_old_with_new(header: &str) -> bool {
    static OLD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(old|before|was|previous(ly)?|legacy|removed|deprecated)\b"));
    OLD.is_match(header)
}

/// Whether the words around a path say that a program or the reader makes the file.
pub fn is_made_later(before: &str, after: &str) -> bool {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        let verbs =
            "generates?|creates?|writes|outputs|produces|emits|saves|installs|scaffolds|your";
        let passive = "(generated|created|written|saved|installed|copied) +(to|into|at|as)\
            |(copy|copies|install|save) +[^ ]+ +(to|into|as)";
        let theirs = r"\b(user.s|your) +(own +)?(workspace|project|repo|repository|app)\b";
        pattern(&format!(
            r"\b({verbs}|{passive})\b( +[^ ]+){{0,3}} *$|{theirs}|(创建|新建|生成) *$"
        ))
    });
    static AFTER: LazyLock<Regex> = LazyLock::new(|| {
        let made =
            r"^[^a-z]*((which|is|are|gets|will|be) +)*(auto-?)?(generated|created)\b|^… *\(new\b";
        pattern(&format!(r"{made}|\b(git-?ignored|untracked|if +(it +exists|present))\b"))
    });
    BEFORE.is_match(before) || AFTER.is_match(after)
}

/// Whether the words right beside a path say that the file is the reader's.
pub fn is_yours(before: &str, after: &str) -> bool {
    static BEFORE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(your( +own| +[a-z]+.s)?|creat(e|ing)( +an?)?( +new)?)$"));
    static AFTER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^((file|folder|directory) +)?(in|of|to) +your\b"));
    BEFORE.is_match(before) || AFTER.is_match(after)
}

/// Whether the words before a name offer it as an example, as in "PascalCase, e.g. `Field.tsx`".
pub fn is_example(before: &str) -> bool {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\b(e\.g|such +as|like|examples?( +[a-z]+)?|named|called)([ .,:…]|or|and)*$")
    });
    LEAD.is_match(before)
}

/// The sentence of `prose` around byte `at`. It takes in the next one too where that starts with
/// "It" or the like, as in "See `old.py`. It was removed in May."
pub fn sentence_around(prose: &str, at: usize) -> Range<usize> {
    const PRONOUNS: [&str; 6] = ["It ", "This ", "That ", "They ", "These ", "Both "];
    let first = prose.floor_char_boundary(at.saturating_sub(MAX_SENTENCE));
    let last = prose.floor_char_boundary(at + MAX_SENTENCE);
    let goes_on =
        |end: usize| PRONOUNS.iter().any(|word| prose[end..].trim_start().starts_with(word));
    let start = sentence_ends(prose, first..at).next_back();
    let end = sentence_ends(prose, at..last).find(|end| !goes_on(*end));
    start.unwrap_or(first)..end.unwrap_or(last)
}
