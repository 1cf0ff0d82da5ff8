//! What became of the things that some Markdown names, be it a document or an entry.
//!
//! The steps narrow down. Each detector says which of its names today's files lack. `dating` finds
//! the commit in which each of those was written. The detector then keeps the ones that existed in
//! that commit, and says what became of them. `words`, `homes` and `declarations` do the usual work of
//! those two steps for any detector that asks. `entries` remembers the answers for a store.

mod borrowed;
mod dating;
mod declarations;
mod documents;
mod entries;
mod finder;
mod finished;
mod handing_over;
mod homes;
mod origins;
mod packages;
mod programs;
mod roles;
mod status;
mod words;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;
use strata_core::syntax::text_of;
use strata_core::text::paths::has_ending;

pub use self::declarations::Declares;
pub use self::documents::{Document, Library};
pub use self::entries::{Checked, EntryChecks, Outdated};
pub use self::finder::{Finder, is_in_word, is_whole_word};
pub use self::packages::is_manifest;
pub use self::roles::{Role, is_document, is_for_agents, is_foreign, reading_order, role};
pub(crate) use self::roles::{decision_section, is_named_as_record};
pub use self::status::Status;
pub use self::words::WordSearch;
use crate::codebase::Paths;
use crate::detectors::{Became, DETECTORS, Ending, Presence};
use crate::history::{History, UNCOMMITTED};
use crate::mentions::Mention;

pub struct Engine<'a> {
    pub history: &'a History<'a>,
    pub today: Paths<'a>,
    ever: OnceLock<Paths<'a>>,
    library: OnceLock<Library>,
    main_branches: OnceLock<Vec<String>>,
    programs: OnceLock<BTreeSet<String>>,
    searched: OnceLock<words::Searched<'a>>,
    homes: OnceLock<homes::HomesOfClaims<'a>>,
    /// Those who ask about other documents each keep their own record of the words that they seek.
    asker: &'static str,
}

/// A mention in its document.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub document: &'a Document,
    pub mention: &'a Mention,
    /// The age of the commit that wrote it, and the path that its document had then. They are known
    /// only of claims whose thing is absent.
    pub written: usize,
    pub written_in: &'a str,
    /// The age of the commit that brought it to the path where it is today.
    pub arrived: usize,
    /// The file or folder from which its thing is absent. It is empty for the whole repository.
    pub within: &'a str,
}

impl<'a> Claim<'a> {
    pub fn name(&self) -> &'a str {
        &self.mention.name
    }
}

pub struct Answer<'a> {
    pub claim: Claim<'a>,
    pub presence: Presence<'a>,
    /// It is `Some` for a finding.
    pub ending: Option<Ending>,
    /// The commit that may have ended it, where that is too uncertain for a finding.
    pub doubted_since: Option<usize>,
}

impl<'a> Answer<'a> {
    /// That commit and the text that it puts in doubt, for ranking suspects.
    pub fn doubt(&self) -> Option<(usize, &'a str)> {
        Some((self.doubted_since?, self.claim.mention.text.as_str()))
    }
}

impl<'a> Engine<'a> {
    /// With no `library`, the documents are read if a detector wants them.
    pub fn new(history: &'a History<'a>, library: Option<Library>, asker: &'static str) -> Self {
        let today = Paths::new(history.codebase.all_files().iter().map(|file| file.path.as_str()));
        let library = library.map_or_else(OnceLock::new, OnceLock::from);
        Self {
            history,
            today,
            ever: OnceLock::new(),
            library,
            main_branches: OnceLock::new(),
            programs: OnceLock::new(),
            searched: OnceLock::new(),
            homes: OnceLock::new(),
            asker,
        }
    }

    /// Whether `owner/name/branch` is this repository's main branch on a forge.
    pub fn is_main_branch(&self, branch: &str) -> bool {
        let read = || self.history.codebase.repo().map(|it| it.main_branches()).unwrap_or_default();
        self.main_branches.get_or_init(read).iter().any(|it| it == branch)
    }

    /// The names of the programs that the project builds.
    pub fn programs(&self) -> &BTreeSet<String> {
        self.programs.get_or_init(|| programs::of(self.history))
    }

    /// Every file that some commit has had.
    pub fn ever(&self) -> &Paths<'a> {
        self.ever.get_or_init(|| Paths::new(self.history.paths_under("")))
    }

    pub fn documents(&self) -> &[Document] {
        let read = || Library::read(self.history.codebase, &|_| false).unwrap_or_default();
        &self.library.get_or_init(read).documents
    }

    /// Read when it is first wanted, so it may be newer than the document's mentions.
    pub fn text_of<'d>(&self, document: &'d Document) -> &'d str {
        let codebase = self.history.codebase;
        let bytes = || codebase.read(codebase.listed(&document.path)?).ok();
        document.text.get_or_init(|| text_of(&bytes().unwrap_or_default()).into_owned())
    }

    /// An answer for each mention in `documents`. An engine makes only one check.
    pub fn check(&'a self, documents: &'a [Document]) -> Vec<Answer<'a>> {
        let mut claims = vec![Vec::new(); DETECTORS.len()];
        for document in documents {
            for mention in &document.mentions {
                let (written, written_in) = (UNCOMMITTED, document.path.as_str());
                let claim =
                    Claim { document, mention, written, written_in, arrived: written, within: "" };
                claims[mention.detector].push(claim);
            }
        }

        let look_for = |claims: &Vec<Claim<'a>>| {
            let Some(first) = claims.first() else { return Vec::new() };
            let detector = DETECTORS[first.mention.detector];
            let _span = tracing::debug_span!("look for names", kind = detector.kind()).entered();
            detector.look_for(self, claims)
        };
        let presences: Vec<_> = claims.par_iter().with_max_len(1).map(look_for).collect();
        let (mut answers, mut absent) = (Vec::new(), Vec::new());
        for (claim, presence) in claims.into_iter().flatten().zip(presences.into_iter().flatten()) {
            match presence {
                Presence::Absent => absent.push(claim),
                Presence::AbsentFrom(within) => absent.push(Claim { within, ..claim }),
                _ => answers.push(Answer { claim, presence, ending: None, doubted_since: None }),
            }
        }

        self.date(&mut absent);
        self.homes.get_or_init(|| homes::find(self.history, &absent));
        for claims in absent.chunk_by(|one, other| one.mention.detector == other.mention.detector) {
            let detector = DETECTORS[claims[0].mention.detector];
            let _span = tracing::debug_span!("find fates", kind = detector.kind()).entered();
            let mut fates = detector.fates(self, claims);
            self.doubt_moved_links(claims, &mut fates);
            for (&claim, ending) in claims.iter().zip(fates) {
                let mut ending = ending.filter(|ending| !self.tells_of_the_rename(&claim, ending));
                let doubt = ending.take_if(|ending| match ending.outcome {
                    Became::Doubtful => true,
                    Became::Superseded { .. } => false,
                    _ => claim.document.may_mean_the_past(claim.mention),
                });
                let doubted_since = doubt.map(|doubt| doubt.commit);
                answers.push(Answer { claim, presence: Presence::Absent, ending, doubted_since });
            }
        }
        answers
    }

    /// Whether a claim's line goes on to the new name, as "`a.go` → `b.go`" does.
    fn tells_of_the_rename(&self, claim: &Claim<'_>, ending: &Ending) -> bool {
        let Became::Renamed { spelling: Some(new), .. } = &ending.outcome else { return false };
        let rest = self.text_of(claim.document).get(claim.mention.span.end..).unwrap_or_default();
        let line = rest.lines().next().unwrap_or_default();
        // The new path may since have gained a folder in front.
        let ends_it = |word: &str| word.contains('/') && has_ending(new, word);
        let has_it = |to: &str| to.contains(new) || to.split(['`', ' ']).any(ends_it);
        ["→", "->", "=>"]
            .iter()
            .any(|arrow| line.split_once(arrow).is_some_and(|(_, to)| has_it(to)))
    }
}
