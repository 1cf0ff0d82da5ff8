//! Finds the faults that a commit brings in, as opposed to those that the store already had.

use foldhash::{HashMap, HashSet};

use super::{Finding, Place, Report};
use crate::corpus::{Corpus, Ix};
use crate::model::{Config, Entry, Id, Key, Level, Rule, Standing, Text};
use crate::sweep::{CauseKind, Flags};

/// The store as a commit has it, or as the commit that is being made will have it.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub corpus: &'a Corpus,
    pub flags: &'a Flags,
    pub config: &'a Config,
}

/// The store before a commit, and which entry of the commit each of its own has become.
pub struct Before<'a> {
    pub(super) state: State<'a>,
    pub(super) became: Vec<(Ix, Option<Ix>)>,
}

impl<'a> Before<'a> {
    /// An entry is recognised in the commit by its file, or else by its id, or else by having the
    /// same words under a new id, or else by the file that it was `moved_to`.
    pub fn new(
        state: State<'a>,
        after: &Corpus,
        moved_to: &dyn Fn(&Entry) -> Option<Text>,
    ) -> Self {
        let by_path: HashMap<_, _> = after.own().map(|ix| (&after[ix].path, ix)).collect();
        let new_ids = after.own().filter(|ix| {
            state.corpus.find(&after[*ix].id).is_err() && after[*ix].fingerprint.has_words()
        });
        let by_words: HashMap<_, _> = new_ids.map(|ix| (after[ix].fingerprint, ix)).collect();
        let became = |old: &Entry| {
            let by_name = by_path.get(&old.path).copied().or_else(|| after.find(&old.id).ok());
            let by_move = || by_path.get(&moved_to(old)?).copied();
            by_name.or_else(|| by_words.get(&old.fingerprint).copied()).or_else(by_move)
        };
        Self {
            state,
            became: state.corpus.own().map(|ix| (ix, became(&state.corpus[ix]))).collect(),
        }
    }

    /// The entries that the commit deletes.
    pub fn deleted(&self) -> impl Iterator<Item = &'a Entry> {
        self.became.iter().filter(|(_, new)| new.is_none()).map(|(old, _)| &self.state.corpus[*old])
    }

    /// The entries of the commit for which `was` held true before it.
    fn those(&self, was: impl Fn(State<'_>, Ix) -> bool) -> impl Iterator<Item = Ix> {
        self.became.iter().filter(move |(old, _)| was(self.state, *old)).filter_map(|(_, new)| *new)
    }
}

/// The findings to show for a commit, each with its level. A commit is refused only for an error
/// that none of its parents had. An old fault is a warning if the commit touches its file, and is
/// otherwise not mentioned.
pub fn check(
    after: State<'_>,
    parents: &[Before<'_>],
    is_touched: impl Fn(&str) -> bool,
) -> Vec<(Finding, Level)> {
    let State { corpus, flags, config } = after;
    let mut inherited: Vec<_> = parents.iter().map(|parent| tally(parent, corpus)).collect();
    let reached = reached_by_new_deaths(after, parents);
    let mut findings = super::check(corpus, flags, config);
    findings.extend(changed_code(after, parents));
    findings.sort_by_key(|finding| finding.entry);
    let weigh = |finding: Finding| {
        let identity = identity(&corpus[finding.entry].id, &finding);
        let mut is_old = false;
        for left in inherited
            .iter_mut()
            .filter_map(|tally| tally.get_mut(&identity))
            .filter(|left| **left > 0)
        {
            (*left, is_old) = (*left - 1, true);
        }
        let level = match finding.rule {
            Rule::Unswept if reached.contains(&finding.entry) => Level::Error,
            rule if !is_old => config.level(rule),
            rule if rule == Rule::Unswept || is_touched(&corpus[finding.entry].path) => Level::Warn,
            _ => Level::Off,
        };
        (level != Level::Off).then_some((finding, level))
    };
    findings.into_iter().filter_map(weigh).collect()
}

type Identity = (Id, Rule, String);

fn identity(id: &Id, finding: &Finding) -> Identity {
    // These messages name other entries or files, which may be renamed while the fault stays.
    let is_one_per_entry =
        matches!(finding.rule, Rule::DuplicateId | Rule::DependencyCycle | Rule::SupersessionCycle);
    (
        id.clone(),
        finding.rule,
        if is_one_per_entry { String::new() } else { finding.message.clone() },
    )
}

fn tally(parent: &Before<'_>, after: &Corpus) -> HashMap<Identity, usize> {
    let State { corpus, flags, config } = parent.state;
    let mut tally = HashMap::default();
    for finding in super::check(corpus, flags, config) {
        if let (_, Some(new)) = parent.became[finding.entry.index()] {
            *tally.entry(identity(&after[new].id, &finding)).or_default() += 1;
        }
    }
    tally
}

/// The entries that are in doubt because this commit buries a premise. The commit and its parents
/// are all read as of today, so a premise that has merely expired is dead in the parents too, and
/// does not count.
fn reached_by_new_deaths(after: State<'_>, parents: &[Before<'_>]) -> HashSet<Ix> {
    let State { corpus, flags, .. } = after;
    let among = |was: fn(State<'_>, Ix) -> bool| {
        parents.iter().flat_map(|parent| parent.those(was)).collect::<HashSet<_>>()
    };
    let (was_dead, existed) =
        (among(|old, ix| old.corpus.standing(ix).is_dead()), among(|_, _| true));
    let is_ended_now = |ix: &Ix| match corpus.standing(*ix) {
        Standing::Expired if !existed.contains(ix) => false,
        standing => standing.is_dead() && !was_dead.contains(ix),
    };
    let mut pending: Vec<_> = corpus.own().filter(is_ended_now).map(|ix| (ix, false)).collect();
    let mut reached = HashSet::default();
    while let Some((premise, is_relayed)) = pending.pop() {
        for ix in corpus.dependents(premise) {
            let mut causes = flags
                .causes(ix)
                .iter()
                .filter(|cause| cause.entry == Some(premise) && cause.kind.is_doubt());
            if causes.any(|cause| (cause.kind == CauseKind::Upstream) == is_relayed)
                && reached.insert(ix)
            {
                pending.push((ix, true));
            }
        }
    }
    reached
}

fn changed_code(after: State<'_>, parents: &[Before<'_>]) -> Vec<Finding> {
    let has_drifted = |state: State<'_>, ix| {
        state.flags.causes(ix).iter().any(|cause| cause.kind == CauseKind::Code)
    };
    let already: HashSet<_> = parents.iter().flat_map(|parent| parent.those(has_drifted)).collect();
    let mut report = Report { corpus: after.corpus, findings: Vec::new() };
    for ix in after.corpus.own().filter(|ix| has_drifted(after, *ix) && !already.contains(ix)) {
        let message =
            format!("this commit changes the code that `{}` describes", after.corpus[ix].id);
        let help = "`strata review` shows the change, and how to judge the entry";
        report.add(ix, Rule::CodeChanged, Place::Value(Key::Anchors), message, help);
    }
    report.findings
}
