//! C and C++ as courses and students write them.

use serde_json::Value;

use crate::support::*;

/// A suite that wants `5`, and its files. The student's are in `w`.
pub fn course(settings: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(settings));
    folder
}

pub fn grade(folder: &Folder) -> Said {
    folder.grader("run --suite t.toml w")
}

fn build(folder: &Folder) -> Value {
    folder.report("--suite t.toml w")["assignments"][0]["build"].clone()
}

fn shell(folder: &Folder, script: &str) {
    Said::by(&mut folder.shell(script)).exits(0);
}

const ADD: &str = "int add(int a, int b) { return a + b; }\n";
const CALLS_ADD: &str = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { printf(\"%d\\n\", add(2, 3)); return 0; }\n";
const ADD_H: &str = "int add(int a, int b);\n";
const MAKE: &str = "build = { command = 'make', run = './sum', tools = ['gcc'] }";
const NO_GLOBALS: &str = "rules.no-globals = { penalty = 1 }";

#[test]
fn provided_c_is_linked_as_c_and_found_from_any_folder() {
    let library = "#include <stdlib.h>\nint calls;\nint add(int a, int b) { int *new = malloc(4); *new = a + b; return *new; }";
    let settings = format!("provide = ['add.h', 'add.c']\n{NO_GLOBALS}");
    let given = [("add.h", ADD_H), ("add.c", library)];
    for name in ["w/main.c", "w/main.cpp"] {
        let folder = course(&settings, &given);
        folder.write(name, CALLS_ADD);
        grade(&folder).exits(0);
    }
    let folder = course(&settings, &given);
    folder.write(
        "w/main.c",
        "#include <stdio.h>\nint five(void);\nint main() { printf(\"%d\", five()); }",
    );
    folder.write(
        "w/lib/five.c",
        "#include <add.h>\n#include \"add.h\"\nint five(void) { return add(2, 3); }",
    );
    folder.write("w/lib/add.h", "#error an old copy\n");
    grade(&folder).exits(0);
}

#[test]
fn provided_objects_and_libraries_are_linked() {
    let folder = course("", &[("add.h", ADD_H), ("add.c", ADD), ("w/main.cpp", CALLS_ADD)]);
    shell(&folder, "gcc -fPIC -c add.c; ar rc libadd.a add.o; gcc -shared add.o -o libadd.so");
    for name in ["add.o", "libadd.a", "libadd.so"] {
        folder.write("t.toml", sum_suite(&format!("provide = ['add.h', '{name}']")));
        grade(&folder).exits(0);
    }
}

#[test]
fn a_provided_main_runs_the_students_functions() {
    let own_test = format!("{ADD}int main(void) {{ return 1; }}");
    for work in [ADD, &own_test] {
        let files = [("run.c", CALLS_ADD), ("w/add.c", work), ("w/add.h", ADD_H)];
        let folder = course("provide = ['run.c']", &files);
        grade(&folder).exits(0);
        shell(&folder, "gcc -Iw -c run.c");
        folder.write("t.toml", sum_suite("provide = ['run.o']"));
        grade(&folder).exits(0);
    }
    let files = [("run.c", CALLS_ADD), ("w/add.h", ADD)];
    grade(&course("provide = ['run.c']", &files)).exits(0);
}

#[test]
fn work_that_needs_its_own_copy_of_a_provided_header_is_told_so() {
    let folder = course(
        "provide = ['add.h']",
        &[
            ("add.h", ADD_H),
            ("w/add.h", "#define FIVE 5\nint add(int a, int b);\n"),
            (
                "w/main.c",
                "#include <stdio.h>\n#include \"add.h\"\nint main() { printf(\"%d\", FIVE); }",
            ),
        ],
    );
    grade(&folder).exits(1).says("builds with your own add.h");
}

#[test]
fn a_build_that_our_flags_break_is_tried_without_them() {
    let source = "#include <stdio.h>\n#ifdef __OPTIMIZE__\n#warning optimised\n#endif\nint main(void) { puts(\"5\"); return 0; }";
    let folder = course("language.c.flags = ['-Werror']", &[("w/a.c", source)]);
    grade(&folder).exits(0).says("without the grader's own -O2");
    folder.write("t.toml", sum_suite("language.c.flags = ['-Werror', '-O1']"));
    grade(&folder).exits(1).says("does not build");
}

#[test]
fn a_missing_return_does_no_harm_and_slows_no_other_function() {
    let source = r#"#include <cstdio>
struct Printer {
public:
    template <class T> int show(T n) {
        std::printf("%d", n);
    }
};
int last(int n) { if (n > 0) return last(n - 1); std::puts(""); }
int main(int count, char**) {
#ifdef __OPTIMIZE__
    Printer().show(5);
#endif
    last(count);
}"#;
    grade(&course("", &[("w/a.cpp", source)])).exits(0).says("was not optimised");
    let lambda =
        "#include <cstdio>\nint main() { auto show = []() -> int { std::puts(\"5\"); }; show(); }";
    grade(&course("", &[("w/a.cpp", lambda)])).exits(0);
}

#[test]
fn a_wrapped_main_need_not_return() {
    let harness = "int wrapped_main();\nint main() { return wrapped_main(); }";
    for (language, start) in
        [("cpp", "int main()"), ("cpp", "void main(int, const char* v[])"), ("c", "int main(void)")]
    {
        let settings = format!(
            "harness.{language} = {{ function = 'main', wrap = true, sources = ['h.{language}'] }}"
        );
        let folder = course(&settings, &[(&format!("h.{language}"), harness)]);
        folder.write(
            &format!("w/a.{language}"),
            format!("#include <stdio.h>\n{start} {{ puts(\"5\"); }}"),
        );
        grade(&folder).exits(0);
    }
}

/// The compiler is GCC made as strict as version 14, which `-fpermissive` undoes.
#[test]
fn old_c_builds_under_a_strict_compiler() {
    let strict = r#"#!/bin/sh
case " $* " in *" -dumpversion "*) exec echo 14 ;; *" -fpermissive "*) exec /usr/bin/gcc "$@" ;; esac
echo "a.c:1:1: error: return type defaults to 'int' [-Wimplicit-int]" >&2; exit 1"#;
    let files = [("new/bin/gcc", strict), ("new/lib/x", ""), ("w/a.c", "main() { puts(\"5\"); }")];
    let folder = course("", &files);
    folder.write("w/Makefile", "sum: a.c\n\tgcc a.c -o sum");
    let run = |settings: &str| {
        folder.write("t.toml", sum_suite(settings));
        let script = "chmod -R a+rx . ; PATH=$PWD/new/bin:$PATH grader run --suite t.toml w";
        Said::by(&mut folder.shell(script))
    };
    run("").exits(0).says("older compilers");
    run("language.c.flags = ['-pedantic-errors']").exits(1);
    if has(&["make"]) {
        run(MAKE).exits(0).says("older compilers");
    }
}

const BOX_H: &str = "#pragma once\nclass Box {\npublic:\n    Box();\n    void put(int n);\n    int sum() const;\nprivate:\n    int total;\n};\nint ready();\n";
const BOX_DRIVER: &str = "#include <cstdio>\n#include \"box.h\"\nint main() { Box box; box.put(2); box.put(3); /* unseen */ std::printf(\"%d\\n\", box.sum()); }";
const BOX_HARNESS: &str = "harness.cpp = { function = 'put', sources = ['driver.cpp', 'box.h'] }";
const BOX_CPP: &str = "#include \"box.h\"\nBox::Box() : total(0) {}\nvoid Box::put(int n) { total += n; }\nint Box::sum() const { return total; }\n";

#[test]
fn a_driver_is_compiled_against_the_students_header() {
    let folder = course(BOX_HARNESS, &[("box.h", BOX_H), ("driver.cpp", BOX_DRIVER)]);
    folder.write("w/box.h", BOX_H.replace("int total;", "int room[9000] = {}; int total;"));
    folder.write("w/box.cpp", BOX_CPP);
    grade(&folder).exits(0);
    folder.write("w/driver.cpp", BOX_DRIVER.replace("put(3)", "put(30)"));
    grade(&folder).exits(0);
    folder.write("w/box.h", BOX_H.replace("sum()", "all()"));
    folder.write("w/box.cpp", BOX_CPP.replace("sum()", "all()"));
    grade(&folder).exits(1).says("no member named").never_says("unseen");
}

#[test]
fn a_copy_of_the_prelude_may_be_reformatted_older_or_edited() {
    let prelude = "#ifndef PAIR_H\n#define PAIR_H\nstruct Pair { int a, b; };\ninline int zero() { return 0; }\n#endif\n";
    let driver = "#include <cstdio>\n#include \"pair.h\"\nint add(Pair);\nint main() { std::printf(\"%d\", add({2, 3}) + zero()); }";
    let folder = course(
        "harness.cpp = { function = 'add', sources = ['h.cpp'], prelude = 'pair.h', supplies = ['Pair'] }",
        &[("pair.h", prelude), ("h.cpp", driver)],
    );
    let work = "#include \"pair.h\"\nint add(Pair p) { return p.a + p.b; }";
    for (copy, work) in [
        (format!("// mine\n\n{}", prelude.replace('\n', "\r\n").replace("{ ", "{\n")), work.into()),
        (prelude.replace("inline int zero() { return 0; }", ""), work.into()),
        (
            prelude.replace("b; }", "b; int both() { return a + b; } }"),
            work.replace("p.a + p.b", "p.both()"),
        ),
    ] {
        folder.write("w/pair.h", copy);
        folder.write("w/add.cpp", work);
        grade(&folder).exits(0);
    }
}

#[test]
fn an_old_copy_of_the_driver_is_not_taken_for_the_work() {
    let driver = "#include <stdio.h>\nint run(void);\nint main(void) { printf(\"%d\", run()); }";
    let harness = "harness.c = { function = 'add', optional = true, sources = ['main.c'], epilogue = 'end.h' }";
    let old = format!("int old_count;\n{driver}");
    let end = "int run(void) { return add(2, 3); }";
    let files = [("main.c", driver), ("end.h", end), ("w/main.c", &old), ("w/mine.c", ADD)];
    grade(&course(&format!("{harness}\n{NO_GLOBALS}"), &files)).exits(0);
}

#[test]
fn an_answer_may_be_all_in_a_header() {
    let declares =
        "#include <cstdio>\nint add(int, int);\nint main() { std::printf(\"%d\", add(2, 3)); }";
    let template = "#pragma once\ntemplate <class T> T add(T a, T b) { return a + b; }";
    let inline = format!("#pragma once\ninline {ADD}");
    for (driver, header) in
        [(declares, ADD), (declares, &inline), (CALLS_ADD, ADD), (CALLS_ADD, template)]
    {
        let settings = "language.cpp.flags = ['-Werror']\nharness.cpp = { function = 'add', sources = ['h.cpp'] }";
        let folder = course(settings, &[("h.cpp", driver), ("w/add.h", header)]);
        grade(&folder).exits(0);
        folder.write("w/try.cpp", "#include \"add.h\"\nint main() { return add(1, 1); }");
        grade(&folder).exits(0);
    }
    let whole =
        "struct Box { int all = 0; void put(int n) { all += n; } int sum() { return all; } };";
    grade(&course(
        BOX_HARNESS,
        &[("box.h", BOX_H), ("driver.cpp", BOX_DRIVER), ("w/box.h", whole)],
    ))
    .exits(0);
}

#[test]
fn an_error_in_the_instructors_files_is_the_suites() {
    let is_suites = |folder: &Folder| {
        assert_eq!(build(folder)["status"], "grader-error");
        grade(folder).says("the suite's").never_says("unseen");
    };
    let broken = CALLS_ADD.replace("return 0;", "return unseen;");
    let work = [("w/add.c", ADD), ("w/add.h", ADD_H), ("h.c", &broken), ("add.h", ADD_H)];
    is_suites(&course("harness.c = { function = 'add', sources = ['h.c', 'add.h'] }", &work));
    is_suites(&course("harness.c = { function = 'add', sources = ['h.c'] }", &work));
    is_suites(&course("provide = ['h.c']", &work));
    let folder = course(
        "harness.c = { function = 'add', sources = ['h.c', 'add.h'], epilogue = 'end.h' }",
        &work,
    );
    folder.write("h.c", CALLS_ADD);
    folder.write("end.h", "int unseen(void) { return 1 + ; }");
    is_suites(&folder);

    // The reference shows that the header is the student's to write.
    let files = [("h.c", CALLS_ADD), ("w/add.c", ADD), ("ref/add.c", ADD), ("ref/add.h", ADD_H)];
    let folder =
        course("reference = 'ref'\nharness.c = { function = 'add', sources = ['h.c'] }", &files);
    assert_eq!(build(&folder)["status"], "failed");
}

#[test]
fn rules_judge_what_was_compiled() {
    let main = "#include <stdio.h>\n#include \"more.txt\"\nint main() {\n#include \"body.txt\"\nprintf(\"%d\", five); }";
    let files = [
        ("w/main.c", main),
        ("w/more.txt", "\n"),
        ("w/body.txt", "int five = 5;"),
        ("w/main_old.c", "int old;"),
    ];
    let folder = course(NO_GLOBALS, &files);
    grade(&folder).exits(0);
    folder.write("w/more.txt", "int count;\nvoid bump(void) { count++; }");
    grade(&folder).exits(1).says("more.txt");
}

#[test]
fn rules_judge_what_a_makefile_compiled() {
    if !has(&["make"]) {
        return;
    }
    for flags in ["", "-MMD", "-s", "-s -MMD"] {
        let makefile =
            format!("all: sum\nsum:\n\t@cd src && gcc {flags} main.c add.c extra.c -o ../sum");
        let folder = course(
            &format!("{MAKE}\n{NO_GLOBALS}"),
            &[
                ("w/Makefile", &makefile),
                ("w/src/main.c", CALLS_ADD),
                ("w/src/add.h", ADD_H),
                ("w/src/add.c", ADD),
                ("w/src/extra.c", "int unused(void) { return 0; }"),
                ("w/src/a.c", "int count;\nint add(int a, int b) { return count++; }"),
            ],
        );
        grade(&folder).exits(0);
        folder.write("w/src/extra.c", "int count;\nvoid bump(void) { count++; }");
        grade(&folder).exits(1).says("extra.c");
    }
}

#[test]
fn a_provided_makefile_takes_the_place_of_the_students() {
    if !has(&["make"]) {
        return;
    }
    let settings = format!("provide = ['Makefile']\n{MAKE}");
    let five = "#include <stdio.h>\nint main() { printf(\"%d\", FIVE); }";
    for (source, other) in [
        ("main.c", "w/hw/makefile"),
        ("main.c", "w/notes.md"),
        ("src/main.c", "w/hw/src/GNUmakefile"),
    ] {
        let makefile = format!("sum:\n\tgcc -DFIVE=5 {source} -o sum");
        let files =
            [("Makefile", &*makefile), (other, "sum:\n\tfalse"), (&format!("w/hw/{source}"), five)];
        grade(&course(&settings, &files)).exits(0);
    }
}

#[test]
fn a_project_uses_an_object_only_if_it_has_no_source() {
    if !has(&["make"]) {
        return;
    }
    let files = [
        ("w/Makefile", "sum: main.o add.o\n\tgcc $^ -o sum"),
        ("w/main.c", CALLS_ADD),
        ("w/add.h", ADD_H),
        ("add.c", ADD),
    ];
    let folder = course(MAKE, &files);
    shell(&folder, "gcc -c add.c -o w/add.o");
    grade(&folder).exits(0);
    folder.write("t.toml", sum_suite(&format!("{MAKE}\n{NO_GLOBALS}")));
    grade(&folder).says("add.o, which has no source");
    folder.write("w/add.c", ADD.replace('+', "-"));
    grade(&folder).exits(1).says("-1");
}

#[test]
fn a_project_keeps_what_it_needs_to_run() {
    if has(&["make"]) {
        let makefile = "sum:\n\tmkdir deps && echo 5 >deps/.five && cp run.sh sum && chmod +x sum";
        let script = "#!/bin/sh\ncat \"$(dirname \"$0\")/deps/.five\"";
        grade(&course(
            MAKE,
            &[("w/Makefile", makefile), ("w/run.sh", script), ("w/a.c", "int main() {}")],
        ))
        .exits(0);
    }
}

#[test]
fn a_project_keeps_a_jar_that_has_no_source() {
    if has(&["make", "javac", "jar"]) {
        let folder = course(
            "build = { command = 'make', run = 'java -cp out:five.jar Main', tools = ['javac'] }",
            &[
                ("Five.java", "class Five { static int get() { return 5; } }"),
                (
                    "w/Main.java",
                    "class Main { public static void main(String[] a) { System.out.println(Five.get()); } }",
                ),
                ("w/Makefile", "all:\n\tjavac -cp five.jar -d out Main.java"),
            ],
        );
        shell(&folder, "javac Five.java; jar cf w/five.jar Five.class");
        grade(&folder).exits(0);
    }
}

#[test]
fn a_projects_log_has_warnings_and_causes_but_no_commands() {
    if !has(&["make"]) {
        return;
    }
    let makefile = "sum:\n\techo '[ 50%] Building'\n\tgcc -Wall a.c -o sum";
    let folder = course(MAKE, &[("w/Makefile", makefile), ("w/a.c", "int main() {}")]);
    assert_eq!(build(&folder)["log"], "");
    folder.write("w/a.c", "int main() { int idle; }");
    grade(&folder).says("unused variable").says("int idle;").never_says("gcc -Wall");
    folder.write("w/a.c", "int main() { return absent; }");
    grade(&folder).exits(1).says("undeclared");
}
