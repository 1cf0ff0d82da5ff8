//! The body of a message as plain text.

use std::borrow::Cow;

use mail_parser::decoders::html::html_to_text;
use mail_parser::{Message, MessagePart, MimeHeaders, PartType};

use crate::readers::Noise;
use crate::readers::reply::{Kind, own_words};

/// What becomes of the lines that a mail program broke only to send them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapping {
    Kept,
    Undone,
}

/// What the sender wrote, and what kinds of text were cut out around it.
pub fn words(message: &Message<'_>, kind: Kind, wrapping: Wrapping) -> (String, Vec<Noise>) {
    let mut trimmed = Vec::new();
    let text = plain_text(message, wrapping, &mut trimmed);
    let words = own_words(&text, kind, &mut trimmed);
    trimmed.dedup();
    (words, trimmed)
}

fn plain_text(message: &Message<'_>, wrapping: Wrapping, trimmed: &mut Vec<Noise>) -> String {
    let mut parts = Vec::new();
    for part in message.text_bodies() {
        match &part.body {
            PartType::Text(text)
                if wrapping == Wrapping::Undone && has_parameter(part, "format", "flowed") =>
            {
                parts.push(Cow::Owned(unflowed(text, has_parameter(part, "delsp", "yes"))));
            }
            PartType::Text(text) => parts.push(Cow::Borrowed(&**text)),
            PartType::Html(html) => {
                let (own, has_quotation) = outside_quotations(html);
                if has_quotation {
                    trimmed.push(Noise::QuotedReply);
                }
                parts.push(Cow::Owned(html_to_text(&own.replace("</div>", "<br>"))));
            }
            _ => {}
        }
    }
    let text = parts.join("\n\n");
    if !text.is_empty() {
        return text;
    }
    // The parser does not count a part that was cut short among the bodies.
    let damaged = message.parts.iter().find(|part| part.is_encoding_problem);
    damaged.and_then(|part| part.text_contents()).unwrap_or_default().to_owned()
}

fn has_parameter(part: &MessagePart<'_>, parameter: &str, value: &str) -> bool {
    let given = part.content_type().and_then(|kind| kind.attribute(parameter));
    given.is_some_and(|given| given.eq_ignore_ascii_case(value))
}

/// RFC 3676: a line that ends in a space goes on in the next. Quotations are left as they are, to be cut.
fn unflowed(text: &str, deletes_space: bool) -> String {
    let mut whole = String::new();
    let mut lines = text.lines().peekable();
    let stands_alone = |line: &str| line.starts_with('>') || line == "-- ";
    while let Some(line) = lines.next() {
        let starts_line = whole.is_empty() || whole.ends_with('\n');
        // The space before a `>` stays: it is all that tells that line from a quotation.
        let unstuffed =
            line.strip_prefix(' ').filter(|rest| !(starts_line && rest.starts_with('>')));
        let content = unstuffed.unwrap_or(line);
        let goes_on = !stands_alone(line)
            && lines.peek().is_some_and(|next| !next.is_empty() && !stands_alone(next));
        match content.strip_suffix(' ').filter(|_| goes_on) {
            Some(without_space) if deletes_space => whole += without_space,
            Some(_) => whole += content,
            None => whole.extend([content, "\n"]),
        }
    }
    whole
}

fn outside_quotations(html: &str) -> (String, bool) {
    let (mut own, mut depth, mut has_quotation) = (String::new(), 0_usize, false);
    let mut pieces = html.split('<');
    own.extend(pieces.next());
    for piece in pieces {
        let is_tag = |name: &str| {
            piece.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
        };
        if is_tag("blockquote") {
            (depth, has_quotation) = (depth + 1, true);
        } else if is_tag("/blockquote") {
            depth = depth.saturating_sub(1);
        }
        if depth == 0 {
            own.extend(["<", piece]);
        }
    }
    (own, has_quotation)
}
