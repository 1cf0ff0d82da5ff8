//! Writing into a line of the log what its act did to flags. `sweep/unjudged.rs` reads it back.

use strata_core::corpus::Ix;
use strata_core::model::{Act, CauseKind, Entry, RootCause};
use strata_core::sweep::own_log::burial_days;
use strata_core::sweep::roots::{self, MAX_ROOT_CAUSES, Roots};
use strata_core::syntax::Data;

use crate::common::judgment::Signed;
use crate::{Draft, View};

/// A longer list of ids could outgrow the frontmatter, so each entry then gets a line of its own.
pub const MAX_LISTED_IN_LOG: usize = 200;

/// Keys of a log line, after the four that every line has.
pub type Details = Vec<(&'static str, Option<Data>)>;

pub fn causes_details(causes: &[RootCause]) -> Details {
    let mut listed = Vec::new();
    for cause in causes.iter().take(MAX_ROOT_CAUSES) {
        listed.push(Data::map([
            ("cause", Some(cause.kind.name().into())),
            ("premise", cause.premise.as_ref().map(Data::from)),
            ("since", cause.since.map(Data::from)),
        ]));
    }
    let more = (causes.len() > MAX_ROOT_CAUSES).then_some(Data::True);
    vec![("causes", Some(Data::List(listed))), ("more", more)]
}

/// For an act that takes back every burial in the entry's log.
pub fn undoes(entry: &Entry) -> (&'static str, Option<Data>) {
    ("undoes", Some(Data::list(burial_days(entry))))
}

impl Draft<'_> {
    /// Puts on record that some entries stay flagged for `causes`. Returns the keys that say so in
    /// the line of the act itself.
    pub fn leave_flagged(&mut self, left: &[Ix], causes: &[RootCause], signed: &Signed) -> Details {
        let mut details = causes_details(causes);
        let mut left = self.view().by_id(left.iter().copied());
        left.dedup();
        if left.len() <= MAX_LISTED_IN_LOG {
            details.push(("left", Some(Data::list(&self.view().corpus.names(left)))));
            return details;
        }
        self.edit_each(&left, |view, ix, editor| {
            let mut own_details = details.clone();
            own_details.push(("left", Some(Data::list([&view.corpus[ix].id]))));
            signed.log(editor, Act::Flagged, own_details)
        });
        details
    }
}

impl View {
    /// The dependents that an entry's burial leaves in doubt, and the causes that it judges.
    /// `None` where there is nothing to record.
    pub fn judged_by_burial(&self, ix: Ix) -> Option<(Vec<Ix>, Vec<RootCause>)> {
        let (corpus, flags) = (&self.corpus, &self.flags);
        // Where it is dead already, as by expiry, the burial takes the place of that cause.
        let (mut causes, mut left) = roots::flagged_by_death(corpus, flags, ix);
        if left.is_empty() && !flags.in_doubt(ix) && flags.unjudged(ix).is_empty() {
            return None;
        }
        causes.extend(Roots::trace(corpus, flags).of(ix));
        causes.extend(roots::questions(corpus, flags, ix));
        left.extend(roots::doubted_through(corpus, flags, ix));
        Some((left, causes))
    }

    /// The causes of an entry's flag that amending it could take out of sight.
    pub fn causes_an_amendment_can_hide(&self, ix: Ix) -> Vec<RootCause> {
        let (corpus, flags) = (&self.corpus, &self.flags);
        let mut causes =
            if flags.in_doubt(ix) { Roots::trace(corpus, flags).of(ix) } else { Vec::new() };
        for cause in flags.causes(ix) {
            if matches!(cause.kind, CauseKind::Edited | CauseKind::Code) {
                let since = Some(corpus.today());
                causes.push(RootCause { since, kind: cause.kind, premise: cause.premise.clone() });
            }
        }
        causes
    }
}
