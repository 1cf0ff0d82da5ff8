//! The pins whose code is not known to be as it was, each with what has become of it.

use foldhash::HashMap;

use crate::corpus::Ix;
use crate::model::{CodeChange, CodePin, Fate};

#[derive(Default)]
pub struct Drift(HashMap<Ix, Vec<Drifted>>);

#[derive(PartialEq, Eq, Hash)]
pub struct Drifted {
    pub pin: CodePin,
    pub fate: Fate,
    /// `None` where it cannot be told whether anything was done.
    pub change: Option<CodeChange>,
}

impl Drift {
    pub fn add(&mut self, ix: Ix, pin: &CodePin, fate: &Fate) {
        if !fate.is_same() {
            let drifted =
                Drifted { pin: pin.clone(), fate: fate.clone(), change: fate.change(pin) };
            self.0.entry(ix).or_default().push(drifted);
        }
    }

    pub fn of(&self, ix: Ix) -> &[Drifted] {
        self.0.get(&ix).map_or(&[], Vec::as_slice)
    }

    /// Those of an entry's pins that raise a flag.
    pub fn changed(&self, ix: Ix) -> impl Iterator<Item = &Drifted> {
        self.of(ix).iter().filter(|drifted| drifted.change.is_some())
    }

    pub fn flags(&self, ix: Ix) -> bool {
        self.changed(ix).next().is_some()
    }

    pub fn flagged(&self) -> impl Iterator<Item = Ix> {
        self.0.keys().copied().filter(|ix| self.flags(*ix))
    }
}
