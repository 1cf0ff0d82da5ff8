//! Joins the markup, styles, scripts and data into one file, with a content security policy that
//! lets nothing else load or run.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

macro_rules! embed {
    ($folder:literal, $extension:literal: $($name:literal)*) => {
        &[$(include_str!(concat!($folder, $name, $extension))),*]
    };
}

const STYLES: &[&str] =
    embed!("styles/", ".css": "theme" "shell" "lists" "graph" "entry" "review" "timeline");

/// Each script comes after those that it imports.
const SCRIPTS: &[&str] = embed!("scripts/", ".js":
    "dom" "words" "storage" "theme" "store" "details" "route" "viewport" "place" "clocks" "search"
    "doubt" "badges" "filters" "list" "copy" "arrows" "drawing" "layout" "thinning" "packing"
    "fold" "titles" "canvas" "causes" "flag" "notices" "record" "axis" "keys" "heading"
    "entries-view" "graph-view" "review-view" "suggestions-view" "entry-view" "timeline-view" "main"
);

const LIBRARY: &[&str] = &[
    "/* dagre, with graphlib",
    include_str!("vendor/dagre/LICENSE"),
    "*/",
    include_str!("vendor/dagre/dagre.min.js"),
];

/// Details larger than this are compressed, because a browser then unzips them faster than it would
/// parse them as HTML.
const MAX_UNZIPPED: usize = 2 << 20;

/// `index` and each block of `details` are JSON.
pub fn assemble(index: &str, details: &[String]) -> io::Result<String> {
    let style = join(lines(STYLES));
    let library = join(lines(LIBRARY).filter(|line| !line.starts_with("//# sourceMappingURL")));
    let script = one_module(SCRIPTS);
    let policy = format!(
        "default-src 'none'; script-src {} {}; style-src {}; img-src data:; \
         base-uri 'none'; form-action 'none'",
        hash(&library),
        hash(&script),
        hash(&style),
    );
    let is_large = details.iter().map(String::len).sum::<usize>() > MAX_UNZIPPED;
    let block = |(number, json): (usize, &String)| {
        let id = format!("details-{number}");
        if is_large { zipped_block(&id, json) } else { Ok(json_block(&id, json)) }
    };
    let details = details.par_iter().enumerate().map(block).collect::<io::Result<String>>()?;
    let data = json_block("index", index) + &details;
    Ok(format!(
        include_str!("page.html"),
        policy = policy,
        style = style,
        data = data,
        library = library,
        script = script,
    ))
}

/// Escapes every `<`, so that nothing in the data can close the script element. That is safe,
/// because JSON has a `<` only inside a string.
fn json_block(id: &str, json: &str) -> String {
    let json = json.replace('<', r"\u003c");
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}

fn zipped_block(id: &str, json: &str) -> io::Result<String> {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    zipper.write_all(json.as_bytes())?;
    let base64 = BASE64_STANDARD.encode(zipper.finish()?);
    Ok(format!("<script type=\"application/gzip\" id=\"{id}\">{base64}</script>\n"))
}

/// Joins the modules into one. No real bundler is needed, because they import by name and no two
/// have the same top-level name.
fn one_module(modules: &[&str]) -> String {
    let mut in_import = false;
    let kept = lines(modules).filter(|line| {
        let is_import = in_import || line.starts_with("import ");
        in_import = is_import && !line.ends_with(';');
        !is_import
    });
    join(kept.map(|line| line.strip_prefix("export ").unwrap_or(line)))
}

/// The files are joined line by line, because a browser drops the CRs of a Windows checkout before
/// it checks a hash.
fn lines<'a>(files: &[&'a str]) -> impl Iterator<Item = &'a str> {
    files.iter().flat_map(|file| file.lines())
}

fn join<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn hash(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_lose_their_imports_and_exports() {
        let second = "import {\r\n  a,\r\n} from \"./a.js\";\r\nlet b = a;\r\n";
        assert_eq!(one_module(&["export const a = 1;", second]), "const a = 1;\nlet b = a;\n");
    }

    #[test]
    #[expect(clippy::disallowed_methods, reason = "it compares the page with its sources")]
    fn every_script_and_style_is_in_the_page() {
        let count = |folder: &str, extension: &str| {
            let folder = format!("{}/src/web_page/{folder}", env!("CARGO_MANIFEST_DIR"));
            let paths = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
            paths.filter(|path| path.extension().is_some_and(|found| found == extension)).count()
        };
        assert_eq!(count("scripts", "js"), SCRIPTS.len());
        assert_eq!(count("styles", "css"), STYLES.len());
    }
}
