//! What every judgment shares: a reason, an author, a line in the log, and fresh pins.

use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;
use strata_core::model::{Act, Date, Dating, Key, Status, is_placeholder};
use strata_core::sweep::judgment::pins;
use strata_core::syntax::{Data, Editor, secret};

use crate::common::grounds::Seen;
use crate::{Context, Draft, View};

#[derive(Clone, Debug, Default)]
pub struct Judgment {
    pub why: String,
    /// Who makes the judgment. By default it is Git's user.
    pub by: Option<String>,
    /// How the entries were when their judge was shown them, if that is known.
    pub seen: Option<Seen>,
}

/// A judgment with a reason, an author and a date, ready for the log.
pub struct Signed {
    pub why: String,
    pub by: String,
    date: Date,
}

impl Judgment {
    pub fn new(why: impl Into<String>, by: Option<String>) -> Self {
        Self { why: why.into(), by, seen: None }
    }

    /// Fails where the entries that are being judged are not what their judge was shown.
    pub fn check_seen(&self, view: &View, entries: &[Ix]) -> Result<()> {
        self.seen.map_or(Ok(()), |seen| seen.check(view, entries))
    }

    pub fn sign(&self, context: &Context) -> Result<Signed> {
        self.check_reason()?;
        let by = self
            .by
            .as_deref()
            .map(str::trim)
            .filter(|by| !by.is_empty())
            .map_or_else(|| context.project.user(), Into::into);
        Ok(Signed { why: self.why.trim().into(), by, date: context.today })
    }

    fn check_reason(&self) -> Result<()> {
        if self.why.trim().is_empty() {
            return Err(Error::new("a judgment needs a reason").help("give one with `--why`"));
        }
        if is_placeholder(&self.why) {
            let message = format!("`{}` is a placeholder, not a reason", excerpt(&self.why, 40));
            return Err(
                Error::new(message).help("replace it with what you found, in your own words")
            );
        }
        // The log is kept for good, so a secret must be stopped before it is written.
        if let Some(secret) = secret::find(&self.why).first() {
            let message = format!("the reason holds what looks like a secret: {}", secret.kind);
            return Err(Error::new(message).help("leave it out, and say where it is kept"));
        }
        Ok(())
    }
}

impl Signed {
    pub fn log(
        &self,
        editor: &mut Editor<'_>,
        act: Act,
        details: Vec<(&str, Option<Data>)>,
    ) -> Result<()> {
        let said = [
            ("date", self.date.into()),
            ("act", act.name().into()),
            ("by", (&self.by).into()),
            ("why", (&self.why).into()),
        ];
        // An empty list under one of these says "none". With no key, the line would be taken for
        // one of version 0.1.0, which stands for all.
        let details = details.into_iter().filter(|(key, data)| {
            matches!(*key, "causes" | "undoes")
                || data.as_ref().is_some_and(|data| !data.is_empty())
        });
        editor.push(
            Key::Log,
            Data::map(said.map(|(key, data)| (key, Some(data))).into_iter().chain(details)),
        )
    }
}

/// The detail of a log line that keeps what the clocks said before the act.
pub fn was(dating: Dating) -> (&'static str, Option<Data>) {
    let Dating { status, valid_from, valid_to, closed } = dating;
    let dates = [("valid_from", valid_from), ("valid_to", valid_to), ("closed", closed)]
        .map(|(key, date)| (key, date.map(Data::from)));
    (
        "was",
        Some(Data::map(
            [("status", status.map(Status::name).map(Data::from))].into_iter().chain(dates),
        )),
    )
}

impl Draft<'_> {
    /// The entry that a judgment is of, which must be as its judge was shown it.
    pub fn judged(&self, typed: &str, judgment: &Judgment) -> Result<Ix> {
        let ix = self.target(typed)?;
        judgment.check_seen(self.view(), &[ix])?;
        Ok(ix)
    }

    /// Removes an entry's stamp, and pins its premises and anchors as the view has them.
    pub fn clear(&mut self, ix: Ix) -> Result<()> {
        let pins = Data::pins(&pins(&self.view().corpus, ix, |_, _| true));
        let (anchoring, entry) = (self.view().reanchor(ix, true), self.view().corpus[ix].clone());
        self.edit(ix, |editor| {
            editor.remove(Key::NeedsReview)?;
            editor.set(Key::Pins, pins)?;
            anchoring.write(editor, &entry)
        })
    }
}
