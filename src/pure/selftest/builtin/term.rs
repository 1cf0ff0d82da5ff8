//! One word of a question, and how much it matters that an answer has it.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::lexicon::{CATEGORIES, LIGHT_VERBS, SYNONYMS, VAGUE, lists};
use super::words::{Word, stem};

static VAGUE_STEMS: LazyLock<HashSet<String>> =
    LazyLock::new(|| VAGUE.split_whitespace().map(stem).collect());

/// The least telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It says what is wanted, and not of what.
    Cue,
    Vague,
    Number,
    Verb,
    /// A kind of thing, as in "the staging *environment*".
    Generic,
    /// "Which *database*": a name or a number can stand in for it.
    Category,
    /// "How many *attempts*": a number can stand in for it.
    Counted,
    Topic,
    Qualifier,
    Focus,
    Name,
}

impl Role {
    /// The role that a word has by itself and by the word before it.
    pub fn of(word: &Word, before: Option<&Word>) -> Self {
        let follows = |list| before.is_some_and(|before| lists(list, &before.text));
        if word.is_name || word.is_number() && before.is_some_and(|before| before.is_name) {
            Self::Name
        } else if word.is_number() {
            Self::Number
        } else if word.is_quoted {
            Self::Topic
        } else if lists_stem(LIGHT_VERBS, word) {
            Self::Cue
        } else if lists_stem(CATEGORIES, word) {
            Self::Generic
        } else if VAGUE_STEMS.contains(&word.stem) || word.text.ends_with("ly") {
            Self::Vague
        } else if follows("i we you they to who how not") || word.text.ends_with("ed") {
            Self::Verb
        } else {
            Self::Topic
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Name | Self::Number)
    }

    /// What finding the word counts for.
    pub fn worth(self) -> f32 {
        match self {
            Self::Cue => 0.25,
            Self::Vague | Self::Counted => 0.4,
            _ => 1.0,
        }
    }

    /// What not finding it counts against.
    pub fn cost(self) -> f32 {
        match self {
            Self::Cue => 0.0,
            Self::Vague => 0.1,
            Self::Generic => 0.3,
            Self::Number => 0.5,
            Self::Verb => 0.7,
            Self::Category | Self::Counted | Self::Topic => 1.0,
            Self::Qualifier => 1.5,
            Self::Focus | Self::Name => f32::INFINITY,
        }
    }
}

#[derive(Debug)]
pub struct Term {
    pub word: Word,
    pub role: Role,
    /// Among all the question's words.
    pub place: usize,
    pub synonyms: Vec<&'static str>,
}

impl Term {
    pub fn new(word: &Word, role: Role, place: usize) -> Self {
        let groups = SYNONYMS.split(',').filter(|group| lists_stem(group, word));
        Self {
            word: word.clone(),
            role,
            place,
            synonyms: groups.flat_map(str::split_whitespace).collect(),
        }
    }

    /// Whether it says what the question is about.
    pub fn is_telling(&self) -> bool {
        self.role > Role::Vague
    }
}

fn lists_stem(list: &str, word: &Word) -> bool {
    list.split_whitespace().any(|listed| stem(listed) == word.stem)
}
