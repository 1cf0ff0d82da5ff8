//! Holds what the help, the docs, the kit and messages say of commands to the real parser.
//!
//! Whole command lines are also run, by `tests/cli/manual` and `tests/cli/kit.rs`.

use std::fs;

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::{AfterHelp, commands};
use crate::cli::Cli;

#[test]
fn each_command_s_help_has_an_example_of_it() {
    for command in commands() {
        let name = command.get_bin_name().unwrap_or("strata");
        let examples = AfterHelp::of(&command).examples;
        assert!(
            examples.iter().any(|it| it.contains(name)),
            "`{name} --help` has no example of it"
        );
    }
}

/// A mention in running text may leave out arguments, but what it names must exist.
#[test]
fn each_command_and_option_that_is_mentioned_exists() {
    let mention = regex::Regex::new(r#"`(strata [a-z-][^`"{\\\n]*)`"#).unwrap();
    let (mut checked, mut problems) = (0, Vec::new());
    for (path, text) in files(&["README.md", "docs", "kit", "src"], &["md", "mdc", "rs"]) {
        for found in mention.captures_iter(&text) {
            let words = shlex::Shlex::new(&found[1]);
            let call = words.take_while(|word| !word.contains(['…', '[', '<', '>', '|', '&', ';']));
            let fault = Cli::command().try_get_matches_from(call).err().map(|error| error.kind());
            if let Some(fault @ (ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument)) = fault
            {
                problems.push(format!("{path}: {}: {fault}", &found[0]));
            }
            checked += 1;
        }
    }
    assert!(checked > 20, "only {checked} commands were found");
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// Each path and text under these, with one of these extensions.
fn files(roots: &[&str], extensions: &[&str]) -> Vec<(String, String)> {
    let found = roots.iter().flat_map(ignore::Walk::new).flatten().map(|it| it.into_path());
    found
        .filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())))
        .map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap()))
        .collect()
}
