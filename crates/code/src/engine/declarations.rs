//! What became of a name that some file declared: it is followed from file to file and through its
//! renames. A detector says only what a declaration looks like.

use foldhash::HashMap;
use strata_core::syntax::text_of;
use strata_core::text::paths::is_within;

use super::handing_over::may_hand_over;
use super::homes::Homes;
use super::{Claim, Engine, Finder};
use crate::codebase::{Content, File};
use crate::detectors::{Became, DETECTORS, Ending};
use crate::history::{Edit, History, certainty};
use crate::mentions::{Mention, Usage};

/// A declaration may be moved or renamed back and forth, so following it needs an end.
const MAX_STEPS: usize = 20;

pub trait Declares: Sync {
    /// The part of a name that its declaration spells out.
    fn word<'n>(&self, name: &'n str) -> &'n str {
        name
    }

    /// Each way in which a declaration may spell that word.
    fn spellings(&self, name: &str) -> Vec<String> {
        vec![self.word(name).into()]
    }

    /// Whether the file that has just lost a declaration may still offer the name, in some way that
    /// `declares` cannot read.
    fn may_still_offer(&self, _name: &str, _text: &str) -> bool {
        false
    }

    /// Whether the name would still work if another repository declared it.
    fn can_be_handed_over(&self) -> bool {
        true
    }

    /// Of the name, only what comes before its `word` may make a difference.
    fn may_declare(&self, name: &str, path: &str) -> bool;

    fn declares(&self, name: &str, text: &str) -> bool;

    /// What a name that the `old` text declares seems to be called in the `new` one.
    fn new_name(&self, _name: &str, _old: &str, _new: &str) -> Option<String> {
        None
    }

    /// Whether such a rename is certain, so that `--fix` may write it. Each pair has the old one first.
    fn is_sure(
        &self,
        _names: [&str; 2],
        _files: [certainty::File<'_>; 2],
        _were_uses_renamed: &dyn Fn() -> bool,
    ) -> bool {
        false
    }

    /// Whether today's name is the same sort of thing as the one that a claim was written about.
    fn is_same_sort(&self, _names: [&str; 2], _texts: [&str; 2]) -> bool {
        true
    }

    /// A mention's text with the new name in it.
    fn respell(&self, mention: &Mention, new_name: &str) -> Option<String> {
        Some(Finder::new([&*mention.name]).replace(&mention.text, new_name))
    }
}

impl<'a> Engine<'a> {
    /// `Detector::fates`, for names that no file of today declares.
    pub fn follow(&self, absent: &[Claim<'a>]) -> Vec<Option<Ending>> {
        let Some(first) = absent.first() else { return Vec::new() };
        let detector = DETECTORS[first.mention.detector].declarations();
        let detector = detector.expect("only a detector that has declarations follows them");
        let follower = Follower { history: self.history, detector, kind: first.mention.kind() };
        let all_homes = self.homes.get().expect("`check` finds them before it asks for any fate");
        let mut trails = HashMap::default();
        let fate = |claim: &Claim<'a>| {
            let mut homes =
                all_homes.get(&(claim.written, (claim.mention.detector, claim.name())))?.clone();
            // A name that several files declared is a common one, which a sample may use for its own ends.
            let is_common = claim.mention.usage == Usage::Sampled && homes.len() > 1;
            homes.retain(|(path, _)| is_within(path, claim.within));
            if homes.is_empty() || is_common {
                return None;
            }
            let paths: Vec<String> = homes.iter().map(|(path, _)| path.clone()).collect();
            let trail = trails
                .entry((claim.name(), paths.clone()))
                .or_insert_with(|| follower.trail(claim.name(), paths));
            Some(follower.ending(claim, &homes, trail.as_ref()?))
        };
        absent.iter().map(fate).collect()
    }
}

/// Whether a new name is led by a module that it has left, as `chain.Parallel` may be, or by a type
/// that its file does not know, as `Event::Update` may be. The declaration is then not the whole story.
fn has_a_wrong_owner(name: &str, old_path: &str, (path, text): certainty::File<'_>) -> bool {
    let is_in = |path: &str, owner: &str| path.split(['/', '.']).any(|part| part == owner);
    let is_unknown_type =
        |owner: &str| owner.starts_with(char::is_uppercase) && !text.contains(owner);
    let mut owners = name.rsplit(['.', ':', '#']).skip(1).filter(|owner| !owner.is_empty());
    owners.any(|owner| !is_in(path, owner) && (is_in(old_path, owner) || is_unknown_type(owner)))
}

struct Follower<'a> {
    history: &'a History<'a>,
    detector: &'a dyn Declares,
    /// Keeps one detector's facts apart from another's.
    kind: &'static str,
}

/// The last removal of a name, and what it is called today.
struct Trail {
    commit: usize,
    now: Option<Rename>,
    /// Whether it may still work, though nothing here is seen to declare it.
    may_live_on: bool,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Rename {
    name: String,
    path: String,
    is_sure: bool,
}

/// Where following a name from file to file ends.
enum Whereabouts<'a> {
    DeclaredIn(String),
    Removed(Edit<'a>),
    /// No edit in this clone removes it.
    Unknown,
}

impl<'a> Follower<'a> {
    fn ending(&self, claim: &Claim<'_>, homes: &Homes, trail: &Trail) -> Ending {
        let Self { history, detector, .. } = *self;
        let outcome = || {
            let Rename { name, path, is_sure } = trail.now.as_ref()?;
            let now = detector.respell(claim.mention, name)?;
            // Where several files declared it, the document may have meant another one.
            let ([(home, blob)], true) = (&homes[..], is_sure) else {
                return Some(Became::PerhapsRenamed(now));
            };
            let then = history.text(home, blob.parse().ok().map(Content::InGit));
            let today = history.text(path, history.codebase.listed(path).map(|file| file.content));
            if !detector.is_same_sort([claim.name(), name], [&then, &today])
                || has_a_wrong_owner(&now, home, (path, &today))
            {
                return Some(Became::PerhapsRenamed(now));
            }
            Some(Became::Renamed { spelling: Some(now.clone()), now })
        };
        let outcome =
            if trail.may_live_on { Became::Doubtful } else { outcome().unwrap_or(Became::Gone) };
        Ending { target: claim.name().into(), commit: trail.commit, outcome }
    }

    /// Follows a name through its moves and renames.
    fn trail(&self, name: &str, homes: Vec<String>) -> Option<Trail> {
        let Whereabouts::Removed(first) = self.whereabouts(name, homes) else { return None };
        let may_remain = || {
            let after = self.history.counterpart(first).unwrap_or(first);
            self.detector.may_still_offer(name, &self.history.text(after.path, after.new))
        };
        if self.history.fact(first.commit, (self.kind, "remains", first.path, name), may_remain) {
            return Some(Trail { commit: first.commit, now: None, may_live_on: true });
        }
        let (mut name, mut removal, mut is_sure) = (name.to_owned(), first, true);
        for _ in 0..MAX_STEPS {
            let question = (self.kind, "renamed", removal.path, &name);
            let Some(step) =
                self.history.fact(removal.commit, question, || self.rename_by(removal, &name))
            else {
                break;
            };
            (name, is_sure) = (step.name, is_sure && step.is_sure);
            match self.whereabouts(&name, vec![step.path]) {
                Whereabouts::DeclaredIn(path) => {
                    let now = Some(Rename { name, path, is_sure });
                    return Some(Trail { commit: first.commit, now, may_live_on: false });
                }
                Whereabouts::Removed(next) => removal = next,
                Whereabouts::Unknown => break,
            }
        }
        let may_live_on = self.detector.can_be_handed_over() && may_hand_over(self.history, first);
        Some(Trail { commit: first.commit, now: None, may_live_on })
    }

    fn whereabouts(&self, name: &str, mut homes: Vec<String>) -> Whereabouts<'a> {
        let Self { history, detector, kind } = *self;
        let declares = |bytes: &[u8]| detector.declares(name, &text_of(bytes));
        let is_in = |file: &File| declares(&history.bytes(&file.path, Some(file.content)));
        let mut last: Option<Edit<'_>> = None;
        for next in 0..MAX_STEPS {
            let Some(path) = homes.get(next).cloned() else { break };
            if history
                .codebase
                .listed(&path)
                .is_some_and(|file| history.learn(file, (kind, name), declares))
            {
                return Whereabouts::DeclaredIn(path);
            }
            let Some(removal) = history.last_removal(&path, (kind, name), is_in) else { continue };
            if last.is_none_or(|last| removal.commit < last.commit) {
                last = Some(removal);
            }
            let moved_to: Vec<String> =
                history.fact(removal.commit, (kind, "moved to", name), || {
                    let edits = history
                        .edits_in(removal.commit)
                        .into_iter()
                        .filter(|edit| detector.may_declare(name, edit.path));
                    let files = edits.filter_map(|edit| Some(File::new(edit.path, edit.new?)));
                    files.filter(is_in).map(|file| file.path).collect()
                });
            for path in moved_to {
                if !homes.contains(&path) {
                    homes.push(path);
                }
            }
        }
        last.map_or(Whereabouts::Unknown, Whereabouts::Removed)
    }

    /// The name that an edit gave to a declaration which it seems to remove.
    fn rename_by(&self, removal: Edit<'_>, name: &str) -> Option<Rename> {
        let Self { history, detector, .. } = *self;
        let after = history.counterpart(removal).unwrap_or(removal);
        let (old, new) =
            (history.text(removal.path, removal.old), history.text(after.path, after.new));
        let new_name = detector.new_name(name, &old, &new)?;
        let were_uses_renamed = || {
            history.were_uses_renamed(removal.commit, detector.word(name), detector.word(&new_name))
        };
        let is_sure = detector.is_sure(
            [name, &new_name],
            [(removal.path, &old), (after.path, &new)],
            &were_uses_renamed,
        );
        Some(Rename { name: new_name, path: after.path.into(), is_sure })
    }
}
