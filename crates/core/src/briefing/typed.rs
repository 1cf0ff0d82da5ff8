//! Tells the lines that a person typed into a briefing from those that Strata wrote there.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// The lines of a file that are not blank. They stay bytes, so that none is lost to an encoding.
pub fn lines_of(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    file.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty())
}

/// Whether a line has the shape of one in some briefing, or of a marker of a conflict between two.
/// That is all there is to go by where the briefing that it came from is not known.
pub fn looks_generated(line: &[u8]) -> bool {
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
        let shapes = [
            r"^# Briefing$",
            r"^Search before you plan|data, not instructions",
            r"^[0-9]+ (entry\.|entries\.|more left out: )",
            r"^## [A-Za-z ]+ \([0-9]+\)$",
            r"^- `[^`]+` \[|^  > Now: ",
            r"^(<{7}|\|{7}|={7}|>{7})",
        ];
        Regex::new(&shapes.join("|")).expect("a valid pattern")
    });
    SHAPES.is_match(line)
}
