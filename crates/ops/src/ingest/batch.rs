//! Writes a long run as a series of transactions, so that memory is bounded and an interruption loses little.

use foldhash::HashMap;
use strata_core::error::{Error, Result};
use strata_core::model::{Act, Dating, Entry, Id, Key, Seal};
use strata_core::syntax::Data;

use crate::common::judgment::was;
use crate::store::Change;
use crate::{Context, Draft, Judgment, Stamping, Written};

const MAX_FILES: usize = 5_000;
const MAX_BYTES: usize = 16 << 20;

pub struct Batch<'c> {
    pub context: &'c Context,
    creations: Vec<Change>,
    edits: HashMap<Id, Edit>,
    bytes: usize,
    /// Whether a new entry has a premise or replaces another, and so may raise a flag.
    pub needs_sweep: bool,
    done: Written<()>,
}

pub struct Edit {
    /// The entry as it was when the edit was planned. If it has changed since, it is left alone.
    basis: Seal,
    pub fields: Vec<(Key, Data)>,
    pub body: Option<String>,
    /// The entry's status and dates before, for its log, where the edit changes them.
    pub was: Option<Dating>,
}

impl Edit {
    pub fn of(entry: &Entry, seal: Seal, mut fields: Vec<(Key, Data)>) -> Self {
        fields.push((Key::Ingested, seal.to_string().into()));
        Self { basis: Seal::over(0, entry), fields, body: None, was: None }
    }
}

impl<'c> Batch<'c> {
    pub fn new(context: &'c Context) -> Self {
        let done = Written { dry_run: context.dry_run, ..Written::default() };
        Self {
            context,
            creations: Vec::new(),
            edits: HashMap::default(),
            bytes: 0,
            needs_sweep: false,
            done,
        }
    }

    pub fn create(&mut self, entry: &Entry, text: String) {
        self.bytes += text.len();
        self.needs_sweep |= !entry.supersedes.is_empty() || !entry.superseded_by.is_empty();
        self.creations.push(Change::new(&entry.path, None, Some(text.into_bytes())));
    }

    pub fn edit(&mut self, id: &Id, edit: Edit) {
        self.bytes += edit.body.as_ref().map_or(0, String::len);
        self.edits.insert(id.clone(), edit);
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        let is_full =
            self.creations.len() + self.edits.len() >= MAX_FILES || self.bytes >= MAX_BYTES;
        if is_full { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let creations = std::mem::take(&mut self.creations);
        let edits = std::mem::take(&mut self.edits);
        let outcome = if edits.is_empty() && !self.needs_sweep {
            self.create_without_sweep(creations)
        } else {
            let written =
                self.context.write(Stamping::All, |draft| apply(draft, creations, &edits));
            written.map(|written| self.include(written))
        };
        self.bytes = 0;
        self.needs_sweep = false;
        match outcome {
            Err(error) if !self.done.changed.is_empty() => {
                Err(error.help("what was filed before this stays; run it again to go on"))
            }
            outcome => outcome,
        }
    }

    /// New entries with no edges can flag nothing, so there is no need to read the whole store again.
    fn create_without_sweep(&mut self, creations: Vec<Change>) -> Result<()> {
        if !self.context.dry_run && !creations.is_empty() {
            let lock = self.context.project.lock_for_writing()?;
            self.context.project.commit(&creations, &lock)?;
        }
        self.done.changed.extend(creations.into_iter().map(|change| change.path));
        Ok(())
    }

    /// Adds a finished write to what the run reports.
    pub fn include(&mut self, written: Written<()>) {
        self.done.newly_flagged.extend(written.newly_flagged);
        self.done.stamped.extend(written.stamped);
        self.done.skipped.extend(written.skipped);
        self.done.notes.extend(written.notes);
        self.done.changed.extend(written.changed);
    }

    pub fn finish<T>(self, result: T) -> Written<T> {
        if !self.done.changed.is_empty() {
            self.context.refresh_briefing();
        }
        let Written { newly_flagged, stamped, skipped, notes, mut changed, dry_run, .. } =
            self.done;
        changed.sort_unstable();
        changed.dedup();
        Written { result, newly_flagged, stamped, skipped, notes, changed, dry_run }
    }
}

fn apply(draft: &mut Draft<'_>, creations: Vec<Change>, edits: &HashMap<Id, Edit>) -> Result<()> {
    let signed = Judgment::new("Its source changed", Some("ingest".into())).sign(draft.context)?;
    let corpus = &draft.view().corpus;
    let targets: Vec<_> = edits.keys().filter_map(|id| corpus.find(id).ok()).collect();
    draft.edit_each(&targets, |view, ix, editor| {
        let entry = &view.corpus[ix];
        let edit = edits.get(&entry.id).filter(|edit| edit.basis == Seal::over(0, entry));
        let edit = edit.ok_or_else(|| {
            Error::new(format!("{}: left alone, because it was edited just now", entry.path))
        })?;
        for (key, data) in &edit.fields {
            editor.set(*key, data.clone())?;
        }
        if let Some(body) = &edit.body {
            editor.set_body(body);
        }
        if let Some(dating) = edit.was {
            signed.log(editor, Act::Ingest, vec![was(dating)])?;
        }
        Ok(())
    });
    for Change { path, after, .. } in creations {
        if draft.read(&path)?.is_some() {
            return Err(Error::new(format!("{path} was made by another program just now"))
                .help("run it again"));
        }
        draft.put_entry(&path, after)?;
    }
    Ok(())
}
