//! Errors in the instructor's code while it runs: whose fault they are, and what a student sees of them.

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];
type Wanted = (&'static str, &'static str);

const PASSED: Wanted = ("passed", "");
const CRASHED: Wanted = ("crashed", "exit-status");
const SUITES: Wanted = ("grader-error", "grader-error");
const UNCLEAR: Wanted = ("needs-review", "harness-failed");
const PYTHON: &str =
    "harness.python = { function = 'add', sources = ['h.py'], save_as = 'work.py' }";
const NODE: &str =
    "harness.javascript = { function = 'add', sources = ['h.js'], save_as = 'work.js' }";
const JAVA: &str = "harness.java = { function = 'add', sources = ['Driver.java'] }";
const RUST: &str = "harness.rust = { function = 'add', sources = ['h.rs'], save_as = 'work.rs' }";

/// Also holds that the student is shown no line of a harness, each of which says `classified`.
#[track_caller]
fn gives(wanted: Wanted, settings: &str, files: Files) {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(settings));
    let report = folder.report("--suite t.toml w");
    assert_eq!(outcome(&report), wanted, "{files:?} {:#}", report["assignments"][0]);
    folder.grader("run --suite t.toml w --audience student").never_says("classified");
}

fn python(wanted: Wanted, harness: &str, returned: &str) {
    let harness = format!("import sys\nfrom work import add\n{harness} # classified\n");
    let work = format!("def add(a, b):\n    return {returned}\n");
    gives(wanted, PYTHON, &[("h.py", &harness), ("w/sum.py", &work)]);
}

#[test]
fn a_slip_in_a_python_harness_is_never_the_students_zero() {
    if !has(&["python3"]) {
        return;
    }
    python(SUITES, "prnt(add(2, 3))", "a + b");
    python(SUITES, "sys.stdout.writ(add(2, 3))", "a + b");
    python(SUITES, "print(add(*open('pairs.txt')))", "a + b");
    python(UNCLEAR, "import unittest\nunittest.TestCase().assertSame(5, 5)", "a + b");
    python(UNCLEAR, "a, b, c = input().split()", "a + b");
    python(UNCLEAR, "print(add(int(input()), 3))", "a + b");
    let library = ("lib.py", "def plus(a, b):\n    return summ([a, b])\n");
    let work = ("w/sum.py", "import lib\nprint(lib.plus(2, 3))\n");
    gives(SUITES, "provide = ['lib.py']", &[library, work]);
}

#[test]
fn a_wrong_value_that_stops_a_python_harness_simply_fails() {
    if !has(&["python3"]) {
        return;
    }
    python(CRASHED, "assert add(2, 3) == [\n    5, 'classified',\n][0]", "a - b");
    python(CRASHED, "got = add(2, 3)\nprint(got[0])", "None");
    python(CRASHED, "got = add(2, 3)\nprint(got[0])", "[]");
    python(CRASHED, "assert add(2, 3) is 5", "a");
    python(CRASHED, "x, y = add(2, 3)", "a");
    python(CRASHED, "def show(v):\n    print(v.total)\nshow(add(2, 3))", "a");
    python(CRASHED, "for last in add(2, 3): pass\nfrom work import other", "[]");
    python(CRASHED, "print(add(2, 3))", "a + c");
    python(CRASHED, "import work\nprint(work.other())", "a");
}

#[test]
fn a_reference_settles_whose_fault_it_is() {
    if !has(&["python3"]) {
        return;
    }
    let settings = format!("reference = 'ref.py'\n{PYTHON}");
    let right = "def add(a, b):\n    return a + b\n";
    let harness =
        ("h.py", "import sys\nfrom work import add\nprint(add(2, 3))\nsys.stdin.read()[0]\n");
    let greedy = ("w/sum.py", "def add(a, b):\n    input()\n    return a + b\n");
    gives(CRASHED, &settings, &[harness, ("ref.py", right), greedy]);
    let broken = ("h.py", "from work import add\na, b, c = input().split()\n");
    gives(SUITES, &settings, &[broken, ("ref.py", right), ("w/sum.py", right)]);
}

#[test]
fn a_terminal_shows_none_of_the_harness() {
    if !has(&["python3"]) {
        return;
    }
    for judge in ["stdin = '2'\nstdout = '5'\ndialogue = true", "dialogue = [{ expect = 'Sum' }]"] {
        let suite = format!("format = 1\n{PYTHON}\n[[case]]\nname = 'a'\n{judge}\n");
        let harness = "from work import add\nassert add(2, 3) == 5 # classified\n";
        let work = "def add(a, b):\n    return 0\n";
        let folder = Folder::with(&[("t.toml", &suite), ("h.py", harness), ("w/sum.py", work)]);
        folder
            .grader("run --suite t.toml w --audience student")
            .says("0/1")
            .never_says("classified");
    }
}

#[test]
fn errors_in_a_node_harness_are_sorted_and_not_quoted() {
    if !has(&["node"]) {
        return;
    }
    for (wanted, harness) in [
        (SUITES, "console.print(add(2, 3))"),
        (SUITES, "console.log(add(two, 3))"),
        (UNCLEAR, "JSON.parse('{')"),
        (CRASHED, "console.log(add(2, 3).total)"),
        (CRASHED, "require('assert').ok(add(2, 3) === ['classified', 5][1])"),
    ] {
        let harness = format!("const {{ add }} = require('./work');\n{harness}; // classified\n");
        let work = ("w/sum.js", "function add(a, b) {}\nmodule.exports = { add };\n");
        gives(wanted, NODE, &[("h.js", &harness), work]);
    }
}

#[test]
fn the_two_kinds_of_node_module_are_joined_or_reviewed() {
    if !has(&["node"]) {
        return;
    }
    let importer = ("h.js", "import { add } from './work.js';\nconsole.log(add(2, 3));\n");
    let common = ("w/sum.js", "function add(a, b) { return a + b; }\nmodule.exports = { add };\n");
    gives(PASSED, NODE, &[importer, common]);
    let requirer = ("h.js", "const { add } = require('./work.js');\nconsole.log(add(2, 3));\n");
    let module = ("w/sum.js", "export function add(a, b) { return a + b; }\n");
    let can = Folder::new().shell("node -p process.features.require_module").output().unwrap();
    let wanted = if can.stdout.starts_with(b"true") { PASSED } else { UNCLEAR };
    gives(wanted, NODE, &[requirer, module]);
    gives(wanted, NODE, &[requirer, module, ("w/package.json", r#"{"type": "module"}"#)]);
    let default = ("w/sum.js", "export default function add(a, b) { return a + b; }\n");
    gives(UNCLEAR, NODE, &[requirer, default]);
}

#[test]
fn errors_in_a_java_harness_are_sorted() {
    if !has(&["javac", "java"]) {
        return;
    }
    for (wanted, body) in [
        (UNCLEAR, "Sum.add(Integer.parseInt(words[0]), 3);"),
        (CRASHED, "int[] got = Sum.add(2, 3);\nSystem.out.println(got[0]);"),
        (SUITES, "System.in.read(); Sum.add(2, 3);"),
    ] {
        let driver = format!(
            "public class Driver {{\npublic static void main(String[] words) {{\n{body}\n}}}}"
        );
        let work = "public class Sum { static int[] add(int a, int b) { return new int[0]; } }";
        gives(wanted, JAVA, &[("Driver.java", &driver), ("w/Sum.java", work)]);
    }
}

#[test]
fn a_rust_harnesss_assertion_is_not_quoted() {
    let harness = "mod work;\nfn main() {\n    let classified = 5;\n    assert!(work::add(2, 3) == classified);\n}\n";
    let work = "pub fn add(a: i32, b: i32) -> i32 { a - b }\n";
    gives(CRASHED, RUST, &[("h.rs", harness), ("w/sum.rs", work)]);
}

#[test]
fn giving_up_for_want_of_a_package_is_a_review() {
    if !has(&["python3", "node"]) {
        return;
    }
    let (lacks, wrong) =
        (("needs-review", "missing-dependency"), ("wrong-answer", "different-output"));
    for (wanted, module, handler) in [
        (lacks, "absent_package", "print('Install it.')"),
        (PASSED, "absent_package", "print(5)"),
        (wrong, "absent_package", "import json; print(6)"),
        (wrong, "json; print(6)", "pass"),
    ] {
        let work = format!("try:\n    import {module}\nexcept ImportError:\n    {handler}\n");
        gives(wanted, "", &[("w/sum.py", &work)]);
    }
    let work = "try { require('absent-package'); } catch { console.log('Install it.'); }";
    gives(lacks, "", &[("w/sum.js", work)]);
}

#[test]
fn different_errors_in_a_harness_are_not_called_the_same() {
    if !has(&["javac", "java"]) {
        return;
    }
    let driver =
        "public class Driver { public static void main(String[] a) {\nint n = Sum.add(2, 3); } }";
    let folder = Folder::with(&[
        ("t.toml", &sum_suite(JAVA)),
        ("Driver.java", driver),
        ("all/ann/Sum.java", "class Sum { static long add(int a, int b) { return 5; } }"),
        ("all/bob/Sum.java", "class Sum { int add(int a, int b) { return 5; } }"),
    ]);
    folder.grader("class --suite t.toml all --out out").says("2").never_says("the same error");
}
