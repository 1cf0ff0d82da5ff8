//! Strata's server in Codex's `config.toml`: a marked block, checked against what the file then means.

use toml::{Table, Value};

use super::block::TOML;
use crate::error::{Error, Result};

/// A server of that name that is already there is the user's, and stays.
pub fn insert(text: &str, owner: &str, table: &str) -> Result<String> {
    if Settings::parse(text)?.server.is_some() {
        return Ok(text.to_owned());
    }
    let edited = TOML.insert(text, owner, table)?;
    match Settings::parse(&edited) {
        Ok(after) if after.others == Settings::parse(text)?.others => Ok(edited),
        _ => Err(Error::new("`mcp_servers` cannot take another server as it is written").help(
            "give each server a table of its own, `[mcp_servers.NAME]`, outside Strata's markers",
        )),
    }
}

/// The block stays if the server was changed, or if other settings have come to stand inside it.
pub fn remove(text: &str, owner: &str, table: &str) -> Result<String> {
    let before = Settings::parse(text)?;
    if before.server != Settings::parse(table)?.server {
        return Ok(text.to_owned());
    }
    let rest = TOML.remove(text, owner, table)?;
    let keeps_others = Settings::parse(&rest).is_ok_and(|after| after.others == before.others);
    Ok(if keeps_others { rest } else { text.to_owned() })
}

pub fn has_server(text: &str) -> Result<bool> {
    Ok(Settings::parse(text)?.server.is_some())
}

struct Settings {
    server: Option<Value>,
    others: Table,
}

impl Settings {
    fn parse(text: &str) -> Result<Self> {
        let mut others: Table = toml::from_str(text)
            .map_err(|error| Error::new(error.to_string()).help("mend the file, then try again"))?;
        let servers = others.entry("mcp_servers").or_insert_with(|| Table::new().into());
        let server = servers.as_table_mut().and_then(|servers| servers.remove("strata"));
        Ok(Self { server, others })
    }
}
