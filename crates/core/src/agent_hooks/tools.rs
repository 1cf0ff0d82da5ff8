//! What a call of any client's tool did to which files.

use serde_json::Value;

use super::patches::patched_file;

const READING_TOOLS: &[&str] = &["read", "read_file", "view"];
const EDITING_TOOLS: &[&str] = &[
    "apply_patch",
    "create",
    "create_file",
    "delete",
    "edit",
    "edit_notebook_file",
    "editfiles",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "multiedit",
    "notebookedit",
    "replace",
    "replace_string_in_file",
    "strreplace",
    "write",
    "write_file",
];
const SHELL_TOOLS: &[&str] =
    &["bash", "powershell", "run_in_terminal", "run_shell_command", "shell"];
const PATH_ARGUMENTS: [&str; 5] = ["file_path", "filePath", "path", "notebook_path", "target_file"];
/// VS Code's tools that edit several files have them in one of these lists.
const LIST_ARGUMENTS: [&str; 2] = ["files", "replacements"];
/// Commands that bring other people's changes, or earlier ones, into the working tree.
const CHECKOUT_COMMANDS: &[&[&str]] = &[
    &["git", "am"],
    &["git", "bisect"],
    &["git", "checkout"],
    &["git", "cherry-pick"],
    &["git", "merge"],
    &["git", "pull"],
    &["git", "rebase"],
    &["git", "reset"],
    &["git", "restore"],
    &["git", "revert"],
    &["git", "stash"],
    &["git", "submodule"],
    &["git", "switch"],
    &["gh", "co"],
    &["gh", "pr", "checkout"],
    &["gh", "pr", "merge"],
    &["gh", "repo", "sync"],
    &["glab", "mr", "checkout"],
];
/// Options of those programs whose value is the next word.
const OPTIONS_WITH_A_VALUE: [&str; 6] = ["-C", "-c", "-R", "--git-dir", "--repo", "--work-tree"];
const MAX_PATHS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolUse {
    /// As the agent wrote them. For a shell command, each of its words, since any may be a file.
    pub paths: Vec<String>,
    pub is_shell: bool,
    pub may_have_written: bool,
    /// It ran a Git command such as `pull`, so what has changed is not the agent's doing.
    pub changed_the_checkout: bool,
}

impl ToolUse {
    /// `None` for a tool that touches no file.
    pub(super) fn of(tool: &str, input: &Value, has_run: bool) -> Option<Self> {
        let tool = tool.to_ascii_lowercase();
        let [is_reading, is_editing, is_shell] =
            [READING_TOOLS, EDITING_TOOLS, SHELL_TOOLS].map(|tools| tools.contains(&tool.as_str()));
        if !(is_reading || is_editing || is_shell) {
            return None;
        }
        // Copilot may give the arguments as JSON inside a string.
        let nested = input.as_str().and_then(|text| serde_json::from_str(text).ok());
        let input: &Value = nested.as_ref().unwrap_or(input);
        let command =
            [input, &input["command"], &input["input"]].into_iter().find_map(Value::as_str);
        let command = command.unwrap_or_default();

        let mut paths = Vec::from_iter(path_in(input));
        for item in LIST_ARGUMENTS.iter().filter_map(|name| input[name].as_array()).flatten() {
            paths.extend(item.as_str().or(path_in(item)));
        }
        paths.extend(command.lines().filter_map(patched_file));
        if is_shell {
            paths.extend(shell_words(command));
        }
        Some(Self {
            paths: paths.into_iter().take(MAX_PATHS).map(|path| path.trim().into()).collect(),
            is_shell,
            may_have_written: has_run && !is_reading,
            changed_the_checkout: is_shell && changes_the_checkout(command),
        })
    }
}

fn path_in(arguments: &Value) -> Option<&str> {
    PATH_ARGUMENTS.iter().find_map(|name| arguments[name].as_str())
}

fn changes_the_checkout(command: &str) -> bool {
    let mut words = Vec::new();
    let mut typed = command.split(|c: char| c.is_whitespace() || ";|&()".contains(c));
    while let Some(word) = typed.next() {
        if OPTIONS_WITH_A_VALUE.contains(&word) && words.last().is_some_and(is_checkout_program) {
            // A value in quotes may go on for several words.
            let mut quotes = 0;
            typed.find(|part| {
                quotes += part.matches(['\'', '"']).count();
                !part.is_empty() && quotes % 2 == 0
            });
        } else if !word.is_empty() && !word.starts_with('-') {
            let name = word.trim_matches(['\'', '"']).rsplit(['/', '\\']).next().unwrap_or(word);
            words.push(name.trim_end_matches(".exe"));
        }
    }
    CHECKOUT_COMMANDS.iter().any(|known| words.windows(known.len()).any(|run| run == *known))
}

fn is_checkout_program(word: &&str) -> bool {
    CHECKOUT_COMMANDS.iter().any(|known| known[0] == *word)
}

/// The words of a command, and each quoted stretch whole, since a file's name may have a space in it.
pub(super) fn shell_words(command: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || "'\";|&<>()=".contains(c);
    let mut words: Vec<&str> = command.split(is_separator).collect();
    for quote in ['\'', '"'] {
        words.extend(command.split(quote).skip(1).step_by(2).filter(|text| text.contains(' ')));
    }
    words.retain(|word| !word.is_empty() && !word.starts_with('-'));
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_edit_names_its_files_however_the_client_wraps_them() {
        let patch =
            "*** Begin Patch\r\n*** Update File: a b.rs\r\n*** Move to: c.rs\r\n+*** Add File: d";
        let replacements = json!([{"filePath": "a b.rs"}, {"filePath": "c.rs"}]);
        for (tool, input) in [
            ("apply_patch", json!(patch)),
            ("apply_patch", json!({"command": patch})),
            ("apply_patch", json!({"command": patch}).to_string().into()),
            ("apply_patch", json!({"input": patch})),
            ("multi_replace_string_in_file", json!({"replacements": replacements})),
            ("editFiles", json!({"files": ["a b.rs", "c.rs"]})),
        ] {
            let used = ToolUse::of(tool, &input, true).unwrap();
            assert_eq!(used.paths, ["a b.rs", "c.rs"], "{input}");
            assert!(used.may_have_written);
        }
    }

    #[test]
    fn any_word_of_a_command_may_be_a_file() {
        let command = json!({"command": "git pull&&sed -n 1p 'my notes.md'|cat>out"});
        let used = ToolUse::of("Bash", &command, true).unwrap();
        assert!(used.paths.contains(&"my notes.md".into()) && used.paths.contains(&"out".into()));
        assert!(used.changed_the_checkout);
    }

    #[test]
    fn a_command_that_brings_others_changes_is_known_whatever_its_options() {
        for command in [
            "git -C . pull",
            "git -C 'my shop' -c core.pager=cat --no-pager  merge main",
            "/usr/bin/git --git-dir=.git reset --hard origin/main",
            "bash -c \"git cherry-pick abc\"",
            "git.exe restore --source main .",
            "gh -R team/shop pr checkout 12",
        ] {
            assert!(changes_the_checkout(command), "{command}");
        }
        for command in
            ["git -C pull status", "git merge-base a b", "git commit -m merge", "gh pr view"]
        {
            assert!(!changes_the_checkout(command), "{command}");
        }
    }
}
