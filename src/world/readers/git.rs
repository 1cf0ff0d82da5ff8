//! Commit messages that give a reason, and reverts as dead ends.

use std::io::BufRead;
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::item::day_digits;
use super::pipe::piped;
use super::stream::next_record;
use super::{Found, Item, Noise, Sink};
use crate::pure::error::{Error, Result};
use crate::pure::model::{Date, Status};
use crate::world::store::git_program::{git, output};

static REASON: LazyLock<Regex> = LazyLock::new(|| {
    let words = "because|since|so that|otherwise|due to|in order to|to avoid|to prevent|instead of|caused|so (we|it|the)";
    Regex::new(&format!(r"(?i)\b({words})\b")).expect("a valid pattern")
});
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"[a-z-]+-(by|id|on|to)|cc|link|(fixes|closes|resolves|refs)";
    Regex::new(&format!(
        r"(?i)^(({names}): |(fixes|closes|resolves|refs) #\d+\.?$|\(cherry picked from )"
    ))
    .expect("a valid pattern")
});
static REVERTS: LazyLock<Regex> = LazyLock::new(|| {
    // `git revert --reference` adds the subject and the day.
    let reference = r"[0-9a-f]* \((?<subject>.+), \d{4}-\d\d-\d\d\)";
    Regex::new(&format!(r"This reverts commit\s+(?<hash>[0-9a-f]{{7}})({reference})?"))
        .expect("a valid pattern")
});

/// A body with this many words of prose explains something, whichever words it uses.
const EXPLANATION_WORDS: usize = 8;

pub fn read(folder: &Path, sink: Sink<'_>) -> Result<()> {
    let ask = |args| output(git(folder), args, b"");
    ask(&["rev-parse", "--git-dir"]).map_err(|error| {
        let remedy = error.help.as_deref().unwrap_or("give the folder of a Git repository");
        Error::io("read the commits of", folder, &error).help(remedy)
    })?;
    if ask(&["rev-parse", "--verify", "HEAD"]).is_err() {
        return Ok(());
    }
    let mut log = git(folder);
    log.args(["log", "-z", "--date-order", "--no-show-signature", "--encoding=UTF-8"]);
    log.arg("--format=%H%n%aI%n%an <%ae>%n%B");
    piped(&mut log, "git log", |output| read_log(output, &folder.to_string_lossy(), sink))
}

pub fn read_log(log: &mut dyn BufRead, source: &str, sink: Sink<'_>) -> Result<()> {
    let (mut record, mut undone) = (Vec::new(), HashMap::default());
    let unreadable = |error| Error::io("read", Path::new(source), error);
    while next_record(log, 0, &mut record).map_err(unreadable)? {
        sink(commit(String::from_utf8_lossy(&record).trim_end_matches('\0'), &mut undone))?;
    }
    Ok(())
}

/// Commits come newest first, so `undone` already has the day on which this one was reverted, if it was.
fn commit(record: &str, undone: &mut HashMap<String, Option<Date>>) -> Found {
    let mut fields = record.splitn(4, '\n');
    let [hash, time, author, message] = [(); 4].map(|()| fields.next().unwrap_or_default());
    let short = hash.get(..7).unwrap_or(hash);
    let (subject, body) = message.trim().split_once('\n').unwrap_or((message.trim(), ""));
    let body = body.lines().filter(|line| !TRAILER.is_match(line)).collect::<Vec<_>>().join("\n");
    let date = Date::parse(time).ok();
    // A rebase changes the hash, and nothing that is in this key.
    let key = |time: &str| format!("{time} {author} {message}");
    let mut item = Item {
        title: subject.into(),
        body: if body.trim().is_empty() { subject.into() } else { body.clone() },
        author: Some(author.into()),
        date,
        other_key: other_spelling(time).map(|time| key(&time)),
        ..Item::episode(
            key(time),
            format!("{}-{short}", date.map(day_digits).unwrap_or_default()),
            format!("commit {}", hash.get(..12).unwrap_or(hash)),
        )
    };
    undone.extend(REVERTS.captures_iter(&body).map(|found| (found["hash"].to_owned(), date)));
    match given_up(subject, &body) {
        Some(change) => {
            (item.kind, item.title, item.status) = ("dead-end", change.into(), Status::Disproven);
            if let Some(day) = undone.get(short) {
                (item.status, item.ended) = (Status::Superseded, *day);
            }
            item.into()
        }
        None if gives_reason(subject, &body) => item.into(),
        None => Found::Dropped(Noise::NoReason),
    }
}

/// Git writes UTC as `+00:00` or as `Z`, depending on its version.
fn other_spelling(time: &str) -> Option<String> {
    let respelled = |old, new| time.strip_suffix(old).map(|clock| format!("{clock}{new}"));
    respelled("Z", "+00:00").or_else(|| respelled("+00:00", "Z"))
}

/// The change that a commit takes back. A revert of a revert takes nothing back.
fn given_up<'a>(subject: &'a str, body: &'a str) -> Option<&'a str> {
    let (change, reverts) = match unwrapped(subject) {
        (_, 0) => {
            let reference = REVERTS.captures(body)?.name("subject");
            let (change, reverts) = unwrapped(reference.map_or(subject, |found| found.as_str()));
            (change, reverts + 1)
        }
        found => found,
    };
    (reverts % 2 == 1).then_some(change)
}

/// The change that a subject names, and how many reverts are wrapped around it.
fn unwrapped(subject: &str) -> (&str, usize) {
    let (mut change, mut reverts) = (subject, 0);
    loop {
        let (word, rest) = change.split_once(' ').unwrap_or_default();
        let is_quoted = rest.starts_with('"');
        reverts += match &*word.to_lowercase() {
            "revert:" => 1,
            "revert" if is_quoted => 1,
            "reapply" if is_quoted => 2,
            _ => break,
        };
        change =
            rest.strip_prefix('"').and_then(|rest| Some(rest.rsplit_once('"')?.0)).unwrap_or(rest);
    }
    (change, reverts)
}

fn gives_reason(subject: &str, body: &str) -> bool {
    let is_routine = ["Merge branch ", "Merge remote-tracking ", "Merge pull request ", "fixup! "];
    let prose = body.lines().filter(|line| !line.trim_start().starts_with(['*', '-', '#']));
    let words = prose.flat_map(str::split_whitespace).count();
    REASON.is_match(subject)
        || REASON.is_match(body)
        || words >= EXPLANATION_WORDS && !is_routine.iter().any(|start| subject.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filed(messages: &[&str]) -> Vec<Option<(&'static str, Status, String)>> {
        let mut undone = HashMap::default();
        let found = messages.iter().enumerate().map(|(at, message)| {
            commit(
                &format!("{at:07}\n2026-03-02T10:00:00+01:00\nci <ci@example.com>\n{message}\n"),
                &mut undone,
            )
        });
        found
            .map(|found| {
                if let Found::Item(item) = found {
                    Some((item.kind, item.status, item.title))
                } else {
                    None
                }
            })
            .collect()
    }

    #[test]
    fn only_a_reason_is_kept() {
        let kept: Vec<_> = filed(&[
            "Fix typo",
            "Fix typo\n\nSigned-off-by: the payments team of the shop <pay@example.com>",
            "Squash\n\n* add the first of the things\n* add the second of them",
            "Pin tar because 0.5 drops modes",
            "Retry\n\nThe gateway drops one charge in a thousand under load.",
        ])
        .iter()
        .map(Option::is_some)
        .collect();
        assert_eq!(kept, [false, false, false, true, true]);
    }

    #[test]
    fn a_revert_is_a_dead_end_until_it_is_reverted() {
        let dead_end = |status, title: &str| Some(("dead-end", status, title.to_owned()));
        let history = filed(&[
            "Revert \"Cache \"hot\" prices\" (#9)\n\nThis reverts commit abcdef0.",
            "Reapply \"Pool connections\"\n\nThis reverts commit 0000002.",
            "Revert \"Pool connections\"\n\nThis reverts commit abcdef1.",
        ]);
        assert_eq!(
            history,
            [
                dead_end(Status::Disproven, "Cache \"hot\" prices"),
                None,
                dead_end(Status::Superseded, "Pool connections")
            ]
        );
    }

    #[test]
    fn a_revert_by_reference_is_named_for_the_change_and_not_for_the_reason() {
        let history = filed(&[
            "Prices went stale\n\nThis reverts commit abcdef012 (Cache (hot) prices, 2026-03-01).",
            "Try again\n\nThis reverts commit abcdef1 (Revert \"Pool\", 2026-03-01).",
        ]);
        assert_eq!(
            history,
            [Some(("dead-end", Status::Disproven, "Cache (hot) prices".into())), None]
        );
    }
}
