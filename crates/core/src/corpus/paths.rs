//! Finding an entry by the path of its file. A file's name need not be its id, and may even be the
//! id of another entry.

use std::path::{Component, Path, PathBuf};

use super::{Corpus, Ix};
use crate::error::{Error, Result};
use crate::model::prose::{excerpt, some_of};

impl Corpus {
    /// The project's entry in a file, whichever folder its path was typed from.
    pub(super) fn at_path(&self, typed: &str) -> Result<Option<Ix>> {
        let path = Path::new(typed);
        if !crate::text::paths::is_markdown(typed) {
            return Ok(None);
        }
        if let Some(exact) = self.own().find(|ix| self[*ix].path == typed) {
            return Ok(Some(exact));
        }
        let tail: PathBuf =
            path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let fits = |ix: &Ix| {
            let file = Path::new(self[*ix].path.as_str());
            file.ends_with(&tail) || tail.ends_with(file)
        };
        let found: Vec<_> = self.own().filter(fits).collect();
        if found.len() > 1 {
            let paths = some_of(found.iter().map(|ix| &self[*ix].path), 5);
            return Err(Error::new(format!("`{}` may be any of {paths}", excerpt(typed, 200)))
                .help("give its whole path, from the folder of strata.toml"));
        }
        Ok(found.first().copied())
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn a_path_names_its_own_file_and_not_the_entry_with_that_stem() {
        let store = Fixture::new("one/ideas\n two/ideas  id: billing");
        let found = |typed| store.corpus.lookup(typed).map(|ix| store.names([ix]).concat());
        for typed in [
            "./knowledge/two/ideas.md",
            "../two/ideas.md",
            "/shop/knowledge/two/ideas.md",
            "billing.md",
        ] {
            assert_eq!(found(typed).unwrap(), "billing", "{typed}");
        }
        assert!(found("ideas.md").unwrap_err().message.contains("may be any of"));
    }
}
