//! Where the frontmatter starts and ends, apart from what it says.

use std::ops::Range;

pub struct Split {
    /// The opening `---`, if there is one.
    pub opening: Option<Range<usize>>,
    /// Whole lines. With no closing fence, those up to the first blank one.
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
    let first = lines(text, 0).find(|(_, line)| !line.trim().is_empty());
    let Some((start, opening)) = first.filter(|(_, line)| line.trim() == "---") else {
        return Split { opening: None, front: 0..0, is_closed: false, body: 0 };
    };
    let front = start + opening.len();
    let rest = lines(text, front);
    // A fence indented further is part of a block of text, unless there is no other.
    let closing = rest
        .clone()
        .find(|(_, line)| {
            matches!(line.strip_prefix(' ').unwrap_or(line).trim_end(), "---" | "...")
        })
        .or_else(|| rest.clone().find(|(_, line)| line.trim() == "---"));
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
    Split { opening, front: front..end, is_closed: closing.is_some(), body }
}
