//! What `strata audit` makes of links, trees and rules, and of text that has moved.

use crate::audit::findings;
use crate::sandbox::Sandbox;

pub fn repository(files: &[(&str, &str)]) -> Sandbox {
    let shop = Sandbox::repository();
    files.iter().for_each(|(path, text)| shop.write(path, text));
    shop.commit("Start");
    shop
}

#[test]
fn each_form_of_link_is_fixed_in_its_own_style() {
    let links = "[a](./setup) [b](/setup.html#top) <a href=\"setup.md\">c</a> [d][1] [e][1]\n\
                 [f](mdc:docs/setup.md) https://github.com/Us/shop/blob/main/docs/setup.md.\n\n\
                 ```sh\ncurl https://raw.githubusercontent.com/us/shop/main/docs/setup.md\n```\n\n\
                 [1]: set%75p.md\n";
    let others = "\n[g](https://github.com/them/shop/blob/main/docs/setup.md)\n\
                  [h](https://github.com/us/shop/blob/v1/docs/setup.md)\n";
    let shop =
        repository(&[("docs/setup.md", "# Top\n"), ("docs/a.md", &format!("{links}{others}"))]);
    shop.git("remote add origin git@github.com:us/shop.git");
    shop.git("mv docs/setup.md docs/install.md");
    shop.commit("Rename the page");
    shop.ok("audit --fix");
    let fixed = links.replace("setup", "install").replace("set%75p", "install");
    assert_eq!(shop.read("docs/a.md"), fixed + others);
}

#[test]
fn the_label_of_a_link_is_fixed_only_with_its_target() {
    let page = "[`src/pay.py`](../src/pay.py)\n\n[`src/pay.py`](src/pay.py)\n";
    let shop = repository(&[("src/pay.py", "pay()"), ("docs/a.md", page)]);
    shop.git("mv src lib");
    shop.run("audit --fix");
    assert_eq!(shop.read("docs/a.md"), page.replacen("src/", "lib/", 2));
    assert_eq!(findings(&shop, "").len(), 1);
}

#[test]
fn a_fix_never_parts_a_link_from_its_definition() {
    let labels = "[src/pay.py][]\n\n[`src/pay.py`]\n\n";
    let others = "[src/pay.py][1]\n\n[src/pay.py]: ../src/pay.py\n\
                  [`src/pay.py`]: ../src/pay.py\n[1]: ../src/pay.py\n";
    let shop = repository(&[("src/pay.py", "pay()"), ("docs/a.md", &format!("{labels}{others}"))]);
    shop.git("mv src lib");
    shop.run("audit --fix").expect(1);
    let fixed = others.replacen("src", "lib", 1).replace("../src", "../lib");
    assert_eq!(shop.read("docs/a.md"), format!("{labels}{fixed}"));
    assert_eq!(findings(&shop, "").len(), 2);
}

#[test]
fn a_partial_path_is_outdated_by_the_move_that_changes_its_own_part() {
    let shop = repository(&[("old/math/ray.py", "cast()"), ("README.md", "See `math/ray.py`.\n")]);
    shop.git("mv old new");
    shop.commit("Rename the package");
    shop.git("mv new/math new/geometry");
    shop.commit("Rename the module");
    assert_eq!(shop.json("audit --since HEAD^")["findings"][0]["subject"], "Rename the module");
    shop.ok("audit --fix");
    assert_eq!(shop.read("README.md"), "See `geometry/ray.py`.\n");
}

#[test]
fn a_label_that_names_the_file_is_fixed_with_its_link() {
    let page =
        "[GUIDE.md](../GUIDE.md)\n\n[**../GUIDE.md**](../GUIDE.md)\n\n[The GUIDE](../GUIDE.md)\n";
    let code = ("main.py", "read('GUIDE.md')");
    let shop = repository(&[("GUIDE.md", "# How\n"), code, ("docs/a.md", page)]);
    shop.git("mv GUIDE.md AGENTS.md");
    shop.ok("audit --fix");
    assert_eq!(shop.read("docs/a.md"), page.replace("GUIDE.md", "AGENTS.md"));
}

#[test]
fn a_fix_does_not_hide_the_finding_next_to_it() {
    let text = "Edit `src/pay.py` and `src/tax.py` first.\n";
    let shop = repository(&[("src/pay.py", "pay()"), ("src/tax.py", "tax()"), ("README.md", text)]);
    shop.git("mv src/pay.py src/charge.py");
    shop.git("rm -q src/tax.py");
    shop.commit("Move on");
    shop.run("audit --fix").expect(1);
    shop.commit("Mend one name");
    assert_eq!(findings(&shop, ""), ["gone-path README.md:1 src/tax.py -> nothing"]);
}

#[test]
fn a_name_is_no_older_for_having_been_the_end_of_a_longer_one() {
    let shop = repository(&[("README.md", "See [how](https://shop.test/page/api/pay.md).\n")]);
    shop.write("api/pay.md", "# Pay\n");
    shop.write("README.md", "See [how](api/pay.md).\n");
    shop.commit("Bring the page in");
    shop.git("rm -q api/pay.md");
    assert_eq!(findings(&shop, "").len(), 1);
}

#[test]
fn a_site_serves_numbered_pages_and_its_public_files_at_their_old_addresses() {
    for (old, new, is_found) in [
        ("docs/ship/air.md", "docs/2.ship/10-air.md", false),
        ("docs/ship/air.md", "docs/2.send/10-air.md", true),
        ("docs/public/map.png", "docs/.site/public/map.png", false),
        ("docs/public/map.png", "docs/.site/images/map.png", true),
    ] {
        let shop =
            repository(&[(old, "# Air\n"), ("docs/a.md", "[How](/ship/air) ![](/map.png)\n")]);
        shop.git(&format!("rm -q {old}"));
        shop.write(new, "# Air\n");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{new}");
    }
}

#[test]
fn a_page_that_is_redirected_is_not_gone() {
    let shop = repository(&[("docs/setup.md", "# Top\n"), ("docs/a.md", "[a](/setup)\n")]);
    shop.git("mv docs/setup.md docs/install.md");
    assert_eq!(findings(&shop, "").len(), 1);
    shop.write(
        "vercel.json",
        r#"{"redirects": [{"source": "/setup", "destination": "/install"}]}"#,
    );
    assert_eq!(findings(&shop, ""), [""; 0]);
}

#[test]
fn a_redirect_may_take_a_whole_folder() {
    for (path, text, is_redirected) in [
        ("next.config.js", "redirects: [{ source: '/docs/:path*', destination: '/:path*' }]", true),
        ("public/_redirects", "/docs/* /:splat\n", true),
        ("next.config.js", "redirects: [{ source: '/old/:it', destination: '/docs/:it' }]", false),
        (".prettierignore", "/docs/*\n", false),
    ] {
        let shop = repository(&[("docs/setup.md", "# Top\n"), ("a.md", "[a](/docs/setup)\n")]);
        shop.git("mv docs/setup.md setup.md");
        shop.write(path, text);
        assert_eq!(findings(&shop, "").is_empty(), is_redirected, "{text}");
    }
}

#[test]
fn a_page_that_a_site_still_serves_and_a_plan_for_a_release_are_silent() {
    let shop = repository(&[
        ("site/_docs/help.md", "# Help\n"),
        ("site/_docs/a.md", "[Ask](/help)\n"),
        ("v0.18.0-test-plan.md", "Read `site/_docs/help.md`.\n"),
    ]);
    shop.git("rm -q site/_docs/help.md");
    assert_eq!(findings(&shop, "").len(), 1);
    shop.write("site/_pages/help.md", "# Community\n");
    assert_eq!(findings(&shop, ""), [""; 0]);
}

#[test]
fn a_move_breaks_the_links_of_the_document_that_moved() {
    let guide = "Run [it](../run.sh), and read [this](keys.md) and [that](typo.md).\n";
    let shop = repository(&[("run.sh", "go"), ("docs/keys.md", "# Keys"), ("docs/a.md", guide)]);
    shop.write("docs/ops/a.md", guide);
    shop.git("rm -q docs/a.md");
    shop.commit("Sort the docs");
    assert_eq!(findings(&shop, "--since HEAD^").len(), 2);
    assert_eq!(findings(&shop, "--since HEAD"), [""; 0]);
    shop.ok("audit --fix");
    assert_eq!(shop.read("docs/ops/a.md"), guide.replace("(../", "(../../").replace("(k", "(../k"));
}

#[test]
fn a_heading_is_renamed_only_if_its_text_stayed() {
    let page = "[a](#keys)\n[b](#logs)\n\n## Keys\n\nMonthly.\n\n## Use\n\n## Logs\n\nDaily.\n";
    let shop = repository(&[("a.md", page)]);
    shop.write("a.md", page.replace("Keys", "New keys").replace("Logs\n\nDaily", "Mail\n\nNever"));
    assert_eq!(
        findings(&shop, ""),
        ["gone-heading a.md:1 #keys -> a.md#new-keys", "gone-heading a.md:2 #logs -> nothing"]
    );
    shop.run("audit --fix").expect(1);
    assert!(shop.read("a.md").starts_with("[a](#new-keys)\n[b](#logs)\n"));
}

#[test]
fn the_front_page_of_the_repository_is_its_readme() {
    let links = "[a](https://github.com/us/shop#use)\n[b](https://github.com/us/mall#use)\n";
    let shop = repository(&[("README.md", "## Use\n\nRun it.\n"), ("a.md", links)]);
    shop.git("remote add origin https://github.com/us/shop");
    shop.write("README.md", "## Usage\n\nRun it.\n");
    shop.ok("audit --fix");
    assert_eq!(shop.read("a.md"), links.replace("shop#use", "shop#usage"));
}

#[test]
fn an_address_on_the_remotes_default_branch_is_checked_whatever_its_name() {
    let link = "[a](https://github.com/us/shop/blob/develop/setup.md)\n";
    let shop = repository(&[("setup.md", "# Top\n"), ("a.md", link)]);
    shop.git("remote add origin https://github.com/us/shop");
    shop.git("mv setup.md install.md");
    assert!(findings(&shop, "").is_empty());
    shop.git("update-ref refs/remotes/origin/develop HEAD");
    shop.git("remote set-head origin develop");
    shop.ok("audit --fix");
    assert_eq!(shop.read("a.md"), link.replace("setup", "install"));
}

#[test]
fn a_moved_root_is_reported_once_and_the_readers_tree_not_at_all() {
    let trees = "```\nsrc/\n├── a.py\n└── api/\n    └── b.py\n```\n\n\
                 ```\nmine/\n├── src/\n├── one.txt\n└── two.txt\n```\n";
    let shop = repository(&[("src/a.py", "a()"), ("src/api/b.py", "b()"), ("README.md", trees)]);
    shop.git("mv src lib");
    assert_eq!(findings(&shop, ""), ["gone-path README.md:2 src/ -> lib"]);
}

#[test]
fn a_rules_pattern_must_still_match_a_file() {
    let rule = "---\nglobs: src/api/**/*.{py,pyi}, *.sql, *.go\n---\nCheck input.\n";
    let shop = repository(&[
        ("src/api/a.py", "a()"),
        ("db/a.sql", "select"),
        ("page.md", "---\npaths: [db/*.sql]\n---\n"),
        (".cursor/rules/api.mdc", rule),
    ]);
    shop.git("mv src/api src/http");
    shop.git("rm -q db/a.sql");
    shop.commit("Move on");
    shop.run("audit --fix").expect(1);
    assert_eq!(shop.read(".cursor/rules/api.mdc"), rule.replace("api", "http"));
    assert_eq!(findings(&shop, ""), ["gone-path .cursor/rules/api.mdc:2 *.sql -> nothing"]);
}

#[cfg(unix)]
#[test]
fn a_dangling_link_to_instructions_is_reported_and_never_written() {
    let shop = repository(&[("AGENTS.md", "Test first.\n")]);
    std::os::unix::fs::symlink("AGENTS.md", shop.path("CLAUDE.md")).unwrap();
    shop.commit("Share the instructions");
    shop.git("mv AGENTS.md RULES.md");
    shop.commit("Rename them");
    assert_eq!(findings(&shop, "--fix"), ["gone-path CLAUDE.md:1 AGENTS.md -> RULES.md"]);
    assert_eq!(findings(&shop, "--since HEAD"), [""; 0]);
}

#[test]
fn text_keeps_its_age_in_another_document() {
    let line = "Benchmarks are in `tests/speed.py`.\n";
    let shop =
        repository(&[("tests/speed.py", "go()"), ("CLAUDE.md", line), ("AGENTS.md", "Hi\n")]);
    shop.git("rm -q tests/speed.py");
    shop.commit("Drop a file");
    shop.write("docs/notes.txt", "Later");
    shop.commit("Go on");
    shop.write("CLAUDE.md", "@AGENTS.md\n");
    shop.write("AGENTS.md", format!("Hi\n\n{line}"));
    let expected = ["gone-path AGENTS.md:3 tests/speed.py -> nothing"];
    assert_eq!(findings(&shop, ""), expected);
    shop.commit("One file for all agents");
    assert_eq!(findings(&shop, ""), expected);
}

#[test]
fn restructured_text_is_checked_and_fixed_in_place() {
    let page = "Ship\n====\n\n.. A comment on bin/up.sh\n\nWe removed ``bin/up.sh`` once. See `the\n\
                keys <keys.html>`_, and run\n``bin/up.sh``::\n\n    sh bin/up.sh\n\n\
                .. literalinclude:: ../bin/up.sh\n\n.. strata-ignore\n\n``bin/up.sh``\n";
    let shop = repository(&[("bin/up.sh", "go"), ("docs/keys.rst", "Keys"), ("docs/a.rst", page)]);
    shop.git("mv bin/up.sh bin/ship.sh");
    shop.git("rm -q docs/keys.rst");
    let lines: Vec<_> = findings(&shop, "")
        .iter()
        .map(|it| it.split([':', ' ']).nth(2).unwrap().to_owned())
        .collect();
    assert_eq!(lines, ["7", "8", "10", "12"]);
    shop.run("audit --fix").expect(1);
    assert_eq!(findings(&shop, ""), ["gone-path docs/a.rst:7 keys.html -> nothing"]);
}

#[test]
fn the_name_of_a_reference_in_restructured_text_is_left_as_it_is() {
    let page = "See `bin/up.sh`_.\n\n.. _bin/up.sh: https://example.com/up\n\nRun ``bin/up.sh``.\n\n\
                See :ref:`bin/up.sh` and :ref:`this <bin/up.sh>`.\n";
    let shop = repository(&[("bin/up.sh", "go"), ("a.rst", page)]);
    shop.git("mv bin/up.sh bin/ship.sh");
    shop.ok("audit --fix");
    assert_eq!(shop.read("a.rst"), page.replace("``bin/up.sh``", "``bin/ship.sh``"));
}

#[test]
fn finished_work_and_installed_files_are_silent_but_a_blanket_attribute_is_not() {
    let line = "See `src/a.py`.\n";
    let shop = repository(&[
        (".gitattributes", "* linguist-vendored\n"),
        ("src/a.py", "a()"),
        ("INSTALL.md", "```sh\ncat > src/a.py\npython src/a.py\n```\n"),
        ("specs/one/tasks.md", "- [x] Write\n"),
        ("specs/one/notes/a.md", line),
        ("specs/two/tasks.md", "- [x] Write\n- [ ] Test\n"),
        ("specs/two/a.md", line),
    ]);
    shop.git("rm -q src/a.py");
    assert_eq!(findings(&shop, ""), ["gone-path specs/two/a.md:1 src/a.py -> nothing"]);
}

#[test]
fn a_link_that_moved_is_not_broken_if_its_text_is_still_shown_where_it_was() {
    let text = "See [the keys](keys.md) first.\n";
    for (new_place, left_behind, is_a_finding) in [
        ("lib/part.md", "<!-- include: lib/part.md -->\n", false),
        ("skills/keys/SKILL.md", "Gone.\n", false),
        ("lib/part.md", "It is now [here](../lib/part.md).\n", true),
    ] {
        let shop = repository(&[("site/guide.md", text), ("site/keys.md", "# Keys\n")]);
        shop.write("site/guide.md", left_behind);
        shop.write(new_place, text);
        shop.commit("Move the text");
        assert_eq!(findings(&shop, "--fix").len(), usize::from(is_a_finding), "{left_behind}");
        assert_eq!(shop.read(new_place), text);
    }
}

#[test]
fn one_of_two_namesakes_is_not_fixed_and_another_branchs_file_is_not_reported() {
    let guide = "See `cmd/init.py`.\n\n```sh\ngit checkout stable\npython tools/ship.py\n```\n";
    let files = [("en/cmd/init.py", "en()"), ("zh/cmd/init.py", "zh()"), ("tools/ship.py", "go()")];
    let shop = repository(&[&files[..], &[("a.md", guide)]].concat());
    for (old, new) in [("en/cmd", "en/jobs"), ("zh/cmd", "zh/jobs"), ("tools", "bin")] {
        shop.git(&format!("mv {old} {new}"));
    }
    assert_eq!(findings(&shop, "--fix").len(), 1);
    assert_eq!(shop.read("a.md"), guide);
}

#[test]
fn an_older_versions_manual_is_silent_and_a_mount_point_is_not_fixed() {
    let page = "Edit `models/a.py`.\n\nMount it at `/models`.\n";
    let shop =
        repository(&[("models/a.py", "a()"), ("docs/v9/a.md", page), ("docs/v10/a.md", page)]);
    shop.git("mv models weights");
    assert_eq!(findings(&shop, "--fix"), [""; 0]);
    assert_eq!(shop.read("docs/v9/a.md"), page);
    assert_eq!(shop.read("docs/v10/a.md"), page.replace("models/", "weights/"));
}

#[test]
fn no_fix_leads_to_an_archive_or_runs_a_script_that_has_changed() {
    let guide = "See [usage](docs/usage.md), and run `python tools/ship.py`.\n";
    let files = [("docs/usage.md", "# Usage\n"), ("tools/ship.py", "main()\n"), ("a.md", guide)];
    let shop = repository(&files);
    shop.git("mv docs archive");
    shop.git("mv tools shop");
    shop.commit("Move them");
    shop.write("shop/ship.py", "def ship(): pass\n");
    assert_eq!(findings(&shop, "--fix").len(), 2);
    assert_eq!(shop.read("a.md"), guide);
}

#[test]
fn a_record_may_list_a_dead_one_as_related_but_may_not_rest_on_it() {
    let record = "# 2. Queue\n\nStatus: Accepted\n\n**Related:** [1](0001-a.md)\n\n## Context\n\n\
                  It needs [1](0001-a.md).\n\n## Decision\n\nQueue.\n\n## References\n\n- [1](0001-a.md)\n";
    let shop =
        repository(&[("adr/0001-a.md", "# 1. A\n\nStatus: Accepted\n"), ("adr/0002-b.md", record)]);
    shop.edit("adr/0001-a.md", "Accepted", "Deprecated");
    assert_eq!(findings(&shop, ""), ["cites-dead adr/0002-b.md:9 0001-a.md -> nothing"]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_holds_only_links_is_not_gone() {
    let text = "Commands are in `tools/commands/`.\n";
    let shop = repository(&[("tools/commands/a.sh", "go"), ("README.md", text)]);
    shop.git("mv tools/commands/a.sh a.sh");
    assert_eq!(findings(&shop, "").len(), 1);
    shop.shell("mkdir -p tools/commands && ln -s ../../a.sh tools/commands/a.sh").expect(0);
    assert_eq!(findings(&shop, ""), [""; 0]);
}

#[test]
fn a_stores_templates_are_not_counted_as_unread() {
    let shop = repository(&[("README.md", "# Shop\n")]);
    shop.ok("init");
    assert!(!shop.json("audit")["unread"].to_string().contains("templates"));
}

#[test]
fn each_target_of_one_make_is_fixed() {
    let makefile = "build:\n\tcc a.c\n\npush:\n\tscp a.out host:\n";
    let shop = repository(&[("Makefile", makefile), ("a.md", "Run `make build push TAG=1`.\n")]);
    shop.write("Makefile", makefile.replace("build:", "compile:").replace("push:", "ship:"));
    shop.ok("audit --fix");
    assert_eq!(shop.read("a.md"), "Run `make compile ship TAG=1`.\n");
}
