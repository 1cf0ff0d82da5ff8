//! The files that a diff, a patch or a script writes to, so that some of them can be cut out of it.

use super::tools::shell_words;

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
        if let Some(path) = files_filled_by(line).into_iter().find(|path| is_left_out(path)) {
            kept += &format!("writes to {path} {NOT_SHOWN}\n");
            // The lines of a here-document go with the command.
            let tag =
                line.split_once("<<").and_then(|(_, rest)| shell_words(rest).first().copied());
            if let Some(tag) = tag.filter(|_| !line.contains("<<<")) {
                lines.find(|line| line.trim() == tag.trim_start_matches('-'));
            }
            continue;
        }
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

/// The files that a shell command may fill with text that is in the command itself. A program whose
/// output is only sent to a log does not count.
pub fn files_filled_by(command: &str) -> Vec<String> {
    const EDITORS: [&str; 7] = ["sed", "perl", "tee", "open", "writeFileSync", "yq", "Set-Content"];
    let words = shell_words(command);
    let is_an_editor = |word: &&str| EDITORS.contains(&word.rsplit('.').next().unwrap_or(word));
    let mut files: Vec<&str> = Vec::new();
    if words.iter().any(is_an_editor) {
        files.extend(words.iter().filter(|word| word.contains(['.', '/'])));
    } else if command.contains("<<") || words.iter().any(|word| matches!(*word, "echo" | "printf"))
    {
        let redirected = command.split('>').skip(1).filter_map(|rest| rest.lines().next());
        files.extend(redirected.filter_map(|rest| shell_words(rest).first().copied()));
    }
    let mut paths: Vec<String> = files.iter().map(|file| String::from(*file)).collect();
    for pair in words.windows(2).filter(|pair| pair[0] == "cd") {
        paths.extend(files.iter().map(|file| format!("{}/{file}", pair[1])));
    }
    paths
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
            "cat > .env <<'END'\nhidden\nEND\necho hidden >> .env\necho shown\n",
            "*** Update File: .env\n@@\n+hidden\n*** Add File: x\n+shown\n*** End Patch\n",
        ] {
            let kept = without_files(patch, &|path| path == ".env");
            assert!(kept.contains("shown\n") && !kept.contains("hidden"), "{kept}");
            assert_eq!(without_files(patch, &|_| false), patch);
        }
    }
}
