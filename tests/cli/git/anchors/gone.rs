//! An entry whose own text names something that is gone carries a caution.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

fn gone(store: &Sandbox, id: &str) -> Vec<String> {
    let cautions = store.json(&format!("show {id}"))["cautions"].clone();
    let about = |caution: &Value| {
        assert_eq!(caution["kind"], "gone-reference");
        caution["about"].as_str().unwrap().to_owned()
    };
    cautions.as_array().unwrap().iter().map(about).collect()
}

#[test]
fn a_path_a_script_and_a_symbol_that_were_removed_are_each_named() {
    let store = Sandbox::new("");
    store.write("scripts/deploy.sh", "true\n");
    store.write("package.json", r#"{"scripts": {"build:css": "tailwind", "test": "bun test"}}"#);
    store.write("src/pay.ts", "export function chargeCard() {}\nexport function refundCard() {}\n");
    let body = "Run `bun run build:css` and `scripts/deploy.sh`. Call `chargeCard` or `refundCard`. \
                Push to `origin/main`, and read it with `useEffect`.";
    store.ok(&format!("add procedure Ship --source s --body '{body}'"));
    store.ok("add incident Past --source s --body 'We ran `scripts/deploy.sh` twice.'");
    store.ok("add fact Told --source s --body 'We removed `scripts/deploy.sh`.'");
    store.commit("Start");
    assert!(gone(&store, "ship").is_empty());

    store.git("rm -q scripts/deploy.sh");
    assert_eq!(gone(&store, "ship"), ["scripts/deploy.sh"]);
    store.edit("package.json", "build:css", "styles");
    assert_eq!(gone(&store, "ship").len(), 2);
    store.write("src/pay.ts", "export function pay() {}\n");
    store.write("src/refund.ts", "export function refundCard() {}\n");
    store.commit("Tidy");
    store.git("commit -q --allow-empty -m Later");
    assert_eq!(gone(&store, "ship"), ["bun run build:css", "scripts/deploy.sh", "chargeCard"]);
    assert!(gone(&store, "told").is_empty() && gone(&store, "past").is_empty());
    assert_has(
        &store.ok("brief --task ship"),
        "CAUTION: it names bun run build:css, which is gone",
    );
    store.ok("review --check");
    assert_eq!(store.json("show ship --rev HEAD~2")["cautions"], serde_json::json!([]));

    store.write("scripts/deploy.sh", "true\n");
    assert_eq!(gone(&store, "ship").len(), 2);
}

#[test]
fn a_file_that_a_sparse_checkout_leaves_out_is_not_gone() {
    let store = Sandbox::repository();
    store.ok("init --no-hooks");
    store.write("src/pay.rs", "fn charge() {}\n");
    store.ok("add fact 'Charges start in `src/pay.rs`' --id pay --source Code");
    store.git("add -A");
    store.git("commit -m Start");
    store.git("sparse-checkout set knowledge");
    assert!(!store.root.join("src/pay.rs").exists());
    assert_eq!(gone(&store, "pay"), [""; 0]);

    store.git("sparse-checkout disable");
    store.git("rm src/pay.rs");
    assert_eq!(gone(&store, "pay"), ["src/pay.rs"]);
}
