//! Links to headings. A name is `path#fragment`, with no path for a link within its own document.

mod anchors;

use foldhash::HashMap;
use rayon::prelude::*;
use strata_core::syntax::text_of;
use strata_core::text::paths::is_markdown;

use super::paths::path_in_link;
use super::{Became, Detector, Ending, Example, Presence, folded};
use crate::codebase::{Content, File};
use crate::engine::{Claim, Engine};
use crate::history::History;
use crate::mentions::{Form, Mention, Piece, Usage, Word};

pub struct GoneHeading;

impl Detector for GoneHeading {
    fn kind(&self) -> &'static str {
        "gone-heading"
    }

    fn summary(&self) -> &'static str {
        "A document links to a heading that has since been removed."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "See [keys](/ops.md#rotate-keys), [logs](/ops.md#logs) and [more](/ops.md#typo).",
                before: &[("ops.md", "## Rotate keys\n\nMonthly.\n\n## Logs\n")],
                after: &[("ops.md", "## Change keys\n\nMonthly.\n\n## Output {#logs}\n")],
                found: &["/ops.md#rotate-keys"],
            },
            Example {
                text: "See [keys](/ops.md#keys) and [logs](/run.md#logs).",
                before: &[("ops.md", "## Keys\n"), ("run.md", "## Logs\n")],
                after: &[("ops.md", "<!-- include: keys.md -->\n"), ("run.md", "Run it.\n")],
                found: &["/run.md#logs"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        let Piece::Link((target, at)) = piece else { return Vec::new() };
        let Some((page, fragment)) = target.split_once('#') else { return Vec::new() };
        let link = page_in((page, at));
        let key = folded(&percent_encoding::percent_decode_str(fragment).decode_utf8_lossy());
        let to_heading = |link: Mention| Mention {
            name: format!("{}#{key}", link.name).as_str().into(),
            span: link.span.start..at + target.len(),
            ..link
        };
        link.filter(|_| !key.is_empty()).map(to_heading).into_iter().collect()
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        let pages: Vec<_> = claims.iter().map(|claim| page_of(engine, claim)).collect();
        let distinct: HashMap<_, _> = pages.iter().flatten().map(|it| (&it.path, *it)).collect();
        let read: Vec<_> = Vec::from_iter(distinct)
            .into_par_iter()
            .map(|(path, page)| (path, keys_of(engine.history, page)))
            .collect();
        let keys = HashMap::from_iter(read);
        let presence = |(claim, page): (&Claim<'a>, &Option<&'a File>)| match page {
            Some(page) if keys[&page.path].contains(&parts(claim).1.into()) => {
                Presence::In(&page.path)
            }
            Some(_) => Presence::Absent,
            // A page that is gone is a `gone-path`.
            None => Presence::Excused,
        };
        claims.iter().zip(&pages).map(presence).collect()
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        absent.iter().map(|claim| fate(engine, claim)).collect()
    }
}

/// The page that a link leads to, given all that comes before its `#`.
fn page_in((page, at): Word<'_>) -> Option<Mention> {
    let to = |path| Mention { usage: Usage::Linked, ..Mention::new(path, at..at) };
    let on_github = page.strip_prefix("https://github.com/").and_then(|it| it.split('?').next());
    match on_github.map(|it| it.trim_end_matches('/')) {
        _ if page.is_empty() => Some(to("")),
        // A repository's front page shows its README.
        Some(repository) if repository.matches('/').count() == 1 => {
            let branch = format!("{repository}/HEAD").to_lowercase();
            Some(Mention { form: Form::Address(branch.as_str().into()), ..to("/README.md") })
        }
        _ => path_in_link((page, at)),
    }
}

/// The path of a link, and the key of its fragment.
fn parts<'a>(claim: &Claim<'a>) -> (&'a str, &'a str) {
    claim.name().rsplit_once('#').unwrap_or_default()
}

fn page_of<'a>(engine: &Engine<'a>, claim: &Claim<'_>) -> Option<&'a File> {
    let meanings = match parts(claim).0 {
        _ if claim.leads_elsewhere(engine) => return None,
        "" => vec![claim.document.path.clone()],
        path => claim.meanings_of(path, &claim.document.path),
    };
    let with_folder_pages =
        |path: String| [format!("{path}/README.md"), format!("{path}/index.md"), path];
    let mut pages = meanings.into_iter().flat_map(with_folder_pages).filter(|it| is_markdown(it));
    pages.find_map(|path| engine.history.codebase.listed(&path))
}

fn keys_of(history: &History<'_>, page: &File) -> Vec<String> {
    history.learn(page, "anchors", |bytes| anchors::keys_in(&text_of(bytes)))
}

fn fate(engine: &Engine<'_>, claim: &Claim<'_>) -> Option<Ending> {
    let (history, page, (path, key)) = (engine.history, page_of(engine, claim)?, parts(claim));
    let has_it = |file: &File| keys_of(history, file).iter().any(|it| it == key);
    let is_in = |path: &str, content: Option<Content>| {
        content.is_some_and(|it| has_it(&File::new(path, it)))
    };

    // A link within a page may have been moved to another, away from its heading.
    let revisions =
        history.revisions(if path.is_empty() { claim.written_in } else { &page.path }, None);
    let then = revisions.iter().find(|edit| edit.commit >= claim.written)?;
    let existed =
        is_in(then.path, then.new) || then.commit == claim.written && is_in(then.path, then.old);
    let includes_others = |bytes: &[u8]| anchors::includes_others(&text_of(bytes));
    if !existed || history.learn(page, "includes others", includes_others) {
        return None;
    }

    let target = format!("{}#{key}", page.path);
    let removal = [&page.path, then.path]
        .into_iter()
        .find_map(|it| history.last_removal(it, ("anchor", key), has_it));
    let Some(removal) = removal else {
        return Some(Ending { target, commit: claim.arrived, outcome: Became::Gone });
    };
    let new_heading = history.fact(removal.commit, ("new heading", removal.path, key), || {
        let [before, after] = [removal.old, removal.new].map(|it| history.text(removal.path, it));
        anchors::new_heading(key, &before, &after)
    });
    let (page_as_written, _) = claim.mention.text.split_once('#')?;
    let outcome =
        match new_heading.filter(|(name, _)| keys_of(history, page).contains(&folded(name))) {
            // Where a title has punctuation, sites differ in how they spell it.
            Some((name, true))
                if !name.contains("--") && !name.starts_with('-') && !name.ends_with('-') =>
            {
                let spelling = Some(format!("{page_as_written}#{name}"));
                Became::Renamed { now: format!("{}#{name}", page.path), spelling }
            }
            Some((name, _)) => Became::PerhapsRenamed(format!("{}#{name}", page.path)),
            None => Became::Gone,
        };
    Some(Ending { target, commit: removal.commit, outcome })
}
