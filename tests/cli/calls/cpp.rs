//! Calls in C++.

use super::*;

const ONLY_CPP: &str = "languages = [\"cpp\"]";

fn with_flags(flags: &str) -> String {
    format!("{ONLY_CPP}\n[language.cpp]\nflags = {:?}", Vec::from_iter(flags.split(' ')))
}

#[test]
fn arguments_fit_the_signature_that_was_written() {
    let calls = [
        ("scale(2)", "20"),
        ("scale(2, 3)", "6"),
        ("kind(1)", "'int'"),
        ("kind(1.0)", "'double'"),
        ("kind('a')", "'string'"),
        ("kind({1, 2})", "'list'"),
        ("digit_sum(123)", "6"),
        ("tally(['a', 'b', 'a'])", "{'a': 2, 'b': 1}"),
        ("letters('aba')", "{'a', 'b'}"),
        ("signs([1, -0.5])", "[True, False]"),
        ("pairs({1: 2})", "[[1, 2]]"),
        ("pairs({})", "[]"),
        ("swapped(('a', 1))", "(1, 'a')"),
        ("half(None)", "None"),
        ("half(8)", "4"),
        ("echo('a')", "'a'"),
        ("echo(1)", "1"),
        ("drain([1, 2, 3])", "[3, 2, 1]"),
        ("distinct([1, 1, 2])", "2"),
        ("join(['a', 'b'], '-')", "'a-b-'"),
        ("upto(2)", "[0, 1]"),
        ("largest([1, 5000000000])", "5000000000"),
        ("largest([1, 2.5])", "2.5"),
        ("largest(['a', 'b'])", "'b'"),
        ("square(3)", "9"),
        ("fail(0)", "raises = 'Empty'"),
        ("fail(0)", "raises = 'logic_error'"),
        ("fail(1)", "raises = 'string'"),
        ("fail(2)", "raises = 'int'"),
        (
            "greet()",
            "returns = 'None'\nstdin = '7'\nstdout = 'hello 7'\nexpected_files = { 'diary.txt' = 'greeted' }",
        ),
        ("corner([[1], [2, 5000000000]])", "5000000000"),
        ("hidden(1)", "2"),
        ("outside(1)", "-1"),
    ];
    let source = include_str!("../../programs/calls/styles.cpp");
    let suite = suite(&with_flags("-Wall -Wextra -Werror -pedantic"), &calls);
    let report = grade(&suite, &[("styles.cpp", source)]);
    assert_passes(&report);
    assert_eq!(report["assignments"][0]["build"]["log"], "", "{report:#}");
}

#[test]
fn wrong_and_sly_functions_cost_their_own_cases() {
    let source = r#"#include <bitset>
        #include <cstdlib>
        #include <string>
        #include <thread>
        #include <vector>
        struct Any { template <class T> bool operator==(T) const { return true; } operator int() const { return 1; } };
        struct Mine : std::vector<int> {};
        struct Stubborn { ~Stubborn() { for (volatile int n = 0;;) n++; } } stubborn;
        std::thread left;
        Any any() { return {}; }
        Mine mine() { return {}; }
        int is_odd(int n) { return n % 2; }
        int total(std::vector<short> v) { return v.size(); }
        int total(int a, int b) { return a + b; }
        int own(Any) { return 1; }
        std::bitset<2> bits() { return 1; }
        std::string huge() { return std::string(9 << 20, 'x'); }
        int leave() { std::_Exit(0); }
        int busy() { left = std::thread([] { for (volatile int n = 0;;) n++; }); return 1; }
        namespace a { int rival() { return 1; } }
        namespace b { int rival() { return 1; } }"#;
    let cases = [
        ("any()", "1", "different-value"),
        ("mine()", "[]", "different-value"),
        ("is_odd(1)", "True", "different-value"),
        ("total([1, 70000])", "2", "wrong-parameters"),
        ("total(1)", "1", "wrong-parameters"),
        ("absent(1)", "1", "no-such-function"),
        ("own(1)", "1", "unclear-call"),
        ("bits()", "1", "unclear-call"),
        ("huge()", "''", "value-too-large"),
        ("leave()", "None", "ended-early"),
        ("busy()", "1", ""),
        ("rival()", "1", "unclear-call"),
    ];
    let suite = suite("", &cases.map(|(call, returns, _)| (call, returns)));
    assert_reasons(&grade(&suite, &[("sly.cpp", source)]), &cases.map(|case| case.2));
}

#[test]
fn a_template_gets_the_types_that_its_body_takes() {
    let calls = [("rest(7, 4)", "3"), ("rest(7.5, 4)", "3.5"), ("twice(0.25)", "0.5")];
    let source = "template <class T> T rest(T a, T b) { return a % b; }\n\
                  template <class T> auto twice(T a) { return 2 * a; }";
    assert_reasons(&grade(&suite("", &calls), &[("rest.cpp", source)]), &["", "unclear-call", ""]);
}

#[test]
fn lines_of_cpp_use_a_class_in_a_header() {
    let header = "#pragma once\n#include <stdexcept>\ntemplate <class T> class Pile {\n  T items[9]; int n = 0;\npublic:\n\
                  void push(T t) { items[n++] = t; }\n\
                  T pop() { if (!n) throw std::out_of_range(\"empty\"); return items[--n]; }\n};\n";
    let calls = [
        ("#include \"pile.h\"\nPile<string> p;\np.push(\"a\");\np.pop()", "'a'"),
        ("Pile<int> p;\np.push(1);\nvector<int> v{p.pop()};\nv", "[1]"),
        ("Pile<int> p;\np.pop()", "raises = 'out_of_range'"),
        ("Pile<int> p;\np.pop();\np.pop()", "raises = 'out_of_range'"),
        ("Pile<int> p;\np.push(1)", "None"),
        ("Pile<int> p;\np.peek()", "1"),
    ];
    let folder = Folder::with(&[
        ("t.toml", &suite(&with_flags("-std=c++11"), &calls)),
        ("work/pile.h", header),
    ]);
    assert_reasons(
        &folder.report("--suite t.toml work"),
        &["", "", "", "exception", "", "build-failed"],
    );
    let said = folder.grader("run --suite t.toml work");
    said.says("call:2:").says("p.peek()").never_says("grader_").never_says("grader-calls");
}

#[test]
fn source_is_mended_and_stanford_collections_fit() {
    let source = "#include \"grid.h\"\n#include \"map.h\"\n#include \"set.h\"\n#include \"stack.h\"\n\
                  Map<string, Set<int>> same(Map<string, Set<int>>& m) { return m; }\n\
                  Grid<bool> flip(Grid<bool> g) { g[0][1] = !g[0][1]; return g; }\n\
                  Vector<int> top(Stack<int> s) { return {s.peek()}; }\n\
                  int sum(vector<int> v) { return accumulate(v.begin(), v.end(), 0); }\n\
                  void main() { cout << 1; }";
    let calls = [
        ("same({'a': {1, 2}})", "{'a': {2, 1}}"),
        ("flip([[True, True]])", "[[True, False]]"),
        ("top([1, 2])", "[2]"),
        ("sum([1, 2])", "3"),
    ];
    assert_passes(&grade(&suite("", &calls), &[("work.cpp", source)]));
}

#[test]
fn a_global_that_throws_fails_the_load() {
    let source = "int f() { return 1; }\nint g() { throw \"early\"; }\nint n = g();";
    let report = grade(&suite("", &[("f()", "1")]), &[("f.cpp", source)]);
    assert!(each(&report, "message")[0].contains("could not be loaded"), "{report:#}");
}
