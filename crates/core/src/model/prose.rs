//! Putting users' text into a sentence or a line without letting it become anything else.

/// Makes text one line with no control characters, so that it cannot fake another line of output or
/// drive a terminal.
pub fn one_line(text: &str) -> String {
    let words = text.split(char::is_whitespace).filter(|word| !word.is_empty());
    printable(&words.collect::<Vec<_>>().join(" "))
}

/// Keeps lines and tabs, and replaces what a terminal would obey.
pub fn printable(text: &str) -> String {
    let shown =
        |c| if is_obeyed_by_terminals(c) && !matches!(c, '\n' | '\t') { '\u{fffd}' } else { c };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// Control characters, and those that change the direction of the text after them.
pub fn is_obeyed_by_terminals(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text one line of at most `chars` characters.
pub fn excerpt(text: &str, chars: usize) -> String {
    let start = &text[..text.floor_char_boundary(chars.saturating_mul(16))];
    let line = one_line(start);
    if start.len() == text.len() && line.chars().count() <= chars {
        return line;
    }
    let kept: String = line.chars().take(chars.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end())
}

/// Makes text one short line, escaped so that Markdown finds no link, image or HTML in it. A whole code
/// span stays as it was typed: Markdown finds nothing inside one, and a command must be fit to copy.
pub fn markdown_text(text: &str, chars: usize) -> String {
    let line = excerpt(text, chars);
    let (mut out, mut rest) = (String::new(), line.as_str());
    while let Some(c) = rest.chars().next() {
        let ticks = backticks_at(rest);
        let mut taken = ticks.max(c.len_utf8());
        if let Some(length) = code_span_at(rest) {
            taken = length;
            out += &rest[..length];
        } else if "\\`*[]<".contains(c) {
            out += &format!("\\{c}").repeat(taken);
        } else {
            out.push(c);
        }
        rest = &rest[taken..];
    }
    out
}

fn backticks_at(text: &str) -> usize {
    text.len() - text.trim_start_matches('`').len()
}

/// The length of the code span that opens the text. It ends with as many backticks as it starts with.
fn code_span_at(text: &str) -> Option<usize> {
    let opening = Some(backticks_at(text)).filter(|ticks| *ticks > 0)?;
    let mut end = opening;
    loop {
        end += text[end..].find('`')?;
        let ticks = backticks_at(&text[end..]);
        end += ticks;
        if ticks == opening {
            return Some(end);
        }
    }
}

/// At least so many backticks, and more than any run of them in the code, which thus cannot close them.
pub fn fence_for(code: &str, at_least: usize) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest_run + 1))
}

/// An id or a path as a Markdown code span.
pub fn markdown_code(text: &str) -> String {
    format!("`{}`", excerpt(text, 200).replace('`', "'"))
}

/// One word of a POSIX shell command.
pub fn shell_word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.:/@+,".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", printable(text).replace('\'', r"'\''")) }
}

/// "1 entry", "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// "a, b, c and 7 more".
pub fn some_of<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> =
        items.by_ref().take(most).map(|item| excerpt(&item.to_string(), 200)).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The candidate that `typed` is most likely a slip of.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let slips = (typed.len() / 4).clamp(1, 3);
    let typed = (typed.len() <= 200).then(|| typed.to_lowercase())?;
    let similar = candidates.into_iter().filter(|word| word.len().abs_diff(typed.len()) <= slips);
    let distances = similar.map(|word| (strsim::osa_distance(&typed, &word.to_lowercase()), word));
    distances.min().filter(|(distance, _)| *distance <= slips).map(|(_, word)| word)
}

/// Chinese and Japanese characters and punctuation, which are written with no space between words.
pub fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{3001}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff01}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_on_its_line_and_off_the_terminal() {
        assert_eq!(one_line("a\n## b\u{2028}c\x1b[2J"), "a ## b c\u{fffd}[2J");
        assert_eq!(excerpt("héllo wörld", 7), "héllo…");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
    }

    #[test]
    fn a_whole_code_span_is_left_as_typed_and_all_else_is_escaped() {
        for (typed, expected) in [
            ("Run `pip install '.[dev]'` [now]", r"Run `pip install '.[dev]'` \[now\]"),
            (r"``a`*`` \`<b>`", r"``a`*`` \\`<b>`"),
            ("``[a](b)` é", r"\`\`\[a\](b)\` é"),
        ] {
            assert_eq!(markdown_text(typed, 80), expected);
        }
        assert_eq!(markdown_text("`[a](b) and more`", 9), r"\`\[a\](b)…");
    }

    #[test]
    fn only_a_near_word_is_suggested() {
        assert_eq!(nearest("gatway-a", ["gateway-b", "gateway-a"]), Some("gateway-a"));
        assert_eq!(nearest("owner", ["source", "title"]), None);
    }
}
