//! The options and subcommands of the project's own program. A name is the program and the word, as
//! in "shop --dry-run" or "shop serve". An option that stands alone in backticks has no program.

mod parsers;

use foldhash::{HashMap, HashSet};
use strata_core::text::is_one_of;

use super::symbols::shapes;
use super::{Detector, Ending, Example, Presence};
use crate::engine::{Claim, Declares, Engine, WordSearch};
use crate::mentions::{Mention, Piece, Word, shell};

/// Nearly every document runs some of these, and passing over them saves much work.
const COMMON_TOOLS: &str = "apt, apt-get, brew, bun, cargo, cat, cd, chmod, cp, docker, export, gh, \
    git, go, grep, just, ls, make, node, npm, pip, pnpm, python, python3, uv, yarn";

/// The words that may come before a program, and run it.
const LAUNCHERS: [&[&str]; 7] = [
    &["npx"],
    &["bunx"],
    &["uvx"],
    &["pnpm", "dlx"],
    &["pipx", "run"],
    &["poetry", "run"],
    &["uv", "run"],
];

const OPTIONS: WordSearch = WordSearch {
    name: "options",
    reads: shapes::is_own_code,
    counts: parsers::may_be_option,
    counts_file_names: false,
};
const SUBCOMMANDS: WordSearch =
    WordSearch { name: "subcommands", counts: parsers::may_be_subcommand, ..OPTIONS };

/// Parsers are too many to know them all. But each takes a name from a string, a field or a variant.
const ANY_PARSER: WordSearch = WordSearch {
    name: "any parser",
    counts: |text, span| {
        shapes::is_quoted(text, span.clone()) || parsers::opens_a_variant(text, span)
    },
    ..OPTIONS
};

pub struct GoneOption;

impl Detector for GoneOption {
    fn kind(&self) -> &'static str {
        "gone-option"
    }

    fn summary(&self) -> &'static str {
        "A document gives the project's program an option or a subcommand that it no longer has."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "Run `npx shop@latest serve --port 80 --quiet`, `shop seed` and `rsync --port 1`.",
                before: &[
                    ("package.json", r#"{"name": "shop", "bin": "cli.js"}"#),
                    (
                        "cli.js",
                        "cli.command('serve').option('--port <n>').option('--quiet')\ncli.command('seed')\n",
                    ),
                ],
                after: &[
                    ("cli.js", "cli.command('serve').option('--quiet')\n"),
                    ("db.js", "seed(port)\n"),
                ],
                found: &["--port", "seed"],
            },
            Example {
                text: "Run `shop state` or `shop seed`.",
                before: &[
                    ("Cargo.toml", "[package]\nname = 'shop'\n"),
                    (
                        "src/main.rs",
                        "#[derive(Subcommand)]\nenum Job {\n    Seed,\n    State,\n}\n",
                    ),
                ],
                after: &[(
                    "src/main.rs",
                    "#[derive(Subcommand)]\nenum Job {\n    #[command(help = \"{\n}\")]\n    State,\n}\n",
                )],
                found: &["seed"],
            },
            Example {
                text: "Run `shop start` or `shop seed`.",
                before: &[
                    ("pyproject.toml", "[project.scripts]\nshop = 'cli:app'\n"),
                    ("cli.py", "app.add_typer(a, name='start')\napp.add_typer(b, name='seed')\n"),
                ],
                after: &[(
                    "cli.py",
                    "app.add_typer(c, name='stop')\nLAZY = {\n    'start': a,\n}\n",
                )],
                found: &["seed"],
            },
            Example {
                text: "- `-n, --dry-run`: Change nothing.\n- `--force`: Ask nothing.",
                before: &[(
                    "src/main.rs",
                    "#[arg(short = 'n', long)]\ndry_run: bool,\n#[arg(long)]\nforce: bool,\n",
                )],
                after: &[("src/main.rs", "#[arg(long)]\nforce: bool,\n")],
                found: &["--dry-run"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        match piece {
            Piece::Command(command) => in_command(command),
            Piece::Code((code, at)) if code.starts_with('-') => {
                shell::words(code, at).into_iter().filter_map(|word| option("", word)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// An option that stands alone may be any program's, unless the line is there to describe it.
    fn is_imagined(&self, mention: &Mention, before: &str, _after: &str) -> bool {
        mention.name.starts_with(' ') && before.contains(char::is_alphabetic)
    }

    fn declarations(&self) -> Option<&dyn Declares> {
        Some(self)
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        let own = engine.programs();
        let is_own = |name: &&str| parts(name).0.is_empty() || own.contains(parts(name).0);
        let names: HashSet<&str> = claims.iter().map(Claim::name).collect();
        let mut presences = HashMap::default();
        for (search, are_options) in [(&OPTIONS, true), (&SUBCOMMANDS, false)] {
            let mut sought = Vec::new();
            for name in names.iter().copied().filter(is_own) {
                if parts(name).1.starts_with('-') == are_options {
                    sought.extend(self.spellings(name).into_iter().map(|word| (name, word)));
                }
            }
            let words = Vec::from_iter(sought.iter().map(|(_, word)| word.as_str()));
            for ((name, _), presence) in sought.iter().zip(engine.search(search, &words)) {
                let so_far = presences.entry(*name).or_insert(Presence::Absent);
                if *so_far == Presence::Absent {
                    *so_far = presence;
                }
            }
        }
        let presence = |claim: &Claim<'_>| presences.get(claim.name()).copied();
        claims.iter().map(|claim| presence(claim).unwrap_or(Presence::Excused)).collect()
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let (mut fates, own) = (engine.follow(absent), engine.programs());
        for (claim, fate) in absent.iter().zip(&mut fates) {
            // A document that never names the program lists the options of some other.
            let is_named = |program: &String| {
                shapes::places_of(program, engine.text_of(claim.document)).next().is_some()
            };
            fate.take_if(|_| !own.is_empty() && !own.iter().any(is_named));
        }
        engine.doubt_where_found(&ANY_PARSER, absent, &mut fates, |name| self.spellings(name));
        fates
    }
}

impl Declares for GoneOption {
    /// A parser may make `--dry-run` out of `dry_run`, `dryRun` or `DryRun`, and `--no-x` out of `x`.
    fn spellings(&self, name: &str) -> Vec<String> {
        let word = parts(name).1.trim_start_matches('-');
        let mut spellings = Vec::new();
        for word in [word].into_iter().chain(word.strip_prefix("no-").filter(|it| is_word(it))) {
            let capital = |part: &str| part[..1].to_uppercase() + &part[1..];
            let pascal: String = word.split('-').filter(|it| !it.is_empty()).map(capital).collect();
            let camel = [&word[..1], &pascal[1..]].concat();
            spellings.extend([word.into(), word.replace('-', "_"), camel, pascal]);
        }
        spellings.dedup();
        spellings
    }

    fn may_declare(&self, _name: &str, path: &str) -> bool {
        shapes::is_own_code(path)
    }

    fn declares(&self, name: &str, text: &str) -> bool {
        let is_option = parts(name).1.starts_with('-');
        let declares = if is_option { parsers::is_option } else { parsers::is_subcommand };
        let is_declared =
            |word: &String| shapes::places_of(word, text).any(|it| declares(text, it));
        self.spellings(name).iter().any(is_declared)
    }

    /// The program may have taken up a parser whose declarations have some other shape.
    fn may_still_offer(&self, name: &str, text: &str) -> bool {
        let is_named = |word: &String| {
            shapes::places_of(word, text).any(|it| !shapes::is_in_comment(text, it))
        };
        self.spellings(name).iter().any(is_named)
    }
}

fn parts(name: &str) -> (&str, &str) {
    name.split_once(' ').unwrap_or_default()
}

fn is_word(word: &str) -> bool {
    word.len() > 1
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// The long option in a word such as `--port=80` or `[--quiet]`.
fn option(program: &str, (word, at): Word<'_>) -> Option<Mention> {
    let opened = word.trim_start_matches('[');
    let (option, start) = (opened.split(['=', '[', ']']).next()?, at + word.len() - opened.len());
    // Parsers offer these two without being told.
    let is_declared = !matches!(option, "--help" | "--version");
    (is_word(option.strip_prefix("--")?) && is_declared)
        .then(|| Mention::new(&format!("{program} {option}"), start..start + option.len()))
}

fn in_command(mut command: &[Word<'_>]) -> Vec<Mention> {
    let opens = |words: &&[&str]| command.iter().map(|it| &it.0).take(words.len()).eq(*words);
    if let Some(launcher) = LAUNCHERS.into_iter().find(opens) {
        command = &command[launcher.len()..];
        command = &command[command.iter().take_while(|it| it.0.starts_with('-')).count()..];
    }
    let Some(((path, _), arguments)) = command.split_first() else { return Vec::new() };
    let program = path.rsplit('/').next().and_then(|it| it.split('@').next()).unwrap_or_default();
    if !is_word(program) || is_one_of(program, COMMON_TOOLS) {
        return Vec::new();
    }
    let subcommands = arguments.iter().take(2).take_while(|(word, _)| is_word(word));
    let subcommand =
        |&(word, at): &Word<'_>| Mention::new(&format!("{program} {word}"), at..at + word.len());
    // What follows `--` is for another program.
    let options = arguments.iter().take_while(|(word, _)| *word != "--");
    subcommands.map(subcommand).chain(options.filter_map(|word| option(program, *word))).collect()
}
