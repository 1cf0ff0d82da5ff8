//! Working out, from a folder of notes, the settings with which Strata reads them as they are.
//!
//! Each file here infers one group of settings. None of them guesses that a note is dead or
//! settled: what is not beyond doubt is read as assumed, and reported as unsure.

mod columns;
mod edges;
mod fields;
mod layout;
mod left_out;
mod note;
mod settings;
mod statuses;
mod tool;
mod types;

use self::columns::Columns;
pub use self::left_out::INDEX_PAGE;
pub use self::note::Note;
pub use self::settings::Inference;
pub use self::tool::Surroundings;
use self::tool::Tool;
use crate::model::Config;
use crate::record::labels::is_among as is_one_of;

/// What each step of the inference works from.
struct Vault<'n> {
    /// Without those that are left out.
    notes: Vec<&'n Note>,
    columns: Columns<'n>,
    tool: Tool,
    /// The settings as they are before adoption.
    config: &'n Config,
}

pub fn infer(notes: &[Note], surroundings: &Surroundings, config: &Config) -> Inference {
    let mut inference = Inference::default();
    let (tool, sign) = Tool::detect(notes, surroundings);
    let notes = left_out::infer(notes, surroundings, tool, &mut inference);
    let vault = Vault { columns: Columns::of(&notes), notes, tool, config };
    tool::infer(&vault, &sign, &mut inference);
    statuses::infer(&vault, surroundings, &mut inference);
    layout::infer(&vault, surroundings.keys_file.as_deref(), &mut inference);
    edges::infer(&vault, &mut inference);
    fields::infer(&vault, &mut inference);
    types::infer(&vault, &mut inference);
    inference
}
