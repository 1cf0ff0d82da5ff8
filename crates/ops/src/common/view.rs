//! A corpus with its flags, and the way back to its files.

use std::sync::Arc;

use foldhash::HashMap;
use strata_core::corpus::{Corpus, Ix, Scope};
use strata_core::error::Result;
use strata_core::model::{Config, Date, Entry};
use strata_core::pending::{self, Pending};
use strata_core::sweep::caution::FlaggedPremises;
use strata_core::sweep::{Drift, Flags};

use super::anchors::{self, Fates};
use super::cautions::GoneNames;
use crate::store::{Project, Snapshot};

pub struct View {
    pub corpus: Corpus,
    pub flags: Flags,
    pub drift: Drift,
    pub(super) flagged_premises: FlaggedPremises,
    pub(super) gone_names: GoneNames,
    /// The bodies of the project's entries that a draft has edited, by their paths.
    pub(super) drafted_bodies: HashMap<String, String>,
    /// The settings of the project itself, and not of a mounted store.
    pub config: Config,
    /// Paths in the project's store that could not be followed.
    pub unreachable: Vec<String>,
    /// What each scope was read from, in the order of the scopes.
    projects: Vec<Arc<Project>>,
    pub fates: Vec<Fates>,
    /// The project's judgments that are kept in files of their own.
    pending: Vec<Arc<Pending>>,
    /// The same, under the path of the entry that each is of.
    pub pending_by_entry: pending::ByEntry,
}

impl View {
    /// Takes a snapshot for each scope, with its name. The project's own comes first.
    pub fn new(mut snapshots: Vec<(String, Snapshot)>, config: Config, today: Date) -> Self {
        for (_, mounted) in snapshots.iter_mut().skip(1) {
            pending::apply(&mounted.pending, &mut mounted.entries);
        }
        let pending = snapshots.first().map(|(_, own)| own.pending.clone()).unwrap_or_default();
        let unreachable =
            snapshots.first().map(|(_, own)| own.unreachable.clone()).unwrap_or_default();
        let (scopes, projects) = snapshots
            .into_iter()
            .map(|(name, Snapshot { entries, project, .. })| (Scope { name, entries }, project))
            .unzip();
        let mut view = Self {
            corpus: Corpus::default(),
            flags: Flags::default(),
            drift: Drift::default(),
            flagged_premises: FlaggedPremises::default(),
            gone_names: GoneNames::default(),
            drafted_bodies: HashMap::default(),
            config,
            unreachable,
            projects,
            fates: Vec::new(),
            pending,
            pending_by_entry: pending::ByEntry::default(),
        };
        view.derive(scopes, today);
        view
    }

    /// A view of other entries, in the same scopes and with the same files and code.
    pub fn with_entries(&self, scopes: Vec<Scope>) -> Self {
        let today = self.corpus.today();
        let mut view = Self::new(Vec::new(), self.config.clone(), today);
        (view.projects, view.pending) = (self.projects.clone(), self.pending.clone());
        for (scope, known) in scopes.iter().zip(&self.fates) {
            let pins = scope.entries.iter().flat_map(|entry| &entry.code_pins);
            let fates = pins.filter_map(|pin| Some((pin.clone(), known.get(pin)?.clone())));
            view.fates.push(fates.collect());
        }
        view.derive(scopes, today);
        view
    }

    fn derive(&mut self, mut scopes: Vec<Scope>, today: Date) {
        if let Some(own) = scopes.first_mut() {
            self.pending_by_entry = pending::apply(&self.pending, &mut own.entries);
        }
        self.corpus = Corpus::new(scopes, today);
        self.forget_gone_names();
        self.derive_flags();
    }

    /// Looks for the code of each pin that `fates` lacks, and works out every flag.
    pub fn derive_flags(&mut self) {
        self.fates.resize_with(self.projects.len(), Fates::default);
        self.drift = anchors::drift(&self.corpus, &self.projects, &mut self.fates);
        self.flags = Flags::derive(&self.corpus, &self.drift);
        self.flagged_premises = FlaggedPremises::derive(&self.corpus, self.drift.flagged());
    }

    /// Changes the project's entries, and derives everything again.
    pub fn revise(&mut self, change: impl FnOnce(&mut Vec<Entry>)) {
        let today = self.corpus.today();
        let mut scopes = std::mem::take(&mut self.corpus).into_scopes();
        change(&mut scopes[0].entries);
        self.derive(scopes, today);
    }

    /// For a view that is kept while the code and its history move on.
    pub fn forget_gone_names(&mut self) {
        self.gone_names = GoneNames::default();
    }

    pub fn project(&self) -> &Project {
        &self.projects[0]
    }

    pub fn project_of(&self, ix: Ix) -> &Project {
        &self.projects[self.corpus.scope_of(ix)]
    }

    /// An entry's file as the snapshot has it, without a draft's edits.
    pub fn bytes(&self, ix: Ix) -> Result<Vec<u8>> {
        self.project_of(ix).bytes(&self.corpus[ix].path)
    }

    /// With a draft's edits. Empty where the file cannot be read, which `lint` reports.
    pub fn body(&self, ix: Ix) -> String {
        if self.corpus.is_own(ix)
            && let Some(drafted) = self.drafted_bodies.get(self.corpus[ix].path.as_str())
        {
            return drafted.clone();
        }
        let bytes =
            self.bytes(ix).ok().filter(|bytes| bytes.len() <= strata_core::syntax::MAX_ENTRY_BYTES);
        bytes.map(|bytes| strata_core::syntax::body_of(&bytes)).unwrap_or_default()
    }
}

impl Drop for View {
    /// Nobody need wait while the entries of a large corpus are freed.
    fn drop(&mut self) {
        let corpus = std::mem::take(&mut self.corpus);
        rayon::spawn(|| drop(corpus));
    }
}
