//! A broken set-up is never a student's zero.

use serde_json::Value;

use crate::support::*;

const SHELL: &str = "language.shell = { extensions = ['sh'], run = ['sh', '{folder}/{entry}'] }\n";
const CLASS: &str = "class --suite t.toml in --out out";
const USES_LIBRARY: &str = "#include <course.h>\nint main(void) { return show(5); }\n";
const PRINTS_FIVE: &str = "#include <stdio.h>\nint main(void) { puts(\"5\"); }\n";

fn grade(settings: &str, files: &[(&str, &str)]) -> Value {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(settings));
    folder.report(&format!("--suite t.toml {}", files[0].0))
}

#[test]
fn nobody_is_graded_until_the_reference_passes_here() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite(&format!("reference = 'model.sh'\n{SHELL}"))),
        ("model.sh", "greeter"),
        ("in/ada.sh", "echo 5"),
        ("in/bo.sh", "greeter"),
    ]);
    folder.grader(CLASS).exits(3).says("nobody was graded").says("lacks the tool `greeter`");
    assert!(!folder.path("out/grades.csv").exists());
    let said = folder.grader("run --suite t.toml in/bo.sh --format json").exits(3);
    assert_eq!(said.says("the tool `greeter`").never_says("model.sh").json()["score"], Value::Null);

    folder.write("model.sh", "echo 5");
    folder.grader(CLASS).exits(0);
    assert!(folder.read("out/grades.csv").contains("ada,,1,1,graded,1,,,1\nbo,,0,1,graded,0"));
    // A pass is remembered for this very suite alone.
    folder.write("t.toml", folder.read("t.toml").replace("5\\n", "6\\n"));
    folder.grader(CLASS).exits(3).says("t.toml:5: case `small`");
}

#[test]
fn a_reference_that_does_not_build_is_not_quoted_to_students() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("reference = 'model.c'")),
        ("model.c", "int main(void) { return secret_formula; }"),
        ("a.c", PRINTS_FIVE),
    ]);
    let run = "run --suite t.toml a.c --format json";
    folder.grader(run).exits(3).says("does not build on this machine").never_says("secret_formula");
    folder.grader(&format!("{run} --audience staff")).says("secret_formula");
}

#[test]
fn what_the_machine_may_lack_is_a_review_that_names_it() {
    if !has(&["python3", "node", "javac", "rustc"]) {
        return;
    }
    let rows = [
        ("a.c", USES_LIBRARY, "the header `course.h`"),
        ("a.py", "import courselib", "the module `courselib`"),
        ("a.js", "require('courselib')", "the package `courselib`"),
        ("a.mjs", "import x from 'courselib'", "the package `courselib`"),
        (
            "A.java",
            "import edu.course.In;\nclass A { public static void main(String[] a) {} }",
            "the package `edu.course`",
        ),
        ("a.rs", "use courselib::show;\nfn main() { show(); }", "the crate `courselib`"),
    ];
    for (name, source, lack) in rows {
        let report = grade("", &[(name, source)]);
        assert_eq!(outcome(&report), ("needs-review", "missing-dependency"), "{report}");
        assert!(each(&report, "message")[0].contains(lack), "{report}");
    }
    for (settings, lack) in
        [("libraries = ['-lcourse']", "library"), ("flags = ['-Wcourse']", "option")]
    {
        let report = grade(&format!("language.c.{settings}"), &[("a.c", PRINTS_FIVE)]);
        assert!(
            report["score"].is_null() && each(&report, "message")[0].contains(lack),
            "{report}"
        );
    }
}

#[test]
fn a_students_own_slip_is_no_review() {
    if !has(&["javac", "python3", "rustc"]) {
        return;
    }
    let main = |body| format!("class A {{ public static void main(String[] a) {{ {body} }} }}");
    let rows = [
        ("A.java", main("system.out.println(5);")),
        ("A.java", format!("import java.utils.Scanner;\n{}", main(""))),
        ("a.rs", "fn main() { io::stdin(); }".into()),
        ("a.py", "import os\nos.system('pause')\nprint(6)".into()),
    ];
    for (name, source) in rows {
        assert_eq!(grade("", &[(name, &source)])["score"], 0, "{source}");
    }
    // The reference shows that the assignment needs no such header.
    let report = grade("reference = 'model.c'", &[("a.c", USES_LIBRARY), ("model.c", PRINTS_FIVE)]);
    assert_eq!(outcome(&report), ("not-run", "build-failed"));
}

#[test]
fn one_build_error_for_everybody_is_pointed_out() {
    let calls = |lines| format!("{lines}int helper(void);\nint main(void) {{ return helper(); }}");
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("")),
        ("in/ada.c", &calls("")),
        ("in/bo.c", &calls("\n\n")),
    ]);
    folder
        .grader(CLASS)
        .says("2 of 2 programs for t fail to build with the same error")
        .says("helper");
    folder.write("in/cy.c", PRINTS_FIVE);
    folder.grader(CLASS).exits(0).never_says("the same error");
}

#[test]
fn a_default_limit_makes_room_for_what_is_expected_and_a_stated_one_is_refused() {
    let print = "yes 123456789 | head -c 9000000";
    let suite =
        |keys| format!("format = 1\nreference = 'model.sh'\n{SHELL}[[case]]\nname = 'big'\n{keys}");
    let folder = Folder::with(&[
        ("t.toml", &suite("")),
        ("model.sh", print),
        ("work.sh", print),
        ("size.sh", "echo"),
    ]);
    folder.grader("bless --suite t.toml").exits(0);
    folder.grader("run --suite t.toml work.sh").exits(0);
    folder.write("t.toml", suite("generate.program = 'size.sh'"));
    folder.grader("run --suite t.toml work.sh").exits(0);
    folder.write("t.toml", suite("limits.output = '1MiB'"));
    folder
        .grader("run --suite t.toml work.sh")
        .exits(2)
        .says("t.toml:4: nobody can pass this case");
    folder.write("t.toml", suite(&format!("stderr = '{}'", "x".repeat(200_000))));
    folder.grader("run --suite t.toml work.sh").exits(2).says("of `stderr`");
}

#[test]
fn bless_writes_an_expected_file_that_is_not_there_and_no_other() {
    let case = "expected_files = { 'a.txt' = { file = 'want/a.txt' } }\njudge.kind = 'any-output'";
    let folder = Folder::with(&[
        (
            "t.toml",
            &format!("format = 1\nreference = 'model.sh'\n{SHELL}[[case]]\nname = 'a'\n{case}"),
        ),
        ("model.sh", "echo 5 >a.txt"),
    ]);
    folder.grader("run --suite t.toml --reference").exits(2).says("run `grader bless`");
    folder.grader("bless --suite t.toml --check").exits(1).says("want/a.txt is missing");
    folder.grader("bless --suite t.toml").exits(0);
    assert_eq!(folder.read("want/a.txt"), "5\n");
    folder.write("model.sh", "echo 6 >a.txt");
    folder.grader("bless --suite t.toml").exits(1).says("the reference fails");
    assert_eq!(folder.read("want/a.txt"), "5\n");
    std::fs::remove_file(folder.path("want/a.txt")).unwrap();
    folder.write("model.sh", "true");
    folder.grader("bless --suite t.toml").exits(1).says("did not write the file a.txt");
    assert!(!folder.path("want/a.txt").exists());
}

#[test]
fn an_input_with_no_final_newline_gets_a_warning() {
    let folder = Folder::with(&[("t.toml", &sum_suite(""))]);
    folder.grader("run --suite t.toml -- echo 5").exits(0).never_says("newline");
    folder.write("t.toml", sum_suite("").replace("3\\n", "3"));
    folder
        .grader("run --suite t.toml -- echo 5")
        .exits(0)
        .says("t.toml:3: this case's input does not end with a newline");
}

#[test]
fn a_case_is_skipped_only_if_it_cannot_count() {
    let case = |name, keys| {
        format!("[[case]]\nname = '{name}'\nstdin = \"{name}\\n\"\nstdout = '5'\n{keys}\n")
    };
    let suite = format!(
        "format = 1\nlimits = {{ cpu = '100ms' }}\n{SHELL}criterion = [{{ name = 'all', credit = 'all-or-nothing' }}]\n{}",
        [
            case("zero", "criterion = 'all'"),
            case("one", "criterion = 'all'"),
            case("large", "points = 9\nlimits.cpu = '2s'")
        ]
        .concat()
    );
    let folder = Folder::with(&[
        ("t.toml", &suite),
        ("in/ada.sh", "read n; while [ $n = zero ]; do :; done; echo 5"),
    ]);
    let report = folder.report("--suite t.toml in/ada.sh");
    assert_eq!(
        (each(&report, "reason"), &report["score"]),
        (vec!["time-limit", "earlier-timeouts", ""], &9.into())
    );
    folder.write(
        "o.toml",
        "[[override]]\nstudent = 'ada'\ncase = 'zero'\nverdict = 'passed'\nreason = 'Unfair.'",
    );
    folder.grader(&format!("{CLASS} --overrides o.toml")).exits(0);
    assert!(folder.read("out/grades.csv").contains("ada,,11,11,overridden"));
}

#[test]
fn a_loop_that_reads_up_to_a_newline_is_given_one() {
    let clears = "while (getchar() != '\\n');";
    for (end, sum, after, expected) in [
        ("", "a + b", "", ("passed", "")),
        ("\\n", "a + b", clears, ("needs-review", "waits-for-enter")),
        ("\\n", "a - b", clears, ("time-limit", "time-limit")),
    ] {
        let suite = format!(
            "format = 1\nlimits.cpu = '300ms'\n[[case]]\nname = 'a'\nstdin = \"2 3{end}\"\nstdout = '5'"
        );
        let source = format!(
            "#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b); {clears} printf(\"%d\\n\", {sum}); {after} }}"
        );
        let folder = Folder::with(&[("t.toml", &suite), ("a.c", &source)]);
        assert_eq!(outcome(&folder.report("--suite t.toml a.c")), expected, "{source}");
    }
}

#[test]
fn a_program_for_a_keyboard_is_given_one() {
    if !has(&["javac", "python3", "node"]) {
        return;
    }
    let suite = "format = 1\n[[case]]\nname = 'a'\nstdin = \"2\\n3\\n\"\nstdout = 'First: 5'";
    let java = |sign| {
        let next = "new java.util.Scanner(System.in).nextInt()";
        format!(
            "class A {{ public static void main(String[] a) {{ System.out.println(\"First: \" + ({next} {sign} {next})); }} }}"
        )
    };
    let python = |prompt, end| format!("print(int(input('{prompt}')) + int(input()))\n{end}");
    let node = "const rl = require('readline/promises').createInterface({ input: process.stdin, terminal: false });\n\
        (async () => { const a = await rl.question(''), b = await rl.question(''); console.log('First:', +a + +b); rl.close(); })();";
    let rows = [
        ("A.java", java('+'), ("passed", "")),
        ("A.java", java('*'), ("crashed", "exit-status")),
        ("a.js", node.into(), ("passed", "")),
        (
            "a.py",
            python("First: ", "input('Press Enter to quit.')"),
            ("needs-review", "waits-for-enter"),
        ),
        ("a.py", python("First: ", "input()"), ("needs-review", "waits-for-enter")),
        ("a.py", python("Other: ", "input()"), ("crashed", "exit-status")),
        ("a.py", python("First: ", "int(input())"), ("crashed", "exit-status")),
    ];
    for (name, source, expected) in rows {
        let folder = Folder::with(&[("t.toml", suite), (name, &source)]);
        assert_eq!(
            outcome(&folder.report(&format!("--suite t.toml {name}"))),
            expected,
            "{source}"
        );
    }
}
