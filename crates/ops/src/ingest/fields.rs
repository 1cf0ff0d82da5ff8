//! The frontmatter that an item asks for.

use strata_core::model::{Date, Dating, Entry, Id, Key, Status};
use strata_core::syntax::Data;

use crate::View;
use crate::readers::Item;

/// The entries that an item names, by their ids.
pub struct Links {
    pub supersedes: Vec<Id>,
    pub superseded_by: Vec<Id>,
    pub about: Vec<Id>,
}

/// The keys that a channel writes again when its source changes.
pub fn of(item: &Item, links: &Links, earlier: Option<&Entry>, view: &View) -> Vec<(Key, Data)> {
    let dates = dates(item, earlier.map(dating).unwrap_or_default(), view.corpus.today());
    // An empty value removes the key.
    let day = |date: Option<Date>| date.map_or(Data::List(Vec::new()), Data::Date);
    vec![
        (Key::Title, (&item.title).into()),
        (Key::Status, view.config.word(item.status).into()),
        (Key::Source, (&item.source).into()),
        (Key::ValidFrom, day(dates.valid_from)),
        (Key::ValidTo, day(dates.valid_to)),
        (Key::Closed, day(dates.closed)),
        (Key::Supersedes, Data::ids(&links.supersedes)),
        (Key::SupersededBy, Data::ids(&links.superseded_by)),
        (Key::About, Data::ids(&links.about)),
    ]
}

/// A date that the source does not give is guessed once, and then stays as the entry `had` it.
fn dates(item: &Item, had: Dating, today: Date) -> Dating {
    let start = item.date.or(had.valid_from).or(item.first_seen).unwrap_or(today);
    let end = item.ended.or(had.valid_to).or(item.seen_ended).unwrap_or(today).max(start);
    let was_live = had.status.is_some_and(Status::is_live);
    let (valid_to, closed) = match item.status {
        Status::Settled | Status::Assumed => (None, None),
        Status::Superseded => (Some(end), had.closed.or(Some(today))),
        Status::Disproven if was_live => (None, had.closed.or(Some(today))),
        // A dead end that was never held to be true has no day on which it was closed.
        Status::Disproven => (None, had.closed),
    };
    Dating { status: Some(item.status), valid_from: Some(start), valid_to, closed }
}

/// Whether the item is over, and nothing tells since when.
pub fn is_end_unknown(item: &Item) -> bool {
    item.status == Status::Superseded && item.ended.is_none() && item.seen_ended.is_none()
}

pub fn dating(&Entry { status, valid_from, valid_to, closed, .. }: &Entry) -> Dating {
    Dating { status, valid_from, valid_to, closed }
}
