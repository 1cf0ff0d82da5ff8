//! Code anchors as operations meet them: which have drifted, and the pins that writes give them.

use foldhash::HashMap;

use crate::pure::corpus::{Corpus, Ix};
use crate::pure::error::{Error, Result};
use crate::pure::model::prose::shell_word;
use crate::pure::model::{Anchor, CodePin, Entry, Id, Key};
use crate::pure::sweep::Drift;
use crate::pure::syntax::{Data, Editor};
use crate::world::ops::{Draft, View};
use crate::world::store::Files;
use crate::world::store::code::{self, Fate};

/// What has become of each pin in one scope. No write changes code, so a draft asks only once.
pub type Fates = HashMap<CodePin, Fate>;

/// The pins that count: one whose anchor was deleted by hand does not.
pub fn pins(entry: &Entry) -> impl Iterator<Item = &CodePin> {
    entry.code_pins.iter().filter(|pin| entry.anchors.contains(&pin.anchor))
}

/// Looks up the pins that `fates` has not seen. Both slices have an item for each scope.
pub fn drift(corpus: &Corpus, files: &[impl AsRef<dyn Files>], fates: &mut [Fates]) -> Drift {
    let is_watched = |ix: &Ix| !corpus[*ix].code_pins.is_empty() && !corpus.has_ended(*ix);
    let anchored: Vec<_> = corpus.all().filter(is_watched).collect();
    let mut drift = Drift::default();
    for entries in anchored.chunk_by(|a, b| corpus.scope_of(*a) == corpus.scope_of(*b)) {
        let scope = corpus.scope_of(entries[0]);
        let fates = &mut fates[scope];
        let unseen: Vec<_> = entries
            .iter()
            .flat_map(|ix| pins(&corpus[*ix]))
            .filter(|pin| !fates.contains_key(pin))
            .collect();
        let found = code::fates(files[scope].as_ref(), &unseen);
        fates.extend(unseen.into_iter().cloned().zip(found));
        drift.extend(
            entries.iter().filter(|ix| pins(&corpus[**ix]).any(|pin| !fates[pin].is_same())),
        );
    }
    drift
}

pub fn pins_data(pins: &[CodePin]) -> Data {
    Data::Map(
        pins.iter().map(|pin| (pin.anchor.to_string(), pin.print.to_string().into())).collect(),
    )
}

/// An entry's anchors and their pins, as a write would leave them.
#[derive(Default)]
pub struct Anchoring {
    anchors: Vec<String>,
    pins: Vec<CodePin>,
    /// Why some anchors have no pin.
    problems: Vec<Error>,
}

impl Anchoring {
    fn push(&mut self, anchor: &str, pin: Option<CodePin>) {
        if !self.anchors.iter().any(|known| known == anchor) {
            self.anchors.push(anchor.into());
            self.pins.extend(pin);
        }
    }

    fn differs_from(&self, entry: &Entry) -> bool {
        self.pins[..] != entry.code_pins[..]
    }

    pub fn write(&self, editor: &mut Editor<'_>, entry: &Entry) -> Result<()> {
        if !self.anchors.iter().eq(entry.anchors.iter().map(|anchor| anchor.as_str())) {
            editor.set(Key::Anchors, Data::list(&self.anchors))?;
        }
        if self.differs_from(entry) {
            editor.set(Key::CodePins, pins_data(&self.pins))
        } else {
            Ok(())
        }
    }
}

impl View {
    /// Each pin of an entry that has not ended, and what has become of its code.
    pub fn code_of(&self, ix: Ix) -> impl Iterator<Item = (&CodePin, &Fate)> {
        let fates = &self.fates[self.corpus.scope_of(ix)];
        pins(&self.corpus[ix]).filter_map(|pin| Some((pin, fates.get(pin)?)))
    }

    /// The project's files that anchors name, or whose code they have followed.
    pub fn anchored_paths(&self) -> impl Iterator<Item = String> {
        self.corpus.own().flat_map(|ix| self.code_of(ix)).flat_map(|(pin, fate)| {
            Anchor::parse(&pin.anchor)
                .into_iter()
                .chain(fate.place().cloned())
                .map(|anchor| anchor.path)
        })
    }

    /// Pins an anchor as this snapshot has its code. A folder is a place, and has no code to pin.
    pub fn pin_code(&self, written: &str) -> Result<Option<CodePin>> {
        let (anchor, files) = (Anchor::parse(written)?, self.own_files());
        let is_folder =
            || files.paths().iter().any(|path| path.starts_with(&format!("{}/", anchor.path)));
        match code::print(files, &anchor) {
            Ok(print) => Ok(Some(CodePin { anchor: written.into(), print })),
            Err(_) if anchor.lines.is_none() && is_folder() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Pins for anchors that a user has just typed. Those among `kept` are not renewed.
    pub fn pin_typed(&self, typed: &[String], kept: &[CodePin]) -> Result<Data> {
        let mut anchoring = Anchoring::default();
        for anchor in typed.iter().map(|anchor| anchor.trim()).filter(|anchor| !anchor.is_empty()) {
            let old = kept.iter().find(|pin| pin.anchor == anchor).cloned();
            anchoring.push(anchor, if old.is_some() { old } else { self.pin_code(anchor)? });
        }
        Ok(pins_data(&anchoring.pins))
    }

    /// Pins each anchor where it now lies. Only a judgment may renew a pin whose code has changed.
    pub fn reanchor(&self, ix: Ix, is_judged: bool) -> Anchoring {
        let mut anchoring = Anchoring::default();
        for written in &self.corpus[ix].anchors {
            let place = match self.code_of(ix).find(|(pin, _)| pin.anchor == *written) {
                None => written.to_string(),
                Some((_, Fate::Same(now))) if Anchor::parse(written).as_ref() != Ok(now) => {
                    now.to_string()
                }
                Some((_, Fate::Changed(now))) if is_judged => now.to_string(),
                Some((pin, fate)) => {
                    anchoring.push(written, (fate.is_same() || !is_judged).then(|| pin.clone()));
                    continue;
                }
            };
            let pin = self.pin_code(&place).map_err(|problem| anchoring.problems.push(problem));
            anchoring.push(&place, pin.ok().flatten());
        }
        anchoring
    }

    /// An entry cannot be judged to describe code that is nowhere to be found.
    pub fn check_anchors_are_found(&self, ix: Ix) -> Result<()> {
        let Some((lost, _)) = self.code_of(ix).find(|(_, fate)| **fate == Fate::Lost) else {
            return Ok(());
        };
        let id = shell_word(self.corpus[ix].id.as_str());
        Err(Error::new(format!("the code that {id} describes at {} cannot be found", lost.anchor))
            .help(format!(
                "say where it is: strata review {id} --holds --why '…' --anchor PATH:FIRST-LAST\n\
             or that there is none: strata amend {id} --holds --why '…' --unset anchors"
            )))
    }
}

impl Draft<'_> {
    /// For `sweep --pin`: pins anchors typed by hand, and follows code that has only moved.
    pub fn pin_anchors(&mut self) -> Vec<Id> {
        let view = self.refresh();
        let anchored = view
            .corpus
            .own()
            .filter(|ix| !view.corpus[*ix].anchors.is_empty() && !view.corpus.has_ended(*ix));
        let plans: HashMap<_, _> = anchored.map(|ix| (ix, view.reanchor(ix, false))).collect();
        let mut entries = view.by_id(plans.keys().copied());
        let problems = entries.iter().flat_map(|ix| {
            plans[ix].problems.iter().map(|problem| format!("{}: {problem}", view.corpus[*ix].id))
        });
        let problems: Vec<_> = problems.collect();
        entries.retain(|ix| plans[ix].differs_from(&view.corpus[*ix]));
        problems.into_iter().for_each(|problem| self.note(problem));
        self.edit_each(&entries, |view, ix, editor| plans[&ix].write(editor, &view.corpus[ix]))
    }
}
