//! `amend`: edit an entry on the record. It clears nothing unless the entry is also judged to hold.

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Act, Dating, Entry, Id, Key, RootCause, Rule, Status};
use strata_core::sweep::judgment::pins;
use strata_core::sweep::leads_to;
use strata_core::sweep::own_log::{self, Words};
use strata_core::sweep::roots::flagged_by_death;
use strata_core::syntax::{Data, first_heading, secret};

use super::filing::{check_premise, check_written, cycle, references};
use crate::common::flag_record::Details;
use crate::common::judgment::{Signed, was};
use crate::reviewing::cascade::Coverage;
use crate::reviewing::holds::Held;
use crate::{Context, Draft, Filing, Judgment, Stamping, View, Written};

/// The keys that say nothing which a judgment should have to undo.
const OPTIONAL: [Key; 9] = [
    Key::ValidTo,
    Key::ReviewBy,
    Key::Subject,
    Key::Owner,
    Key::Tags,
    Key::Aliases,
    Key::About,
    Key::Anchors,
    Key::Contradicts,
];

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Amendment {
    // The new values. A list that is given replaces the entry's whole list.
    #[serde(flatten)]
    pub filing: Filing,
    /// Keys to remove.
    #[serde(default)]
    pub unset: Vec<String>,
    /// Also clear its flag.
    #[serde(default)]
    pub holds: bool,
    // Only a person may clear entries that they have not named.
    #[serde(skip)]
    pub cascade: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Amended {
    pub amended: Vec<&'static str>,
    #[serde(flatten)]
    pub held: Held,
}

pub fn amend(
    context: &Context,
    id: &str,
    amendment: &Amendment,
    judgment: &Judgment,
) -> Result<Written<Amended>> {
    let signed = judgment.sign(context)?;
    context.write(Stamping::All, |draft| {
        let ix = draft.target(id)?;
        let coverage = Coverage::before(draft.view(), &[ix], judgment, amendment.cascade)?;
        let amended = draft.amend(ix, amendment, &signed)?;
        coverage.map_or(Ok(()), |coverage| coverage.check(draft.view(), &amended.held.cleared))?;
        Ok(amended)
    })
}

impl Draft<'_> {
    pub fn amend(&mut self, ix: Ix, amendment: &Amendment, signed: &Signed) -> Result<Amended> {
        let filing = &amendment.filing;
        if filing.id.is_some() {
            return Err(Error::new("amending does not change an id").help("use `strata rename`"));
        }
        if filing.recorded.is_some() {
            return Err(Error::new("the day on which an entry was recorded cannot be amended")
                .help("`--valid-from` says when it became true"));
        }
        let before = Before::of(self.view(), ix);
        let amended = self.apply_amendment(ix, amendment, &before.entry)?;
        if !amended.is_empty() {
            self.focus_pins(&[ix]);
            self.log_amendment(ix, &amended, &before, signed)?;
        } else if !amendment.holds {
            return Err(Error::new(format!("that would change nothing in `{}`", before.entry.id))
                .help("say what to change, such as `--title` or `--body`"));
        }
        let held = if amendment.holds {
            self.hold(&[ix], amendment.cascade, None, signed)?
        } else {
            self.left_flagged(ix)
        };
        Ok(Amended { amended, held })
    }

    /// Amends an entry's body, given all the bytes that its file is to have.
    pub fn amend_file(&mut self, ix: Ix, bytes: Vec<u8>, signed: &Signed) -> Result<()> {
        let before = Before::of(self.refresh(), ix);
        self.put_entry(&before.entry.path, Some(bytes))?;
        self.focus_pins(&[ix]);
        self.log_amendment(ix, &["body"], &before, signed)
    }
}

/// What the log must keep of an entry that is about to be amended.
struct Before {
    entry: Entry,
    dating: Dating,
    /// One with no end of its own ends where its successor starts, which may be about to move.
    predecessors: Vec<(Ix, Dating)>,
    causes: Vec<RootCause>,
    /// Where it is dead, that as a cause, and the entries that it flags.
    death: (Vec<RootCause>, Vec<Ix>),
}

impl Before {
    fn of(view: &View, ix: Ix) -> Self {
        let corpus = &view.corpus;
        let predecessors = corpus.predecessors(ix).iter().filter(|old| corpus.is_own(**old));
        Self {
            entry: corpus[ix].clone(),
            dating: corpus.dating(ix),
            causes: view.causes_an_amendment_can_hide(ix),
            death: flagged_by_death(corpus, &view.flags, ix),
            predecessors: predecessors.map(|old| (*old, corpus.dating(*old))).collect(),
        }
    }
}

impl Amendment {
    /// Each key to set, or to remove where its value is empty.
    fn fields(&self, view: &View, entry: &Entry) -> Result<Vec<(Key, Data)>> {
        let mut fields = self.filing.fields(view)?;
        for name in &self.unset {
            let key = Key::named(name).filter(|key| OPTIONAL.contains(key)).ok_or_else(|| {
                Error::new(format!("`{name}` cannot be unset"))
                    .help(format!("use one of {}", OPTIONAL.map(Key::name).join(", ")))
            })?;
            fields.push((key, Data::List(Vec::new())));
        }
        if fields.iter().any(|(key, _)| *key == Key::Anchors) {
            let anchors = self.filing.anchors.as_deref().unwrap_or_default();
            let kept = if self.holds { &[][..] } else { &entry.code_pins };
            fields.push((Key::CodePins, view.pin_typed(anchors, kept)?));
        }
        Ok(fields)
    }

    fn status(&self, view: &View, ix: Ix) -> Result<Option<Status>> {
        let Some(word) = &self.filing.status else { return Ok(None) };
        let status = view.config.status(word)?;
        if !status.is_live() || !view.corpus.dating(ix).status.is_none_or(Status::is_live) {
            return Err(Error::new("amending neither buries nor revives")
                .help("use `strata supersede`, `strata disprove` or `strata reopen`"));
        }
        Ok(Some(status))
    }
}

impl Draft<'_> {
    /// Returns the names of what changed.
    fn apply_amendment(
        &mut self,
        ix: Ix,
        amendment: &Amendment,
        before: &Entry,
    ) -> Result<Vec<&'static str>> {
        let (filing, view) = (&amendment.filing, self.view());
        let (fields, status) = (amendment.fields(view, before)?, amendment.status(view, ix)?);
        let (mut amended, mut bytes) = (Vec::new(), self.read(&before.path)?);
        refuse_to_write_a_mask(before, filing)?;
        let mut name_if_changed = |draft: &Self, name| {
            let earlier = std::mem::replace(&mut bytes, draft.read(&before.path)?);
            amended.extend((earlier != bytes && name != Key::CodePins.name()).then_some(name));
            Ok::<_, Error>(())
        };
        for (key, data) in fields {
            // The user named every key but this one, and may be mending a value that cannot be read.
            self.edit(ix, |editor| match key {
                Key::CodePins => editor.set(key, data),
                _ => editor.overwrite(key, data),
            })?;
            name_if_changed(self, key.name())?;
        }
        if let Some(status) = status {
            self.edit(ix, |editor| editor.set_status(status))?;
            name_if_changed(self, Key::Status.name())?;
        }
        if let Some(body) = &filing.body {
            self.set_body(ix, body)?;
            name_if_changed(self, "body")?;
        }
        if let Some(premises) = &filing.depends_on {
            self.set_premises(ix, premises)?;
            name_if_changed(self, Key::DependsOn.name())?;
        }
        let view = self.refresh();
        check_written(&view.corpus[ix], Some(before), &view.config)?;
        Ok(amended)
    }

    /// A title that was the old body's heading is kept, unless the new body opens with another.
    fn set_body(&mut self, ix: Ix, body: &str) -> Result<()> {
        let Entry { id, title, .. } = self.refresh().corpus[ix].clone();
        self.edit(ix, |editor| {
            editor.set_body(body);
            Ok(())
        })?;
        let opening: Vec<_> =
            body.trim_start().lines().take_while(|line| !line.is_empty()).collect();
        let must_stay = title != id.as_str() && first_heading(&opening.join("\n")).is_none();
        if must_stay && self.refresh().corpus[ix].title != title {
            self.edit(ix, |editor| editor.set(Key::Title, &title))?;
        }
        Ok(())
    }

    /// New edges are checked and pinned as `add` would; those that stay keep their pins.
    fn set_premises(&mut self, ix: Ix, typed: &[String]) -> Result<()> {
        let view = self.view();
        let (corpus, wanted) = (&view.corpus, references(view, typed)?);
        let old: Vec<_> = corpus.premises(ix).collect();
        let known = wanted.iter().filter_map(|(_, premise)| *premise);
        for premise in known.filter(|premise| !old.contains(premise)) {
            check_premise(view, premise)?;
            if leads_to(premise, ix, |ix| corpus.premises(ix).collect()) {
                return Err(cycle(corpus, ix, premise));
            }
        }
        // An edge that stays keeps its spelling, which may be a path or a number.
        let (mut kept, mut added) = (Vec::new(), Vec::new());
        for (id, premise) in wanted {
            match corpus.edges(ix).find(|(old, _)| Some(*old) == premise) {
                Some((_, written)) => kept.push(written.clone()),
                None => added.push(id),
            }
        }
        self.edit(ix, |editor| {
            let fate = |id: &Id| (kept.contains(id) || added.contains(id)).then(|| id.clone());
            editor.map_ids(Key::DependsOn, fate, &added)
        })?;
        let pins = pins(&self.refresh().corpus, ix, |premise, _| !old.contains(&premise));
        self.edit(ix, |editor| editor.set(Key::Pins, Data::pins(&pins)))
    }

    fn log_amendment(
        &mut self,
        ix: Ix,
        amended: &[&str],
        before: &Before,
        signed: &Signed,
    ) -> Result<()> {
        let (corpus, Entry { id, title, depends_on, .. }) = (&self.view().corpus, &before.entry);
        let target = |written| corpus.resolve(ix, written).map_err(|_| written);
        let kept: HashSet<_> = corpus[ix].depends_on.iter().map(target).collect();
        let dropped: Vec<_> =
            depends_on.iter().filter(|written| !kept.contains(&target(written))).collect();
        let mut details = vec![
            ("changed", Some(Data::list(amended.iter().copied()))),
            ("old_title", (corpus[ix].title != title).then(|| title.into())),
            ("dropped", Some(Data::list(dropped.iter().copied()))),
        ];
        let period = |dating: Dating| (dating.valid_from, dating.valid_to);
        let is_redated = period(corpus.dating(ix)) != period(before.dating);
        details.extend(is_redated.then(|| was(before.dating)));
        if own_log::words(&before.entry) == Words::Judged
            && corpus[ix].wording != before.entry.wording
        {
            details.push(("text", Some(corpus[ix].wording.to_string().into())));
        }
        details.extend(self.keep_hidden_flags(ix, before, signed));
        // The list replaces the entry's own. Somebody who meant to add to it needs to be told.
        if !dropped.is_empty() {
            self.note(format!("{id} no longer rests on {}", some_of(dropped, 8)));
        }
        self.edit(ix, |editor| signed.log(editor, Act::Amend, details))?;
        for &(old, dating) in &before.predecessors {
            if self.view().corpus.dating(old) != dating {
                let details = vec![("with", Some(id.into())), was(dating)];
                self.edit(old, |editor| signed.log(editor, Act::Amend, details))?;
            }
        }
        Ok(())
    }

    /// An amendment is not a judgment, so each flag whose cause it has removed goes on record.
    fn keep_hidden_flags(&mut self, ix: Ix, before: &Before, signed: &Signed) -> Details {
        let view = self.view();
        let (death, flagged) = &before.death;
        if !flagged.is_empty() && !view.corpus.standing(ix).is_dead() {
            return self.leave_flagged(flagged, death, signed);
        }
        let shown = view.causes_an_amendment_can_hide(ix);
        let mut hidden = before.causes.clone();
        hidden.retain(|cause| !shown.contains(cause));
        if hidden.is_empty() {
            return Details::new();
        }
        self.leave_flagged(&[ix], &hidden, signed)
    }

    fn left_flagged(&mut self, ix: Ix) -> Held {
        let view = self.refresh();
        let held = Held {
            id: view.corpus.name(ix),
            remaining: view.flags.flagged(&view.corpus).count(),
            ..Held::default()
        };
        if view.flags.needs_review(ix) {
            self.note(format!("{} still needs review: add `--holds` to clear it", held.id));
        }
        held
    }
}

/// Text that was read from Strata and sent back has a mask where the file has the author's own words.
fn refuse_to_write_a_mask(entry: &Entry, filing: &Filing) -> Result<()> {
    let was_masked = entry.faults.iter().any(|fault| fault.rule == Rule::Secret);
    if was_masked && serde_json::json!(filing).to_string().contains(secret::MASK_OPENING) {
        let message = format!("this would write a mask over what {} has in its place", entry.path);
        return Err(Error::new(message).help("leave the mask out, or edit the file itself"));
    }
    Ok(())
}
