//! Decides when a procedure has been proved often enough to be a skill, and what a built skill
//! should say now.

mod file;

pub use file::{Built, name_for, render, render_withdrawn};

use crate::corpus::{Corpus, Ix, Unresolved};
use crate::error::{Error, Result};
use crate::ledger::Proofs;
use crate::model::prose::{count, one_line};
use crate::model::{Act, CommandLine, Entry, Id, PLACEHOLDER};
use crate::sweep::{Cause, Flags};

pub const PROOFS_NEEDED: usize = 2;

/// The evidence of each independent proof of an entry's present text.
pub fn proofs(entry: &Entry) -> foldhash::HashSet<Id> {
    let of_this_text = entry
        .log
        .iter()
        .filter(|line| line.act == Act::Proved && line.text == Some(entry.fingerprint));
    of_this_text.filter(|line| !line.why.is_empty()).map(|line| evidence(&line.why)).collect()
}

/// Normalises evidence for comparison, so that one use which is reported twice counts as one proof.
pub fn evidence(told: &str) -> Id {
    Id::new(one_line(told).trim_end_matches(['.', '!']))
}

pub fn check_provable(corpus: &Corpus, ix: Ix) -> Result<()> {
    let id = corpus.name(ix);
    if !corpus[ix].is_procedure() {
        return Err(Error::new(format!("`{id}` is not a procedure"))
            .help("only a procedure can be a skill; file the steps with `strata add procedure`"));
    }
    if !corpus.is_current(ix) {
        return Err(Error::new(format!("`{id}` is {}", corpus.why_not_current(ix)))
            .help("prove the procedure that replaced it, or `strata reopen` it"));
    }
    Ok(())
}

/// Counts the proofs in the entry's log, and the attempts that followed it and succeeded.
pub fn proof_count(corpus: &Corpus, followed: &Proofs, ix: Ix) -> usize {
    proofs(&corpus[ix]).len() + followed.of(ix)
}

pub fn check_buildable(corpus: &Corpus, flags: &Flags, followed: &Proofs, ix: Ix) -> Result<()> {
    check_provable(corpus, ix)?;
    let (id, proofs) = (corpus.name(ix), proof_count(corpus, followed, ix));
    if proofs < PROOFS_NEEDED {
        let has = count(proofs, "proof");
        let prove =
            CommandLine::strata("skill prove").operand(&id).option("--evidence", PLACEHOLDER);
        return Err(Error::new(format!(
            "`{id}` has {has} of its present text, and needs {PROOFS_NEEDED}"
        ))
        .help(format!("when it next works: {prove}")));
    }
    if flags.needs_review(ix) {
        return Err(Error::new(format!(
            "`{id}` needs review: {}",
            Cause::summary(flags.causes(ix))
        ))
        .help(format!("judge it first: {}", CommandLine::strata("review").operand(&id))));
    }
    Ok(())
}

/// What should become of a built skill, given the state of its procedure today.
#[derive(Debug, PartialEq, Eq)]
pub enum SkillChange {
    /// The skill stays, with a warning if its procedure is flagged.
    Skill { source: Ix, is_flagged: bool },
    /// The skill is removed. The text says what has happened to its procedure.
    Withdrawal(&'static str),
}

impl Built {
    /// `None` where it is withdrawn already, or its procedure is in a scope that is not mounted.
    pub fn due(&self, corpus: &Corpus, flags: &Flags) -> Option<SkillChange> {
        Some(match corpus.find(&self.source) {
            _ if self.is_withdrawn => return None,
            Err(Unresolved::Unmounted) => return None,
            Err(_) => SkillChange::Withdrawal("gone"),
            Ok(ix) if !corpus.is_current(ix) => SkillChange::Withdrawal(corpus.why_not_current(ix)),
            Ok(ix) if Some(corpus[ix].fingerprint) != self.fingerprint => {
                SkillChange::Withdrawal("edited")
            }
            Ok(ix) if !corpus[ix].is_procedure() => SkillChange::Withdrawal("of another type"),
            Ok(source) => SkillChange::Skill { source, is_flagged: flags.needs_review(source) },
        })
    }
}
