//! Writes a long run as a series of transactions, so that memory is bounded and an interruption loses little.

use foldhash::HashMap;

use crate::pure::error::{Error, Result};
use crate::pure::model::{Act, Dating, Entry, Id, Key, Seal};
use crate::pure::syntax::Data;
use crate::world::ops::common::judgment::was;
use crate::world::ops::{Context, Draft, Judgment, Stamping, Written};
use crate::world::store::Change;

const MOST_FILES: usize = 5_000;
const MOST_BYTES: usize = 16 << 20;

pub struct Batch<'c> {
    pub context: &'c Context,
    creations: Vec<Change>,
    edits: HashMap<Id, Edit>,
    bytes: usize,
    /// Whether a new entry has an edge along which doubt could travel.
    has_edges: bool,
    done: Written<()>,
}

pub struct Edit {
    /// The entry as the edit was planned for it.
    basis: Seal,
    pub fields: Vec<(Key, Data)>,
    pub body: Option<String>,
    /// What the clocks said, where the edit changes that.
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
        let done = Written {
            result: (),
            newly_flagged: Vec::new(),
            stamped: Vec::new(),
            skipped: Vec::new(),
            notes: Vec::new(),
            changed: Vec::new(),
            dry_run: context.dry_run,
        };
        Self {
            context,
            creations: Vec::new(),
            edits: HashMap::default(),
            bytes: 0,
            has_edges: false,
            done,
        }
    }

    pub fn create(&mut self, entry: &Entry, text: String) {
        self.bytes += text.len();
        self.has_edges |= !entry.supersedes.is_empty() || !entry.superseded_by.is_empty();
        self.creations.push(Change::new(&entry.path, None, Some(text.into_bytes())));
    }

    pub fn edit(&mut self, id: &Id, edit: Edit) {
        self.bytes += edit.body.as_ref().map_or(0, String::len);
        self.edits.insert(id.clone(), edit);
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        let is_full =
            self.creations.len() + self.edits.len() >= MOST_FILES || self.bytes >= MOST_BYTES;
        if is_full { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let Self { context, creations, edits, has_edges, .. } = self;
        let is_partway = !self.done.changed.is_empty();
        let stopped = |error: Error| match is_partway {
            true => error.help("what was filed before this stays; run it again to go on"),
            false => error,
        };
        if edits.is_empty() && !*has_edges {
            // These can flag nothing, so there is no need to read the whole store again for a sweep.
            if !context.dry_run && !creations.is_empty() {
                let lock = context.project.lock_for_writing()?;
                context.project.commit(creations, &lock).map_err(stopped)?;
            }
            self.done.changed.extend(creations.drain(..).map(|change| change.path));
        } else {
            let written = context
                .write(Stamping::All, |draft| apply(draft, creations, edits))
                .map_err(stopped)?;
            self.done.newly_flagged.extend(written.newly_flagged);
            self.done.stamped.extend(written.stamped);
            self.done.skipped.extend(written.skipped);
            self.done.notes.extend(written.notes);
            self.done.changed.extend(written.changed);
        }
        edits.clear();
        (self.bytes, self.has_edges) = (0, false);
        Ok(())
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

fn apply(
    draft: &mut Draft<'_>,
    creations: &mut Vec<Change>,
    edits: &HashMap<Id, Edit>,
) -> Result<()> {
    let signed = Judgment { why: "Its source changed".into(), by: Some("ingest".into()) }
        .sign(draft.context)?;
    let corpus = &draft.view().corpus;
    let targets: Vec<_> = edits.keys().filter_map(|id| corpus.find(id).ok()).collect();
    draft.edit_each(&targets, |view, ix, editor| {
        let entry = &view.corpus[ix];
        let edit = edits.get(&entry.id).filter(|edit| edit.basis == Seal::over(0, entry));
        let edit = edit.ok_or_else(|| {
            Error::new(format!("{}: left alone, because it was edited just now", entry.path))
        })?;
        edit.fields.iter().try_for_each(|(key, data)| editor.set(*key, data.clone()))?;
        edit.body.iter().for_each(|body| editor.set_body(body));
        edit.was.map_or(Ok(()), |dating| signed.log(editor, Act::Ingest, vec![was(dating)]))
    });
    for Change { path, after, .. } in creations.drain(..) {
        if draft.read(&path)?.is_some() {
            return Err(Error::new(format!("{path} was made by another program just now"))
                .help("run it again"));
        }
        draft.put_entry(&path, after)?;
    }
    Ok(())
}
