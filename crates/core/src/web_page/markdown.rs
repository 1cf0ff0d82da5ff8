//! An entry's Markdown as HTML that can run no script and load nothing.

use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, html,
};

use crate::model::Id;

const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_WIKILINKS);
const SAFE_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Raw HTML is shown as typed, and an image as a link to it. `find` gives the id of the entry that
/// a wiki link or a file name means; a link to neither an entry nor the web is left as its words.
pub fn to_html<'a>(markdown: &str, find: impl Fn(&Id) -> Option<&'a str>) -> String {
    let mut events = Vec::new();
    // For each open link or image, whether it became an anchor. Anchors cannot nest.
    let mut open: Vec<bool> = Vec::new();
    let mut anchored = false;
    for event in Parser::new_ext(markdown, DIALECT) {
        let is_image = matches!(event, Event::Start(Tag::Image { .. }));
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                let address = address(link_type, &dest_url, &find).filter(|_| !anchored);
                open.push(address.is_some());
                anchored |= address.is_some();
                events.extend(address.map(anchor));
                events.extend(is_image.then(|| Event::Text("Image: ".into())));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if open.pop() == Some(true) {
                    anchored = false;
                    events.push(Event::End(TagEnd::Link));
                }
            }
            other => events.push(inert(other)),
        }
    }
    let mut page = String::with_capacity(markdown.len());
    html::push_html(&mut page, events.into_iter());
    // The page's security policy forbids `style` attributes, so they become classes. An author's
    // text cannot match these patterns, because its `<` is escaped.
    page.replace("<td style=\"text-align: ", "<td class=\"align-")
        .replace("<th style=\"text-align: ", "<th class=\"align-")
}

fn address<'a>(
    kind: LinkType,
    target: &str,
    find: impl Fn(&Id) -> Option<&'a str>,
) -> Option<String> {
    let has = |scheme: &&str| {
        target.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    let reference = match kind {
        LinkType::Email => return Some(format!("mailto:{target}")),
        LinkType::WikiLink { .. } => format!("[[{}]]", target.trim_end_matches('\\')),
        _ if SAFE_SCHEMES.iter().any(has) => return Some(target.to_owned()),
        _ => target.split('#').next()?.replace("%20", " "),
    };
    let id = find(&Id::from_reference(&reference))?;
    Some(format!("#/entry/{}", id.replace('%', "%25").replace('?', "%3F")))
}

fn anchor(address: String) -> Event<'static> {
    let (title, id) = ("".into(), "".into());
    Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url: address.into(), title, id })
}

/// Takes away every means by which an author could choose a tag, an id or a class.
fn inert(event: Event<'_>) -> Event<'_> {
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
        Event::FootnoteReference(name) => Event::Text(format!("[{name}]").into()),
        Event::Start(Tag::FootnoteDefinition(name)) => Event::Text(format!("[{name}]").into()),
        Event::End(TagEnd::FootnoteDefinition) => Event::SoftBreak,
        Event::TaskListMarker(done) => Event::Text(if done { "☑ " } else { "☐ " }.into()),
        // The entry's title is the page's one first-level heading.
        Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => Event::Html("<h2>".into()),
        Event::End(TagEnd::Heading(HeadingLevel::H1)) => Event::Html("</h2>".into()),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(markdown: &str) -> String {
        let find = |id: &Id| (id.key() == "retry").then_some("Retry?");
        to_html(markdown, find).trim_end().to_owned()
    }

    #[test]
    fn raw_html_is_shown_as_text() {
        assert_eq!(html("a <b onclick=x>"), "<p>a &lt;b onclick=x&gt;</p>");
        assert_eq!(html("<script>\nx"), "<pre><code>&lt;script&gt;\nx</code></pre>");
        assert_eq!(html("```box\nx\n```"), "<pre><code>x\n</code></pre>");
        assert_eq!(html("a[^main]\n\n[^main]: b"), "<p>a[main]</p>\n[main]\n<p>b</p>");
    }

    #[test]
    fn a_link_leads_to_the_web_or_to_an_entry_or_nowhere() {
        assert_eq!(html("[a](HTTPS://x.test)"), r#"<p><a href="HTTPS://x.test">a</a></p>"#);
        for link in ["[[retry|a]]", "[a](../decisions/retry.md#why)"] {
            assert_eq!(html(link), r##"<p><a href="#/entry/Retry%3F">a</a></p>"##);
        }
        for target in ["javascript:x", "JaVa&#115;cript:x", "data:,x", "//x.test", "#x", "gone.md"]
        {
            assert_eq!(html(&format!("[a]({target})")), "<p>a</p>", "{target}");
        }
    }

    #[test]
    fn an_image_is_never_loaded() {
        let link = r#"<p><a href="https://x.test/a">Image: b</a></p>"#;
        assert_eq!(html("![b](https://x.test/a)"), link);
        assert_eq!(html("[![b](https://x.test/badge)](https://x.test/a)"), link);
        assert_eq!(html("![b](a.png)"), "<p>Image: b</p>");
    }

    #[test]
    fn a_table_is_aligned_by_class() {
        let table = html("| a |\n|--:|\n| b |");
        assert!(table.contains(r#"<td class="align-right">b"#) && !table.contains("style"));
    }
}
