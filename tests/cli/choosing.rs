//! The work that was done is graded, under the name that it needs.

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const WHOLE: &str = "print(sum(map(int, input().split())))\n";
const ADD: &str = "def add(a, b):\n    return a + b\n";
const SUBTRACT: &str = "def add(a, b):\n    return a - b\n";
const STUB: &str = "def add(a, b):\n    pass\n";
const MAIN: &str = "from ops import add\nprint(add(*map(int, input().split())))\n";
const C_MAIN: &str = "#include <stdio.h>\n#include \"ops.h\"\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";
const JAVA_MAIN: &str = "public class Main { public static void main(String[] words) {\n\
    var in = new java.util.Scanner(System.in);\n\
    System.out.println(Ops.add(in.nextInt(), in.nextInt())); } }\n";
const JAVA_ADD: &str = "public class Ops { static int add(int a, int b) { return a + b; } }\n";

const FULL: &str = "1 graded";
const ZERO: &str = "0 graded";
const REVIEW: &str = " needs-review";

#[track_caller]
fn grade(
    settings: &str,
    staffs: Files,
    students: &[(Files, &str)],
    path: fn(usize, usize) -> String,
) {
    let folder = Folder::with(staffs);
    folder.write("t.toml", sum_suite(settings));
    for (id, (files, _)) in students.iter().enumerate() {
        for (index, (name, text)) in files.iter().enumerate() {
            folder.write(&format!("in/{}/{name}", path(id, index)), text);
        }
    }
    let said = folder.grader("class --suite t.toml in --out out");
    let rows = csv::Reader::from_path(folder.path("out/grades.csv")).expect(&said.stderr);
    let rows = rows.into_records().map(Result::unwrap);
    let grades = Vec::from_iter(rows.map(|row| format!("{} {}", &row[2], &row[4])));
    assert_eq!(grades, Vec::from_iter(students.iter().map(|it| it.1)), "{settings}");
}

#[track_caller]
fn class(settings: &str, staffs: Files, students: &[(Files, &str)]) {
    grade(settings, staffs, students, |id, _| format!("s{id}"));
}

/// Each file is uploaded a minute after the one before.
#[track_caller]
fn uploads(settings: &str, students: &[(Files, &str)]) {
    grade(settings, &[], students, |id, minute| {
        format!("{id}-7 - Mia - Oct 2, 2026 90{minute} PM")
    });
}

#[test]
fn an_edit_to_a_handed_out_header_does_not_make_the_starter_the_work() {
    if !has(&["python3"]) {
        return;
    }
    let header = "struct Pair { int a, b; };\nvoid show(Pair pair);\n";
    let start = ("sum.cpp", "#include \"pair.h\"\nvoid show(Pair pair) {\n  // TODO\n}\n");
    let main = "#include <iostream>\n#include \"pair.h\"\n\
        int main() { Pair pair; std::cin >> pair.a >> pair.b; show(pair); }\n";
    let done = "#include \"pair.h\"\nvoid show(Pair it) { std::cout << it.a + it.b << '\\n'; }\n";
    let included = format!("#include <iostream>\n{header}");
    let longer = format!("{header}int helper(int);\n");
    class(
        "starter = 'sum.cpp'\n[harness.cpp]\nfunction = 'show'\noptional = true\n\
         prelude = 'pair.h'\nsources = ['main.cpp']",
        &[start, ("pair.h", header), ("main.cpp", main)],
        &[
            (&[start, ("pair.h", &included), ("mine.py", WHOLE)], FULL),
            (&[start, ("pair.h", &longer), ("mine.py", WHOLE)], FULL),
            (&[("sum.cpp", done), ("pair.h", &included)], FULL),
            (&[start, ("pair.h", &included)], ZERO),
        ],
    );
}

#[test]
fn a_file_gets_the_name_that_provided_code_needs() {
    if !has(&["python3"]) {
        return;
    }
    class(
        "provide = ['main.py']\nstarter = 'ops.py'",
        &[("main.py", MAIN), ("ops.py", STUB)],
        &[
            (&[("ops-1.py", ADD)], FULL),
            (&[("hw/OPS (2).PY", ADD)], FULL),
            (&[("Ops.py", ADD), ("try.py", "import Ops\nprint(Ops.add(1, 1))\n")], FULL),
            (&[("ops.py", STUB), ("ops (1).py", ADD)], FULL),
            (&[("ops-1.py", SUBTRACT)], ZERO),
            (&[("ops.py", ADD), ("ops-1.py", SUBTRACT)], REVIEW),
        ],
    );
    class(
        "provide = ['main.c']",
        &[("main.c", C_MAIN)],
        &[(&[("ops-1.h", C_ADD)], FULL), (&[("Ops.h", C_ADD)], FULL)],
    );
}

#[test]
fn a_required_file_is_there_under_its_name() {
    let (first, second) = ("read a b\n", "echo $((a + b))\n");
    for run in
        ["'. {folder}/read.part; . {folder}/add.part'", "'. \"$1\"; . \"$2\"', 'sh', '{sources}'"]
    {
        class(
            &format!(
                "required_files = ['read.part', 'add.part']\n\
                 [language.part]\nextensions = ['part']\nrun = ['sh', '-c', {run}]"
            ),
            &[],
            &[
                (&[("Read.PART", first), ("add-1.part", second)], FULL),
                (&[("a/read.part", first), ("b/add (1).part", second)], FULL),
                (&[("read.part", first), ("Add.part", "echo 0\n")], ZERO),
            ],
        );
    }
}

#[test]
fn a_required_document_with_another_ending_goes_to_review() {
    let (work, notes) = (("sum.py", WHOLE), ("readme.txt", "Adds.\n"));
    class(
        "required_files = ['README.md']",
        &[],
        &[(&[work, notes], REVIEW), (&[work], "0 missing"), (&[notes], "0 missing")],
    );
}

#[test]
fn a_program_that_does_without_the_provided_main_goes_to_review() {
    if !has(&["python3"]) {
        return;
    }
    let staffs = [("main.py", MAIN), ("app.py", MAIN), ("ops.py", ADD), ("stub/ops.py", STUB)];
    for settings in ["['main.py']", "['app.py']\nreference = 'ops.py'\nstarter = 'stub/ops.py'"] {
        class(
            &format!("provide = {settings}"),
            &staffs,
            &[
                (&[("answer.py", WHOLE)], REVIEW),
                (&[("answer", "#!/bin/sh\necho 5\n")], REVIEW),
                (&[("ops.py", ADD), ("hello.py", "print('hello')\n")], FULL),
                (&[("ops.py", SUBTRACT), ("answer.py", WHOLE)], REVIEW),
            ],
        );
    }
    let students: [(Files, &str); 2] = [
        (&[("answer.py", WHOLE)], REVIEW),
        (&[("ops.h", "int add(int, int);\n"), ("ops.c", C_ADD), ("hi.c", "int main() {}\n")], FULL),
    ];
    class("provide = ['main.c']", &[("main.c", C_MAIN)], &students);
}

#[test]
fn a_provided_java_main_runs_the_class_that_it_needs() {
    if !has(&["javac"]) {
        return;
    }
    let five = "class Five { public static void main(String[] it) { System.out.println(5); } }\n";
    let wrong = JAVA_ADD.replace('+', "-");
    class(
        "provide = ['Main.java']",
        &[("Main.java", JAVA_MAIN)],
        &[
            (&[("Five.java", five)], REVIEW),
            (&[("Five.java", five), ("Ops.java", &wrong)], ZERO),
            (&[("Five.java", &five.replace('5', "0")), ("Ops.java", JAVA_ADD)], FULL),
        ],
    );
}

#[test]
fn a_provided_tool_is_not_taken_for_the_main() {
    if !has(&["python3"]) {
        return;
    }
    let tools = [
        ("run.py", "import subprocess, sys\nsubprocess.run(sys.argv[1:])\n"),
        ("tester.py", "import ops\nprint(ops.add(1, 2) == 3)\n"),
        ("shapes.py", "import math\nif __name__ == '__main__':\n    print(math.pi, input())\n"),
        ("list.c", "int size;\n#ifdef SELF\nint main(void) { return size; }\n#endif\n"),
    ];
    for (name, _) in tools {
        let students: [(Files, &str); 2] =
            [(&[("answer.py", WHOLE)], FULL), (&[("answer.py", "print(0)\n")], ZERO)];
        class(&format!("provide = ['{name}']"), &tools, &students);
    }
}

#[test]
fn tests_that_are_uploaded_later_leave_the_work_as_it_was() {
    if !has(&["python3"]) {
        return;
    }
    let (main, right, wrong) = (("go.py", MAIN), ("ops.py", ADD), ("ops.py", SUBTRACT));
    let test = ("test_ops.py", "from ops import add\ndef test_add():\n    assert add(1, 1) == 2\n");
    let trial = ("look.py", "from ops import add\nprint(add(1, 1))\n");
    let newer = MAIN.replace("print(", "print(1 + ");
    uploads(
        "",
        &[
            (&[main, right, test], FULL),
            (&[main, right, trial], FULL),
            (&[main, right, trial, test], FULL),
            (&[main, wrong, test], ZERO),
            (&[main, right, ("demo.py", &newer)], ZERO),
        ],
    );
    if has(&["javac"]) {
        let test = "import org.junit.Test;\nclass OpsTest { @Test void it() { Ops.add(1, 1); } }\n";
        let files = [("Main.java", JAVA_MAIN), ("Ops.java", JAVA_ADD), ("OpsTest.java", test)];
        uploads("", &[(&files, FULL)]);
    }
}

#[test]
fn settings_for_documentation_are_no_rival() {
    if has(&["python3"]) {
        let files = [("src/add.py", WHOLE), ("docs/conf.py", "project = 'add'\n")];
        class("", &[], &[(&files, FULL), (&files[..1], FULL)]);
    }
}

#[test]
fn a_build_file_chooses_between_two_mains() {
    if !has(&["make"]) {
        return;
    }
    let right = C_MAIN.replace("#include \"ops.h\"\n", C_ADD);
    let wrong = right.replace('+', "-");
    let (one, two) = (("one.c", &*wrong), ("two.c", &*right));
    let (first, second) = ("sum: one.c\n\tcc -o sum one.c\n", "sum: two.c\n\tcc -o sum two.c\n");
    let apart =
        [("a/one.c", one.1), ("a/Makefile", first), ("b/two.c", two.1), ("b/Makefile", second)];
    class(
        "[build]\ncommand = 'make'\nrun = './sum'",
        &[],
        &[
            (&[one, two, ("Makefile", second)], FULL),
            (&[one, two, ("Makefile", first)], ZERO),
            (&apart, REVIEW),
        ],
    );
}
