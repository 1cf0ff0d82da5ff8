//! Lets a person reword an entry in their own editor.
//!
//! They edit a copy of its title and body. The entry itself is then amended, so the edit is logged.

use std::fs;
use std::process::Command;

use strata_core::error::{Error, Result};
use strata_core::syntax::text_of;
use strata_ops::Filing;

pub struct Rewording<'e> {
    pub title: &'e str,
    pub body: &'e str,
}

/// The program and the arguments that `VISUAL` or else `EDITOR` gives.
pub fn editor_command() -> Option<Vec<String>> {
    let words =
        |name: &str| shlex::split(&std::env::var(name).ok()?).filter(|words| !words.is_empty());
    words("VISUAL").or_else(|| words("EDITOR"))
}

impl Rewording<'_> {
    /// Hands what was changed to `amend`. If that refuses it, the copy is kept and named.
    pub fn edit(&self, editor: &[String], amend: impl FnOnce(Filing) -> Result<()>) -> Result<()> {
        let failed = |cause: std::io::Error| Error::new(format!("cannot edit a copy: {cause}"));
        let copy = tempfile::Builder::new().prefix("strata-").suffix(".md").tempfile();
        let mut copy = copy.map_err(failed)?.into_temp_path();
        fs::write(&copy, format!("{}\n\n{}\n", self.title, self.body)).map_err(failed)?;

        let status = Command::new(&editor[0]).args(&editor[1..]).arg(&copy).status();
        let status = status.map_err(|cause| {
            Error::new(format!("cannot run `{}`: {cause}", editor[0]))
                .help("check VISUAL and EDITOR")
        })?;
        let filing = self.changes_in(&text_of(&fs::read(&copy).map_err(failed)?));
        if filing == Filing::default() {
            return Err(Error::new("the words are as they were, so nothing was changed"));
        }
        let amended = match status.success() {
            true => amend(filing),
            false => Err(Error::new("the editor gave up, so nothing was changed")),
        };
        amended.map_err(|mut refusal| {
            copy.disable_cleanup(true);
            refusal.message += &format!("\nYour words are kept in {}", copy.display());
            refusal
        })
    }

    /// The first line is the title, and the rest is the body.
    fn changes_in(&self, edited: &str) -> Filing {
        let edited = edited.replace("\r\n", "\n");
        let (title, body) = edited.split_once('\n').unwrap_or((&edited, ""));
        let (title, body) = (title.trim(), body.trim_start_matches('\n').trim_end());
        Filing {
            title: (title != self.title).then(|| title.to_owned()),
            body: (body != self.body).then(|| body.to_owned()),
            ..Filing::default()
        }
    }
}
