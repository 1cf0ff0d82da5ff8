//! A shell's completion offers ids where a command takes one.

use rexpect::session::spawn_command;

use crate::sandbox::Sandbox;

#[test]
fn ids_are_offered_only_where_one_is_taken() {
    let project = Sandbox::new("gate-a\n Gate-b\n fee");
    let offered = |shell: &str, typed: &str| {
        project.ok(&format!("completions {shell} --ids -- {typed}")).replace('\n', " ")
    };
    assert_eq!(offered("zsh", "show fee ga"), "Gate-b gate-a ");
    assert_eq!(offered("zsh", "--format json supersede gate-a --with f"), "fee ");
    assert_eq!(offered("zsh", "add --depends-on=gate-a,f"), "--depends-on=gate-a,fee ");
    assert_eq!(offered("bash", "add --depends-on = gate-a,f"), "gate-a,fee ");
    for typed in ["f", "rename fee g", "add --id f", "review --why f", "show --f", "search f"] {
        assert_eq!(offered("zsh", typed), "", "{typed}");
    }
    assert_eq!(Sandbox::empty().ok("completions zsh --ids -- show f"), "");
}

#[test]
#[ignore = "needs bash, zsh and fish"]
fn the_tab_key_completes_an_id() {
    let project = Sandbox::new("gateway  title: Fees are flat");
    for (shell, arguments, setup) in [
        ("bash", &["--norc"][..], "source <(strata completions bash)"),
        ("zsh", &["-f"], "autoload compinit; compinit -u; source <(strata completions zsh)"),
        ("fish", &["--no-config"], "strata completions fish | source"),
    ] {
        let mut command = project.command(shell);
        command.args(arguments).env("TERM", "dumb");
        let mut terminal = spawn_command(command, Some(60_000)).unwrap();
        terminal.send_line(&format!("{setup}; printf 'is%s\\n' ready")).unwrap();
        terminal.exp_string("isready").unwrap();
        terminal.send_line("strata show gat\t").unwrap();
        terminal.exp_string("Fees are flat").unwrap_or_else(|cause| panic!("{shell}: {cause}"));
        terminal.send_line("exit").unwrap();
        terminal.exp_eof().unwrap();
    }
}
