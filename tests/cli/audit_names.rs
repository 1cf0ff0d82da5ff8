//! Options, settings, values and the names of other packages, in `strata audit`.

use serde_json::json;

use crate::audit::findings;
use crate::audit_links::repository;
use crate::sandbox::{Sandbox, column};

/// The guide is committed with the first text of each file, and then the second is.
fn after_change(guide: (&str, &str), files: &[(&str, &str, &str)]) -> Sandbox {
    let shop = Sandbox::repository();
    shop.write(guide.0, guide.1);
    files.iter().for_each(|(path, before, _)| shop.write(path, before));
    shop.commit("Start");
    files.iter().for_each(|(path, _, after)| shop.write(path, after));
    shop.commit("Change");
    shop
}

#[test]
fn a_script_that_left_the_documents_package_is_gone_unless_the_command_goes_elsewhere() {
    let has_it = r#"{"scripts": {"seed": "x"}}"#;
    let guide = "`npm run seed`\n\n`npm run seed -w api`\n\n`cd api && npm run seed`\n";
    let files = [("package.json", has_it, "{}"), ("api/package.json", has_it, has_it)];
    let shop = after_change(("README.md", guide), &files);
    assert_eq!(findings(&shop, ""), ["gone-command README.md:1 npm run seed -> nothing"]);
}

#[test]
fn a_symbol_that_left_a_package_is_gone_only_for_that_packages_readme() {
    let has_it = "function loadCart() {}\nfunction saveCart() {}\n";
    let files = [
        ("web/package.json", "{}", "{}"),
        ("web/cart.js", "function loadCart() {}\n", "\n"),
        ("api/cart.js", has_it, has_it),
        ("README.md", "`loadCart`", "`loadCart`"),
    ];
    let shop = after_change(("web/README.md", "`loadCart` and `saveCart`"), &files);
    assert_eq!(findings(&shop, ""), ["gone-symbol web/README.md:1 loadCart -> nothing"]);
}

#[test]
fn options_and_subcommands_are_read_from_each_kind_of_parser() {
    let clap = "#[derive(Subcommand)]\nenum Verb {\n    Seed {\n        #[arg(long)]\n        dry_run: bool,\n    },\n}\n";
    for (path, parser) in [
        ("a.py", "verbs.add_parser('seed').add_argument(\n    '-n', '--dry-run')"),
        ("a.py", "@app.command()\ndef seed(dry_run: bool = typer.Option(False)): pass"),
        (
            "a.go",
            "c := &cobra.Command{\n\tUse:   \"seed [n]\",\n}\nc.Flags().BoolVar(&n, \"dry-run\", false, \"\")",
        ),
        ("a.js", "cli.command('seed', {\n  dryRun: {\n    type: 'boolean',\n  },\n})"),
        ("a.rs", clap),
    ] {
        let files = [("bin/shop", "#!", "#!"), (path, parser, "\n")];
        let shop = after_change(("README.md", "`shop seed --dry-run`, `rsync --dry-run`"), &files);
        let gone =
            ["seed", "--dry-run"].map(|it| format!("gone-option README.md:1 {it} -> nothing"));
        assert_eq!(findings(&shop, ""), gone, "{parser}");
    }
}

#[test]
fn an_option_is_not_gone_for_an_alias_or_a_parser_of_unknown_shape() {
    let before = "cli.command('seed').option('--force')";
    for after in ["cli.command('fill').alias('seed').option('--force')", "verbs(seed, force)"] {
        let files = [("bin/shop", "#!", "#!"), ("a.js", before, after)];
        let shop = after_change(("README.md", "`shop seed --force`"), &files);
        assert_eq!(findings(&shop, ""), [""; 0], "{after}");
    }
}

#[test]
fn a_new_value_is_given_unless_it_is_a_secret_and_is_never_written() {
    let guide = "Needs Python 3.9+.\n`PORT` defaults to 80.\n`API_KEY` defaults to `none`.\n";
    let files = [
        ("pyproject.toml", "requires-python = '>=3.9'", "requires-python = '>=3.11'"),
        ("a.py", "getenv('PORT', 80)\nAPI_KEY = 'none'", "getenv('PORT', 81)\nAPI_KEY = 'hunter2'"),
    ];
    let shop = after_change(("README.md", guide), &files);
    let changed = ["changed-value README.md:1 3.9 -> 3.11", "changed-value README.md:2 80 -> 81"];
    assert_eq!(findings(&shop, ""), changed);
    assert_eq!(findings(&shop, "--fix"), changed);
    assert_eq!(shop.read("README.md"), guide);
}

#[test]
fn a_version_is_outdated_once_a_manifest_first_asks_for_more() {
    let files = [("package.json", "{}", r#"{"engines": {"node": ">=20.19.0"}}"#)];
    let shop = after_change(("README.md", "Node 18+\n\nOr Node 22+\n"), &files);
    assert_eq!(findings(&shop, "--fix"), ["changed-value README.md:1 18 -> 20.19"]);
}

#[test]
fn a_version_is_no_finding_if_it_asks_for_too_much_or_is_one_example_of_several() {
    let [old, new] = ["requires-python = '>=3.9'", "requires-python = '>=3.11'"];
    let newest = "requires-python = '>=3.13'";
    let shop = after_change(("README.md", "On Python 3.11+"), &[("pyproject.toml", old, newest)]);
    assert_eq!(findings(&shop, ""), [""; 0]);
    for (guide, before, after) in
        [("Python 3.11+", new, old), ("Python 3.9+\n\nOr write Python >=3.7", old, new)]
    {
        let shop = after_change(("README.md", guide), &[("pyproject.toml", before, after)]);
        assert_eq!(findings(&shop, ""), [""; 0], "{guide}");
    }
}

#[test]
fn a_dotted_name_is_a_setting_only_where_the_code_read_it_as_one() {
    let guide = "`shop.cart.size`\n\n`shop.cart.load`\n\n`[tool.shop.cart]`\n";
    let code = "config(\n  'shop.cart.size')\nspan('shop.cart.load')\nconfig('tool.shop.cart')\n";
    let shop = after_change(("README.md", guide), &[("a.py", code, "\n")]);
    assert_eq!(findings(&shop, ""), ["gone-key README.md:1 shop.cart.size -> nothing"]);
}

#[test]
fn what_a_command_printed_names_no_setting() {
    let guide = "```sh\n$ shop set shop.cart.size\nshop.cart.size=3\n```\n";
    let shop = after_change(("README.md", guide), &[("a.py", "config('shop.cart.size')\n", "\n")]);
    assert_eq!(findings(&shop, ""), ["gone-key README.md:2 shop.cart.size -> nothing"]);
}

#[test]
fn the_short_form_of_an_option_is_not_its_default() {
    let [old, new] =
        ["false", "saved"].map(|it| format!("flags.BoolP(\"follow\", \"f\", {it}, \"\")"));
    let shop =
        after_change(("README.md", "`--follow` defaults to false."), &[("a.go", &old, &new)]);
    assert_eq!(findings(&shop, ""), [""; 0]);
}

/// A commit with this subject deletes a library's only file, and makes one more change.
fn after_removing_a_library(subject: &str, change: fn(&Sandbox)) -> Sandbox {
    let shop = Sandbox::repository();
    shop.write("README.md", "Call `debounce` as `debounce()`.\n\nPrices are in euros.\n");
    shop.write("package.json", r#"{"dependencies": {"left": "1.0.0"}}"#);
    shop.write("timers/package.json", r#"{"name": "timers"}"#);
    // So long a file weighs too little to make a suspect by its words alone.
    let rest: String = (0..2_000).map(|nth| format!("tick({nth})\n")).collect();
    shop.write("timers/index.js", format!("function debounce() {{}}\n{rest}"));
    shop.commit("Start");
    shop.git("rm -q timers/index.js");
    change(&shop);
    shop.commit(subject);
    shop
}

#[test]
fn a_symbol_that_may_have_gone_to_another_repository_is_a_suspect_and_no_finding() {
    let bumps = |shop: &Sandbox| shop.edit("package.json", "1.0.0", "2.0.0-rc1");
    let shop = after_removing_a_library("Tidy up", bumps);
    assert_eq!(findings(&shop, ""), ["gone-symbol README.md:1 debounce -> nothing"]);

    type Change = fn(&Sandbox);
    let signs: [(&str, Change); 4] = [
        ("Move it to its own repository", |_| {}),
        ("Tidy up", |shop| shop.edit("package.json", "left", "lodash")),
        ("Tidy up", |shop| _ = shop.git("rm -q timers/package.json")),
        ("Tidy up", |shop| shop.write(".gitmodules", "")),
    ];
    for (nth, (subject, change)) in signs.into_iter().enumerate() {
        let audit = after_removing_a_library(subject, change).json("audit --since HEAD^");
        assert_eq!(audit["findings"], json!([]), "{nth}");
        assert_eq!(column(&audit["suspects"], "text"), json!(["Call `debounce` as `debounce()`."]));
    }
}

#[test]
fn an_option_may_have_gone_to_a_new_dependency_with_the_code_that_it_ran() {
    let shop = after_change(
        ("README.md", "`shop --upload`"),
        &[
            ("bin/shop", "#!", "#!"),
            ("a.js", "cli.option('--upload')", "\n"),
            ("up.js", "up()", "up()"),
        ],
    );
    shop.write("package.json", r#"{"dependencies": {"left": "1"}}"#);
    shop.git("checkout HEAD^ -- a.js");
    shop.commit("Upload again");
    shop.write("a.js", "\n");
    shop.edit("package.json", "left", "uploader");
    assert_eq!(findings(&shop, ""), ["gone-option README.md:1 --upload -> nothing"]);
    shop.git("rm -q up.js");
    assert_eq!(findings(&shop, ""), [""; 0]);
}

#[test]
fn a_symbol_that_a_document_imports_from_a_dependency_is_not_the_projects() {
    let manifest = "{\n\"react\": \"19.0.0\",\n\"@shop/hooks\": \"workspace:^\"\n}";
    let files = [("package.json", manifest, manifest), ("a.js", "function useEvent() {}\n", "\n")];
    for (package, found) in [("react", 0), ("@shop/hooks", 2), ("./react", 2)] {
        let guide =
            format!("Call `useEvent`.\n\n```js\nimport {{ useEvent }} from '{package}'\n```\n");
        assert_eq!(
            findings(&after_change(("README.md", &guide), &files), "").len(),
            found,
            "{package}"
        );
    }
}

#[test]
fn a_skill_is_about_todays_code_but_its_references_need_not_be() {
    let files = [("cart.py", "def load_cart(): pass\n", "\n")];
    for (name, found) in [("SKILL.md", 1), ("steps.md", 1), ("references/django.md", 0)] {
        let path = format!(".claude/skills/carts/{name}");
        let shop = after_change((&path, "Call `load_cart`."), &files);
        assert_eq!(findings(&shop, "").len(), found, "{name}");
    }
}

#[test]
fn a_variable_is_not_gone_while_the_code_may_put_it_together() {
    let guide = "`SHOP_TEMP_DIR`\n\n`SHOP_LOG_FILE`\n\n`SHOP_USE_PROXY`\n\n`SHOP_ROLE`\n\n\
                 ```sh\n# The deprecated way\nexport SHOP_USE_PROXY=1\n```\n";
    let before = "getenv('SHOP_TEMP_DIR')\ngetenv('SHOP_LOG_FILE')\nenv_bool('SHOP_USE_PROXY')\nenv('SHOP_ROLE')";
    let files = [
        ("a.py", before, "\n"),
        ("b.py", "\n", "own('TEMP_DIR')\nlog_file: str\nshop_role: str\n"),
    ];
    let shop = after_change(("README.md", guide), &files);
    assert_eq!(findings(&shop, ""), ["gone-symbol README.md:5 SHOP_USE_PROXY -> nothing"]);
}

#[test]
fn a_version_that_is_quoted_or_is_another_packages_is_left_alone() {
    let engines = |version| format!(r#"{{"engines": {{"node": ">={version}"}}}}"#);
    let [old, new] = [18, 20].map(engines);
    let files = [
        ("package.json", &*old, &*new),
        ("bench/package.json", "{}", "{}"),
        ("bench/README.md", "Node 18+", "Node 18+"),
    ];
    let shop = after_change(("README.md", "`fix: require Node 18+`\n\n`Node 18+`\n"), &files);
    assert_eq!(findings(&shop, ""), ["changed-value README.md:3 18 -> 20"]);
}

#[test]
fn an_option_is_not_gone_while_some_other_file_may_declare_it() {
    let before = "cli.command('docs').option('--scope').option('--force')";
    let unknown = "type CLI struct {\n\tDocs DocsCmd `cmd:\"\"`\n}\nregister(Spec{\"scope\"})\n";
    let files = [("bin/shop", "#!", "#!"), ("a.js", before, "\n"), ("b.go", "\n", unknown)];
    let shop = after_change(("README.md", "`shop docs --scope --force`"), &files);
    assert_eq!(findings(&shop, ""), ["gone-option README.md:1 --force -> nothing"]);
}

#[test]
fn a_symbol_in_a_manual_is_a_suspect_until_the_manual_is_said_to_be_current() {
    let files = [("cart.py", "def load_cart(): pass\n", "\n")];
    let shop = after_change(("docs/carts.md", "Call `load_cart`.\n\nPay in euros.\n"), &files);
    let audit = shop.json("audit --since HEAD^");
    assert_eq!(audit["findings"], json!([]));
    assert_eq!(column(&audit["suspects"], "text"), json!(["Call `load_cart`."]));
    shop.write(".gitattributes", "docs/** strata-audit\n");
    assert_eq!(findings(&shop, ""), ["gone-symbol docs/carts.md:1 load_cart -> nothing"]);
}

#[test]
fn a_rename_is_only_a_guess_where_the_module_or_type_before_the_name_does_not_hold_it() {
    let code = "func RunAll(jobs []Job) {\n\tgroup := start(jobs, limit)\n\tgroup.Wait(timeout)\n\
                \tlog.Print(group.Errors())\n\tgroup.Close()\n}\n";
    for (owner, folder, expected) in [
        ("chain", "chain", "StartAll"),
        ("chain", "run", "RunAll"),
        ("Job", "chain", "StartAll"),
        ("Event", "chain", "RunAll"),
    ] {
        let mut readme = format!("`{owner}.RunAll()`\n");
        if owner != "chain" {
            readme += &format!("\n```go\nerr := {owner}.RunAll(jobs)\n```\n");
        }
        let shop = repository(&[("chain/all.go", code), ("README.md", &readme)]);
        shop.git("rm -q chain/all.go");
        shop.write(&format!("{folder}/all.go"), code.replace("RunAll", "StartAll"));
        shop.commit("Rename");
        assert_eq!(findings(&shop, "").len(), readme.matches("RunAll").count());
        shop.run("audit --fix");
        assert_eq!(shop.read("README.md"), readme.replace("RunAll", expected));
    }
}
