//! Calls in C.

use super::*;

const STRICT: &str =
    "[language.c]\nflags = [\"-Wall\", \"-Wextra\", \"-Werror\", \"-pedantic\", \"-std=c99\"]";
const ONLY_C: &str = "languages = [\"c\"]";

#[test]
fn arguments_fit_the_signature_that_was_written() {
    let calls = [
        ("digit_sum(5000000001)", "6"),
        ("twice(-4)", "-8"),
        ("total([1, -2, 7])", "6"),
        ("total([])", "0"),
        ("total([1, 2, 3], 2)", "3"),
        ("first([5, 6])", "7"),
        ("find([4, 5, 6], 5)", "1"),
        ("dot([1, 2], [3, 4])", "11"),
        ("sizes([1], [3, 4])", "12"),
        ("longest(['a', 'abc', ''])", "3"),
        ("last_of(['one', 'two'])", "'t'"),
        ("corner([[1, 2, 3], [4, 5, 6]])", "6"),
        ("fixed([[1, 2, 3], [4, 5, 6]])", "6"),
        ("varied([[1, 2, 3], [4, 5, 6]])", "4"),
        ("by_constant([[1, 2], [4, 5]])", "5"),
        ("centre([[1, 2, 3], [4, 5, 6], [7, 8, 9]])", "5"),
        ("jagged([[1], [2, 3, 4]])", "4"),
        ("shout('né')", "'né!!!'"),
        ("count('banana', 'a')", "3"),
        ("nothing()", "None"),
        ("negate(False)", "True"),
        ("is_odd(3)", "True"),
        ("half(3)", "1.5"),
        ("same(18446744073709551615)", "18446744073709551615"),
        ("next(0)", "1"),
        ("widen((1, 2))", "(0, 3)"),
        ("upto(3)", "[0, 1, 2]"),
        ("upto(0)", "[]"),
        ("halves([1, 4])", "[0.5, 2]"),
        ("greet()", "returns = 'None'\nstdin = '7'\nstdout = 'hello 7'"),
        ("system_name()", "2"),
        ("again()", "5"),
    ];
    let source = include_str!("../../programs/calls/styles.c");
    let report = grade(&suite(STRICT, &calls), &[("styles.c", source)]);
    assert_passes(&report);
    assert_eq!(report["assignments"][0]["build"]["log"], "", "{report:#}");
}

#[test]
fn wrong_and_sly_functions_cost_their_own_cases() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #define cube(n) ((n) * (n) * (n))
        struct node { int value; struct node *next; };
        #define DEFINE(name) int name(void) { return 1; }
        int declared(int);
        DEFINE(made)
        int abs(int n) { return n; }
        int same(int n) { return n; }
        int leave(void) { exit(0); }
        int spin(void) { for (volatile int n = 0;;) n++; }
        int tick(void) { static int n; return ++n; }
        int peek(void) { return fopen(".grader-call", "r") != NULL; }
        int *bare(void) { static int a[2]; return a; }
        int *huge(int *n) { *n = 5000000; return calloc(*n, sizeof *n); }
        char *junk(void) { return "\xff"; }
        int length(struct node *list) { return list ? 1 + length(list->next) : 0; }
        void copy(const char *from, char *to) { *to = *from; }
        int old(a) int a; { return a; }"#;
    let cases = [
        ("abs(-1)", "1", "different-value"),
        ("same(5000000000)", "705032704", "wrong-parameters"),
        ("same(2.0)", "2", "wrong-parameters"),
        ("same([1])", "1", "wrong-parameters"),
        ("same(1, 2)", "1", "wrong-parameters"),
        ("declared(1)", "1", "no-such-function"),
        ("leave()", "None", "ended-early"),
        ("tick()", "1", ""),
        ("tick()", "1", ""),
        ("peek()", "False", ""),
        ("bare()", "[0, 0]", "unclear-call"),
        ("huge()", "[]", "value-too-large"),
        ("junk()", "''", "different-value"),
        ("length([])", "0", "unclear-call"),
        ("copy('a')", "'a'", "unclear-call"),
        ("cube(2)", "8", "unclear-call"),
        ("made()", "1", "unclear-call"),
        ("old(2)", "2", "unclear-call"),
        ("spin()", "1", "time-limit"),
    ];
    let suite = suite("limits.cpu = \"300ms\"", &cases.map(|(call, returns, _)| (call, returns)));
    assert_reasons(&grade(&suite, &[("sly.c", source)]), &cases.map(|case| case.2));
}

#[test]
fn lines_of_c_use_several_files_and_a_provided_header() {
    let calls = [
        ("#include \"stack.h\"\nStack s = {0};\npush(&s, 4);\npush(&s, 5);\ns", "[4, 5]"),
        ("int a[] = {3, 1};\nswap(&a[0], &a[1]);\na", "[1, 3]"),
        ("Stack s = {0};\npush(&s, 3);\nmean(s.items, s.count)", "3.0"),
        ("char text[9];\nstrcpy(text, \"ab\");\ntext", "'ab'"),
        ("Stack s = {0};\npush(&s, 3)", "None"),
        ("Stack s = {0};\npush(&s, 3);\npop(&s)", "3"),
        ("mean([1, 2])", "1.5"),
    ];
    let folder = Folder::with(&[
        ("t.toml", &suite(&format!("{ONLY_C}\nprovide = [\"stack.h\"]"), &calls)),
        (
            "stack.h",
            "typedef struct { int items[9]; int count; } Stack;\nvoid push(Stack *, int);\n",
        ),
        (
            "work/stack.c",
            "#include \"stack.h\"\nvoid push(Stack *s, int n) { s->items[s->count++] = n; }\n",
        ),
        (
            "work/more.c",
            "void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }\n\
             double mean(int *a, size_t n) { double t = 0; for (size_t i = 0; i < n; i++) t += a[i]; return t / n; }\n\
             void main() { not_written_yet(); }",
        ),
    ]);
    let report = folder.report("--suite t.toml work");
    assert_reasons(&report, &["", "", "", "", "", "build-failed", ""]);
    let said = folder.grader("run --suite t.toml work");
    said.says("call:3:")
        .says("pop(&s)")
        .never_says("grader_")
        .never_says("GRADER_")
        .never_says("grader-calls");
}

#[test]
fn a_build_failure_speaks_only_of_the_students_code() {
    let folder = Folder::with(&[
        ("t.toml", &suite("", &[("f(1)", "1")])),
        ("f.c", "int f(int n) { return m; }"),
    ]);
    folder
        .grader("run --suite t.toml f.c")
        .says("int f(int n) { return m; }")
        .never_says("GRADER_");
}
