//! The built-in types of entry, and what each means to the rest of Strata.

use super::Entry;

/// Each built-in type, and the folder that `add` files it in.
pub const TYPES: [(&str, &str); 14] = [
    ("fact", "facts"),
    ("definition", "definitions"),
    ("assumption", "assumptions"),
    ("constraint", "constraints"),
    ("decision", "decisions"),
    ("finding", "findings"),
    ("procedure", "procedures"),
    ("lesson", "lessons"),
    ("dead-end", "dead-ends"),
    ("incident", "incidents"),
    ("question", "questions"),
    ("entity", "entities"),
    ("reference", "references"),
    ("episode", "episodes"),
];

/// The folder of a built-in type.
pub fn folder_of_type(kind: &str) -> Option<&'static str> {
    TYPES.iter().find(|(name, _)| *name == kind).map(|(_, folder)| *folder)
}

impl Entry {
    pub fn is(&self, kind: &str) -> bool {
        self.kind == kind
    }

    /// A record of what was said. It is no claim, so it has no premises and cannot be a repeat.
    pub fn is_episode(&self) -> bool {
        self.is("episode")
    }

    pub fn is_dead_end(&self) -> bool {
        self.is("dead-end")
    }

    pub fn is_incident(&self) -> bool {
        self.is("incident")
    }

    pub fn is_entity(&self) -> bool {
        self.is("entity")
    }

    pub fn is_procedure(&self) -> bool {
        self.is("procedure")
    }

    /// It tells what happened, so what it names need not exist now.
    pub fn tells_of_the_past(&self) -> bool {
        self.is_episode() || self.is_incident() || self.is_dead_end()
    }

    /// It names something or asks about it, and so could not prove false.
    pub fn only_names_or_asks(&self) -> bool {
        self.is_entity() || self.is("question")
    }
}
