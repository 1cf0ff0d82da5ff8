//! The JSON that `gh issue list` and `gh pr list` print.
//!
//! Each comment is an episode of its own, so that a new one flags nothing built on the others.

use std::io::BufRead;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::Value;
use strata_core::error::{Error, Result};
use strata_core::model::Date;

use super::filter::MAX_BODY_BYTES;
use super::json::{self, Next, Objects};
use super::reply::{Kind, own_words};
use super::{Found, Item, Noise, Remark, Sink, stream};

const REMEDY: &str =
    "export it with `--json number,title,body,author,createdAt,url,state,labels,comments`";
/// `gh issue list` asks for one page of each issue's comments.
const COMMENTS_LISTED: usize = 100;
/// Apps that comment on many repositories. For a comment `gh` gives only the login, with no sign of a bot.
const APPS: &str = "
    allcontributors argos-ci autofix-ci aws-amplify azure-pipelines changeset-bot chatgpt-codex-connector
    chromatic-com cla-assistant claassistant cloudflare-pages cloudflare-workers-and-pages codacy-production
    codeclimate coderabbitai codesandbox codesandbox-ci codspeed-hq copilot-pull-request-reviewer coveralls
    cursor cypress dco deepsource-io dependabot-preview devin-ai-integration dosubot ellipsis-dev
    gemini-code-assist gitguardian github-advanced-security github-project-automation google-cla
    graphite-app greptile-apps imgbot linear linux-foundation-easycla lock mintlify netlify nx-cloud
    pkg-pr-new pre-commit-ci pull-request-size qodo-merge-pro railway-app release-please render
    sentry sentry-io snyk-io socket-security sonarcloud sonarqubecloud sourcery-ai stale supabase vercel
    welcome";

pub fn read(input: &mut dyn BufRead, name: &str, sink: Sink<'_>) -> Result<()> {
    let mut objects = Objects::of(input);
    let mut lacks_states = false;
    for position in 1_usize.. {
        let place = format!("{name}, item {position}");
        let problem = |message: &str| Found::Problem(Remark::new(&place, message));
        match objects.advance().map_err(|error| Error::io("read", name.as_ref(), error))? {
            Next::Object(bytes) => issue(&bytes, &place, &mut lacks_states, sink)?,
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
    if lacks_states {
        let message = "it does not say which pull requests were merged; add `state` to `--json`";
        sink(Found::Notice(Remark::new(name, message)))?;
    }
    Ok(())
}

fn issue(bytes: &[u8], place: &str, lacks_states: &mut bool, sink: Sink<'_>) -> Result<()> {
    let problem = |message: String| Found::Problem(Remark::new(place, message));
    let Ok(text) = str::from_utf8(bytes) else {
        return sink(problem(stream::NOT_UTF8_PROBLEM.into()));
    };
    let issue = match json::object(text, REMEDY) {
        Ok(issue) => issue,
        Err(message) => return sink(problem(message)),
    };
    let (Some(number), Some(title)) = (issue["number"].as_u64(), issue["title"].as_str()) else {
        return sink(problem(format!("it has no `number` and `title`; {REMEDY}")));
    };
    // The REST API gives only the number of comments.
    let lacks_comments = issue["comments"].as_u64().is_some_and(|count| count > 0)
        || list(&issue["comments"]).count() == COMMENTS_LISTED;
    if lacks_comments {
        let message =
            format!("not all of its comments are here; `gh issue view {number} --json` gives them");
        sink(Found::Notice(Remark::new(place, message)))?;
    }
    *lacks_states |= is_pull_request(&issue) && outcome(&issue).is_none();
    thread(&issue, number, title, sink)
}

fn thread(issue: &Value, number: u64, title: &str, sink: Sink<'_>) -> Result<()> {
    let url = text(issue, &["html_url", "url"]).map_or_else(|| format!("#{number}"), str::to_owned);
    let mut opening = post(issue, url.clone(), format!("{number:05}"), &url);
    // The outcome goes in the title, since a search hit must not show a rejected change as one that was made.
    opening.title = match outcome(issue) {
        Some(outcome) => format!("#{number} ({outcome}) {title}"),
        None => format!("#{number} {title}"),
    };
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
        item.body = own_words(&item.body, Kind::Reply, &mut item.trimmed);
        sink(noise(reply).map_or(item.into(), Found::Dropped))?;
    }
    Ok(())
}

fn is_pull_request(issue: &Value) -> bool {
    let own_keys = ["pull_request", "mergedAt", "merged_at", "isDraft", "headRefName"];
    own_keys.iter().any(|key| issue.get(key).is_some())
        || issue["state"] == "MERGED"
        || text(issue, &["html_url", "url"]).is_some_and(|url| url.contains("/pull/"))
}

/// What became of a pull request, or that an issue was turned down.
fn outcome(issue: &Value) -> Option<&'static str> {
    if !is_pull_request(issue) {
        let reason = text(issue, &["stateReason", "state_reason"])?;
        return reason.eq_ignore_ascii_case("not_planned").then_some("not planned");
    }
    // The REST API calls a merged pull request closed, and gives the time of the merge apart.
    let merge_times =
        [&issue["mergedAt"], &issue["merged_at"], &issue["pull_request"]["merged_at"]];
    // Some versions of `gh` give the year 1 for a time that is not set.
    let is_set = |time: &Value| time.as_str().is_some_and(|time| !time.starts_with("0001-"));
    if merge_times.into_iter().any(is_set) {
        return Some("merged");
    }
    match &*issue["state"].as_str()?.to_lowercase() {
        "merged" => Some("merged"),
        "closed" => Some("closed without merging"),
        "open" => Some("not yet merged"),
        _ => None,
    }
}

fn post(post: &Value, key: String, name: String, thread_url: &str) -> Item {
    let source = text(post, &["html_url", "url"]).unwrap_or(thread_url);
    Item {
        body: without_html_comments(post["body"].as_str().unwrap_or_default()),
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
    if is_by_bot(post) {
        Some(Noise::Bot)
    } else if matches!(&*hidden_as, "spam" | "abuse") || post["state"] == "PENDING" {
        Some(Noise::Discarded)
    } else {
        None
    }
}

fn is_by_bot(post: &Value) -> bool {
    let author = author(post);
    if let Some(is_bot) = author["is_bot"].as_bool() {
        return is_bot;
    }
    if let Some(account_type) = text(author, &["type", "__typename"]) {
        return account_type == "Bot";
    }
    // A person may have an app's name, but an app is never one of the team.
    let association = post["authorAssociation"].as_str().unwrap_or_default();
    let is_of_team = matches!(association, "OWNER" | "MEMBER" | "COLLABORATOR");
    let login = author["login"].as_str().unwrap_or_default();
    !is_of_team && APPS.split_whitespace().any(|app| app.eq_ignore_ascii_case(login))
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

/// Removes the instructions that a template leaves behind, which the page does not show. Those in code stay.
fn without_html_comments(body: &str) -> String {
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
    use crate::readers::item::Haul;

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
            without_html_comments(&format!("<!-- Say `why` -->\n{code}<!-- End -->")),
            format!("\n{code}")
        );
    }

    #[test]
    fn a_title_says_what_became_of_a_pull_request() {
        for (keys, title) in [
            (r#""state": "MERGED""#, "#1 (merged) Cache"),
            (
                r#""state": "CLOSED", "url": "https://example.com/pull/1""#,
                "#1 (closed without merging) Cache",
            ),
            (r#""state": "OPEN", "isDraft": true"#, "#1 (not yet merged) Cache"),
            (
                r#""state": "closed", "pull_request": {"merged_at": "2026-03-02"}"#,
                "#1 (merged) Cache",
            ),
            (r#""state": "CLOSED", "stateReason": "NOT_PLANNED""#, "#1 (not planned) Cache"),
            (r#""state": "CLOSED", "url": "https://example.com/issues/1""#, "#1 Cache"),
        ] {
            let haul = haul(&format!(r#"{{"number": 1, "title": "Cache", {keys}}}"#));
            assert_eq!((&*haul.items[0].title, haul.notices.len()), (title, 0), "{keys}");
        }
        let stateless = r#"{"number": 1, "title": "Cache", "url": "https://example.com/pull/1"}"#;
        assert!(
            matches!(&haul(&stateless.repeat(2)).notices[..], [only] if only.contains("`state`"))
        );
    }

    #[test]
    fn a_known_app_is_a_bot_unless_it_is_one_of_the_team() {
        let haul = haul(
            r#"{"number": 1, "title": "Slow", "comments": [
                {"body": "Deployed", "author": {"login": "Netlify"}, "authorAssociation": "NONE"},
                {"body": "Mine", "author": {"login": "linear"}, "authorAssociation": "MEMBER"}]}"#,
        );
        assert_eq!((&haul.dropped[..], &*haul.items[1].body), (&[Noise::Bot][..], "Mine"));
    }
}
