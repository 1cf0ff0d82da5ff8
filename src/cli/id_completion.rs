//! Ids for a shell's completion. Clap's scripts know only what is fixed, so each is given a few lines
//! that first ask `strata completions --ids` about the words typed so far.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{Arg, Command};
use clap_complete::Shell;
use strata_core::model::prose::is_obeyed_by_terminals;
use strata_ops::Context;

const BASH: &str = r#"
    local id
    COMPREPLY=()
    while IFS= read -r id; do
        printf -v id %q "$id"
        COMPREPLY+=("${id//\\,/,}")
    done < <(strata completions bash --ids -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    [[ ${#COMPREPLY[@]} -gt 0 ]] && return 0
"#;

const ZSH: &str = r#"
    local -a ids
    ids=(${(f)"$(strata completions zsh --ids -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
    (( $#ids )) && compadd -- $ids && return 0
"#;

const FISH: &str = r#"
function __fish_strata_ids
    strata completions fish --ids -- (commandline -opc)[2..] (commandline -ct) 2>/dev/null
end
complete -c strata -n 'count (__fish_strata_ids) >/dev/null' -f -a '(__fish_strata_ids)'
complete -c strata -n 'count (__fish_strata_ids) >/dev/null' -x -a '(__fish_strata_ids)'"#;

/// Clap's script for a shell, with the lines that complete ids where there are any for it.
pub fn add_to_script(shell: Shell, script: &str, strata: &Command) -> String {
    let run_first =
        |lines: &str| script.replacen("_strata() {\n", &format!("_strata() {{{lines}"), 1);
    match shell {
        Shell::Bash => run_first(BASH),
        Shell::Zsh => run_first(ZSH),
        Shell::Fish => {
            let mut options = BTreeSet::new();
            collect_id_options(strata, &mut options);
            format!("{script}{FISH}{}\n", String::from_iter(options))
        }
        _ => script.to_owned(),
    }
}

fn collect_id_options(command: &Command, options: &mut BTreeSet<String>) {
    for argument in command.get_arguments().filter(|argument| takes_ids(argument)) {
        options.extend(argument.get_long().map(|name| format!(" -l {name}")));
    }
    for subcommand in command.get_subcommands() {
        collect_id_options(subcommand, options);
    }
}

/// `--id` names an entry that is still to be filed.
fn takes_ids(argument: &Arg) -> bool {
    let names = argument.get_value_names().unwrap_or_default();
    let is_id = names.iter().any(|name| ["ID", "IDS", "OLD", "PREMISE"].contains(&name.as_str()));
    is_id && argument.get_long() != Some("id")
}

/// What the last of the words after `strata` may be completed to, if it is an id.
pub fn candidates(shell: Shell, typed: &[String], strata: &Command) -> Vec<String> {
    let words = if shell == Shell::Bash { rejoin(typed) } else { typed.to_vec() };
    let Some(place) = id_being_typed(&words, strata) else { return Vec::new() };
    let Ok(view) = Context::open(&place.dir, None).and_then(|context| context.view()) else {
        return Vec::new();
    };
    let start = place.start.to_lowercase();
    let mut candidates = Vec::new();
    for ix in view.corpus.all() {
        let id = view.corpus.name(ix).to_string();
        if id.to_lowercase().starts_with(&start) && !id.contains(is_obeyed_by_terminals) {
            candidates.push(format!("{}{id}", place.before));
        }
    }
    candidates.sort();
    if shell == Shell::Bash {
        // Bash replaces only what follows the last `:` or `=` of a word.
        let breaks = words.last().map_or(0, |word| word.matches([':', '=']).count());
        for candidate in &mut candidates {
            let rest = candidate.splitn(breaks + 1, [':', '=']).last().unwrap_or_default();
            *candidate = rest.to_owned();
        }
    }
    candidates
}

/// Bash parts `--with=fleet:x` into five words.
fn rejoin(typed: &[String]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut follows_a_break = false;
    for word in typed {
        let is_break = word == ":" || word == "=";
        match words.last_mut() {
            Some(last) if is_break || follows_a_break => last.push_str(word),
            _ => words.push(word.clone()),
        }
        follows_a_break = is_break;
    }
    words
}

struct IdPlace<'w> {
    /// Where `-C` says that the store is.
    dir: PathBuf,
    /// The part of the word before the id, such as `--depends-on=a,`.
    before: &'w str,
    start: &'w str,
}

fn id_being_typed<'w>(words: &'w [String], strata: &Command) -> Option<IdPlace<'w>> {
    let (last, earlier) = words.split_last()?;
    let (mut command, mut operands, mut dir) = (strata, 0, PathBuf::from("."));
    let mut awaiting_value: Option<&Arg> = None;
    for word in earlier {
        if let Some(option) = awaiting_value.take() {
            if option.get_short() == Some('C') {
                dir = word.into();
            }
        } else if word.starts_with('-') {
            let option = option_named(command, word).or_else(|| option_named(strata, word));
            awaiting_value = option.filter(|option| option.get_action().takes_values());
        } else if let Some(subcommand) = command.find_subcommand(word) {
            (command, operands) = (subcommand, 0);
        } else {
            operands += 1;
        }
    }

    let (argument, value) = match (awaiting_value, last.split_once('=')) {
        (Some(option), _) => (option, last.as_str()),
        (None, Some((name, value))) if name.starts_with('-') => {
            (option_named(command, name)?, value)
        }
        (None, _) if last.starts_with('-') => return None,
        (None, _) => (operand_at(command, operands)?, last.as_str()),
    };
    let start = match argument.get_value_delimiter() {
        Some(comma) => value.rsplit(comma).next()?,
        None => value,
    };
    let before = &last[..last.len() - start.len()];
    takes_ids(argument).then_some(IdPlace { dir, before, start })
}

fn option_named<'c>(command: &'c Command, word: &str) -> Option<&'c Arg> {
    command.get_arguments().find(|argument| {
        argument.get_long().is_some_and(|long| word == format!("--{long}"))
            || argument.get_short().is_some_and(|short| word == format!("-{short}"))
    })
}

fn operand_at(command: &Command, place: usize) -> Option<&Arg> {
    let takes_many = |operand: &&Arg| matches!(operand.get_action(), clap::ArgAction::Append);
    let listed = command.get_positionals().nth(place);
    listed.or_else(|| command.get_positionals().last().filter(takes_many))
}
