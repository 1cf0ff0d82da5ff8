//! Splits a mailbox into messages, holding one at a time.

use std::io::BufRead;
use std::sync::LazyLock;

use regex::bytes::Regex;
use strata_core::error::{Error, Result};
use strata_core::model::Date;

use super::mail::{self, Envelope, LabelsSeen};
use super::stream::{BARE_RETURNS_PROBLEM, MAX_RECORD_BYTES, has_bare_returns, next_record};
use super::{Found, Remark, Sink};

/// Any line may be a header or start a part, and the parser needs far more memory for those than for text.
const MAX_LINES: usize = 500_000;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Stricter than `From `, since some programs leave such a line of a body unescaped.
/// Thunderbird may write the word alone.
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)^From (.* (Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d:\d\d|(\S+@\S+|-)?\s*$|\S+@\S+ +\d)",
    )
});
static AFTER_SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^([!-9;-~]+[ \t]*:|>*From |\S*\s*$)"));
/// As in `Mar  2 10:00:00 2026`. Gmail puts a zone before the year.
static DELIVERY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u) ([A-Z][a-z]{2} +\d\d?) [\d:]+(?: \S+)?( \d{4})\b"));

pub fn read(input: &mut dyn BufRead, name: &str, sink: Sink<'_>) -> Result<()> {
    let mut next_line = |line: &mut Vec<u8>| {
        next_record(input, b'\n', line).map_err(|error| Error::io("read", name.as_ref(), error))
    };
    let (mut line, mut following) = (Vec::new(), Vec::new());
    next_line(&mut following)?;
    if following.starts_with(b"From ") && has_bare_returns(&following) {
        return sink(Found::Problem(Remark::new(&format!("{name}:1"), BARE_RETURNS_PROBLEM)));
    }
    let mut labels_seen = LabelsSeen::default();
    let mut current: Option<Message> = None;
    let mut number = 0_usize;
    while !following.is_empty() {
        std::mem::swap(&mut line, &mut following);
        next_line(&mut following)?;
        number += 1;
        let begin = |delivered| Message::new(format!("{name}:{number}"), delivered);
        let is_separator = line.starts_with(b"From ")
            && (current.is_none()
                || SEPARATOR.is_match(&line) && AFTER_SEPARATOR.is_match(&following));
        if is_separator {
            if let Some(ended) = current.replace(begin(delivery(&line))) {
                mail::read(&ended.raw, &ended.envelope, &mut labels_seen, sink)?;
            }
        } else if current.is_some() || !line.trim_ascii().is_empty() {
            current.get_or_insert_with(|| begin(None)).push(&line);
        }
    }
    let Some(Message { raw, mut envelope, .. }) = current else { return Ok(()) };
    if !raw.ends_with(b"\n") {
        let cut = "the mailbox ends in the middle of a line, so this message may be cut short";
        envelope.cut.get_or_insert(cut);
    }
    mail::read(&raw, &envelope, &mut labels_seen, sink)?;
    match labels_seen.notice() {
        Some(notice) => sink(Found::Notice(Remark::new(name, notice))),
        None => Ok(()),
    }
}

fn delivery(separator: &[u8]) -> Option<Date> {
    let (_, day_and_year) = DELIVERY.captures(separator)?.extract::<2>();
    Date::parse(str::from_utf8(&day_and_year.concat()).ok()?).ok()
}

struct Message {
    envelope: Envelope,
    raw: Vec<u8>,
    lines: usize,
}

impl Message {
    fn new(place: String, delivered: Option<Date>) -> Self {
        Self { envelope: Envelope { place, delivered, cut: None }, raw: Vec::new(), lines: 0 }
    }

    /// What is past the limits is nearly always attachments: the text comes first.
    fn push(&mut self, line: &[u8]) {
        let room = if self.lines < MAX_LINES { MAX_RECORD_BYTES - self.raw.len() } else { 0 };
        let quotes = line.iter().take_while(|byte| **byte == b'>').count();
        let is_escaped = quotes > 0 && line[quotes..].starts_with(b"From ");
        let line = &line[usize::from(is_escaped)..];
        self.raw.extend(&line[..line.len().min(room)]);
        self.lines += 1;
        if line.len() > room {
            self.envelope.cut = Some("only its first 32 MiB or 500,000 lines were read");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::readers::Noise;
    use crate::readers::item::Haul;

    fn mailbox(messages: &[(&str, &[u8])]) -> Vec<u8> {
        let framed = messages.iter().enumerate().map(|(at, (headers, body))| {
            let head = format!(
                "From ops@example.com Mon Mar  2 10:00:00 2026\nMessage-ID: <{at}@example.com>\n\
                 Date: Mon, 2 Mar 2026 23:0{at}:00 -0500\n{headers}\n\n"
            );
            [head.as_bytes(), body, b"\n\n"].concat()
        });
        framed.flatten().collect()
    }

    fn haul(mut bytes: &[u8]) -> Haul {
        Haul::of(|sink| read(&mut bytes, "list.mbox", sink))
    }

    fn bodies(haul: &Haul) -> Vec<&str> {
        haul.items.iter().map(|item| &*item.body).collect()
    }

    #[test]
    fn a_thread_is_read_in_order_and_a_from_line_in_a_body_splits_nothing() {
        let haul = haul(&mailbox(&[
            (
                "From: ops <ops@example.com>\nSubject: Fees",
                b"Up.\n\nFrom now on, 3%.\n>From May, 4%.",
            ),
            ("Subject: Re: [pay] Fees", b"> Up.\nThen we move."),
        ]));
        let [first, reply] = &haul.items[..] else { panic!("two messages") };
        assert_eq!(first.body, "Up.\n\nFrom now on, 3%.\nFrom May, 4%.");
        assert_eq!(first.author.as_deref(), Some("ops <ops@example.com>"));
        assert_eq!(first.date.unwrap().to_string(), "2026-03-02");
        assert_eq!([&first.name, &reply.name], ["fees-20260303-040000", "fees-20260303-040100"]);
        assert_eq!(reply.body, "Then we move.");
    }

    #[test]
    fn machines_mail_is_dropped_and_a_discussion_list_is_not() {
        let haul = haul(&mailbox(&[
            ("Auto-Submitted: auto-replied", b"Away"),
            ("Subject: Automatic reply: Fees", b"Away"),
            ("From: MAILER-DAEMON@example.com", b"No such user"),
            ("Auto-Submitted: auto-generated", b"Build 7 passed"),
            ("List-Unsubscribe: <mailto:x@example.com>", b"Sale"),
            ("Precedence: bulk\nList-Post: NO (announcements)", b"Sale"),
            (
                "Precedence: bulk\nList-Post: <mailto:pay@example.com>\nAuto-Submitted: no",
                b"Fees rose",
            ),
        ]));
        use Noise::*;
        assert_eq!(haul.dropped, [AutoReply, AutoReply, Bounce, Bot, Bulk, Bulk]);
        assert_eq!(haul.items[0].body, "Fees rose");
    }

    #[test]
    fn charsets_and_html_are_decoded_and_damage_is_reported() {
        let haul = haul(&mailbox(&[
            ("Content-Type: text/plain; charset=koi8-r", b"\xc4\xc1"),
            ("Content-Type: text/plain; charset=Shift_JIS", b"\x82\xcd\x82\xa2"),
            ("Content-Type: text/html", b"<p>A &amp; B</p><blockquote>Earlier</blockquote>"),
            ("Subject: Menu", b"caf\xe9"),
        ]));
        assert_eq!(bodies(&haul), ["да", "はい", "A & B", "caf\u{fffd}"]);
        assert_eq!(haul.notices.len(), 1);
    }

    #[test]
    fn a_cut_is_reported_wherever_it_falls() {
        let whole = mailbox(&[("Subject: A", b"One"), ("Subject: B", b"Two words")]);
        let in_headers = haul(&whole[..whole.len() - 16]);
        assert_eq!((in_headers.items.len(), in_headers.problems.len()), (1, 1));
        assert!(in_headers.problems[0].starts_with("list.mbox:8: "));
        assert!(haul(&whole[..whole.len() - 5]).notices[0].contains("cut short"));
        let parts = mailbox(&[("Content-Type: multipart/mixed; boundary=x", b"--x\n\nHalf of")]);
        assert!(haul(&parts).notices[0].contains("cut short"));
    }

    #[test]
    fn a_file_that_is_no_mailbox_is_one_problem() {
        let haul = haul(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\n\n\x01");
        assert_eq!((haul.items.len(), haul.problems.len()), (0, 1));
    }

    #[test]
    fn each_programs_separator_splits_and_dates_a_message_that_has_no_date() {
        let day = Date::from_ymd(2026, 3, 2);
        for (separator, delivered) in [
            ("From MAILER-DAEMON Mon Mar  2 10:00:00 2026", day),
            ("From ops at example.com  Mon Mar  2 10:00:00 2026", day),
            ("From 1826259434534554251@xxx Mon Mar 02 10:00:00 +0000 2026", day),
            ("From - Mon Mar 02 10:00:00 2026", day),
            ("From ", None),
        ] {
            let unescaped = "Two\nFrom the log, Mon 10:00 was the peak\nof the day.";
            let text = format!(
                "{separator}\r\nSubject: A\r\n\r\nOne\r\n{separator}\r\nSubject: B\r\n\r\n{unescaped}\n"
            );
            let haul = haul(text.as_bytes());
            assert_eq!(bodies(&haul), ["One", unescaped], "{separator}");
            assert_eq!(haul.items[1].first_seen, delivered, "{separator}");
        }
    }

    #[test]
    fn what_the_owner_threw_away_or_never_sent_is_dropped() {
        let haul = haul(&mailbox(&[
            ("X-Mozilla-Status: 0009", b"Deleted"),
            ("X-Mozilla-Status: 0001\nX-Mozilla-Status2: 00200000", b"Deleted on the server"),
            ("X-Gmail-Labels: Unread,Spam", b"Offer"),
            ("X-Gmail-Labels: Drafts", b"Half a thought"),
            ("X-Mozilla-Status: 8017\nX-Gmail-Labels: Inbox,Spam filters", b"Kept"),
        ]));
        assert_eq!((bodies(&haul), &haul.dropped[..]), (vec!["Kept"], &[Noise::Discarded; 4][..]));
    }

    #[test]
    fn flowed_text_is_joined_as_its_writer_typed_it() {
        let haul = haul(&mailbox(&[
            (
                "Content-Type: text/plain; format=Flowed",
                b"> Which \n> one?\nThe one that \nworks.\n From May, \nB.\n > 3% is dear. \n-- \nops",
            ),
            ("Content-Type: text/plain; format=flowed; DelSp=yes", b"See  \nexample.com/a \nbc"),
            ("Content-Type: text/plain", b"Two \nlines"),
        ]));
        let joined = "The one that works.\nFrom May, B.\n > 3% is dear.";
        assert_eq!(bodies(&haul), [joined, "See example.com/abc", "Two\nlines"]);
    }

    #[test]
    fn the_key_of_a_message_with_no_id_is_as_stores_have_it() {
        let text =
            b"From: ops\nSubject: A\nContent-Type: text/plain; format=flowed\n\nOne \nline\n";
        assert_eq!(haul(text).items[0].key, "a ops One\nline");
    }

    #[test]
    fn carriage_returns_alone_are_named_as_the_cause() {
        let haul = haul(b"From - Mon Mar 02 10:00:00 2026\rSubject: A\r\rOne\r");
        assert_eq!(haul.problems, [format!("list.mbox:1: {BARE_RETURNS_PROBLEM}")]);
    }

    #[test]
    fn gmails_labels_are_read_in_other_languages_or_the_language_is_said_to_be_unknown() {
        let known = haul(&mailbox(&[
            ("X-Gmail-Labels: Recibidos", b"Kept"),
            ("X-Gmail-Labels: Abierto,\n Papelera", b"Deleted"),
            ("X-Gmail-Labels: =?UTF-8?Q?Entw=C3=BCrfe,Ge=C3=B6ffnet?=", b"Half a thought"),
        ]));
        assert_eq!((bodies(&known), known.notices.len()), (vec!["Kept"], 0));
        let unknown = haul(&mailbox(&[("X-Gmail-Labels: Roskakori", b"Deleted")]));
        assert!(matches!(&unknown.notices[..], [only] if only.contains("roskakori")));
    }

    #[test]
    fn a_message_inside_another_is_cut_only_from_a_reply() {
        let body = "Look.\n\nFrom: ops\nSent: Monday\n\nFees rose.";
        let subjects =
            ["Subject: RE: Fees", "Subject: FW: Fees\nIn-Reply-To: <a@b>", "Subject: Fees"];
        let haul = haul(&mailbox(&subjects.map(|subject| (subject, body.as_bytes()))));
        assert_eq!(bodies(&haul), ["Look.", body, body]);
    }
}
