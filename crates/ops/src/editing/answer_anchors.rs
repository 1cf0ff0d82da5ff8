//! Accepting and dismissing suggested anchors.

use std::collections::BTreeMap;

use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::{Act, Anchor, CodePin, CommandLine, Key};
use strata_core::suggest::Dismissal;
use strata_core::syntax::Data;

use super::answer::{Answer, Answered, both_ways};
use crate::Draft;
use crate::common::judgment::Signed;
use crate::suggesting::Pair;

impl Draft<'_> {
    pub(super) fn answer_anchors(
        &mut self,
        answers: &[&Answer],
        signed: &Signed,
        answered: &mut Answered,
    ) -> Result<()> {
        let (mut decided, mut accepted) = (foldhash::HashMap::default(), Vec::new());
        for answer in answers {
            let (view, entry) = (self.view(), self.target(&answer.id)?);
            let anchor = view.anchors_typed(std::slice::from_ref(&answer.other)).concat();
            Anchor::parse(&anchor)?;
            let (id, in_place_of) = (view.corpus.name(entry), answer.in_place_of.clone());
            let pair = Pair::Anchor { id, anchor: anchor.clone(), in_place_of };
            match decided.insert((entry, anchor.clone()), answer.accept) {
                None => {}
                Some(earlier) if earlier == answer.accept => continue,
                Some(_) => return Err(both_ways(&pair)),
            }
            if answer.accept {
                accepted.push((entry, anchor, answer.in_place_of.as_deref()));
                answered.accepted.push(pair);
            } else if view.corpus[entry].anchors.iter().any(|known| *known == anchor) {
                return Err(Error::new(format!("`{}` is anchored to {anchor}", answer.id)).help(
                    "dismissing drops no anchor; `strata amend --anchor` sets the whole list",
                ));
            } else {
                self.keep_dismissal(&Dismissal::of_anchor(&view.corpus, entry, &anchor), &pair)?;
                answered.dismissed.push(pair);
            }
        }

        // All are pinned together, so that each file is parsed once.
        let anchors = Vec::from_iter(accepted.iter().map(|(_, anchor, _)| anchor.as_str()));
        let mut by_entry: BTreeMap<Ix, (Vec<CodePin>, Vec<&str>)> = BTreeMap::new();
        for ((entry, _, wide), pin) in accepted.iter().zip(self.view().pin_code(&anchors)) {
            let (pins, given_up) = by_entry.entry(*entry).or_default();
            pins.push(pin?);
            given_up.extend(*wide);
        }
        let anchored = Vec::from_iter(by_entry.keys().copied());
        for (entry, (pins, given_up)) in by_entry {
            self.add_anchors(entry, pins, &given_up, signed)?;
        }
        self.focus_pins(&anchored);
        Ok(())
    }

    /// Accepting is no judgment, so it renews no pin, and gives up no anchor whose code has changed.
    fn add_anchors(
        &mut self,
        ix: Ix,
        mut added: Vec<CodePin>,
        given_up: &[&str],
        signed: &Signed,
    ) -> Result<()> {
        let (view, entry) = (self.view(), &self.view().corpus[ix]);
        if let Some(wide) = given_up.iter().find(|wide| view.has_drifted(ix, wide)) {
            let review = CommandLine::strata("review").operand(&entry.id);
            return Err(Error::new(format!("the code at {wide} has changed since it was pinned"))
                .help(format!("judge the entry first: {review}")));
        }
        let is_kept = |anchor: &str| {
            !given_up.contains(&anchor) || added.iter().any(|pin| pin.anchor == anchor)
        };
        let (mut anchors, mut pins) = (entry.anchors.to_vec(), entry.code_pins.to_vec());
        anchors.retain(|anchor| is_kept(anchor));
        added.retain(|pin| !anchors.contains(&pin.anchor));
        pins.retain(|pin| anchors.contains(&pin.anchor));
        anchors.extend(added.iter().map(|pin| pin.anchor.clone()));
        if anchors[..] == entry.anchors[..] {
            return Ok(());
        }
        pins.append(&mut added);
        self.edit(ix, |editor| {
            editor.set(Key::Anchors, Data::list(anchors.iter().map(|anchor| anchor.as_str())))?;
            editor.set(Key::CodePins, Data::code_pins(&pins))?;
            signed.log(
                editor,
                Act::Amend,
                vec![("changed", Some(Data::list([Key::Anchors.name()])))],
            )
        })
    }
}
