//! Codex is run without the user's settings. These are the few that it must be given again, or it would
//! send the prompt to its default provider and not to the user's.

use std::env;
use std::path::PathBuf;

use strata_core::syntax::secret;
use toml::{Table, Value};

const KEPT: [&str; 7] = [
    "model",
    "model_provider",
    "model_providers",
    "model_reasoning_effort",
    "openai_base_url",
    "chatgpt_base_url",
    "cli_auth_credentials_store",
];

#[derive(Default)]
pub struct Login {
    /// Each as `key=value`, for the command line.
    pub settings: Vec<String>,
    /// Every user of a machine can read a command line, so these go into the environment.
    pub secrets: Vec<(String, String)>,
}

impl Login {
    /// Or else a phrase that says what is wrong with Codex's settings.
    pub fn of_user() -> Result<Self, String> {
        let home = env::var_os("CODEX_HOME").map(PathBuf::from);
        let Some(home) = home.or_else(|| Some(env::home_dir()?.join(".codex"))) else {
            return Ok(Self::default());
        };
        let path = home.join("config.toml");
        let unreadable = || format!("has settings that cannot be read, in {}", path.display());
        match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            text => Self::of(text.ok().and_then(|text| text.parse().ok()).ok_or_else(unreadable)?),
        }
    }

    fn of(mut all: Table) -> Result<Self, String> {
        let profile = all.get("profile").and_then(Value::as_str);
        let profile = profile.and_then(|name| all.get("profiles")?.get(name)?.as_table().cloned());
        all.extend(profile.unwrap_or_default());
        all.retain(|key, _| KEPT.contains(&key));

        let mut login = Self::default();
        let chosen = all.get("model_provider").and_then(Value::as_str).map(String::from);
        if let Some(Value::Table(providers)) = all.get_mut("model_providers") {
            providers.retain(|name, _| Some(name) == chosen.as_deref());
            for provider in providers.iter_mut().filter_map(|(_, it)| it.as_table_mut()) {
                login.take_secrets_from(provider);
            }
        }
        login.settings = all.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if login.settings.iter().any(|setting| secret::mask(setting) != *setting) {
            return Err("has a secret in its provider's address; put it in `env_key`".into());
        }
        Ok(login)
    }

    fn take_secrets_from(&mut self, provider: &mut Table) {
        if let Some(Value::String(token)) = provider.remove("experimental_bearer_token") {
            let variable = self.variable_for(&token);
            provider.entry("env_key").or_insert(variable);
        }
        let Some(Value::Table(headers)) = provider.remove("http_headers") else { return };
        let from_variables = provider.entry("env_http_headers").or_insert(Table::new().into());
        for (header, value) in headers {
            if let (Value::Table(from_variables), Some(value)) =
                (&mut *from_variables, value.as_str())
            {
                from_variables.entry(header).or_insert(self.variable_for(value));
            }
        }
    }

    /// The name of a new variable that has a secret.
    fn variable_for(&mut self, secret: &str) -> Value {
        let name = format!("STRATA_CODEX_SECRET_{}", self.secrets.len());
        self.secrets.push((name.clone(), secret.into()));
        name.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_profiles_provider_is_kept_and_its_secrets_are_in_no_argument() {
        let settings = "profile = 'work'\nsandbox_mode = 'danger-full-access'\n\
            [profiles.work]\nmodel_provider = 'office'\n\
            [model_providers.home]\nexperimental_bearer_token = 'unused'\n\
            [model_providers.office]\nexperimental_bearer_token = 'one'\nhttp_headers.Team = 'two'\n";
        let Login { settings, secrets } = Login::of(settings.parse().unwrap()).unwrap();
        let expected = "model_provider = 'office'\n[model_providers.office]\n\
            env_key = 'STRATA_CODEX_SECRET_0'\nenv_http_headers.Team = 'STRATA_CODEX_SECRET_1'";
        assert_eq!(settings.join("\n").parse::<Table>().unwrap(), expected.parse().unwrap());
        assert_eq!(Vec::from_iter(secrets.iter().map(|(_, value)| value)), ["one", "two"]);
    }

    #[test]
    fn a_password_in_an_address_is_refused() {
        let settings = format!("openai_base_url = 'https://sam:{}@example.com'", "x7Kq2mPz9w");
        assert!(Login::of(settings.parse().unwrap()).is_err());
    }
}
