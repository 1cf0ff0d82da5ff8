//! The user's config: which shared stores are mounted on this machine, and which projects read each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::ScopeName;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Mount {
    pub name: ScopeName,
    /// The folder of the store's `strata.toml`.
    pub path: PathBuf,
    /// The projects that read it. `None` is every project.
    pub projects: Option<Vec<PathBuf>>,
}

#[derive(Debug, Default)]
pub struct Mounts {
    pub all: Vec<Mount>,
    /// Kept so that an edit leaves the user's comments alone.
    document: DocumentMut,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    path: PathBuf,
    projects: Option<Vec<PathBuf>>,
}

#[derive(Deserialize)]
struct UserConfig {
    #[serde(default)]
    scopes: BTreeMap<String, Row>,
}

impl Mounts {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |problem: String| {
            Error::new(problem.trim())
                .help("give each scope a table, `[scopes.NAME]`, with a `path`")
        };
        let document = text.parse::<DocumentMut>().map_err(|error| malformed(error.to_string()))?;
        let config =
            toml::from_str::<UserConfig>(text).map_err(|error| malformed(error.to_string()))?;
        let mut mounts = Self { all: Vec::new(), document };
        for (name, Row { path, projects }) in config.scopes {
            let mount = Mount { name: ScopeName::parse(&name)?, path, projects };
            mounts.admit(&mount)?;
            mounts.all.push(mount);
        }
        Ok(mounts)
    }

    fn named(&self, spelling: &str) -> Option<&Mount> {
        self.all.iter().find(|mount| mount.name.is(spelling))
    }

    /// The mount whose store is at `root`.
    pub fn at(&self, root: &Path) -> Option<&Mount> {
        self.all.iter().find(|mount| mount.path == root)
    }

    /// The mounts that the store at `root` reads. Knowledge flows one way: a shared store reads only the fleet.
    pub fn read_by(&self, root: &Path) -> impl Iterator<Item = &Mount> {
        let is_shared = self.at(root).is_some();
        self.all.iter().filter(move |mount| match &mount.projects {
            _ if is_shared => mount.name.is(ScopeName::FLEET) && mount.path != root,
            Some(projects) => projects.iter().any(|project| project == root),
            None => true,
        })
    }

    /// Mounts a store, or lets more projects read one that is mounted.
    pub fn add(&mut self, mut mount: Mount) -> Result<&Mount> {
        if let Some(known) =
            self.named(mount.name.as_str()).filter(|known| known.path == mount.path).cloned()
        {
            let mut projects =
                known.projects.zip(mount.projects).map(|(old, new)| [old, new].concat());
            if let Some(projects) = &mut projects {
                projects.sort();
                projects.dedup();
            }
            self.all.retain(|other| other.path != known.path);
            mount = Mount { projects, ..known };
        } else {
            self.admit(&mount)?;
            self.refuse_slip(&mount.name)?;
        }
        let key = self.key_of(&mount.name).unwrap_or_else(|| mount.name.to_string());
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let row = &mut self.document.entry("scopes").or_insert(Item::Table(implicit))[&key];
        let row = row.or_insert(toml_edit::table());
        if row.get("path").is_none() {
            row["path"] = value(text_of(&mount.path)?);
        }
        row["projects"] = match &mount.projects {
            Some(projects) => {
                value(projects.iter().map(|path| text_of(path)).collect::<Result<Array>>()?)
            }
            None => Item::None,
        };
        Ok(self.all.push_mut(mount))
    }

    pub fn remove(&mut self, name: &ScopeName) -> Option<Mount> {
        let key = self.key_of(name)?;
        self.document.get_mut("scopes")?.as_table_like_mut()?.remove(&key);
        let at = self.all.iter().position(|mount| mount.name.is(&key))?;
        Some(self.all.remove(at))
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// The name as the file spells it.
    fn key_of(&self, name: &ScopeName) -> Option<String> {
        let rows = self.document.get("scopes")?.as_table_like()?;
        rows.iter().find(|(key, _)| name.is(key)).map(|(key, _)| key.to_owned())
    }

    /// Refuses a mount that would give one store two names, or one name to two stores.
    fn admit(&self, Mount { name, path, .. }: &Mount) -> Result<()> {
        if name.is(ScopeName::PROJECT) {
            return Err(Error::new(
                "`project` is the store that you are in, and cannot be mounted",
            )
            .help("name a shared store `host` or `fleet`"));
        }
        let Some(Mount { name, path, .. }) = self.named(name.as_str()).or_else(|| self.at(path))
        else {
            return Ok(());
        };
        Err(Error::new(format!("`{name}` is already mounted at {}", path.display())).help(format!(
            "a store has one name, and a name one store; `strata scope remove {name}` frees both"
        )))
    }

    fn refuse_slip(&self, name: &ScopeName) -> Result<()> {
        let typed = name.as_str();
        let is_plural = |one: &str, many: &str| {
            many.strip_suffix('s').is_some_and(|stem| ScopeName::same(one, stem))
        };
        let mut mounted = self.all.iter().map(|mount| mount.name.as_str());
        let meant = [ScopeName::PROJECT, ScopeName::HOST, ScopeName::FLEET]
            .into_iter()
            .find(|known| strsim::osa_distance(known, typed) == 1)
            .or_else(|| mounted.find(|known| is_plural(known, typed) || is_plural(typed, known)));
        meant.map_or(Ok(()), |meant| {
            Err(Error::new(format!("`{name}` is too like `{meant}` to be a scope of its own"))
                .help(format!("use `{meant}`, or a name that cannot be taken for it")))
        })
    }
}

fn text_of(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::new(format!("{} is not UTF-8", path.display())).help("rename the folder")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mount(name: &str, path: &str, project: Option<&str>) -> Mount {
        let projects = project.map(|project| vec![project.into()]);
        Mount { name: ScopeName::parse(name).unwrap(), path: path.into(), projects }
    }

    fn read_by(mounts: &Mounts, root: &str) -> Vec<String> {
        let reread = Mounts::parse(&mounts.text()).unwrap();
        reread.read_by(Path::new(root)).map(|mount| mount.name.to_string()).collect()
    }

    #[test]
    fn knowledge_flows_from_the_fleet_down() {
        let mut mounts = Mounts::default();
        mounts.add(mount("fleet", "/fleet", None)).unwrap();
        mounts.add(mount("host", "/host", None)).unwrap();
        mounts.add(mount("acme-corp", "/acme", Some("/shop"))).unwrap();
        mounts.add(mount("AcmeCorp", "/acme", Some("/blog"))).unwrap();
        assert_eq!(read_by(&mounts, "/shop"), ["acme-corp", "fleet", "host"]);
        assert_eq!(read_by(&mounts, "/blog"), ["acme-corp", "fleet", "host"]);
        assert_eq!(read_by(&mounts, "/other-client"), ["fleet", "host"]);
        assert_eq!(read_by(&mounts, "/host"), ["fleet"]);
        assert!(read_by(&mounts, "/fleet").is_empty());
    }

    #[test]
    fn no_variant_makes_a_second_namespace() {
        let mut mounts = Mounts::parse("[scopes.Team]\npath = '/team'").unwrap();
        for (name, path) in
            [("TEAM", "/x"), ("teams", "/x"), ("fleat", "/x"), ("Project", "/x"), ("ops", "/team")]
        {
            assert!(mounts.add(mount(name, path, None)).is_err(), "{name}");
        }
        assert!(Mounts::parse("scopes.fleet.path = '/a'\nscopes.Fleet.path = '/b'").is_err());
    }

    #[test]
    fn an_edit_keeps_the_users_comments() {
        let text = "# mine\n[scopes.Fleet]\npath = '/fleet' # the clone\n";
        let mut mounts = Mounts::parse(text).unwrap();
        mounts.add(mount("fleet", "/fleet", None)).unwrap();
        mounts.add(mount("host", "/host", None)).unwrap();
        assert!(mounts.remove(&ScopeName::parse("HOST").unwrap()).is_some());
        assert_eq!(mounts.text(), text);
    }
}
