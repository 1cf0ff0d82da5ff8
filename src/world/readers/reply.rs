//! The words that the writer of a reply added: no quotation of earlier messages, and no signature.

use std::sync::LazyLock;

use regex::Regex;

use super::Noise;
use super::filter::MAX_BODY_BYTES;

/// The line that a mail program puts above a quotation, in the commoner languages.
static ATTRIBUTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(wrote|writes|schrieb.*|a écrit|escribió|escreveu|ha scritto|schreef.*|skrev.*|写道)\s*[:：]$")
        .expect("a valid pattern")
});

const ALERTS: &[&str] =
    &["> [!NOTE]", "> [!TIP]", "> [!IMPORTANT]", "> [!WARNING]", "> [!CAUTION]"];

pub fn own_words(text: &str, trimmed: &mut Vec<Noise>) -> String {
    if text.len() > 4 * MAX_BODY_BYTES {
        // It is refused later, and a list of its lines could take far more room than it does.
        return text.to_owned();
    }
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let mut kept: Vec<&str> = Vec::new();
    let (mut quoted, mut signed, mut in_code, mut in_alert) = (false, false, false, false);
    for (at, &line) in lines.iter().enumerate() {
        in_code ^= line.trim_start().starts_with("```");
        // GitHub writes a note or a warning as a quotation that opens with `[!NOTE]` or the like.
        in_alert = ALERTS.contains(&line) || in_alert && is_quotation(line);
        if in_code || in_alert {
            kept.push(line);
        } else if is_quotation(line) {
            if at == 0 || !is_quotation(lines[at - 1]) {
                drop_attribution(&mut kept);
            }
            quoted = true;
        } else if starts_earlier_message(&lines[at..]) {
            quoted = true;
            break;
        } else if starts_signature(&lines[at..]) {
            signed = true;
            quoted |= lines[at..].iter().any(|line| is_quotation(line));
            break;
        } else if !line.is_empty() || kept.last().is_some_and(|last| !last.is_empty()) {
            kept.push(line);
        }
    }
    signed |= drop_farewell(&mut kept);
    trimmed.extend(quoted.then_some(Noise::QuotedReply));
    trimmed.extend(signed.then_some(Noise::Signature));
    kept.join("\n").trim_end().to_owned()
}

fn is_quotation(line: &str) -> bool {
    line.starts_with('>')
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
    kept.extend((!kept.is_empty()).then_some(""));
}

/// Outlook quotes with no `>`: it repeats the headers. A forwarded message is content, and stays.
fn starts_earlier_message(lines: &[&str]) -> bool {
    let has = |at: usize, names: &[&str]| {
        let line = lines.get(at).map_or("", |line| line.trim_start_matches('*'));
        names.iter().any(|name| line.starts_with(name))
    };
    let rule = lines[0].strip_prefix("--").map_or("", |line| line.trim_matches(['-', ' ']));
    rule.eq_ignore_ascii_case("original message")
        || has(0, &["From:", "Von:", "De :"]) && has(1, &["Sent:", "Gesendet:", "Envoyé :"])
}

fn starts_signature(lines: &[&str]) -> bool {
    let line = lines[0];
    let is_rule = line.len() >= 20 && line.bytes().all(|byte| byte == b'_');
    let is_near_end = || lines[1..].iter().take_while(|line| !is_quotation(line)).nth(15).is_none();
    (line == "--" || is_rule) && is_near_end()
        || is_rule && lines.len() > 1 && starts_earlier_message(&lines[1..])
        || ["Sent from my ", "Get Outlook for "].iter().any(|start| line.starts_with(start))
            && line.len() < 40
}

/// "Best regards," and the few short lines of a name and a role below it.
fn drop_farewell(kept: &mut Vec<&str>) -> bool {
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
    drop_blank_end(kept);
    let is_farewell = |line: &str| {
        let words = line.strip_suffix(',').unwrap_or_default();
        FAREWELLS.iter().any(|farewell| farewell.eq_ignore_ascii_case(words))
    };
    let is_sentence =
        |line: &str| line.len() > 60 || line.ends_with(['.', '?', '!']) || line.starts_with("P.S");
    let tail = kept.iter().enumerate().skip(1).rev().take(6);
    let farewell =
        tail.take_while(|(_, line)| !is_sentence(line)).find(|(_, line)| is_farewell(line));
    farewell.map(|(at, _)| at).map(|at| kept.truncate(at)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(text: &str) -> (String, Vec<Noise>) {
        let mut trimmed = Vec::new();
        (own_words(text, &mut trimmed), trimmed)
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
    }
}
