//! What became of a symbol, a script or a make target that a document names.

use std::collections::BTreeSet;

use foldhash::HashMap;
use strata_code::audit::declarations::{self, Finder};
use strata_code::audit::{Kind, renames, scripts, spelling};
use strata_code::git::{Edit, ObjectId, Version};
use strata_code::mentions::Name;
use strata_core::error::Result;

use super::past::Past;
use super::{Fate, Suspect};

/// A declaration may be moved or renamed back and forth, so following it needs an end.
const MAX_STEPS: usize = 20;

/// The last removal of a name, and what it is called today.
#[derive(Clone)]
struct Ending {
    commit: usize,
    now: Option<String>,
    is_sure: bool,
    /// Whether the code reads that name from the environment.
    is_setting: bool,
}

pub struct Names<'a> {
    past: &'a Past,
    sought: Sought<'a>,
    /// The sought names that each version read so far declares.
    declared: HashMap<ObjectId, Vec<&'a Name>>,
    /// For each sought name, the files that declared it in some commit that wrote a suspect.
    homes: HashMap<&'a Name, BTreeSet<String>>,
    endings: HashMap<&'a Name, Option<Ending>>,
}

/// The symbols and commands among the suspects.
struct Sought<'a> {
    symbols: Vec<&'a Name>,
    commands: Vec<&'a Name>,
    finder: Finder,
}

fn word(name: &Name) -> &str {
    match name {
        Name::Symbol(word) | Name::Command(_, word) => word,
        _ => "",
    }
}

fn may_declare(path: &str, name: &Name) -> bool {
    match name {
        Name::Command(runner, _) => scripts::runner_of(path) == Some(*runner),
        _ => declarations::is_own_code(path),
    }
}

fn declares(text: &str, name: &Name) -> bool {
    match name {
        Name::Command(runner, script) => {
            text.contains(script.as_str()) && scripts::scripts(*runner, text).contains_key(script)
        }
        _ => declarations::declaration_of(word(name), text).is_some(),
    }
}

impl<'a> Sought<'a> {
    fn is_relevant(&self, path: &str) -> bool {
        match scripts::runner_of(path) {
            Some(_) => !self.commands.is_empty(),
            None => !self.symbols.is_empty() && declarations::is_own_code(path),
        }
    }

    fn declared_in(&self, path: &str, text: &str) -> Vec<&'a Name> {
        let mut declared = Vec::new();
        if let Some(runner) = scripts::runner_of(path) {
            let scripts = scripts::scripts(runner, text);
            let is_offered =
                |name: &&Name| may_declare(path, name) && scripts.contains_key(word(name));
            declared.extend(self.commands.iter().copied().filter(is_offered));
            return declared;
        }
        for (position, span) in self.finder.find(text) {
            let name = self.symbols[position];
            if !declared.contains(&name) && declarations::is_declaration(text, span) {
                declared.push(name);
            }
        }
        declared
    }
}

impl<'a> Names<'a> {
    /// Reads the code as it was whenever one of the suspects was written. Each version is read once.
    pub fn new(
        past: &'a Past,
        suspects: &[Suspect<'a>],
        writings: &[Option<&Edit>],
    ) -> Result<Self> {
        let _span = tracing::debug_span!("read old code").entered();
        let (mut symbols, mut commands, mut commits) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (suspect, writing) in suspects.iter().zip(writings) {
            let (name, Some(writing)) = (&suspect.mention.name, writing) else { continue };
            match name {
                Name::Symbol(_) => symbols.push(name),
                Name::Command(..) => commands.push(name),
                _ => continue,
            }
            commits.insert(writing.commit);
        }
        for names in [&mut symbols, &mut commands] {
            names.sort_by_key(|name| word(name));
            names.dedup();
        }
        let finder = Finder::new(&symbols.iter().map(|name| word(name)).collect::<Vec<_>>());
        let sought = Sought { symbols, commands, finder };

        let mut versions = Vec::new();
        let mut previous = Version::Empty;
        for id in commits.into_iter().filter_map(|commit| past.id(commit)) {
            let version = past.repo.at(id)?;
            for change in past.repo.changes(&previous, &version, "")? {
                if let Some(blob) = change.new.filter(|_| sought.is_relevant(&change.path)) {
                    versions.push(((change.path, blob), blob));
                }
            }
            previous = version;
        }
        // Git stores one version of a file as a change to the next, so they are fastest read together.
        versions.sort_by(|((one, _), _), ((other, _), _)| one.cmp(other));
        let mut seen = foldhash::HashSet::default();
        versions.retain(|(version, _)| seen.insert(version.clone()));
        let read = past.map_texts(versions, |(path, blob), text| {
            (path.clone(), *blob, sought.declared_in(path, text))
        })?;

        let mut homes: HashMap<_, BTreeSet<_>> = HashMap::default();
        let mut declared = HashMap::default();
        for (path, blob, names) in read {
            for name in &names {
                homes.entry(*name).or_default().insert(path.clone());
            }
            declared.insert(blob, names);
        }
        Ok(Self { past, sought, declared, homes, endings: HashMap::default() })
    }

    /// `None` unless the suspect is a symbol or command that was declared when it was written.
    pub fn fate(&mut self, suspect: Suspect<'a>, writing: &Edit) -> Result<Option<Fate>> {
        let name = &suspect.mention.name;
        let homes: Vec<_> = self.homes.get(name).into_iter().flatten().cloned().collect();
        let (mut declarations, mut was_setting) = (0, false);
        for path in &homes {
            let blob = self.past.file(writing.commit, path)?;
            if self.is_declared(name, path, blob)? {
                declarations += 1;
                was_setting |= declarations::is_setting(word(name), &self.past.text(blob)?);
            }
        }
        if declarations == 0 {
            return Ok(None);
        }
        if !self.endings.contains_key(name) {
            let ending = self.ending(name, homes)?;
            self.endings.insert(name, ending);
        }
        let Some(Ending { commit, now, is_sure, is_setting }) = self.endings[name].clone() else {
            return Ok(None);
        };
        // Where several files declared it, the document may have meant another one.
        let is_sure = is_sure && declarations == 1 && is_setting == was_setting;
        let (text, old) = (suspect.text(), word(name));
        let (kind, now) = match name {
            Name::Command(runner, _) => {
                (Kind::GoneCommand, now.and_then(|new| spelling::command(*runner, text, old, &new)))
            }
            _ => (Kind::GoneSymbol, now.map(|new| spelling::symbol(text, old, &new))),
        };
        let replacement = now.clone().filter(|_| is_sure);
        Ok(Some(Fate { kind, target: old.to_owned(), commit, now, is_sure, replacement }))
    }

    fn is_declared(&mut self, name: &Name, path: &str, blob: Option<ObjectId>) -> Result<bool> {
        let Some(blob) = blob else { return Ok(false) };
        // A name that a sought one was renamed to is not itself sought.
        if !self.homes.contains_key(name) {
            return Ok(declares(&self.past.text(Some(blob))?, name));
        }
        if !self.declared.contains_key(&blob) {
            let names = self.sought.declared_in(path, &self.past.text(Some(blob))?);
            self.declared.insert(blob, names);
        }
        Ok(self.declared[&blob].contains(&name))
    }

    /// Follows a name through its moves and renames.
    fn ending(&mut self, name: &Name, homes: Vec<String>) -> Result<Option<Ending>> {
        let Trail::Removed(first) = self.follow(name, homes)? else { return Ok(None) };
        let (mut name, mut removal, mut is_sure) = (name.clone(), first, true);
        for _ in 0..MAX_STEPS {
            let Some((new_name, home, is_sure_step)) = self.renamed(&name, removal)? else { break };
            is_sure &= is_sure_step;
            let newest = self.past.log.edits_to(&home).next().and_then(|edit| edit.new);
            match self.follow(&new_name, vec![home])? {
                Trail::Present => {
                    let now = Some(word(&new_name).to_owned());
                    let is_setting =
                        declarations::is_setting(word(&new_name), &self.past.text(newest)?);
                    return Ok(Some(Ending { commit: first.commit, now, is_sure, is_setting }));
                }
                Trail::Removed(next) => (name, removal) = (new_name, next),
                Trail::Lost => break,
            }
        }
        Ok(Some(Ending { commit: first.commit, now: None, is_sure: false, is_setting: false }))
    }

    /// Follows a name from file to file, to the last edit that removed it.
    fn follow(&mut self, name: &Name, mut homes: Vec<String>) -> Result<Trail<'a>> {
        let log = &self.past.log;
        let mut last: Option<&Edit> = None;
        let mut next = 0;
        while let Some(path) = homes.get(next).cloned().filter(|_| next < MAX_STEPS) {
            next += 1;
            let newest = log.edits_to(&path).next().and_then(|edit| edit.new);
            if self.is_declared(name, &path, newest)? {
                return Ok(Trail::Present);
            }
            let Some(removal) = self.removal_from(name, &path)? else { continue };
            if last.is_none_or(|last| removal.commit < last.commit) {
                last = Some(removal);
            }
            for edit in log.edits_in(removal.commit) {
                let is_unseen =
                    may_declare(&edit.path, name) && !homes.iter().any(|home| **home == *edit.path);
                if is_unseen && self.is_declared(name, &edit.path, edit.new)? {
                    homes.push(edit.path.to_string());
                }
            }
        }
        Ok(last.map_or(Trail::Lost, Trail::Removed))
    }

    /// The last edit that took a name out of a file. A merge counts only if no other commit did it.
    fn removal_from(&mut self, name: &Name, path: &str) -> Result<Option<&'a Edit>> {
        let past = self.past;
        for in_merges in [false, true] {
            for edit in
                past.log.edits_to(path).filter(|edit| past.is_merge(edit.commit) == in_merges)
            {
                if self.is_declared(name, path, edit.old)?
                    && !self.is_declared(name, path, edit.new)?
                {
                    return Ok(Some(edit));
                }
            }
        }
        Ok(None)
    }

    /// The name that an edit gave to a declaration, the file that it is in afterwards, and whether
    /// that is certain.
    fn renamed(&self, name: &Name, removal: &'a Edit) -> Result<Option<(Name, String, bool)>> {
        let after = self.past.counterpart(removal)?.unwrap_or(removal);
        let (old, new) = (self.past.text(removal.old)?, self.past.text(after.new)?);
        let new_name = match name {
            Name::Command(runner, script) => scripts::new_name(*runner, script, &old, &new)
                .map(|new| Name::Command(*runner, new)),
            _ => declarations::new_name(word(name), &old, &new).map(Name::Symbol),
        };
        let Some(new_name) = new_name else { return Ok(None) };
        let (old_word, new_word) = (word(name), word(&new_name));
        let is_sure = match name {
            Name::Command(runner, _) => {
                after.path == removal.path
                    && scripts::runs_the_same(*runner, old_word, &old, new_word, &new)
            }
            _ => declarations::only_declaration(old_word, &old).is_some_and(|declaration| {
                let renamed = spelling::symbol(&declaration, old_word, new_word);
                declarations::only_declaration(new_word, &new) == Some(renamed)
                    && renames::is_telling(old_word, &declaration)
                    || self.past.were_uses_renamed(removal.commit, old_word, new_word)
            }),
        };
        Ok(Some((new_name, after.path.to_string(), is_sure)))
    }
}

/// Where following a name ends.
enum Trail<'a> {
    /// The newest commit, or what is staged, still declares it.
    Present,
    Removed(&'a Edit),
    /// No edit in this clone removes it.
    Lost,
}
