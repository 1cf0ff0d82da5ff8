//! The review queue as a pile: one step at a time, premises first.

use foldhash::HashSet;
use strata_core::corpus::Ix;
use strata_core::error::{Error, Result};
use strata_core::model::Id;
use strata_core::model::prose::count;
use strata_ops::common::grounds::{Readings, Seen};
use strata_ops::editing::amend::{Amendment, amend};
use strata_ops::editing::bury::{Successor, disprove, supersede};
use strata_ops::reviewing::cascade::would_clear;
use strata_ops::reviewing::holds::{Chosen, Holds, holds};
use strata_ops::reviewing::queue::{Item, queue};
use strata_ops::{Context, Filing, Judgment, View};

use super::prompt::ask;
use super::rewording::{Rewording, editor_command};
use super::{Decision, Pile, Turn};
use crate::cli::Session;
use crate::cli::commands::{bury, review};
use crate::cli::render::terminal::{BOLD, Printout};
use crate::cli::render::triage::{ask_git, render_body};

/// Git gives a whole diff only when asked about one entry. A larger cycle is asked about at once.
const MAX_WHOLE_DIFFS: usize = 12;

pub struct Flags<'s> {
    pub session: &'s Session,
    pub context: &'s Context,
    pub by: Option<String>,
}

/// One entry, or several that rest on each other.
pub struct Step {
    paths: Vec<String>,
    /// The store as the card shows it.
    view: View,
    readings: Readings,
}

impl Step {
    /// What the card showed of some of its entries.
    fn seen(&self, typed: &[String]) -> Seen {
        self.readings.seen(&self.view, &entries_named(&self.view, typed))
    }

    /// The entry that a verdict is for. In a cycle, the person is asked.
    fn one(&self) -> Result<String> {
        if let [only] = &self.paths[..] { Ok(only.clone()) } else { answer("Which of them") }
    }
}

fn entries_named(view: &View, typed: &[String]) -> Vec<Ix> {
    typed.iter().flat_map(|typed| view.corpus.lookup(typed)).collect()
}

impl Pile for Flags<'_> {
    const VERDICTS: &'static [(char, &'static str)] = &[
        ('h', "[h]olds"),
        ('c', "holds and [c]ascade"),
        ('e', "[e]dit"),
        ('s', "[s]upersede"),
        ('d', "[d]isprove"),
    ];
    const WITHOUT_A_TERMINAL: &'static str =
        "judge entries with `strata review ID --holds --why …`";
    type Card = Step;

    /// The store is read anew each time, because a verdict changes the queue. No lock is held while
    /// a person thinks.
    fn next(&mut self, passed: &HashSet<String>) -> Result<Option<Turn<Step>>> {
        let view = self.context.view()?;
        let flagged = queue(&view).flagged;
        let steps = flagged.chunk_by(|a, b| a.step == b.step);
        let mut waiting = steps.filter(|step| !passed.contains(step[0].path.as_str()));
        let Some(mut step) = waiting.next().map(<[Item]>::to_vec) else { return Ok(None) };

        let readings = Readings::of(&view, &Vec::from_iter(step.iter().map(|item| item.entry)));
        let at_once = if step.len() <= MAX_WHOLE_DIFFS { 1 } else { step.len() };
        for items in step.chunks_mut(at_once) {
            ask_git(self.context, &view, items, false)?;
        }
        let mut page = Printout::default();
        for item in &step {
            review::render_item(page.end(), item, at_once == 1);
        }
        let paths: Vec<String> = step.iter().map(|item| item.path.to_string()).collect();
        let (name, left) = (paths[0].clone(), 1 + waiting.count());
        Ok(Some(Turn { name, left, page, card: Step { paths, view, readings } }))
    }

    fn is_outdated(&self, step: &Step) -> bool {
        let seen_now = |view: View| Seen::now(&view, &entries_named(&view, &step.paths));
        self.context.view().is_ok_and(|view| seen_now(view) != step.seen(&step.paths))
    }

    fn decide(&mut self, step: &Step, verdict: char) -> Result<Decision> {
        let dependents = if verdict == 'c' { self.show_cascade(step)? } else { Vec::new() };
        let mut why = ask("Why");
        // Somebody who presses Enter after the key, out of habit, has not yet given a reason.
        if why.as_deref() == Some("") {
            why = ask("Why (empty to go back)");
            if why.as_deref() == Some("") {
                return Ok(Decision::Withdrawn);
            }
        }
        let Some(why) = why else { return Ok(Decision::Quit) };
        let mut judgment = Judgment::new(why, self.by.clone());
        // A reason that will be refused is refused before anything more is typed.
        judgment.sign(self.context)?;

        let judged =
            if matches!(verdict, 'h' | 'c') { step.paths.clone() } else { vec![step.one()?] };
        judgment.seen = Some(step.seen(&judged).and(Seen::now(&step.view, &dependents)));
        match verdict {
            'h' | 'c' => self.hold(judged, verdict == 'c', &judgment)?,
            'e' => self.edit(&step.view, &judged[0], &judgment)?,
            's' => self.supersede(&judged[0], &judgment)?,
            _ => {
                let written = disprove(self.context, &judged[0], &judgment)?;
                self.session.report_write(&written, bury::render)?;
            }
        }
        Ok(Decision::Made)
    }
}

impl Flags<'_> {
    /// Shows the entries that a cascade would clear, and returns them.
    fn show_cascade(&self, step: &Step) -> Result<Vec<Ix>> {
        let ids = would_clear(self.context, &step.paths)?;
        let view = &step.view;
        let dependents: Vec<Ix> = ids.iter().flat_map(|id| view.corpus.find(id)).collect();
        let mut page = Printout::default();
        page.put(BOLD, format!("That also clears {}", count(dependents.len(), "entry"))).end();
        for &ix in &dependents {
            let claim = view.claim(ix);
            render_body(page.claim(&claim).end(), &claim.id, &view.body(ix), false);
        }
        page.print_aside();
        Ok(dependents)
    }

    fn hold(&self, paths: Vec<String>, cascade: bool, judgment: &Judgment) -> Result<()> {
        let chosen = Chosen::Ids(paths);
        let written = holds(self.context, &Holds { chosen, cascade, review_by: None }, judgment)?;
        self.session.report_write(&written, review::render_held)?;
        Ok(())
    }

    /// Opens the title and the body in the person's editor, or asks for a title if they have none.
    fn edit(&self, view: &View, id: &str, judgment: &Judgment) -> Result<()> {
        let amend_to = |filing: Filing| -> Result<()> {
            let amendment = Amendment { filing, holds: true, ..Amendment::default() };
            let written = amend(self.context, id, &amendment, judgment)?;
            self.session
                .report_write(&written, |page, done| review::render_held(page, &done.held))?;
            Ok(())
        };
        let Some(editor) = editor_command() else {
            return amend_to(Filing { title: Some(answer("New title")?), ..Filing::default() });
        };
        let ix = view.corpus.lookup(id)?;
        Rewording { title: &view.corpus[ix].title, body: &view.body(ix) }.edit(&editor, amend_to)
    }

    fn supersede(&self, id: &str, judgment: &Judgment) -> Result<()> {
        let title = answer("What is true now (empty for no successor)")?;
        let successor = if title.is_empty() {
            Successor::None
        } else if self.context.view()?.corpus.find(&Id::new(&title)).is_ok() {
            Successor::Existing(title)
        } else {
            let source = Some(vec![answer("Source")?]);
            Successor::New(Box::new(Filing { title: Some(title), source, ..Filing::default() }))
        };
        let written = supersede(self.context, id, None, &successor, judgment)?;
        self.session.report_write(&written, bury::render)?;
        Ok(())
    }
}

fn answer(question: &str) -> Result<String> {
    ask(question).ok_or_else(|| Error::new("no answer was given, so nothing was changed"))
}
