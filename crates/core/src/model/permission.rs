//! The settings that act beyond the project: they run a command, or say where data goes or comes
//! from. `strata.toml` arrives with a clone or a pull, so each of these waits for `strata trust`.

use std::fmt;

use serde::Serialize;

use super::{Backup, ChatSettings, Retention};

/// One setting, with the value that it has now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Permission {
    /// Its place in `strata.toml`, such as `judge.command`.
    pub setting: String,
    pub value: String,
}

impl Permission {
    pub fn new(setting: impl Into<String>, value: impl fmt::Display) -> Self {
        Self { setting: setting.into(), value: value.to_string() }
    }

    /// What is kept of it once it is allowed. The value itself is not, since it may hold a key.
    pub fn hash(&self) -> String {
        let both = serde_json::json!([self.setting, self.value]).to_string();
        blake3::hash(both.as_bytes()).to_hex().to_string()
    }
}

/// The value is whole and escaped, so that nothing in it can be hidden from the person who decides.
impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {:?}", self.setting.escape_debug(), self.value)
    }
}

impl ChatSettings {
    /// `table` is `extract` or `judge`.
    pub fn permissions(&self, table: &str) -> Vec<Permission> {
        let mut permissions = Vec::new();
        if let Some(url) = &self.url {
            permissions.push(Permission::new(format!("{table}.url"), url));
        }
        if let Some(command) = &self.command {
            permissions.push(Permission::new(format!("{table}.command"), command));
        }
        permissions
    }
}

impl Backup {
    /// Where archives go, who can read them, and which old ones are removed.
    pub fn archive_permissions(&self) -> Vec<Permission> {
        let mut permissions = Vec::new();
        if let Some(folder) = &self.to {
            permissions.push(Permission::new("backup.to", folder.display()));
        }
        for recipient in &self.recipients {
            permissions.push(Permission::new("backup.recipients", recipient));
        }
        if self.keep != Retention::default() {
            let Retention { last, daily, weekly, monthly } = self.keep;
            let rule = format!("last {last}, daily {daily}, weekly {weekly}, monthly {monthly}");
            permissions.push(Permission::new("backup.keep", rule));
        }
        permissions
    }

    pub fn push_permission(&self) -> Option<Permission> {
        self.push.as_ref().map(|command| Permission::new("backup.push", command))
    }
}
