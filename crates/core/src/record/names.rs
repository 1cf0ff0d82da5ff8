//! What the name and the title of a file show it to be.

use super::labels::usual_settings;
use super::phrases::words;
use super::status::is_list_of_choices;
use crate::model::{Key, Numbering};
use crate::syntax::Document;
use crate::text::blocks::blocks;
use crate::text::is_one_of;

/// Whether a file is a blank form. The `document` must have been read with the usual settings.
pub fn is_template(name: &str, title: &str, document: &Document<'_>) -> bool {
    let mut statuses =
        document.fields_for(Key::Status, usual_settings()).filter_map(|field| field.value.text());
    let has_choices = document.in_text.has_choices
        || statuses.any(|status| is_list_of_choices(status, usual_settings()));
    let opening = &document.text[..document.text.floor_char_boundary(600)];
    let blanks = ["{{", "<%", "YYYY", "yyyy", "{short", "[short", "<title", "fill me in"];
    let lacks_its_number = words(name).any(|word| is_one_of(word, "xxx, xxxx, nnn, nnnn"));
    let is_unfilled =
        has_choices || lacks_its_number || blanks.iter().any(|blank| opening.contains(blank));

    let is_filler = |word: &&str| {
        !word.contains(char::is_alphabetic)
            || is_one_of(
                word,
                "adr, rfc, kep, decision, record, proposal, note, nnn, nnnn, xxx, xxxx, yyyymmdd",
            )
            || Numbering::is_kind_of_record(word)
    };
    let own_words: Vec<&str> = words(name).filter(|word| !is_filler(word)).collect();
    let is_template = |word: &&str| is_one_of(word, "template, templates");
    // With a number of its own, `0012-use-a-template-engine` is a record.
    let number = Numbering::of_name(name).map(|numbering| numbering.number.0);
    let is_called_one = match number {
        _ if !own_words.iter().any(is_template) => false,
        None => own_words.len() == 1 || is_unfilled,
        Some(0) => own_words.last().is_some_and(is_template) || is_unfilled,
        Some(_) => own_words.len() == 1 && is_unfilled,
    };
    // `[short title]` is a blank, and `[API] Use [REST]` is not.
    let title = without_number(title);
    let is_blank = title.starts_with(['{', '<', '['])
        && title.ends_with(['}', '>', ']'])
        && !title.trim_end_matches(']').contains(']');
    is_called_one || (is_blank || has_choices) && number.is_none_or(|number| number == 0)
}

/// A title without the number before it, as in `ADR-7: Use B`, `0007 Use B` or `7. Use B`.
pub fn without_number(title: &str) -> &str {
    let title = title.trim();
    let start = title.strip_prefix('[').unwrap_or(title);
    let rest = match Numbering::opening(start) {
        Some((numbering, length)) => {
            let rest = &start[length..];
            let is_named = words(&numbering.series).any(Numbering::is_kind_of_record)
                || is_one_of(&numbering.series, "dec, decision");
            let is_set_off = start.starts_with('0')
                || rest.trim_start().starts_with(['.', ':', '—', '–', '-'])
                    && rest.trim_start().contains(' ')
                    && !rest.starts_with('-');
            if is_named || numbering.series.is_empty() && is_set_off { rest } else { title }
        }
        None => title.strip_prefix("ADR:").unwrap_or(title),
    };
    let rest = rest.trim_start_matches([']', ' ', '.', ':', '—', '–', '-', '_']);
    if rest.is_empty() { title } else { rest }
}

/// Some Markdown as it is shown.
pub(super) fn plain(markdown: &str) -> String {
    let shown: Vec<String> = blocks(markdown).into_iter().map(|block| block.text).collect();
    shown.join(" ").replace(['*', super::visible::STRUCK], "")
}
