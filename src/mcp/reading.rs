//! The tools that read.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::search::Query;
use strata_ops::View;
use strata_ops::common::grounds::Shown;
use strata_ops::ledger::attempt::{is_open, note_hits};
use strata_ops::querying::list::Filter;
use strata_ops::querying::{brief, search, show};
use strata_ops::reviewing::{queue, triage};
use strata_ops::store::Audience;

use super::bound::limit_for;
use super::citation::cited;
use super::tool::{Call, Reply, date};

const MAX_BUDGET: usize = 12_000;
const MAX_NEIGHBOURS: usize = 25;
const DEFAULT_LIMIT: usize = 8;
const MAX_LIMIT: usize = 30;

/// What the team knows, doubts first: all of it, or for a `task` or some `paths`. Read it before you plan.
#[derive(Deserialize, JsonSchema)]
pub struct Briefing {
    task: Option<String>,
    paths: Option<Vec<String>>,
    /// 400 to 12000 characters.
    budget: Option<usize>,
}

/// Search the memory, dead ends included. Check `thin` hits, and try other words after `not_known`.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    query: String,
    limit: Option<usize>,
    #[serde(rename = "type")]
    kind: Option<String>,
    /// True on this day, YYYY-MM-DD.
    as_of: Option<String>,
    /// Known on this day.
    known_at: Option<String>,
}

/// One entry in full, or up to 30, with premises, dependents and log. Read it before you build on it or
/// judge it.
#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// An entry's `ref`.
    id: Option<String>,
    ids: Option<Vec<String>>,
    /// The last `next_offset`.
    offset: Option<usize>,
}

/// Flagged entries in the order to judge them, with what changed. Check each, then call `still_holds`,
/// `amend`, `supersede` or `disprove`.
#[derive(Deserialize, JsonSchema)]
pub struct ReviewQueue {
    limit: Option<usize>,
    offset: Option<usize>,
}

impl Briefing {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let project = &call.context.project;
        let budget =
            Some(self.budget.unwrap_or(project.config.briefing.budget).min(max_budget(call)));
        let paths =
            self.paths.iter().flatten().map(|path| project.path_of(&project.root, path.as_ref()));
        let request = brief::Request {
            budget,
            task: self.task,
            paths: paths.collect::<Result<_>>()?,
            ..Default::default()
        };
        let (view, briefing) = if request.is_for_some_work() {
            let searcher = call.store.searcher(call.context)?;
            let (briefing, _) = brief::brief_for_work(&searcher, &request)?;
            call.client.has_read(&briefing.entries);
            (searcher.view, briefing)
        } else {
            let view = call.store.view(call.context)?;
            (view, brief::brief(call.context, view, &request)?)
        };
        call.client.readings.note_lines(view, &briefing.entries);
        let entries: Vec<_> =
            briefing.entries.iter().map(|id| cited(view, id, json!({}))).collect();
        Ok(Reply::of(
            json!({"text": briefing.text, "entries": entries, "omitted": briefing.omitted}),
        ))
    }
}

impl Search {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let (as_of, known_at) = (date(self.as_of)?, date(self.known_at)?);
        let filter =
            Filter { kinds: self.kind.into_iter().collect(), as_of, known_at, ..Filter::default() };
        let query = Query::parse(&self.query)?;
        let request = search::Request { query, limit: limit(self.limit), filter, explain: false };
        let attempt = call.client.attempt.as_deref().filter(|id| is_open(call.context, id));
        let searcher = call.store.searcher(call.context)?;
        let results =
            searcher.search(&request, |view, hits| note_hits(call.context, view, attempt, hits))?;
        let hits = || results.hits.iter().map(|hit| &hit.summary.name);
        call.client.has_read(hits());
        call.client.readings.note_lines(searcher.view, hits());
        Ok(Reply::of(results))
    }
}

impl Show {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let view = call.store.view(call.context)?;
        // A third of a result leaves room for JSON's escapes and for the rest of the entry.
        let (offset, body_bytes) = (self.offset.unwrap_or(0), limit_for(call.agent) / 3);
        let mut show = |id: &String, page_bytes| {
            call.client.readings.note(view, &[view.corpus.lookup(id)?], Shown::Whole);
            let shown = show::show(view, id)?;
            call.client.has_read([&shown.summary.name]);
            Ok(page_of(view, shown, offset..offset.saturating_add(page_bytes)))
        };
        match (self.id, self.ids) {
            (Some(id), None) => show(&id, body_bytes).map(Reply::Result),
            (None, Some(ids)) if (1..=MAX_LIMIT).contains(&ids.len()) => {
                let entries = ids.iter().map(|id| show(id, body_bytes / ids.len()));
                Ok(Reply::Result(json!({"entries": entries.collect::<Result<Vec<_>>>()?})))
            }
            (None, None) => Err(Error::new("wrong arguments for `show`: missing field `id`")
                .help("give `id`, or `ids` for several entries")),
            _ => Err(Error::new("wrong arguments for `show`")
                .help(format!("give either `id`, or from 1 to {MAX_LIMIT} `ids`"))),
        }
    }
}

/// An entry with those bytes of its body, and its nearest neighbours.
fn page_of(view: &View, mut shown: show::Shown, bytes: std::ops::Range<usize>) -> Value {
    let start = shown.body.floor_char_boundary(bytes.start);
    let end = shown.body.floor_char_boundary(bytes.end);
    let next_offset = (end < shown.body.len()).then_some(end);
    shown.body = shown.body[start..end].into();
    shown.log.drain(..shown.log.len().saturating_sub(MAX_NEIGHBOURS));

    let neighbours = [("premises", &mut shown.premises), ("dependents", &mut shown.dependents)]
        .map(|(key, claims)| (key, std::mem::take(claims)));
    let mut result = json!(shown);
    result["next_offset"] = json!(next_offset);
    for (key, claims) in neighbours {
        let nearest = claims.iter().take(MAX_NEIGHBOURS);
        result[key] = nearest.map(|claim| cited(view, &claim.id, claim)).collect();
        result[format!("{key}_total")] = claims.len().into();
    }
    result
}

impl ReviewQueue {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let view = call.store.view(call.context)?;
        let queue::Queue { flagged, unchecked } = queue::queue(view);
        let total = flagged.len();
        let mut page: Vec<_> =
            flagged.into_iter().skip(self.offset.unwrap_or(0)).take(limit(self.limit)).collect();
        let entries = Vec::from_iter(page.iter().map(|item| item.entry));
        call.client.readings.note(view, &entries, Shown::Flag);
        // The queue itself comes from the files, and is no less true where Git fails.
        let warning = triage::triage(call.context, view, &mut page, Audience::Local)
            .map_or_else(Some, |warning| warning.map(Error::new));
        // One long body must not crowd out the other entries. `show` gives the rest of it.
        let body_bytes = limit_for(call.agent) / 3 / page.len().max(1);
        let fitted = |mut item: queue::Item| {
            let end = item.body.floor_char_boundary(body_bytes);
            let next_offset = (end < item.body.len()).then_some(end);
            item.body.truncate(end);
            let mut result = cited(view, &item.id, &item);
            result["next_offset"] = json!(next_offset);
            result
        };
        let page: Vec<_> = page.into_iter().map(fitted).collect();
        Ok(Reply::of(json!({
            "total": total,
            "unchecked": unchecked,
            "agents_may_judge": view.config.agents.clear_flags,
            "flagged": page,
            "warnings": warning.as_slice(),
        })))
    }
}

/// A briefing comes with a list of its entries, which takes as much room again.
pub fn max_budget(call: &Call<'_>) -> usize {
    MAX_BUDGET.min(limit_for(call.agent) * 2 / 5)
}

fn limit(asked: Option<usize>) -> usize {
    asked.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT)
}
