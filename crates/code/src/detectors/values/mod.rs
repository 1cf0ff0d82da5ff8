//! Values that a text states beside their names: a constant, a default, or the oldest version of a
//! toolchain that the project runs on. A mention is the value alone, and its name has both, as in
//! "MAX_TRIES=3" or "node>=18".

mod assigned;
mod stated;
mod toolchains;

use super::symbols::shapes;
use super::{Became, Detector, Ending, Example, Presence};
use crate::engine::{Claim, Declares, Engine, WordSearch};
use crate::history::certainty::File;
use crate::mentions::{Mention, Piece};

const ASSIGNED: WordSearch = WordSearch {
    name: "values",
    reads: shapes::is_own_code,
    counts: |text, span| assigned::value_at(text, span).is_some(),
    counts_file_names: false,
};

pub struct ChangedValue;

impl Detector for ChangedValue {
    fn kind(&self) -> &'static str {
        "changed-value"
    }

    fn summary(&self) -> &'static str {
        "A document states a value or a toolchain's version that the code has since changed."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "`MAX_TRIES` is 3.\n\n- `page_size`: Rows on a page (default: 1,000)\n- `wait_ms`: try 50",
                before: &[("shop.py", "MAX_TRIES = 3\npage_size: int = 1_000\nwait_ms = 50\n")],
                after: &[("shop.py", "MAX_TRIES = 5\npage_size: int = 200\nwait_ms = 70\n")],
                found: &["3", "1,000"],
            },
            Example {
                text: "`SHOP_PORT` is 80, and `MAX_TRIES` is 3.",
                before: &[("run.sh", "SHOP_PORT=\"80\"\nMAX_TRIES=3\n")],
                after: &[("run.sh", "SHOP_PORT=\"${PORT:-80}\"\nMAX_TRIES=5\n")],
                found: &["3"],
            },
            Example {
                text: "- **Node.js**:\u{a0}18 or\u{a0}later\n- Go 1.21+\n- Python 3.9+ for the scripts",
                before: &[
                    ("package.json", r#"{"engines": {"node": ">=18.0.0"}}"#),
                    ("go.mod", "go 1.21.0\n"),
                ],
                after: &[
                    ("package.json", r#"{"engines": {"node": ">=20.0.0"}}"#),
                    ("go.mod", "go 1.21.5\n"),
                ],
                found: &["18"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        let Piece::Line(line) = piece else { return Vec::new() };
        toolchains::stated_in(line).into_iter().chain(stated::value_in(line)).collect()
    }

    fn reads_values(&self) -> bool {
        true
    }

    fn declarations(&self) -> Option<&dyn Declares> {
        Some(self)
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        let named = claims.iter().filter(|claim| is_named(claim));
        let names = Vec::from_iter(named.map(|claim| self.word(claim.name())));
        let mut of_named = engine.search(&ASSIGNED, &names).into_iter();
        let look_for = |claim: &Claim<'a>| {
            if let Some(needed) = toolchains::Needed::by(claim) {
                return needed.look_for(engine);
            }
            // A name that is gone is for another detector to report.
            let Some(Presence::In(path)) = of_named.next() else { return Presence::Excused };
            let has_it =
                |bytes: &[u8]| self.declares(claim.name(), &String::from_utf8_lossy(bytes));
            match engine.history.codebase.listed(path) {
                Some(file) if engine.history.learn(file, (self.kind(), claim.name()), has_it) => {
                    Presence::In(path)
                }
                _ => Presence::Absent,
            }
        };
        claims.iter().map(look_for).collect()
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let named = Vec::from_iter(absent.iter().copied().filter(is_named));
        let mut of_named = engine.follow(&named).into_iter();
        let fate = |claim: &Claim<'a>| match toolchains::Needed::by(claim) {
            Some(needed) => needed.fate(engine),
            None => {
                let ending = of_named.next()??;
                let Became::Renamed { now, .. } = ending.outcome else { return None };
                // The words around a value often hang on it, as in "60000 (one minute)".
                Some(Ending { outcome: Became::Renamed { now, spelling: None }, ..ending })
            }
        };
        absent.iter().map(fate).collect()
    }
}

/// A name with its value counts as one thing, which a change of the value renames.
impl Declares for ChangedValue {
    fn word<'n>(&self, name: &'n str) -> &'n str {
        parts(name).0
    }

    fn may_declare(&self, _name: &str, path: &str) -> bool {
        shapes::is_own_code(path)
    }

    fn declares(&self, name: &str, text: &str) -> bool {
        let (word, value) = parts(name);
        assigned::values_of(word, text).contains(value)
    }

    fn new_name(&self, name: &str, old: &str, new: &str) -> Option<String> {
        let word = self.word(name);
        let [old, mut new] = [old, new].map(|text| assigned::values_of(word, text));
        let value = new.pop_first().filter(|_| old.len() == 1 && new.is_empty())?;
        assigned::may_be_shown(word, &value).then(|| format!("{word}={value}"))
    }

    fn is_sure(&self, _: [&str; 2], _: [File<'_>; 2], _: &dyn Fn() -> bool) -> bool {
        true
    }

    fn respell(&self, mention: &Mention, new_name: &str) -> Option<String> {
        (new_name != mention.name.as_str()).then(|| parts(new_name).1.into())
    }
}

/// Whether it is the value of a name in the code. A toolchain's version is only in a manifest.
fn is_named(claim: &Claim<'_>) -> bool {
    toolchains::Needed::by(claim).is_none()
}

fn parts(name: &str) -> (&str, &str) {
    name.split_once('=').unwrap_or_default()
}
