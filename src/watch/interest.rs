//! Which folders to watch, and which of their events can change the briefing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{Event, EventKind, RecursiveMode};
use strata_core::model::CONFIG_FILE;
use strata_ops::store::Project;

/// How a project is watched.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// Linux needs a watch for each folder of a tree, so it gets only those that matter.
    EachFolder,
    /// macOS and Windows watch a tree as one. macOS allows a process only about 20 watches, and
    /// Windows cannot rename a folder that has a watched one in it.
    WholeProject,
}

/// All paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interest {
    pub project: PathBuf,
    pub store: PathBuf,
    /// Single files that matter too: the settings, anchored code, and the files that Git changes
    /// when it commits.
    pub files: BTreeSet<PathBuf>,
    /// The briefing. The watcher writes this itself, so a change to it must not start another
    /// rebuild.
    pub briefing: PathBuf,
}

impl Interest {
    /// All that a project's flags depend on, given the project paths of its anchored code.
    pub fn of(project: &Project, anchored: &[String]) -> Self {
        let real = |path: &str| project.locate(path).unwrap_or_else(|_| project.root.join(path));
        let mut files = BTreeSet::from([real(CONFIG_FILE), real(".gitignore")]);
        files.extend(anchored.iter().map(|path| real(path)));
        if let Some((_, git_dir)) = &project.repository {
            files.extend([git_dir.join("HEAD"), git_dir.join("index")]);
        }
        Self {
            project: project.root.clone(),
            store: real(&project.config.store),
            files,
            briefing: real(&project.config.briefing.path),
        }
    }

    /// One tree, and each other folder on the way to the store or to a file, since any of them may
    /// be replaced.
    pub(super) fn folders(&self, reach: Reach) -> BTreeMap<&Path, RecursiveMode> {
        let tree = match reach {
            Reach::EachFolder => &self.store,
            Reach::WholeProject => &self.project,
        };
        let mut folders = BTreeMap::new();
        for path in self.files.iter().chain([&self.store]) {
            let above =
                path.ancestors().skip(2).take_while(|folder| folder.starts_with(&self.project));
            let outside_tree =
                path.parent().into_iter().chain(above).filter(|folder| !folder.starts_with(tree));
            folders.extend(outside_tree.map(|folder| (folder, RecursiveMode::NonRecursive)));
        }
        folders.insert(tree, RecursiveMode::Recursive);
        folders
    }

    pub(super) fn covers(&self, event: &Event) -> bool {
        let may_be_folder = matches!(
            event.kind,
            EventKind::Create(CreateKind::Folder | CreateKind::Any)
                | EventKind::Remove(RemoveKind::Folder | RemoveKind::Any)
                | EventKind::Modify(ModifyKind::Name(_))
        );
        let matters = |path: &PathBuf| {
            // Windows says this of a folder whenever a file in it changes, even the briefing.
            if event.kind == EventKind::Modify(ModifyKind::Any) && path.is_dir() {
                return false;
            }
            let leads_to_a_file = self
                .files
                .range::<PathBuf, _>(path..)
                .next()
                .is_some_and(|file| file.starts_with(path));
            let in_store = path.strip_prefix(&self.store).is_ok_and(|inner| {
                let is_hidden = !inner.starts_with(strata_core::pending::FOLDER)
                    && inner.iter().any(|name| {
                        name.as_encoded_bytes().starts_with(b".") && name != ".gitignore"
                    });
                let is_read = path.ends_with(".gitignore")
                    || path.extension().is_some_and(|end| {
                        strata_core::text::is_one_of(
                            &end.to_string_lossy(),
                            "md, mdx, markdown, yaml, yml",
                        )
                    });
                !is_hidden && (is_read || may_be_folder && !path.is_file())
            });
            *path != self.briefing && (leads_to_a_file || in_store || self.store.starts_with(path))
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
    }
}
