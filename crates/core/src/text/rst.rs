//! Turns reStructuredText into Markdown, so that a document in it is read and shown like any other.
//!
//! It covers what decision records use. Any other directive is kept as it is, in a code block.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};

use super::{pattern, place};

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\.\. +([\w-]+) ?:: *(.*)"));
static LINK_TARGET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^ *\.\. _`?([^:`\n]+)`?: +(\S+)"));
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^:([^:`]+):(?: |$)"));
static LIST_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([-*+]|\d+[.)]|#\.) "));
static GRID_BORDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\+([-=]+\+)+$"));
static SIMPLE_BORDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^=+( +=+)+$"));
/// A literal, or else text in single backticks with its role and the marks of a link.
static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"``[^`]+``|(:(?<role>[\w:-]+):)?`(?<text>[^`<]*)(<(?<address>[^`>]+)>)?`(?<link>__?)?")
});

const ADMONITIONS: &[&str] = &[
    "admonition",
    "attention",
    "caution",
    "danger",
    "deprecated",
    "hint",
    "important",
    "note",
    "seealso",
    "tip",
    "warning",
];

pub fn to_markdown(text: &str) -> String {
    Converted::from(text).markdown
}

/// The Markdown for some reStructuredText, with the way back to it.
pub struct Converted<'a> {
    source: &'a str,
    pub markdown: String,
    /// Where each block starts, in the Markdown and in the source.
    starts: Vec<(usize, usize)>,
}

impl<'a> From<&'a str> for Converted<'a> {
    fn from(source: &'a str) -> Self {
        let mut targets = HashMap::default();
        for target in LINK_TARGET.captures_iter(source) {
            targets.insert(target[1].to_lowercase(), target[2].to_owned());
        }
        let mut writer = Writer { targets, ..Writer::default() };
        writer.blocks(source, false);
        writer.end_prose();
        Self { source, markdown: writer.markdown, starts: writer.starts }
    }
}

impl Converted<'_> {
    /// Where the source has the same text as a span of the Markdown.
    pub fn in_source(&self, span: Range<usize>) -> Option<Range<usize>> {
        let text = self.markdown.get(span.clone())?;
        let next = self.starts.partition_point(|(start, _)| *start <= span.start);
        let (in_markdown, start) = *self.starts.get(next.checked_sub(1)?)?;
        let end = self.starts.get(next).map_or(self.source.len(), |(_, end)| *end);
        let earlier = self.markdown[in_markdown..span.start].matches(text).count();
        // A link that has no label gets its address as one, so the Markdown may have the text more often.
        let in_block = self.source[start..end].matches(text).take(earlier + 1).last();
        let in_target = || {
            let targets = LINK_TARGET.captures_iter(self.source).filter_map(|found| found.get(2));
            targets.into_iter().find_map(|target| target.as_str().matches(text).next())
        };
        Some(place(self.source, in_block.or_else(in_target)?))
    }
}

#[derive(Default)]
struct Writer {
    markdown: String,
    starts: Vec<(usize, usize)>,
    /// Text whose links are not yet converted. A link may be wrapped over lines, so they are gathered first.
    prose: String,
    /// The address of each link that is defined apart from its use.
    targets: HashMap<String, String>,
    /// A heading's level is the order in which its style was first used. The flag is for an overline.
    heading_styles: Vec<(char, bool)>,
    in_list: bool,
}

impl Writer {
    fn blocks(&mut self, text: &str, is_nested: bool) {
        let lines: Vec<_> = text.lines().map(str::trim_end).collect();
        let mut rest = &lines[..];
        while let [line, ..] = rest {
            let follows_a_gap =
                lines[..lines.len() - rest.len()].last().is_none_or(|it| it.is_empty());
            if follows_a_gap && !is_nested {
                self.end_prose();
                self.starts.push((self.markdown.len(), place(text, line).start));
            }
            let used = if let Some(used) = self.heading(rest) {
                used
            } else if line.trim_start().starts_with(".. ") || line.trim_start() == ".." {
                let block = indented_below(rest);
                self.directive(line.trim_start(), &dedented(block), is_nested);
                1 + block.len()
            } else if GRID_BORDER.is_match(line) || SIMPLE_BORDER.is_match(line) {
                let table = rest.iter().take_while(|line| !line.is_empty()).count();
                self.table(drawn_rows(&rest[..table]));
                table
            } else if let Some(lead) = line.strip_suffix("::") {
                let block = indented_below(rest);
                if !lead.trim().is_empty() {
                    self.text(&format!("{}:", lead.trim_end()));
                }
                self.code("", &dedented(block));
                1 + block.len()
            } else {
                self.text(line);
                1
            };
            rest = &rest[used..];
        }
    }

    /// Writes the heading that `lines` start with, if they do, and returns how many lines it takes.
    fn heading(&mut self, lines: &[&str]) -> Option<usize> {
        let (title, style, used) = match lines {
            [over, title, under, ..]
                if over == under && !title.is_empty() && adornment(over).is_some() =>
            {
                (title, (adornment(under)?, true), 3)
            }
            [title, under, ..] if !title.is_empty() && indent(title) == 0 => {
                (title, (adornment(under)?, false), 2)
            }
            _ => return None,
        };
        if !self.heading_styles.contains(&style) {
            self.heading_styles.push(style);
        }
        let level = 1 + self.heading_styles.iter().position(|known| *known == style)?;
        self.prose += &format!("{} {}\n", "#".repeat(level.min(6)), title.trim());
        self.in_list = false;
        Some(used)
    }

    fn directive(&mut self, line: &str, block: &str, is_nested: bool) {
        let Some((_, [name, argument])) = DIRECTIVE.captures(line).map(|found| found.extract())
        else {
            // A footnote is text. Comments and link targets do not show on the page.
            if let Some(footnote) = line.strip_prefix(".. [") {
                self.prose += &format!("\\[{footnote}\n{block}\n");
            } else if let Some(waiver) = line.strip_prefix(".. strata-ignore") {
                let reach = if waiver.starts_with("-file") { "-file" } else { "" };
                self.prose += &format!("<!-- strata-ignore{reach} -->\n\n");
            }
            return;
        };
        match &*name.to_lowercase() {
            "contents" | "sectnum" => {}
            "code" | "code-block" | "sourcecode" => self.code(argument, block),
            "list-table" => self.table(listed_rows(block)),
            // Only one level is unfolded, so that deep nesting cannot exhaust the stack.
            name if ADMONITIONS.contains(&name) && !is_nested => {
                let label = name[..1].to_uppercase() + &name[1..];
                self.prose += &format!("**{label}:** {argument}\n");
                self.blocks(block, true);
            }
            _ => self.code("rst", &format!("{line}\n{block}")),
        }
    }

    fn text(&mut self, line: &str) {
        if !line.is_empty() && indent(line) == 0 {
            self.in_list = LIST_ITEM.is_match(line) || FIELD.is_match(line);
        }
        // Outside a list, Markdown would take an indented line for code.
        let line = if self.in_list { line } else { line.trim_start() };
        match line.strip_prefix("#. ") {
            Some(item) => self.prose += &format!("1. {item}"),
            None => self.prose += &FIELD.replace(line, "- $1: "),
        }
        self.prose.push('\n');
    }

    fn code(&mut self, language: &str, code: &str) {
        self.end_prose();
        let fence = crate::model::prose::fence_for(code, 3);
        let language = language.replace('`', "");
        self.markdown += &format!("{fence}{language}\n{}\n{fence}\n\n", code.trim_matches('\n'));
    }

    fn table(&mut self, rows: Vec<Vec<String>>) {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        for (at, mut row) in rows.into_iter().enumerate() {
            if at == 0 {
                // Markdown drops the cells that the first row has no column for.
                row.resize(columns, String::new());
            }
            let cells: Vec<_> = row.iter().map(|cell| cell.trim().replace('|', r"\|")).collect();
            self.prose += &format!("| {} |\n", cells.join(" | "));
            if at == 0 {
                self.prose += &format!("|{}\n", " --- |".repeat(columns));
            }
        }
        self.prose.push('\n');
    }

    fn end_prose(&mut self) {
        let prose = std::mem::take(&mut self.prose);
        let converted = INLINE.replace_all(&prose, |found: &Captures<'_>| self.inline(found));
        self.markdown += &converted;
    }

    fn inline(&self, found: &Captures<'_>) -> String {
        let Some(text) = found.name("text") else { return found[0].to_owned() };
        let text = text.as_str().split_whitespace().collect::<Vec<_>>().join(" ");
        let role = found.name("role").map(|role| role.as_str());
        let names_page = matches!(role, Some("doc" | "ref"));
        if !names_page && found.name("link").is_none() {
            return found[0].to_owned();
        }
        let address = match (found.name("address"), self.targets.get(&text.to_lowercase())) {
            (Some(address), _) => address.as_str(),
            (None, Some(address)) => address,
            (None, None) if names_page => &text,
            // It points at a section of this page.
            (None, None) => return text,
        };
        let label = if text.is_empty() { address } else { &text };
        format!("[{label}]({})", address.replace('\n', "").replace(' ', "%20"))
    }
}

/// The sign that a line repeats, if it is one that can underline a heading.
fn adornment(line: &str) -> Option<char> {
    let sign = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() >= 3 && line.chars().all(|c| c == sign)).then_some(sign)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The lines after the first that are blank, or indented further than it.
fn indented_below<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let first = lines[0].trim_start();
    let marker = LIST_ITEM.find(first).map_or(0, |marker| marker.len());
    let outer = indent(lines[0]) + marker;
    let length =
        lines[1..].iter().take_while(|line| line.is_empty() || indent(line) > outer).count();
    &lines[1..=length]
}

fn dedented(lines: &[&str]) -> String {
    let with_text = lines.iter().filter(|line| !line.is_empty());
    let margin = with_text.map(|line| indent(line)).min().unwrap_or(0);
    lines.iter().flat_map(|line| [line.get(margin..).unwrap_or_default(), "\n"]).collect()
}

/// The rows of a table that is drawn with borders. Each line is a row.
fn drawn_rows(lines: &[&str]) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for line in
        lines.iter().filter(|line| !GRID_BORDER.is_match(line) && !SIMPLE_BORDER.is_match(line))
    {
        rows.push(match line.strip_prefix('|') {
            Some(cells) => cells.split_terminator('|').map(str::to_owned).collect(),
            None => line.split("  ").filter(|cell| !cell.is_empty()).map(str::to_owned).collect(),
        });
    }
    rows
}

/// The rows of a `list-table`, in which `* -` starts a row and `-` a further cell.
fn listed_rows(block: &str) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for line in block.lines() {
        if let Some(cell) = line.strip_prefix("* -").or(line.strip_prefix("- -")) {
            rows.push(vec![cell.to_owned()]);
        } else if let Some(row) = rows.last_mut() {
            match (line.strip_prefix("  -"), row.last_mut()) {
                (None, Some(cell)) => *cell += &format!(" {}", line.trim()),
                (cell, _) => row.push(cell.unwrap_or(line).to_owned()),
            }
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_construct_becomes_its_markdown() {
        for (rst, markdown) in [
            (".. _top:\n\n===\n Top\n===\nA\n===\nB\n---\nC\n===", "# Top\n## A\n### B\n## C"),
            (":Status: Accepted\n\n#. One\n   more", "- Status: Accepted\n\n1. One\n   more"),
            (
                "See `the\nguide <a.html>`_, ``x`` and `B`_.\n\n.. _b: b.html",
                "See [the guide](a.html), ``x`` and [B](b.html).",
            ),
            (":doc:`0002-b` and :ref:`it <ADR-3>`", "[0002-b](0002-b) and [it](ADR-3)"),
            ("Run::\n\n    `a`_\n\nDone", "Run:\n```\n`a`_\n```\n\nDone"),
            (".. code-block:: sh\n\n   ls\n     -l", "```sh\nls\n  -l\n```"),
            (".. warning:: It is\n   slow.", "**Warning:** It is\nslow."),
            (".. image:: a.png", "```rst\n.. image:: a.png\n```"),
            (
                "+---+---+\n| a | b |\n+===+===+\n| c | d |\n+---+---+",
                "| a | b |\n| --- | --- |\n| c | d |",
            ),
            ("===  ===\na b  c\n===  ===", "| a b | c |\n| --- | --- |"),
            (
                ".. list-table::\n   :widths: 1 2\n\n   * - a\n     - b\n       c",
                "| a | b c |\n| --- | --- |",
            ),
        ] {
            assert_eq!(to_markdown(rst).trim(), markdown, "{rst}");
        }
    }
}
