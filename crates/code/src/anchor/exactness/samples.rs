//! Files that are full of what a lexer may get wrong. Each is all one symbol, key or section.

/// A path, the name of all that is in it, and its text.
pub const SAMPLES: &[(&str, &str, &str)] = &[
    (
        "a.py",
        "may",
        r#"def may(role, rest=(1,)):
    if role in ("admin",):
        log(f"{role:>8} is in", r'\d{8,} ', "it's")
        wipe(table[1,], lambda a, b: a ** b)
    text = """a
      b"""
    first = role,
    for it in rest:
        print(it)
        -it
    return [a - -1, (b, c)]
"#,
    ),
    (
        "a.tsx",
        "show",
        r#"function show(user, list) {
    const rule = /^[a/ ]{12,}$/, holes = [1, , 2];
    if (user.admin) drop(`Bearer ${user.key + ' x'} `, "it's");
    for (;list.length;) list.pop();
    count + +step;
    f((a, b), () => ({}));
    if (late) return user;
    return <b title="a b">it's {user.name} <i>now</i></b>;
}
"#,
    ),
    (
        "a.rs",
        "pick",
        r##"fn pick<'a>(x: &'a str, y: (u8,)) -> (Map<A, B>,) {
    let quote = ['"', ' ', '\''];
    let raw = r#"a " b"#;
    let both = a && b;
    match x { "a b" => f((1,)), _ => { g(); } }
    println!("{x} it's", 0..9)
}
"##,
    ),
    (
        "a.go",
        "Send",
        r#"func Send(out chan int, n int) int {
    out <- n
    s := `a  b` + "c d" + string(' ')
    for i := 0; ; i++ { f(i); g(i) }
    f(s)
    (g)(n - -1)
    return n
}
"#,
    ),
    (
        "A.java",
        "A",
        r#"class A {
    char c = 'a';
    String s = "Bearer " + """
        a b""";
    int f(int a) { if (a > 1) g(a + +1); for (;a > 0;) a--; return a - -a; }
}
"#,
    ),
    (
        "a.cpp",
        "run",
        r#"int run(int a, int *p) {
#define TWICE(x) x + x
    const char *s = "Bearer ", c = ' ';
    auto raw = R"x(a " b)x";
    if (a & &p) stop(1'000);
    int all[] = {1, 2};
    return a - -*p;
}
"#,
    ),
    (
        "a.c",
        "run",
        r#"int run(int a, int *p) {
#if FAST
    const char *s = "a\" b", c = '"';
#endif
    while (a-- > 0) step(a + +1, "x y");
    return a / *p;
}
"#,
    ),
    (
        "A.cs",
        "A",
        r#"class A {
    string Path => @"c:\a ""b c"" " + $"{Count:0 0} of {"x y"}";
    char Mark = ' ';
    int F(int a) { if (a > 1) G(a + +1); return a - -a; }
}
"#,
    ),
    (
        "a.kt",
        "show",
        r#"fun show(a: Int, b: String?): Int {
    val text = "a ${b ?: "c d"} e" + """f \ g"""
    val c = a
    log(text, ' ')
    if (a > 1) return a
    return c
}
"#,
    ),
    (
        "a.php",
        "show",
        r#"<?php function show($a) {
    $b = "a $a b" . 'c $a d' . "e\n";
    $c = <<<END
      f  g
      END;
    if ($a) drop($a - -1, [1, 2]);
    ?> <b>h i</b> <?php
    return $b;
}
"#,
    ),
    (
        "a.rb",
        "show",
        r#"def show(a, b)
    text = "a #{b} c" + 'd #{b} e'
    puts -a
    puts a [1]
    rule = /a b{2,}/
    list = %w[a b] + [%q(c  d)]
    run(<<~END, a ? b : :c)
      f  g
        h
    END
    return a
end
"#,
    ),
    (
        "a.yml",
        "job",
        r#"job:
  python: "3.10"
  title: it's a  b, c
  bucket: !Ref Logs
  steps:
    - run: |
        rm -rf /tmp/a
          b # c
      with:
        on: 'it''s'
    - [a b, {c: 1}]
  last: true
"#,
    ),
    (
        "a.toml",
        "job",
        r#"[job]
path = 'c:\a b'
text = """
a  "b" c"""
list = [1, "2", [], { a = "b\t c" }]
last = true
"#,
    ),
    (
        "a.json",
        "job",
        r#"{"job": {
  "rule": "\\d{8,} \" a",
  "list": [1, "2", [], null],
  "debug": false
}
}
"#,
    ),
    (
        "a.md",
        "use",
        r#"# Use

Run `rm -rf /tmp/a` *now*, and see [the guide](https://a.example/b "Guide").

- One, two
  - Three

```sh
if a; then
  b "c d"
fi
```

> Last words
"#,
    ),
];
