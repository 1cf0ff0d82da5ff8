//! What each format names, and which edits leave a symbol the same.

use super::*;

fn find(path: &str, text: &str, name: &str) -> Vec<Symbol> {
    Outline::new(Format::of(path).unwrap(), text.as_bytes()).find(name)
}

#[track_caller]
fn only(path: &str, text: &str, name: &str) -> Symbol {
    let found = find(path, text, name);
    assert_eq!(found.len(), 1, "{path}#{name} in {text:?}: {found:?}");
    found[0].clone()
}

/// A file, a name, the text that is pinned, the same text restyled, and an edit that matters.
type Case<'a> = (&'a str, &'a str, &'a str, &'a str, (&'a str, &'a str));

#[rustfmt::skip]
const CASES: &[Case<'_>] = &[
    ("a.rs", "Gateway::charge",
     "impl<T> Pay for &Gateway<T> {\n#[retry(3)]\nfn charge(a: u8) { match a { 1 => f(|x| x), _ => g() } }\n}",
     "impl<T> Pay for &Gateway<T> {\n/// Doc\n#[retry(3)]\n// Why\npub fn charge(\na: u8,\n) { match a { 1 => { f(|x| { x }) } _ => g(), } /* so */ }\nfn b() {}\n}",
     ("retry(3)", "retry(4)")),
    ("a.py", "Gateway.charge",
     "class Gateway:\n  @retry\n  def charge(a):\n    if a:\n      f('a b')\n    return a + 1\n",
     "class Gateway:\n    X = 1\n    @retry\n    def charge(\n        a,\n    ):\n        \"\"\"Doc.\"\"\"\n        if a:  # so\n            f(\"a b\")\n        return (\n            a + 1\n        )\n    # End\n",
     ("    return", "      return")),
    ("a.py", "LIMIT", "LIMIT = 30\n", "import os\nLIMIT=30  # s\n", ("30", "30 * 2")),
    ("a.js", "charge", "const charge = a => send('it\\'s  so', <b>{a}</b>)\n",
     "// Doc\nexport const charge = (a) =>\n  send(\n    \"it's  so\",\n    (<b>{a}</b>),\n  );\n", ("s  so", "s so")),
    ("a.cjs", "charge", "exports.charge = function () { return (a + b) * c }",
     "exports.charge = function () {\n  return ((a + b) * c);\n};", ("(a + b)", "a + b")),
    ("a.ts", "Gateway.charge", "class Gateway { @log charge(a: 'x' | 'y') { return <T>a } }",
     "export class Gateway {\n  n = 1;\n  @log\n  charge(\n    a:\n      | \"x\"\n      | \"y\",\n  ) {\n    return <T>a;\n  }\n}", ("@log ", "")),
    ("a.tsx", "CONFIG.limit", "const CONFIG = { a: 1, limit: 3 }", "const CONFIG = {\n limit: 3,\n a: 2,\n};", ("3", "4")),
    ("a.go", "Gateway.Charge", "package a\nfunc (g *Gateway[T]) Charge() { f(1); g() }\n",
     "package a\n\n// Charge charges.\nfunc (g *Gateway[T]) Charge() {\n\tf(\n\t\t1,\n\t)\n\tg()\n}\n", ("f(1)", "f(2)")),
    ("A.java", "Gateway.charge", "class Gateway { void charge() {} void charge(int a) { f(a); } }",
     "class Gateway {\n /** Doc */\n void charge(int a) {\n f(a); // so\n }\n void charge() {}\n}", ("f(a)", "g(a)")),
    ("A.java", "LIMIT", "class A { static final int LIMIT = 3; }", "class A {\n static final int LIMIT=3;\n}", ("int", "long")),
    ("a.toml", "dependencies.serde", "[dependencies]\nserde = { version = \"1\", features = [\"a\"] }\n",
     "# Why\n[dependencies.serde]\nfeatures = ['a',]\nversion = '1'\n", ("\"1\"", "\"2\"")),
    ("a.yml", "jobs.test.steps[1]", "jobs:\n  test:\n    steps: [a, {run: b}]\n",
     "# Why\n---\njobs:\n    test:\n        steps:\n        - c\n        - run: 'b' # so\n", ("run: b", "run: c")),
    ("a.json", "scripts.build:css", "{\"scripts\":{\"build:css\":\"a // b\"}}",
     "{\n\t// Why\n\t\"scripts\": {\n\t\t\"a\": 1, /* so */\n\t\t\"build:css\": \"a // b\",\n\t}\n}\n", ("// b", "// c")),
    ("a.md", "Set up", "# A\n## Set up\nRun *it* now.\n### More\n* one\n## B\n",
     "Set up\n---\n\n<!--\nWhy\n-->\n\nRun _it_\nnow.\n\n### More\n\n- one\n\n# C\nText\n", ("one", "two")),
];

#[test]
fn comments_and_formatting_change_nothing_and_an_edit_does() {
    for (path, name, pinned, restyled, (old, new)) in CASES {
        let code = only(path, pinned, name).code;
        assert_eq!(only(path, restyled, name).code, code, "{path}#{name} restyled");
        let windows = format!("\u{feff}{}", restyled.replace('\n', "\r\n"));
        assert_eq!(only(path, &windows, name).code, code, "{path}#{name} with CRLF");
        assert_ne!(only(path, &pinned.replacen(old, new, 1), name).code, code, "{path}#{name}");
    }
}

#[test]
fn a_short_name_finds_members_unless_something_has_exactly_that_name() {
    let text = "class A:\n  def run(): pass\nclass B:\n  def run():\n    limit = 1\n";
    let names = |text: &str, name| -> Vec<String> {
        find("a.py", text, name).into_iter().map(|symbol| symbol.name).collect()
    };
    assert_eq!(names(text, "run"), ["A.run", "B.run"]);
    assert_eq!(names(&format!("{text}def run(): pass\n"), "run"), ["run"]);
    assert!(names(text, "limit").is_empty());
    assert_eq!(names(text, "B.run.limit"), ["B.run.limit"]);
}

#[test]
fn a_symbol_knows_its_lines() {
    let lines = |path, text, name| {
        let Lines { first, last } = only(path, text, name).lines;
        (first, last)
    };
    assert_eq!(lines("a.rs", "// A\n#[test]\nfn a() {\n}\nfn b() {}\n", "a"), (2, 4));
    assert_eq!(lines("a.yml", "a: 1\nb:\n  c: 1\n  d: 2\n\ne: 3\n", "b"), (2, 4));
    assert_eq!(lines("a.toml", "a = 1\n[b]\nc = 1\n\n[d]\n", "b"), (2, 3));
    assert_eq!(lines("a.md", "# A\n\n# A\ntext\n\n# B\n", "a-1"), (3, 4));
}

#[test]
fn broken_and_deeply_nested_files_are_read_without_a_panic() {
    let deep = format!("x = {}1{}", "[(".repeat(5_000), ")]".repeat(5_000));
    for (path, _, pinned, ..) in CASES {
        find(path, &deep, "x");
        for end in 0..pinned.len() {
            find(path, &pinned[..end], "x");
        }
    }
}

#[test]
fn the_loose_form_never_changes() {
    let mut all = Run::default();
    for (path, name, pinned, ..) in CASES {
        let outline = Outline::hashed(Format::of(path).unwrap(), pinned.as_bytes(), Hashing::Loose);
        all = all.plus(outline.find(name)[0].code);
    }
    assert_eq!(all, Run { tokens: 186, hash: 174_746_030_942_645 });
}
