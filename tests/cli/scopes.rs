//! Shared stores beside a project's own, and the wall between one client's project and another's.

use std::fs;

use serde_json::json;

use crate::mcp_wire::{Mcp, fact, with};
use crate::sandbox::{Sandbox, assert_has, ids};

/// The sandbox's project and `../globex` each rest on an entry of `../fleet`. Only globex says "kumquat".
fn agency() -> Sandbox {
    let acme = Sandbox::new("");
    for other in ["fleet", "globex", "globex-shared"] {
        acme.git(&format!("init -q ../{other}"));
        acme.ok(&format!("-C ../{other} init"));
    }
    acme.ok("scope add Fleet ../fleet");
    acme.ok("--scope fleet add fact 'Servers run PHP 8.1' --id php-version --source Audit");
    acme.ok("add decision 'Acme pins PHP 8.1' --id acme-pin --source Call --depends-on FLEET:php-version");
    acme.ok("-C ../globex scope add kumquat-team ../globex-shared");
    acme.ok("-C ../globex --scope kumquat-team add fact 'PHP kumquat licence' --id licence --source kumquat");
    acme.ok("-C ../globex add decision 'PHP runs kumquat' --id kumquat-pin --source kumquat --depends-on fleet:php-version");
    acme
}

#[test]
fn a_fleet_supersession_flags_dependents_in_every_project() {
    let acme = agency();
    let mut mcp = Mcp::start(&acme);
    let change = json!({"id": "fleet:php-version", "why": "Upgraded", "title": "PHP 8.3", "source": "Audit"});
    assert_eq!(mcp.write("supersede", change)["scope"], "fleet");
    let because = json!([{"cause": "superseded", "premise": "fleet:php-version"}]);
    for (project, dependent) in [(".", "acme-pin"), ("../globex", "kumquat-pin")] {
        assert_eq!(
            acme.json(&format!("-C {project} sweep"))["flagged"],
            json!([{"id": dependent, "because": because}])
        );
    }
    mcp.write("still_holds", json!({"id": "acme-pin", "why": "Runs on both"}));
    assert_eq!(acme.json("show acme-pin")["depends_on"], json!(["fleet:php-8-3"]));
    assert_eq!(ids(&acme.json("-C ../globex review")["flagged"]), ["kumquat-pin"]);
}

#[test]
fn nothing_of_one_client_reaches_another_through_any_command_or_tool() {
    let acme = agency();
    acme.ok("--scope fleet disprove php-version --why Wrong");
    acme.ok("-C ../globex sweep");
    // Near misses and paths, since an error or a suggestion could give a name away too.
    let probes =
        ["fleet:php-version", "kumqat-pin", "licence", "globex:kumqat-pin", "../globex/knowledge"];
    let plain = [
        "list",
        "search PHP",
        "brief --stdout",
        "review",
        "sweep",
        "lint",
        "consolidate",
        "scope list",
        "skill build",
        "graph",
        "doctor",
        "lint --staged",
        "channel list",
        "selftest --generate",
    ];
    let with_id = [
        "show",
        "search",
        "brief --task PHP --for",
        "add fact PHP --source S --dry-run --depends-on",
        "why",
        "history",
        "impact",
        "graph",
        "review",
        "skill build",
        "--scope fleet show",
        "list --scope",
    ];
    let mut commands: Vec<_> =
        plain.into_iter().flat_map(|verb| [verb.into(), format!("--scope fleet {verb}")]).collect();
    commands.extend(with_id.iter().flat_map(|verb| probes.map(|id| format!("{verb} {id}"))));
    let transcript = |project: &str| {
        let mut said = String::new();
        for command in commands.iter().flat_map(|command| {
            ["text", "json"].map(|format| format!("{command} --format {format}"))
        }) {
            let output = acme.run(&format!("-C {project} {command}"));
            assert!(!output.stderr.contains("Usage:"), "{command}: {output:?}");
            said += &(output.stdout + &output.stderr);
        }
        acme.ok(&format!("-C {project} view --out view.html"));
        said += &acme.read(&format!("{project}/view.html"));
        let mut mcp = Mcp::spawn(&acme, &format!("-C {project} mcp")).initialize(json!({}));
        for tool in mcp.tools() {
            let arguments = tool["inputSchema"]["required"].as_array().cloned().unwrap_or_default();
            for probe in probes {
                let value = |name: &str| if name == "type" { "fact" } else { probe };
                let arguments = arguments
                    .iter()
                    .map(|name| name.as_str().unwrap())
                    .map(|name| (name, value(name)));
                said +=
                    &mcp.try_call(tool["name"].as_str().unwrap(), arguments.collect()).to_string();
            }
        }
        said.to_lowercase()
    };
    let (ours, theirs) = (transcript("."), transcript("../globex"));
    assert!(ours.contains("acme") && theirs.contains("kumquat"));
    assert!(!ours.contains("kumquat") && !theirs.contains("acme"));
    assert_eq!(ids(&acme.json("list")["entries"]), ["acme-pin", "php-version"]);
    assert_eq!(ids(&acme.json("--scope fleet list")["entries"]), ["php-version"]);
}

#[test]
fn a_shared_entry_may_not_depend_on_a_projects() {
    let acme = agency();
    let mut mcp = Mcp::start(&acme);
    let shared = |premise| {
        with(with(fact("Shared"), "scope", json!("fleet")), "depends_on", json!([premise]))
    };
    for premise in ["acme-pin", "project:acme-pin"] {
        assert_has(&mcp.refused("remember", shared(premise)), "a shared entry may not depend on");
    }
    assert_has(
        &acme.refused("--scope fleet add fact X --source S --depends-on acme:acme-pin"),
        "may not depend on",
    );
    mcp.write("remember", shared("fleet:php-version"));
    acme.edit(
        "../fleet/knowledge/facts/shared.md",
        "depends_on: [php-version",
        "depends_on: [project:acme-pin",
    );
    assert_has(&acme.run("--scope fleet lint").expect(1).stdout, "may not depend on");
    assert_eq!(acme.json("show acme-pin")["dependents"], json!([]));
}

#[test]
fn the_person_who_confirms_chooses_the_scope() {
    let acme = agency();
    let mut mcp = Mcp::with_forms(&acme);
    let question = mcp.try_call("remember", fact("Deploys freeze on Fridays"));
    assert_eq!(
        question["params"]["requestedSchema"]["properties"]["scope"]["enum"],
        json!(["project", "fleet"])
    );
    let answer = json!({"action": "accept", "content": {"scope": "fleet"}});
    mcp.send(json!({"jsonrpc": "2.0", "id": question["id"], "result": answer}));
    assert_eq!(
        mcp.receive()["result"]["structuredContent"]["ref"],
        "fleet:deploys-freeze-on-fridays"
    );
    acme.ok("-C ../globex show fleet:deploys-freeze-on-fridays");
}

#[test]
fn a_shared_procedure_builds_into_a_project_and_dies_there_too() {
    let acme = agency();
    acme.ok("--scope fleet add procedure Deploy --source Runbook --body 'Run make ship.'");
    acme.ok("--scope fleet skill prove deploy --evidence 'Run 1'");
    acme.ok("--scope fleet skill prove deploy --evidence 'Run 2'");
    let built = acme.json("skill build fleet:deploy");
    let path = built["built"][0]["path"].as_str().unwrap();
    assert_has(&acme.read(path), "Run make ship.");
    acme.ok("--scope fleet supersede deploy --why Automated");
    assert_has(&acme.ok("sweep"), "withdrew the skill");
    assert!(!acme.path(path).exists());
}

#[test]
fn a_variant_of_a_name_is_the_same_scope() {
    let acme = agency();
    acme.ok("scope add FLEET ../fleet/.");
    assert_has(&acme.refused("scope add fleet ../globex"), "already mounted");
    assert_has(&acme.refused("scope add fleets ../globex"), "too like `fleet`");
    assert_has(&acme.refused("scope add host .."), "no strata.toml");
    assert_eq!(acme.json("scope list")["scopes"].as_array().unwrap().len(), 1);
    assert_eq!(acme.json("-C ../globex show Kumquat_Team:licence")["scope"], "kumquat-team");
    acme.ok("scope remove Fleet --dry-run");
    acme.ok("scope remove Fleet");
    assert_eq!(acme.json("lint")["diagnostics"][0]["rule"], "unmounted-scope");
}

#[test]
fn a_mount_that_is_gone_is_named_and_flags_nothing() {
    for gone in ["../fleet", "../fleet/knowledge"] {
        let acme = agency();
        let mut mcp = Mcp::start(&acme);
        fs::rename(acme.path(gone), acme.path("../moved")).unwrap();
        assert_has(&acme.run("sweep").expect(0).stderr, "the scope `fleet` cannot be read");
        assert_has(&acme.ok("brief --stdout"), "premises of 1 entry could not be checked");
        assert_has(&acme.run("review --check").expect(1).stderr, "1 entry could not be checked");
        assert_has(&acme.ok("list"), "which cannot be checked here");
        assert_eq!(mcp.call("review_queue", json!({}))["unchecked"], 1);
        assert_has(&acme.run("scope list").expect(1).stdout, "is gone");
        assert_has(&mcp.call("briefing", json!({}))["warnings"].to_string(), "is gone");
        assert_has(&mcp.refused("remember", with(fact("New"), "scope", json!("fleet"))), "is gone");
        assert_has(&mcp.refused("show", json!({"id": "fleet:php-version"})), "is gone");
        fs::rename(acme.path("../moved"), acme.path(gone)).unwrap();
        assert_eq!(
            mcp.call("show", json!({"id": "fleet:php-version"}))["dependents"][0]["needs_review"],
            false
        );
    }
}

#[test]
fn a_printed_command_runs_in_the_store_that_it_was_printed_for() {
    let acme = agency();
    acme.ok("--scope fleet add fact 'Hosts are patched' --id patched --source Audit --depends-on php-version");
    acme.ok("--scope fleet disprove php-version --why Wrong");
    for (option, flagged) in [("--scope fleet", "patched"), ("-C ../globex", "kumquat-pin")] {
        let queue = acme.ok(&format!("{option} review"));
        let printed = queue.lines().find(|line| line.contains("disprove ")).unwrap();
        let command = printed.trim().strip_prefix("strata ").unwrap().replace('…', "Checked");
        acme.ok(&command);
        assert_eq!(acme.json(&format!("{option} show {flagged}"))["status"], "disproven");
    }
}
