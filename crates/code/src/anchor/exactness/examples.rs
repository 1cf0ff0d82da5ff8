//! Edits that once passed for formatting, formatting that must stay unseen, and everyday names.

use super::{is_same, pin};

/// An anchor, the text that is pinned, and what a piece of it becomes.
type Edit = (&'static str, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const REAL: &[Edit] = &[
    ("a.sh", "rm -rf /tmp/cache\n", "/tmp", "/ tmp"),
    ("a.sh", "cd \"$DIR\"\n", "\"$DIR\"", "'$DIR'"),
    ("a.sh", "# Nightly\nrun\n", "\nrun", " run"),
    ("a.sh", "a=1\n", "=", " = "),
    ("a.sh", "cat <<E\n a\nE\n", " a", "a"),
    ("a.css", "a .b { top: 0 }", " .", "."),
    ("a.sql", "select 'a b';", "a b", "a  b"),
    ("a.conf", "password ^.{12,}$\n", ",", ""),
    ("Makefile", "a:\n\trun\n", "\t", ""),
    ("a.c", "#define F(x) x\n", "F(", "F ("),
    ("a.js", "function f() { return g() }", "return ", "return\n"),
    ("a.jsx", "a = <b>Dear {name}</b>", "Dear ", "Dear"),
    ("a.py:3", "if a:\n  b()\n  c()\n", "  c", "c"),
    ("a.py:2", "'''\nb()\n'''\nc()\n", "'''\nb()\n'''", "a()\nb()\n"),
    ("a.py#A", "A = f'{x}'\n", "x}", "x = }"),
    ("a.py#A", "A = ['a']\nA += ['b']\n", "'b'", "'c'"),
    ("a.py#A", "A = ['a']\nA.append('b')\n", "'b'", "'c'"),
    ("a.py#A", "A = 1\nA = 2\n", "1\nA = 2", "2\nA = 1"),
    ("a.py#A", "if DEBUG:\n  A = 1\n", "if ", "if not "),
    ("a.go#B", "const (\n A = iota\n B\n)\n", " B", " C\n B"),
    ("a.go#B", "const (\n A = 1 << iota\n B\n)\n", "1", "2"),
    ("a.go#s", "//go:embed v1.sql\nvar s string\n", "v1", "v2"),
    ("a.rs#A.f", "#[cfg(unix)]\nimpl A { fn f() {} }", "unix", "windows"),
    ("a.rs#B", "enum E { A = 1, B }", "1", "2"),
    ("a.rs#f", "pub fn f() {}", "pub", "pub(crate)"),
    ("a.ts#a", "export const a = 1", "export ", ""),
    ("a.ts#a", "const a = 1", "const", "let"),
    ("a.ts#B", "enum E { A, B }", "A,", "A, C,"),
    ("a.c#N", "#ifdef FAST\n#define N 1\n#endif\n", "ifdef", "ifndef"),
    ("a.rb#SQL", "SQL = <<~E\n  a\nE\n", "  a", "  b"),
    ("a.h#R", "#define R(x) do { \\\n /* a \\\n b */ \\\n wait(3); \\\n} while (0)\n", "3", "9"),
    ("a.h#M", "#define M(x) a(x); /* c */ b(x)\n", "b(", "c("),
    ("a.cs#F", "class A {\n#if DEBUG\n int F() { return 1; }\n#endif\n}\n", "DEBUG", "!DEBUG"),
    ("a.cs#F", "class A { object F() { return typeof(D<,>); } }\n", "<,>", "<>"),
    ("a.cpp#f", "class A {\npublic:\n int f() { return 1; }\n};\n", "public", "private"),
    ("a.rb#U", "U = 4 if win?\n", "win", "mac"),
    ("a.rb#L", "L = [1]\nL << 2\n", "2", "3"),
    ("a.rb#L", "L = [1]\nL.push(2)\n", "2", "3"),
    ("a.rb#f", "class A\n def f\n  1\n end\nend\n", " def", " private def"),
    ("a.rb#f", "class A\n def f\n  1\n end\nend\n", " def", " private\n def"),
    ("a.json#a", "{\"a\": false}", "false", "\"false\""),
    ("a.json#a", "{\"a\": []}", "[]", "{}"),
    ("a.toml#a", "a = 1", "1", "\"1\""),
    ("a.yml#a", "a: !Ref b", "Ref", "Sub"),
    ("a.yml#a", "a: 3\n---\na: 1\n", "3\n---\na: 1", "1\n---\na: 3"),
    ("a.md#a", "# A\n[b](c)\n", "(c)", "(d)"),
    ("a.md#a", "# A\n[b]\n# B\n\n[b]: c\n", ": c", ": d"),
];

#[rustfmt::skip]
const FORMATTING: &[Edit] = &[
    ("a.sh", "if a; then b | c; fi\n", "; then b | c; ", "\nthen  b |\n  c\n\n"),
    ("a.sh", "a 'b' c\n", "'b' ", "\"b\" \\\n  "),
    ("a.css", "a>b{top:0}", ">b{top:0", " > b {\n  top: 0;\n"),
    ("a.conf", "a\nb\n", "a\n", "a\r\n\n"),
    ("a.js", "f('it\\'s', `${g('a')}`)", "'it\\'s', `${g('a')}`", "\n\"it's\",\n`${g(\"a\")}`,\n"),
    ("a.jsx", "a = <p>b c <i/></p>", "b c ", "\n  b\n  c{\" \"}\n  "),
    ("a.go", "func f() { a(); b() }", " a(); b() ", "\n\ta()\n\tb()\n"),
    ("a.kt", "val a = b.c(d).e()", ".c(d)", "\n  .c(\n    d,\n  )\n  "),
    ("a.rb", "a=b('c',%w[d e])", "=b('c',%w[d e]", " = b(\n  \"c\",\n  %w[\n d\n e\n],\n"),
    ("a.php", "<?php f('a');", "'a'", "\n  \"a\",\n"),
    ("a.py", "def f():\n  '''A\n  b'''\n", "  '''A\n  b'''", "    \"\"\"A\n    b\n    \"\"\""),
    ("a.py:2", "if a:\n  b(c)\n", "  b(c)", "    b(\n        c,\n    )"),
    ("a.yml", "a:\n- b: 'c'\n  d: |\n   e\n", "- b: 'c'\n  d: |\n ", "  -   b: \"c\"\n      d: |\n        "),
    ("a.md", "* a b\n* __c__\n", "* a b\n* __c__", "- a\n  b\n- **c**"),
    ("a.yml", "a: b c\nd: e\n", " b c", "\n  b\n  c"),
    ("a.py#f", "def f():\n  return a, b\n", "a, b", "(\n    a,\n    b,\n  )"),
    ("a.rs#f", "fn f() { let A(b) = c?.d else { return }; }", "?.d else { return }", "?\n.d else { return; }"),
    ("a.yml#a", "a: 1.2.3", "1.2.3", "'1.2.3'"),
    ("a.go#B", "const (\n A = 1\n B = 2\n)\n", " B", " C = 3\n B"),
    ("a.h#N", "#ifndef A_H\n#define A_H\n#define N 1\n#endif\n", "A_H\n#define A_H", "B_H\n#define B_H"),
    ("a.h#S", "#define S 1 // a\n", "// a", "// b"),
    ("a.cs#F", "class A {\n#if DEBUG\n int G() => 1;\n#endif\n int F() => 1;\n}\n", "DEBUG", "!DEBUG"),
    ("a.cpp#f", "class A {\npublic:\n int g();\nprivate:\n int f();\n};\n", "public", "protected"),
    ("a.ts#T", "type T = { a: 1, b: 2 }", "a: 1, b: 2", "\n  a: 1;\n  b: 2;\n"),
];

#[test]
fn a_real_edit_is_seen_and_formatting_is_not() {
    let mut wrong = Vec::new();
    for (edits, is_formatting) in [(REAL, false), (FORMATTING, true)] {
        for edit @ (anchor, text, old, new) in edits {
            assert!(text.contains(old), "{edit:?}");
            if is_same(&pin(anchor, text), &text.replacen(old, new, 1)) != is_formatting {
                wrong.push(edit);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A path, a text, and names that it defines. The definition of each has a `7`.
#[rustfmt::skip]
const NAMES: &[(&str, &str, &[&str])] = &[
    ("a.ts", "enum Color { Red = 7, Green }", &["Color.Red", "Green"]),
    ("a.ts", "export const { auth, a: b, c = 1, ...d } = f(7);", &["auth", "b", "c", "d"]),
    ("a.ts", "class A { constructor(private n = 7) {} }", &["A.n"]),
    ("a.js", "export default f({ port: 7 })", &["default", "port"]),
    ("C.java", "record C(@Max(7) int limit) {} @interface D { int tries() default 7; }", &["C.limit", "D.tries"]),
    ("a.py", "LOW, (HIGH, *REST) = f(7)\ntype Pair[T] = A[7]\n", &["LOW", "HIGH", "REST", "Pair"]),
    ("a.py", "class A:\n  def __init__(self):\n    self.n = 7\n", &["A.n"]),
    ("a.c", "#define N 7\n#define F(x) 7\ntypedef struct { int a[7]; } T;\nstatic char *s[7];\nint *f(void) { return 7; }\nenum { A = 7 };\nvoid (*g)(int[7]);",
     &["N", "F", "T", "T.a", "s", "f", "A", "g"]),
    ("a.hpp", "namespace a::b { template <int N = 7> class P { int n = 7; }; int &P<1>::take() { return 7; }\nP::~P() { f(7); } using U = V<7>; }",
     &["a::b::P", "P::n", "P::take()", "~P", "U"]),
    ("A.cs", "namespace N.M;\nrecord R(int Max = 7);\nclass A { const int X = 7; int P => 7; int F() { return 7; } enum E { B = 7 } }",
     &["R.Max", "A.X", "A.P", "F", "E.B"]),
    ("a.kt", "class A(val n: Int = 7) {\n  fun f() = 7\n  companion object {\n    const val X = 7\n  }\n}\nenum class E { B(7) }\nfun String.g() = 7\n",
     &["A.n", "A.f", "A.X", "E.B", "g"]),
    ("a.php", "<?php define('D', 7); class A { const X = 7; private $p = 7; function __construct(public $q = 7) {} function f() { return 7; } }",
     &["D", "A::X", "A::$p", "A->q", "A::f"]),
    ("a.rb", "module M\n  class A::B\n    X = 7\n    attr_reader :r, :s7\n    def self.f = 7\n    def ok? = 7\n    private def g = 7\n  end\nend\n",
     &["M::A::B", "B::X", "r", "B.f", "B#ok?", "B#g"]),
];

#[test]
fn everyday_definitions_can_be_named_and_are_watched() {
    for (path, text, names) in NAMES {
        for name in *names {
            let pin = pin(&format!("{path}#{name}"), text);
            assert!(!is_same(&pin, &text.replace('7', "8")), "{path}#{name}");
        }
    }
}
