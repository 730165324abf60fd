//! Work that is built by its own build system, and the files and folders that a program finds.

use crate::support::{Folder, GRADER, Said, has, outcome, sum_suite};

const MAKE: &str = "build = { command = 'make', run = './sum' }";
const FIVE: &str = "#include <stdio.h>\nint main(void) { puts(\"5\"); return 0; }\n";
const PLAIN: (&str, &str) = ("work/Makefile", "sum:\n\tgcc sum.c -o sum\n");

/// The verdict and the reason that the folder `work` gets.
fn grade(settings: &str, files: &[(&str, &str)]) -> String {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(settings));
    let report = folder.report("--suite t.toml work");
    let (verdict, reason) = outcome(&report);
    format!("{verdict} {reason}").trim().into()
}

fn make(recipe: &str, files: &[(&str, &str)], settings: &str) -> String {
    let makefile = format!("sum:\n\t{recipe}\n");
    grade(&format!("{settings}\n{MAKE}"), &[files, &[("work/Makefile", &makefile)]].concat())
}

#[test]
fn a_missing_header_stops_the_build_even_with_warnings_off() {
    if has(&["make"]) {
        let source = format!("#include <absent_here.h>\n{FIVE}");
        let result = make("gcc -w sum.c -o sum", &[("work/sum.c", &source)], "");
        assert_eq!(result, "needs-review missing-dependency");
    }
}

#[test]
fn a_namesake_that_was_not_compiled_is_not_judged() {
    if has(&["make"]) {
        let folder = Folder::with(&[PLAIN, ("work/sum.c", FIVE), ("work/old/sum.c", "int old;")]);
        folder.write("t.toml", sum_suite(MAKE));
        let report = folder.report("--suite t.toml work");
        assert_eq!(report["assignments"][0]["build"]["files"], serde_json::json!(["sum.c"]));
    }
}

#[test]
fn a_program_finds_what_its_build_made() {
    if !has(&["make"]) {
        return;
    }
    let only_if = |test: &str| {
        format!("#include <stdio.h>\nint main(void) {{ if ({test}) puts(\"5\"); return 0; }}\n")
    };
    let starts =
        "#include <unistd.h>\nint main(void) { return execl(\"./five\", \"five\", NULL); }";
    let (calls, library) =
        ("void five(void);\nint main(void) { five(); }", FIVE.replace("int main", "int five"));
    for (recipe, source, other) in [
        ("gcc sum.c -o sum; gcc -Dfive=main five.c -o five", starts, &*library),
        ("gcc sum.c -o sum; echo 1 >made.txt", &only_if("fopen(\"made.txt\", \"r\")"), ""),
        ("gcc sum.c -o sum; mkdir logs", &only_if("fopen(\"logs/a\", \"w\")"), ""),
        ("mkdir bin; gcc sum.c -o bin/real; ln -s $$PWD/bin/real sum", FIVE, ""),
        (
            "gcc -shared -fPIC five.c -o five.1; ln -s five.1 libfive.so; \
             gcc sum.c -L. -lfive -Wl,-rpath,. -o sum",
            calls,
            &library,
        ),
    ] {
        let files = [("work/sum.c", source), ("work/five.c", other)];
        assert_eq!(make(recipe, &files, ""), "passed", "{recipe}");
    }
    let nowhere = make("ln -s absent sum", &[("work/sum.c", FIVE)], "");
    assert_eq!(nowhere, "not-run build-failed");
}

#[test]
fn a_program_may_read_its_own_source() {
    for name in ["\"sum.c\"", "__FILE__"] {
        let source = FIVE.replace("puts", &format!("if (fopen({name}, \"r\")) puts"));
        assert_eq!(grade("", &[("work/sum.c", &source)]), "passed", "{name}");
    }
}

#[test]
fn an_empty_folder_is_there_for_a_program_that_needs_it() {
    let writes = FIVE.replace("puts", "if (fopen(\"logs/a\", \"w\")) puts");
    let makes = FIVE.replace("puts", "if (mkdir(\"logs\", 0777) == 0) puts");
    for source in [writes.clone(), format!("#include <sys/stat.h>\n{makes}")] {
        assert_eq!(grade("", &[("work/sum.c", &source), ("work/logs/.keep", "")]), "passed");
    }
    assert_eq!(grade("", &[("work/src/sum.c", &writes), ("work/logs/.gitkeep", "")]), "passed");
    assert!(grade("", &[("work/sum.c", &writes)]).starts_with("wrong-answer"));
}

#[test]
fn an_error_in_a_provided_file_is_the_suites_unless_the_student_caused_it() {
    if !has(&["make"]) {
        return;
    }
    let result = |main: &str, header: &str| {
        let main = format!("#include \"five.h\"\n{main}");
        let own = "int five(void) { return 5; }";
        let files = [("main.c", &*main), ("work/five.h", header), ("work/five.c", own)];
        make("gcc main.c five.c -o sum", &files, "provide = ['main.c']")
    };
    let broken = "int main(void) { int a, bputs(\"5\", &a); }";
    assert!(result(broken, "int five(void);").starts_with("grader-error"));
    assert_eq!(result("int main(void) { five(); }", "int five(void)"), "not-run build-failed");
}

#[test]
fn a_build_file_cannot_bring_in_another_language() {
    if !has(&["make", "python3"]) {
        return;
    }
    let (stub, script) =
        (("work/sum.c", "int main(void) {}"), ("work/five.py", "#!/usr/bin/env python3\nprint(5)"));
    let cpp = "#include <iostream>\nint main() { std::cout << \"5\\n\"; }";
    let starts = "#include <stdlib.h>\nint main(void) { return system(\"python3 five.py\"); }";
    let calls = ("work/sum.c", "void five(void);\nint main(void) { five(); }");
    let helper = cpp.replace("int main", "extern \"C\" void five");
    let (right, failed, unsure) =
        (("work/sum.c", FIVE), "not-run build-failed", "needs-review unclear-language");
    for (recipe, files, expected) in [
        ("cp five.py sum; chmod +x sum", &[stub, script][..], failed),
        ("g++ sum.c -o sum", &[("work/sum.c", cpp)], failed),
        ("gcc sum.c five.cpp -lstdc++ -o sum", &[calls, ("work/five.cpp", &helper)], failed),
        ("gcc sum.c -o sum", &[("work/sum.c", starts), script], unsure),
        ("printf '#!/bin/sh\\necho 5' >sum; chmod +x sum", &[stub], unsure),
        ("g++ sum.c -o sum", &[right], "passed"),
        (
            "gcc -s sum.c -o sum; python3 five.py; g++ -c test.cpp",
            &[right, script, ("work/test.cpp", cpp)],
            "passed",
        ),
        ("gcc sum.c -o real; printf '#!/bin/sh\\n./real' >sum; chmod +x sum", &[right], "passed"),
    ] {
        assert_eq!(make(recipe, files, "languages = ['c']"), expected, "{recipe}");
    }
}

#[cfg(unix)]
#[test]
fn make_uses_the_compiler_that_is_first_on_the_path() {
    use std::os::unix::fs::PermissionsExt;
    if !has(&["make"]) {
        return;
    }
    let folder = Folder::with(&[PLAIN, ("work/sum.c", &FIVE.replace("\"5\"", "FIVE"))]);
    let real = which::which("gcc").unwrap();
    folder.write(
        "new/bin/gcc",
        format!("#!/bin/sh\nexec {} '-DFIVE=\"5\"' \"$@\"\n", real.display()),
    );
    for path in ["", "new/bin/gcc"] {
        std::fs::set_permissions(folder.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    folder.write("t.toml", sum_suite(MAKE));
    let path = format!("{}:{}", folder.path("new/bin").display(), std::env::var("PATH").unwrap());
    Said::by(folder.command(GRADER).env("PATH", path).args(["run", "--suite", "t.toml", "work"]))
        .exits(0);
}
