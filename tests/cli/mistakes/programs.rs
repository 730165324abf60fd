//! Whole programs.

use super::*;

/// A comment such as `// 3 wording The smallest is 3` says that on the input 3, where that text is
/// expected, a mistake of that kind is named at its line.
fn names_every_marked_mistake(file: &str) {
    let source =
        std::fs::read_to_string(project(&format!("tests/programs/mistakes/{file}"))).unwrap();
    let mark = regex::Regex::new(r"(?://|#) (\d+) ([a-z-]+) ?(.*)").unwrap();
    let marks = source
        .lines()
        .zip(1..)
        .filter_map(|(text, line)| Some((mark.captures(text)?.extract().1, line)));
    let marks: Vec<([&str; 3], u64)> = marks.collect();
    let inputs = Vec::from_iter(marks.iter().map(|([input, ..], _)| format!("{input}\nx\n")));
    let inputs = inputs.iter().map(|input| if input == "16\nx\n" { "16\n" } else { input });
    let cases = Vec::from_iter(inputs.zip(marks.iter().map(|([.., expected], _)| *expected)));
    let report =
        grade(&suite("limits = { cpu = '1500ms', memory = '128MiB' }", &cases), file, &source);
    let wanted = Vec::from_iter(marks.iter().map(|([_, kind, _], line)| (*kind, *line)));
    assert!(wanted.len() > 12);
    assert_eq!(mistakes(&report), wanted, "{report:#}");
}

#[test]
fn in_c() {
    if has(&["valgrind"]) {
        names_every_marked_mistake("main.c");
    }
}

#[test]
fn in_cpp() {
    names_every_marked_mistake("main.cpp");
}

#[test]
fn in_python() {
    if has(&["python3"]) {
        names_every_marked_mistake("main.py");
    }
}

#[test]
fn in_java() {
    if has(&["javac"]) {
        names_every_marked_mistake("Main.java");
    }
}

#[test]
fn in_javascript() {
    if has(&["node"]) {
        names_every_marked_mistake("main.js");
    }
}

#[test]
fn in_rust() {
    if has(&["valgrind"]) {
        names_every_marked_mistake("main.rs");
    }
}

#[test]
fn a_failed_build_is_named_at_its_first_error() {
    let programs = [
        ("gcc", "a.c", "int main(void) {\n  return x;\n  return y;\n}\n"),
        ("gcc", "b.c", "int main(void) {\n  return lost();\n}\n"),
        ("g++", "a.cpp", "int main() {\n  return x;\n}\n"),
        ("python3", "a.py", "x = 1\nif x print(x)\n"),
        ("javac", "A.java", "class A { public static void main(String[] a) {\n  int x = y;\n} }\n"),
        ("node", "a.js", "let x = 1;\nlet 2y = x;\n"),
        ("rustc", "a.rs", "fn main() {\n  let x: i32 = y;\n}\n"),
    ];
    for (_, file, source) in programs.into_iter().filter(|(tool, ..)| has(&[tool])) {
        assert_eq!(mistakes(&grade(&sum_suite(""), file, source)), [("build-error", 2)], "{file}");
    }
}

#[test]
fn a_fault_that_does_not_cause_the_failure_is_not_named() {
    let source = "#include <stdio.h>\nint main(void) {\n  int a, b, c;\n  while (c != 7) c = 7;\n  \
        scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", a * b);\n}\n";
    assert_eq!(mistakes(&grade(&sum_suite(""), "a.c", source)), [("wrong-value", 6)]);
    let overflows = "#include <stdio.h>\nint main(void) {\n  volatile int a = 2147483647;\n  a += 1;\n  puts(\"sum 5\");\n}\n";
    assert_eq!(
        mistakes(&grade(&suite("", &[("", "Sum 5")]), "a.c", overflows)),
        [("letter-case", 5)]
    );
}

#[test]
fn of_two_unset_variables_the_one_that_decides_is_named() {
    let source = "#include <stdio.h>\nint main(void) {\n  int c, sum;\n  while (c != EOF) {\n    c = getchar();\n    \
        sum += 1;\n  }\n  printf(\"%d\\n\", sum);\n}\n";
    let report = grade(&suite("", &[("ab", "77")]), "a.c", source);
    let mistake = &cases(&report)[0]["mistake"];
    assert_eq!(mistake["message"], "`sum` is read before it has a value.");
    assert_eq!(mistake["source"], "5 | c = getchar();\n6 | sum += 1;\n  | ^^^");
}

#[test]
fn a_program_that_reads_one_word_of_a_line_is_told_so() {
    let source = "#include <stdio.h>\n#include <string.h>\nint main(void) {\n  char line[99];\n  \
        scanf(\"%s\", line);\n  printf(\"%zu\\n\", strlen(line));\n}\n";
    let report = grade(&suite("", &[("ab cd", "5"), ("ab", "3")]), "a.c", source);
    assert_eq!(mistakes(&report), [("wrong-value", 5), ("wrong-value", 6)]);
}

#[test]
fn a_slow_program_is_not_said_to_be_endless() {
    let programs = [
        "n = int(input())\nt = 0\nfor i in range(n):\n    for j in range(n):\n        t += j\n",
        "n = int(input())\ni = 0\nwhile i < n ** 3:\n    i += 1\n",
        "n = int(input())\nfor i in range(n):\n    j = i\n    while j % 5000:\n        j -= 1\n",
        "def f(n):\n    return 1 if n < 2 else f(n - 1) + f(n - 2)\ni = 0\nwhile i != 9000:\n    i += 1\nf(99)\n",
    ];
    for source in programs.into_iter().filter(|_| has(&["python3"])) {
        let report = grade(&suite("limits.cpu = '300ms'", &[("100000", "1")]), "a.py", source);
        assert_eq!(
            (outcome(&report).0, mistakes(&report)),
            ("time-limit", vec![("", 0)]),
            "{source}"
        );
    }
}

#[test]
fn a_program_that_asks_for_ever_is_named_at_its_prompt() {
    let source = "#include <stdio.h>\nint main(void) {\n  for (char line[9];; clearerr(stdin)) {\n    \
        printf(\"More? \");\n    fgets(line, 9, stdin);\n  }\n}\n";
    let suite =
        "format = 1\n[[case]]\nname = 'a'\nstdin = 'no'\nstdout = 'More? no'\ndialogue = true";
    assert_eq!(mistakes(&grade(suite, "a.c", source)), [("waits-for-input", 4)]);
}

#[test]
fn a_memory_check_names_its_fault() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n  char *volatile kept = malloc(9);\n  kept = 0;\n  puts(\"5\");\n}\n";
    let report = grade(&(sum_suite("") + "memcheck = true"), "a.c", source);
    assert_eq!(mistakes(&report), [("memory-leak", 4)]);
}

#[test]
fn a_compiler_with_no_sanitizers_costs_only_the_diagnosis() {
    let settings = "[language.c]\nbuild = ['sh', '-c', 'case \"$*\" in *sanitize*) exit 1;; esac; exec gcc \"$@\"', 'sh', '{sources}', '-o', '{output}']\ntools = ['gcc']";
    let report =
        grade(&sum_suite(settings), "a.c", "int main(void) { return *(volatile int *)0; }");
    assert_eq!((outcome(&report), mistakes(&report)), (("crashed", "signal"), vec![("", 0)]));
}

#[test]
fn a_harmless_read_or_warning_does_not_take_the_blame() {
    let source = "#include <stdio.h>\nint main(void) {\n  int a[2], n = 2;\n  scanf(\"%d %d\", a, a + 1);\n  \
        int last = a[n];\n  if (n < 0);\n  printf(\"%d\\n\", a[0] * a[1]);\n}\n";
    assert_eq!(mistakes(&grade(&sum_suite(""), "a.c", source)), [("wrong-value", 7)]);
    let used = source.replace("a[0] * a[1]", "last");
    assert_eq!(mistakes(&grade(&sum_suite(""), "a.c", &used)), [("out-of-bounds", 5)]);
}

#[test]
fn a_well_known_slip_is_named_at_its_line() {
    let source = "#include <stdio.h>\nint main(void) {\n  int a, b;\n  printf(\"A: \");\n  scanf(\"%d\\n\", &a);\n  \
        printf(\"B: \");\n  scanf(\"%d\", &b);\n  printf(\"%d\\n\", a + b);\n}\n";
    let talk = "format = 1\n[[case]]\nname = 'a'\nstdin = \"1\\n2\\n\"\nstdout = \"A: 1\\nB: 2\\n3\"\ndialogue = true";
    assert_eq!(mistakes(&grade(talk, "a.c", source)), [("waits-for-input", 5)]);
    if has(&["python3"]) {
        let report =
            grade(&suite("", &[("", "Mean: 1.50")]), "a.py", "a = 1.5\nprint('Mean: {a:.2f}')");
        assert!(cases(&report)[0]["mistake"]["message"].to_string().contains("Put `f` before"));
        let unreached =
            "d = 2\nwhile d * d <= 7:\n    if 7 % d == 0:\n        break\n        d += 1\n";
        let report = grade(&suite("limits.cpu = '300ms'", &[("", "1")]), "a.py", unreached);
        assert_eq!(mistakes(&report), [("endless-loop", 2)]);
    }
}
