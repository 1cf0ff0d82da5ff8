//! Keeps an entry watching the code that its claim is about, as the claim and the code change.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use strata_code::anchor::{Helpers, Pinned, Subject, callees, helpers, may_have_focus};
use strata_code::history::History;
use strata_core::corpus::Ix;
use strata_core::error::Result;
use strata_core::model::prose::some_of;
use strata_core::model::{Anchor, CodePin, Fate, Id, Key, Part};
use strata_core::syntax::Data;

use crate::{Draft, View};

impl View {
    fn subject(&self, ix: Ix) -> Subject {
        Subject::of(&self.corpus[ix], &self.body(ix))
    }

    /// For each of an entry's anchors that has changed, where some of its code has gone.
    fn helpers_of(&self, history: &History<'_>, ix: Ix) -> Vec<(&Anchor, Helpers)> {
        let mut found = Vec::new();
        for drifted in self.drift.changed(ix) {
            if let (Some(pin), Some(now)) = (Pinned::of(&drifted.pin), drifted.fate.place()) {
                found.push((now, helpers(history, &pin, now, &self.subject(ix))));
            }
        }
        found
    }

    /// The helpers that have taken over some of an entry's code, as anchors.
    pub(crate) fn helper_anchors(&self, ix: Ix) -> Vec<String> {
        let found = self.helpers_of(&History::of(&self.codebase()), ix);
        found.iter().flat_map(|(_, helpers)| &helpers.anchors).map(Anchor::to_string).collect()
    }

    /// The functions that the code at some places calls, and that are named like an entry's title.
    pub(crate) fn callee_anchors(&self, ix: Ix, places: &[String]) -> Vec<String> {
        let in_place = |place: Anchor| {
            let bytes = self.codebase().read_path(&place.path).unwrap_or_default();
            callees(&place, &bytes, &self.corpus[ix].title)
        };
        let found = places.iter().flat_map(|it| Anchor::parse(it)).flat_map(in_place);
        let anchors: BTreeSet<String> = found.map(|anchor| anchor.to_string()).collect();
        anchors.into_iter().filter(|anchor| !places.contains(anchor)).collect()
    }

    /// The anchors to offer an entry that has lost some. If it has lost them all, it is offered
    /// what is nearest, since with none it could never be flagged again.
    pub fn anchors_to_offer(&self, ix: Ix) -> Vec<String> {
        let mut anchors = [self.anchors_still_found(ix), self.helper_anchors(ix)].concat();
        if anchors.is_empty() {
            for lost in self.lost_anchors(ix).flat_map(Anchor::parse) {
                let mut nearest = stand_ins(&lost).into_iter().map(|anchor| anchor.to_string());
                anchors.extend(nearest.find(|it| self.pin_code(&[it]).iter().all(Result::is_ok)));
            }
            anchors.dedup();
        }
        anchors
    }
}

/// The file that some code was in, or else a pattern for its name in each folder above that.
fn stand_ins(lost: &Anchor) -> Vec<Anchor> {
    let path = Path::new(lost.base());
    let name =
        lost.symbol().or(path.file_stem().and_then(|stem| stem.to_str())).unwrap_or_default();
    // With no punctuation in it, a name needs no escaping.
    let word = name.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|it| !it.is_empty());
    let mut anchors = vec![Anchor::whole(&lost.path)];
    for folder in path.ancestors().skip(1) {
        let path = folder.to_string_lossy().into_owned();
        anchors
            .extend(word.map(|word| Anchor { path, part: Part::Pattern(format!(r"\b{word}\b")) }));
    }
    anchors
}

impl Draft<'_> {
    /// Anchors entries that are being judged to hold to the helpers that took over their code.
    /// The judgment then pins them.
    pub fn watch_helpers(&mut self, judged: &[Ix]) -> Result<()> {
        let codebase = self.view().codebase();
        let history = History::of(&codebase);
        for &ix in judged {
            let (view, entry) = (self.view(), &self.view().corpus[ix]);
            let mut anchors: Vec<String> = entry.anchors.iter().map(|it| it.to_string()).collect();
            let mut notes = Vec::new();
            for (now, helpers) in view.helpers_of(&history, ix) {
                let mut added = Vec::from_iter(helpers.anchors.iter().map(Anchor::to_string));
                added.retain(|helper| !anchors.contains(helper));
                if !added.is_empty() {
                    let (id, added) = (&entry.id, some_of(&added, 8));
                    notes
                        .push(format!("{id} now also watches {added}, which took over from {now}"));
                } else if helpers.is_hollow && helpers.anchors.is_empty() {
                    notes.push(format!(
                        "{now} has lost most of its code: if that has moved, give {} its place with \
                         `strata amend --anchor`",
                        entry.id
                    ));
                }
                anchors.append(&mut added);
            }
            if anchors.len() > entry.anchors.len() {
                self.edit(ix, |editor| editor.set(Key::Anchors, Data::list(&anchors)))?;
            }
            notes.into_iter().for_each(|note| self.note(note));
        }
        Ok(())
    }

    /// Gives each wide pin whose code is unchanged a focus for its claim as that is now worded.
    /// Returns the entries that were edited.
    pub fn focus_pins(&mut self, entries: &[Ix]) -> Vec<Id> {
        let view = self.refresh();
        let (mut wanted, mut subjects) = (Vec::new(), HashMap::default());
        for &ix in entries {
            for (pin, fate) in view.code_of(ix).filter(|(pin, _)| may_have_focus(&pin.print)) {
                let is_focused = pin.print.focus.is_some_and(|it| it.is_for(&view.corpus[ix]));
                if let (false, Fate::Same(now)) = (is_focused, fate) {
                    subjects.entry(ix).or_insert_with(|| view.subject(ix));
                    wanted.push((ix, pin, now));
                }
            }
        }
        if wanted.is_empty() {
            return Vec::new();
        }
        let claims = Vec::from_iter(wanted.iter().map(|(ix, _, now)| (*now, &subjects[ix])));
        let mut renewed: HashMap<Ix, Vec<CodePin>> = HashMap::default();
        for (&(ix, old, _), focus) in wanted.iter().zip(view.codebase().focuses(&claims)) {
            if focus != old.print.focus {
                let pins = renewed.entry(ix).or_insert_with(|| view.corpus[ix].code_pins.to_vec());
                pins.iter_mut().filter(|pin| *pin == old).for_each(|pin| pin.print.focus = focus);
            }
        }
        let edited = view.by_id(renewed.keys().copied());
        self.edit_each(&edited, |_, ix, editor| {
            editor.set(Key::CodePins, Data::code_pins(&renewed[&ix]))
        })
    }
}
