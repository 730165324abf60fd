//! Building source as students write it.

use crate::support::*;

#[track_caller]
fn passes(settings: &str, files: &[(&str, &str)]) -> Said {
    let folder = Folder::with(&[("t.toml", &sum_suite(settings))]);
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder.grader("run --suite t.toml w").exits(0)
}

#[test]
fn cpp_is_helped_only_where_it_needs_help() {
    let bare = "void main() { int a, b; cin >> a >> b; vector<int> sum{a + b}; cout << sum[0]; system(\"pause\"); }";
    passes("", &[("w/a.cpp", bare)]).says("needed help to build");
    let valid = "#include <cstdio>\nusing namespace std;\nint count = 5, Vector, error;\nint main() { printf(\"%d\", count); }";
    passes("", &[("w/a.cpp", valid)]).never_says("needed help");
}

#[test]
fn the_stand_ins_behave_as_their_originals() {
    for program in ["stanford.cpp", "windows.cpp"] {
        let folder = Folder::with(&[("t.toml", STAND_IN_SUITE)]);
        folder
            .grader(&format!(
                "run --suite t.toml {}",
                project(&format!("tests/programs/{program}"))
            ))
            .exits(0)
            .says("a stand-in for");
    }
}

const STAND_IN_SUITE: &str =
    "format = 1\n[[case]]\nname = 'a'\njudge = { kind = 'regex', pattern = 'ok$' }";

#[test]
fn several_files_in_c_and_rust() {
    passes(
        "",
        &[
            (
                "w/main.c",
                "#include <stdio.h>\n#include \"lib/add.h\"\nint main() { printf(\"%d\", add(2, 3)); }",
            ),
            ("w/lib/add.h", "int add(int, int);"),
            ("w/lib/add.c", "int add(int a, int b) { return a + b; }"),
            ("w/a.out", "\x7fELF\0stale"),
        ],
    );
    passes(
        "",
        &[
            ("w/src/main.rs", "mod add; fn main() { println!(\"{}\", add::add(2, 3)); }"),
            ("w/src/add.rs", "pub fn add(a: u8, b: u8) -> u8 { a + b }"),
        ],
    );
}

#[test]
fn several_files_in_python_java_and_javascript() {
    if has(&["python3", "javac", "node"]) {
        passes(
            "",
            &[
                ("w/-x.py", "from helper import add\nprint(add(2, 3))"),
                ("w/helper.py", "def add(a, b): return a + b"),
            ],
        );
        passes(
            "",
            &[
                (
                    "w/Main-1.java",
                    "public class Main { public static void main(String[] a) { System.out.println(Adder.add(2, 3)); } } // é",
                ),
                ("w/Adder.java", "class Adder { static int add(int a, int b) { return a + b; } }"),
            ],
        );
        passes(
            "",
            &[
                ("w/app.js", "import { add } from './add.js'; console.log(add(2, 3));"),
                ("w/add.js", "export const add = (a, b) => a + b;"),
            ],
        );
    }
}

#[test]
fn a_suite_adds_a_language_or_a_build_command() {
    passes(
        "language.shell = { extensions = ['sh'], run = ['sh', '{folder}/{entry}'] }",
        &[("w/a.sh", "echo 5")],
    );
    let source = "#include <stdio.h>\nint main() { printf(\"%d\", ANSWER); }";
    passes("language.c.flags = ['-DANSWER=5']", &[("w/a.c", source)]);
    if has(&["make"]) {
        passes(
            "build = { command = 'make', run = './adder' }",
            &[("w/hw/Makefile", "adder: a.c\n\tcc -DANSWER=5 a.c -o adder"), ("w/hw/a.c", source)],
        );
    }
}

#[test]
fn a_harness_calls_a_function_in_python() {
    if has(&["python3"]) {
        let harness =
            "harness.python = { function = 'add', sources = ['h.py'], save_as = 'work.py' }";
        passes(
            harness,
            &[
                ("h.py", "from work import add\nprint(add(2, 3))"),
                ("w/mine.py", "def add(a, b): return a + b"),
            ],
        );
    }
}

#[test]
fn builds_are_cached_by_content_and_flags() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("")),
        ("a.c", "#include <stdio.h>\nint main() { puts(\"5\"); }"),
    ]);
    let builds_after = |flags: &str| {
        Said::by(
            folder
                .shell(&format!("grader run --suite t.toml a.c {flags}"))
                .env("GRADER_CACHE", folder.path("cache")),
        )
        .exits(0);
        std::fs::read_dir(folder.path("cache/builds")).map_or(0, Iterator::count)
    };
    assert_eq!([builds_after("--no-cache"), builds_after(""), builds_after("")], [0, 1, 1]);
    folder.write("t.toml", sum_suite("language.c.flags = ['-g']"));
    assert_eq!(builds_after(""), 2);
    Said::by(&mut folder.shell("for entry in cache/builds/*; do echo damaged >>$entry; done"))
        .exits(0);
    assert_eq!(builds_after(""), 2);
}

#[test]
fn a_warning_is_shown_with_a_failure() {
    let source = "#include <cstdio>\nint answer(int n) { if (n > 9) return 5; }\nint main(int n, char**) { if (n > 1) answer(n); }";
    let folder = Folder::with(&[("t.toml", &sum_suite("")), ("a.cpp", source)]);
    folder.grader("run --suite t.toml a.cpp").exits(1).says("non-void function");
}
