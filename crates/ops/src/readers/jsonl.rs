//! One JSON object a line: chat, or anything that a script can emit.

use std::io::BufRead;

use chrono::{DateTime, Timelike};
use serde_json::Value;
use strata_core::error::{Error, Result};
use strata_core::model::{Date, Key};
use strata_core::syntax::{is_text, text_of};

use super::item::{day_digits, short_slug};
use super::stream::{self, BARE_RETURNS_PROBLEM, MAX_RECORD_BYTES, has_bare_returns};
use super::{Found, Item, Remark, Sink, json};

pub fn read(input: &mut dyn BufRead, name: &str, sink: Sink<'_>) -> Result<()> {
    let (mut line, mut number, mut position) = (Vec::new(), 0_usize, 0);
    let unreadable = |error| Error::io("read", name.as_ref(), error);
    while stream::next_record(input, b'\n', &mut line).map_err(unreadable)? {
        number += 1;
        let remark = |message: &str| Remark::new(&format!("{name}:{number}"), message);
        let problem = |message: &str| {
            let is_whole_file = number == 1 && has_bare_returns(&line);
            Found::Problem(remark(if is_whole_file { BARE_RETURNS_PROBLEM } else { message }))
        };
        if line.len() == MAX_RECORD_BYTES {
            sink(problem("the line is longer than 32 MiB; split it"))?;
            continue;
        }
        let text = text_of(&line);
        if stream::is_binary(&text) {
            return sink(Found::Problem(remark(
                "binary data starts here, and the rest is not read",
            )));
        }
        if text.trim().is_empty() {
            continue;
        }
        position += 1;
        match message(&text, position) {
            _ if !is_text(&line) => sink(problem(stream::NOT_UTF8_PROBLEM))?,
            Ok(item) => sink(item.into())?,
            Err(message) => sink(problem(&message))?,
        }
    }
    Ok(())
}

fn message(line: &str, position: usize) -> Result<Item, String> {
    let object = json::object(line, "write one on each line, as `jq -c` does")?;
    let field = |name: &str| text_of_key(&object, name);
    let word =
        |name| field(name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let body = field("text").ok_or("it has no `text`; give the message as a string")?;
    let when = word("date").map(|date| moment(&date)).transpose()?;
    let (author, thread) = (word("author"), word("thread"));
    let source = word("source").unwrap_or_default();
    let id = word("id").unwrap_or_else(|| {
        let (date, author) =
            (word("date").unwrap_or_default(), author.as_deref().unwrap_or_default());
        format!("{date} {author} {body}")
    });
    // Two rooms may each count their messages from 1.
    let key = format!("{source} {id}");

    // The name starts with the day, the thread and the time, so that ids sort in the order spoken.
    let (date, time) = when.unzip();
    let mut name_parts = Vec::new();
    name_parts.extend(date.map(day_digits));
    name_parts.extend(thread.as_deref().map(short_slug));
    name_parts.extend(time.flatten());
    name_parts.push(format!("{position:06}"));
    let name = name_parts.join("-");
    let title = word("title").or_else(|| author.as_ref().map(|author| format!("{author}: {body}")));
    let item = Item::episode(key, name, source);
    Ok(Item { title: title.unwrap_or_default(), body, author, date, ..item })
}

/// A key's value as text. An object, such as an author, is known by its `name` or `login`.
fn text_of_key(object: &Value, name: &str) -> Option<String> {
    let (_, value) =
        object.as_object()?.iter().find(|(key, _)| Key::same_name(key.trim(), name))?;
    match value.get("name").or(value.get("login")).unwrap_or(value) {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A day, and the digits of its time if it has one. A long number counts from 1970, as chat exports do.
fn moment(text: &str) -> Result<(Date, Option<String>), String> {
    let whole = text.split('.').next().unwrap_or(text);
    let instant = whole.parse::<i64>().ok().and_then(|number| match whole.len() {
        9 | 10 => DateTime::from_timestamp(number, 0),
        12 | 13 => DateTime::from_timestamp_millis(number),
        _ => None,
    });
    if let Some(at) = instant {
        let time = format!("{:02}{:02}{:02}", at.hour(), at.minute(), at.second());
        return Ok((at.date_naive().into(), Some(time)));
    }
    let day = Date::parse(text)
        .map_err(|error| format!("{error}; {}", error.help.as_deref().unwrap_or_default()))?;
    let clock = text.split([' ', 'T']).find(|word| word.contains(':'));
    Ok((day, clock.map(|clock| time_digits(clock, text))))
}

/// `2:05` as `020500`, or as `140500` if the whole `date` ends in PM.
fn time_digits(clock: &str, date: &str) -> String {
    let mut numbers = clock.split(|c: char| !c.is_ascii_digit());
    let mut next =
        || numbers.next().and_then(|number| number.parse::<u32>().ok()).unwrap_or(0) % 60;
    let (mut hour, minute, second) = (next(), next(), next());
    let date = date.to_lowercase();
    if date.ends_with("am") {
        hour %= 12;
    } else if date.ends_with("pm") {
        hour = hour % 12 + 12;
    }
    format!("{hour:02}{minute:02}{second:02}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::readers::item::Haul;

    fn haul(mut bytes: &[u8]) -> Haul {
        Haul::of(|sink| read(&mut bytes, "chat.jsonl", sink))
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_is_read() {
        let haul = haul(b"{\"id\":1,\"text\":\"a\"}\r\n\n{\"id\":\n{\"id\":3}\n{\"text\":\"b\",\"date\":\"03/04/2026\"}\n{\"text\":\"caf\xe9\"}\n{\"ID\":5,\"Text\":\"caf\xc3\xa9\"}");
        assert_eq!(haul.items.iter().map(|item| &*item.body).collect::<Vec<_>>(), ["a", "café"]);
        let places: Vec<_> = haul.problems.iter().map(|problem| &problem[..12]).collect();
        assert_eq!(places, ["chat.jsonl:3", "chat.jsonl:4", "chat.jsonl:5", "chat.jsonl:6"]);
        assert!(haul.problems[2].contains("ambiguous") && haul.problems[3].contains("not UTF-8"));
    }

    #[test]
    fn every_spelling_of_a_moment_gives_one_name() {
        for date in [
            "\"2026-03-02T14:05:00+00:00\"",
            "\"2 March 2026 2:05 PM\"",
            "1772460300",
            "\"1772460300.0002\"",
            "1772460300000",
        ] {
            let line = format!(r#"{{"id": "a", "text": "b", "date": {date}}}"#);
            assert_eq!(haul(line.as_bytes()).items[0].name, "20260302-140500-000001", "{date}");
        }
    }

    #[test]
    fn turns_of_one_day_sort_as_spoken_whatever_their_ids() {
        let lines: String = (8..12)
            .map(|id| format!("{{\"id\":{id},\"text\":\"t\",\"date\":\"2026-03-02\"}}\n"))
            .collect();
        assert!(haul(lines.as_bytes()).items.iter().map(|item| &item.name).is_sorted());
    }

    #[test]
    fn carriage_returns_alone_are_named_as_the_cause() {
        let haul = haul(b"{\"text\":\"a\"}\r{\"text\":\"b\"}\r");
        assert_eq!(haul.problems, [format!("chat.jsonl:1: {BARE_RETURNS_PROBLEM}")]);
    }
}
