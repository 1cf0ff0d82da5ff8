//! One mail message: who said what and when.

mod gmail;
mod noise;
mod text;

use std::sync::LazyLock;

use mail_parser::{DateTime, Message, MessageParser, MimeHeaders};
use memchr::memmem;
use regex::bytes::Regex;
use strata_core::error::Result;
use strata_core::model::Date;

pub use self::gmail::LabelsSeen;
use self::text::{Wrapping, words};
use super::item::short_slug;
use super::reply::Kind;
use super::{Found, Item, Remark, Sink};

/// The parser drops messages inside messages by recursion, and enough of them overflow the stack.
const MAX_ENCLOSURES: usize = 1_000;
static ENCLOSURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i-u)message/(rfc822|global)|multipart/digest").expect("a valid pattern")
});

const WRONG_CHARSET_NOTICE: &str = "some characters are not in its charset, and were replaced; \
    name the right one in its `Content-Type`, or convert it to UTF-8";

/// What a mailbox knows of a message that the message does not say.
pub struct Envelope {
    pub place: String,
    pub delivered: Option<Date>,
    /// Why the message is not all there.
    pub cut: Option<&'static str>,
}

pub fn read(
    raw: &[u8],
    envelope: &Envelope,
    labels_seen: &mut LabelsSeen,
    sink: Sink<'_>,
) -> Result<()> {
    let remark = |message| Remark::new(&envelope.place, message);
    if ENCLOSURE.find_iter(raw).nth(MAX_ENCLOSURES).is_some() {
        return sink(Found::Problem(remark("it holds more than 1,000 messages, and is left out")));
    }
    let Some(message) = parse(raw) else {
        let problem = "not a whole mail message: it is cut short, or this is no mailbox";
        return sink(Found::Problem(remark(problem)));
    };
    let labels = gmail::labels(&message);
    labels_seen.add(&labels);
    if let Some(noise) = noise::noise(&message, &labels) {
        return sink(Found::Dropped(noise));
    }
    let item = Item { first_seen: envelope.delivered, ..episode(&message) };
    let unfinished = "its last part never ends, so this message may be cut short";
    let cut = envelope.cut.or(is_unfinished(&message).then_some(unfinished));
    let texts = [&item.title, &item.body, item.author.as_deref().unwrap_or_default()];
    let is_damaged = texts.iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER));
    drop(message);
    for notice in cut.into_iter().chain(is_damaged.then_some(WRONG_CHARSET_NOTICE)) {
        sink(Found::Notice(remark(notice)))?;
    }
    sink(item.into())
}

fn parse(raw: &[u8]) -> Option<Message<'_>> {
    let has_body = [&b"\n\n"[..], b"\n\r\n"].iter().any(|gap| memmem::find(raw, gap).is_some());
    let message = MessageParser::new().parse(raw)?;
    let has_headers = ["From", "Date", "Subject", "Message-ID"]
        .iter()
        .any(|name| message.header(*name).is_some());
    (has_headers && has_body && !message.parts.is_empty()).then_some(message)
}

fn kind(message: &Message<'_>) -> Kind {
    let subject = message.subject().unwrap_or_default().to_lowercase();
    let before_colon = subject.split_once(':').map_or("", |(start, _)| start);
    // A mailing list may put its name before the prefix.
    match before_colon.split_whitespace().next_back() {
        Some("fw" | "fwd" | "wg" | "tr" | "rv") => Kind::Original,
        Some("re" | "aw" | "sv" | "antw") => Kind::Reply,
        _ if message.header("In-Reply-To").is_some() => Kind::Reply,
        _ => Kind::Original,
    }
}

fn is_unfinished(message: &Message<'_>) -> bool {
    let boundary = message.content_type().and_then(|kind| kind.attribute("boundary"));
    boundary.is_some_and(|boundary| {
        memmem::rfind(&message.raw_message, format!("--{boundary}--").as_bytes()).is_none()
    })
}

fn episode(message: &Message<'_>) -> Item {
    let sent = message.date().filter(|date| date.is_valid());
    let author = message.from().and_then(|from| from.first()).map(|sender| {
        match (sender.name(), sender.address()) {
            (Some(name), Some(address)) => format!("{name} <{address}>"),
            (name, address) => name.or(address).unwrap_or_default().to_owned(),
        }
    });
    let mut name = short_slug(message.thread_name().unwrap_or("mail"));
    if let Some(sent) = sent {
        let DateTime { year, month, day, hour, minute, second, .. } =
            DateTime::from_timestamp(sent.to_timestamp());
        name += &format!("-{year:04}{month:02}{day:02}-{hour:02}{minute:02}{second:02}");
    }
    let (key, source) = match message.message_id() {
        Some(id) => (id.to_owned(), format!("mail <{id}>")),
        None => {
            // Stores hold hashes of this key, so its text has to stay exactly as it is.
            let (as_sent, _) = words(message, Kind::Reply, Wrapping::Kept);
            (format!("{name} {} {as_sent}", author.as_deref().unwrap_or_default()), String::new())
        }
    };
    let date = match sent {
        Some(sent) => Date::from_ymd(sent.year.into(), sent.month.into(), sent.day.into()),
        None => message.header_raw("Date").and_then(|text| Date::parse(text).ok()),
    };
    let title = message.subject().unwrap_or_default().to_owned();
    let (body, trimmed) = words(message, kind(message), Wrapping::Undone);
    Item { title, body, author, date, trimmed, ..Item::episode(key, name, source) }
}
