//! Joining a student's C or C++ to the instructor's, and whose fault it is when that fails.

use crate::native::{course, grade};
use crate::support::*;

fn verdict(folder: &Folder) -> String {
    outcome(&folder.report("--suite t.toml w")).0.to_owned()
}

const TALLY: &str =
    "#pragma once\nstruct Tally {\n    void put(int n);\n    int sum();\n    int total = 0;\n};\n";
const PUT: &str = "void Tally::put(int n) { total += n; }\n";
const SUM: &str = "int Tally::sum() { return total; }\n";
const DRIVER: &str = "#include <cstdio>\n#include \"tally.h\"\nint main() { Tally t; t.put(2); t.put(3); std::printf(\"%d\", t.sum()); }";

fn tally(work: &[(&str, &str)]) -> Folder {
    let settings = "harness.cpp = { function = 'put', sources = ['run.cpp', 'tally.h'] }";
    course(settings, &[&[("run.cpp", DRIVER), ("tally.h", TALLY)], work].concat())
}

const ADD: &str = "int add(int a, int b) { return a + b; }\n";
const CALLS_ADD: &str =
    "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(2, 3)); }\n";
const IN_C: &str = "harness.c = { function = 'add', sources = ['run.c'] }";

#[test]
fn an_edited_header_may_include_the_answer() {
    for body in ["tally.tpp", "tally.cpp"] {
        let (header, path) = (format!("{TALLY}#include \"{body}\"\n"), format!("w/{body}"));
        let folder = tally(&[("w/tally.h", &header), (&path, &format!("{PUT}{SUM}"))]);
        grade(&folder).exits(0);
        folder.write("w/tally.h", format!("{TALLY}#include \"parts.h\"\n"));
        folder.write("w/parts.h", format!("#include \"{body}\"\n"));
        folder.write("w/old/tally.h", format!("{TALLY}#error old\n#include \"parts.h\"\n"));
        grade(&folder).exits(0);
        folder.write(&path, format!("{PUT}{SUM}").replace("+=", "-="));
        assert_eq!(verdict(&folder), "wrong-answer");
    }
}

#[test]
fn an_edited_header_may_define_functions_and_variables() {
    let body = |code: &str| format!("#include \"tally.h\"\n{code}");
    let header = format!("{TALLY}int all;\nvoid Tally::put(int n) {{ all += n; }}\n");
    let work = body("int Tally::sum() { if constexpr (true) return all; }");
    grade(&tally(&[("w/tally.h", &header), ("w/tally.cpp", &work)])).exits(0).never_says("-std=");

    let header = format!("{TALLY}#include <vector>\nstd::vector<int> seen(1);\n");
    let work =
        body("void Tally::put(int n) { seen[0] += n; }\nint Tally::sum() { return seen[0]; }");
    let folder = tally(&[("w/tally.h", &header), ("w/tally.cpp", &work)]);
    grade(&folder).exits(0);
    folder.write("w/tally.h", format!("{header}void Tally::put(int n) {{ seen[0] += n; }}\n"));
    folder.write("w/tally.cpp", body("int Tally::sum() { return seen[0]; }"));
    assert_eq!(verdict(&folder), "needs-review");
}

#[test]
fn each_side_keeps_its_own_function_and_variable() {
    for language in ["c", "cpp"] {
        let driver = "#include <stdio.h>\nint add(int, int), pick(void);\nextern int base;\nint main(void) { printf(\"%d\", add(base, pick())); }";
        let settings = format!(
            "language.{language}.flags = ['-O0']\nharness.{language} = {{ function = 'add', sources = ['a.{language}', 'b.{language}'] }}"
        );
        let folder = course(&settings, &[]);
        folder.write(&format!("a.{language}"), driver);
        folder.write(&format!("b.{language}"), "int base = 2;\nint pick(void) { return 3; }");
        let work = "int base = 70;\nint pick(void) { return -70; }\nint add(int a, int b) { return a + b + base + pick(); }";
        folder.write(&format!("w/add.{language}"), work);
        grade(&folder).exits(0);
    }
}

#[test]
fn each_side_keeps_its_own_class() {
    let class = |n: u8| format!("struct Cell {{ int get() {{ return {n}; }} }};\n");
    let driver = class(2) + &CALLS_ADD.replace("add(2,", "add(Cell().get(),");
    let work = class(0) + &ADD.replace("a + b", "a + b + Cell().get()");
    let settings =
        "language.cpp.flags = ['-O0']\nharness.cpp = { function = 'add', sources = ['run.cpp'] }";
    grade(&course(settings, &[("run.cpp", &driver), ("w/add.cpp", &work)])).exits(0);
}

#[test]
fn a_header_may_have_the_names_of_the_harnesss_own() {
    let own = |n: u8| {
        format!("struct Cell {{ int n; }};\nint base = {n};\nint pick() {{ return base; }}\n")
    };
    let folder = tally(&[]);
    folder.write(
        "run.cpp",
        DRIVER.replace("int main", &(own(2) + "int main")).replace("(2)", "(pick())"),
    );
    let header = format!("{TALLY}{}{PUT}{SUM}", own(0)).replace("+= n", "+= n + pick()");
    folder.write("w/tally.h", &header);
    grade(&folder).exits(0);
    folder.write("w/tally.h", header.replace("base = 0", "base = 1"));
    assert_eq!(verdict(&folder), "wrong-answer");
}

#[test]
fn the_assignments_own_names_may_not_be_defined_twice() {
    let wrong = ADD.replace('+', "-");
    let files = [("run.c", &*format!("{ADD}{CALLS_ADD}")), ("w/add.c", &wrong)];
    assert_ne!(verdict(&course(IN_C, &files)), "passed");

    let tick = "#include \"add.h\"\nvoid tick(void) {}\n";
    let files = [
        ("add.h", "int add(int, int);\nvoid tick(void);\n"),
        ("run.c", &format!("{tick}{CALLS_ADD}")),
        ("w/add.c", &format!("{tick}{ADD}")),
    ];
    let settings = IN_C.replace("'run.c'", "'run.c', 'add.h'");
    grade(&course(&settings, &files)).exits(1).says("multiple definition");
}

#[test]
fn a_provided_object_that_cannot_be_linked_is_the_suites_fault() {
    let library = "int table[9];\nint *at(int n) { return table + n; }\nint add(int a, int b) { return a + b + *at(a); }";
    let folder = course("provide = ['add.o']", &[("add.c", library), ("w/main.c", CALLS_ADD)]);
    Said::by(&mut folder.shell("gcc -fno-pie -c add.c")).exits(0);
    grade(&folder).exits(0);
    folder.write("w/main.c", CALLS_ADD.replace("add", "invalid"));
    grade(&folder).exits(1).says("undefined reference");
    folder.write("w/main.c", CALLS_ADD);

    let whole = std::fs::read(folder.path("add.o")).unwrap();
    let mut foreign = whole.clone();
    foreign[18] = 21;
    for (name, bytes) in [
        ("add.o", &foreign[..]),
        ("add.o", &whole[..200]),
        ("add.o", b""),
        ("libadd.a", b"not an archive"),
        ("libadd.so", b"not a library"),
    ] {
        folder.write(name, bytes);
        folder.write("t.toml", sum_suite(&format!("provide = ['{name}']")));
        grade(&folder).says("The grader failed").says(name);
    }
}

#[test]
fn a_name_that_nothing_defines_is_the_students_only_if_they_were_asked_for_it() {
    let folder = tally(&[("w/tally.cpp", &format!("#include \"tally.h\"\n{PUT}"))]);
    grade(&folder).exits(1).says("Tally::sum");
    folder.write("w/tally.cpp", format!("#include \"tally.h\"\n{PUT}{SUM}"));
    folder.write("run.cpp", format!("int unseen();\n{}", DRIVER.replace("(2)", "(unseen())")));
    grade(&folder).says("The grader failed").never_says("unseen");

    let driver = format!("int unseen(void);\n{}", CALLS_ADD.replace("(2,", "(unseen(),"));
    let folder = course(IN_C, &[("run.c", &driver), ("w/add.c", ADD)]);
    assert_eq!(verdict(&folder), "needs-review");
    grade(&folder).never_says("unseen");
    folder.write("ref/add.c", format!("{ADD}int unseen(void) {{ return 2; }}"));
    folder.write("t.toml", sum_suite(&format!("reference = 'ref'\n{IN_C}")));
    grade(&folder).exits(1).says("unseen");
}

#[test]
fn a_header_that_nobody_supplied_goes_to_review() {
    let driver = format!("#include \"add.h\"\n{CALLS_ADD}");
    let folder = course("provide = ['run.c']", &[("run.c", &driver), ("w/add.c", ADD)]);
    assert_eq!(verdict(&folder), "needs-review");
    grade(&folder).says("includes add.h, which was not handed in");
}

#[test]
fn a_main_that_is_left_out_may_be_broken() {
    let rule = "rules.forbid = { penalty = 1, calls = ['abs'] }";
    let folder = course(&format!("{IN_C}\n{rule}"), &[("run.c", CALLS_ADD), ("w/add.c", ADD)]);
    for test in [
        "int main() { add(1, 1) }",
        "int main() { if (add(1, 1)) {",
        "#include \"gone.h\"\nint main() { add(1, 1); }",
    ] {
        folder.write("w/main.c", test);
        grade(&folder).exits(0);
    }
    folder.write("w/add.c", format!("int abs(int);\n{}", ADD.replace("a + b", "abs(a + b)")));
    grade(&folder).exits(1).says("abs");
}

#[test]
fn cpp_in_a_c_file_is_not_a_lack_of_the_machines() {
    let files = [("w/sum.c", "#include <iostream>\nint main() { std::cout << 5; }")];
    let said = grade(&course("languages = ['c']", &files));
    said.exits(1).says("This is C++").never_says("not on this machine");
    assert_eq!(verdict(&course("", &files)), "needs-review");
}
