//! Walks a Markdown text, and keeps the names that stand in passages about the present.

use std::ops::Range;

use foldhash::HashMap;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Mention, Piece, in_code, links, shell, wording};
use crate::detectors::DETECTORS;

/// In a comment, this waives its own line or, on a line by itself, the block below.
pub const WAIVER: &str = "strata-ignore";
const FILE_WAIVER: &str = "strata-ignore-file";
/// What stands for a name in the prose, so that `removed.py` is not read as the word "removed".
const BLANK: &str = "…";
const SHELL_LANGUAGES: &[&str] =
    &["", "bash", "console", "fish", "powershell", "sh", "shell", "text", "txt", "zsh"];
/// Besides the shell's, these are what people call a drawing of folders.
const DRAWING_LANGUAGES: &[&str] = &["ascii", "none", "plain", "plaintext", "tree"];

/// What `source` presents as existing today, in the order of the text.
///
/// It leaves out what a sentence, a list's lead-in or a heading gives as removed, planned or made at
/// run time, and what a `strata-ignore` comment waives.
pub fn asserted(source: &str) -> Vec<Mention> {
    let parser = parser_of(source);
    let mut reader = Reader { source, ..Reader::default() };
    for (label, definition) in parser.reference_definitions().iter() {
        reader.definitions.insert(label.to_lowercase(), definition.span.clone());
    }
    for (event, span) in parser.into_offset_iter() {
        reader.take(event, span);
        if reader.is_file_waived {
            return Vec::new();
        }
    }
    in_order(reader.found)
}

/// Where the links of the forms `[text]` and `[text][]` stand, in order.
pub fn links_found_by_their_text(source: &str) -> Vec<Range<usize>> {
    let place = |(event, span)| {
        let Event::Start(Tag::Link { link_type, .. }) = event else { return None };
        matches!(link_type, LinkType::Shortcut | LinkType::Collapsed).then_some(span)
    };
    // Most documents define no link, and need not be parsed again.
    if !source.contains("]:") {
        return Vec::new();
    }
    parser_of(source).into_offset_iter().filter_map(place).collect()
}

fn parser_of(source: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    Parser::new_ext(source, options)
}

/// Each mention once, though many reference links may share it, and in the order of the text.
pub(super) fn in_order(mut mentions: Vec<Mention>) -> Vec<Mention> {
    mentions.sort_by_key(|mention| (mention.span.start, mention.detector));
    mentions.dedup_by(|a, b| (a.detector, &a.span, &a.name) == (b.detector, &b.span, &b.name));
    mentions
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    /// Where the target of each reference link is written, as in `[label]: target`.
    definitions: HashMap<String, Range<usize>>,
    found: Vec<Mention>,
    /// The words of the paragraph, list item, heading or table row that is being read.
    prose: String,
    /// The names in that passage, each with its place in `prose`.
    pending: Vec<(Mention, usize)>,
    /// Where the event that is being read starts.
    position: usize,
    /// Names before this byte are passed over.
    silent_until: usize,
    /// The level of the heading that opened a section about the past, while that section lasts.
    past_section: Option<usize>,
    /// Set by a waiver, or by a lead-in such as "These were removed:".
    silences_next_block: bool,
    /// Where the table or list item that was opened last ends.
    container_end: usize,
    /// The language of the block of code that is being read.
    language: Option<String>,
    /// Where the last line that was handed over whole ends.
    line_end: usize,
    /// Whether an earlier line of this block has changed the folder.
    has_left_folder: bool,
    /// Whether one has checked out another branch, which may have what this one lacks.
    has_left_trunk: bool,
    /// Whether an earlier line of this block had a prompt, so that lines with none are output.
    has_prompted: bool,
    /// The lines of this block that draw a tree, and so are no commands.
    drawn: Range<usize>,
    is_file_waived: bool,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        self.position = span.start;
        match event {
            Event::Start(tag) => self.open(tag, span),
            Event::End(tag) => self.close(tag),
            Event::Text(_) if self.language.is_some() => self.code_block(span),
            Event::Text(_) => self.text(span),
            Event::Code(_) => self.code_span(span),
            Event::Html(html) | Event::InlineHtml(html) if html.starts_with("<example") => {
                self.example(span.start)
            }
            Event::Html(html) | Event::InlineHtml(html) if !html.starts_with("<!--") => {
                self.note(links::in_html((&self.source[span.clone()], span.start)))
            }
            Event::SoftBreak | Event::HardBreak => self.prose.push(' '),
            // A ticked task tells of work that was done, and not of how things are.
            Event::TaskListMarker(true) => self.silence(self.container_end),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag<'_>, span: Range<usize>) {
        match tag {
            Tag::Emphasis | Tag::Strong => {}
            Tag::TableCell => self.prose.push_str(" | "),
            Tag::Strikethrough => self.silence(span.end),
            Tag::MetadataBlock(_) => {
                self.note(Piece::Frontmatter((&self.source[span.clone()], span.start)).mentions());
                self.end_passage();
                self.silence(span.end)
            }
            Tag::Link { link_type, dest_url, id, .. } => self.link(link_type, &dest_url, &id, span),
            Tag::Image { link_type, dest_url, id, .. } => {
                self.link(link_type, &dest_url, &id, span.clone());
                // Its text says what the picture shows, which no change to the code alters.
                self.silence(span.end)
            }
            block => self.open_block(block, span),
        }
    }

    fn open_block(&mut self, block: Tag<'_>, span: Range<usize>) {
        self.end_passage();
        if std::mem::take(&mut self.silences_next_block) {
            self.silence(span.end);
        }
        match block {
            Tag::Item | Tag::Table(_) => self.container_end = span.end,
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                let language = info.split([' ', ',']).next().unwrap_or_default().to_lowercase();
                if SHELL_LANGUAGES.iter().chain(DRAWING_LANGUAGES).any(|it| *it == language) {
                    self.drawing(span);
                }
                self.language = Some(language);
            }
            Tag::HtmlBlock | Tag::Paragraph => {
                let comment = comment_in(&self.source[span.clone()]);
                if self.source[span.clone()].trim_start().starts_with("<!--") {
                    self.silence(span.end);
                }
                self.is_file_waived = comment.starts_with(FILE_WAIVER);
                self.silences_next_block =
                    comment.starts_with(WAIVER) || wording::labels_output(&self.source[span]);
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(level) => {
                let level = level as usize;
                self.past_section.take_if(|opened_at| level <= *opened_at);
                if self.past_section.is_none() && wording::is_heading_of_the_past(&self.prose) {
                    self.past_section = Some(level);
                }
                self.end_passage();
            }
            TagEnd::TableHead => {
                if wording::compares_old_with_new(&self.prose) {
                    self.silence(self.container_end);
                }
                self.end_passage();
            }
            TagEnd::CodeBlock => {
                (self.language, self.has_prompted) = (None, false);
                (self.has_left_folder, self.has_left_trunk) = (false, false);
                self.end_passage();
            }
            TagEnd::Item => {
                self.end_passage();
                self.silences_next_block = false;
            }
            TagEnd::Paragraph | TagEnd::TableRow | TagEnd::HtmlBlock => self.end_passage(),
            _ => {}
        }
    }

    fn silence(&mut self, until: usize) {
        self.silent_until = self.silent_until.max(until);
    }

    /// A prompt puts the examples that it makes up between `<example>` and `</example>`.
    fn example(&mut self, start: usize) {
        const MAX_LENGTH: usize = 10_000;
        let rest = &self.source[start..self.source.floor_char_boundary(start + MAX_LENGTH)];
        self.silence(start + rest.find("</example").unwrap_or(0));
    }

    fn note(&mut self, mentions: impl IntoIterator<Item = Mention>) {
        if self.position >= self.silent_until {
            let before = self.source[..self.position].trim_end_matches([' ', '#', '*', '>']);
            let is_listed = self.position < self.container_end || before.ends_with('\n');
            let placed = |mention| (Mention { is_listed, ..mention }, self.prose.len());
            self.pending.extend(mentions.into_iter().map(placed));
        }
    }

    fn text(&mut self, span: Range<usize>) {
        if span.end <= self.silent_until {
            return;
        }
        self.rest_of_line(span.start);
        let source = self.source;
        let text = (&source[span.clone()], span.start);
        let mentions = in_order([Piece::Prose(text).mentions(), links::in_text(text)].concat());
        let mut copied = span.start;
        for in_one_place in mentions.chunk_by(|one, other| one.span == other.span) {
            let Range { start, end } = in_one_place[0].span;
            if start >= copied {
                self.prose.push_str(&source[copied..start]);
                copied = end;
                self.note(in_one_place.iter().cloned());
                self.prose.push_str(BLANK);
            }
        }
        self.prose.push_str(&source[copied..span.end]);
    }

    /// Hands over each line once, from its first word on.
    fn rest_of_line(&mut self, start: usize) {
        if start >= self.line_end {
            let line = self.source[start..].lines().next().unwrap_or_default();
            self.line_end = start + line.len();
            self.note(Piece::Line((&with_plain_spaces(line), start)).mentions());
        }
    }

    fn code_span(&mut self, span: Range<usize>) {
        self.rest_of_line(span.start);
        let opened = self.source[span.clone()].trim_start_matches(['`', ' ']);
        self.note(in_code(opened.trim_end_matches(['`', ' ']), span.end - opened.len()));
        self.note(links::in_text((opened, span.end - opened.len())));
        self.prose.push_str(BLANK);
    }

    fn link(&mut self, link_type: LinkType, destination: &str, label: &str, span: Range<usize>) {
        let written_in = match link_type {
            LinkType::WikiLink { .. } => {
                let target = destination.split(['#', '?']).next().unwrap_or_default();
                let whole = (&self.source[span.clone()], span.start);
                return self.note(Piece::WikiLink(target, whole).mentions());
            }
            _ => self.definitions.get(&label.to_lowercase()).unwrap_or(&span).clone(),
        };
        if let Some(offset) = self.source[written_in.clone()].rfind(destination) {
            self.note(Piece::Link((destination, written_in.start + offset)).mentions());
        }
        // The text of a link to a web page names what is there, which may be another project.
        if destination.contains("://") {
            self.silence(span.end);
        }
    }

    fn drawing(&mut self, span: Range<usize>) {
        let entries = Piece::Drawing((&self.source[span.clone()], span.start)).mentions();
        if let (Some(first), Some(last)) = (entries.first(), entries.last()) {
            self.drawn = first.span.start..last.span.end;
        } else if self.source[span.clone()].contains("├── ") {
            // It is a tree of some folder outside the repository.
            self.drawn = span;
        }
        self.note(entries);
    }

    fn code_block(&mut self, span: Range<usize>) {
        let language = self.language.clone().unwrap_or_default();
        let mentions = Piece::Block(&language, (&self.source[span.clone()], span.start)).mentions();
        if SHELL_LANGUAGES.contains(&language.as_str()) {
            self.shell_block(span, mentions);
        } else {
            self.note(mentions);
        }
    }

    /// `in_block` is what the detectors found in the block as a whole, in order.
    fn shell_block(&mut self, span: Range<usize>, in_block: Vec<Mention>) {
        let (source, mut in_block) = (self.source, in_block.into_iter().peekable());
        let mut at = span.start;
        for line in source[span].split_inclusive('\n') {
            let comment = line.split_once('#').map(|(_, comment)| comment);
            let is_drawn = at < self.drawn.end && self.drawn.start < at + line.len();
            let has_prompt = ["$ ", ">>> "].iter().any(|it| line.trim_start().starts_with(it));
            let follows_a_prompt = self.has_prompted && !source[..at].trim_end().ends_with('\\');
            let is_output = !has_prompt && (follows_a_prompt || shell::is_printed(line));
            self.has_prompted |= has_prompt;
            self.has_left_trunk |= shell::leaves_the_trunk(line);
            let next_in_line = || in_block.next_if(|it| it.span.start < at + line.len());
            let in_line = Vec::from_iter(std::iter::from_fn(next_in_line));
            let is_past = comment.is_some_and(wording::is_past_or_planned);
            if !is_drawn && !is_output && !is_past && !self.has_left_trunk {
                self.note(in_line);
                self.note(links::in_text((line, at)));
                self.note(shell::read_line(line, at, self.has_left_folder));
            }
            self.has_left_folder |= shell::changes_folder(line);
            at += line.len();
        }
    }

    /// Keeps the pending names whose own sentences speak of the present.
    fn end_passage(&mut self) {
        let prose = with_plain_spaces(&std::mem::take(&mut self.prose));
        for (mention, at) in std::mem::take(&mut self.pending) {
            if self.past_section.is_some() || self.is_line_waived(&mention) {
                continue;
            }
            let sentence = wording::sentence_around(&prose, at);
            let (before, after) = (&prose[sentence.start..at], &prose[at..sentence.end]);
            let is_imagined = DETECTORS[mention.detector].is_imagined(&mention, before, after);
            if !is_imagined && !wording::is_past_or_planned(&prose[sentence]) {
                let span = mention.span.clone();
                self.found.push(mention.placed(self.source, span));
            }
        }
        let lead_in = prose.trim_end();
        if lead_in.ends_with(':') {
            let last_sentence = &lead_in[wording::sentence_around(lead_in, lead_in.len() - 1)];
            self.silences_next_block |= wording::is_past_or_planned(last_sentence)
                || wording::is_heading_of_the_past(last_sentence)
                || wording::introduces_output(last_sentence);
        }
    }

    fn is_line_waived(&self, mention: &Mention) -> bool {
        const MAX_LINE: usize = 2_000;
        let end = self.source.floor_char_boundary(mention.span.end + MAX_LINE);
        self.source[mention.span.end..end].lines().next().is_some_and(|rest| rest.contains(WAIVER))
    }
}

/// Two spaces are as long as one that does not break, so each word keeps its place.
fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', "  ")
}

/// The words of the comment that a block opens with. MDX writes one as `{/* … */}`.
pub fn comment_in(block: &str) -> &str {
    let block = block.trim_start();
    block.strip_prefix("<!--").or(block.strip_prefix("{/*")).unwrap_or_default().trim_start()
}

/// Whether a document has the comment that waives all of it, other than as an example.
pub fn is_waived(markdown: &str) -> bool {
    let mut fences = strata_core::text::blocks::CodeFences::default();
    let waives = |line| !fences.is_code(line) && comment_in(line).starts_with(FILE_WAIVER);
    markdown.contains(FILE_WAIVER) && markdown.lines().any(waives)
}
