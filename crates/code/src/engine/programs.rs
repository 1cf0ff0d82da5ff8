//! The names of the programs that a project's manifests and layout say it builds.

use std::collections::BTreeSet;

use strata_core::syntax::text_of;
use strata_core::text::paths::{file_name, folder_of, stem};

use super::is_foreign;
use crate::history::History;

pub(super) fn of(history: &History<'_>) -> BTreeSet<String> {
    let mut programs = BTreeSet::new();
    for file in history.codebase.all_files() {
        let (path, folder) = (&*file.path, folder_of(&file.path));
        let read: fn(&str) -> Option<Vec<String>> = match file_name(path) {
            "package.json" => in_package,
            "Cargo.toml" | "pyproject.toml" => in_toml,
            "go.mod" => in_go_module,
            name => {
                if name == "main.go" || file_name(folder_of(folder)) == "cmd" {
                    programs.insert(file_name(folder).into());
                } else if matches!(file_name(folder), "bin" | "exe") {
                    programs.insert(stem(path).into());
                }
                continue;
            }
        };
        if !is_foreign(path) {
            let read = |bytes: &[u8]| read(&text_of(bytes)).unwrap_or_default();
            programs.extend(history.learn(file, "programs", read));
        }
    }
    programs
}

/// `npx` runs a package's program by the name of the package.
fn in_package(text: &str) -> Option<Vec<String>> {
    let package: serde_json::Value = serde_json::from_str(text).ok()?;
    let named = package.get("bin")?.as_object().into_iter().flat_map(|bins| bins.keys().cloned());
    Some(named.chain(package["name"].as_str().map(|name| file_name(name).into())).collect())
}

fn in_toml(text: &str) -> Option<Vec<String>> {
    let manifest = toml::Value::Table(text.parse().ok()?);
    let at = |keys: &[&str]| keys.iter().try_fold(&manifest, |table, key| table.get(key));
    let scripts = [at(&["project", "scripts"]), at(&["tool", "poetry", "scripts"])];
    let scripts =
        scripts.into_iter().filter_map(|table| table?.as_table()).flat_map(|it| it.keys());
    let binaries = at(&["bin"]).and_then(toml::Value::as_array).into_iter().flatten();
    let crates = binaries.chain(at(&["package"])).filter_map(|it| it.get("name")?.as_str());
    Some(scripts.cloned().chain(crates.map(String::from)).collect())
}

fn in_go_module(text: &str) -> Option<Vec<String>> {
    let module = text.lines().find_map(|line| line.strip_prefix("module "))?;
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    Some(vec![module.trim().rsplit('/').find(|part| !is_version(part))?.into()])
}
