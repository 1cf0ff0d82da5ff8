//! Fixes, renames and accepted suggestions, as new text for the editor to apply.

use std::ops::Range;
use std::path::PathBuf;

use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::lint::{self, Finding, Fix};
use strata_core::model::{Id, Key, Rule};
use strata_core::suggest::Relation;
use strata_core::syntax::{self, Data, Document, Editor, text_of};

use super::Workspace;
use super::navigation::written_references;
use super::nearby::probably_meant;
use crate::checking::lint::apply_fix;
use crate::editing::answer::{Answer, USUAL_REASON};
use crate::querying::search::Searcher;
use crate::suggesting::{Request, Suggestion};
use crate::{Context, Draft, Judgment, Stamping};

pub struct FileChange {
    pub file: PathBuf,
    pub before: String,
    pub after: String,
    pub moved_to: Option<PathBuf>,
}

impl Workspace {
    /// The fixes for the problems on some lines of an open entry, each with a title.
    pub fn fixes(&self, path: &str, lines: &Range<usize>) -> Vec<(String, FileChange)> {
        let Some((ix, text)) = self.open_entry(path) else { return Vec::new() };
        let is_on_lines = |span: &Range<usize>| span.start <= lines.end && lines.start <= span.end;
        let mut fixes: Vec<(String, String)> = Vec::new();

        for (span, meant) in self.slips(ix, text, &is_on_lines) {
            let mut after = text.to_owned();
            after.replace_range(span, &meant);
            fixes.push((format!("Change to `{meant}`"), after));
        }
        for finding in self.findings() {
            let is_fixable = finding.fix.is_some() || finding.rule == Rule::Unswept;
            if finding.entry != ix || !is_fixable {
                continue;
            }
            let placed =
                lint::locate(std::slice::from_ref(&finding), path, text, &self.near.config);
            if placed.iter().any(|found| is_on_lines(&found.span)) {
                fixes.extend(self.fix_finding(&finding, path, text).ok());
            }
        }
        fixes.dedup();
        fixes.into_iter().map(|(title, after)| (title, self.change(path, text, after))).collect()
    }

    /// Each misspelt key or id that `is_wanted`, with what was probably meant.
    fn slips(
        &self,
        ix: Ix,
        text: &str,
        is_wanted: &dyn Fn(&Range<usize>) -> bool,
    ) -> Vec<(Range<usize>, String)> {
        let (corpus, config) = (&self.near.corpus, &self.near.config);
        let mut slips = Vec::new();
        for field in Document::read(text, config).fields {
            if is_wanted(&field.key_span)
                && config.keys_named(&field.key).next().is_none()
                && let Some(meant) = syntax::key_meant_by(&field.key, config)
            {
                slips.push((field.key_span, meant.to_owned()));
            }
        }
        for (id, span) in written_references(text, config) {
            if is_wanted(&span)
                && corpus.resolve(ix, &id).is_err()
                && let Some(meant) = probably_meant(&self.saved.corpus, &id)
                && let Some(at) = text.get(span.clone()).and_then(|link| link.find(id.as_str()))
            {
                let start = span.start + at;
                slips.push((
                    start..start + id.as_str().len(),
                    self.saved.corpus.name(meant).to_string(),
                ));
            }
        }
        slips
    }

    /// Returns the fix's title, and the text with the fix made.
    fn fix_finding(&self, finding: &Finding, path: &str, text: &str) -> Result<(String, String)> {
        let mut editor = Editor::open(path, text.as_bytes(), &self.near.config)?;
        let title = match &finding.fix {
            Some(Fix::DropRepeatedPremises) => "Remove the repeated premises".to_owned(),
            Some(Fix::MarkSuperseded(_)) => "Write down that it is superseded".to_owned(),
            Some(Fix::MarkSuccessor(old)) => format!("Write down that it supersedes `{old}`"),
            None => "Stamp it with `needs_review`".to_owned(),
        };
        match &finding.fix {
            Some(fix) => apply_fix(&self.near, finding.entry, fix, &mut editor)?,
            None => editor.set(Key::NeedsReview, Data::True)?,
        }
        Ok((title, text_of(&editor.finish()?).into_owned()))
    }

    /// The likely premises of an open entry as it was last saved, less those that it now declares.
    pub fn suggested_premises(&self, path: &str) -> Vec<Suggestion> {
        let (Some((ix, _)), Some(saved)) = (self.open_entry(path), self.backlinks.at_path(path))
        else {
            return Vec::new();
        };
        let suggest = || {
            let request = Request { only: Some(Relation::Premise), ..Request::default() };
            Searcher::new(&self.context, &self.saved).suggest(&[saved], &request).premises
        };
        let mut memo = self.memo.borrow_mut();
        let mut suggested = memo.suggestions.entry(path.into()).or_insert_with(suggest).clone();
        let declared = self.near.corpus.names(self.near.corpus.premises(ix));
        suggested.retain(|suggestion| !declared.contains(&suggestion.other.id));
        suggested
    }

    /// What `strata suggest --accept` would do to an open entry: the edge, its pin and a log line.
    pub fn accept_premise(&self, path: &str, premise: &str) -> Result<FileChange> {
        let (_, before) = self.open_entry(path).ok_or_else(not_an_entry)?;
        let signed = Judgment::new(USUAL_REASON, None).sign(&self.context)?;
        let (id, other) = (path.to_owned(), premise.to_owned());
        let answer =
            Answer { id, other, relation: Relation::Premise, accept: true, in_place_of: None };
        self.rehearse(|draft| {
            draft.answer(&[answer], &signed)?;
            Ok(self.change(path, before, drafted_text(draft, path)?))
        })
    }

    /// The id that a rename at the cursor would change, and the span to show it over.
    pub fn renaming(&self, path: &str, offset: usize) -> Result<(Id, Range<usize>)> {
        let (found, span) = self.entry_under_cursor(path, offset).ok_or_else(not_an_entry)?;
        Ok((found.view.corpus.name(found.ix), span.unwrap_or(offset..offset)))
    }

    /// What `strata rename` would do to the entry under the cursor, and to those that name it.
    pub fn rename(&self, path: &str, offset: usize, new: &str) -> Result<Vec<FileChange>> {
        let (found, _) = self.entry_under_cursor(path, offset).ok_or_else(not_an_entry)?;
        let (corpus, old_path) = (&found.view.corpus, found.entry().path.as_str());
        // Its path is exact, where another file may share its id.
        let old = if corpus.is_own(found.ix) {
            old_path.to_owned()
        } else {
            corpus.name(found.ix).to_string()
        };
        let new = Id::for_new_entry(new)?;
        self.rehearse(|draft| {
            let renamed = draft.rename(&old, &new)?;
            let mut changes = Vec::new();
            for id in &renamed.updated {
                let drafted = &draft.view().corpus;
                let path = drafted[drafted.lookup(id.as_str())?].path.as_str();
                if let Some(referrer) = self.entry_in(path).filter(|_| path != old_path) {
                    let before = self.text_of_entry(referrer);
                    changes.push(self.change(path, &before, drafted_text(draft, path)?));
                }
            }
            let after = drafted_text(draft, &renamed.path)?;
            let mut itself = self.change(old_path, &self.text_of_entry(found), after);
            if renamed.path != old_path {
                itself.moved_to = Some(self.context.project.root.join(&renamed.path));
            }
            changes.push(itself);
            Ok(changes)
        })
    }

    /// Runs a write as a dry run, on the store with the editor's unsaved text in it.
    fn rehearse<T>(&self, work: impl FnOnce(&mut Draft<'_>) -> Result<T>) -> Result<T> {
        let dry = Context { dry_run: true, ..self.context.clone() };
        let written = dry.write(Stamping::Own, |draft| {
            for (path, file) in self.open.iter().filter(|(_, file)| file.entry.is_some()) {
                draft.put_entry(path, Some(file.text.clone().into_bytes()))?;
            }
            draft.refresh();
            work(draft)
        })?;
        Ok(written.result)
    }

    fn change(&self, path: &str, before: &str, after: String) -> FileChange {
        let file = self.context.project.root.join(path);
        FileChange { file, before: before.into(), after, moved_to: None }
    }
}

fn drafted_text(draft: &Draft<'_>, path: &str) -> Result<String> {
    Ok(text_of(&draft.read(path)?.unwrap_or_default()).into_owned())
}

fn not_an_entry() -> Error {
    Error::new("there is no entry here").help("put the cursor in an entry, or on the id of one")
}
