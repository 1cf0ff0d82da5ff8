//! `strata review --walk`: the queue one step at a time, with a verdict for each.

use std::io::{self, IsTerminal};

use super::{bury, review};
use crate::fronts::cli::render::terminal::{self, COMMAND, Printout};
use crate::fronts::cli::session::Format;
use crate::fronts::cli::{Outcome, Session};
use crate::pure::error::{Error, Result};
use crate::world::ops::editing::amend::{Amendment, amend};
use crate::world::ops::editing::bury::{Successor, disprove, supersede};
use crate::world::ops::reviewing::holds::{Chosen, Holds, holds};
use crate::world::ops::reviewing::queue::{Item, queue};
use crate::world::ops::{Context, Filing, Judgment};

const VERDICTS: &str =
    "[h]olds, holds and [c]ascade, [e]dit the title, [s]upersede, [d]isprove, [n]ext, [q]uit";

pub fn walk(session: &Session, context: &Context, by: Option<String>) -> Result<Outcome> {
    if !io::stdin().is_terminal() || session.format == Format::Json {
        return Err(Error::new("walking the queue needs a terminal")
            .help("judge entries with `strata review ID --holds --why …`"));
    }
    let mut passed = foldhash::HashSet::default();
    loop {
        // Read anew each time: a verdict changes the queue, and no lock is held while a person thinks.
        let view = context.view()?;
        let mut flagged = queue(&view).flagged;
        let Some(step) = flagged
            .chunk_by_mut(|a, b| a.step == b.step)
            .find(|step| !passed.contains(&step[0].id))
        else {
            return Ok(Outcome::Fine);
        };
        crate::fronts::cli::render::triage::ask_git(context, &view, step, false)?;
        let mut page = Printout::default();
        for item in &*step {
            review::render_item(page.end(), item, step.len() == 1);
            page.end().block(
                "  | ",
                &view.body(item.entry).lines().take(20).collect::<Vec<_>>().join("\n"),
            );
        }
        page.print_aside();
        let verdict = match ask(VERDICTS).map(|answer| answer.to_lowercase().chars().next()) {
            None | Some(Some('q')) => return Ok(Outcome::Fine),
            Some(Some(verdict @ ('h' | 'c' | 'e' | 's' | 'd'))) => verdict,
            Some(None | Some('n')) => {
                passed.insert(step[0].id.clone());
                continue;
            }
            Some(Some(_)) => continue,
        };
        let Some(why) = ask("Why") else { return Ok(Outcome::Fine) };
        match judge(session, context, step, verdict, &Judgment { why, by: by.clone() }) {
            Ok(_) => passed.extend(context.dry_run.then(|| step[0].id.clone())),
            Err(refusal) => terminal::complain("error", &refusal),
        }
    }
}

fn judge(
    session: &Session,
    context: &Context,
    step: &[Item],
    verdict: char,
    judgment: &Judgment,
) -> Result<Outcome> {
    let answer = |question| {
        ask(question).ok_or_else(|| Error::new("no answer was given, so nothing was changed"))
    };
    if matches!(verdict, 'h' | 'c') {
        let chosen = Chosen::Ids(step.iter().map(|item| item.path.to_string()).collect());
        let request = Holds { chosen, cascade: verdict == 'c', review_by: None };
        return session.report_write(&holds(context, &request, judgment)?, review::render_held);
    }
    let id = if let [only] = step { only.path.to_string() } else { answer("Which of them")? };
    match verdict {
        'd' => session.report_write(&disprove(context, &id, judgment)?, bury::render),
        'e' => {
            let filing = Filing { title: Some(answer("New title")?), ..Filing::default() };
            let amendment = Amendment { filing, holds: true, ..Amendment::default() };
            session.report_write(&amend(context, &id, &amendment, judgment)?, |page, done| {
                review::render_held(page, &done.held)
            })
        }
        _ => {
            let successor = match answer("What is true now (empty for no successor)")? {
                none if none.is_empty() => Successor::None,
                title => Successor::New(Box::new(Filing {
                    title: Some(title),
                    source: Some(vec![answer("Source")?]),
                    ..Filing::default()
                })),
            };
            session
                .report_write(&supersede(context, &id, None, &successor, judgment)?, bury::render)
        }
    }
}

/// `None` once the input has ended.
pub fn ask(question: &str) -> Option<String> {
    Printout::default().put(COMMAND, format!("{question}? ")).print_aside();
    io::stdin().lines().next()?.ok().map(|answer| answer.trim().to_owned())
}
