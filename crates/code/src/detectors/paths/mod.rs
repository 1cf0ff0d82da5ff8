//! Files and folders that a text names or links to.
//!
//! A name is the path with no line number, leading `./` or trailing slash. It may be meant from the
//! top of the repository, from the document's folder, or from a folder that goes unsaid.

mod globs;
mod installed;
mod links;
mod moves;
mod reading;
pub(super) mod spelling;
mod trees;

use strata_core::text::paths::{extension, file_name, folders_above, join};

pub(super) use self::links::path_in_link;
pub(super) use self::reading::{has_file_extension, path_in};
use super::symbols::shapes::{is_in_comment, is_own_code};
use super::{Became, Detector, Ending, Example, Presence};
use crate::codebase::Codebase;
use crate::engine::{Claim, Engine, WordSearch};
use crate::languages::is_source_file;
use crate::mentions::{Form, Mention, Piece, Usage, wording};

pub struct GonePath;

impl Detector for GonePath {
    fn kind(&self) -> &'static str {
        "gone-path"
    }

    fn summary(&self) -> &'static str {
        "A document names a file or folder that has since been removed."
    }

    fn examples(&self) -> &'static [Example] {
        &[
            Example {
                text: "Edit `src/pay.py` or `tax.py` and `origin/main`. Run `./tools/ship.sh`.",
                before: &[
                    ("src/pay.py", "pay()"),
                    ("src/tax.py", "tax()"),
                    ("tools/ship.sh", "ship"),
                ],
                after: &[("src/pay.py", ""), ("src/tax.py", ""), ("lib/tax.py", "tax()")],
                found: &["src/pay.py"],
            },
            Example {
                text: "State is in `data/state.json`. See [the map](/docs/map.svg).",
                before: &[("data/state.json", "{}"), ("docs/map.svg", "<svg/>")],
                after: &[
                    ("data/state.json", ""),
                    ("docs/map.svg", ""),
                    ("main.py", "save('data/state.json')"),
                ],
                found: &["/docs/map.svg"],
            },
            Example {
                text: "<img src=\"/logo.png\"> and [how](/setup), in `app/[id]/page.tsx` or `app/*.ts`.",
                before: &[
                    ("public/logo.png", "png"),
                    ("setup.md", "# Up"),
                    ("app/[id]/page.tsx", "a"),
                ],
                after: &[("public/logo.png", ""), ("setup.md", ""), ("app/[id]/page.tsx", "")],
                found: &["/logo.png", "/setup", "app/[id]/page.tsx", "app/"],
            },
            Example {
                text: "```\nshop/\n├── api/\n│   └── pay.py\n└── web/\n    ├── a.js\n    └── b.js\n```",
                before: &[("api/pay.py", "pay()"), ("web/a.js", "a()"), ("web/b.js", "b()")],
                after: &[("api/pay.py", ""), ("web/b.js", "")],
                found: &["api/", "b.js"],
            },
        ]
    }

    fn read(&self, piece: Piece<'_>) -> Vec<Mention> {
        reading::paths_in(piece)
    }

    fn is_imagined(&self, mention: &Mention, before: &str, after: &str) -> bool {
        // A whole path that is given as an example is still a file to go and look at.
        let is_example = !mention.name.contains('/') && wording::is_example(before);
        mention.usage != Usage::Linked && (is_example || wording::is_made_later(before, after))
    }

    fn look_for<'a>(&self, engine: &'a Engine<'a>, claims: &[Claim<'a>]) -> Vec<Presence<'a>> {
        let codebase = engine.history.codebase;
        let is_ignored = codebase.workdir.projects_ignore_test();
        let is_excused = |path: &str| is_there_unlisted(codebase, path) || is_ignored(path);
        let mut presences = Vec::new();
        let are_alike = |one: &Claim<'_>, other: &Claim<'_>| {
            one.mention.form == other.mention.form && one.document.path == other.document.path
        };
        for alike in claims.chunk_by(are_alike) {
            let look_for = |claim: &Claim<'a>| match look_for(engine, claim) {
                Presence::Absent if claim.meanings().iter().any(|it| is_excused(it)) => {
                    Presence::Excused
                }
                presence => presence,
            };
            match alike[0].mention.form {
                Form::Drawn(_) => presences.extend(trees::look_for(engine, alike, &is_excused)),
                _ => presences.extend(alike.iter().map(look_for)),
            }
        }

        // A program that makes a file at run time has that file's name in a string.
        let is_named = |nth: &usize| {
            let Mention { usage, form, .. } = claims[*nth].mention;
            presences[*nth] == Presence::Absent && *usage != Usage::Linked && *form == Form::Plain
        };
        let named: Vec<usize> = (0..claims.len()).filter(is_named).collect();
        let words: Vec<&str> =
            named.iter().map(|nth| as_code_has_it(claims[*nth].name())).collect();
        for (nth, presence) in named.into_iter().zip(engine.search(&IN_STRINGS, &words)) {
            presences[nth] = presence;
        }
        presences
    }

    fn fates<'a>(&self, engine: &'a Engine<'a>, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let fate = |claim: &Claim<'a>| match claim.mention.form {
            Form::Glob => globs::fate(engine, claim),
            Form::Drawn(_) => {
                let path = trees::Placing::of(engine, claim)?.path_of(claim.name());
                let existed = engine.history.had(claim.written, &path);
                existed.then(|| moves::follow(engine, claim, path, &|_| false))?
            }
            _ => {
                let mut ending = moves::fate(engine, claim)?;
                if installed::may_be_the_readers(engine, claim, &ending)
                    || installed::is_left_by_a_command(claim, &ending.target)
                {
                    ending.outcome = Became::Doubtful;
                }
                let is_there = installed::is_made_by_its_document(engine, claim)
                    || links::is_still_served(engine, claim);
                (!is_there).then_some(ending)
            }
        };
        let mut fates: Vec<_> = absent.iter().map(fate).collect();
        links::drop_redirected(engine, absent, &mut fates);
        fates
    }
}

const IN_STRINGS: WordSearch = WordSearch {
    name: "paths in strings",
    reads: is_own_code,
    counts: |text, span| {
        const EDGES: [char; 4] = ['"', '\'', '`', '/'];
        text[..span.start].ends_with(EDGES)
            && text[span.end..].starts_with(EDGES)
            && !is_in_comment(text, span)
    },
    counts_file_names: false,
};

/// The paths that a name may mean when it stands in `document`, the nearest first.
pub(crate) fn meanings(path: &str, usage: Usage, document: &str) -> Vec<String> {
    if usage == Usage::Linked {
        links::meanings(path, document)
    } else if path.starts_with('/') {
        join("", path).into_iter().collect()
    } else {
        folders_above(document).filter_map(|folder| join(folder, path)).collect()
    }
}

impl Claim<'_> {
    fn meanings(&self) -> Vec<String> {
        self.meanings_of(self.name(), &self.document.path)
    }

    /// What the path in this claim would mean in some document.
    pub(super) fn meanings_of(&self, path: &str, document: &str) -> Vec<String> {
        match self.mention.form {
            Form::Address(_) => join("", path).into_iter().collect(),
            _ => meanings(path, self.mention.usage, document),
        }
    }

    /// Whether it is a full address in another repository, or on another branch.
    pub(super) fn leads_elsewhere(&self, engine: &Engine<'_>) -> bool {
        matches!(&self.mention.form, Form::Address(branch) if !engine.is_main_branch(branch))
    }
}

fn look_for<'a>(engine: &'a Engine<'a>, claim: &Claim<'a>) -> Presence<'a> {
    let name = claim.name();
    if claim.leads_elsewhere(engine) {
        return Presence::Excused;
    } else if claim.mention.form == Form::Glob {
        return globs::look_for(engine, claim);
    }
    // Most names are from the top, and need no more work than this.
    if let Some(file) = engine.today.find(name).filter(|_| claim.mention.usage != Usage::Linked) {
        return Presence::In(file);
    }
    let meanings = claim.meanings();
    if let Some(file) = meanings.iter().find_map(|path| engine.today.find(path)) {
        return Presence::In(file);
    }
    let was_there = || meanings.iter().any(|path| engine.ever().contains(path));
    let namesake =
        engine.today.files_ending_in(name).next().filter(|_| claim.mention.usage != Usage::Linked);
    match namesake {
        Some(file) if !name.contains('/') || !was_there() => Presence::In(file),
        _ if was_there() && is_in_a_folder_named_above(engine, claim) => Presence::Excused,
        // It may have led somewhere from where its document once was.
        _ if claim.mention.usage == Usage::Linked && !name.starts_with('/') => Presence::Absent,
        _ if was_there()
            || engine.ever().files_ending_in(name).any(|it| !engine.today.contains(it)) =>
        {
            Presence::Absent
        }
        _ => Presence::Excused,
    }
}

/// Whether it exists in a folder that is named earlier in its line, in its heading, or in one of the
/// items that it is listed under.
fn is_in_a_folder_named_above(engine: &Engine<'_>, claim: &Claim<'_>) -> bool {
    const MAX_LINES: usize = 100;
    const MAX_WORDS: usize = 50;
    const MARKS: [char; 7] = ['`', '*', ' ', '[', ']', '(', ')'];
    let before = engine.text_of(claim.document).get(..claim.mention.span.start).unwrap_or_default();
    let lines_above = || before.rsplit('\n').take(MAX_LINES).filter(|it| !it.trim().is_empty());
    let mut outer_lines = Vec::from_iter(lines_above().find(|line| line.starts_with('#')));
    let mut depth = None;
    for line in lines_above() {
        let indent = line.len() - line.trim_start().len();
        if depth.is_some_and(|depth| indent < depth) {
            outer_lines.push(line);
        }
        depth = Some(indent.min(depth.unwrap_or(indent)));
    }
    // In running prose, only a slash tells a folder from a word such as "docs".
    let own_line = before.rsplit('\n').next().unwrap_or_default();
    let folders = own_line.rsplit(MARKS).take(MAX_WORDS).filter(|word| word.ends_with('/'));
    let words = outer_lines.iter().flat_map(|line| line.split(MARKS)).chain(folders);
    let mut paths = words.filter_map(|word| join(word.trim_end_matches('/'), claim.name()));
    claim.mention.usage == Usage::Named && paths.any(|path| engine.today.contains(&path))
}

/// A listing has no links, no ignored files and nothing of a submodule.
fn is_there_unlisted(codebase: &Codebase, path: &str) -> bool {
    let on_disk = |path: &str| codebase.workdir.root.join(path);
    let is_file = || on_disk(path).is_file() && codebase.respell(path).is_none();
    let is_linked = || folders_above(path).chain([path]).any(|part| on_disk(part).is_symlink());
    let holds_a_link =
        || on_disk(path).read_dir().is_ok_and(|all| all.flatten().any(|it| it.path().is_symlink()));
    codebase.is_working_tree() && (is_file() || is_linked() || holds_a_link())
        || codebase.listed(".gitmodules").is_some() && codebase.is_in_submodule(path)
}

/// Code often builds the path of a data file from its parts, so its name alone is looked for.
fn as_code_has_it(path: &str) -> &str {
    const IN_EVERY_PACKAGE: [&str; 4] = ["README.md", "package.json", "Cargo.toml", "SKILL.md"];
    let is_data = extension(path).is_some() && !is_source_file(path);
    if is_data && !IN_EVERY_PACKAGE.contains(&file_name(path)) { file_name(path) } else { path }
}
