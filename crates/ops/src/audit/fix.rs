//! Writes certain renames into the documents. Nothing but the names changes, and an entry is
//! amended as by any other write.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use strata_core::briefing::is_briefing;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::CONFIG_FILE;
use strata_core::model::prose::some_of;
use strata_core::skill::Built;
use strata_core::syntax::{MAX_ENTRY_BYTES, text_of, with_text};
use strata_core::text::paths::folders_above;

use super::{Audit, Audited, Finding};
use crate::store::{Change, Project};
use crate::{Context, Draft, Judgment, Stamping};

/// One document, and the findings in it that can be fixed.
struct Fix<'a> {
    path: &'a str,
    findings: Vec<&'a Finding>,
}

/// Strata writes these from its kit or from entries, and would no longer withdraw a skill that had been
/// edited.
pub fn is_generated(text: &str) -> bool {
    let is_kit = |kit: &&str| kit.lines().eq(text.lines());
    [strata_kit::README, strata_kit::SEEDING_SKILL].iter().any(is_kit)
        || is_briefing(text)
        || Built::read(text).is_some_and(|skill| !skill.is_hand_edited)
}

/// Moves each finding that it mends to `fixed`. A document that cannot be written stops no other.
pub fn apply(top: &Path, audited: &mut Audited, request: &Audit) {
    let mut by_project: HashMap<Option<&str>, Vec<Fix<'_>>> = HashMap::default();
    for findings in audited.findings.chunk_by(|one, other| one.path == other.path) {
        let path = &findings[0].path;
        let findings: Vec<_> = findings.iter().filter(|finding| finding.fixable).collect();
        if !findings.is_empty() {
            let has_a_store = |folder: &&str| top.join(folder).join(CONFIG_FILE).is_file();
            by_project
                .entry(folders_above(path).find(has_a_store))
                .or_default()
                .push(Fix { path, findings });
        }
    }

    let mut outcome = Outcome::default();
    for (folder, fixes) in by_project {
        if let Err(error) = outcome.fix_all(top, folder, &fixes, request) {
            outcome.warnings.push(error);
        }
    }
    let is_fixed = |finding: &Finding| finding.fixable && outcome.written.contains(&finding.path);
    (audited.fixed, audited.findings) = audited.findings.drain(..).partition(is_fixed);
    audited.warnings.extend(outcome.warnings);
    audited.notes = outcome.notes;
}

#[derive(Default)]
struct Outcome {
    written: HashSet<String>,
    warnings: Vec<Error>,
    notes: Vec<String>,
}

impl Outcome {
    /// `folder` is that of the project which the documents lie in, if any.
    fn fix_all(
        &mut self,
        top: &Path,
        folder: Option<&str>,
        fixes: &[Fix<'_>],
        request: &Audit,
    ) -> Result<()> {
        let project = match folder {
            Some(folder) => Project::open(&top.join(folder))?,
            None => Project::with_config(top, String::new())?,
        };
        let context = Context { dry_run: request.dry_run, ..Context::new(project, request.today) };
        let mut entries = HashSet::default();
        if folder.is_some() {
            entries.extend(entries_by_file(&context.project, &context.view()?.corpus).into_keys());
        }
        let (in_entries, in_others): (Vec<_>, Vec<_>) =
            fixes.iter().partition(|fix| entries.contains(fix.path_in(&context.project)));

        // These go first, since an entry may be anchored to one, and its flag belongs in the briefing.
        for fix in in_others {
            match fix.write(&context) {
                Ok(()) => drop(self.written.insert(fix.path.to_owned())),
                Err(error) => self.warnings.push(error),
            }
        }
        if !in_entries.is_empty() {
            self.amend_all(&context, &in_entries)?;
        }
        if folder.is_some() {
            self.notes.extend(context.refresh_briefing());
        }
        Ok(())
    }

    fn amend_all(&mut self, context: &Context, fixes: &[&Fix<'_>]) -> Result<()> {
        let written = context.write(Stamping::Own, |draft| {
            let (entries, mut amended) =
                (entries_by_file(&context.project, &draft.view().corpus), Vec::new());
            for fix in fixes {
                let Some(&entry) = entries.get(fix.path_in(&context.project)) else { continue };
                match fix.amend(draft, entry) {
                    Ok(()) => amended.push(fix.path.to_owned()),
                    Err(error) => draft.skip(error),
                }
            }
            Ok(amended)
        })?;
        self.written.extend(written.result);
        self.warnings.extend(written.skipped);
        self.notes.extend(written.notes);
        if !written.newly_flagged.is_empty() {
            let flagged = some_of(&written.newly_flagged, 10);
            self.notes.push(format!("what rests on the fixed entries needs review: {flagged}"));
        }
        Ok(())
    }
}

/// The project's entries by the paths that Git knows them by, which differ behind a link.
pub fn entries_by_file(
    project: &Project,
    corpus: &strata_core::corpus::Corpus,
) -> HashMap<String, Ix> {
    corpus.own().filter_map(|ix| Some((project.real_path(&corpus[ix].path).ok()?, ix))).collect()
}

impl Fix<'_> {
    fn path_in(&self, project: &Project) -> &str {
        &self.path[project.prefix().len()..]
    }

    fn write(&self, context: &Context) -> Result<()> {
        let (project, lock) = (&context.project, context.lock()?);
        let path = self.path_in(project);
        let before = project.read(path, MAX_ENTRY_BYTES)?;
        let change = Change::new(path, before.clone(), Some(self.rewritten(before)?));
        if context.dry_run { Ok(()) } else { project.commit(&[change], &lock) }
    }

    fn amend(&self, draft: &mut Draft<'_>, entry: Ix) -> Result<()> {
        let (path, is_ingested) = {
            let entry = &draft.view().corpus[entry];
            (entry.path.clone(), entry.seal.is_some())
        };
        if is_ingested {
            // An entry that has been edited is no longer updated from its source.
            return Err(Error::new(format!("{path} was left alone, because it was ingested"))
                .help("correct its source, and run `strata ingest`"));
        }
        let renames = self
            .findings
            .iter()
            .map(|it| format!("{} is now {}", it.text, it.new_text().unwrap_or_default()));
        let why = format!("audit --fix: {}", some_of(renames, 5));
        let before = draft.read(&path)?;
        let after = self.rewritten(before.clone())?;
        let amended =
            draft.amend_file(entry, after, &Judgment::new(why, None).sign(draft.context)?);
        if amended.is_err() {
            // An edit that cannot be logged is not made.
            draft.put_entry(&path, before)?;
        }
        amended
    }

    /// The file's new bytes, given those that it has now.
    fn rewritten(&self, bytes: Option<Vec<u8>>) -> Result<Vec<u8>> {
        let refusal =
            |why: &str| Error::new(format!("{} was left alone, because {why}", self.path));
        let bytes = bytes.unwrap_or_default();
        let text = text_of(&bytes);
        let (mut rewritten, mut copied) = (String::new(), 0);
        for (mention, replacement) in self.findings.iter().flat_map(|finding| &finding.replacements)
        {
            if !mention.is_still_in(&text) {
                return Err(refusal("it has just changed").help("run the audit again"));
            }
            if let Some(before) = text.get(copied..mention.span.start) {
                rewritten.extend([before, replacement]);
                copied = mention.span.end;
            }
        }
        with_text(&bytes, &(rewritten + &text[copied..]))
            .ok_or_else(|| refusal("it is not UTF-8").help("save it as UTF-8"))
    }
}
