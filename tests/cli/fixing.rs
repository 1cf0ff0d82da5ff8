//! `strata audit --fix` writes only what is certain, and edits an entry as any write does.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

const LICENCE: &str = "# Copyright Example Ltd. Licensed under the Apache License.\n\
                       # You may not use this file except in compliance with it.\n";

#[test]
fn a_thing_that_only_looks_like_the_old_one_is_a_guess() {
    let shop = Sandbox::repository();
    let guide = "Set `ALLOW_GUEST_LOGIN`.\n\nCatch `CardDeclined`.\n\nRun `scripts/backup.sh`.\n";
    shop.write("AGENTS.md", guide);
    shop.write("settings.py", "ALLOW_GUEST_LOGIN = False\n");
    shop.write("errors.py", "class CardDeclined(Exception):\n    pass\n");
    shop.write("scripts/backup.sh", format!("{LICENCE}pg_dump shop\n"));
    shop.commit("Start");
    shop.edit("settings.py", "ALLOW_GUEST_LOGIN", "WIPE_DB_ON_START");
    shop.edit("errors.py", "CardDeclined", "FraudSuspected");
    shop.git("mv scripts/backup.sh scripts/wipe.sh");
    shop.write("scripts/wipe.sh", format!("{LICENCE}dropdb shop\n"));
    shop.commit("Drop three things, and add three others");

    let audited = shop.json("audit --fix");
    assert_eq!((shop.read("AGENTS.md"), &audited["fixed"]), (guide.into(), &json!([])));
    let findings = audited["findings"].as_array().unwrap();
    assert!(findings.len() == 3 && findings.iter().all(|it| it["now"].is_null()), "{audited:#}");
    assert_has(&shop.run("audit").stdout, "at a guess it is now WIPE_DB_ON_START");
}

#[test]
fn a_constant_that_was_renamed_along_with_its_uses_is_fixed() {
    let shop = Sandbox::repository();
    shop.write("AGENTS.md", "Set `ALLOW_GUEST_LOGIN`.\n");
    let write_code = |name: &str| {
        shop.write("settings.py", format!("{name} = False\n"));
        shop.write("door.py", format!("if settings.{name}:\n    admit(visitor)\n"));
        shop.commit(name);
    };
    write_code("ALLOW_GUEST_LOGIN");
    write_code("ALLOW_GUESTS");
    shop.ok("audit --fix");
    assert_eq!(shop.read("AGENTS.md"), "Set `ALLOW_GUESTS`.\n");
}

#[test]
fn a_name_that_no_longer_works_as_the_old_one_did_is_not_written() {
    let body = "(query):\n    return database.users.matching(query)\n";
    let guide = "Set `MIN_TOKENS`.\n\nCall `list_users`.\n\nRun `./tools/go.py --all`.\n";
    let shop = Sandbox::repository();
    shop.write("AGENTS.md", guide);
    shop.write("users.py", format!("@require_admin\ndef list_users{body}"));
    shop.write(
        "limit.js",
        "const MIN_TOKENS = process.env.MIN_TOKENS;\nfetch(docs, MIN_TOKENS);\n",
    );
    shop.script("tools/go.py", "deploy(site)\n");
    shop.commit("Start");
    shop.edit("limit.js", "process.env.MIN_TOKENS", "1000");
    shop.commit("Drop the setting");
    shop.write("limit.js", shop.read("limit.js").replace("MIN_TOKENS", "FEWEST"));
    shop.write("users.py", format!("@public\ndef dump_users{body}"));
    shop.git("rm -q tools/go.py");
    shop.write("bin/go.py", "deploy(site)\n");
    shop.commit("Rename");
    assert_eq!(shop.json("audit --fix")["findings"].as_array().unwrap().len(), 3);
    assert_eq!(shop.read("AGENTS.md"), guide);
}

#[test]
fn a_fix_to_an_entry_is_logged_and_followed_by_the_briefing() {
    let store = Sandbox::new("ship  body: Run `scripts/deploy.sh`.\nfriday  depends_on: ship");
    store.write("scripts/deploy.sh", "rsync -a site/ host:\n");
    store.ok("sweep --pin");
    store.commit("Start");
    store.git("mv scripts/deploy.sh scripts/ship.sh");
    store.commit("Rename");
    store.ok("brief");

    let before = store.tree();
    assert_has(&store.run("audit --fix --dry-run").stdout, "scripts/ship.sh");
    assert!(store.tree() == before);
    assert_has(&store.ok("audit --fix"), "needs review: friday");
    let fixed = store.json("show ship");
    assert_eq!(fixed["body"], "Run `scripts/ship.sh`.");
    assert_has(&fixed["log"].to_string(), "scripts/deploy.sh is now scripts/ship.sh");
    store.ok("brief --check");
}

#[test]
fn a_line_that_leads_from_the_old_name_to_the_new_is_left_alone() {
    let shop = Sandbox::repository();
    shop.write("AGENTS.md", "- `turn.go` + `exec.go` → `state.go`\n\nRead `turn.go`.\n");
    shop.write("turn.go", "package shop\n\nfunc Turn() { begin(); finish() }\n");
    shop.commit("Start");
    shop.git("mv turn.go state.go");
    shop.commit("Rename");
    shop.ok("audit --fix");
    assert_eq!(
        shop.read("AGENTS.md"),
        "- `turn.go` + `exec.go` → `state.go`\n\nRead `state.go`.\n"
    );
}

#[test]
fn a_script_that_took_another_job_after_its_rename_is_a_guess() {
    let shop = Sandbox::repository();
    shop.write("AGENTS.md", "Run `npm run build:watch`.\n");
    for script in
        [r#""build:watch": "tsup --watch""#, r#""dev": "tsup --watch""#, r#""dev": "node .""#]
    {
        shop.write("package.json", format!(r#"{{"scripts": {{{script}}}}}"#));
        shop.commit("Scripts");
    }
    let audited = shop.json("audit --fix");
    assert_eq!(audited["fixed"], json!([]));
    assert_eq!(audited["findings"][0]["guess"], "npm run dev");
}
