//! The watches of a system other than Linux: a type with no values.
//!
//! Those systems report a change some time after it is made, so their silence proves nothing.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::path::Path;

use super::Touched;

pub enum Watches {}

impl Watches {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn add_folder(&self, _: &str, _: &Path) {
        match *self {}
    }

    pub fn add_file(&self, _: &Metadata) {
        match *self {}
    }

    pub fn add_blind_spot(&self) {
        match *self {}
    }

    pub fn sees_everything(&self) -> bool {
        match *self {}
    }

    pub fn has_folder(&self, _: &Path) -> bool {
        match *self {}
    }

    pub(super) fn take_touched(&self) -> Option<BTreeSet<Touched>> {
        match *self {}
    }
}
