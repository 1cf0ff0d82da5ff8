//! Whether each coding agent's set-up is whole, up to date, and shared with the team.

use std::path::Path;

use strata_code::git::program::{git, output};
use strata_code::workdir::Workdir;
use strata_core::agent_files::{self, AGENTS_MD, Agent, CLAUDE_MD, Part};
use strata_core::error::{Error, Result};
use strata_core::model::CommandLine;
use strata_core::model::prose::count;
use strata_core::syntax::text_of;

use super::agents::MAX_FILE_BYTES;
use crate::Context;
use crate::store::Project;

/// One of an agent's files as it is on disk.
pub struct Found {
    pub part: Part,
    pub path: &'static str,
    /// Empty where there is no such file.
    pub text: String,
}

impl Found {
    pub fn has_the_part(&self) -> bool {
        self.part.is_in(&self.text) == Ok(true)
    }
}

/// The files of an agent's instructions, server and hooks, in that order.
pub fn files_of(project: &Project, agent: Agent) -> [Found; 3] {
    let read = |path: &str| {
        let bytes = project.read(path, MAX_FILE_BYTES).ok().flatten().unwrap_or_default();
        text_of(&bytes).into_owned()
    };
    agent.parts().map(|part| {
        let text = read(part.path);
        if part.path == CLAUDE_MD && agent_files::imports_agents_md(&text) {
            Found { part, path: AGENTS_MD, text: read(AGENTS_MD) }
        } else {
            Found { path: part.path, part, text }
        }
    })
}

/// For `doctor`: a finding for each agent that has any part of a set-up here.
pub fn check_agents(project: &Project) -> Vec<Result<String>> {
    let mut findings = Vec::new();
    for agent in Agent::ALL {
        let files = files_of(project, agent);
        if files.iter().any(Found::has_the_part) {
            findings.push(check(project, agent, &files));
        }
    }
    findings
}

fn check(project: &Project, agent: Agent, files: &[Found; 3]) -> Result<String> {
    let name = agent.name();
    let command = CommandLine::strata("init").option("--agent", name);
    let [.., hooks] = files;
    if hooks.text.contains("strata brief") {
        return Err(Error::new(format!("{name}: a hook in {} runs `strata brief`", hooks.path))
            .help(format!("delete it, and run `{command}`, whose hooks give the briefing")));
    }
    let mut problems = Vec::new();
    for Found { part, path, text } in files {
        match part.is_in(text).and_then(|is_there| Ok((is_there, part.add_to(text)?))) {
            Err(error) => problems.push(format!("{path}: {error}")),
            Ok((false, _)) => problems.push(format!("{} is missing from {path}", part.name())),
            Ok((true, updated)) if !updated.lines().eq(text.lines()) => {
                problems.push(format!("{path} is out of date"));
            }
            Ok((true, _)) => {}
        }
    }
    if !problems.is_empty() {
        return Err(
            Error::new(format!("{name}: {}", problems.join("; "))).help(format!("run `{command}`"))
        );
    }
    let mut paths: Vec<&str> = files.iter().map(|file| file.path).collect();
    paths.dedup();
    match hooks_out_of_reach(project, agent).or_else(|| ignored_by_git(project, &paths)) {
        Some(problem) => Err(Error { message: format!("{name}: {problem}"), ..problem }),
        None => Ok(format!("{name} has its instructions, the MCP server and the hooks")),
    }
}

/// Whether an agent's settings in this very folder have Strata's hooks.
pub fn has_hooks_in(folder: &Path, agent: Agent) -> bool {
    let [.., hooks] = agent.parts();
    let bytes = Workdir::at(folder).and_then(|folder| folder.read(hooks.path, MAX_FILE_BYTES));
    hooks.is_in(&text_of(&bytes.ok().flatten().unwrap_or_default())) == Ok(true)
}

/// Copilot reads hooks only at the top of the repository, and Strata writes nothing outside its project.
pub(super) fn hooks_out_of_reach(project: &Project, agent: Agent) -> Option<Error> {
    let (prefix, [.., hooks]) = (project.prefix(), agent.parts());
    if agent != Agent::Copilot || prefix.is_empty() || has_hooks_in(project.top(), agent) {
        return None;
    }
    let (path, folder) = (hooks.path, prefix.trim_end_matches('/'));
    let problem =
        "the hooks will not run, since Copilot reads them only at the top of the repository";
    let remedy =
        format!("copy {folder}/{path} to {path}, and add \"cwd\": \"{folder}\" to each hook");
    Some(Error::new(problem).help(remedy))
}

/// Says which of these files will not reach teammates.
pub(super) fn ignored_by_git(project: &Project, paths: &[&str]) -> Option<Error> {
    // Git exits 1 where it ignores none of them.
    let ignored =
        output(git(&project.root), &[&["check-ignore", "--"], paths].concat(), b"").ok()?;
    let command = CommandLine::git("add").flag("--force").operands(ignored.lines());
    let ignored = ignored.lines().collect::<Vec<_>>().join(", ");
    Some(
        Error::new(format!(
            "Git ignores {ignored}, so teammates will lack that part of the set-up"
        ))
        .help(format!("to share it, run `{command}`")),
    )
}

/// For `doctor`: proposals that wait are no use to anyone until a person sees them.
pub fn check_inbox(context: &Context) -> Result<String> {
    match context.inbox_ids().len() {
        0 => Ok("no proposal is waiting".into()),
        waiting => Err(Error::new(format!("the inbox has {}", count(waiting, "proposal")))
            .help("run `strata inbox`")),
    }
}
