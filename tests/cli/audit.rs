//! `strata audit`, in repositories that have no store.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

const PAY: &str = "def charge_card(card):\n    return gateway.send(card)\n\n\
                   def refund_all(order):\n    return order.undo()\n";
const GUIDE: &str = "# Guide\n\nPayments are in `src/pay.py`, and start at `charge_card()`.\n\
                     Undo them with `refund_all`.\n\nRun `make ship`, `npm run lint` and \
                     [the script](../scripts/deploy.sh).\n";

/// A repository whose guide is right.
fn shop() -> Sandbox {
    let shop = Sandbox::repository();
    shop.write("src/pay.py", PAY);
    shop.write("scripts/deploy.sh", "rsync -a . host:\n");
    shop.write("Makefile", "ship:\n\t./go\n");
    shop.write("package.json", r#"{"scripts": {"lint": "eslint ."}}"#);
    shop.write("docs/guide.md", GUIDE);
    shop.write(".git/info/attributes", "docs/guide.md strata-audit\n");
    shop.commit("Start");
    shop
}

/// Each finding as "kind path:line text -> now".
pub fn findings(shop: &Sandbox, arguments: &str) -> Vec<String> {
    let line = |found: &Value| {
        let [kind, path, text, now] =
            ["kind", "path", "text", "now"].map(|key| found[key].as_str().unwrap_or("nothing"));
        format!("{kind} {path}:{} {text} -> {now}", found["line"])
    };
    let audited = shop.json(&format!("audit {arguments}"));
    audited["findings"].as_array().unwrap().iter().map(line).collect()
}

fn head(shop: &Sandbox) -> String {
    shop.git("rev-parse HEAD").trim().to_owned()
}

#[test]
fn what_is_gone_is_reported_with_its_commit_and_its_new_name() {
    let shop = shop();
    assert_has(&shop.ok("audit"), "No findings in 1 document.");
    shop.git("mv src/pay.py src/billing.py");
    shop.commit("Rename the module");
    let renamed = head(&shop);
    shop.git("mv src lib");
    shop.commit("Move it again");
    shop.write("lib/billing.py", "def bill_card(card):\n    return gateway.send(card)\n");
    shop.write("Makefile", "release:\n\t./go\n");
    shop.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
    shop.git("rm -q scripts/deploy.sh");
    shop.commit("Tidy up");

    let before = shop.tree();
    assert_eq!(
        findings(&shop, ""),
        [
            "gone-path docs/guide.md:3 src/pay.py -> lib/billing.py",
            "gone-symbol docs/guide.md:3 charge_card -> bill_card",
            "gone-symbol docs/guide.md:4 refund_all -> nothing",
            "gone-command docs/guide.md:6 make ship -> make release",
            "gone-command docs/guide.md:6 npm run lint -> nothing",
            "gone-path docs/guide.md:6 ../scripts/deploy.sh -> nothing",
        ]
    );
    let audited = shop.json("-C lib audit");
    assert_eq!(audited["findings"][0]["commit"], renamed);
    assert_eq!(audited["findings"][2]["commit"], head(&shop));
    assert_has(&shop.run("audit").expect(1).stdout, "Tidy up");
    assert_eq!(shop.tree(), before);
}

#[test]
fn only_a_claim_about_the_present_is_a_finding() {
    let shop = shop();
    shop.write("cache/state.json", "{}");
    shop.write("build/out.js", "1");
    shop.write("src/main.py", "open(join('cache', 'state.json'), 'w')\n");
    let records = ["CHANGELOG.md", "docs/2026-01-05-deploys.md", "docs/plans/x.md"];
    for record in records.into_iter().chain(["ours/a.md", "expected_output/a.md"]) {
        shop.write(record, "Use `scripts/deploy.sh`.\n");
    }
    shop.write(".gitattributes", "ours/** -strata-audit\n");
    shop.write("work/1.md", "---\nstatus: Done\n---\nWrite `scripts/deploy.sh`.\n");
    shop.write(
        "docs/guide.md",
        "See `cache/state.json`, `build/out.js`, `never/was.py` and `refund_all`.\n\n\
         `scripts/deploy.sh` is deprecated.\n\nTry `scripts/deploy.sh`. <!-- strata-ignore -->\n",
    );
    shop.write("samples/try.py", "def run_demo():\n    pass\n");
    shop.write("docs/try.md", "Call `run_demo()` of `./try.py`.\n\n```py\ndef run_demo():\n```\n");
    shop.commit("Write");
    shop.git("rm -qr scripts cache build samples");
    shop.write(".gitignore", "build/\n");
    shop.git("mv src/pay.py src/moved.py");
    shop.commit("Remove");
    shop.write("README.md", "Nobody misses `scripts/deploy.sh`.\n");
    shop.commit("Written afterwards");
    assert_eq!(findings(&shop, ""), [""; 0]);
}

#[test]
fn a_line_keeps_its_age_through_reflow_and_a_move_and_agents_come_first() {
    let shop = shop();
    shop.write("tools/AGENTS.md", "Deploy with `scripts/deploy.sh`.\n");
    shop.commit("Tell agents");
    shop.git("rm -q scripts/deploy.sh");
    shop.commit("Remove");
    shop.git("mv docs/guide.md docs/manual.md");
    shop.commit("Move");
    shop.edit("docs/manual.md", " and [the", "\nand [the");
    shop.commit("Wrap");
    let in_manual = "gone-path docs/manual.md:7 ../scripts/deploy.sh -> nothing";
    assert_eq!(
        findings(&shop, ""),
        ["gone-path tools/AGENTS.md:1 scripts/deploy.sh -> nothing", in_manual]
    );
    assert_eq!(findings(&shop, "docs"), [in_manual]);
    assert_has(&shop.refused("audit nowhere"), "nowhere");
}

#[test]
fn a_removal_on_a_merged_branch_is_laid_to_its_own_commit() {
    let shop = shop();
    shop.git("switch -qc side");
    shop.edit("src/pay.py", "def refund_all(order):\n    return order.undo()\n", "");
    shop.write("src/undo.py", "def refund_all(order):\n    return order.undo()\n");
    shop.commit("Move it");
    shop.git("rm -q src/undo.py");
    shop.commit("Remove it");
    let removal = head(&shop);
    shop.git("switch -q main");
    shop.edit("src/pay.py", "def charge", "import os\ndef charge");
    shop.commit("Meanwhile");
    shop.git("merge -q --no-edit side");
    assert_eq!(shop.json("audit")["findings"][0]["commit"], removal);
}

#[test]
fn a_live_document_may_not_lean_on_a_superseded_one() {
    let shop = shop();
    let record = |status: &str, rest: &str| {
        format!("# A\n\n## Status\n\n{status}\n\n## Decision\n\n{rest}\n")
    };
    shop.write("adr/0001-mysql.md", record("Accepted", "MySQL."));
    shop.write("adr/0002-backups.md", record("Accepted", "Dump it, as ADR-1 allows."));
    shop.write("adr/README.md", "- [MySQL](0001-mysql.md)\n");
    shop.write("README.md", "We follow [the decision](adr/0001-mysql.md).\n");
    shop.commit("Decide");
    shop.write("adr/0001-mysql.md", record("Superseded by [3](0003-pg.md)", "MySQL."));
    shop.write("adr/0003-pg.md", record("Accepted", "Unlike [before](0001-mysql.md), Postgres."));
    shop.commit("Think again");
    assert_eq!(
        findings(&shop, ""),
        [
            "cites-dead README.md:1 adr/0001-mysql.md -> adr/0003-pg.md",
            "cites-dead adr/0002-backups.md:9 ADR-1 -> adr/0003-pg.md",
        ]
    );
    assert_eq!(shop.json("audit")["findings"][0]["commit"], head(&shop));
}

#[test]
fn a_gate_fails_only_on_what_the_branch_brought() {
    let shop = shop();
    shop.git("rm -q scripts/deploy.sh");
    shop.commit("Long ago");
    shop.git("switch -qc work");
    assert_has(&shop.ok("audit --since main"), "1 older finding");
    shop.write("Makefile", "all:\n");
    shop.commit("Drop a target");
    assert_eq!(
        findings(&shop, "--since main"),
        ["gone-command docs/guide.md:6 make ship -> nothing"]
    );

    let github = shop.run("audit --since main --format github").expect(1).stdout;
    assert_has(&github, "::error file=docs/guide.md,line=6,col=6,title=strata (gone-command)::");
    let sarif: Value = serde_json::from_str(&shop.run("audit --format sarif").stdout).unwrap();
    assert_eq!(sarif["runs"][0]["results"][1]["ruleId"], "gone-path");
}

#[test]
fn fix_writes_a_staged_rename_and_keeps_every_other_byte() {
    let shop = shop();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let guide = format!("{GUIDE}\nSee [`scripts/deploy.sh`](../scripts/deploy.sh#L1).\n");
    shop.write("docs/guide.md", saved(&guide));
    shop.commit("From Windows");
    shop.git("mv scripts tools");
    assert_eq!(shop.json("audit")["findings"][0]["commit"], Value::Null);

    shop.ok("audit --fix --dry-run");
    assert_eq!(shop.read("docs/guide.md"), saved(&guide));
    shop.ok("audit --fix");
    assert_eq!(shop.read("docs/guide.md"), saved(&guide.replace("scripts/", "tools/")));
    shop.ok("audit");
}

#[test]
fn a_line_keeps_its_age_when_a_squashed_copy_of_its_branch_is_merged() {
    let repo = Sandbox::repository();
    repo.git("commit -q --allow-empty -m Start");
    repo.git("switch -qc dev");
    repo.write("old.sh", "run\n");
    repo.write("README.md", "Run `old.sh`.\n");
    repo.commit("Write");
    repo.git("rm -q old.sh");
    repo.commit("Remove");
    repo.git("switch -q main");
    repo.git("commit -q --allow-empty -m Meanwhile");
    repo.git("merge -q --squash dev");
    repo.commit("Release");
    repo.git("merge -q --no-edit dev");
    assert_has(&repo.run("audit").expect(1).stdout, "old.sh was removed");
}

#[test]
fn a_shallow_clone_says_what_it_hides() {
    let shop = shop();
    shop.git("rm -q scripts/deploy.sh");
    shop.commit("Remove");
    shop.git(&format!("clone -q --depth 1 file://{} ../shallow", shop.root.display()));
    let warning = shop.run("-C ../shallow audit").expect(0).stderr;
    assert_has(&warning, "shallow clone of 1 commit");
    assert_has(&warning, "git fetch --unshallow");
    assert_eq!(shop.json("-C ../shallow audit")["shallow"], true);
}

#[test]
fn it_needs_a_repository_but_no_commit() {
    assert_has(&Sandbox::empty().refused("audit"), "not in a Git repository");
    let fresh = Sandbox::repository();
    fresh.write("README.md", "See `src/a.py` and `load_all`.\n");
    assert_eq!(fresh.json("audit")["documents"], 1);
}
