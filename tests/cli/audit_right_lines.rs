//! Lines that name something which has gone, and are right all the same.

use crate::audit::findings;
use crate::audit_links::repository;

#[test]
fn a_path_may_be_meant_from_a_folder_that_its_heading_or_its_list_names() {
    for (text, is_found) in [
        ("## Layout (under `samples`)\n\nSee `web/`.\n", false),
        ("## Under `samples`\n\n## Layout\n\nSee `web/a.py`.\n", true),
        ("- `samples/` has more.\n  - `unit/`\n  - `web/a.py`\n", false),
        ("- `samples/` has more.\n- `web/a.py`\n", true),
        ("It is all under `samples/` (`b.py` and `web/`).\n", false),
        ("The samples need `web/`.\n", true),
        ("- `samples/`\n- Others\n  - `web/a.py`\n", true),
    ] {
        let shop = repository(&[("web/a.py", "a()"), ("samples/b.py", "b()"), ("README.md", text)]);
        shop.git("mv web samples/web");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn a_pictures_text_and_a_commands_database_are_silent() {
    for (text, is_found) in [
        ("[What src/a.py needs](graph.svg)\n", true),
        ("![What src/a.py needs](graph.svg)\n", false),
        ("```sh\nmigrate ./shop.sql up\n```\n", true),
        ("```sh\nmigrate ./shop.db up\n```\n", false),
    ] {
        let files = [("src/a.py", "a()"), ("shop.sql", "a"), ("shop.db", "b"), ("graph.svg", "c")];
        let others = [("README.md", text)];
        let shop = repository(&[&files[..], &others].concat());
        shop.git("rm -q src/a.py shop.sql shop.db");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn what_is_the_readers_own_or_only_printed_is_silent_even_in_a_readme() {
    let script = "Run `npm run check`.\n";
    let own_script = format!("```json\n\"scripts\": {{\n  \"check\": \"tsc\"\n}}\n```\n\n{script}");
    for (text, is_found) in [
        (script, true),
        (&own_script, false),
        ("Edit `pay.rb`.\n", true),
        ("Set it in `setup.cfg`.\n", false),
        ("Post to `/till`.\n", false),
        ("Edit `test/dummy/puma.rb`.\n", true),
        ("Edit `puma.rb`.\n", false),
        ("```sh\n./till/open\n```\n", true),
        ("```sh\n./till/till\n```\n", false),
        ("```\n[INFO] lib/pay.rb: paid\n```\n", false),
        ("The output then looks like this:\n\n```\nin lib/pay.rb\n```\n", false),
        ("# Sockets, by RFC 6455\n\nSee `lib/pay.rb`.\n", true),
        ("# RFC: sockets\n\nSee `lib/pay.rb`.\n", false),
    ] {
        let gone = ["lib/pay.rb", "setup.cfg", "test/dummy/puma.rb", "till/open", "till/till"];
        let kept = [("package.json", r#"{"scripts": {"check": "tsc"}}"#), ("README.md", text)];
        let shop = repository(&[&gone.map(|path| (path, "go")), &kept[..]].concat());
        shop.git(&format!("rm -q {}", gone.join(" ")));
        shop.write("package.json", "{}");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn a_rule_for_a_language_may_list_an_extension_that_is_not_in_use() {
    for (globs, is_found) in [("*.js", true), ("*.js, *.ts", false), ("src/*.js, *.ts", true)] {
        let rule = format!("---\nglobs: {globs}\n---\nUse tabs.\n");
        let shop =
            repository(&[("src/a.js", "a"), ("src/b.ts", "b"), (".cursor/rules/a.mdc", &rule)]);
        shop.git("rm -q src/a.js");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{globs}");
    }
}

#[test]
fn a_path_that_a_manual_gives_to_its_reader_is_no_finding() {
    for (text, is_found) in [
        ("Edit `app/views.py`.\n", true),
        ("Edit `app/views.py`.\n\nThen save your `app/views.py`.\n", false),
        ("Edit the `app/views.py` file in your repository.\n", false),
        ("`app/views.py`:\n\n```python\nshow()\n```\n", false),
        ("Edit `views.py`.\n", false),
    ] {
        let shop = repository(&[("app/views.py", "show()"), ("docs/guide.md", text)]);
        shop.git("rm -q app/views.py");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn a_file_of_the_readers_is_not_the_projects_namesake() {
    let guide = "```js\n// test/setup.js\nstart()\n```\n\nRun `test/setup.js`.\n\n\
                 Look in the user's workspace for one of these files: `.mcp.json`.\n\nSee `src/a.js`.\n";
    let files = [("test/setup.js", "a"), (".mcp.json", "{}"), ("src/a.js", "b"), ("a.md", guide)];
    let shop = repository(&files);
    shop.git("rm -q test/setup.js .mcp.json src/a.js");
    assert_eq!(findings(&shop, ""), ["gone-path a.md:10 src/a.js -> nothing"]);
}

#[test]
fn a_name_that_may_be_meant_as_it_stands_is_a_suspect_and_no_finding() {
    let text = "Edit `src/pay.py`, set it in `.travis.yml` and run `node demo.js`.\n\n[Pay](/src/pay.py)\n";
    let gone = [("src/pay.py", "pay()"), (".travis.yml", "os: linux"), ("lib/demo.js", "demo()")];
    for (document, found) in [("AGENTS.md", 4), ("docs/guide.md", 2), ("docs/design/pay.md", 1)] {
        let shop = repository(&[&gone[..], &[(document, text)]].concat());
        shop.git("rm -q src/pay.py .travis.yml lib/demo.js");
        assert_eq!(findings(&shop, "").len(), found, "{document}");
        let report = shop.run("audit --since HEAD --format json").stdout;
        assert_eq!(report.contains("\"end_line\""), found == 1, "{document}");
    }
}

#[test]
fn a_manual_does_not_mean_the_files_of_its_own_site() {
    for (text, is_found) in [("See `../public/a.png`.\n", true), ("Add `public/a.png`.\n", false)] {
        let shop = repository(&[("docs/public/a.png", "png"), ("docs/guide/a.md", text)]);
        shop.git("rm -q docs/public/a.png");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn a_manual_gives_the_projects_toolchain_only_where_it_tells_how_to_set_up() {
    let manifest = |version| format!("[project]\nrequires-python = \">={version}\"\n");
    for (page, is_found) in [("docs/install.md", true), ("docs/users.md", false)] {
        let shop = repository(&[("pyproject.toml", &manifest("3.6")), (page, "Python 3.6+\n")]);
        shop.write("pyproject.toml", manifest("3.11"));
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{page}");
    }
}

#[test]
fn a_setter_is_not_gone_while_kotlin_makes_it_from_a_property() {
    for (property, is_found) in [("runTimes", false), ("attempts", true)] {
        let code =
            ("Target.java", "class Target {\n    public void setRunTimes(int times) {\n    }\n}\n");
        let shop = repository(&[code, ("README.md", "Call `setRunTimes`.\n")]);
        shop.git("rm -q Target.java");
        shop.write("Target.kt", format!("class Target {{ var {property} = 1 }}"));
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{property}");
    }
}

#[test]
fn a_target_is_not_gone_while_a_rule_for_any_name_passes_it_on() {
    for (rule, is_found) in
        [("%: common-% ;\n", false), ("%:\n\ttask $@\n", false), ("%:\n\t@:\n", true)]
    {
        let shop =
            repository(&[("Makefile", "ship:\n\tgo\n"), ("README.md", "Run `make ship`.\n")]);
        shop.write("Makefile", rule);
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{rule}");
    }
}

#[test]
fn the_manual_of_an_earlier_series_is_a_record() {
    let page = "See `src/a.py`.\n";
    let shop = repository(&[("src/a.py", "a()"), ("doc/1.x/README.md", page), ("README.md", page)]);
    shop.git("rm -q src/a.py");
    assert_eq!(findings(&shop, ""), ["gone-path README.md:1 src/a.py -> nothing"]);
}

#[test]
fn a_page_about_a_deprecated_feature_is_still_the_one_to_link_to() {
    let warning = "# Plots\n\n!!! Warning \"Deprecated\"\n    These get no more work.\n";
    for (path, is_found) in [("docs/plots.md", false), ("adr/0002-plots.md", true)] {
        let shop = repository(&[(path, "# Plots\n"), ("README.md", &format!("[Plot]({path})\n"))]);
        shop.write(path, warning);
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{path}");
    }
}

#[test]
fn a_page_that_became_a_notebook_keeps_its_address() {
    for (name, is_found) in [("start.ipynb", false), ("other.ipynb", true)] {
        let shop = repository(&[("docs/start.rst", "Start\n"), ("docs/a.md", "[Go](./start)\n")]);
        shop.git("rm -q docs/start.rst");
        shop.write(&format!("docs/{name}"), "{}");
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{name}");
    }
}

#[test]
fn a_line_that_records_a_move_keeps_its_old_path() {
    for (to, is_found) in [("new/till/", false), ("lib/", true)] {
        let line = format!("`old/till/` (9 files) → `{to}`\n");
        let shop = repository(&[("old/till/a.py", "a()"), ("lib/b.py", "b()"), ("a.md", &line)]);
        shop.git("mv old new");
        shop.commit("Move it");
        shop.write("src/c.py", "c()");
        shop.git("mv new src");
        let is_of_the_old_path = |finding: &String| finding.contains(" old/till/");
        assert_eq!(findings(&shop, "").iter().any(is_of_the_old_path), is_found, "{to}");
    }
}

#[test]
fn a_heading_keeps_its_anchor_in_html_and_beside_an_entity() {
    for (heading, is_found) in [
        ("## ⚡&nbsp; <a href=\"https://example.com\">Usage</a>", false),
        ("<h2>&#9889; Usage</h2>", false),
        ("## ⚡&nbsp; <a href=\"https://example.com\">Setup</a>", true),
    ] {
        let shop = repository(&[("a.md", "[Go](#-usage)\n\n## ⚡ Usage\n")]);
        shop.edit("a.md", "## ⚡ Usage", heading);
        assert_eq!(findings(&shop, "").len(), usize::from(is_found), "{heading}");
    }
}
