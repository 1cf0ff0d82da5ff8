//! BERT's WordPiece tokenizer for lower-case text.
//!
//! Stored vectors were made from the tokens that Hugging Face's `tokenizers` gives, so this follows it in every detail.

use foldhash::HashMap;
use serde::Deserialize;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

const UNKNOWN: u32 = 100;
pub const START: u32 = 101;
pub const END: u32 = 102;
/// A text that spells one of these exactly gets the token itself, even in the middle of a word.
const MARKS: [(&str, u32); 5] =
    [("[PAD]", 0), ("[UNK]", UNKNOWN), ("[CLS]", START), ("[SEP]", END), ("[MASK]", 103)];
/// A word of more characters than this is unknown, whatever pieces it has.
const MAX_WORD: usize = 100;

pub struct Tokenizer {
    /// The token of each piece that can start a word.
    first_pieces: HashMap<String, u32>,
    /// The token of each piece that can follow another. The vocabulary writes `##` before these.
    later_pieces: HashMap<String, u32>,
}

/// The part of `tokenizer.json` that is read. The file is pinned, so its other settings are built in here.
#[derive(Deserialize)]
struct TokenizerFile {
    model: WordPieces,
}

#[derive(Deserialize)]
struct WordPieces {
    vocab: HashMap<String, u32>,
}

impl Tokenizer {
    pub fn from_json(json: &[u8]) -> serde_json::Result<Self> {
        let file: TokenizerFile = serde_json::from_slice(json)?;
        let first_pieces = file.model.vocab;
        let mut later_pieces = HashMap::default();
        for (piece, token) in &first_pieces {
            if let Some(piece) = piece.strip_prefix("##") {
                later_pieces.insert(piece.to_owned(), *token);
            }
        }
        Ok(Self { first_pieces, later_pieces })
    }

    /// The tokens of `text`, with no marks added for its start and its end.
    pub fn tokens(&self, text: &str) -> Vec<u32> {
        let mut tokens = Vec::new();
        let mut read_up_to = 0;
        for (bracket, _) in text.match_indices('[') {
            let mark = MARKS.iter().find(|(spelling, _)| text[bracket..].starts_with(spelling));
            if let Some((spelling, token)) = mark {
                self.add_words(&text[read_up_to..bracket], &mut tokens);
                tokens.push(*token);
                read_up_to = bracket + spelling.len();
            }
        }
        self.add_words(&text[read_up_to..], &mut tokens);
        tokens
    }

    fn add_words(&self, text: &str, tokens: &mut Vec<u32>) {
        for word in normalise(text).split_whitespace() {
            match self.pieces_of(word) {
                Some(pieces) => tokens.extend(pieces),
                None => tokens.push(UNKNOWN),
            }
        }
    }

    /// Cuts the longest known piece from the front of the word until nothing is left, if that can be done.
    fn pieces_of(&self, word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > MAX_WORD {
            return None;
        }
        let mut pieces = Vec::new();
        let mut rest = word;
        while !rest.is_empty() {
            let known = if pieces.is_empty() { &self.first_pieces } else { &self.later_pieces };
            let mut ends = (1..=rest.len()).rev().filter(|end| rest.is_char_boundary(*end));
            let (end, token) = ends.find_map(|end| Some((end, *known.get(&rest[..end])?)))?;
            pieces.push(token);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}

/// The text in lower case and without accents, with spaces around each character that is a word by itself.
fn normalise(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    let decomposed = text.chars().filter(|character| !is_ignored(*character)).nfd();
    for character in decomposed.filter(|character| !character.is_mark_nonspacing()) {
        if is_punctuation(character) || is_ideograph(character) {
            normal.extend([' ', character, ' ']);
        } else {
            normal.extend(character.to_lowercase());
        }
    }
    normal
}

/// Control, formatting and private characters are dropped, and do not even part two words.
fn is_ignored(character: char) -> bool {
    match character {
        '\t' | '\n' | '\r' => false,
        char::REPLACEMENT_CHARACTER => true,
        _ => character.is_other(),
    }
}

/// BERT also counts ASCII's symbols, such as `$` and `+`, which Unicode does not.
fn is_punctuation(character: char) -> bool {
    if character.is_ascii() { character.is_ascii_punctuation() } else { character.is_punctuation() }
}

/// The Chinese characters as `tokenizers` lists them, which is not quite all that Unicode has.
fn is_ideograph(character: char) -> bool {
    matches!(
        u32::from(character),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2B81F
            | 0x2B920..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}
