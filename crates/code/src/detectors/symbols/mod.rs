//! Functions, types, constants and variables of the environment. A name is one identifier, so
//! `Gateway.charge` gives two mentions with the same span.

mod imports;
mod samples;
pub mod shapes;

use strata_core::text::paths::extension;

use super::paths::path_in;
use super::{Became, Detector, Ending, Example, Presence};
use crate::engine::{Claim, Declares, Engine, Finder, WordSearch, is_document};
use crate::history::certainty::{self, File};
use crate::mentions::{Mention, Piece};

const MAX_CODE: usize = 300;
/// Shorter identifiers, such as `id` or `run`, mean too many things.
pub const MIN_LENGTH: usize = 4;

/// Logs, drawings, recordings and translations of the docs keep a name long after the code has dropped it.
const NOT_CODE: &[&str] = &[
    "csv",
    "drawio",
    "excalidraw",
    "jsonl",
    "lock",
    "log",
    "map",
    "patch",
    "png",
    "jpg",
    "gif",
    "rst",
    "snap",
    "svg",
    "txt",
];

/// A symbol exists while any code has it outside a comment, be that a test or a setting.
pub(super) const IN_CODE: WordSearch = WordSearch {
    name: "symbols",
    reads: |path| !is_document(path) && !extension(path).is_some_and(|it| NOT_CODE.contains(&it)),
    counts: |text, span| !shapes::is_in_comment(text, span),
    counts_file_names: true,
};

pub struct GoneSymbol;

impl Detector for GoneSymbol {
    fn kind(&self) -> &'static str {
        "gone-symbol"
    }

    fn summary(&self) -> &'static str {
        "A document names a symbol that the code no longer has."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "Call `charge_card`, `refund_all` or `void_order`, and never `os_exit`.",
                before: &[(
                    "pay.py",
                    "def charge_card(): pass\ndef refund_all(): pass\ndef void_order(): pass\n",
                )],
                after: &[
                    ("pay.py", "# refund_all went away\n"),
                    ("tests/test_pay.py", "void_order()\n"),
                ],
                found: &["charge_card", "refund_all"],
            },
            Example {
                text: "```python\nmy_cart = load_cart('load_all')  # or load_all\nset_up(my_cart)\n```",
                before: &[
                    (
                        "cart.py",
                        "def load_cart(): pass\ndef load_all(): pass\ndef set_up(): pass\n",
                    ),
                    ("shop.py", "my_cart = []\ndef set_up(): pass\n"),
                ],
                after: &[("cart.py", ""), ("shop.py", "")],
                found: &["load_cart"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        let (code, at) = match piece {
            Piece::Code(code) => code,
            Piece::Block(language, sample) => return samples::symbols_in(language, sample),
            _ => return Vec::new(),
        };
        // A path may lead to it, as in `pay.rs::charge`.
        let after_path = path_in((code, at))
            .map(|path| code[path.span.end - at..].trim_start_matches([':', '#']));
        let symbol = after_path.unwrap_or(code);
        symbols_in(symbol, at + code.len() - symbol.len())
    }

    fn is_imagined(&self, mention: &Mention, _before: &str, _after: &str) -> bool {
        mention.name.ends_with("_API_KEY") && shapes::is_read_by_others(&mention.name)
    }

    fn declarations(&self) -> Option<&dyn Declares> {
        Some(self)
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        engine.search_by_package(&IN_CODE, claims)
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let mut fates = engine.follow(absent);
        for (claim, fate) in absent.iter().zip(&mut fates) {
            // A symbol that the document's own example declares is the reader's to write.
            fate.take_if(|_| self.declares(claim.name(), engine.text_of(claim.document)));
            // In other documents, one in two such names is meant as it stands.
            if let Some(fate) = fate.as_mut().filter(|_| !claim.document.is_about_today) {
                fate.outcome = Became::Doubtful;
            }
        }
        imports::drop_those_of_dependencies(engine, absent, &mut fates);
        engine.doubt_where_found(&PROPERTIES, absent, &mut fates, |it| {
            Vec::from_iter(property_of(it))
        });
        super::keys::doubt_keys_made_of_parts(engine, absent, &mut fates);
        fates
    }
}

const PROPERTIES: WordSearch = WordSearch {
    name: "properties",
    reads: |path| extension(path) == Some("kt"),
    counts: |text, span| ["val ", "var "].iter().any(|it| text[..span.start].ends_with(it)),
    counts_file_names: false,
};

/// Kotlin gives Java a `getLimit` and a `setLimit` for a property named `limit`.
fn property_of(accessor: &str) -> Option<String> {
    let name = accessor.strip_prefix("get").or(accessor.strip_prefix("set"))?;
    let (first, rest) = name.split_at_checked(1)?;
    Some(first.to_lowercase() + rest)
}

impl Declares for GoneSymbol {
    fn may_declare(&self, _name: &str, path: &str) -> bool {
        shapes::is_own_code(path)
    }

    fn declares(&self, name: &str, text: &str) -> bool {
        shapes::declaration_of(name, text).is_some()
    }

    fn new_name(&self, name: &str, old: &str, new: &str) -> Option<String> {
        shapes::new_name(name, old, new)
    }

    fn is_sure(
        &self,
        names: [&str; 2],
        [(_, old), (_, new)]: [File<'_>; 2],
        were_uses_renamed: &dyn Fn() -> bool,
    ) -> bool {
        let [old_name, new_name] = names;
        let Some(declaration) = shapes::only_declaration(old_name, old) else { return false };
        let renamed = Finder::new([old_name]).replace(&declaration, new_name);
        let came_along = shapes::only_declaration(new_name, new) == Some(renamed);
        came_along && certainty::is_telling(old_name, &declaration) || were_uses_renamed()
    }

    fn is_same_sort(&self, [old_name, new_name]: [&str; 2], [old, new]: [&str; 2]) -> bool {
        shapes::is_setting(old_name, old) == shapes::is_setting(new_name, new)
    }
}

/// The symbols in a code span that holds just a name or a call, such as `Gateway::charge(amount)`.
fn symbols_in(code: &str, at: usize) -> Vec<Mention> {
    let unmarked = code.strip_prefix(['$', '@']).unwrap_or(code);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.:#".contains(c);
    let (whole, rest) =
        unmarked.split_at(unmarked.find(|c| !is_in_name(c)).unwrap_or(unmarked.len()));
    let rest = rest.trim_start_matches('!').trim_end_matches(';');
    let is_call = rest.starts_with('(') && rest.ends_with(')');
    if code.len() > MAX_CODE || !(is_call || rest.is_empty()) {
        return Vec::new();
    }
    let parts: Vec<_> = whole.split(['.', ':', '#']).filter(|part| !part.is_empty()).collect();
    let is_member = parts.len() > 1 && (whole.contains("::") || is_distinctive(parts[0]));
    let start = at + code.len() - unmarked.len();

    let mut mentions = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        let is_last = position + 1 == parts.len();
        let is_code = is_distinctive(part) || (is_last && (is_call || is_member));
        if is_code && part.len() >= MIN_LENGTH && !part.starts_with(char::is_numeric) {
            mentions.push(Mention::new(part, start..start + whole.len()));
        }
    }
    mentions
}

/// Whether a word looks like an identifier, and not like `daemon` or `JSON`.
pub fn is_distinctive(word: &str) -> bool {
    let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    has_both_cases || word.trim_matches('_').contains('_')
}
