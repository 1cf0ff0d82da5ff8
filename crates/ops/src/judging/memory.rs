//! The answers that a judge has given in this clone, each in a file of its own.
//!
//! Unlike the other caches this one outlasts an upgrade, since an answer has been paid for.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use strata_code::workdir::{Workdir, create_private_dir};
use strata_core::judge::{Answer, Question};
use strata_core::model::ChatSettings;

const FOLDER: &str = "answers";

pub struct Memory {
    workdir: Workdir,
    /// All that tells one judge from another.
    judge: Value,
}

impl Memory {
    pub fn new(workdir: &Workdir, judge: &ChatSettings) -> Self {
        Self { workdir: workdir.clone(), judge: json!([judge.url, judge.model, judge.command]) }
    }

    pub fn recall<A: Answer>(&self, question: &Question) -> Option<Value> {
        let path = self.path::<A>(question).filter(|path| path.is_file())?;
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    /// An answer that cannot be kept is still good, and half of one is not JSON.
    pub fn remember<A: Answer>(&self, question: &Question, answer: &Value) {
        let Some(path) = self.path::<A>(question).filter(|path| !path.is_symlink()) else { return };
        let folder = self.workdir.create_state_dir().map(|state| state.join(FOLDER));
        let made = folder.and_then(|folder| create_private_dir(&folder));
        made.and_then(|()| fs::write(path, answer.to_string())).ok();
    }

    fn path<A: Answer>(&self, question: &Question) -> Option<PathBuf> {
        let key = blake3::hash(json!([self.judge, question, A::REQUEST]).to_string().as_bytes());
        let path = self.workdir.state_dir().join(FOLDER).join(&key.to_hex()[..32]);
        self.workdir.keeps_caches.then_some(path)
    }
}
