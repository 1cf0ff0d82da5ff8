//! What flags a region, and what does not.

use strata_core::model::{CodePrint, Hashing, Lines};

use super::Sighting::{Changed, Lost, Same};
use super::*;

const PAY: &str = "use gateway::Card;

fn retries() -> u32 {
    3
}

fn charge(card: Card, cents: u32) -> bool {
    send(card, cents, \"eur\")
}

fn refund() {}
";
const LOCK: &str = "[a]\nversion = \"1.2\"\n[b]\nversion = \"1.2\"\n[c]\nversion = \"1.1\"\n";

fn lines(first: u32, last: u32) -> Option<Lines> {
    Some(Lines { first, last })
}

/// Pins `region` of `old`, passes the pin through its stored form, and looks for it in `new`.
fn after(path: &str, old: &str, region: Option<Lines>, new: &str) -> Sighting {
    let print = Source::new(path, old.as_bytes()).print(region).unwrap();
    assert_eq!(CodePrint::parse(&print.to_string()), Some(print));
    Source::new(path, new.as_bytes()).find(&print, region)
}

#[test]
fn moving_and_reformatting_change_nothing() {
    let charge = |new: &str| after("pay.rs", PAY, lines(7, 9), new);
    assert_eq!(charge(&format!("// a\n// b\n{PAY}")), Same(lines(9, 11)));
    assert_eq!(charge(&PAY.replace("fn charge", "fn new() {}\nfn charge")), Same(lines(8, 10)));
    assert_eq!(charge(&PAY.replace("    3", "    4")), Same(lines(7, 9)));
    let wrapped =
        PAY.replace("send(card, cents, \"eur\")", "send(\n\tcard,\n\tcents,\n\t\"eur\",\n)");
    assert_eq!(charge(&wrapped), Same(lines(7, 13)));
    assert_eq!(charge(&PAY.replace('\n', " ")), Same(lines(1, 1)));
    let windows = format!("\u{feff}{}", wrapped.replace('\n', "\r\n"));
    assert_eq!(after("pay.rs", PAY, None, &windows), Same(None));
}

#[test]
fn an_edited_region_is_found_where_it_now_lies() {
    let grown = format!("// a\n{}", PAY.replace("    send", "    log(cents);\n    send"));
    assert_eq!(after("pay.rs", PAY, lines(7, 9), &grown), Changed(lines(8, 11)));
    assert_eq!(after("pay.rs", PAY, None, &grown), Changed(None));
    let tools = "go 1.22\nnode 20.1\nruby 3.3\n";
    let bumped = "go 1.22\nlua 5.4\nnode 22.0\nperl 5.40\nruby 3.3\n";
    assert_eq!(after("tools", tools, lines(2, 2), bumped), Changed(lines(3, 3)));
}

#[test]
fn a_deleted_region_is_lost() {
    let without = PAY.replace("fn retries() -> u32 {\n    3\n}\n", "");
    assert_eq!(after("pay.rs", PAY, lines(3, 5), &without), Lost);
}

#[test]
fn code_that_only_contains_the_region_is_a_change() {
    for new in ["a = 1\nlimit = 30 * 2\n", "a = 1\nlimit = 30.5\n", "a = 1\n# limit = 30\n"] {
        assert_eq!(after("x.toml", "a = 1\nlimit = 30\n", lines(2, 2), new), Changed(lines(2, 2)));
    }
}

#[test]
fn a_copy_does_not_stand_in_for_the_region() {
    let b = |new: &str| after("lock.toml", LOCK, lines(4, 4), new);
    let bumped = LOCK.replace("[b]\nversion = \"1.2", "[b]\nversion = \"1.3");
    assert_eq!(b(&bumped), Changed(lines(4, 4)));
    assert_eq!(b(&bumped.replace("1.1", "1.2")), Changed(lines(4, 4)));
    assert_eq!(b(&format!("\n\n{LOCK}")), Same(lines(6, 6)));
    let others = LOCK.replace("[a]\nversion = \"1.2", "[a]\nversion = \"1.3");
    assert_eq!(b(&others), Same(lines(4, 4)));
}

#[test]
fn indentation_counts_where_it_has_meaning() {
    let old = "if late:\n  warn(a, b)\n  charge()\n";
    let find = |new| after("pay.py", old, None, new);
    assert_eq!(
        find("if late:\n    warn(\n        a,\n        b,\n    )\n    charge()\n"),
        Same(None)
    );
    assert_eq!(find("if late:\n  warn(a, b)\ncharge()\n"), Changed(None));
    assert_eq!(find("\tif late:\n\t\twarn(a, b)\n\t\tcharge()\n"), Same(None));
    assert_eq!(find("if late:\r  warn(a, b)\r  charge()\r"), Same(None));
    assert_eq!(after("a.yml", "a:\n- b\nc: 1\n", None, "a:\n  - b\nc: 1\n"), Same(None));
}

#[test]
fn a_short_region_in_another_file_needs_its_neighbours() {
    let print = Source::new("a", LOCK.as_bytes()).print(lines(6, 6)).unwrap();
    let look = |text: &str| Source::new("b", text.as_bytes()).recognise(&print, lines(6, 6));
    assert_eq!(look(LOCK), Same(lines(6, 6)));
    assert_eq!(look("[z]\nversion = \"1.1\"\n"), Lost);
}

#[test]
fn any_region_of_any_text_is_found_in_itself_and_nothing_panics() {
    let mut rng = fastrand::Rng::with_seed(3);
    let text = |rng: &mut fastrand::Rng| -> String {
        (0..rng.usize(..60))
            .map(|_| *rng.choice(&["a", "b", " ", "\n", "\n  ", ",", ")", "(", "#"]).unwrap())
            .collect()
    };
    for _ in 0..3000 {
        let (path, old, first) = (["x.py", "x.c"][rng.usize(..2)], text(&mut rng), rng.u32(1..8));
        let region = lines(first, first + rng.u32(..4));
        let source = Source::new(path, old.as_bytes());
        let Some(print) = source.print(region) else { continue };
        assert!(matches!(source.find(&print, region), Same(_)), "{path} {old:?} {region:?}");
        Source::new(path, text(&mut rng).as_bytes()).recognise(&print, region);
    }
}

#[test]
fn the_loose_form_never_changes() {
    let source = Source::hashed("pay.rs", PAY.as_bytes(), Hashing::Loose);
    let print = source.print(lines(7, 9)).unwrap();
    assert_eq!(print.to_string(), "26@768b22288b95/1/041c40df021c45a6020e9560046203f3");
}
