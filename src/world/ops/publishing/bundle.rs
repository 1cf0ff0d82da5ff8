//! `export`: the store as an Open Knowledge Format bundle.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use crate::pure::error::{Error, Result};
use crate::pure::okf::Bundle;
use crate::pure::syntax::text_of;
use crate::world::ops::Context;
use crate::world::store::export;

#[derive(Clone, Debug, Serialize)]
pub struct Exported {
    pub path: String,
    pub entries: usize,
    pub dry_run: bool,
}

/// `typed` is relative to `dir`.
pub fn export_bundle(context: &Context, dir: &Path, typed: &Path) -> Result<Exported> {
    let (project, out) = (&context.project, dir.join(typed));
    // A file left from an earlier export could give a dead claim as live, and others are not ours.
    if out.exists() && out.read_dir().map_or(true, |mut files| files.next().is_some()) {
        let refusal = format!("{} is there already, and is not an empty folder", typed.display());
        return Err(Error::new(refusal).help("remove it, or choose another --out"));
    }
    if let Ok(folder) = project.path_of(dir, typed)
        && project.would_read(format!("{folder}/note/concept.md").trim_start_matches('/'))?
    {
        let refusal =
            format!("{} is inside the store, which would read every entry twice", typed.display());
        return Err(Error::new(refusal).help("choose another --out, or name it under `exclude`"));
    }

    // Held until the bodies are read too.
    let _lock = project.lock_for_reading()?;
    let view = context.view_under_lock()?;
    let bundle = Bundle::new(&view.corpus, &view.flags, &view.config);
    let entries: Vec<_> = view.corpus.own().collect();
    if !context.dry_run {
        entries.par_iter().try_for_each(|ix| {
            // A file that cannot be read is still a concept, as it is still an entry.
            let file = view.bytes(*ix).unwrap_or_default();
            export(&out.join(bundle.path(*ix)), bundle.concept(*ix, &text_of(&file)).as_bytes())
        })?;
        export(&out.join("index.md"), bundle.index().as_bytes())?;
    }
    let path = typed.display().to_string();
    Ok(Exported { path, entries: entries.len(), dry_run: context.dry_run })
}
