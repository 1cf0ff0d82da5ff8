//! The tools that propose a write. Their arguments are the requests of `ops::proposals`, and
//! `confirmation` carries them out.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::prose::some_of;
use strata_ops::proposals::arguments::parse;
use strata_ops::proposals::{Write, inbox, propose, write_directly};

use super::confirmation::{in_inbox, written};
use super::tool::{Call, Reply};

/// Propose up to 100 entries at once. One may rest on an earlier one's `id`.
#[derive(Deserialize, JsonSchema)]
pub struct RememberAll {
    /// Each has the arguments of `remember`.
    entries: Vec<Map<String, Value>>,
}

impl RememberAll {
    pub fn call(self, call: &mut Call<'_>) -> Result<Reply> {
        let mut writes = Vec::new();
        for (number, entry) in (1..).zip(&self.entries) {
            let numbered =
                |error: Error| Error { message: format!("entry {number}: {error}"), ..error };
            writes.push(Write::Remember(parse("remember", entry).map_err(numbered)?));
        }
        call.propose(writes)
    }
}

impl Call<'_> {
    pub fn propose(&mut self, writes: Vec<Write>) -> Result<Reply> {
        if let Some(done) = write_directly(self.context, &writes, self.agent)? {
            return Ok(Reply::Result(written(&done)));
        }
        let proposed = propose(self.context, writes.clone(), self.agent, &self.client.just_read);
        // This comes second, so that nothing can slip in between the check and the proposal.
        self.check_readings(&writes)?;
        match proposed {
            Ok(proposal) => Ok(Reply::Proposal(Box::new(proposal))),
            // An agent that works alone goes on from its earlier proposals, which are in the inbox.
            Err(refusal) if !self.context.inbox_ids().is_empty() => {
                let added = inbox::add(self.context, &writes, self.agent).map_err(|_| refusal)?;
                let why = "It builds on a proposal that nobody has accepted yet";
                let mut result = in_inbox(&added, why);
                result["outcome"] = json!("waiting");
                Ok(Reply::Result(result))
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// Fails where an entry that the agent means to change is no longer what the agent was shown.
    fn check_readings(&mut self, writes: &[Write]) -> Result<()> {
        let view = self.store.view(self.context)?;
        let subjects = writes.iter().flat_map(Write::subjects);
        let entries: Vec<_> = subjects.flat_map(|id| view.corpus.lookup(id)).collect();
        let outdated = self.client.readings.outdated(view, &entries);
        if outdated.is_empty() {
            return Ok(());
        }
        let names = some_of(outdated, 5);
        Err(Error::new(format!("{names} or what it rests on has changed since you read it"))
            .help("read it again with `show`, then propose what is right now"))
    }
}
