//! `brief`: the briefing as text, or as the file that agents read before work.

use std::path::Path;

use foldhash::HashSet;
use serde::Serialize;
use strata_core::briefing::{self, Brief, Briefing};
use strata_core::corpus::{Clock, Ix};
use strata_core::error::Result;
use strata_core::model::prose::markdown_text;
use strata_core::model::{Date, Standing};
use strata_core::search::{Query, Scored, snippet};

use super::list::Filter;
use super::search::Searcher;
use crate::common::activity;
use crate::common::briefing_file::BriefingFile;
use crate::reviewing::triage::{Corrector, Sources};
use crate::{Context, View};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In characters; by default the store's own.
    pub budget: Option<usize>,
    pub as_of: Option<Date>,
    pub known_at: Option<Date>,
    /// The work that is about to be done, in words.
    pub task: Option<String>,
    /// The project paths that it will touch.
    pub paths: Vec<String>,
    /// What the corrections are drawn from.
    pub sources: Sources,
}

#[derive(Clone, Debug, Serialize)]
pub struct Filed {
    pub path: String,
    /// Whether the file already said this.
    pub up_to_date: bool,
    /// Where the text went that was typed into the file.
    pub note: Option<String>,
    #[serde(flatten)]
    pub briefing: Briefing,
}

pub fn brief(context: &Context, view: &View, request: &Request) -> Result<Briefing> {
    if request.is_for_some_work() {
        return Ok(brief_for_work(&Searcher::new(context, view), request)?.0);
    }
    let activity = activity::of(&context.project, &view.corpus);
    let corrector = Corrector { view, sources: request.sources };
    Ok(briefing::overview(request.over(&corrector)?, &activity))
}

/// The briefing for a task or some paths, and the hits that it was drawn from.
pub fn brief_for_work(
    searcher: &Searcher<'_>,
    request: &Request,
) -> Result<(Briefing, Vec<Scored>)> {
    let view = searcher.view;
    let corrector = Corrector { view, sources: request.sources };
    let brief = request.over(&corrector)?;
    let task = request.task.as_deref().map(Query::parse).transpose()?;
    let filter = Filter { as_of: request.as_of, known_at: request.known_at, ..Filter::default() };
    let passes = filter.test(view)?;
    let anchored = about_paths(view, &request.paths);
    let (mut matches, mut stems) = (anchored.clone(), HashSet::default());
    let mut all_hits = Vec::new();
    // A file's name says what it is about; its folders and its ending mostly do not.
    let names = request.paths.iter().filter_map(|path| Path::new(path).file_stem()?.to_str());
    for query in task.into_iter().chain(names.map(Query::of_text)) {
        let (scoring, _) = searcher.recall(&query);
        let hits = searcher.best_for_task(&scoring, &|ix| {
            passes(ix) || view.corpus.standing(ix) == Standing::Disproven
        });
        matches.extend(hits.iter().map(|hit| hit.entry));
        all_hits.extend(hits);
        stems.extend(scoring.stems);
    }
    let mut seen = HashSet::default();
    matches.retain(|ix| seen.insert(*ix));

    let work = [request.task.as_slice(), &request.paths].concat().join(", ");
    let found = match brief.clock {
        _ if !matches.is_empty() => "",
        Some(_) => " Nothing that held on that day matches it.",
        None => " Nothing in the store matches it.",
    };
    let about = format!("For: “{}”.{found}", markdown_text(&work, brief.budget.min(2_000) / 16));
    Ok((
        briefing::for_task(brief, &about, &anchored, &matches, |ix| {
            snippet(&view.body(ix), &stems)
        }),
        all_hits,
    ))
}

/// The entries that are anchored in the paths, and those whose own files the paths are.
fn about_paths(view: &View, paths: &[String]) -> Vec<Ix> {
    if paths.is_empty() {
        return Vec::new();
    }
    let mut entries = view.anchored_at(paths);
    let is_named = |ix: &Ix| paths.iter().any(|path| view.corpus[*ix].path == path);
    entries.extend(view.corpus.own().filter(is_named));
    entries
}

/// Writes the briefing's file, unless it is up to date or this is a dry run.
pub fn file(context: &Context, budget: Option<usize>) -> Result<Filed> {
    // Held from reading to writing, so that a slow run cannot put an old briefing over a newer one.
    let lock = context.lock()?;
    let briefing = context.view_under_lock()?.briefing_for_file(&context.project, budget)?;
    let rebuild = BriefingFile::read(&context.project)?.change_to(&briefing.text)?;
    let up_to_date = rebuild.is_none();
    let note = context.write_briefing(rebuild, &lock)?;
    Ok(Filed { path: context.project.config.briefing.path.clone(), up_to_date, note, briefing })
}

impl Request {
    pub fn is_for_some_work(&self) -> bool {
        self.task.is_some() || !self.paths.is_empty()
    }

    fn over<'v>(&self, corrector: &'v Corrector<'v>) -> Result<Brief<'v>> {
        let view = corrector.view;
        let clock = Clock::new(self.as_of, self.known_at, view.corpus.today());
        Ok(Brief { clock, ..view.brief_within(self.budget, corrector)? })
    }
}
