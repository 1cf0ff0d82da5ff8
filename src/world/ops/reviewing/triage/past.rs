//! Asking Git when things became as they are, with one walk for all entries and one for all code.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use crate::pure::anchor::{Sighting, Source};
use crate::pure::corpus::Ix;
use crate::pure::error::Result;
use crate::pure::model::{Anchor, CodePin, Fingerprint};
use crate::pure::sweep::{Cause, CauseKind};
use crate::pure::syntax::{self, MAX_ENTRY_BYTES};
use crate::world::ops::querying::history::is_renamed;
use crate::world::ops::{Context, View};
use crate::world::store::git::{Commit, Content, Repo, Revision};

/// Each asks which commit did a thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question<'v> {
    /// Gave the claim its present words.
    Claim(Ix),
    Status(Ix),
    Stamp(Ix),
    /// Changed the claim from what was pinned.
    Edit(Ix, Fingerprint),
    /// Changed the code from what was pinned. It now lies at the anchor, if anywhere.
    Code(&'v CodePin, Option<&'v Anchor>),
}

/// What Git must be asked, where the files do not say when a cause arose.
pub fn questions<'v>(view: &'v View, ix: Ix, cause: &Cause) -> Vec<Question<'v>> {
    let corpus = &view.corpus;
    let pinned = |premise: Ix| -> Option<Fingerprint> {
        let (_, written) = corpus.edges(ix).find(|(edge, _)| *edge == premise)?;
        Some(corpus.pin(ix, premise, written)?.fingerprint)
            .filter(|pinned| *pinned != corpus[premise].fingerprint)
    };
    match (cause.kind, cause.entry.filter(|premise| corpus.is_own(*premise))) {
        (CauseKind::Code, _) => view
            .code_of(ix)
            .filter(|(_, fate)| !fate.is_same())
            .map(|(pin, fate)| Question::Code(pin, fate.place()))
            .collect(),
        (CauseKind::Edited, Some(premise)) => {
            vec![
                pinned(premise)
                    .map_or(Question::Status(premise), |pinned| Question::Edit(premise, pinned)),
            ]
        }
        (CauseKind::Superseded | CauseKind::Disproven, Some(premise))
            if corpus.dating(premise).closed.is_none() =>
        {
            vec![Question::Status(premise)]
        }
        (CauseKind::Stamped | CauseKind::Missing, _) => vec![Question::Stamp(ix)],
        (CauseKind::Superseded | CauseKind::Disproven | CauseKind::Edited, _) => Vec::new(),
        (CauseKind::Reworded, _) => {
            let judged = corpus[ix].log.iter().rev().find_map(|line| line.text);
            Vec::from_iter(judged.map(|judged| Question::Edit(ix, judged)))
        }
        (CauseKind::Revived | CauseKind::Expired | CauseKind::Upstream | CauseKind::Overdue, _) => {
            Vec::new()
        }
    }
}

#[derive(Default)]
struct Answer {
    /// `None` while it is not committed.
    commit: Option<Commit>,
    /// The file's path and bytes just before, where a diff needs them.
    before: Option<(String, Vec<u8>)>,
}

#[derive(Default)]
pub struct Past<'v>(HashMap<Question<'v>, Answer>);

impl<'v> Past<'v> {
    pub fn ask(
        context: &Context,
        repo: Option<&Repo>,
        view: &View,
        questions: impl Iterator<Item = Question<'v>>,
    ) -> Result<Self> {
        let mut past = Self::default();
        let Some((repo, tip)) = repo.zip(repo.map_or(Ok(None), |repo| context.tip(repo))?) else {
            return Ok(past);
        };
        let (code, entries): (Vec<_>, Vec<_>) = questions
            .collect::<HashSet<_>>()
            .into_iter()
            .partition(|question| matches!(question, Question::Code(..)));
        for (asked, is_code) in [(code, true), (entries, false)] {
            let paths: Vec<_> = asked.iter().map(|question| question.path(view)).collect();
            let paths: Vec<_> = paths.iter().map(String::as_str).collect();
            let is_renamed = |old: Content<'_>, new: Content<'_>| {
                if is_code {
                    shares_most_lines(old.1, new.1)
                } else {
                    is_renamed(&view.config)(old, new)
                }
            };
            repo.follow(tip, &paths, is_renamed, |nth, revision| {
                past.learn(repo, view, asked[nth], revision)
            })?;
        }
        Ok(past)
    }

    /// Goes back through a file's revisions, until one from before the thing was done.
    fn learn(
        &mut self,
        repo: &Repo,
        view: &View,
        question: Question<'v>,
        revision: &Revision<'_>,
    ) -> Result<ControlFlow<()>> {
        let bytes = revision.blob.map_or(Ok(None), |blob| repo.blob(blob, MAX_ENTRY_BYTES))?;
        let answer = self.0.entry(question).or_default();
        if !question.is_before(view, revision.path, bytes.as_deref()) {
            answer.commit = Some(repo.describe(revision.commit)?);
            return Ok(ControlFlow::Continue(()));
        }
        if matches!(question, Question::Edit(..) | Question::Code(..)) {
            answer.before = bytes.map(|bytes| (revision.path.into(), bytes));
        }
        Ok(ControlFlow::Break(()))
    }

    pub fn commit(&self, question: &Question<'v>) -> Option<&Commit> {
        self.0.get(question)?.commit.as_ref()
    }

    pub fn before(&self, question: &Question<'v>) -> Option<&(String, Vec<u8>)> {
        self.0.get(question)?.before.as_ref()
    }
}

impl Question<'_> {
    fn path(&self, view: &View) -> String {
        match *self {
            Self::Claim(ix) | Self::Status(ix) | Self::Stamp(ix) | Self::Edit(ix, _) => {
                view.corpus[ix].path.to_string()
            }
            Self::Code(_, Some(now)) => now.path.clone(),
            Self::Code(pin, None) => {
                Anchor::parse(&pin.anchor).map(|anchor| anchor.path).unwrap_or_default()
            }
        }
    }

    /// `bytes` is `None` where a commit deleted the file: for code that is a change like any other,
    /// while an entry that had this path before was another entry.
    fn is_before(&self, view: &View, path: &str, bytes: Option<&[u8]>) -> bool {
        let Some(bytes) = bytes else { return !matches!(self, Self::Code(..)) };
        let then = || syntax::read(path, bytes, &view.config);
        match *self {
            Self::Claim(ix) => then().fingerprint != view.corpus[ix].fingerprint,
            Self::Status(ix) => then().status != view.corpus[ix].status,
            Self::Stamp(_) => !then().stamped,
            Self::Edit(_, pinned) => then().fingerprint == pinned,
            Self::Code(pin, _) => matches!(sighting(pin, path, bytes), Sighting::Same(_)),
        }
    }
}

pub fn sighting(pin: &CodePin, path: &str, bytes: &[u8]) -> Sighting {
    Anchor::parse(&pin.anchor)
        .map_or(Sighting::Lost, |was| Source::new(path, bytes).find(&pin.print, was.lines))
}

fn shares_most_lines(old: &[u8], new: &[u8]) -> bool {
    let [old, new] = [old, new].map(|bytes| {
        bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).collect::<HashSet<_>>()
    });
    old.intersection(&new).count() * 2 > old.len().max(new.len())
}
