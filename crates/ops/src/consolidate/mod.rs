//! `consolidate`: the end-of-work pass. It sweeps, then lists what wants a decision. It rewrites no claim.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::ledger::{Followed, Line, Retrievals};
use strata_core::model::prose::count;
use strata_core::model::{CommandLine, Id, PLACEHOLDER, Standing, Text};
use strata_core::skill::{self, SkillChange};
use strata_core::sweep::Cause;

use super::common::built_skills::SkillFile;
use super::ledger::report::{Proposal, Row, proposals};
use super::querying::search::Searcher;
use super::reviewing::queue::queue;
use super::suggesting::{Suggestion, Suggestions};
use super::{Context, Stamping, View, Written};

/// The types that are worked out from something else, and so should name it.
const CONCLUSIONS: [&str; 3] = ["decision", "finding", "lesson"];

/// The types that record or name something, and so do not go out of date.
const RECORDS: [&str; 6] =
    ["dead-end", "definition", "entity", "incident", "question", "reference"];

/// The agenda, in its order: a kind, a heading, and what finds its items.
const TOPICS: &[(&str, &str, Finder)] = &[
    ("flag", "Flags", flags),
    ("contradiction", "Contradictions", contradictions),
    ("eviction", "Harmful entries", evictions),
    ("disputed", "Followed or not", disputes),
    ("near-duplicate", "Near duplicates", near_duplicates),
    ("replacement", "Likely replacements", likely_replacements),
    ("old-assumption", "Old assumptions never settled", old_assumptions),
    ("no-premise", "Conclusions with no premise or anchor", without_premise),
    ("skill-ready", "Procedures ready to be skills", ready_for_skills),
    ("unwatched", "Claims that nothing watches", unwatched),
];

type Finder = fn(&Survey<'_>) -> Vec<Item>;

#[derive(Clone, Debug, Serialize)]
pub struct Agenda {
    pub counts: Counts,
    pub topics: Vec<Topic>,
    /// The items of all topics, in the order of the topics.
    pub agenda: Vec<Item>,
}

/// Counts of the project's own entries, as they are after the sweep.
#[derive(Clone, Debug, Serialize)]
pub struct Counts {
    pub entries: usize,
    pub settled: usize,
    pub assumed: usize,
    pub dead: usize,
    pub needs_review: usize,
    pub conclusions: usize,
    pub conclusions_without_premise: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Topic {
    pub kind: &'static str,
    pub heading: &'static str,
    pub count: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Item {
    pub kind: &'static str,
    pub id: Id,
    pub title: Text,
    /// The other entries that it concerns.
    pub with: Vec<Id>,
    pub why: String,
    /// The likeliest way to settle it.
    pub command: String,
}

/// What a topic's finder is given.
struct Survey<'a> {
    context: &'a Context,
    view: &'a View,
    retrievals: &'a Retrievals<'a>,
    /// The project's entries that are served as true, by id. Episodes are raw record, and left out.
    current: Vec<Ix>,
    assumed_days: u32,
    /// For the entries that were recorded last.
    suggestions: Suggestions,
}

pub fn consolidate(context: &Context, assumed_days: u32) -> Result<Written<Agenda>> {
    context.write(Stamping::All, |draft| {
        let view = draft.refresh();
        let corpus = &view.corpus;
        let current = view
            .by_id(corpus.own().filter(|ix| corpus.is_current(*ix) && !corpus[*ix].is_episode()));
        let suggestions = Searcher::new(context, view).suggest_for_latest(&current);
        let attempts = context.project.attempts()?;
        let survey = Survey {
            context,
            view,
            retrievals: &view.retrievals(&attempts),
            current,
            assumed_days,
            suggestions,
        };
        let (mut topics, mut agenda) = (Vec::new(), Vec::new());
        for &(kind, heading, find) in TOPICS {
            let items = find(&survey);
            topics.push(Topic { kind, heading, count: items.len() });
            agenda.extend(items.into_iter().map(|item| Item { kind, ..item }));
        }
        Ok(Agenda { counts: survey.counts(), topics, agenda })
    })
}

impl Survey<'_> {
    fn item(&self, ix: Ix, why: impl Into<String>, command: impl ToString) -> Item {
        let (id, title) = (self.view.corpus.name(ix), self.view.corpus[ix].title.clone());
        Item {
            kind: "",
            id,
            title,
            with: Vec::new(),
            why: why.into(),
            command: command.to_string(),
        }
    }

    /// The start of a command that acts on one entry.
    fn command(&self, verb: &str, ix: Ix) -> CommandLine {
        CommandLine::strata(verb).operand(self.view.corpus.name(ix))
    }

    /// Two entries of which one should go.
    fn pair(&self, (ix, other): (Ix, Ix), relation: &str) -> Item {
        let other = self.view.corpus.name(other);
        let supersede = self.command("supersede", ix).option("--with", &other).asking_why();
        let command = format!("{supersede}  # or the other way round");
        let item = self.item(ix, format!("{relation} {other}"), command);
        Item { with: vec![other], ..item }
    }

    fn conclusions(&self) -> impl Iterator<Item = Ix> {
        self.current
            .iter()
            .copied()
            .filter(|ix| CONCLUSIONS.contains(&self.view.corpus[*ix].kind.as_str()))
    }

    /// A conclusion that is anchored rests on its code, and needs no other premise.
    fn unfounded(&self) -> impl Iterator<Item = Ix> {
        let corpus = &self.view.corpus;
        self.conclusions()
            .filter(|ix| corpus[*ix].depends_on.is_empty() && corpus[*ix].anchors.is_empty())
    }

    fn counts(&self) -> Counts {
        let View { corpus, flags, .. } = self.view;
        let standings = || corpus.own().map(|ix| corpus.standing(ix));
        Counts {
            entries: corpus.own().len(),
            settled: standings().filter(|standing| *standing == Standing::Settled).count(),
            assumed: standings().filter(|standing| *standing == Standing::Assumed).count(),
            dead: standings().filter(|standing| standing.is_dead()).count(),
            needs_review: flags.flagged(corpus).count(),
            conclusions: self.conclusions().count(),
            conclusions_without_premise: self.unfounded().count(),
        }
    }
}

fn flags(survey: &Survey<'_>) -> Vec<Item> {
    let item = |flagged: super::reviewing::queue::Item| Item {
        with: flagged.because.iter().filter_map(|cause| cause.premise.clone()).collect(),
        ..survey.item(flagged.entry, Cause::summary(&flagged.because), flagged.command)
    };
    queue(survey.view).flagged.into_iter().map(item).collect()
}

fn contradictions(survey: &Survey<'_>) -> Vec<Item> {
    let (corpus, mut told) = (&survey.view.corpus, foldhash::HashSet::default());
    let pairs =
        survey.current.iter().flat_map(|ix| corpus.rivals(*ix).iter().map(|rival| (*ix, *rival)));
    // No command can supersede one twin by the other. `lint` says what to do about those.
    let pairs = pairs.filter(|(ix, rival)| !corpus.has_duplicate_id(*ix, *rival));
    let once_each = pairs.filter(|(ix, rival)| told.insert((*ix.min(rival), *ix.max(rival))));
    once_each.map(|pair| survey.pair(pair, "contradicts")).collect()
}

fn evictions(survey: &Survey<'_>) -> Vec<Item> {
    let item =
        |proposal: Proposal| survey.item(proposal.entry, proposal.evidence, proposal.command);
    proposals(survey.view, survey.retrievals).into_iter().map(item).collect()
}

/// The newest come first, because somebody may still remember those attempts.
fn disputes(survey: &Survey<'_>) -> Vec<Item> {
    let item = |line: &Line<'_>| {
        let row = Row::of(survey.view, line);
        Some(survey.item(line.entry?, row.dispute()?, row.verdict_command()))
    };
    let lines = survey.retrievals.lines().iter().rev();
    lines.filter(|line| line.followed == Followed::Disputed).filter_map(item).collect()
}

fn near_duplicates(survey: &Survey<'_>) -> Vec<Item> {
    let corpus = &survey.view.corpus;
    let pairs = strata_core::search::near_duplicates(corpus).into_iter();
    let unopposed = pairs.filter(|(ix, other)| !corpus.rivals(*ix).contains(other));
    unopposed.map(|pair| survey.pair(pair, "says much the same as")).collect()
}

/// Those that most rests on come first. One with a `review_by` has its day, and will be flagged then.
fn old_assumptions(survey: &Survey<'_>) -> Vec<Item> {
    let View { corpus, flags, .. } = survey.view;
    let age = |ix: Ix| {
        let last_looked_at =
            corpus[ix].log.iter().map(|line| line.date).fold(corpus[ix].recorded, Ord::max)?;
        Some(corpus.today().days_since(last_looked_at))
            .filter(|days| *days >= survey.assumed_days.into())
    };
    let is_open = |ix: &Ix| {
        corpus.standing(*ix) == Standing::Assumed
            && corpus[*ix].review_by.is_none()
            && !flags.needs_review(*ix)
    };
    let mut old: Vec<_> = survey
        .current
        .iter()
        .copied()
        .filter(is_open)
        .filter_map(|ix| Some((ix, age(ix)?)))
        .collect();
    old.sort_by_cached_key(|(ix, days)| std::cmp::Reverse((corpus.dependents(*ix).count(), *days)));
    let item = |(ix, days)| {
        let why = format!(
            "assumed and not judged for {days} days, with {}",
            count(corpus.dependents(ix).count(), "dependent")
        );
        survey.item(ix, why, survey.command("settle", ix).asking_why())
    };
    old.into_iter().map(item).collect()
}

fn likely_replacements(survey: &Survey<'_>) -> Vec<Item> {
    let corpus = &survey.view.corpus;
    // Two entries that contradict each other are on the agenda already.
    let is_news = |suggestion: &&Suggestion| {
        let [new, old] = [&suggestion.entry.id, &suggestion.other.id].map(|id| corpus.find(id));
        !matches!((new, old), (Ok(new), Ok(old)) if corpus.rivals(new).contains(&old))
    };
    survey.suggestions.replacements.iter().filter(is_news).map(suggested).collect()
}

/// Those for which there is a suggestion come first.
fn without_premise(survey: &Survey<'_>) -> Vec<Item> {
    let corpus = &survey.view.corpus;
    let (mut items, mut rest) = (Vec::new(), Vec::new());
    for ix in survey.unfounded() {
        let id = &corpus[ix].id;
        match survey.suggestions.premises.iter().find(|suggestion| suggestion.entry.id == *id) {
            Some(suggestion) => items.push(suggested(suggestion)),
            None => {
                let command = CommandLine::strata("suggest").operand(id);
                rest.push(survey.item(ix, "no premise's death would flag it", command));
            }
        }
    }
    items.append(&mut rest);
    items
}

fn suggested(suggestion: &Suggestion) -> Item {
    let Suggestion { pair, entry, other, evidence, accept, .. } = suggestion;
    Item {
        kind: "",
        id: entry.id.clone(),
        title: entry.title.clone(),
        with: vec![other.id.clone()],
        why: format!("it probably {} {}. {evidence}", pair.relation().verb(), other.id),
        command: accept.to_string(),
    }
}

/// The claims that no change would ever flag. A conclusion with no premise has a topic of its own.
fn unwatched(survey: &Survey<'_>) -> Vec<Item> {
    let View { corpus, flags, .. } = survey.view;
    let unfounded: foldhash::HashSet<Ix> = survey.unfounded().collect();
    let mut entries = survey.current.clone();
    // Those that most rests on come first, since a flag on one of them would reach the furthest.
    entries.sort_by_cached_key(|ix| std::cmp::Reverse(corpus.dependents(*ix).count()));

    let mut items = Vec::new();
    for ix in entries {
        let entry = &corpus[ix];
        let is_watched = !entry.depends_on.is_empty()
            || entry.review_by.is_some()
            || entry.valid_to.is_some()
            || survey.view.code_of(ix).next().is_some();
        let is_listed_elsewhere = unfounded.contains(&ix) || flags.needs_review(ix);
        if is_watched || is_listed_elsewhere || RECORDS.contains(&entry.kind.as_str()) {
            continue;
        }
        let (why, command) = if entry.anchors.is_empty() {
            let amend = CommandLine::strata("amend").operand(&entry.id);
            (
                "it has no anchor, no premise and no date for review",
                amend.option("--anchor", PLACEHOLDER).asking_why(),
            )
        } else {
            ("its anchors are not pinned", CommandLine::strata("sweep").flag("--pin"))
        };
        items.push(survey.item(ix, why, command));
    }
    items
}

fn ready_for_skills(survey: &Survey<'_>) -> Vec<Item> {
    let View { corpus, flags, .. } = survey.view;
    let source = |file: &SkillFile| match file.built.due(corpus, flags)? {
        SkillChange::Skill { source, .. } => Some(source),
        SkillChange::Withdrawal(_) => None,
    };
    let built: foldhash::HashSet<_> =
        SkillFile::all(&survey.context.project).iter().filter_map(source).collect();
    let followed = survey.retrievals.proofs();
    let is_ready = |ix: &&Ix| {
        corpus[**ix].is_procedure()
            && !built.contains(*ix)
            && skill::check_buildable(corpus, flags, &followed, **ix).is_ok()
    };
    let item = |ix: &Ix| {
        survey.item(
            *ix,
            count(skill::proof_count(corpus, &followed, *ix), "proof"),
            survey.command("skill build", *ix),
        )
    };
    survey.current.iter().filter(is_ready).map(item).collect()
}
