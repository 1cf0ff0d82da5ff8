//! Live documents that rely on a superseded one. A name is a path, `ADR-7` or `[[note]]`.

mod succession;

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;
use strata_core::syntax::text_of;
use strata_core::text::is_one_of;

use self::succession::{Reference, Succession};
use super::paths::GonePath;
use super::{Became, Detector, Ending, Example, Presence};
use crate::codebase::File;
use crate::engine::{Claim, Document, Engine, Role, Status, decision_section, is_document};
use crate::history::UNCOMMITTED;
use crate::mentions::{Form, Mention, Piece};

pub struct CitesDead;

impl Detector for CitesDead {
    fn kind(&self) -> &'static str {
        "cites-dead"
    }

    fn summary(&self) -> &'static str {
        "A live document relies on one that has been superseded, withdrawn or rejected."
    }

    fn examples(&self) -> &'static [Example] {
        &[Example {
            text: "Queue as ADR-1 says, and see `docs/cache.md` and `docs/keys.md`.",
            before: &[
                ("adr/0001-cron.md", "Status: Accepted\n"),
                ("docs/cache.md", "# Cache\n"),
                ("docs/keys.md", "# Keys\n"),
            ],
            after: &[
                ("adr/0001-cron.md", "Status: Superseded\n"),
                ("docs/store.md", "---\nsupersedes: cache.md\n---\n"),
            ],
            found: &["ADR-1", "docs/cache.md"],
        }]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        let mut mentions = GonePath.read(piece);
        mentions.retain(|mention| is_document(&mention.name) && mention.form == Form::Plain);
        match piece {
            Piece::Prose((prose, at)) if prose.contains("ADR") => {
                mentions.extend(records(prose, at))
            }
            Piece::WikiLink(note, (link, at)) => {
                mentions.push(Mention::new(&format!("[[{note}"), at..at + link.len()))
            }
            _ => {}
        }
        mentions
    }

    fn is_imagined(&self, mention: &Mention, before: &str, after: &str) -> bool {
        // A sentence that says why something was turned down knows that it was.
        let knows = |text: &str| {
            ["reject", "withdr", "abandon", "declin", "revert", "instead of", "why we do"]
                .iter()
                .any(|stem| text.to_lowercase().contains(stem))
        };
        knows(before)
            || knows(after)
            || is_document(&mention.name) && GonePath.is_imagined(mention, before, after)
    }

    fn reads_all_of_a_decision(&self) -> bool {
        true
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        let succession = Succession::among(engine.documents());
        let mut presences = Vec::new();
        for in_document in claims.chunk_by(|one, other| one.document.path == other.document.path) {
            let document = in_document[0].document;
            let cited: Vec<_> = in_document
                .iter()
                .map(|claim| succession.find(&reference(claim), document))
                .collect();
            let all_cited: HashSet<usize> = cited.iter().flatten().copied().collect();
            presences.extend(cited.into_iter().zip(in_document).map(
                |(cited, claim)| match cited {
                    Some(old) if succession.is_relied_on(old, claim, &all_cited) => {
                        Presence::Absent
                    }
                    Some(_) => Presence::Uncontested,
                    None => Presence::Excused,
                },
            ));
        }
        presences
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let documents = engine.documents();
        let succession = Succession::among(documents);
        let fate = |claim: &Claim<'_>| {
            let old = succession.find(&reference(claim), claim.document)?;
            let chain = succession.chain(old);
            let live_end = chain.last().filter(|last| !succession.is_dead(**last));
            // Either the document says that it was superseded, or its successor does.
            let says_itself = documents[old].role == Role::Superseded;
            let witness = if says_itself { old } else { *chain.first()? };
            let outcome =
                if chain.is_empty() && may_describe_what_is_deprecated(engine, &documents[old]) {
                    Became::Doubtful
                } else {
                    Became::Superseded { by: live_end.map(|new| documents[*new].path.clone()) }
                };
            let commit = first_to_say_so(engine, &documents[witness], says_itself);
            Some(Ending { target: documents[old].path.clone(), commit, outcome })
        };
        absent.iter().map(fate).collect()
    }
}

/// A page of a manual says "Deprecated" of a feature that still works, and is still the page to read
/// about it. A record, which has an id, a number or a decision, says so of itself.
fn may_describe_what_is_deprecated(engine: &Engine<'_>, document: &Document) -> bool {
    let is_a_record = || {
        document.status.id.is_some()
            || document.path.contains(char::is_numeric)
            || decision_section(engine.text_of(document)).is_some()
    };
    is_one_of(&document.status.word, "deprecated") && !is_a_record()
}

/// The commit since which a document has said that it is superseded, or that it supersedes another.
fn first_to_say_so(engine: &Engine<'_>, document: &Document, is_superseded: bool) -> usize {
    let says_so = |bytes: &[u8]| match is_superseded {
        true => Status::of(&text_of(bytes)).has_ended,
        false => !Status::of(&text_of(bytes)).predecessors.is_empty(),
    };
    let edits = engine.history.edits_to(&document.path).take_while(|edit| {
        let file = edit.new.map(|content| File::new(edit.path, content));
        file.is_some_and(|file| engine.history.learn(&file, ("says so", is_superseded), says_so))
    });
    edits.last().map_or(UNCOMMITTED, |edit| edit.commit)
}

fn reference<'c>(claim: &Claim<'c>) -> Reference<'c> {
    let name = claim.name();
    if let Some(note) = name.strip_prefix("[[") {
        Reference::Note(note)
    } else if let Some(Ok(number)) = name.strip_prefix("ADR-").map(str::parse) {
        Reference::Record(number)
    } else {
        Reference::Path(name, claim.mention.usage)
    }
}

/// The decision records that a stretch of prose names by number.
fn records(prose: &str, at: usize) -> impl Iterator<Item = Mention> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u:\b)ADR[- ]?#?([0-9]{1,5})(?-u:\b)").expect("a valid pattern")
    });
    NUMBERED.captures_iter(prose).map(move |found| {
        let whole = found.get_match();
        Mention::new(&format!("ADR-{}", &found[1]), at + whole.start()..at + whole.end())
    })
}
