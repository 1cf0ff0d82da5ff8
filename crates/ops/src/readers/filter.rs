//! What every item goes through before it is written, whichever reader found it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use strata_core::model::prose::{excerpt, printable};
use strata_core::syntax::secret;

use super::{Item, Noise, pattern};

pub const MAX_BODY_BYTES: usize = 1 << 20;
const TITLE_CHARS: usize = 120;

/// The codes that colour a terminal's text, which come along when a log is pasted.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*m"));

const BOTS: &[&str] = &[
    "dependabot",
    "renovate",
    "github-actions",
    "github actions",
    "slackbot",
    "codecov",
    "codecov-commenter",
    "greenkeeper",
    "mergify",
    "bors",
    "cron daemon",
];
const ROBOT_MAILBOXES: &[&str] = &["noreply", "donotreply", "notifications", "jenkins"];
const ACKNOWLEDGEMENTS: &[&str] =
    &["+1", "thanks", "thank you", "thx", "ty", "lgtm", "bump", "ping", "me too", "lol"];

/// Makes an item safe to write, or says why it is not worth writing.
pub fn admit(item: &mut Item, ignored_authors: &[String]) -> Result<(), Noise> {
    if item.kind == "episode" {
        check_worth_keeping(item, ignored_authors)?;
    }
    clean_texts(item);
    // Texts are shortened only now, because half a secret would not have been recognised.
    shorten_texts(item);
    Ok(())
}

fn check_worth_keeping(episode: &Item, ignored_authors: &[String]) -> Result<(), Noise> {
    if let Some(author) = episode.author.as_deref().map(str::to_lowercase) {
        if is_bot(&author) {
            return Err(Noise::Bot);
        }
        if ignored_authors.iter().any(|ignored| author.contains(&ignored.to_lowercase())) {
            return Err(Noise::Excluded);
        }
    }
    if says_nothing(&episode.body) { Err(Noise::Empty) } else { Ok(()) }
}

/// Removes secrets, terminal codes and conflict markers.
fn clean_texts(item: &mut Item) {
    let texts = [&mut item.title, &mut item.body, &mut item.source];
    let mut had_secret = false;
    for text in texts.into_iter().chain(&mut item.author).chain(&mut item.tags) {
        *text = printable(&COLOUR.replace_all(text, "").replace("\r\n", "\n").replace('\r', "\n"));
        if let Cow::Owned(clean) = secret::mask(text) {
            *text = clean;
            had_secret = true;
        }
    }
    if had_secret {
        item.trimmed.push(Noise::Secret);
    }
    item.body = without_conflict_markers(item.body.trim_start_matches('\n').trim_end());
}

fn shorten_texts(item: &mut Item) {
    // The result is redacted again, since half a word may look like a secret, and lint would refuse it.
    let shortened = |text: &str, most| secret::mask(&excerpt(text, most)).into_owned();
    let title = if item.title.trim().is_empty() { &item.body } else { &item.title };
    item.title =
        shortened(title, if item.kind == "episode" { TITLE_CHARS } else { 2 * TITLE_CHARS });
    item.source = shortened(&item.source, 500);
    item.author = item.author.as_deref().map(|author| shortened(author, 200));
    item.tags =
        item.tags.iter().take(32).map(|tag| shortened(&tag.replace(',', " "), 60)).collect();
    item.tags.retain(|tag| !tag.is_empty());
}

/// `author` is in lower case: a handle, or `name <address>`.
fn is_bot(author: &str) -> bool {
    let (name, address) = author.split_once('<').unwrap_or((author, author));
    let name = name.trim();
    let mailbox = address.split_once('@').map_or("", |(mailbox, _)| mailbox);
    let ends_in_bot =
        |handle: &str| matches!(handle.rsplit(['-', '_', ' ']).next(), Some("bot" | "robot"));
    author.contains("[bot]")
        || name.starts_with("app/")
        || BOTS.contains(&name)
        || ends_in_bot(name)
        || ends_in_bot(mailbox)
        || ROBOT_MAILBOXES.contains(&&*mailbox.replace(['-', '_', '.'], ""))
}

fn says_nothing(body: &str) -> bool {
    let words = body.trim_matches(|c: char| !c.is_alphanumeric() && c != '+');
    words.is_empty() || ACKNOWLEDGEMENTS.iter().any(|word| word.eq_ignore_ascii_case(words))
}

/// A conflict that somebody pasted is indented, so that it is not taken for one in the entry.
fn without_conflict_markers(body: &str) -> String {
    let indent = |line: &str| {
        if line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>") { " " } else { "" }
    };
    body.split_inclusive('\n').flat_map(|line| [indent(line), line]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted(author: &str, body: &str) -> Result<Item, Noise> {
        let mut item = Item::episode("k".into(), "n".into(), "chat".into());
        (item.author, item.body) = (Some(author.into()), body.into());
        admit(&mut item, &["Pager".into()]).map(|()| item)
    }

    #[test]
    fn machines_are_dropped_and_people_are_not() {
        for bot in ["dependabot[bot]", "app/renovate", "Deploy Bot", "Shop <no-reply@example.com>"]
        {
            assert_eq!(admitted(bot, "Bumped it").unwrap_err(), Noise::Bot, "{bot}");
        }
        for person in ["talbot", "botany-team", "dev <1+dev@users.noreply.github.com>"] {
            assert!(admitted(person, "Bumped it").is_ok(), "{person}");
        }
        assert_eq!(admitted("pagerduty", "Disk full").unwrap_err(), Noise::Excluded);
    }

    #[test]
    fn a_title_is_not_cut_into_what_lint_takes_for_a_secret() {
        let body = format!("{} Bearer cccccccccc03/04/2026{}", "x".repeat(88), "c".repeat(18));
        assert!(secret::find(&body).is_empty());
        assert!(!secret::find(&excerpt(&body, TITLE_CHARS)).is_empty());
        assert_eq!(secret::find(&admitted("ops", &body).unwrap().title), []);
    }

    #[test]
    fn an_acknowledgement_is_dropped_and_an_answer_is_not() {
        for noise in ["", " 👍 ", "+1", "Thanks!", "LGTM."] {
            assert_eq!(admitted("dev", noise).unwrap_err(), Noise::Empty, "{noise}");
        }
        assert_eq!(admitted("dev", "No.").unwrap().title, "No.");
    }

    #[test]
    fn a_secret_is_cut_out_even_where_the_title_would_split_it() {
        let token = format!("ghp_{}", "Zq8xK2mW7vB4".repeat(3));
        let item = admitted("dev", &format!("{} {token} works", "a".repeat(100))).unwrap();
        assert!(item.body.ends_with(" [redacted GitHub token] works"));
        assert!(!item.title.contains("ghp_"));
        assert_eq!(item.trimmed, [Noise::Secret]);
    }

    #[test]
    fn a_pasted_conflict_and_escape_codes_are_defused() {
        let item = admitted("dev", "\x1b[32mSee\r\n<<<<<<< HEAD\r\n\x1b[2J").unwrap();
        assert_eq!(item.body, "See\n <<<<<<< HEAD\n\u{fffd}[2J");
    }
}
