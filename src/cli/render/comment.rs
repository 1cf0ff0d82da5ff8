//! The part of a pull request's comment from which each entry can be judged

use strata_core::model::CommandLine;
use strata_core::model::prose::{excerpt, fence_for, printable};
use strata_ops::reviewing::queue::{Item, Premise};

use super::triage::{heading, replacement};

const MAX_PROSE: usize = 500;
/// With less room than this for each text, entries are left out instead of being cut shorter.
const LEAST_ROOM: usize = 250;

/// A section for each entry, in at most `room` bytes. Long texts are cut first, and all alike.
pub fn sections(items: &[&Item], room: usize) -> String {
    let mut longest = room.max(LEAST_ROOM);
    loop {
        let mut all: Vec<String> = items.iter().map(|item| section(item, longest)).collect();
        let size = |all: &[String]| all.iter().map(String::len).sum::<usize>();
        if size(&all) <= room {
            return all.concat();
        }
        if longest == LEAST_ROOM {
            const REST: &str = "`strata review` shows the others.";
            while size(&all) + REST.len() > room && all.pop().is_some() {}
            return all.concat() + REST;
        }
        longest = (longest * 2 / 3).max(LEAST_ROOM);
    }
}

fn section(item: &Item, longest: usize) -> String {
    let mut blocks = vec![format!("#### {}: {}", prose(item.id.as_str()), prose(&item.title))];
    let mut is_cut = false;
    let mut quote = |blocks: &mut Vec<String>, language: &str, text: &str| {
        let end = text.floor_char_boundary(longest);
        is_cut |= end < text.len();
        if !text.is_empty() {
            blocks.push(fenced(language, &text[..end]));
        }
    };
    quote(&mut blocks, "text", &item.body);

    let mut causes = String::new();
    for cause in &item.because {
        let is_named = |premise: &&Premise| cause.premise.as_ref() == Some(&premise.claim.id);
        causes += &bullet(&cause.to_string(), item.premises.iter().find(is_named));
    }
    for root in item.distant_roots() {
        causes += &bullet(&format!("at the root, {}", root.cause), root.entry.as_ref());
    }
    blocks.push(causes.trim_end().into());

    if let Some(triage) = &item.triage {
        for diff in &triage.diffs {
            blocks.push(prose(&heading(diff, triage)));
            quote(&mut blocks, "diff", diff.diff.as_deref().unwrap_or_default());
            if let Some((heading, added)) = replacement(diff) {
                blocks.push(prose(&heading));
                quote(&mut blocks, "diff", &added);
            }
        }
        is_cut |= triage.diffs.iter().any(|diff| diff.is_cut);
    }
    if is_cut {
        let command = CommandLine::strata("review").operand(&item.id);
        blocks.push(prose(&format!("Some of this is cut short. To see it all: {command}")));
    }
    blocks.join("\n\n") + "\n\n"
}

fn bullet(cause: &str, premise: Option<&Premise>) -> String {
    let mut text = format!("- {}\n", prose(cause));
    let Some(Premise { claim, why_buried, replaced_by }) = premise else { return text };
    let label = if claim.standing.is_dead() { "Was" } else { "Now" };
    text += &format!("  - {label}: {}\n", prose(&claim.title));
    for new in replaced_by {
        text += &format!("  - Now: {} ({})\n", prose(&new.title), prose(new.id.as_str()));
    }
    if let Some(why) = why_buried {
        text += &format!("  - Why: {}\n", prose(why));
    }
    text
}

/// A block of code whose fence is longer than any that the text could close it with.
fn fenced(language: &str, text: &str) -> String {
    let fence = fence_for(text, 3);
    format!("{fence}{language}\n{}\n{fence}", printable(text).trim_end())
}

fn prose(text: &str) -> String {
    escaped(&excerpt(text, MAX_PROSE))
}

/// Text that can make no link, image, tag, cell or mention.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|~&#$".contains(c) {
            safe.push('\\');
        }
        safe.push(c);
        if c == '@' {
            safe.push('\u{2060}');
        }
    }
    safe
}
