//! The words that the writer of a reply added: no quotation of earlier messages, and no signature.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::blocks::CodeFences;

use super::filter::MAX_BODY_BYTES;
use super::{Noise, pattern};

/// The line that a mail program puts above a quotation, in the commoner languages.
static ATTRIBUTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(wrote|writes|schrieb.*|a écrit|escribió|escreveu|ha scritto|schreef.*|skrev.*|写道)\s*[:：]$",
    )
});
/// What a phone's mail program adds. A sentence that only starts like it is longer, or has a comma.
static DEVICE_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(Sent from my|Get Outlook for)( [^\s,:;]+){1,4}$"));
static POINTS_BELOW: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(below|in-?line|in red|in blue|in bold)\b"));

/// GitHub writes a note or a warning as a quotation that opens with one of these.
const ALERTS: &[&str] =
    &["> [!NOTE]", "> [!TIP]", "> [!IMPORTANT]", "> [!WARNING]", "> [!CAUTION]"];
const FAREWELLS: &[&str] = &[
    "regards",
    "best regards",
    "kind regards",
    "best",
    "best wishes",
    "cheers",
    "thanks",
    "sincerely",
];
const MAX_SIGNATURE_LINES: usize = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An earlier message that is repeated below it is already in the thread, and can be cut.
    Reply,
    /// It starts a thread or forwards a message, so a message inside it may be the only copy.
    Original,
}

/// Returns the writer's own words, and adds to `trimmed` what kinds of text were cut.
pub fn own_words(text: &str, kind: Kind, trimmed: &mut Vec<Noise>) -> String {
    if text.len() > 4 * MAX_BODY_BYTES {
        // It is refused later, and a list of its lines could take far more room than it does.
        return text.to_owned();
    }
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let mut kept: Vec<&str> = Vec::new();
    let (mut had_quotation, mut had_signature) = (false, false);
    let (mut in_alert, mut in_signature) = (false, false);
    let mut fences = CodeFences::default();
    let mut keeps_earlier_messages = kind == Kind::Original;
    for (at, &line) in lines.iter().enumerate() {
        // In mail a row of tildes is an ornament, and opens no code.
        let in_code = fences.is_code(line.trim_start_matches(['~', ' ', '\t']));
        in_alert = ALERTS.contains(&line) || in_alert && is_quotation(line);
        if in_code || in_alert {
            kept.push(line);
        } else if is_quotation(line) {
            if at == 0 || !is_quotation(lines[at - 1]) {
                drop_attribution(&mut kept);
            }
            had_quotation = true;
            // The writer may go on below the quotation.
            in_signature = false;
        } else if starts_earlier_message(&lines[at..]) {
            keeps_earlier_messages = keeps_earlier_messages || leads_into_what_follows(&kept);
            if !keeps_earlier_messages {
                had_quotation = true;
                break;
            }
            in_signature = false;
            kept.push(line);
        } else if in_signature || starts_signature(&lines[at..]) {
            in_signature = true;
            had_signature = true;
        } else if is_device_line(&lines[at..]) {
            had_signature = true;
        } else if !line.is_empty() || kept.last().is_some_and(|last| !last.is_empty()) {
            kept.push(line);
        }
    }
    had_signature |= drop_farewell(&mut kept);
    if had_quotation {
        trimmed.push(Noise::QuotedReply);
    }
    if had_signature {
        trimmed.push(Noise::Signature);
    }
    kept.join("\n").trim_end().to_owned()
}

fn is_quotation(line: &str) -> bool {
    line.starts_with('>')
}

fn is_rule(line: &str) -> bool {
    line.len() >= 20 && line.bytes().all(|byte| byte == b'_')
}

fn drop_blank_end(kept: &mut Vec<&str>) {
    while kept.pop_if(|last| last.is_empty()).is_some() {}
}

fn drop_attribution(kept: &mut Vec<&str>) {
    drop_blank_end(kept);
    if let Some(last) = kept.pop_if(|last| ATTRIBUTION.is_match(last)) {
        // A long one is wrapped onto two lines.
        kept.pop_if(|first| {
            !last.starts_with("On ") && first.starts_with("On ") && first.contains(char::is_numeric)
        });
    }
    drop_blank_end(kept);
    if !kept.is_empty() {
        kept.push("");
    }
}

/// Outlook quotes with no `>`. It repeats the earlier message's headers, and nothing marks where that message ends.
fn starts_earlier_message(lines: &[&str]) -> bool {
    let has_header = |at: usize, names: &[&str]| {
        let line = lines.get(at).map_or("", |line| line.trim_start_matches('*'));
        names.iter().any(|name| line.starts_with(name))
    };
    let banner = lines[0].strip_prefix("--").map_or("", |line| line.trim_matches(['-', ' ']));
    banner.eq_ignore_ascii_case("original message")
        || has_header(0, &["From:", "Von:", "De :"])
            && has_header(1, &["Sent:", "Gesendet:", "Envoyé :"])
}

/// Whether the text so far shows that the writer goes on inside or below the earlier message.
fn leads_into_what_follows(kept: &[&str]) -> bool {
    let Some(last) = kept.iter().rfind(|line| !line.is_empty()) else { return true };
    let is_greeting = last.ends_with(',') && !is_farewell(last);
    is_greeting || last.ends_with(':') || kept.iter().any(|line| POINTS_BELOW.is_match(line))
}

fn starts_signature(lines: &[&str]) -> bool {
    let (line, below) = (lines[0], &lines[1..]);
    if is_rule(line) && !below.is_empty() && starts_earlier_message(below) {
        return true;
    }
    let mut until_quotation = below.iter().take_while(|line| !is_quotation(line));
    (line == "--" || is_rule(line)) && until_quotation.nth(MAX_SIGNATURE_LINES).is_none()
}

/// Such a line is cut only where it ends a paragraph, and what follows it is kept.
fn is_device_line(lines: &[&str]) -> bool {
    let ends_paragraph = |next: &&str| next.is_empty() || is_quotation(next) || is_rule(next);
    DEVICE_LINE.is_match(lines[0]) && lines.get(1).is_none_or(ends_paragraph)
}

fn is_farewell(line: &str) -> bool {
    let words = line.strip_suffix(',').unwrap_or_default();
    FAREWELLS.iter().any(|farewell| farewell.eq_ignore_ascii_case(words))
}

/// Cuts "Best regards," and the few short lines of a name and a role below it. Returns whether there was one.
fn drop_farewell(kept: &mut Vec<&str>) -> bool {
    drop_blank_end(kept);
    for at in (1..kept.len()).rev().take(6) {
        let line = kept[at];
        if is_farewell(line) {
            kept.truncate(at);
            return true;
        }
        let is_sentence =
            line.len() > 60 || line.ends_with(['.', '?', '!']) || line.starts_with("P.S");
        if is_sentence {
            break;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(text: &str) -> (String, Vec<Noise>) {
        let mut trimmed = Vec::new();
        (own_words(text, Kind::Reply, &mut trimmed), trimmed)
    }

    #[test]
    fn answers_between_quotations_are_kept() {
        let mail = "On Mon, 2 Mar 2026 at 10:00, payments-team <\npay@example.com> wrote:\n\n> Retry?\nYes.\n> Twice?\n>\n\nThrice.\n-- \nops";
        assert_eq!(
            own(mail),
            ("Yes.\n\nThrice.".into(), vec![Noise::QuotedReply, Noise::Signature])
        );
    }

    #[test]
    fn a_top_posted_reply_loses_all_below_it() {
        for below in ["-----Original Message-----\nRetry?", "From: ops\nSent: Monday\n\nRetry?"] {
            assert_eq!(
                own(&format!("Yes.\r\n\r\n{below}")),
                ("Yes.".into(), vec![Noise::QuotedReply])
            );
        }
    }

    #[test]
    fn a_farewell_goes_unless_something_is_said_after_it() {
        assert_eq!(own("Use B.\n\nBest regards,\nops\n+1 555 0100").0, "Use B.");
        let afterthought = "Use B.\nThanks,\nbut never on a Friday.";
        assert_eq!(own(afterthought), (afterthought.into(), vec![]));
    }

    #[test]
    fn a_prompt_in_a_code_block_or_an_alert_is_no_quotation() {
        for text in ["Run:\n```\n> select 1;\n--\n```", "> [!WARNING]\n> It drops the table."] {
            assert_eq!(own(text), (text.into(), vec![]));
        }
        assert_eq!(own("```ls``` works.\n\n~~~~\n> Does it?").0, "```ls``` works.\n\n~~~~");
    }

    #[test]
    fn what_follows_a_signature_or_a_line_like_one_is_kept() {
        let sentence = "Sent from my laptop, it bounced.\n\nSent from my phone\nit went through.";
        assert_eq!(own(sentence), (sentence.into(), vec![]));
        assert_eq!(own("Yes.\n\nSent from my iPhone\n\nAnd by May.").0, "Yes.\n\nAnd by May.");
        assert_eq!(own("Yes.\n-- \nops\n\n> When?\nBy May.").0, "Yes.\n\nBy May.");
    }

    #[test]
    fn an_earlier_message_stays_where_the_writer_may_have_gone_on_below_it() {
        let rest = "From: ops\nSent: Monday\n\nRetry?\n\nNo, never.";
        for above in ["", "Hi,\n\n", "They wrote this:\n\n", "My answers are inline.\n\n"] {
            assert_eq!(own(&format!("{above}{rest}")).0, format!("{above}{rest}"));
        }
        let forward = format!("FYI.\n\n{rest}");
        assert_eq!(own_words(&forward, Kind::Original, &mut Vec::new()), forward);
    }
}
