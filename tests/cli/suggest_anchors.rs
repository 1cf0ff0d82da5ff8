//! Suggested anchors: where each clue leads, and what accepting and dismissing write.

use serde_json::{Value, json};

use crate::mcp_wire::{Mcp, confirmation};
use crate::sandbox::{Sandbox, assert_has, column};
use crate::suggest::run;

const PAY: &str = "class Gateway:
    def charge(self, card):
        return send(card, retries=3)

def refund_order(order):
    return wait(minutes=4, ledger=order.ledger)
";

/// A project in Git whose one file of payments is too long to be watched whole.
fn shop() -> Sandbox {
    let project = Sandbox::new("start");
    let filler: String = (0..150).map(|n| format!("\ndef step_{n}():\n    return {n}\n")).collect();
    project.write("src/pay.py", format!("{PAY}{filler}"));
    project.write("deploy.sh", "rsync -a site/ web:/srv\n");
    project.commit("Start");
    project
}

fn offered(project: &Sandbox, claim: &str) -> Value {
    column(&project.json(&format!("add fact {claim} --dry-run"))["suggested_anchors"], "anchor")
}

fn suggested(project: &Sandbox, arguments: &str) -> Value {
    column(&project.json(&format!("suggest --only anchors {arguments}"))["anchors"], "anchor")
}

#[test]
fn names_sources_and_words_each_lead_to_the_code() {
    let project = shop();
    for (claim, anchor) in [
        ("'`Gateway.charge` tries thrice' --source Sam", "src/pay.py#Gateway.charge"),
        ("'refund_order waits' --source Sam", "src/pay.py#refund_order"),
        ("'A refund waits four minutes for the ledger' --source pay.py", "src/pay.py#refund_order"),
        ("'We try thrice' --source 'See src/pay.py:3.'", "src/pay.py#Gateway.charge"),
        ("'We deploy by copying' --source deploy.sh", "deploy.sh"),
    ] {
        assert_eq!(offered(&project, claim), json!([anchor]), "{claim}");
    }
}

#[test]
fn a_weak_clue_is_shown_only_on_request() {
    let project = shop();
    project.write("src/old.py", "def refund_order(): pass\n");
    project.write(".gitignore", "local.toml\n");
    project.write("local.toml", "pool_size = 3\n");
    for claim in [
        "'Customers are patient' --source src/pay.py",
        "'`refund_order` waits' --source Sam",
        "'`step_3` was removed' --source Sam",
        "'`pool_size` is three' --source local.toml",
        "'It is as before' --source knowledge/start.md",
        "'It is outside' --source ../src/pay.py",
    ] {
        assert_eq!(offered(&project, claim), json!([]), "{claim}");
    }
    project.ok("add fact '`refund_order` waits' --source Sam");
    project.ok("add incident '`Gateway.charge` failed' --source src/pay.py");
    assert_eq!(suggested(&project, ""), json!([]));
    let namesakes = json!(["src/old.py#refund_order", "src/pay.py#refund_order"]);
    assert_eq!(suggested(&project, "--limit 5"), namesakes);
}

#[test]
fn accepted_anchors_are_pinned_and_dismissed_ones_stay_away() {
    let project = shop();
    project.ok("add fact '`Gateway.charge` tries thrice' --id tries --source Sam");
    project.ok("add fact '`refund_order` waits' --id waits --source Sam");
    run(&project, &project.json("suggest waits")["anchors"][0]["dismiss"]);
    assert_eq!(project.json("suggest --accept-all --min-score 0.5")["accepted"], json!([]));
    let answered = project.json("suggest --accept-all --only anchors --min-score 0.5");
    assert_eq!(
        answered["accepted"],
        json!([{"id": "tries", "anchor": "src/pay.py#Gateway.charge"}])
    );
    assert_eq!(suggested(&project, ""), json!([]));
    project.ok("lint");

    project.edit("src/pay.py", "retries=3", "retries=5");
    project.ok("suggest tries --accept-anchor src/pay.py#Gateway.charge --accept-anchor deploy.sh");
    assert_eq!(project.flagged(), ["tries"]);
    project.edit("knowledge/facts/waits.md", "` waits", "` waits long");
    assert_eq!(suggested(&project, ""), json!(["src/pay.py#refund_order"]));

    assert_has(&project.refused("suggest waits --accept-anchor src/pay.py#nothing"), "cannot pin");
    assert_has(&project.refused("suggest tries --dismiss-anchor deploy.sh"), "drops no anchor");
    assert_has(&project.refused("suggest waits --accept-anchor src --dismiss-anchor src"), "both");
}

#[test]
fn a_wide_anchor_gives_way_to_a_narrower_one_unless_its_code_has_changed() {
    let project = shop();
    for (id, wide) in [("file", "src/pay.py"), ("folder", "src")] {
        project.ok(&format!(
            "add fact '`refund_order` waits' --id {id} --source S --anchor {wide} --anchor deploy.sh"
        ));
        run(&project, &project.json(&format!("suggest {id}"))["anchors"][0]["accept"]);
        let anchors = project.json(&format!("show {id}"))["anchors"].take();
        assert_eq!(anchors, json!(["deploy.sh", "src/pay.py#refund_order"]));
    }

    project.ok("add fact '`Gateway.charge` tries' --id late --source S --anchor src/pay.py");
    project.edit("src/pay.py", "retries=3", "retries=5");
    assert_eq!(suggested(&project, "late"), json!([]));
    let narrowing = "suggest late --accept-anchor src/pay.py#step_1 --in-place-of src/pay.py";
    assert_has(&project.refused(narrowing), "has changed");
}

#[test]
fn adopt_ends_with_the_likeliest_premises_and_the_paths_that_notes_list() {
    let project = Sandbox::repository();
    project.write("deploy.sh", "rsync -a site/ web:/srv\n");
    project.write("db/schema.sql", "create table orders (id int);\n");
    project.write("notes/hosting.md", "---\nfiles: [deploy.sh]\n---\n# We host it ourselves\n");
    project.write(
        "notes/orders.md",
        "# One table\n\nIt depends on [[hosting]].\n\n- `db/schema.sql`\n",
    );
    let suggestions = project.json("adopt notes --no-hooks --dry-run")["suggestions"].take();
    assert_eq!(column(&suggestions["premises"], "premise"), json!(["hosting"]));
    assert_eq!(column(&suggestions["anchors"], "anchor"), json!(["deploy.sh", "db/schema.sql"]));
    assert_has(&project.ok("adopt notes --no-hooks"), "suggest hosting --accept-anchor deploy.sh");
    project.ok("suggest hosting --accept-anchor deploy.sh");
    project.edit("deploy.sh", "web:", "cloud:");
    assert_eq!(project.flagged(), ["hosting"]);
}

#[test]
fn an_agent_takes_a_suggested_anchor_as_it_confirms_or_afterwards() {
    let project = shop();
    project
        .ok("add fact '`Gateway.charge` tries thrice' --id tries --source S --anchor src/pay.py");
    let mut mcp = Mcp::start(&project);
    let claim =
        json!({"type": "fact", "id": "waits", "title": "`refund_order` waits", "source": "S"});
    let proposal = mcp.call("remember", claim);
    let mut answer = confirmation(&proposal);
    answer["anchors"] = json!(["deploy.sh"]);
    assert_has(&mcp.refused("confirm", answer.clone()), "suggested_anchors");
    answer["anchors"] = column(&proposal["suggested_anchors"], "anchor");
    mcp.call("confirm", answer);
    assert_eq!(project.json("show waits")["anchors"], json!(["src/pay.py#refund_order"]));

    let mut answer = mcp.call("suggest", json!({"id": "tries"}))["anchors"][0]["answer"].take();
    answer["accept"] = json!(true);
    let proposal = mcp.call("answer_suggestions", json!({"answers": [answer], "why": "Read it"}));
    mcp.call("confirm", confirmation(&proposal));
    assert_eq!(project.json("show tries")["anchors"], json!(["src/pay.py#Gateway.charge"]));
}
