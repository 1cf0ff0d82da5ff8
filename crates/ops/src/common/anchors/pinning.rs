//! The anchors and pins that writes give an entry.

use foldhash::HashMap;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Anchor, CodePin, CommandLine, Entry, Fate, Id, Key, PLACEHOLDER};
use strata_core::syntax::{Data, Editor};

use super::pins;
use crate::store::Disclosure;
use crate::{Draft, View};

/// An entry's anchors and their pins, as a write would leave them.
#[derive(Default)]
pub struct Anchoring {
    anchors: Vec<String>,
    pins: Vec<CodePin>,
    /// Why some anchors have no pin.
    problems: Vec<Error>,
}

/// What a write does with one anchor.
enum Step {
    Keep(CodePin),
    /// Pin the code that this anchor names now.
    Pin(String),
    LeaveUnpinned(String),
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

    fn pins_data(&self) -> Data {
        Data::code_pins(&self.pins)
    }

    pub fn write(&self, editor: &mut Editor<'_>, entry: &Entry) -> Result<()> {
        if !self.anchors.iter().eq(entry.anchors.iter().map(|anchor| anchor.as_str())) {
            editor.set(Key::Anchors, Data::list(&self.anchors))?;
        }
        if self.differs_from(entry) {
            editor.set(Key::CodePins, self.pins_data())?;
        }
        Ok(())
    }
}

impl View {
    /// Pins each anchor as this version of the project has its code.
    pub fn pin_code(&self, written: &[&str]) -> Vec<Result<CodePin>> {
        if written.is_empty() {
            return Vec::new();
        }
        let parsed: Vec<Result<Anchor>> = written.iter().map(|text| Anchor::parse(text)).collect();
        let valid: Vec<&Anchor> = parsed.iter().flatten().collect();
        let mut prints = self.codebase().prints(&valid).into_iter();
        let mut pins = Vec::new();
        for (text, anchor) in written.iter().zip(parsed.iter().cloned()) {
            let print = anchor.and_then(|anchor| {
                let print = prints.next().expect("each valid anchor has a print");
                print.map_err(|why| self.cannot_pin(&anchor, why))
            });
            pins.push(print.map(|print| CodePin { anchor: (*text).into(), print }));
        }
        pins
    }

    fn cannot_pin(&self, anchor: &Anchor, why: Error) -> Error {
        // `bin/run#main` is read as one path, since only a file's ending shows its language.
        if let Some((file, name)) = anchor.path.rsplit_once('#')
            && self.project().root.join(file).is_file()
        {
            let message =
                format!("cannot pin the anchor {anchor}: the language of {file} is unknown");
            return Error::new(message).help(format!("watch the lines with {file}#/{name}/"));
        }
        // The help may list the names that the file has.
        let disclosure = Disclosure::local(self.project());
        let help = match (why.help, self.codebase().respell(anchor.base())) {
            (Some(help), _) if disclosure.text(&anchor.path, b"").is_ok() => help,
            (_, Some(real)) => format!("letter case counts, so write the path as {real}"),
            _ => format!("write it as {}", Anchor::FORMS),
        };
        Error::new(format!("cannot pin the anchor {anchor}: {}", why.message)).help(help)
    }

    /// Anchors that a user has just typed, as they are stored: an absolute path is made relative.
    pub fn anchors_typed(&self, typed: &[String]) -> Vec<String> {
        let project = self.project();
        let said = typed.iter().map(|anchor| anchor.trim()).filter(|anchor| !anchor.is_empty());
        said.map(|anchor| project.anchor_typed_in(&project.root, anchor)).collect()
    }

    /// Pins for anchors that a user has just typed. Those among `kept` are not renewed.
    pub fn pin_typed(&self, typed: &[String], kept: &[CodePin]) -> Result<Data> {
        let step = |anchor: String| match kept.iter().find(|pin| pin.anchor == anchor) {
            Some(pin) => Step::Keep(pin.clone()),
            None => Step::Pin(anchor),
        };
        let steps = self.anchors_typed(typed).into_iter().map(step).collect();
        let anchoring = self.carry_out(vec![steps]).pop().unwrap_or_default();
        match anchoring.problems.first() {
            Some(problem) => Err(problem.clone()),
            None => Ok(anchoring.pins_data()),
        }
    }

    /// Pins each anchor where it now lies. Only a judgment may renew a pin whose code has changed.
    pub fn reanchor(&self, ix: Ix, is_judged: bool) -> Anchoring {
        self.carry_out(vec![self.steps(ix, is_judged)]).pop().unwrap_or_default()
    }

    fn steps(&self, ix: Ix, is_judged: bool) -> Vec<Step> {
        let mut steps = Vec::new();
        for written in &self.corpus[ix].anchors {
            let Some((pin, fate)) = self.code_of(ix).find(|(pin, _)| pin.anchor == *written) else {
                steps.push(Step::Pin(written.to_string()));
                continue;
            };
            let has_moved = fate.place() != Anchor::parse(written).ok().as_ref();
            steps.push(match fate {
                Fate::Same(now) if has_moved => Step::Pin(now.to_string()),
                Fate::Changed(now) | Fate::ChangedElsewhere(now) if is_judged => {
                    Step::Pin(now.to_string())
                }
                Fate::Lost if is_judged => Step::LeaveUnpinned(written.to_string()),
                _ => Step::Keep(pin.clone()),
            });
        }
        steps
    }

    /// Takes the steps of many entries at once, so that a file is parsed once for all of them.
    fn carry_out(&self, plans: Vec<Vec<Step>>) -> Vec<Anchoring> {
        let mut to_pin = Vec::new();
        for step in plans.iter().flatten() {
            if let Step::Pin(anchor) = step {
                to_pin.push(anchor.as_str());
            }
        }
        let pinned: HashMap<_, _> = to_pin.iter().copied().zip(self.pin_code(&to_pin)).collect();

        let mut anchorings = Vec::new();
        for steps in &plans {
            let mut anchoring = Anchoring::default();
            for step in steps {
                match step {
                    Step::Keep(pin) => anchoring.push(&pin.anchor, Some(pin.clone())),
                    Step::LeaveUnpinned(anchor) => anchoring.push(anchor, None),
                    Step::Pin(anchor) => {
                        let pin = pinned[anchor.as_str()].clone();
                        anchoring.problems.extend(pin.clone().err());
                        anchoring.push(anchor, pin.ok());
                    }
                }
            }
            anchorings.push(anchoring);
        }
        anchorings
    }

    /// An entry cannot be judged to describe code that is nowhere to be found.
    pub fn check_anchors_are_found(&self, ix: Ix) -> Result<()> {
        let Some(lost) = self.lost_anchors(ix).next() else {
            return Ok(());
        };
        let id = &self.corpus[ix].id;
        let holds = || CommandLine::strata("amend").operand(id).flag("--holds");
        let found = self.anchors_still_found(ix);
        let elsewhere = with_anchors(holds(), &[&found[..], &[PLACEHOLDER.into()]].concat());
        let nowhere = with_anchors(holds(), &found);
        Err(Error::new(format!("the code that {id} describes at {lost} cannot be found")).help(
            format!(
                "say where it is: {}\nor that there is none: {}",
                elsewhere.asking_why(),
                nowhere.asking_why()
            ),
        ))
    }

    /// An entry's anchors where their code now lies, without those whose code is lost.
    pub fn anchors_still_found(&self, ix: Ix) -> Vec<String> {
        let mut found = Vec::new();
        for written in &self.corpus[ix].anchors {
            match self.code_of(ix).find(|(pin, _)| pin.anchor == *written) {
                Some((_, Fate::Lost)) => {}
                Some((_, fate)) if fate.place().is_some() => {
                    found.extend(fate.place().map(Anchor::to_string));
                }
                _ => found.push(written.to_string()),
            }
        }
        found
    }
}

/// Adds the options with which `strata amend` gives an entry just these anchors.
pub fn with_anchors(mut amend: CommandLine, anchors: &[String]) -> CommandLine {
    if anchors.is_empty() {
        return amend.option("--unset", "anchors");
    }
    for anchor in anchors {
        amend = amend.option("--anchor", anchor);
    }
    amend
}

impl Draft<'_> {
    /// For `sweep --pin`: pins anchors typed by hand, and follows code that has only moved.
    pub fn pin_anchors(&mut self) -> Vec<Id> {
        let view = self.refresh();
        let corpus = &view.corpus;
        let is_anchored = |ix: &Ix| !corpus[*ix].anchors.is_empty() && !corpus.has_ended(*ix);
        let entries = view.by_id(corpus.own().filter(is_anchored));
        let steps = entries.iter().map(|ix| view.steps(*ix, false)).collect();
        let plans: HashMap<Ix, Anchoring> =
            entries.iter().copied().zip(view.carry_out(steps)).collect();

        let mut notes = Vec::new();
        for ix in &entries {
            for problem in &plans[ix].problems {
                notes.push(format!("{}: {problem}", corpus[*ix].id));
            }
        }
        let mut stale = entries.clone();
        stale.retain(|ix| plans[ix].differs_from(&corpus[*ix]));
        notes.into_iter().for_each(|note| self.note(note));
        let mut pinned =
            self.edit_each(&stale, |view, ix, editor| plans[&ix].write(editor, &view.corpus[ix]));
        pinned.extend(self.focus_pins(&entries));
        pinned.sort();
        pinned.dedup();
        pinned
    }

    /// The anchors that a successor takes over: the old entry's, where their code now lies.
    pub fn inherit_anchors(&mut self, old: Ix) -> Vec<String> {
        let view = self.view();
        let entry = &view.corpus[old];
        if entry.anchors.is_empty() {
            return Vec::new();
        }
        // Asked anew, since the view does not follow the code of an entry that has expired.
        let old_pins: Vec<&CodePin> = pins(entry).collect();
        let fates = view.codebase().fates(&old_pins);

        let (mut taken, mut lost) = (Vec::new(), Vec::new());
        for written in &entry.anchors {
            let now = match old_pins.iter().position(|pin| pin.anchor == *written) {
                Some(nth) => fates[nth].place().map(Anchor::to_string),
                None => Some(written.to_string()),
            };
            match now.filter(|now| view.pin_code(&[now]).iter().all(Result::is_ok)) {
                Some(now) => taken.push(now),
                None => lost.push(written.to_string()),
            }
        }
        for helper in view.helper_anchors(old) {
            if !taken.contains(&helper) {
                taken.push(helper);
            }
        }
        if !taken.is_empty() {
            self.note(format!("the successor takes over the anchors {}", some_of(&taken, 8)));
        }
        if !lost.is_empty() {
            self.note(format!(
                "the successor does not take over the anchors {}, whose code cannot be found",
                some_of(&lost, 8)
            ));
        }
        taken
    }

    /// Gives a successor that was already filed its predecessor's anchors, unless it has its own.
    pub fn pass_on_anchors(&mut self, old: Ix, new: Ix) -> Result<()> {
        let successor = &self.view().corpus[new];
        if !successor.anchors.is_empty() || successor.channel.is_some() {
            return Ok(());
        }
        let anchors = self.inherit_anchors(old);
        if anchors.is_empty() {
            return Ok(());
        }
        let pins = self.view().pin_typed(&anchors, &[])?;
        self.edit(new, |editor| {
            editor.set(Key::Anchors, Data::list(&anchors))?;
            editor.set(Key::CodePins, pins)
        })?;
        self.focus_pins(&[new]);
        Ok(())
    }
}
