//! Suites of calls: their keys, `bless`, generators and exports.

use super::*;

const TOTAL: &str =
    "def total(xs):\n    if not xs:\n        raise ValueError('empty')\n    return sum(xs)\n";
const PYTHON: &str = "languages = ['python']";
const REFERENCE: &str = "reference = 'right.py'";

#[test]
fn a_mistake_in_a_call_is_named_at_its_line() {
    for (settings, call, keys, line, complaint) in [
        ("", "total([1, 2)", "3", 5, "it has \")\" where `]` was expected"),
        ("", "total(1 + 2)", "3", 5, "needs `languages` to name one language"),
        (PYTHON, "s = Stack(\ns.pop()", "3", 5, "not valid Python"),
        (PYTHON, "x = total([1])", "3", 3, "must be an expression"),
        ("", "", "3", 5, "the call is empty"),
        ("", "f()", "yes", 6, "A string needs quotes of its own"),
        ("", "f()", "returns = [1]", 6, "a literal in quotes"),
        ("", "f()", "raises = 'no such thing'", 6, "the name of an exception"),
        ("", "f()", "returns = 1\nraises = 'Error'", 3, "only one of `returns` and `raises`"),
        ("", "f()", "", 3, "nothing to judge it by"),
        ("", "f()", "args = ['a']\nreturns = 1", 3, "`args` is for a whole program"),
        ("judge.kind = 'cryptarithm'", "f()", "1", 3, "is for a whole program"),
        ("build = { command = 'make', run = './a' }", "f()", "1", 3, "cannot have `[build]`"),
        (REFERENCE, "f()", "", 3, "run `grader bless`"),
        ("", &format!("f({})", "[".repeat(50_000)), "1", 5, "200 levels of nesting"),
    ] {
        let folder =
            Folder::with(&[("t.toml", &suite(settings, &[(call, keys)])), ("right.py", TOTAL)]);
        let said = folder.grader("run --suite t.toml right.py").exits(2);
        said.says(&format!("t.toml:{line}: ")).says(complaint).says("has 1 problem");
    }
    let folder = Folder::with(&[("t.toml", &(sum_suite("") + "returns = 5"))]);
    folder.grader("check --suite t.toml").exits(2).says("need a `call`");
}

#[test]
fn bless_takes_values_exceptions_and_the_output_of_a_procedure() {
    if !has(&["python3"]) {
        return;
    }
    let greet = "def greet(name):\n    print('Hello,', name)\n";
    let calls = [("total([1.5, 2])", ""), ("total([])", ""), ("greet('Ada')", "")];
    let folder = Folder::with(&[
        ("t.toml", &suite(REFERENCE, &calls)),
        ("right.py", &format!("{TOTAL}{greet}")),
        ("wrong.py", "def total(xs):\n    return 0\ndef greet(name):\n    pass\n"),
    ]);
    folder.grader("bless --suite t.toml").exits(0);
    assert_eq!(folder.read("t/expected/case-1.out"), "returns = \"3.5\"\n");
    assert_eq!(folder.read("t/expected/case-2.out"), "raises = \"ValueError\"\n");
    folder.grader("bless --suite t.toml --check").exits(0).never_says("belongs to no case");
    assert_passes(&folder.report("--suite t.toml right.py"));
    assert_reasons(
        &folder.report("--suite t.toml wrong.py"),
        &["different-value", "not-raised", "no-output"],
    );

    folder.write("t.toml", folder.read("t.toml").replace("1.5", "7"));
    folder.grader("run --suite t.toml right.py").exits(2).says("`case-1` has changed");
    folder.grader("bless --suite t.toml").exits(0);
    assert_passes(&folder.report("--suite t.toml right.py"));
}

#[test]
fn bless_refuses_an_answer_that_would_judge_nothing_or_is_an_accident() {
    if !has(&["python3"]) {
        return;
    }
    for (body, complaint) in [
        ("xs.sort()", "returns nothing and prints nothing"),
        ("return object()", "equals nothing"),
        ("return sx", "NameError"),
        ("exit()", "exited before the call had returned"),
    ] {
        let reference = format!("def f(xs):\n    {body}\n");
        let folder = Folder::with(&[
            ("t.toml", &suite(REFERENCE, &[("f([2, 1])", "")])),
            ("right.py", &reference),
        ]);
        folder.grader("bless --suite t.toml").exits(1).says(complaint);
        assert!(!folder.path("t/expected/case-1.out").exists());
    }
}

const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\n\
    print(f'total({[random.randint(1, 99) for _ in range(int(sys.argv[2]))]})')\n";

fn with_generator() -> Folder {
    let drawn =
        "[[case]]\nname = 'drawn'\ngenerate = { program = 'draw.py', count = 2, size = 12 }\n";
    let calls = [("total([])", ""), ("total([70707, 1])", "returns = 70708\nhidden = true")];
    let folder = Folder::with(&[
        ("t.toml", &(suite(REFERENCE, &calls) + drawn)),
        ("right.py", TOTAL),
        ("draw.py", GENERATOR),
        ("wrong.js", "function total(xs) { return xs.slice(0, 2).reduce((a, b) => a + b, 0) }"),
    ]);
    folder.grader("bless --suite t.toml").exits(0);
    folder
}

#[test]
fn generated_calls_differ_by_student_and_shrink() {
    if !has(&["python3", "node"]) {
        return;
    }
    let folder = with_generator();
    let drawn = |student: &str| {
        let report = folder.report(&format!("--suite t.toml wrong.js --student {student}"));
        assert_reasons(&report, &["not-raised", "", "different-value", "different-value"]);
        cases(&report)[2]["evidence"].clone()
    };
    let (ada, ben) = (drawn("ada"), drawn("ben"));
    assert!(ada["call"] != ben["call"] && ada["call"] == drawn("ada")["call"]);
    assert_eq!(ada["smaller"]["input"].as_str().unwrap().matches(',').count(), 2, "{ada:#}");

    folder.write("draw.py", "print('total([1, 2')");
    let said = folder.grader("run --suite t.toml wrong.js --audience staff").exits(3);
    said.says("what the generator printed");
}

#[test]
fn a_handout_has_the_visible_calls_with_their_results_and_no_others() {
    if !has(&["python3"]) {
        return;
    }
    let folder = with_generator();
    folder.grader("export student --suite t.toml --out repo").exits(0);
    assert_eq!(folder.files_with("repo", "7070"), [] as [std::path::PathBuf; 0]);
    folder.write("repo/work.py", TOTAL);
    let report = Said::by(&mut folder.shell("cd repo; grader run --suite .grader --format json"))
        .exits(0)
        .json();
    assert_eq!(each(&report, "verdict"), ["passed"; 3]);
}

#[test]
fn feedback_is_in_the_students_language_and_hides_a_hidden_call() {
    if !has(&["node"]) {
        return;
    }
    let calls = [
        ("split_up('a b', None)", "{'a': [True], 'b': [False]}"),
        ("split_up('hush', 70707)", "returns = 80808\nhidden = true"),
    ];
    let work =
        "function splitUp(text, most) { console.log(text); return { a: [true], b: [true] } }";
    let folder = Folder::with(&[("t.toml", &suite("", &calls)), ("work.js", work)]);
    let said = folder.grader("run --suite t.toml work.js").exits(1);
    said.says("call      splitUp(\"a b\", null)")
        .says("expected  {\"a\": [true], \"b\": [false]}")
        .says("returned  {\"a\": [true], \"b\": [true]}")
        .says("At [\"b\"][0] the result has true, and should have false.")
        .never_says("hush")
        .never_says("0707")
        .never_says("0808");
}

#[test]
fn the_judge_applies_to_values() {
    if !has(&["python3"]) {
        return;
    }
    let checker = "import sys\ncall, answer = (open(path).read() for path in sys.argv[1:3])\n\
        sys.exit(42 if call == 'same(-3)\\n' and eval(input()) ** 2 == eval(answer) ** 2 else 43)";
    let by_checker =
        "returns = 3\njudge = { kind = 'checker', program = 'check.py', protocol = 'icpc' }";
    let calls = [
        ("same([(0.501,)])", "returns = '[[0.5]]'\njudge.tolerance = 0.01"),
        ("same([0.52])", "returns = '[0.5]'\njudge.tolerance = 0.01"),
        ("same(0.30000000000000004)", "returns = 0.3"),
        ("same([2, 1])", "returns = '[1, 2]'\njudge.any_order = true"),
        ("same('A')", "returns = \"'a'\"\njudge.ignore_case = true"),
        ("same(-3)", by_checker),
        ("same(4)", by_checker),
        ("same(1)", "returns = 1\njudge.kind = 'no-output'"),
        ("same(1)", "returns = 1\nstdout = 'other'"),
        ("same(1)", "stdout = 'said'"),
    ];
    let folder = Folder::with(&[
        ("t.toml", &suite("", &calls)),
        ("check.py", checker),
        ("work.py", "def same(x):\n    print('said')\n    return x\n"),
    ]);
    let wanted = [
        "",
        "different-value",
        "unclear-rounding",
        "",
        "",
        "",
        "rejected-by-checker",
        "unexpected-output",
        "different-output",
        "",
    ];
    assert_reasons(&folder.report("--suite t.toml work.py"), &wanted);
}

#[test]
fn what_a_language_cannot_express_is_said_by_check_and_costs_no_student() {
    if !has(&["python3", "gcc"]) {
        return;
    }
    let calls = [("twice(2)", "4"), ("twice(100000000000000000000)", "200000000000000000000")];
    let folder = Folder::with(&[
        ("t.toml", &suite(REFERENCE, &calls)),
        ("right.py", "def twice(n):\n    return 2 * n\n"),
        ("work.c", "long twice(long n) { return 2 * n; }"),
    ]);
    let complaint = "t.toml:7: c cannot express an integer of over 64 bits";
    folder.grader("check --suite t.toml").exits(0).says(&format!("note: {complaint}"));
    assert_reasons(&folder.report("--suite t.toml work.c"), &["", "cannot-express"]);
    folder.write("t.toml", suite(&format!("{REFERENCE}\nlanguages = ['python', 'c']"), &calls));
    folder.grader("check --suite t.toml").exits(1).says("c cannot express");
}

#[test]
fn the_work_is_the_files_that_define_what_is_called() {
    if !has(&["python3"]) {
        return;
    }
    let calls = suite("", &[("double(2)", "4"), ("square(3)", "9")]);
    let (double, square) =
        ("def double(n):\n    return 2 * n\n", "def square(n):\n    return n * n\n");
    let (both, broken) = (format!("{double}{square}"), "def double(n):\n    return 0\n");
    let test = "from hw import *\nassert double(1) == 3\n";
    for files in [
        &[("q1.py", double), ("q2.py", square)][..],
        &[("hw.py", &both), ("main.py", test), ("test_hw.py", test), ("plot.py", "print(1)")],
        &[("q1.py", double), ("q1_old.py", broken), ("q2.py", square)],
        &[("hw.py", &both), ("try.py", broken)],
    ] {
        assert_passes(&grade(&calls, files));
    }
    let rivals = [("q1.py", double), ("q1b.py", broken), ("q2.py", square)];
    assert_reasons(&grade(&calls, &rivals), &["ambiguous-submission"; 2]);
    assert_reasons(&grade(&calls, &[("q1.py", double)]), &["", "no-such-function"]);

    let folder = Folder::with(&[
        ("s/one.toml", &suite("", &[("double(2)", "4")])),
        ("s/two.toml", &suite("", &[("square(3)", "9")])),
        ("work/one.py", &both),
    ]);
    folder.grader("run --suite s work").exits(0).says("2/2");
}

#[test]
fn calls_and_whole_runs_share_an_assignment() {
    if !has(&["gcc"]) {
        return;
    }
    let whole = "[[case]]\nname = 'whole'\nstdin = \"2 3\\n\"\nstdout = '5'\n";
    let both = suite("", &[("add(2, 2)", "4")]) + whole;
    let add = ("add.c", "int add(int a, int b) { return a + b; }");
    let main = "#include <stdio.h>\nint add(int, int);\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    assert_passes(&grade(&both, &[add, ("main.c", main)]));
    assert_reasons(&grade(&both, &[add]), &["", "build-failed"]);
}

#[test]
fn rules_start_at_the_functions_that_are_called() {
    if !has(&["python3"]) {
        return;
    }
    let rules = "rules = { recursive.penalty = 1, forbid = { penalty = 1, calls = ['sum'] } }";
    let calls = suite(rules, &[("add_up([1, 2])", "3")]);
    let verdicts = |source: &str| {
        let rules = grade(&calls, &[("w.py", source)])["assignments"][0]["rules"].clone();
        [0, 1].map(|at| rules[at]["verdict"].as_str().unwrap().to_owned())
    };
    let right = "def addUp(xs):\n    return xs[0] + addUp(xs[1:]) if xs else 0\nprint(addUp([1]) == sum([1]))\n";
    assert_eq!(verdicts(right), ["passed"; 2]);
    assert_eq!(verdicts("def add_up(xs):\n    return sum(xs)\n"), ["wrong-answer"; 2]);
    assert_eq!(verdicts("ADD = sum\ndef add_up(xs):\n    return ADD(xs)\n"), ["wrong-answer"; 2]);
}

#[test]
fn the_library_never_stands_in_for_what_the_student_was_to_write() {
    if !has(&["python3", "gcc"]) {
        return;
    }
    let copy = "char *strcpy(char *to, const char *from) { for (char *at = to; (*at++ = *from++);) {} return to; }";
    let swap = "using namespace std;\nvoid swap(int &a, int &b) { int c = a; a = b; b = c; }";
    for (language, ending, call, result, right, unfit, reason) in [
        (
            "c",
            "c",
            "char b[9] = \"\";\nstrcpy(b, \"cd\");\nb",
            "'cd'",
            copy,
            "char *strcpy(char *to, const char *from) { return to; }",
            "different-value",
        ),
        (
            "cpp",
            "cpp",
            "int a = 1, b = 2;\nswap(a, b);\na",
            "2",
            swap,
            "#include <utility>\nusing namespace std;\nvoid swap(double, double) {}",
            "different-value",
        ),
        (
            "python",
            "py",
            "xs = [1, 2]\nsum(xs)",
            "3",
            "def sum(xs):\n    return xs[0] + xs[1]",
            "def sum(xs):\n    return 0",
            "different-value",
        ),
    ] {
        let settings = format!("languages = ['{language}']\nreference = 'right.{ending}'");
        let absent = if ending == "py" { "x = 1" } else { "int main() {}" };
        let folder = Folder::with(&[
            ("t.toml", &suite(&settings, &[(call, result)])),
            (&format!("right.{ending}"), right),
        ]);
        for (source, wanted) in [(right, ""), (unfit, reason), (absent, "no-such-function")] {
            folder.write(&format!("work.{ending}"), source);
            assert_reasons(&folder.report(&format!("--suite t.toml work.{ending}")), &[wanted]);
        }
    }
}

#[test]
fn a_constructor_is_called_by_its_name_and_a_trial_takes_nothing_from_a_call() {
    let fraction = "#include <stdexcept>\nstruct Fraction { Fraction(int, int d) { if (!d) throw std::invalid_argument(\"0\"); } };";
    let calls = suite("languages = ['cpp']", &[("Fraction(1, 0)", "raises = 'invalid_argument'")]);
    assert_passes(&grade(&calls, &[("w.cpp", fraction)]));
    if has(&["python3"]) {
        let work = "def root(x):\n    return math.sqrt(x)\nstr = 'Welcome'\n\
            if __name__ == '__main__':\n    import math\n    import absent_module\n    print(root(4))\n";
        assert_passes(&grade(&suite(PYTHON, &[("str(root(4))", "'2.0'")]), &[("w.py", work)]));
    }
}
