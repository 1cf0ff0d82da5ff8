//! Where the frontmatter starts and ends, apart from what it says.

use std::ops::Range;

use super::properties;
use crate::model::{Form, Key};

#[derive(Default)]
pub struct Split {
    pub form: Form,
    /// The opening fence or the first property, if there is one.
    pub opening: Option<Range<usize>>,
    /// The lines of the frontmatter. If there is no closing fence, they end at the first blank
    /// line.
    pub front: Range<usize>,
    pub is_closed: bool,
    pub body: usize,
}

/// Each line with its ending, and the offset at which it starts.
pub fn lines(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
    text[from..].split_inclusive('\n').scan(from, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line))
    })
}

pub fn split(text: &str) -> Split {
    let Some((start, line)) = first_line(text) else { return Split::default() };
    match line.trim() {
        "---" => {
            let split = fenced(text, start, line, Form::Yaml);
            if is_horizontal_rule(text, &split) { Split::default() } else { split }
        }
        "+++" => fenced(text, start, line, Form::Toml),
        _ if properties::key_in(line).is_some() => page_properties(text, start, line),
        _ => Split::default(),
    }
}

/// `split`, where YAML is the only form and every opening `---` starts it.
pub fn split_as_yaml(text: &str) -> Split {
    let fence = first_line(text).filter(|(_, line)| line.trim() == "---");
    fence.map_or_else(Split::default, |(start, line)| fenced(text, start, line, Form::Yaml))
}

fn first_line(text: &str) -> Option<(usize, &str)> {
    lines(text, 0).find(|(_, line)| !line.trim().is_empty())
}

/// Whether what follows an opening `---` is prose. Any sign of a key makes it frontmatter, since a
/// slip in that should be reported.
fn is_horizontal_rule(text: &str, split: &Split) -> bool {
    let front = &text[split.front.clone()];
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let Some(first) = front.lines().find(is_content) else {
        let is_spaced_heading = front.starts_with(['\r', '\n']) && front.contains('#');
        return is_spaced_heading || !split.is_closed && !front.contains(':');
    };
    let has_short_key = first.split_once(':').is_some_and(|(key, _)| key.split(' ').count() <= 3);
    if has_short_key || first.trim_start().starts_with(['{', '?', '%']) {
        return false;
    }
    !front.lines().any(starts_with_key)
}

/// Whether a line opens as one of Strata's keys does in frontmatter.
fn starts_with_key(line: &str) -> bool {
    let name = line.split([':', '=']).next().unwrap_or(line);
    name.len() < line.len()
        && !name.contains(char::is_uppercase)
        && !name.starts_with('-')
        && Key::named(name).is_some()
}

/// Whether a file with no frontmatter has what was meant as some, with a fence mistyped or misplaced.
pub fn has_stray_frontmatter(text: &str) -> bool {
    let opening: Vec<_> =
        text.lines().take(30).take_while(|line| !line.starts_with("```")).collect();
    let is_fence = |line: &str| {
        let line = line.trim();
        !line.is_empty() && line.chars().all(|c| matches!(c, '-' | '+' | '—' | '–'))
    };
    let mut blocks = opening.split(|line| line.trim().is_empty());
    blocks.any(|block| {
        block.iter().any(|line| is_fence(line)) && block.iter().any(|line| starts_with_key(line))
    })
}

/// One blank line below the properties belongs to them, as a closing fence would.
fn page_properties(text: &str, start: usize, first: &str) -> Split {
    let is_property = |line: &str| !line.starts_with("- ") && properties::key_in(line).is_some();
    let (end, body) = match lines(text, start + first.len()).find(|(_, line)| !is_property(line)) {
        Some((end, line)) if line.trim().is_empty() => (end, end + line.len()),
        Some((end, _)) => (end, end),
        None => (text.len(), text.len()),
    };
    let opening = Some(start..start + first.trim_end().len());
    Split { form: Form::Properties, opening, front: start..end, is_closed: true, body }
}

fn fenced(text: &str, start: usize, opening: &str, form: Form) -> Split {
    let fence = opening.trim();
    let front = start + opening.len();
    let rest = lines(text, front);
    // A fence indented further is part of a block of text, unless there is no other.
    let closing = rest
        .clone()
        .find(|(_, line)| {
            let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
            line == fence || line == "..." && form == Form::Yaml
        })
        .or_else(|| rest.clone().find(|(_, line)| line.trim() == fence));
    let (end, body) = match closing {
        Some((end, line)) => (end, end + line.len()),
        None => {
            let mut keys = rest.skip_while(|(_, line)| line.trim().is_empty());
            let end =
                keys.find(|(_, line)| line.trim().is_empty()).map_or(text.len(), |(at, _)| at);
            (end, end)
        }
    };
    let opening = Some(start..start + opening.trim_end().len());
    Split { form, opening, front: front..end, is_closed: closing.is_some(), body }
}

/// A file of YAML as a note that has nothing but those keys.
pub fn as_frontmatter(yaml: &str) -> String {
    format!("---\n{}\n---\n", yaml.trim_start().trim_start_matches("---"))
}
