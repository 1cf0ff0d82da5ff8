//! Every lint rule: its name, its default level and what it is for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    #[serde(rename(serialize = "warning", deserialize = "warn"), alias = "warning")]
    Warn,
    Off,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warn => "warning",
            Self::Off => "off",
        }
    }
}

macro_rules! rules {
    ($($variant:ident $name:literal $level:ident $doc:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Rule { $(#[serde(rename = $name)] $variant,)* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn default_level(self) -> Level {
                match self { $(Self::$variant => Level::$level,)* }
            }

            /// What the rule finds, and why that matters.
            pub fn doc(self) -> &'static str {
                match self { $(Self::$variant => $doc,)* }
            }
        }
    };
}

rules! {
    Unreadable "unreadable" Error
        "A file that cannot be opened, is not text, or is past a size limit. What it claims is unknown.",
    Unreachable "unreachable" Warn
        "A symbolic link that leaves the project or leads nowhere, a damaged file of a judgment, or a store folder that does not exist. Nothing is read from it.",
    InvalidFrontmatter "invalid-frontmatter" Error
        "Frontmatter that is missing, never closed, or not YAML. The keys that can be read still count, but no command will edit the file.",
    ConflictMarker "conflict-marker" Error
        "A merge conflict left in the file. Two versions of a claim would be served as one.",
    DuplicateKey "duplicate-key" Error
        "One key given twice, in any spelling. Lists are joined, and of two statuses the buried one counts.",
    MissingKey "missing-key" Error
        "No `type`, `status`, `source`, `valid_from` or `recorded`. A claim without them cannot be weighed.",
    InvalidValue "invalid-value" Error
        "A value of the wrong shape, such as a list for a title or a pin that cannot be read.",
    UnknownStatus "unknown-status" Error
        "A status that is none of the four, nor a word in `[statuses]`. The entry is not served as live.",
    UnknownType "unknown-type" Error
        "A type that is neither built in nor listed under `types` in `strata.toml`.",
    InvalidDate "invalid-date" Error
        "A date that is impossible, incomplete or ambiguous, such as `03/04/2026`.",
    DateOrder "date-order" Error
        "`valid_to` before `valid_from`, or `closed` before `recorded`.",
    NearMissKey "near-miss-key" Warn
        "An unknown key that is nearly a known one, such as `depend_on`. Its value is not read.",
    UnreadText "unread-text" Warn
        "Text that looks like metadata and is not read: a second block of frontmatter, a status in the body, or the end of a value after ` #`.",
    DuplicateId "duplicate-id" Error
        "Two files with one id, letter case aside. Edges go to the buried one, if there is one. Also a buried file that keeps the former id of a live entry.",
    UnknownDependency "unknown-dependency" Error
        "A premise that no entry has as its id. Its death could never be noticed.",
    DuplicateDependency "duplicate-dependency" Warn
        "One premise listed twice. `--fix` removes the repeat.",
    DependencyCycle "dependency-cycle" Error
        "Entries that rest on each other, so that none has a ground.",
    UnmountedScope "unmounted-scope" Warn
        "A reference into a scope that is not mounted on this machine. It flags nothing here.",
    UnknownReference "unknown-reference" Error
        "An unknown id under `supersedes`, `superseded_by` or `contradicts`.",
    BrokenLink "broken-link" Warn
        "A `[[link]]` in the body, or an id under `about` or `relations`, that names no entry or file; or an edge whose path leads nowhere or to several notes.",
    OneSidedSupersession "one-sided-supersession" Warn
        "A supersession that only one of its two files tells. It counts, but a reader of the other file is misled. `--fix` writes the other side.",
    SupersessionCycle "supersession-cycle" Error
        "Entries that replace each other, so that none is current.",
    UndatedBurial "undated-burial" Error
        "A superseded entry with no `valid_to` or `closed`, and no successor to take them from. It holds on no day.",
    Contradiction "contradiction" Warn
        "Two live entries that share a `subject` over overlapping periods, or where one names the other in `contradicts`.",
    StaleSkill "stale-skill" Warn
        "A built skill whose procedure has since been flagged, edited or buried. `strata sweep` marks or withdraws it, unless it was edited by hand. It is an error where the procedure is dead, except with `--staged`.",
    Unswept "unswept" Warn
        "An entry in doubt with no stamp, so that a reader of the bare file sees no flag. `strata sweep` stamps it. It is an error in the commit that buries the premise.",
    Secret "secret" Error
        "A key, token or password. Entries are read by every agent, and kept in history for good.",
    EntryDeleted "entry-deleted" Error
        "A commit that deletes an entry, where burying it would keep the reason and flag what rests on it. Only with `--staged`.",
    FlagErased "flag-erased" Error
        "A commit that clears a flag with no judgment, by editing an edge, an anchor, a pin, `review_by` or the stamp. Only with `--staged`.",
    CodeChanged "code-changed" Warn
        "A commit that changes code which an entry is anchored to. Only with `--staged`.",
}
