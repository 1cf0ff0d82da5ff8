//! A marked block in somebody else's text file. Taking it out again gives back the bytes that were there.

use std::ops::Range;

use crate::error::{Error, Result};

const BEGIN: &str = "strata:begin";
const END: &str = "strata:end";

/// What opens and closes a comment line in the host file.
#[derive(Clone, Copy)]
pub struct Comment(&'static str, &'static str);

pub const MARKDOWN: Comment = Comment("<!-- ", " -->");
pub const TOML: Comment = Comment("# ", "");

struct Block<'a> {
    /// From the start of the opening marker to the end of the closing one.
    span: Range<usize>,
    /// The agents that use the block. There are several where `CLAUDE.md` is a link to `AGENTS.md`.
    owners: Vec<&'a str>,
}

impl Comment {
    /// Appends the block, or brings the one that is there up to date.
    pub fn insert(self, text: &str, owner: &str, content: &str) -> Result<String> {
        if let Some(Block { span, mut owners }) = self.find(text)? {
            if !owners.contains(&owner) {
                owners.push(owner);
            }
            return Ok(self.rewrite(text, span, &owners, content));
        }
        let (eol, block) =
            (line_ending(text), self.rewrite(text, 0..text.len(), &[owner], content));
        // The block ends as the file did, which tells `remove` how many line ends were added before it.
        Ok(match text {
            "" => format!("{block}{eol}"),
            _ if text.ends_with('\n') => format!("{text}{eol}{block}{eol}"),
            _ => format!("{text}{eol}{eol}{block}"),
        })
    }

    /// Takes the block out, unless another agent still uses it.
    pub fn remove(self, text: &str, owner: &str, content: &str) -> Result<String> {
        let Some(Block { span, mut owners }) = self.find(text)? else {
            return Ok(text.to_owned());
        };
        owners.retain(|other| *other != owner);
        if !owners.is_empty() {
            return Ok(self.rewrite(text, span, &owners, content));
        }
        let eol = line_ending(text);
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let unpadded =
            before.strip_suffix(eol).filter(|rest| rest.ends_with('\n')).unwrap_or(before);
        Ok(match after.split_once('\n') {
            Some((_, rest)) => format!("{unpadded}{rest}"),
            None => unpadded.strip_suffix(eol).unwrap_or(unpadded).to_owned(),
        })
    }

    /// Whether the text has a block that this agent uses.
    pub fn is_used_by(self, text: &str, owner: &str) -> Result<bool> {
        Ok(self.find(text)?.is_some_and(|block| block.owners.contains(&owner)))
    }

    fn rewrite(self, text: &str, span: Range<usize>, owners: &[&str], content: &str) -> String {
        let Comment(open, close) = self;
        let block =
            format!("{open}{BEGIN} {}{close}\n{content}{open}{END}{close}", owners.join(" "));
        let block = block.lines().collect::<Vec<_>>().join(line_ending(text));
        format!("{}{block}{}", &text[..span.start], &text[span.end..])
    }

    fn find(self, text: &str) -> Result<Option<Block<'_>>> {
        let Comment(open, close) = self;
        let mut opened = None;
        let mut at = 0;
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let marker =
                line.trim_end().strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
            let mut words = marker.unwrap_or_default().split_whitespace();
            match (words.next(), &opened) {
                (Some(BEGIN), None) => opened = Some((index, at, words.collect::<Vec<_>>())),
                (Some(BEGIN), Some(_)) => break,
                (Some(END), Some((_, start, owners))) => {
                    let span = *start..at + line.trim_end().len();
                    return Ok(Some(Block { span, owners: owners.clone() }));
                }
                _ => {}
            }
            at += line.len();
        }
        match opened {
            None => Ok(None),
            Some((index, ..)) => {
                Err(Error::new(format!("`{BEGIN}` on line {} has no `{END}`", index + 1)).help(
                    format!("put `{open}{END}{close}` after Strata's text, or delete the marker"),
                ))
            }
        }
    }
}

pub fn line_ending(text: &str) -> &'static str {
    // A last CR would make a CRLF with whatever is appended.
    if text.contains("\r\n") || text.ends_with('\r') { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removal_gives_back_every_byte() {
        for text in
            ["", "\n", "rules", "rules\n", "rules\n\n\n", "a\r\nb", "a\r\nb\r\n", "a\r\nb\n", "a\r"]
        {
            let edited = MARKDOWN.insert(text, "claude", "one\ntwo\n").unwrap();
            assert!(edited.starts_with(text) && edited.contains("two"));
            assert_eq!(MARKDOWN.insert(&edited, "claude", "one\ntwo\n").unwrap(), edited);
            assert_eq!(MARKDOWN.remove(&edited, "claude", "").unwrap(), text);
        }
    }

    #[test]
    fn text_written_after_the_block_stays() {
        let edited = MARKDOWN.insert("before\n", "codex", "old\n").unwrap() + "after\n";
        let updated = MARKDOWN.insert(&edited, "codex", "new\n").unwrap();
        assert_eq!(updated, edited.replace("old", "new"));
        assert_eq!(MARKDOWN.remove(&updated, "codex", "").unwrap(), "before\nafter\n");
    }

    #[test]
    fn a_lost_end_marker_swallows_nothing() {
        let error =
            MARKDOWN.remove("a\n<!-- strata:begin codex -->\nmine\n", "codex", "").unwrap_err();
        assert!(error.to_string().contains("line 2"));
    }
}
