//! Module docs and notes, an Obsidian vault among them: one episode for each page.

use strata_core::error::Result;
use strata_core::model::{Date, Key};
use strata_core::syntax::{Document, first_heading};

use super::folder::{Folder, Formats};
use super::markdown_file::MarkdownFile;
use super::{Found, Item, Noise, Remark, Sink};

pub fn read(folder: &Folder, sink: Sink<'_>) -> Result<()> {
    folder.each_page(Formats::Markdown, sink, |page, sink| {
        let is_template = page.name.rsplit('/').skip(1).any(|folder| {
            folder.trim_start_matches('_').eq_ignore_ascii_case("templates")
                && page.text.contains("{{")
        });
        if is_template { sink(Found::Dropped(Noise::Template)) } else { note(&page, sink) }
    })
}

fn note(page: &MarkdownFile, sink: Sink<'_>) -> Result<()> {
    let document = Document::parse(&page.text);
    let values = |name: &'static str| {
        let fields = document.fields.iter().filter(move |field| Key::same_name(&field.key, name));
        fields.flat_map(|field| field.value.items()).filter_map(|value| value.text())
    };
    let date = values("date").chain(values("created")).next().map(Date::parse);
    if let Some(Err(error)) = &date {
        sink(Found::Notice(Remark::new(&page.source, format!("{error}; write it as YYYY-MM-DD"))))?;
    }
    let body = page.body(&document);
    let title = values("title").next().map(str::to_owned).or_else(|| opening_heading(body));
    let tags = values("tags")
        .flat_map(|tags| tags.split(','))
        .map(|tag| tag.trim().trim_start_matches('#'));
    sink(Found::from(Item {
        title: title.unwrap_or_else(|| page.stem().to_owned()),
        body: body.to_owned(),
        author: values("author").next().map(str::to_owned),
        date: date.and_then(Result::ok).or_else(|| page.day_in_name()),
        first_seen: page.added,
        tags: tags.map(str::to_owned).collect(),
        ..Item::episode(page.source.clone(), page.name.clone(), page.source.clone())
    }))
}

/// In a vault the file's name is the title, and the first heading only that of a section.
fn opening_heading(body: &str) -> Option<String> {
    let mut lines = body.lines().filter(|line| !line.trim().is_empty()).take(5);
    let opens_with_title = lines.any(|line| line.starts_with("# ") || line.starts_with("==="));
    if opens_with_title { first_heading(body) } else { None }
}
