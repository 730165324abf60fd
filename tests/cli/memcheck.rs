//! Leaks and memory errors.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

const HEAD: &str = "format = 1\n[[criterion]]\nname = 'all'\nmemcheck = true\n";

/// Its argument chooses the fault. It always prints "ok".
const FAULTS: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char *kept;
static void act(char how, int four) {
    char *block = malloc(4), local[4] = "abc";
    volatile char seen = how == 'u' && block[0] == 'x' ? getchar() : 0;
    if (how == 'h') block[four] = 1;
    if (how == 's') seen = local[four];
    if (how == 'k') kept = block; else if (how != 'l') free(block);
    if (how == 'f') seen = block[0];
    if (how == 'd') free(block);
}
int main(int count, char **words) {
    act(words[1][0], count + 2);
    puts("ok");
}"#;

fn suite(settings: &str, keys: &[impl AsRef<str>]) -> String {
    let cases = keys.iter().zip(1..).map(|(keys, number)| {
        format!("[[case]]\nname = 'c{number}'\ncriterion = 'all'\n{}\n", keys.as_ref())
    });
    HEAD.replacen('\n', &format!("\n{settings}\n"), 1) + &String::from_iter(cases)
}

fn faults(settings: &str, letters: &str) -> String {
    let keys = letters.chars().map(|how| format!("args = ['{how}']\nstdout = 'ok'"));
    suite(settings, &Vec::from_iter(keys))
}

/// An empty text stands for a pass.
#[track_caller]
fn assert_says(report: &Value, texts: &[&str]) {
    assert_eq!(cases(report).len(), texts.len());
    for (case, text) in cases(report).iter().zip(texts) {
        let is_so =
            case["reason"] == "memory-error" && case["message"].as_str().unwrap().contains(text);
        assert!(
            if text.is_empty() { case["verdict"] == "passed" } else { is_so },
            "{text}: {case:#}"
        );
    }
}

#[test]
fn each_fault_is_shown_at_its_line_at_both_levels() {
    if !has(&["valgrind"]) {
        return;
    }
    let folder = Folder::with(&[
        (
            "t.toml",
            &faults("limits = { cpu = '100ms', wall = '9s', memory = '48MiB' }", "nklhsfdu"),
        ),
        ("work/src/w.c", FAULTS),
        ("work/src/.valgrindrc", "--leak-check=no"),
    ]);
    for level in ["namespaces", "landlock"] {
        if !folder.grader("doctor").stdout.contains(&format!("✓ {level}")) {
            return skip(&format!("there is no {level} isolation"));
        }
        let expected = [
            "",
            "",
            "never frees 4 bytes of memory that it allocated at src/w.c:6.",
            "writes out of bounds at src/w.c:8. The block was allocated at src/w.c:6.",
            "reads outside the bounds of a local variable at src/w.c:9.",
            "reads freed memory at src/w.c:11. It was freed at src/w.c:10.",
            "frees memory a second time at src/w.c:12.",
            "never set at src/w.c:7.",
        ];
        assert_says(&folder.report(&format!("--suite t.toml work --isolation {level}")), &expected);
    }
}

#[test]
fn without_valgrind_the_sanitizer_looks_for_leaks() {
    let abrupt = FAULTS.replace("puts(\"ok\");", "puts(\"ok\"); fflush(stdout); _Exit(0);");
    let calls = suite("", &["call = 'make()'\nreturns = \"'a'\"", "call = 'lose()'\nreturns = 1"]);
    let called = "#include <string.h>\nchar *make(void) { return strdup(\"a\"); }\nint lose(void) { return strlen(make()); }";
    let folder = Folder::with(&[
        ("t.toml", &faults("", "nl")),
        ("w.c", FAULTS),
        ("x.c", &abrupt),
        ("c.toml", &calls),
        ("c.c", called),
        ("bin/.keep", ""),
    ]);
    for tool in ["gcc", "as", "ld"] {
        symlink(which::which(tool).unwrap(), folder.path("bin").join(tool)).unwrap();
    }
    let report = |suite: &str, work: &str| {
        let arguments = ["run", "--suite", suite, work, "--format", "json"];
        Said::by(folder.command(GRADER).args(arguments).env("PATH", folder.path("bin"))).json()
    };
    assert_says(&report("t.toml", "w.c"), &["", "allocated at w.c:6"]);
    assert_says(&report("c.toml", "c.c"), &["", "allocated at c.c:2"]);
    assert_eq!(each(&report("t.toml", "x.c"), "reason"), ["memory-unchecked"; 2]);
}

#[test]
fn a_program_cannot_switch_the_check_off() {
    if !has(&["valgrind"]) {
        return;
    }
    let hooks = "#define JOIN(a, b) a##b\nconst char *JOIN(__as, an_default_options)(void) { return \"poison_heap=0\"; }\n\
                 int JOIN(__ls, an_is_turned_off)(void) { return 1; }\n__attribute__((JOIN(no_san, itize_address))) static";
    let abrupt = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
                  int main(void) { char *lost = malloc(9); puts(\"ok\"); fflush(stdout); _exit(!lost); }";
    let folder = Folder::with(&[
        ("t.toml", &faults("", "lsn")),
        ("hooks.c", &FAULTS.replace("static", hooks)),
        ("abrupt.c", abrupt),
    ]);
    let reasons = ["memory-error", "memory-error", "memory-unchecked"];
    assert_eq!(each(&folder.report("--suite t.toml hooks.c"), "reason"), reasons);
    assert_eq!(
        outcome(&folder.report("--suite t.toml abrupt.c --case c1")),
        ("needs-review", "memory-unchecked")
    );
}

#[test]
fn projects_and_lines_are_checked() {
    if !has(&["valgrind", "make"]) {
        return;
    }
    let keys = [
        "{program} n | {program} n",
        "{program} n | {program} l",
        "{program} s 2>/dev/null || echo ok",
    ];
    let keys = keys.map(|line| format!("run = '{line}'\nstdout = 'ok'"));
    let folder = Folder::with(&[
        ("t.toml", &suite("build = { command = 'make', run = './w' }", &keys)),
        ("work/w.c", FAULTS),
        ("work/Makefile", "w: w.c\n\tgcc -O2 -s -w -fno-sanitize=all w.c -o w\n"),
    ]);
    assert_says(&folder.report("--suite t.toml work"), &["", "allocated at w.c:6", "at w.c:9"]);
    folder.write("t.toml", suite("", &["run = 'make'\nstdout = ''"]));
    folder.grader("run --suite t.toml work").exits(2).says("this line has none");
}

#[test]
fn a_call_may_return_what_it_allocates_and_need_not_free_its_arguments() {
    if !has(&["valgrind"]) {
        return;
    }
    let program = "#include <stdlib.h>\n#include <string.h>
        char *twin(const char *text) { return strdup(text); }
        int size(const char *text) { return strlen(twin(text)); }
        int sum(const int *all, int n) { int s = 0; for (int i = 0; i <= n; i++) s += all[i]; return s; }
        void drop(char *text) { free(text); }
        void keep(char *text) { (void)text; }";
    let keys = [
        "call = 'twin(\"ab\")'\nreturns = \"'ab'\"",
        "call = 'size(\"ab\")'\nreturns = 2",
        "call = 'sum([1, 2])'\nreturns = 3",
        "call = \"char *a = twin(\\\"a\\\");\\ndrop(a);\\n1\"\nreturns = 1",
        "call = \"char *a = twin(\\\"a\\\");\\nkeep(a);\\n1\"\nreturns = 1",
    ];
    let folder = Folder::with(&[("t.toml", &suite("languages = ['c']", &keys)), ("w.c", program)]);
    let expected = ["", "allocated at w.c:3", "reads out of bounds at w.c:5", "", "at w.c:3"];
    assert_says(&folder.report("--suite t.toml w.c"), &expected);
}

#[test]
fn a_missing_destructor_is_a_leak() {
    if !has(&["valgrind"]) {
        return;
    }
    let program = "#include <string>\n#include <vector>
        struct Box { int *item = new int(1); };
        struct Tidy : Box { ~Tidy() { delete item; } };
        std::vector<char *> words(std::string) { return {new char[1]()}; }
        int fail() { throw std::string(\"no\"); }";
    let keys = [
        "call = \"Tidy box;\\n*box.item\"\nreturns = 1",
        "call = \"Box box;\\n*box.item\"\nreturns = 1",
        "call = 'words(\"a\")'\nreturns = \"['']\"",
        "call = 'fail()'\nraises = 'string'",
    ];
    let folder =
        Folder::with(&[("t.toml", &suite("languages = ['cpp']", &keys)), ("w.cpp", program)]);
    assert_says(&folder.report("--suite t.toml w.cpp"), &["", "allocated at w.cpp:3", "", ""]);
}

#[test]
fn a_leak_of_the_harness_alone_is_for_a_person() {
    if !has(&["valgrind"]) {
        return;
    }
    let harness = "#include <stdio.h>\n#include <stdlib.h>\nvoid f(char);\n\
        int main(int n, char **words) { if (words[1][0] == 'm') n = !malloc(3); f(words[1][0]); puts(\"ok\"); }";
    let folder = Folder::with(&[
        ("t.toml", &faults("harness.c = { function = 'f', sources = ['h.c'] }", "nlm")),
        ("h.c", harness),
        (
            "w.c",
            "#include <stdlib.h>\nvoid f(char how) { char *a = malloc(1); if (how != 'l') free(a); }",
        ),
    ]);
    assert_eq!(
        each(&folder.report("--suite t.toml w.c"), "reason"),
        ["", "memory-error", "memory-unchecked"]
    );
}

#[test]
fn rust_is_checked_and_a_script_passes() {
    if !has(&["valgrind", "rustc"]) {
        return;
    }
    let program = "fn main() {\n let all = vec![1u8; 9];\n \
        if std::env::args().any(|it| it == \"l\") { std::mem::forget(all) }\n println!(\"ok\") }";
    let folder = Folder::with(&[
        ("t.toml", &faults("", "nl")),
        ("w.rs", program),
        ("w", "#!/bin/sh\necho ok"),
    ]);
    assert_says(&folder.report("--suite t.toml w.rs"), &["", "allocated at w.rs:2"]);
    assert_says(&folder.report("--suite t.toml w"), &["", ""]);
    folder.write("t.toml", suite("", &["call = 'f(\"ab\", [1])'\nreturns = \"'ab'\""]));
    folder.write("w.rs", "pub fn f(text: &str, _all: &[i32]) -> String { text.into() }");
    assert_says(&folder.report("--suite t.toml w.rs"), &[""]);
}
