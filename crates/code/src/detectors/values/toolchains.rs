//! The oldest version of a toolchain that a text says the project needs, against its manifest.

use std::cell::LazyCell;
use std::sync::LazyLock;

use regex::Regex;
use strata_core::syntax::text_of;
use strata_core::text::paths::{folder_of, folders_above, join};
use strata_core::text::{is_one_of, pattern};

use crate::codebase::{Content, File};
use crate::detectors::{Became, Ending, Presence};
use crate::engine::{Claim, Engine, is_foreign};
use crate::mentions::{Mention, Word};

const VERSION: &str = r"([0-9]{1,4}(?:\.[0-9]{1,4}){0,2})";

/// Each toolchain's name, a manifest that may give its oldest version, and what comes before that.
const MANIFESTS: &[(&str, &str, &str)] = &[
    ("node", "package.json", r#""engines"\s*:\s*\{[^}]*"node"\s*:\s*"[>=^~v ]*"#),
    ("bun", "package.json", r#""engines"\s*:\s*\{[^}]*"bun"\s*:\s*"[>=^~v ]*"#),
    ("python", "pyproject.toml", r#"(?m)^(?:requires-)?python *= *["'][>=^~ ]*"#),
    ("go", "go.mod", r"(?m)^go +"),
    ("rust", "Cargo.toml", r#"(?m)^rust-version *= *""#),
    ("php", "composer.json", r#""require"\s*:\s*\{[^}]*"php"\s*:\s*"[>=^~ ]*"#),
    ("ruby", ".gemspec", r#"required_ruby_version *=[^"'\n]*["'][>=~ ]*"#),
];

/// The versions that a line gives as the oldest that will do.
pub fn stated_in((line, at): Word<'_>) -> Vec<Mention> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        let tool = r"\b(node|bun|python|go|rust|msrv|php|ruby)(?:\.?js|lang|c)?\b(?:\]\([^)]*\))?";
        let between = r"((?:[*`:|(>=≥ ]|&gt;|version|is\b)+)v?";
        let or_later = r"(?:\.x)?[*`]*(\+| *\(?(?:or|and) +(?:later|newer|higher|above|greater|up)\b| *以上| *이상)?";
        pattern(&format!("{tool}{between}{VERSION}{or_later}"))
    });
    static NEEDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(requires?|needs?|minimum|at least|msrv)\b[^.,;]{0,30}$"));
    let ticks = LazyCell::new(|| Vec::from_iter(line.match_indices('`').map(|(place, _)| place)));
    let stated = |found: regex::Captures<'_>| {
        let (tool, version) = (found[1].to_lowercase().replace("msrv", "rust"), found.get(3)?);
        let is_oldest = found.get(4).is_some()
            || found[2].contains(['=', '≥'])
            || NEEDS.is_match(&line[..version.start()]);
        let name = format!("{tool}>={}", version.as_str());
        // Amid other words in backticks, it is part of something that is quoted.
        let before = &line[..found.get_match().start()];
        let ticks_before = ticks.partition_point(|tick| *tick < before.len());
        let is_quoted = ticks_before % 2 == 1 && !before.ends_with('`');
        (is_oldest && !is_quoted)
            .then(|| Mention::new(&name, at + version.start()..at + version.end()))
    };
    let names_a_toolchain = || {
        let line = line.to_ascii_lowercase();
        line.contains("msrv") || MANIFESTS.iter().any(|(tool, ..)| line.contains(tool))
    };
    if !line.bytes().any(|it| it.is_ascii_digit())
        || !names_a_toolchain()
        || ["recommend", "example"].iter().any(|it| line.contains(it))
    {
        return Vec::new();
    }
    STATED.captures_iter(line).filter_map(stated).collect()
}

/// A claim that some version is the oldest that will do.
pub struct Needed<'a> {
    claim: Claim<'a>,
    /// A place in `MANIFESTS`.
    row: usize,
    version: &'a str,
}

impl<'a> Needed<'a> {
    pub fn by(claim: &Claim<'a>) -> Option<Self> {
        let (tool, version) = claim.name().split_once(">=")?;
        let row = MANIFESTS.iter().position(|(name, ..)| *name == tool)?;
        Some(Self { claim: *claim, row, version })
    }

    pub fn look_for(&self, engine: &'a Engine<'a>) -> Presence<'a> {
        match self.today(engine) {
            Some((path, oldest)) if self.as_stated(&oldest) == self.version => Presence::In(path),
            Some((path, _)) => Presence::AbsentFrom(path),
            None => Presence::Excused,
        }
    }

    pub fn fate(&self, engine: &'a Engine<'a>) -> Option<Ending> {
        let (history, (path, today)) = (engine.history, self.today(engine)?);
        let then: Vec<String> =
            history.fact(self.claim.written, (self.row, "oldest", path), || {
                let in_version = |version| {
                    let blob = history.codebase.repo()?.file(version, path).ok()??;
                    self.oldest_in(engine, &File::new(path, Content::InGit(blob)))
                };
                history.versions_at(self.claim.written).iter().filter_map(in_version).collect()
            });
        let now = self.as_stated(&today);
        let was_exact = then.iter().any(|then| self.as_stated(then) == self.version);
        // A text that asks for more than the manifest does stays true until the manifest passes it.
        let is_right = |oldest: &String| match self.as_stated(oldest) {
            oldest if was_exact => oldest == self.version,
            oldest => numbers(&oldest) <= numbers(self.version),
        };
        // So does a text that was written before the manifest gave any version.
        if is_right(&today) || !(then.is_empty() || then.iter().any(is_right)) {
            return None;
        }
        let has_it = |file: &File| self.oldest_in(engine, file).as_ref().is_none_or(is_right);
        let change = history.last_removal(path, (self.claim.name(), was_exact), has_it)?;
        if then.is_empty() && change.commit > self.claim.written {
            return None;
        }
        // "Node 20" would be too little for a project that needs 20.19.
        let is_enough = numbers(&today).iter().skip(numbers(&now).len()).all(|part| *part == 0);
        let now = if is_enough { now } else { today.trim_end_matches(".0").into() };
        // A version that the manifest never gave is often that of one feature, as in "on PHP 5.6+".
        let is_of_the_project = was_exact || then.is_empty();
        // Asking for too much does no harm, and a text that gives several versions teaches by example.
        let outcome = if !is_of_the_project
            || numbers(&today) < numbers(self.version)
            || self.has_rivals(&now)
            || !self.is_on_a_page_for_setting_up()
        {
            Became::Doubtful
        } else {
            // The line may be about an older release, or about a script that has not caught up.
            Became::Renamed { spelling: None, now }
        };
        Some(Ending { target: self.claim.name().into(), commit: change.commit, outcome })
    }

    /// Elsewhere in a manual, a version is as often that of one feature or of another project.
    fn is_on_a_page_for_setting_up(&self) -> bool {
        let signs = "build, building, developer, index, install, installation, installing, intro, \
            introduction, prerequisites, quickstart, requirements, setup, start, started";
        let mut words = self.claim.document.path.split(|c: char| !c.is_ascii_alphabetic());
        self.claim.document.is_about_today || words.any(|word| is_one_of(word, signs))
    }

    /// Whether its document gives yet another version of the toolchain that is older than today's.
    fn has_rivals(&self, today: &str) -> bool {
        let is_rival = |(tool, other): (&str, &str)| {
            let is_alike = |it: &str| it.split('.').zip(other.split('.')).all(|(a, b)| a == b);
            tool == MANIFESTS[self.row].0
                && numbers(other) < numbers(today)
                && !is_alike(self.version)
                && !is_alike(today)
        };
        self.claim.document.mentions.iter().filter_map(|it| it.name.split_once(">=")).any(is_rival)
    }

    /// The nearest manifest above the document that gives a version, or else what all others agree on.
    fn today(&self, engine: &'a Engine<'a>) -> Option<(&'a str, String)> {
        let (codebase, name) = (engine.history.codebase, MANIFESTS[self.row].1);
        let read = |file: &'a File| Some((file.path.as_str(), self.oldest_in(engine, file)?));
        let mut above = folders_above(&self.claim.document.path);
        // A package's own documents go by its manifest alone, though a crate inherits its version.
        let own = join(folder_of(&self.claim.document.path), name).filter(|it| it != name);
        if let Some(own) = own.and_then(|it| codebase.listed(&it)).filter(|_| name != "Cargo.toml")
        {
            return read(own);
        }
        above.find_map(|folder| read(codebase.listed(&join(folder, name)?)?)).or_else(|| {
            let is_one = |file: &&File| file.path.ends_with(name) && !is_foreign(&file.path);
            let mut others = codebase.all_files().iter().filter(is_one).filter_map(read);
            others.next().filter(|(_, first)| others.all(|(_, other)| other == *first))
        })
    }

    fn oldest_in(&self, engine: &Engine<'_>, manifest: &File) -> Option<String> {
        static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
            MANIFESTS.iter().map(|(.., before)| pattern(&format!("{before}{VERSION}"))).collect()
        });
        let read = |bytes: &[u8]| Some(PATTERNS[self.row].captures(&text_of(bytes))?[1].to_owned());
        engine.history.learn(manifest, ("oldest", self.row), read)
    }

    /// A version with as many parts as the text gives.
    fn as_stated(&self, version: &str) -> String {
        let parts = version.split('.').chain(std::iter::repeat("0"));
        Vec::from_iter(parts.take(self.version.split('.').count())).join(".")
    }
}

fn numbers(version: &str) -> Vec<u32> {
    version.split('.').filter_map(|part| part.parse().ok()).collect()
}
