//! The lines that Strata writes into a hook, and how to know them again.

use strata_core::model::CONFIG_FILE;
use strata_core::model::prose::shell_word;

use super::POST_INDEX_CHANGE;

pub const SHEBANG: &str = "#!/bin/sh\n";
/// A hook that cannot take our lines gets this suffix, and ours calls it.
pub const KEPT: &str = ".before-strata";

/// Fails while a rebase applies any commit but its last, unless it has stopped there for the user.
/// Even to start a program for each commit would double its time.
const NOT_PICKING: &str = r#"{ [ ! -f "${GIT_DIR:-.git}/rebase-merge/author-script" ] ||
  [ ! -s "${GIT_DIR:-.git}/rebase-merge/git-rebase-todo" ] ||
  [ -f "${GIT_DIR:-.git}/rebase-merge/stopped-sha" ]; }"#;

/// One project's block. A repository may hold several projects, each with its own.
#[derive(Clone)]
pub struct Block {
    /// The project's folder in the working tree, as a shell word.
    project: String,
}

impl Block {
    pub fn of(prefix: &str) -> Self {
        Self { project: shell_word(format!("./{prefix}").trim_end_matches('/')) }
    }

    /// `strata`, with the option that leads to the project.
    pub fn program(&self) -> String {
        if self.project == "." { "strata".into() } else { format!("strata -C {}", self.project) }
    }

    /// The comment lines that open and close it.
    pub fn markers(&self) -> [String; 2] {
        let place = if self.project == "." { "" } else { &self.project[..] };
        [">>>", "<<<"].map(|arrows| format!("# {arrows} strata {place}").trim_end().to_owned())
    }

    /// For a hook that can refuse a commit. It does nothing where there is no store, as on an old branch.
    pub fn checking(&self, command: &str) -> String {
        let project = &self.project;
        self.around(&format!(
            "if [ -f {project}/{CONFIG_FILE} ]; then\n  if command -v strata >/dev/null 2>&1; then\n    {command} || exit\n  else\n    \
             echo 'hint: strata is not on the PATH, so the knowledge store was not checked. \
             Install it, then run: strata doctor' >&2\n  fi\nfi\n"
        ))
    }

    pub fn refreshing(&self, hook: &str, command: &str) -> String {
        let project = &self.project;
        let condition = match hook {
            // A checkout that takes the store away must take its briefing away too.
            "post-checkout" => format!("[ -d {project} ]"),
            // Git runs this on every write of the index, and passes 1 if it has changed files too.
            POST_INDEX_CHANGE => format!("[ \"$1\" = 1 ] && [ -d {project} ] && {NOT_PICKING}"),
            "post-commit" => format!("[ -f {project}/{CONFIG_FILE} ] && {NOT_PICKING}"),
            _ => format!("[ -f {project}/{CONFIG_FILE} ]"),
        };
        self.around(&format!(
            "if {condition} && command -v strata >/dev/null 2>&1; then\n  {command} </dev/null || true\nfi\n"
        ))
    }

    fn around(&self, lines: &str) -> String {
        let [open, close] = self.markers();
        format!("{open}\n{lines}{close}\n")
    }

    /// A script's other lines, or `None` if it has no such block. The block may have been indented,
    /// or checked out with CRLF.
    pub fn remove_from(&self, script: &str) -> Option<String> {
        let [open, close] = self.markers();
        let mut lines: Vec<_> = script.split_inclusive('\n').collect();
        let mut has_block = false;
        while let Some(first) = lines.iter().position(|line| line.trim() == open)
            && let Some(length) = lines[first..].iter().position(|line| line.trim() == close)
        {
            // One that was moved into an `if` or a function may be all that it holds.
            let is_nested = lines[first].starts_with([' ', '\t']);
            lines.splice(first..=first + length, is_nested.then_some(":\n"));
            has_block = true;
        }
        let rest = lines.concat();
        // The lines that Strata wrote around its block get back the endings that a shell needs.
        let with_line_feeds = rest.replace("\r\n", "\n");
        let is_all_ours = with_line_feeds == SHEBANG || with_line_feeds.contains(KEPT);
        has_block.then_some(if is_all_ours { with_line_feeds } else { rest })
    }
}

/// A script that runs the hook which was there before, whatever its own file comes to be called.
pub fn caller_of_kept(hook: &str) -> String {
    format!(
        "{SHEBANG}kept=\"$(dirname \"$0\")/{hook}{KEPT}\"\n[ ! -x \"$kept\" ] || exec \"$kept\" \"$@\"\n"
    )
}

pub fn is_shell(script: &str) -> bool {
    let Some(shebang) = script.lines().next().and_then(|line| line.strip_prefix("#!")) else {
        return true;
    };
    // A script in two languages hands itself to the other in a line that the other takes for a string.
    let mut lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_also_another =
        lines.next().is_some_and(|first| first.starts_with(['"', '\''])) && script.contains("exec");
    let is_a_shell = |word| matches!(word, "sh" | "bash" | "dash" | "zsh" | "ksh");
    shebang.split(['/', ' ']).any(is_a_shell) && !is_also_another
}

/// Whether a line brings in code that is not the language's own, and so cannot be looked into.
fn loads_other_code(line: &str) -> bool {
    const STANDARD: [&str; 12] = [
        "child_process",
        "fs",
        "json",
        "os",
        "path",
        "pathlib",
        "re",
        "shutil",
        "strict",
        "subprocess",
        "sys",
        "warnings",
    ];
    let line = line.trim_start();
    let openings = [". ", "source ", "from ", "import ", "use ", "load ", "require"];
    let loaded = openings.iter().find_map(|opening| line.strip_prefix(opening));
    loaded.or(line.split_once("require(").map(|(_, rest)| rest)).is_some_and(|loaded| {
        let names = loaded.split(" import ").next().unwrap_or_default();
        let mut words = names.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| !word.is_empty() && !STANDARD.contains(&word))
    })
}

/// Whether a script, in any usual language, may go by the name that it is called by.
pub fn reads_its_own_name(script: &str) -> bool {
    const SIGNS: [&str; 11] = [
        "$0",
        "${0",
        "argv",
        "args",
        "bash_source",
        "__file",
        "program_name",
        "import.meta",
        "findbin",
        "commandpath",
        "status filename",
    ];
    let script = script.to_lowercase();
    SIGNS.iter().any(|sign| script.contains(sign)) || script.lines().any(loads_other_code)
}
