//! `audit --judge`: a model reads each suspect, and those that it finds false become findings.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strata_code::detectors::Became;
use strata_code::engine::{is_for_agents, reading_order};
use strata_code::workdir::Workdir;
use strata_core::error::Result;
use strata_core::judge::{Answer, MAX_REASON, Question, Verdict, abridge};
use strata_core::model::prose::{excerpt, printable};
use strata_core::syntax::MAX_ENTRY_BYTES;
use strata_core::text::blocks::blocks;

use super::{Audited, Evidence, Finding, Suspect};
use crate::Context;
use crate::judging::{Choice, Judge, no_judge};
use crate::store::{Disclosure, Project};

pub const CONTRADICTED: &str = "contradicted";

const INSTRUCTIONS: &str = "\
A project's code has changed. Each question has a passage of its documentation that was left as it \
was, and the parts of the change that share words with it. Sharing words proves nothing, and most of \
these passages are still right. Decide whether the change has made the passage wrong.

- `false`: the change shows that something in the passage is no longer so, and a reader would be \
misled. For example a name, path, option, default, version, count or behaviour now differs, something \
that it describes is gone or deprecated, an example would no longer work, or a list that it gives as \
complete now lacks an item.
- `holds`: the change does not contradict it. A passage is not false for leaving out something new, \
for telling of the past, or for being about another thing with a like name.
- `unsure`: it may be wrong, but the change as shown does not settle that.

In a diff, lines with `-` are gone, lines with `+` are new, and `…` stands for lines that are left out.";

/// Enough for the head of a short table, or the sentence that leads into a list.
const LINES_BEFORE: usize = 5;
const MAX_BYTES_BEFORE: usize = 400;
const MAX_PASSAGE: usize = 8_000;

#[derive(Deserialize)]
struct Reading {
    verdict: Verdict,
    why: String,
    change: Option<usize>,
    wording: Option<String>,
}

impl Answer for Reading {
    const REQUEST: &str = "Give `why` in one sentence, and then the `verdict`. For a false passage, \
        give as `change` the number of the change that shows it, and as `wording` the whole passage \
        as it should now read, with its markup and line breaks, and altered as little as can be. \
        Otherwise give 0 and an empty text.";

    fn keys() -> Value {
        let text = json!({"type": "string"});
        json!({"why": text, "verdict": Verdict::schema(), "change": {"type": "integer"}, "wording": text})
    }

    fn is_complete(&self) -> bool {
        !self.why.trim().is_empty()
    }
}

/// What the judge said of a suspect that stays one.
#[derive(Serialize)]
pub struct Opinion {
    pub verdict: Verdict,
    pub why: String,
}

/// What a finding has when it is the judge's.
#[derive(Serialize)]
pub struct Contradiction {
    pub end_line: usize,
    pub why: String,
    /// The hunk that shows it.
    pub evidence: Vec<Evidence>,
    /// What the judge would put in place of the finding's lines. No command writes it.
    pub wording: Option<String>,
}

/// The settings are not even read where the user names a judge, so a branch has no say in it.
pub fn open_judge(choice: &Choice, dir: &Path, workdir: &Workdir) -> Result<Judge> {
    if let Some(named) = choice.named(workdir, None)? {
        return Ok(named);
    }
    let root = Project::root_above(dir).map_err(|_| no_judge())?;
    choice.of_store(&Context::open(&root, None)?)?.ok_or_else(no_judge)
}

pub fn judge_suspects(judge: &Judge, workdir: &Workdir, audited: &mut Audited) {
    let disclosure = Disclosure::local(workdir);
    let about = |suspect: &Suspect| {
        let bytes = workdir.read(&suspect.path, MAX_ENTRY_BYTES).ok().flatten().unwrap_or_default();
        question(suspect, &disclosure.text(&suspect.path, &bytes).unwrap_or_default())
    };
    let stats_of = |suspect: &Suspect| {
        let code = suspect.evidence.iter().map(|hunk| &hunk.path);
        Vec::from_iter(code.chain([&suspect.path]).map(|path| workdir.stat(path)))
    };
    let as_shown = Vec::from_iter(audited.suspects.iter().map(stats_of));
    let (replies, problems) = judge.ask(&Vec::from_iter(audited.suspects.iter().map(about)));
    audited.warnings.extend(problems);

    let suspects = std::mem::take(&mut audited.suspects).into_iter();
    for ((mut suspect, mut reply), as_shown) in suspects.zip(replies).zip(as_shown) {
        // A judge takes minutes, in which the user may have gone on working.
        if stats_of(&suspect) != as_shown {
            reply = Err("the document or the code changed while it was being judged".into());
        }
        let unsure = |why| Reading { verdict: Verdict::Unsure, why, change: None, wording: None };
        let mut reading = reply.unwrap_or_else(unsure);
        reading.why = excerpt(&reading.why, MAX_REASON);
        if reading.verdict == Verdict::False {
            audited.findings.push(finding(suspect, reading));
        } else {
            suspect.judge = Some(Opinion { verdict: reading.verdict, why: reading.why });
            audited.suspects.push(suspect);
        }
    }
    audited
        .findings
        .sort_by(|a, b| (reading_order(&a.path), a.line).cmp(&(reading_order(&b.path), b.line)));
}

/// No line's number is in it, so that an edit elsewhere in the document makes no new question.
fn question(suspect: &Suspect, document: &str) -> Question {
    let before: Vec<&str> = document.lines().take(suspect.line - 1).collect();
    let with_a_block = format!("{}\n\nHere", before.join("\n"));
    let headings = blocks(&with_a_block).pop().map(|block| block.headings).unwrap_or_default();
    let lead = before[before.len().saturating_sub(LINES_BEFORE)..].join("\n");
    let lead = &lead[lead.ceil_char_boundary(lead.len().saturating_sub(MAX_BYTES_BEFORE))..];

    let mut question = Question::new(INSTRUCTIONS);
    let place = [vec![suspect.path.clone()], headings].concat().join(" > ");
    question.show("Where it stands, and the lines before it", &format!("{place}\n\n{lead}"));
    question.show("The passage", &abridge(&suspect.text, &suspect.evidence[0].diff, MAX_PASSAGE));
    if let Some(subject) = &suspect.subject {
        question.show("The commit's subject", &excerpt(subject, 200));
    }
    for (number, Evidence { path, diff }) in (1..).zip(&suspect.evidence) {
        question.show(format_args!("Change {number}"), &format!("{path}\n{diff}"));
    }
    question
}

/// It covers only the lines that the wording alters.
fn finding(mut suspect: Suspect, Reading { why, change, wording, .. }: Reading) -> Finding {
    // A wording for a passage that was shown in part would drop the rest.
    let wording = wording.filter(|it| !it.trim().is_empty() && suspect.text.len() <= MAX_PASSAGE);
    let wording = wording.map(|wording| printable(wording.trim_end()));
    let mut old: Vec<&str> = suspect.text.lines().collect();
    let mut new: Vec<&str> = wording.iter().flat_map(|wording| wording.lines()).collect();
    if old == new {
        new.clear();
    }
    let mut line = suspect.line;
    while old.len() > 1 && new.len() > 1 && old[0] == new[0] {
        old.remove(0);
        new.remove(0);
        line += 1;
    }
    while old.len() > 1 && new.len() > 1 && old.last() == new.last() {
        old.pop();
        new.pop();
    }

    let named = change.and_then(|number| number.checked_sub(1));
    let hunk = named.filter(|nth| *nth < suspect.evidence.len()).unwrap_or(0);
    let contradiction = Contradiction {
        end_line: line + old.len().saturating_sub(1),
        why,
        evidence: vec![suspect.evidence.swap_remove(hunk)],
        wording: (!new.is_empty()).then(|| new.join("\n")),
    };
    Finding {
        kind: CONTRADICTED,
        line,
        column: 1,
        text: old.join("\n"),
        for_agents: is_for_agents(&suspect.path),
        path: suspect.path,
        commit: suspect.commit,
        date: suspect.date,
        subject: suspect.subject,
        now: None,
        guess: None,
        fixable: false,
        contradiction: Some(contradiction),
        outcome: Became::Gone,
        replacements: Vec::new(),
    }
}
