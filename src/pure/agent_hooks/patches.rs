//! The files that a diff or an agent's patch is about, so that some of them can be cut out of it.

/// These open a file's part in the patches that Codex and Copilot write.
const PATCH_HEADERS: [&str; 4] =
    ["*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "];
/// What the lines below a file's header start with, in either format.
const IN_A_FILES_PART: [&str; 11] =
    ["+", "-", " ", "@@", "\\", "index ", "new ", "old ", "deleted ", "similarity ", "rename "];

pub const NOT_SHOWN: &str = "(not shown, because Git ignores this file)";

/// The file that a line of an agent's patch opens the part of.
pub fn patched_file(line: &str) -> Option<&str> {
    PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)).map(str::trim)
}

/// The text without the lines of each file for which `is_left_out` is true. Their headers stay.
pub fn without_files(text: &str, is_left_out: &dyn Fn(&str) -> bool) -> String {
    let (mut kept, mut is_cutting) = (String::new(), false);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let next = lines.peek().copied().unwrap_or_default();
        let files: Vec<&str> = match (line.strip_prefix("--- "), next.strip_prefix("+++ ")) {
            (Some(old), Some(new)) => vec![diffed_file(old), diffed_file(new)],
            _ => Vec::from_iter(patched_file(line)),
        };
        if !files.is_empty() {
            is_cutting = files.into_iter().any(is_left_out);
            kept += line;
            if is_cutting {
                kept += &format!("{NOT_SHOWN}\n");
            }
            continue;
        }
        // An editor may have trimmed the space from a line of context that is empty.
        is_cutting &=
            line.trim().is_empty() || IN_A_FILES_PART.iter().any(|start| line.starts_with(start));
        if !is_cutting {
            kept += line;
        }
    }
    kept
}

/// The path in what follows `---` or `+++`, without Git's `a/` or the time that `diff` adds.
fn diffed_file(header: &str) -> &str {
    let path = header.split('\t').next().unwrap_or_default().trim().trim_matches('"');
    path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_of_the_files_that_are_left_out_go() {
        for patch in [
            "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-hidden\n\n+hidden\n--- a/x\n+++ b/x\n+shown\n",
            "diff --git a/.env b/.env\n--- /dev/null\n+++ b/.env\n+hidden\nThen shown\n",
            "*** Update File: .env\n@@\n+hidden\n*** Add File: x\n+shown\n*** End Patch\n",
        ] {
            let kept = without_files(patch, &|path| path == ".env");
            assert!(kept.contains("shown\n") && !kept.contains("hidden"), "{kept}");
            assert_eq!(without_files(patch, &|_| false), patch);
        }
    }
}
