//! A real store on disk, and the things that people and time do to it.

use std::fs;

use proptest::prelude::*;
use strata_core::model::Date;

use super::reference::Reference;
use crate::editing::amend::{Amendment, amend};
use crate::editing::bury::{Successor, disprove, supersede};
use crate::editing::{add, raise_status};
use crate::fixture::day;
use crate::reviewing::holds::{Chosen, Holds, holds};
use crate::reviewing::sweep;
use crate::store::Project;
use crate::{Context, Filing, Judgment};

/// Entries are `e0` to `e8`; an act may name one that is not there.
const NAMES: usize = 9;

#[derive(Clone, Debug)]
pub enum Act {
    Add(usize, Vec<usize>, Option<i64>),
    Supersede(usize, Option<usize>, Option<i64>),
    Disprove(usize),
    Settle(usize),
    Reopen(usize),
    Amend(usize, Vec<usize>),
    Redate(usize, i64, bool),
    Hold(Vec<usize>, bool),
    Sweep(bool),
    Wait(i64),
    /// From here on, by hand.
    Type(usize, String),
    Reword(usize),
    Unstamp(usize),
    Delete(usize),
}

pub fn start() -> Date {
    day("2026-06-01")
}

fn name(number: &usize) -> String {
    format!("e{number}")
}

fn entry() -> std::ops::Range<usize> {
    0..NAMES
}

fn entries() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::btree_set(entry(), 0..3).prop_map(Vec::from_iter)
}

/// Frontmatter as anybody might type it: cycles, one-sided burials and odd dates included.
pub fn typed() -> impl Strategy<Value = String> {
    let date = |key: &'static str, chance| {
        prop::option::weighted(
            chance,
            (-6..7i64).prop_map(move |days| format!("{key}: {}\n", start().plus_days(days))),
        )
    };
    let edge = |key: &'static str| {
        prop::option::weighted(0.12, entry().prop_map(move |other| format!("{key}: [e{other}]\n")))
    };
    let status = prop::sample::select(vec![
        "settled",
        "settled",
        "settled",
        "assumed",
        "assumed",
        "superseded",
        "disproven",
    ]);
    let lines = (
        date("valid_to", 0.2),
        date("closed", 0.2),
        date("review_by", 0.1),
        edge("supersedes"),
        edge("superseded_by"),
    );
    (status, entries(), -9..3i64, -9..1i64, lines).prop_map(|(status, premises, from, recorded, lines)| {
        let (from, recorded) = (start().plus_days(from), start().plus_days(recorded));
        let premises = premises.iter().map(name).collect::<Vec<_>>().join(", ");
        let lines: String = <[_; 5]>::from(lines).into_iter().flatten().collect();
        format!("type: fact\nsource: S\nstatus: {status}\nvalid_from: {from}\nrecorded: {recorded}\ndepends_on: [{premises}]\n{lines}")
    })
}

pub fn commands() -> impl Strategy<Value = Act> {
    let offset = || prop::option::of(-3..5i64);
    prop_oneof![
        3 => (entry(), entries(), offset()).prop_map(|(id, premises, end)| Act::Add(id, premises, end)),
        3 => (entry(), prop::option::of(entry()), offset()).prop_map(|(old, new, end)| Act::Supersede(old, new, end)),
        1 => entry().prop_map(Act::Disprove),
        1 => entry().prop_map(Act::Settle),
        2 => entry().prop_map(Act::Reopen),
        1 => (entry(), entries()).prop_map(|(id, premises)| Act::Amend(id, premises)),
        1 => (entry(), -4..5i64, any::<bool>()).prop_map(|(id, days, is_end)| Act::Redate(id, days, is_end)),
        3 => (entries(), any::<bool>()).prop_map(|(ids, cascade)| Act::Hold(ids, cascade)),
        1 => any::<bool>().prop_map(Act::Sweep),
        3 => (1..3i64).prop_map(Act::Wait),
    ]
}

pub fn acts() -> impl Strategy<Value = Act> {
    prop_oneof![
        12 => commands(),
        1 => (entry(), typed()).prop_map(|(id, keys)| Act::Type(id, keys)),
        1 => entry().prop_map(Act::Reword),
        1 => entry().prop_map(Act::Unstamp),
        1 => entry().prop_map(Act::Delete),
    ]
}

pub struct World {
    _dir: tempfile::TempDir,
    pub context: Context,
    /// What the next judgment gives as its reason.
    pub reason: String,
}

impl World {
    pub fn new(typed: &[String]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir_all(dir.path().join("knowledge/facts")).unwrap();
        let context =
            Context::new(Project::with_config(dir.path(), String::new()).unwrap(), Some(start()));
        let mut world = Self { _dir: dir, context, reason: "Checked".into() };
        for (id, keys) in typed.iter().enumerate() {
            world.act(&Act::Type(id, keys.clone()));
        }
        world
    }

    pub fn reference(&self) -> Reference {
        let (project, root) = (&self.context.project, &self.context.project.root);
        let has_pending = root.join(project.pending_folder()).exists();
        let view = has_pending.then(|| self.context.view().unwrap());
        let text_of = |file: &std::path::Path| {
            let mut bytes = fs::read(file).ok()?;
            if let Some(view) = &view {
                let path = project.path_of(root, file).unwrap();
                bytes = view.with_pending(&path, &bytes).unwrap();
            }
            String::from_utf8(bytes).ok()
        };
        Reference::read(&root.join("knowledge"), self.context.today.to_string(), text_of)
    }

    pub fn hold(&self, ids: Vec<String>, cascade: bool) -> strata_core::error::Result<Vec<String>> {
        let held = holds(
            &self.context,
            &Holds { chosen: Chosen::Ids(ids), cascade, review_by: None },
            &self.judgment(),
        )?
        .result;
        Ok(held.judged.iter().chain(&held.cleared).map(ToString::to_string).collect())
    }

    /// The entries whose doubt the act may clear, or `None` where it was refused.
    pub fn act(&mut self, act: &Act) -> Option<Vec<String>> {
        let (context, why) = (&self.context, &self.judgment());
        let after = |days: &i64| context.today.plus_days(*days);
        let path = |id| context.project.root.join(format!("knowledge/facts/e{id}.md"));
        let rewrite = |id, change: fn(String) -> String| {
            fs::write(path(id), change(fs::read_to_string(path(id)).ok()?)).ok()
        };
        let premises = |ids: &[usize]| Filing {
            depends_on: Some(ids.iter().map(name).collect()),
            ..Filing::default()
        };
        let filing = |id| Filing {
            id: Some(name(id)),
            title: Some("New".into()),
            source: Some(vec!["S".into()]),
            ..Filing::default()
        };
        let amended = |id, filing| {
            amend(context, &name(id), &Amendment { filing, ..Amendment::default() }, why)
                .ok()
                .map(drop)
        };
        match act {
            Act::Add(id, on, end) => {
                let filing = Filing {
                    kind: Some("fact".into()),
                    valid_to: end.as_ref().map(after),
                    depends_on: premises(on).depends_on,
                    ..filing(id)
                };
                add::add(context, &filing).ok().map(drop)?;
            }
            Act::Supersede(old, new, end) => {
                let successor = |new| {
                    if path(new).exists() {
                        Successor::Existing(name(new))
                    } else {
                        Successor::New(Box::new(filing(new)))
                    }
                };
                let successor = new.as_ref().map_or(Successor::None, successor);
                return supersede(context, &name(old), end.as_ref().map(after), &successor, why)
                    .ok()
                    .map(|_| vec![name(old)]);
            }
            Act::Disprove(id) => {
                return disprove(context, &name(id), why).ok().map(|_| vec![name(id)]);
            }
            Act::Hold(ids, cascade) => {
                return self.hold(ids.iter().map(name).collect(), *cascade).ok();
            }
            Act::Settle(id) => raise_status::settle(context, &name(id), why).ok().map(drop)?,
            Act::Reopen(id) => raise_status::reopen(context, &name(id), why).ok().map(drop)?,
            Act::Amend(id, on) => amended(id, premises(on))?,
            Act::Redate(id, days, true) => {
                amended(id, Filing { valid_to: Some(after(days)), ..Filing::default() })?
            }
            Act::Redate(id, days, false) => {
                amended(id, Filing { valid_from: Some(after(days)), ..Filing::default() })?
            }
            Act::Sweep(pin) => sweep::sweep(context, *pin).map(drop).unwrap(),
            Act::Wait(days) => self.context.today = after(days),
            Act::Type(id, keys) => {
                return fs::write(path(id), format!("---\n{keys}---\nWords\n"))
                    .ok()
                    .map(|()| vec![name(id)]);
            }
            Act::Reword(id) => rewrite(id, |text| text + "More\n")?,
            Act::Unstamp(id) => {
                return rewrite(id, |text| text.replace("needs_review: true\n", ""))
                    .map(|()| vec![name(id)]);
            }
            Act::Delete(id) => return fs::remove_file(path(id)).ok().map(|()| vec![name(id)]),
        }
        Some(Vec::new())
    }

    fn judgment(&self) -> Judgment {
        Judgment::new(&self.reason, Some("test".into()))
    }
}
