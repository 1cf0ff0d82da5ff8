//! The one spelling of a path by which it is compared, shown and given to Git.

use std::io;
use std::path::{Path, PathBuf};

/// Absolute, with no symbolic link in it.
#[allow(clippy::disallowed_methods, reason = "this is what the others call")]
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(real.to_str().and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

/// Windows answers in the form `\\?\C:\…`. The `dunce` crate keeps that for a long path, which
/// would then not start with its project's. The standard library puts it back where it is needed.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.get(1..3) == Some(r":\")).then(|| rest.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_loses_its_prefix_if_it_has_another_spelling() {
        for (path, plain) in [
            (r"\\?\C:\shop\knowledge", Some(r"C:\shop\knowledge")),
            (r"\\?\UNC\server\share\shop", Some(r"\\server\share\shop")),
            (r"\\?\Volume{0a1b}\shop", None),
            ("/home/shop", None),
        ] {
            assert_eq!(without_verbatim_prefix(path).as_deref(), plain);
        }
    }
}
