//! Gathers an entry's cautions from each of their sources.

use std::sync::OnceLock;

use foldhash::HashMap;
use strata_code::engine::{Checked, EntryChecks, Outdated};
use strata_code::workdir::key_of;
use strata_core::corpus::{Ix, Unresolved};
use strata_core::model::Fate;
use strata_core::suggest::{Dismissal, unjudged_dead_names};
use strata_core::sweep::caution::{Caution, CautionKind, CautionSource};

use crate::View;
use crate::audit::background::is_quick;

const MAX_GONE_NAMES: usize = 10;

/// What has been looked up so far. It holds for one version of the entries and the code.
#[derive(Default)]
pub struct GoneNames {
    /// Whether to go without them until a first audit has read the history and the code.
    cannot_wait: bool,
    checks: OnceLock<EntryChecks>,
    of_all_claims: OnceLock<HashMap<Ix, Vec<Outdated>>>,
}

impl View {
    /// For an agent's hook, which makes nobody wait for a first audit.
    pub fn in_a_hurry(mut self) -> Self {
        self.gone_names.cannot_wait = true;
        self
    }

    /// Worked out on demand, so that a read pays only for the entries that it shows.
    pub fn cautions(&self, ix: Ix) -> Vec<Caution> {
        if self.corpus.has_ended(ix) {
            return Vec::new();
        }
        let mut cautions = Caution::of_ending(&self.corpus, ix);
        cautions.extend(self.flagged_premises.cautions(&self.corpus, ix));
        for (id, _) in self.corpus.dangling(ix).filter(|(_, why)| *why == Unresolved::Unmounted) {
            cautions.push(Caution { kind: CautionKind::PremiseUnchecked, about: id.to_string() });
        }
        for drifted in self.drift.of(ix).iter().filter(|drifted| drifted.change.is_none()) {
            let (kind, about) = match &drifted.fate {
                Fate::ChangedElsewhere(_) => {
                    (CautionKind::CodeChanged, drifted.pin.anchor.to_string())
                }
                Fate::Unseen => (CautionKind::CodeUnchecked, drifted.pin.anchor.to_string()),
                Fate::PerhapsMoved(copy) => (CautionKind::PerhapsMoved, copy.to_string()),
                Fate::Same(_) | Fate::Changed(_) | Fate::Lost => continue,
            };
            cautions.push(Caution { kind, about });
        }
        for name in self.outdated_names(ix).iter().take(MAX_GONE_NAMES) {
            let kind = if name.is_superseded {
                CautionKind::CitesDead
            } else if name.is_value {
                CautionKind::ChangedValue
            } else {
                CautionKind::GoneReference
            };
            cautions.push(Caution { kind, about: name.text.clone() });
        }
        for dead in unjudged_dead_names(&self.corpus, ix, |pair| self.is_dismissed(pair)) {
            let about = self.corpus.name(dead).to_string();
            cautions.push(Caution { kind: CautionKind::NamesDead, about });
        }
        cautions
    }

    /// What a current entry of the project names as existing, and the code no longer has.
    fn outdated_names(&self, ix: Ix) -> &[Outdated] {
        let project = self.project();
        let is_in_git = project.repository.is_some() || project.git_version.is_some();
        let is_a_claim = |ix: &Ix| {
            let entry = &self.corpus[*ix];
            entry.may_name_code
                && self.corpus.is_own(*ix)
                && self.corpus.is_current(*ix)
                && !entry.tells_of_the_past()
        };
        if !is_in_git || !is_a_claim(&ix) {
            return &[];
        }
        let GoneNames { cannot_wait, checks, of_all_claims } = &self.gone_names;
        let checks = checks.get_or_init(|| EntryChecks::new(project.repository_code()));
        let prefix = project.prefix();
        let checked = |ix: &Ix| -> Checked {
            (format!("{prefix}{}", self.corpus[*ix].path), key_of(self.corpus[*ix].fingerprint))
        };
        if of_all_claims.get().is_none() && checks.is_clear(&checked(&ix)) {
            return &[];
        }

        let check_all = || {
            if *cannot_wait && !is_quick(&project.at_top()) {
                return HashMap::default();
            }
            let claims: Vec<Ix> = self.corpus.own().filter(is_a_claim).collect();
            let text_of = |nth: usize| {
                format!("{}\n\n{}", self.corpus[claims[nth]].title, self.body(claims[nth]))
            };
            let outdated = checks.check(&Vec::from_iter(claims.iter().map(checked)), &text_of);
            claims.iter().copied().zip(outdated).collect()
        };
        of_all_claims
            .get_or_init(|| on_other_threads(check_all))
            .get(&ix)
            .map_or(&[], Vec::as_slice)
    }

    pub fn is_dismissed(&self, dismissal: &Dismissal) -> bool {
        self.project().bytes(&self.config.in_store(&dismissal.path)).is_ok()
    }
}

/// Cautions may be asked for by all of rayon's threads at once. If those then waited for work that
/// needs them, it would never end.
fn on_other_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().build().expect("threads can be started");
    std::thread::scope(|scope| {
        scope.spawn(|| pool.install(work)).join().expect("the work does not panic")
    })
}

impl CautionSource for View {
    fn of(&self, ix: Ix) -> Vec<Caution> {
        self.cautions(ix)
    }
}
