//! A waiting proposal's file. The inbox is a hidden folder of the store, so no read takes its files
//! for entries, while Git shows them and can carry them to whoever will review them.

use serde::Deserialize;
use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::Date;
use strata_core::model::prose::excerpt;
use strata_core::syntax::text_of;

use crate::Context;
use crate::common::grounds::Grounds;
use crate::proposals::Write;

const FOLDER: &str = ".inbox";
const EXTENSION: &str = ".json";
pub const MAX_FILE_BYTES: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Waiting {
    pub id: String,
    /// The name of the agent.
    pub by: String,
    /// The time, in a form that sorts. Proposals are carried out in this order.
    pub at: String,
    pub write: Write,
    pub weighed: Grounds,
}

impl Waiting {
    /// The id comes from the write, so an agent that tries again adds no second proposal.
    pub fn id_of(write: &Write) -> String {
        blake3::hash(json!(write).to_string().as_bytes()).to_hex()[..10].into()
    }

    pub fn new(write: &Write, weighed: Grounds, agent: &str, today: Date) -> Self {
        let (id, mut write) = (Self::id_of(write), write.clone());
        if let Write::Remember(remember) = &mut write {
            // Otherwise the claim would seem to have become true on the day when it is accepted.
            remember.filing.valid_from.get_or_insert(today);
        }
        let at = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Nanos, true);
        Self { id, by: agent.into(), at, write, weighed }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let file =
            json!({"by": self.by, "at": self.at, "write": self.write, "weighed": self.weighed});
        format!("{file:#}\n").into_bytes()
    }

    pub fn parse(id: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            by: String,
            at: String,
            write: Value,
            weighed: Grounds,
        }
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::new("it is larger than 4 MiB"));
        }
        let File { by, at, write, weighed } = serde_json::from_str(&text_of(bytes))
            .map_err(|problem| Error::new(excerpt(&problem.to_string(), 200)))?;
        let write = Write::from_json(write)?;
        Ok(Self { id: id.into(), by: excerpt(&by, 60), at: excerpt(&at, 40), write, weighed })
    }
}

impl Context {
    /// The ids of the inbox's files, whether or not they can be read.
    pub fn inbox_ids(&self) -> Vec<String> {
        let names = self.project.names_in(&self.project.config.in_store(FOLDER));
        let ids = names.iter().filter_map(|name| name.strip_suffix(EXTENSION));
        ids.map(Into::into).collect()
    }

    pub(super) fn inbox_path(&self, id: &str) -> String {
        self.project.config.in_store(&format!("{FOLDER}/{id}{EXTENSION}"))
    }

    /// The waiting proposals, oldest first, and an error for each file that cannot be read.
    pub(super) fn read_inbox(&self) -> (Vec<Waiting>, Vec<Error>) {
        let (mut waiting, mut problems) = (Vec::new(), Vec::new());
        for id in self.inbox_ids() {
            let path = self.inbox_path(&id);
            let bytes = self.project.read_in_version(&path, MAX_FILE_BYTES);
            match bytes.and_then(|bytes| Waiting::parse(&id, &bytes.unwrap_or_default())) {
                Ok(proposal) => waiting.push(proposal),
                Err(problem) => problems.push(
                    Error::new(format!("{path}: {problem}")).help("mend the file, or delete it"),
                ),
            }
        }
        waiting.sort_by(|a, b| (&a.at, &a.id).cmp(&(&b.at, &b.id)));
        (waiting, problems)
    }
}
