//! `supersede` and `disprove`: end an entry, keeping its text, and flag what rests on it.

use serde::Serialize;
use strata_core::corpus::{Corpus, Ix, Unresolved};
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_core::model::{Act, Date, Dating, Id, Key, Standing, Status};
use strata_core::sweep::leads_to;
use strata_core::syntax::{Data, lists};
use strata_core::text::paths::{folder_of, relative};

use super::filing::shared_id;
use crate::common::flag_record::Details;
use crate::common::judgment::{Signed, was};
use crate::suggesting::{PossiblyAffected, possibly_affected};
use crate::{Context, Draft, Filing, Judgment, Stamping, Written};

#[derive(Clone, Debug)]
pub enum Successor {
    None,
    Existing(String),
    New(Box<Filing>),
}

impl Successor {
    /// The old entry's end, and its successor: the entry named by `with`, a new one, or none.
    /// In the filing, `valid_to` is the old entry's, and all else describes a new one.
    pub fn described_by(with: Option<String>, mut filing: Filing) -> Result<(Option<Date>, Self)> {
        let valid_to = filing.valid_to.take();
        match with {
            _ if filing == Filing::default() => {
                Ok((valid_to, with.map_or(Self::None, Self::Existing)))
            }
            _ if filing.title.is_none() => {
                Err(Error::new("these options describe a new successor, but it has no title")
                    .help("add `--title`, or leave them out"))
            }
            Some(_) => Err(Error::new("a successor is either one that exists or a new one")
                .help("give `--with` alone, or `--title` and `--source` without it")),
            None => Ok((valid_to, Self::New(Box::new(filing)))),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Buried {
    pub id: Id,
    pub status: Status,
    pub valid_to: Option<Date>,
    pub successor: Option<Id>,
    pub possibly_affected: Vec<PossiblyAffected>,
}

pub fn supersede(
    context: &Context,
    id: &str,
    valid_to: Option<Date>,
    successor: &Successor,
    judgment: &Judgment,
) -> Result<Written<Buried>> {
    let signed = judgment.sign(context)?;
    context.write(Stamping::All, |draft| {
        let old = draft.judged(id, judgment)?;
        if let (Successor::None, Some(by)) = (successor, &judgment.by) {
            refuse_a_successor_as_judge(&draft.view().corpus, old, by)?;
        }
        draft.supersede(old, valid_to, successor, &signed)
    })
}

/// People say "superseded by", and the log would keep that slip for good. A person may have an entry
/// too, but not one of the same type as a claim.
fn refuse_a_successor_as_judge(corpus: &Corpus, old: Ix, by: &str) -> Result<()> {
    match corpus.lookup(by) {
        Ok(named) if named != old && corpus[named].kind == corpus[old].kind => {
            let successor = corpus.name(named);
            Err(Error::new(format!("`--by` is who decides, and `{successor}` is an entry"))
                .help(format!("to name the successor, give `--with {successor}`")))
        }
        _ => Ok(()),
    }
}

pub fn disprove(context: &Context, id: &str, judgment: &Judgment) -> Result<Written<Buried>> {
    let signed = judgment.sign(context)?;
    context.write(Stamping::All, |draft| draft.disprove(draft.judged(id, judgment)?, &signed))
}

struct Burial {
    status: Status,
    before: Dating,
    ends_later: bool,
}

impl Draft<'_> {
    pub fn supersede(
        &mut self,
        old: Ix,
        valid_to: Option<Date>,
        successor: &Successor,
        signed: &Signed,
    ) -> Result<Buried> {
        let (corpus, today) = (&self.view().corpus, self.context.today);
        let (id, before) = (corpus.name(old), corpus.dating(old));
        let takes_first_successor =
            corpus.successors(old).is_empty() && !matches!(successor, Successor::None);
        let is_undated = before.valid_to.is_none() && before.closed.is_none();
        match before.status {
            Some(Status::Superseded) if takes_first_successor || is_undated => {}
            Some(Status::Superseded | Status::Disproven) => {
                return Err(already_buried(corpus, old));
            }
            _ => {}
        }
        if let Some((end, start)) =
            valid_to.zip(before.valid_from).filter(|(end, start)| end < start)
        {
            let refusal = format!("`{id}` cannot end on {end}, before it began on {start}");
            return Err(Error::new(refusal).help(
                "correct its start with `strata amend --valid-from`, \
                 or `strata disprove` it if it never was true",
            ));
        }

        // Once it has a successor the entry has ended, and its flag can no longer be read.
        let judged = self.view().judged_by_burial(old);
        let (successor, successor_start) = match successor {
            Successor::None => (None, None),
            Successor::Existing(typed) => {
                self.adopt_successor(old, typed).map(|(id, start)| (Some(id), start))?
            }
            Successor::New(filing) => {
                let start = filing.valid_from.or(valid_to).unwrap_or(today);
                let filing = Filing { valid_from: Some(start), ..self.inheriting(old, filing) };
                (Some(self.file(&filing, Some(old))?.id), Some(start))
            }
        };
        let end = valid_to.unwrap_or_else(|| {
            let natural =
                successor_start.filter(|start| Some(*start) > before.valid_from).unwrap_or(today);
            let end = before.valid_to.map_or(natural, |had| natural.min(had));
            before.valid_from.map_or(end, |start| end.max(start))
        });
        self.edit(old, |editor| {
            editor.set(Key::ValidTo, end)?;
            editor.add_ids(Key::SupersededBy, successor.as_slice())
        })?;
        let judged = match judged {
            Some((left, causes)) if end <= today => self.leave_flagged(&left, &causes, signed),
            _ => Vec::new(),
        };
        let burial = Burial { status: Status::Superseded, before, ends_later: end > today };
        self.close(old, burial, signed, successor.as_ref(), judged)?;
        // An entry that ends on a later day is served until then, and nobody has judged that it
        // holds in the meantime. It therefore keeps its flag.
        if end <= today {
            self.clear(old)?;
        }
        let possibly_affected = possibly_affected(self.context, self.refresh(), old);
        Ok(Buried {
            id,
            status: Status::Superseded,
            valid_to: Some(end),
            successor,
            possibly_affected,
        })
    }

    pub fn disprove(&mut self, ix: Ix, signed: &Signed) -> Result<Buried> {
        let corpus = &self.view().corpus;
        let (id, before) = (corpus.name(ix), corpus.dating(ix));
        if before.status == Some(Status::Disproven) {
            return Err(already_buried(corpus, ix));
        }
        let judged = match self.view().judged_by_burial(ix) {
            Some((left, causes)) => self.leave_flagged(&left, &causes, signed),
            None => Vec::new(),
        };
        self.close(
            ix,
            Burial { status: Status::Disproven, before, ends_later: false },
            signed,
            None,
            judged,
        )?;
        self.clear(ix)?;
        let possibly_affected = possibly_affected(self.context, self.refresh(), ix);
        Ok(Buried {
            id,
            status: Status::Disproven,
            valid_to: before.valid_to,
            successor: None,
            possibly_affected,
        })
    }

    fn close(
        &mut self,
        ix: Ix,
        Burial { status, before, ends_later }: Burial,
        signed: &Signed,
        successor: Option<&Id>,
        judged: Details,
    ) -> Result<()> {
        let act = if status == Status::Superseded { Act::Supersede } else { Act::Disprove };
        let closed = self.context.today;
        // `closed` alone tells the clocks that an open-ended entry was live until today.
        let was_open_ended = before.status.is_some_and(Status::is_live)
            && before.valid_to.is_none()
            && before.closed.is_none();
        // A wipe of the successor's channel needs to know what to restore.
        let corpus = &self.view().corpus;
        let may_be_wiped = successor
            .and_then(|id| corpus.find(id).ok())
            .is_some_and(|new| corpus[new].seal.is_some());
        // That it was only assumed still matters if it is served a while yet, or proposed to replace another.
        let was_assumed = before.status == Some(Status::Assumed)
            && (!corpus[ix].has_been_in_force() || ends_later);
        let details = [("with", successor.map(Data::from))]
            .into_iter()
            .chain((!was_open_ended || may_be_wiped || was_assumed).then(|| was(before)))
            .chain(judged);
        let link = successor.and_then(|id| self.link_to(ix, id));
        self.edit(ix, |editor| {
            editor.set_status_naming(status, link.as_deref())?;
            editor.set(Key::Closed, closed)?;
            signed.log(editor, act, details.collect())
        })
    }

    /// A Markdown link from one of the project's entries to another.
    fn link_to(&mut self, from: Ix, id: &Id) -> Option<String> {
        let corpus = &self.refresh().corpus;
        let to = corpus.find(id).ok().filter(|to| corpus.is_own(*to))?;
        let path = relative(folder_of(&corpus[from].path), &corpus[to].path);
        let is_plain = !path.contains(|c: char| c.is_whitespace() || "()[]<>#%|:?".contains(c));
        Some(if is_plain { format!("[{id}]({path})") } else { lists::link_to(id) })
    }

    fn adopt_successor(&mut self, old: Ix, typed: &str) -> Result<(Id, Option<Date>)> {
        let corpus = &self.view().corpus;
        let new = corpus.lookup(typed)?;
        let (old_id, new_id, start) = (corpus.name(old), corpus.name(new), corpus[new].valid_from);
        let refuse = |why: &str| {
            Err(Error::new(format!("`{new_id}` cannot replace `{old_id}`: {why}"))
                .help("name what is true now, or file it with `--title`"))
        };
        if corpus.standing(new) == Standing::Disproven {
            return refuse("it is disproven");
        }
        if corpus.find(&new_id) != Ok(new) || new != old && new_id == old_id {
            return Err(shared_id(corpus, new));
        }
        if leads_to(new, old, |ix| corpus.successors(ix).to_vec()) {
            return refuse("that would make it its own successor");
        }
        if corpus.is_own(new) {
            self.edit(new, |editor| editor.add_ids(Key::Supersedes, &[old_id]))?;
            self.pass_on_anchors(old, new)?;
        }
        Ok((new_id, start))
    }

    /// Where the filing is silent, the old entry's type, subject, live premises and anchors.
    fn inheriting(&mut self, old: Ix, filing: &Filing) -> Filing {
        let (corpus, mut filing) = (&self.view().corpus, filing.clone());
        let mut taken =
            Vec::from_iter(filing.kind.is_none().then(|| format!("the type {}", corpus[old].kind)));
        if let (None, Some(subject)) = (&filing.subject, corpus[old].subject()) {
            taken.push(format!("the subject {subject}"));
            filing.subject = Some(subject.into());
        }
        if filing.depends_on.is_none() {
            let live = corpus.names(
                corpus.premises(old).filter(|ix| *ix != old && corpus.standing(*ix).is_live()),
            );
            let unseen = corpus
                .dangling(old)
                .filter(|(_, why)| *why == Unresolved::Unmounted)
                .map(|(id, _)| id);
            let premises: Vec<_> = live.iter().chain(unseen).map(Id::to_string).collect();
            taken.extend(
                (!premises.is_empty()).then(|| format!("the premises {}", some_of(&premises, 8))),
            );
            filing.depends_on = Some(premises);
        }
        if !taken.is_empty() {
            self.note(format!("the successor takes over {}", taken.join("; ")));
        }
        if filing.anchors.is_none() {
            filing.anchors = Some(self.inherit_anchors(old));
        }
        filing
    }
}

fn already_buried(corpus: &Corpus, ix: Ix) -> Error {
    let error = Error::new(format!("`{}` is already {}", corpus.name(ix), corpus.standing(ix)));
    match corpus.successors(ix) {
        [] => error.help("if that was wrong, `strata reopen` it"),
        successors => error.help(format!(
            "it was replaced by {}",
            some_of(corpus.names(successors.iter().copied()), 4)
        )),
    }
}
