//! Mail that no person wrote, or that its owner threw away, as its headers tell.

use mail_parser::Message;

use super::gmail;
use crate::readers::Noise;

const AUTOMATIC_SUBJECTS: &[&str] = &[
    "automatic reply",
    "auto-reply",
    "autoreply",
    "auto:",
    "out of office",
    "out of the office",
    "abwesenheitsnotiz",
];
const BOUNCE_SUBJECTS: &[&str] = &[
    "undeliverable:",
    "undelivered mail",
    "delivery status notification",
    "mail delivery failed",
    "returned mail:",
];
/// Thunderbird only sets a bit on a deleted message, until the folder is compacted.
const DELETED_BITS: [(&str, u32); 2] =
    [("X-Mozilla-Status", 0x8), ("X-Mozilla-Status2", 0x20_0000)];

pub fn noise(message: &Message<'_>, labels: &[String]) -> Option<Noise> {
    let header = |name: &str| {
        let value = message.headers_raw().find(|(other, _)| other.eq_ignore_ascii_case(name));
        value.map(|(_, value)| value.trim().to_lowercase()).unwrap_or_default()
    };
    let has = |name| !header(name).is_empty();
    let has_bit = |(name, bit)| u32::from_str_radix(&header(name), 16).unwrap_or(0) & bit != 0u32;
    let subject = message.subject().unwrap_or_default().to_lowercase();
    let subject_is = |starts: &[&str]| starts.iter().any(|start| subject.starts_with(start));
    let (submitted, precedence) = (header("Auto-Submitted"), header("Precedence"));

    if DELETED_BITS.into_iter().any(has_bit)
        || labels.iter().any(|label| gmail::means_discarded(label))
    {
        Some(Noise::Discarded)
    } else if header("Content-Type").starts_with("multipart/report")
        || header("From").contains("mailer-daemon")
        || has("X-Failed-Recipients")
        || subject_is(BOUNCE_SUBJECTS)
    {
        Some(Noise::Bounce)
    } else if submitted.starts_with("auto-replied")
        || precedence == "auto_reply"
        || has("X-Autoreply")
        || has("X-Autorespond")
        || subject_is(AUTOMATIC_SUBJECTS)
    {
        Some(Noise::AutoReply)
    } else if header("Return-Path") == "<>" {
        Some(Noise::Bounce)
    } else if submitted.starts_with("auto-") {
        Some(Noise::Bot)
    } else {
        let is_bulk = matches!(&*precedence, "bulk" | "junk") || has("List-Unsubscribe");
        // A list that only announces says `List-Post: NO` (RFC 2369).
        let takes_posts = header("List-Post")
            .split([' ', '('])
            .next()
            .is_some_and(|word| !matches!(word, "" | "no"));
        let is_discussion =
            takes_posts || ["X-BeenThere", "In-Reply-To", "References"].into_iter().any(has);
        (is_bulk && !is_discussion).then_some(Noise::Bulk)
    }
}
