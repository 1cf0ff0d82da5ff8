//! The pins whose code is not known to be as it was, each with what has become of it.

use foldhash::HashMap;

use crate::corpus::Ix;
use crate::model::{CodeChange, CodePin, Config, Entry, Fate};

#[derive(Default)]
pub struct Drift(HashMap<Ix, Vec<Drifted>>);

#[derive(PartialEq, Eq, Hash)]
pub struct Drifted {
    pub pin: CodePin,
    pub fate: Fate,
    /// What raises a flag. With `None` the entry has only a caution.
    pub change: Option<CodeChange>,
}

impl Drifted {
    /// The one place that chooses between a flag and a caution. `None` for code that is as it was.
    pub fn of(entry: &Entry, pin: &CodePin, fate: &Fate, config: &Config) -> Option<Self> {
        if fate.is_same() {
            return None;
        }
        let is_beside_the_point = matches!(fate, Fate::ChangedElsewhere(_))
            && !config.strict_anchors
            && pin.print.focus.is_some_and(|focus| focus.is_for(entry));
        let change = if is_beside_the_point { None } else { fate.change(pin) };
        Some(Self { pin: pin.clone(), fate: fate.clone(), change })
    }
}

impl Drift {
    pub fn add(&mut self, ix: Ix, drifted: Drifted) {
        self.0.entry(ix).or_default().push(drifted);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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
