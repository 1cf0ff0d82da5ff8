//! The JSON that `gh issue list` and `gh pr list` print.
//!
//! Each comment is an episode of its own, so that a new one flags nothing built on the others.

use std::io::BufRead;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::Value;

use super::filter::MAX_BODY_BYTES;
use super::json::{self, Next, Objects};
use super::reply::own_words;
use super::{Found, Item, Noise, Remark, Sink, stream};
use crate::pure::error::{Error, Result};
use crate::pure::model::Date;

const REMEDY: &str =
    "export it with `--json number,title,body,author,createdAt,url,labels,comments`";
/// `gh issue list` asks for one page of each issue's comments.
const COMMENTS_LISTED: usize = 100;

pub fn read(input: &mut dyn BufRead, name: &str, sink: Sink<'_>) -> Result<()> {
    let mut objects = Objects::of(input);
    for position in 1_usize.. {
        let place = format!("{name}, item {position}");
        let problem = |message: &str| Found::Problem(Remark::new(&place, message));
        match objects.advance().map_err(|error| Error::io("read", name.as_ref(), error))? {
            Next::Object(bytes) => issue(&bytes, &place, sink)?,
            Next::TooLarge => sink(problem("it is larger than 32 MiB, and is left out"))?,
            Next::CutShort => return sink(problem("the list is cut short; export it again")),
            Next::NotAnObject => {
                return sink(problem(&format!(
                    "not a JSON object, so the rest is not read; {REMEDY}"
                )));
            }
            Next::End => break,
        }
    }
    Ok(())
}

fn issue(bytes: &[u8], place: &str, sink: Sink<'_>) -> Result<()> {
    let problem = |message: String| Found::Problem(Remark::new(place, message));
    let Some(decoded) = stream::decode(bytes) else {
        return sink(problem(format!("it holds binary data; {REMEDY}")));
    };
    let issue = match json::object(&decoded.text, REMEDY) {
        Ok(issue) => issue,
        Err(message) => return sink(problem(message)),
    };
    let (Some(number), Some(title)) = (issue["number"].as_u64(), issue["title"].as_str()) else {
        return sink(problem(format!("it has no `number` and `title`; {REMEDY}")));
    };
    // The REST API gives only the number of comments.
    let lacks_comments = issue["comments"].as_u64().is_some_and(|count| count > 0)
        || list(&issue["comments"]).count() == COMMENTS_LISTED;
    let legacy = decoded.is_legacy.then(|| stream::LEGACY_NOTICE.to_owned());
    let partial = lacks_comments.then(|| {
        format!("not all of its comments are here; `gh issue view {number} --json` gives them")
    });
    for notice in legacy.into_iter().chain(partial) {
        sink(Found::Notice(Remark::new(place, notice)))?;
    }
    thread(&issue, number, title, sink)
}

fn thread(issue: &Value, number: u64, title: &str, sink: Sink<'_>) -> Result<()> {
    let url = text(issue, &["html_url", "url"]).map_or_else(|| format!("#{number}"), str::to_owned);
    let mut opening = post(issue, url.clone(), format!("{number:05}"), &url);
    opening.title = format!("#{number} {title}");
    let labels =
        list(&issue["labels"]).filter_map(|label| label["name"].as_str().or(label.as_str()));
    opening.tags = labels.map(Into::into).collect();
    if opening.body.trim().is_empty() {
        opening.body = title.into();
    }
    sink(noise(issue).map_or(opening.into(), Found::Dropped))?;

    let mut replies: Vec<_> = list(&issue["comments"]).chain(list(&issue["reviews"])).collect();
    replies.sort_by_key(|reply| posted(reply));
    for (position, reply) in (1..).zip(replies) {
        let id = text(reply, &["id", "url", "createdAt"])
            .map_or_else(|| position.to_string(), str::to_owned);
        let mut item =
            post(reply, format!("{url} {id}"), format!("{number:05}-{position:04}"), &url);
        item.title = format!("Re: #{number} {title}");
        item.body = own_words(&item.body, &mut item.trimmed);
        sink(noise(reply).map_or(item.into(), Found::Dropped))?;
    }
    Ok(())
}

fn post(post: &Value, key: String, name: String, thread_url: &str) -> Item {
    let source = text(post, &["html_url", "url"]).unwrap_or(thread_url);
    Item {
        body: without_comments(post["body"].as_str().unwrap_or_default()),
        author: text(author(post), &["login", "name"]).map(Into::into),
        date: posted(post).and_then(|at| Date::parse(at).ok()),
        ..Item::episode(key, name, source.into())
    }
}

fn author(post: &Value) -> &Value {
    let author = post.get("author").unwrap_or(&post["user"]);
    // `gh` shows a deleted account as a bot with no name.
    if author["login"] == "app/" { &Value::Null } else { author }
}

fn noise(post: &Value) -> Option<Noise> {
    let hidden_as = post["minimizedReason"].as_str().unwrap_or_default().to_lowercase();
    if author(post)["is_bot"] == true || author(post)["type"] == "Bot" {
        Some(Noise::Bot)
    } else {
        (matches!(&*hidden_as, "spam" | "abuse") || post["state"] == "PENDING")
            .then_some(Noise::Discarded)
    }
}

fn posted(post: &Value) -> Option<&str> {
    text(post, &["createdAt", "submittedAt", "created_at"])
}

fn text<'a>(object: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| object[name].as_str().filter(|text| !text.is_empty()))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The instructions that a template leaves behind, which nobody sees on the page. In code, they show.
fn without_comments(body: &str) -> String {
    if !body.contains("<!--") || body.len() > MAX_BODY_BYTES {
        return body.to_owned();
    }
    let is_code =
        |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let events = Parser::new(body).into_offset_iter();
    let mut code = events.filter(|(event, _)| is_code(event)).map(|(_, span)| span).peekable();
    let (mut visible, mut copied) = (String::new(), 0);
    for (start, _) in body.match_indices("<!--") {
        while code.next_if(|span| span.end <= start).is_some() {}
        if start < copied || code.peek().is_some_and(|span| span.contains(&start)) {
            continue;
        }
        let Some((_, after)) = body[start + "<!--".len()..].split_once("-->") else { break };
        visible += &body[copied..start];
        copied = body.len() - after.len();
    }
    visible + &body[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::readers::item::Haul;

    const ISSUES: &str = r#"[
        {"number": 7, "title": "Fees rose", "body": "<!-- Describe it -->By 1%.", "author": {"login": "ops"},
         "createdAt": "2026-03-02T10:00:00Z", "url": "https://example.com/7", "labels": [{"name": "pay"}],
         "comments": [{"id": "c1", "body": "> By 1%.\n\nMove to B.", "author": null, "createdAt": "2026-03-04T10:00:00Z"}],
         "reviews": [{"id": "r1", "body": "Needs a test.", "submittedAt": "2026-03-03T10:00:00Z"}]},
        {"title": "No number"},
        {"number": 8, "title": "Bump x", "author": {"login": "x", "is_bot": true}}]"#;

    fn haul(text: &str) -> Haul {
        Haul::of(|sink| read(&mut text.as_bytes(), "issues.json", sink))
    }

    #[test]
    fn a_thread_becomes_its_posts_in_order() {
        let haul = haul(ISSUES);
        let posts: Vec<_> = haul.items.iter().map(|item| (&*item.name, &*item.body)).collect();
        assert_eq!(
            posts,
            [("00007", "By 1%."), ("00007-0001", "Needs a test."), ("00007-0002", "Move to B.")]
        );
        assert_eq!(haul.items[0].tags, ["pay"]);
        assert_eq!(haul.dropped, [Noise::Bot]);
        assert!(matches!(&haul.problems[..], [only] if only.starts_with("issues.json, item 2: ")));
    }

    #[test]
    fn what_comes_before_a_cut_is_read() {
        for end in [ISSUES.len() - 1, ISSUES.len() - 20] {
            let haul = haul(&ISSUES[..end]);
            assert_eq!(haul.items.len(), 3);
            assert!(haul.problems[1].contains("cut short"));
        }
    }

    #[test]
    fn a_malformed_issue_does_not_stop_the_next() {
        let haul = haul(r#"[{"number": 1, "title": oops}, {"number": 2, "title": "\"}] \\"}][]"#);
        assert_eq!((&*haul.items[0].title, haul.problems.len()), (r#"#2 "}] \"#, 1));
    }

    #[test]
    fn a_deleted_account_is_no_bot_and_spam_and_unsent_reviews_are_dropped() {
        let haul = haul(
            r#"{"number": 1, "title": "Slow", "author": {"is_bot": true, "login": "app/"},
                "comments": [{"body": "Buy", "minimizedReason": "SPAM"}, {"body": "Fixed", "minimizedReason": "resolved"}],
                "reviews": [{"body": "Hmm", "state": "PENDING"}]}"#,
        );
        let posts: Vec<_> = haul.items.iter().map(|item| (&*item.body, &item.author)).collect();
        assert_eq!(posts, [("Slow", &None), ("Fixed", &None)]);
        assert_eq!(haul.dropped, [Noise::Discarded; 2]);
    }

    #[test]
    fn comments_that_the_export_leaves_out_are_owned_up_to() {
        let page = format!("[{}]", ["{}"; COMMENTS_LISTED].join(","));
        for (comments, notices) in [("3", 1), (&*page, 1), ("0", 0), ("[{}]", 0)] {
            let haul =
                haul(&format!(r#"{{"number": 1, "title": "Slow", "comments": {comments}}}"#));
            assert_eq!(haul.notices.len(), notices, "{comments}");
        }
    }

    #[test]
    fn an_html_comment_stays_where_it_is_code() {
        let code = "Use `<!-- more -->`:\n```html\n<!-- a -->\n```\n";
        assert_eq!(
            without_comments(&format!("<!-- Say `why` -->\n{code}<!-- End -->")),
            format!("\n{code}")
        );
    }
}
