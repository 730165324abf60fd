use super::{expect, read};
use crate::rules::{Constructs, Finding, Place, Rule, check};
use crate::syntax::Grammar::*;
use crate::syntax::Outline;

fn calls(name: &str) -> Constructs {
    Constructs { calls: vec![name.to_owned()], ..Constructs::default() }
}

fn imports(name: &str) -> Constructs {
    Constructs { imports: vec![name.to_owned()], ..Constructs::default() }
}

fn loops() -> Constructs {
    Constructs { loops: true, ..Constructs::default() }
}

#[test]
fn calls_are_found_however_they_are_spelt() {
    let cases = [
        ("sort", Cpp, "int main() { std::ranges::sort(v); }"),
        ("std::sort", Cpp, "#define ORDER sort\nint main() { ORDER(a, b); }"),
        ("qsort", C, "void f(void) { qsort(a); } int main(void) { f(); }"),
        (
            "Arrays.sort",
            Java,
            "class A { public static void main(String[] a) { java.util.Arrays.sort(a); } }",
        ),
        (
            "sort",
            Java,
            "class A { public static void main(String[] a) { rows.forEach(Arrays::sort); } }",
        ),
        ("itertools.permutations", Python, "from itertools import permutations as p\np(x)"),
        ("itertools.permutations", Python, "from itertools import *\npermutations(x)"),
        ("sorted", Python, "order = sorted\norder(x)"),
        ("sort", JavaScript, "[...xs].sort();"),
        ("sort", Rust, "fn main() { let mut v = vec![1]; v.sort(); }"),
        ("println", Rust, "fn main() { println!(); }"),
    ];
    for (name, grammar, source) in cases {
        expect(&Rule::Forbid(calls(name)), "forbidden-call", &[(grammar, source)]);
        expect(&Rule::Require(calls(name)), "kept", &[(grammar, source)]);
    }
}

#[test]
fn lookalikes_and_dead_code_are_not_calls() {
    let cases = [
        (Cpp, "int main() { int sort = 1; puts(\"sort()\"); return sort; } // sort(v)"),
        (Cpp, "void start() {} int main() { sort(a, b); }"),
        (Python, "def unused():\n    x.sort()\nresort(x)"),
    ];
    expect(&Rule::Forbid(calls("sort")), "kept", &cases);
    expect(&Rule::Require(calls("sort")), "missing-call", &cases);
}

#[test]
fn a_students_own_function_is_not_forbidden() {
    expect(&Rule::Forbid(calls("sort")), "kept", &[(Python, "def sort(x):\n    pass\nsort(x)")]);
}

#[test]
fn imports_are_found() {
    let cases = [
        ("stdlib.h", C, "#include <stdlib.h>\nint main(void) {}"),
        ("algorithm", Cpp, "#include <algorithm>\nint main() {}"),
        (
            "java.util.TreeMap",
            Java,
            "import java.util.*; class A { void main() { new TreeMap<>(); } }",
        ),
        ("itertools", Python, "from itertools import chain"),
        ("itertools", Python, "x = __import__('itertools')"),
        ("fs", JavaScript, "const { readFileSync } = require('node:fs');"),
        ("node:fs", JavaScript, "import fs from 'fs';"),
        ("std::collections", Rust, "use std::{io, collections::HashMap}; fn main() {}"),
        ("std::collections", Rust, "fn main() { std::collections::HashMap::new(); }"),
    ];
    for (name, grammar, source) in cases {
        expect(&Rule::Forbid(imports(name)), "forbidden-import", &[(grammar, source)]);
        expect(&Rule::Require(imports("other")), "missing-import", &[(grammar, source)]);
    }
}

#[test]
fn loops_are_statements_and_comprehensions() {
    let with = [
        (C, "int main(void) { do {} while (x); }"),
        (Python, "[x for x in y]"),
        (Rust, "fn main() { loop {} }"),
    ];
    expect(&Rule::Forbid(loops()), "forbidden-loop", &with);
    expect(
        &Rule::Require(loops()),
        "missing-loop",
        &[(JavaScript, "xs.forEach(x => f(x)); // for")],
    );
}

#[test]
fn findings_name_the_file_and_line() {
    let files =
        [("main.cpp", "#include \"a.h\"\n#define X \\\n 1\nint b;"), ("a.h", "/*\n*/\nint a;")];
    let finding =
        check(&Rule::NoGlobals { static_locals: false }, &Outline::read(Cpp, &files), None);
    let Finding::Broken(evidence) = finding else { panic!("{finding:?}") };
    let place = |file: &str, line| Place { file: file.to_owned(), line };
    assert_eq!(evidence.places, [place("a.h", 3), place("main.cpp", 4)]);
    assert!(evidence.message.starts_with("`a` and `b` are global variables"));
}

#[test]
fn streams_are_traced_from_the_entry() {
    let outline = read(
        Cpp,
        "void show() { std::cout << 1; } void solve() { show(); } int main() { cin >> x; }",
    );
    assert!(
        outline.prints("solve") && !outline.reads_input("solve") && outline.reads_input("main")
    );
}

#[test]
fn a_method_that_may_be_the_students_own_is_doubtful() {
    let listed = crate::rules::Constructs { calls: vec!["sort".into()], ..Default::default() };
    let source = "class Pile:\n    def sort(self):\n        pass\ndef tidy(pile):\n    pile.sort()\ntidy(Pile())";
    expect(&Rule::Forbid(listed), "doubtful", &[(Python, source)]);
}
