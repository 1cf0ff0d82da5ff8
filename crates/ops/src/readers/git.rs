//! Commit messages that give a reason, and reverts as dead ends.

use std::io::BufRead;
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;
use strata_code::git::program::{git, output};
use strata_core::error::{Error, Result};
use strata_core::model::{Date, Status};

use super::item::day_digits;
use super::pipe::{self, Waiting};
use super::stream::next_record;
use super::{Found, Item, Noise, Remark, Sink, pattern};

static REASON: LazyLock<Regex> = LazyLock::new(|| {
    let words = "because|since|so that|otherwise|due to|in order to|to avoid|to prevent|instead of|caused|so (we|it|the)";
    pattern(&format!(r"(?i)\b({words})\b"))
});
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"[a-z-]+-(by|id|on|to)|cc|link|(fixes|closes|resolves|refs)";
    let closing = r"(fixes|closes|resolves|refs) #\d+\.?$";
    pattern(&format!(r"(?i)^(({names}): |{closing}|\(cherry picked from )"))
});
static REVERTS: LazyLock<Regex> = LazyLock::new(|| {
    // `git revert --reference` adds the subject and the day.
    let reference = r"[0-9a-f]* \((?<subject>.+), \d{4}-\d\d-\d\d\)";
    pattern(&format!(r"This reverts commit\s+(?<hash>[0-9a-f]{{7}})({reference})?"))
});
/// The signs that a message lists those of other commits, as forges, `merge --squash` and `rebase` write them.
static SQUASHED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m)^[\s*>-]*(Revert|Reapply) "|^\* .+\n\n(\* |This reverts)|^commit [0-9a-f]{40}"#)
});
const ROUTINE_SUBJECTS: [&str; 4] =
    ["Merge branch ", "Merge remote-tracking ", "Merge pull request ", "fixup! "];

/// A body with this many words of prose explains something, whichever words it uses.
const EXPLANATION_WORDS: usize = 8;

pub fn read(folder: &Path, waiting: Waiting<'_>, sink: Sink<'_>) -> Result<()> {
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
    pipe::read_output(&mut log, "git log", waiting, |output| {
        read_log(output, &folder.to_string_lossy(), sink)
    })
}

pub fn read_log(log: &mut dyn BufRead, source: &str, sink: Sink<'_>) -> Result<()> {
    let mut record = Vec::new();
    let mut reverted_on = HashMap::default();
    let unreadable = |error| Error::io("read", Path::new(source), error);
    while next_record(log, 0, &mut record).map_err(unreadable)? {
        let found =
            commit(String::from_utf8_lossy(&record).trim_end_matches('\0'), &mut reverted_on);
        if let Found::Item(item) = &found
            && str::from_utf8(&record).is_err()
        {
            let notice = "some characters are not UTF-8, and were replaced; mend them in its entry";
            sink(Found::Notice(Remark::new(&item.source, notice)))?;
        }
        sink(found)?;
    }
    Ok(())
}

/// Commits come newest first, so `reverted_on` already has the day on which this one was reverted, if it was.
fn commit(record: &str, reverted_on: &mut HashMap<String, Option<Date>>) -> Found {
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
    for revert in REVERTS.captures_iter(&body) {
        reverted_on.insert(revert["hash"].to_owned(), date);
    }
    let Some(change) = reverted_change(subject, &body) else {
        return if gives_reason(subject, &body) {
            item.into()
        } else {
            Found::Dropped(Noise::NoReason)
        };
    };
    item.kind = "dead-end";
    item.title = change;
    item.status = Status::Disproven;
    // If this revert was itself reverted, the change is no longer a dead end.
    if let Some(day) = reverted_on.get(short) {
        item.status = Status::Superseded;
        item.ended = *day;
    }
    item.into()
}

/// Git writes UTC as `+00:00` or as `Z`, depending on its version.
fn other_spelling(time: &str) -> Option<String> {
    let respelled = |old, new| time.strip_suffix(old).map(|clock| format!("{clock}{new}"));
    respelled("Z", "+00:00").or_else(|| respelled("+00:00", "Z"))
}

/// What to call the change that a commit takes back, if it takes one back. A revert of a revert does not.
fn reverted_change(subject: &str, body: &str) -> Option<String> {
    let (change, reverts) = strip_reverts(subject);
    if reverts > 0 {
        return (reverts % 2 == 1).then(|| change.to_owned());
    }
    let statement = REVERTS.captures(body)?;
    // In a squash, the statement belongs to one of the commits that are listed, and not to the whole.
    if SQUASHED.is_match(&body[..statement.get_match().end()]) {
        return None;
    }
    match statement.name("subject") {
        Some(reverted_subject) => {
            let (change, reverts) = strip_reverts(reverted_subject.as_str());
            (reverts % 2 == 0).then(|| change.to_owned())
        }
        // The subject names the remedy, which is not what failed.
        None => Some(format!("Commit {}, reverted by: {subject}", &statement["hash"])),
    }
}

/// The change that a subject names, and how many reverts are wrapped around it.
fn strip_reverts(subject: &str) -> (&str, usize) {
    let mut change = subject;
    let mut reverts = 0;
    while let Some((word, rest)) = change.split_once(' ') {
        let after_quote = rest.strip_prefix('"');
        reverts += match &*word.to_lowercase() {
            "revert:" => 1,
            "revert" if after_quote.is_some() => 1,
            "reapply" if after_quote.is_some() => 2,
            _ => break,
        };
        change = match after_quote.and_then(|text| text.rsplit_once('"')) {
            Some((quoted, _)) => quoted,
            None => rest,
        };
    }
    (change, reverts)
}

fn gives_reason(subject: &str, body: &str) -> bool {
    if REASON.is_match(subject) || REASON.is_match(body) {
        return true;
    }
    let is_routine = ROUTINE_SUBJECTS.iter().any(|start| subject.starts_with(start));
    let prose = body.lines().filter(|line| !line.trim_start().starts_with(['*', '-', '#']));
    !is_routine && prose.flat_map(str::split_whitespace).count() >= EXPLANATION_WORDS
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

    #[test]
    fn a_squash_that_lists_a_revert_is_no_dead_end() {
        for list in [
            "* Add it\n\n* Revert \"Add it\"\n\nThis reverts commit abcdef0.",
            "* Add it\n\n* Undo that\n\nThis reverts commit abcdef0.",
            "Add it\n\nRevert \"Add it\"\n\nThis reverts commit abcdef0.",
            "commit abcdef1\n\n    Revert \"Add it\"\n\n    This reverts commit abcdef0.",
        ] {
            let filed = filed(&[&format!("Export as CSV (#3)\n\n{list}")]).remove(0);
            assert!(filed.is_none_or(|(kind, ..)| kind == "episode"), "{list}");
        }
    }

    #[test]
    fn a_reworded_revert_does_not_make_its_remedy_the_dead_end() {
        let history =
            filed(&["Go back to polling\n\n- Pushes got lost\n\nThis reverts commit abcdef0."]);
        assert_eq!(
            history[0].as_ref().unwrap().2,
            "Commit abcdef0, reverted by: Go back to polling"
        );
    }
}
