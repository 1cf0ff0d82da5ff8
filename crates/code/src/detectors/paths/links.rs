//! The files that a link may lead to, on a forge or on a site that is built from the documents.

use std::sync::LazyLock;

use regex::Regex;
use strata_core::text::paths::{
    extension, file_name, folder_of, folders_above, has_ending, join, note_path,
};

use super::has_file_extension;
use crate::detectors::{Ending, Presence};
use crate::engine::{Claim, Engine, WordSearch, is_document};
use crate::mentions::wording::pattern;
use crate::mentions::{Form, Mention, Usage, Word};

const PAGE_EXTENSIONS: [&str; 4] = ["md", "mdx", "rst", "ipynb"];
/// A site serves the files in these folders from its root.
const ROOT_FOLDERS: [&str; 5] = ["public", "static", "pages", "_pages", "src/pages"];

/// The path in a link's target, unless it leads to a web page or within its own document.
pub fn path_in_link((target, at): Word<'_>) -> Option<Mention> {
    let target = target.split(['#', '?']).next()?;
    let (form, written, root) = if let Some(path) = target.strip_prefix("mdc:") {
        // Cursor's rules link in this way from the top of their project.
        (Form::Plain, path, "/")
    } else if target.contains("://") {
        let (branch, path) = on_a_forge(target)?;
        (Form::Address(branch.as_str().into()), path, "/")
    } else {
        (Form::Plain, target, "")
    };
    if written.is_empty() || written.contains(':') || written.starts_with("//") {
        return None;
    }
    let path = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    let end = at + target.len();
    let mention =
        Mention::new(&[root, path.trim_end_matches('/')].concat(), end - written.len()..end);
    Some(Mention { usage: Usage::Linked, form, ..mention })
}

/// The `owner/name/branch` and the path in the address of a file on GitHub, GitLab, Gitea or Bitbucket.
fn on_a_forge(address: &str) -> Option<(String, &str)> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let view = "(?:-/)?(?:blob|tree|raw|edit|src)/(?:branch/)?";
        let (raw, other) = (r"raw\.githubusercontent\.com/([^/]+/[^/]+)/", ".+?/([^/]+/[^/]+?)/");
        pattern(&format!("^https?://(?:{raw}|{other}{view})(?:refs/heads/)?([^/]+)/(.+)"))
    });
    let might_be =
        ["/blob/", "/tree/", "/raw", "/edit/", "/src/"].iter().any(|it| address.contains(it));
    let (_, [repository, branch, path]) = might_be.then(|| ADDRESS.captures(address))??.extract();
    Some((format!("{repository}/{branch}").to_lowercase(), path))
}

/// Whether a link may name a page as a site does: with no extension, or with that of the built page.
pub fn is_to_a_page(path: &str) -> bool {
    !has_file_extension(path) || extension(path) == Some("html")
}

/// The paths that a link in `document` may mean, the likeliest first.
pub fn meanings(path: &str, document: &str) -> Vec<String> {
    let mut folders = vec![folder_of(document).to_owned()];
    if path.starts_with('/') {
        // A site's root is some folder above its pages.
        folders = [""].into_iter().chain(folders_above(document)).map(String::from).collect();
        let roots = |folder| ROOT_FOLDERS.map(|root| format!("{folder}/{root}"));
        folders.extend(folders_above(document).flat_map(roots));
    } else if is_to_a_page(path) && path.starts_with("../") {
        // Many sites serve each page as a folder.
        folders.push(note_path(document).to_owned());
    }
    let mut meanings = Vec::new();
    for file in folders.iter().filter_map(|folder| join(folder, path)) {
        let page = is_to_a_page(path).then(|| file.trim_end_matches(".html"));
        let sources = page.map(|page| PAGE_EXTENSIONS.map(|it| format!("{page}.{it}")));
        meanings.extend(sources.into_iter().flatten().chain([file]));
    }
    meanings
}

/// Whether a site serves some file at a link's address though their paths differ, because it drops the
/// numbers that order its pages, or keeps its root's files in a folder that is not above the document.
pub fn is_still_served(engine: &Engine<'_>, claim: &Claim<'_>) -> bool {
    let name = claim.name();
    if claim.mention.usage != Usage::Linked || claim.mention.form != Form::Plain {
        return false;
    } else if !is_to_a_page(name) {
        let is_in = |root| engine.today.files_ending_in(&format!("{root}{name}")).next().is_some();
        return name.starts_with('/') && ROOT_FOLDERS.into_iter().any(is_in);
    }
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|/)[0-9]+[._-]"));
    let route = name.trim_start_matches(['.', '/']).trim_end_matches(".html");
    let serves_it = |page: &str| {
        let unnumbered = NUMBER.replace_all(page, "$1");
        !has_ending(page.trim_end_matches("/index"), route)
            && has_ending(unnumbered.trim_end_matches("/index"), route)
    };
    let files = engine.history.codebase.all_files().iter().filter(|it| is_document(&it.path));
    files.filter_map(|file| file.path.rsplit_once('.')).any(|(page, _)| serves_it(page))
}

/// A site may still serve a page's old address, by a redirect or because the page asks for it.
pub fn drop_redirected(engine: &Engine<'_>, claims: &[Claim<'_>], fates: &mut [Option<Ending>]) {
    let is_on_a_site = |nth: &usize| {
        let (Mention { name, usage, form, .. }, fate) = (claims[*nth].mention, &fates[*nth]);
        let was_a_page = fate.as_ref().is_some_and(|ending| is_document(&ending.target));
        was_a_page && *usage == Usage::Linked && *form == Form::Plain && is_to_a_page(name)
    };
    let page = |nth: usize| claims[nth].name().trim_start_matches(['.', '/']);
    let pages = Vec::from_iter((0..claims.len()).filter(is_on_a_site).map(|nth| (nth, page(nth))));
    let folders = pages.iter().flat_map(|(nth, page)| folders_above(page).map(|it| (*nth, it)));
    let folders = Vec::from_iter(folders.filter(|(_, folder)| !folder.is_empty()));
    for (search, sought) in [(&REDIRECTED_PAGES, &pages), (&REDIRECTED_FOLDERS, &folders)] {
        let addresses = Vec::from_iter(sought.iter().map(|(_, address)| *address));
        for ((nth, _), presence) in sought.iter().zip(engine.search(search, &addresses)) {
            fates[*nth].take_if(|_| presence != Presence::Absent);
        }
    }
}

const REDIRECTED_PAGES: WordSearch = WordSearch {
    name: "redirects",
    reads: |path| {
        let settings = ["js", "json", "mjs", "py", "toml", "ts", "yaml", "yml"];
        is_document(path) || extension(path).is_none_or(|it| settings.contains(&it))
    },
    counts: |text, span| {
        let after = text[span.end..].trim_start_matches(".md").trim_start_matches(['/', '"', '\'']);
        // A table of redirects has the old address as a key.
        ends_in_a_key(&text[..span.start]) || after.starts_with(':') && text.contains("redirect")
    },
    counts_file_names: false,
};

/// As in `source: '/docs/:path*'`, or a line of `_redirects` that opens with `/docs/*`.
const REDIRECTED_FOLDERS: WordSearch = WordSearch {
    name: "redirected folders",
    // `/docs/*` in `.gitignore` is no redirect.
    reads: |path| {
        (REDIRECTED_PAGES.reads)(path)
            && !file_name(path).starts_with('.')
            && !path.ends_with("CODEOWNERS")
    },
    counts: |text, span| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let is_source = before == "/"
            || before.ends_with("\n/")
            || ends_in_a_key(before) && text.contains("redirect");
        (after.starts_with("/:") || after.starts_with("/*")) && is_source
    },
    ..REDIRECTED_PAGES
};

/// Whether the address that follows some text is one that a page answers to.
fn ends_in_a_key(text: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let keys = "redirects?(_from|_maps)?|aliases|slug|permalink|id|source|from";
        pattern(&format!(r#"\b({keys})["']? *[:=][\s\["'/-]*[\w/.-]*$"#))
    });
    KEY.is_match(&text[text.floor_char_boundary(text.len().saturating_sub(100))..])
}
