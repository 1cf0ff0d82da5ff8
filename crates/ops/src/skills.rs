//! `skill prove` and `skill build`: a procedure that has worked twice becomes an Agent Skill.

use serde::Serialize;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::{Act, Id};
use strata_core::skill::{self, Built, PROOFS_NEEDED};

use super::common::built_skills::{CLAUDE_SKILLS, OPEN_SKILLS, SkillFile};
use super::common::judgment::Signed;
use super::{Context, Draft, Judgment, Stamping, Written};

#[derive(Clone, Debug, Serialize)]
pub struct Proved {
    pub id: Id,
    /// Independent proofs of its present text.
    pub proofs: usize,
    pub needed: usize,
    /// Whether `skill build` would now take it.
    pub ready: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Skills {
    pub built: Vec<Skill>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Skill {
    pub id: Id,
    pub name: String,
    pub path: String,
}

pub fn prove(
    context: &Context,
    id: &str,
    evidence: &str,
    by: Option<String>,
) -> Result<Written<Proved>> {
    if skill::evidence(evidence).as_str().is_empty() {
        return Err(Error::new("a proof needs evidence")
            .help("say what showed that it worked with `--evidence`"));
    }
    let signed = Judgment::new(evidence, by).sign(context)?;
    context.write(Stamping::All, |draft| {
        let ix = draft.target(id)?;
        if skill::proofs(&draft.view().corpus[ix]).contains(&skill::evidence(evidence)) {
            return Err(Error::new(format!("`{id}` is already proved by this evidence"))
                .help("a second proof must come from another use of the procedure"));
        }
        draft.prove(ix, &signed)
    })
}

/// Builds the named procedures, or given none, each of the project's that is ready.
pub fn build(context: &Context, ids: &[String]) -> Result<Written<Skills>> {
    context.write(Stamping::All, |draft| {
        let view = draft.view();
        let is_procedure = |ix: Ix| view.corpus[ix].is_procedure();
        let followed = view.retrievals(&context.followers(view, is_procedure)?).proofs();
        let check =
            |ix: Ix| skill::check_buildable(&view.corpus, &view.flags, &followed, ix).map(|()| ix);
        let procedures = match ids {
            [] => view.by_id(view.corpus.own().filter(|ix| is_procedure(*ix)).flat_map(check)),
            _ => ids.iter().map(|id| check(view.corpus.lookup(id)?)).collect::<Result<_>>()?,
        };
        let (existing, folders) = (SkillFile::all(&context.project), folders(context));
        let mut built = Vec::new();
        for (ix, folder) in
            procedures.iter().flat_map(|ix| folders.iter().map(move |folder| (*ix, folder)))
        {
            match draft.build(ix, folder, &existing) {
                Ok(skill) => built.push(skill),
                Err(error) if ids.is_empty() => draft.skip(error),
                Err(error) => return Err(error),
            }
        }
        Ok(Skills { built })
    })
}

/// Where the agents that this project uses look for skills.
fn folders(context: &Context) -> Vec<String> {
    let uses = |signs: &[&str]| signs.iter().any(|sign| context.project.root.join(sign).exists());
    let claude = uses(&[".claude", "CLAUDE.md"]);
    let others = !claude || uses(&[".agents", ".codex", ".cursor"]);
    let wanted =
        [claude.then_some(CLAUDE_SKILLS), others.then_some(OPEN_SKILLS)].into_iter().flatten();
    let mut folders: Vec<_> = wanted
        .map(|folder| context.project.real_path(folder).unwrap_or_else(|_| folder.into()))
        .collect();
    folders.dedup();
    folders
}

impl Draft<'_> {
    /// Logs a successful use of a procedure's present text. The evidence is the reason that was signed.
    pub(super) fn prove(&mut self, ix: Ix, signed: &Signed) -> Result<Proved> {
        skill::check_provable(&self.view().corpus, ix)?;
        let text = self.view().corpus[ix].fingerprint.to_string();
        self.edit(ix, |editor| signed.log(editor, Act::Proved, vec![("text", Some(text.into()))]))?;
        let (context, view) = (self.context, self.refresh());
        let followed = view.retrievals(&context.followers(view, |entry| entry == ix)?).proofs();
        Ok(Proved {
            id: view.corpus.name(ix),
            proofs: skill::proof_count(&view.corpus, &followed, ix),
            needed: PROOFS_NEEDED,
            ready: skill::check_buildable(&view.corpus, &view.flags, &followed, ix).is_ok(),
        })
    }

    fn build(&mut self, ix: Ix, folder: &str, existing: &[SkillFile]) -> Result<Skill> {
        let corpus = &self.view().corpus;
        let is_its = |built: &Built| corpus.find(&built.source) == Ok(ix);
        // A skill keeps its name when its procedure is renamed, since people invoke it by that.
        let earlier =
            existing.iter().find(|file| is_its(&file.built) && file.path.starts_with(folder));
        let id = corpus.name(ix);
        let name = earlier.map_or_else(|| skill::name_for(&id), |file| file.name.clone());
        let path = format!("{folder}/{name}/SKILL.md");
        let obstacle = self.read(&path)?.and_then(|bytes| {
            match Built::read(&strata_core::syntax::text_of(&bytes)) {
                Some(built) if is_its(&built) => {
                    built.is_hand_edited.then_some("it was edited by hand")
                }
                _ => Some("it was not built from this procedure"),
            }
        });
        if let Some(why) = obstacle {
            return Err(Error::new(format!("{path} is left alone, because {why}")).help(format!(
                "move what should stay into `{id}`, delete the file, and build again"
            )));
        }
        let text = self.skill_text(&path, &name, ix, false)?;
        if earlier.is_none_or(|file| !file.says(&text)) {
            self.put(&path, Some(text.into()))?;
        }
        Ok(Skill { id, name, path })
    }
}
