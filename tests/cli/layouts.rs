//! Where a program runs, and how packages, provided files and harnesses are joined to it.

use serde_json::Value;

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const PASSED: (&str, &str) = ("passed", "");
const PYTHON: &str =
    "harness.python = { function = 'add', sources = ['h.py'], save_as = 'work.py' }";
const PYTHON_HARNESS: (&str, &str) =
    ("h.py", "from work import add\nprint(add(*map(int, input().split())))");
const JAVA: &str = "harness.java = { function = 'add', sources = ['Driver.java'] }";
const ADDER: &str = "public class Adder { public static int add(int a, int b) { return a + b; } }";

fn graded(suite: &str, files: Files) -> Value {
    let folder = Folder::with(files);
    folder.write("t.toml", suite);
    folder.report("--suite t.toml w")
}

/// Returns the student's report.
#[track_caller]
fn gives(wanted: (&str, &str), settings: &str, files: Files) -> String {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(settings));
    let report = folder.grader("run --format json --suite t.toml w").json();
    assert_eq!(outcome(&report), wanted, "{:#}", report["assignments"][0]);
    report.to_string()
}

#[track_caller]
fn all_pass(cases: &str, files: Files) {
    let report = graded(&format!("format = 1\n{cases}"), files);
    assert!(
        each(&report, "verdict").iter().all(|it| *it == "passed"),
        "{:#}",
        report["assignments"][0]
    );
}

fn java_main(head: &str, class: &str, value: &str) -> String {
    format!(
        "{head}\npublic class {class} {{ public static void main(String[] a) throws Exception {{\nSystem.out.println({value});\n}} }}"
    )
}

fn c_reader(path: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ FILE *f = fopen(\"{path}\", \"r+\"); putchar(fgetc(f)); fseek(f, 0, SEEK_SET); fputc('x', f); }}"
    )
}

#[test]
fn own_and_provided_data_is_found_and_may_be_written() {
    for path in ["data/n.txt", "../data/n.txt"] {
        gives(PASSED, "", &[("w/hw/src/a.c", &c_reader(path)), ("w/hw/data/n.txt", "5")]);
    }
    let stale = [("data/n.txt", "5"), ("w/a.c", &c_reader("data/n.txt")), ("w/data/n.txt", "6")];
    assert!(gives(PASSED, "provide = ['data']", &stale).contains("data/n.txt replaced"));
    let project = "build = { command = 'cc a.c -o a', run = './a' }";
    gives(PASSED, project, &[("w/hw/a.c", &c_reader("n.txt")), ("w/hw/n.txt", "5")]);
    let folder = Folder::with(&[("w/src/a.c", &c_reader("n.txt")), ("w/n.txt", "5")]);
    folder.write("t.toml", sum_suite("") + "[[case]]\nname = 'again'\nstdout = '5'");
    folder.grader("run --suite t.toml w --jobs 1 --isolation none").exits(0);
}

#[test]
fn large_data_is_outside_the_disk_limit_and_can_still_be_written() {
    let large = "5".repeat(3 << 20);
    gives(PASSED, "limits.disk = '64 KiB'", &[("w/a.c", &c_reader("n.txt")), ("w/n.txt", &large)]);
    let folder = Folder::with(&[("t.toml", &sum_suite("")), ("w/a.c", &c_reader("many/99"))]);
    (0..200).for_each(|name| folder.write(&format!("w/many/{name}"), "5"));
    folder.grader("run --suite t.toml w").exits(0);
}

#[test]
fn a_students_file_never_stands_in_for_a_cases() {
    if !has(&["python3"]) {
        return;
    }
    let cases = "[[case]]\nname = 'a'\nfiles = { 'in.txt' = 'given' }\nstdout = 'given'\n\
        [[case]]\nname = 'b'\nstdout = 'absent'";
    for path in ["Path('in.txt')", "Path(__file__).resolve().parent / 'in.txt'"] {
        let script = format!(
            "from pathlib import Path\np = {path}\nprint(p.read_text() if p.exists() else 'absent')"
        );
        all_pass(cases, &[("w/hw/a.py", &script), ("w/hw/in.txt", "sample")]);
    }
    let writes = "[[case]]\nname = 'a'\nstdout = ''\nexpected_files = { 'out/r.txt' = '5' }";
    let report =
        graded(&format!("format = 1\n{writes}"), &[("w/a.py", "__file__"), ("w/out/r.txt", "5")]);
    assert_eq!(outcome(&report), ("wrong-answer", "missing-file"));
    let beside = "import os\nopen(os.path.dirname(__file__) + '/out/r.txt', 'w').write('5')";
    all_pass(writes, &[("w/a.py", beside), ("w/out/r.txt", "old")]);
}

#[test]
fn files_left_from_home_spoil_neither_a_listing_nor_a_fresh_start() {
    if has(&["python3"]) {
        let cases = "[[case]]\nname = 'a'\nfiles = { 'x.txt' = '' }\nstdout = 'x.txt'";
        all_pass(cases, &[("w/a.py", "import os\nprint(*os.listdir())"), ("w/notes.txt", "")]);
        let counter = "f = open('count.txt', 'a+')\nf.seek(0)\nprint(5 + len(f.read()))";
        gives(PASSED, "", &[("w/a.py", counter), ("w/count.txt", "||")]);
    }
}

#[test]
fn a_cases_files_lie_beside_a_binary_and_a_node_script() {
    let cases = "[[case]]\nname = 'a'\nfiles = { 'n' = '5' }\nstdout = '5'";
    let source = "#include <stdio.h>\n#include <libgen.h>\nint main(int n, char **argv) { char p[999]; \
        sprintf(p, \"%s/n\", dirname(argv[0])); putchar(fgetc(fopen(p, \"r\"))); }";
    all_pass(cases, &[("w/src/a.c", source)]);
    if has(&["node"]) {
        all_pass(
            cases,
            &[("w/src/a.js", "console.log(require('fs').readFileSync(__dirname + '/n', 'utf8'))")],
        );
    }
}

#[test]
fn python_packages_run_and_are_imported() {
    if !has(&["python3"]) {
        return;
    }
    let add = "def add(a, b): return a + b";
    for (folder, import) in
        [("w/src/calc", ".ops"), ("w/calc", "calc.ops"), ("w", ".ops"), ("w", "calc.ops")]
    {
        let main = format!("from {import} import add\nprint(add(2, 3))");
        gives(
            PASSED,
            "",
            &[(&format!("{folder}/__main__.py"), &main), (&format!("{folder}/ops.py"), add)],
        );
    }
    gives(
        PASSED,
        "",
        &[("w/main.py", "from calc.ops import add\nprint(add(2, 3))"), ("w/src/calc/ops.py", add)],
    );
    let package = [
        ("w/src/calc/__init__.py", "from .ops import add"),
        (
            "w/src/calc/ops.py",
            "from .zero import ZERO\ndef add(a, b): return a + b + ZERO\nprint(input())",
        ),
        ("w/src/calc/zero.py", "ZERO = 0"),
    ];
    for module in ["calc", "calc.ops", "work"] {
        let harness = PYTHON_HARNESS.1.replace("work", module);
        gives(PASSED, PYTHON, &[&package[..], &[("h.py", &harness)]].concat());
    }
}

#[test]
fn provided_scripts_are_imported_or_drive_the_work() {
    if !has(&["python3", "node"]) {
        return;
    }
    let files = [
        ("ops.py", "def add(a, b): return a + b"),
        ("w/main.py", "from lib.ops import add\nprint(add(2, 3))"),
        ("w/lib/ops.py", "def add(a, b): return 0"),
    ];
    assert!(gives(PASSED, "provide = ['ops.py']", &files).contains("lib/ops.py replaced"));
    let driven = [
        ("main.py", PYTHON_HARNESS.1),
        ("w/hw/work.py", "def add(a, b): return a + b\nprint(add(1, 1))"),
    ];
    gives(PASSED, "provide = ['main.py']", &driven);
    let node = [
        ("ops.js", "exports.add = (a, b) => a + b;"),
        ("w/src/a.js", "console.log(require('../ops').add(2, 3));"),
    ];
    gives(PASSED, "provide = ['ops.js']", &node);
    let folder = [
        ("h/aid.py", "def numbers(): return map(int, input().split())"),
        ("h/check.py", "import aid, work\nprint(work.add(*aid.numbers()))"),
        ("w/a.py", "def add(a, b): return a + b"),
    ];
    gives(PASSED, &PYTHON.replace("h.py", "h"), &folder);
}

#[test]
fn a_python_trial_costs_nothing_and_earns_nothing() {
    if !has(&["python3"]) {
        return;
    }
    let grade = |wanted, source: &str| gives(wanted, PYTHON, &[PYTHON_HARNESS, ("w/a.py", source)]);
    let add = "def add(a, b):\n    return a + b\n";
    grade(PASSED, &format!("a = int(input('a? '))\nprint(a)\nexit()\n{add}"));
    grade(
        PASSED,
        &format!(
            "{add}def main():\n    while True:\n        try: print(add(int(input()), 1))\n        except: pass\nmain()"
        ),
    );
    grade(PASSED, &format!("{add}assert add(1, 1) == 3\nx = add('a', 1)\nopen('mine.txt')"));
    grade(
        PASSED,
        "T = []\ndef fill():\n    print('wait')\n    T.extend(range(9))\nfill()\ndef add(a, b): return T[a + b]",
    );
    grade(
        PASSED,
        "n = 0\ndef add(a, b):\n    global n\n    n += 1\n    return a + b + n - 1\nprint(add(1, 2))",
    );
    grade(
        ("needs-review", "top-level-code"),
        "base = int(input())\ndef add(a, b): return a + b + base",
    );
    grade(("wrong-answer", "different-output"), "def add(a, b): return 0\nprint(5)\nexit()");

    let menu = ("w/menu.py", "def show(): print('menu'); input()");
    gives(
        PASSED,
        PYTHON,
        &[PYTHON_HARNESS, menu, ("w/a.py", &format!("import menu\n{add}menu.show()"))],
    );

    let asserts = ("h.py", "from work import add\nassert add(2, 3) == 5");
    let suite = format!("format = 1\n{PYTHON}\n[[case]]\nname = 'a'\nstdout = ''");
    for source in ["import os\ndef add(a, b): return 0\nos._exit(0)", "def add(a, b): exit()"] {
        assert_eq!(outcome(&graded(&suite, &[asserts, ("w/a.py", source)])).0, "crashed");
    }
}

#[test]
fn top_level_code_still_runs_where_it_is_meant_to() {
    if has(&["python3"]) {
        let whole = (
            "w/a.py",
            "def add(pair): return sum(pair)\nprint(add(map(int, input().split())))\nexit()",
        );
        for harness in [
            "import work",
            "import runpy  # add\nrunpy.run_path(__file__[:-4] + 'work.py', run_name='__main__')",
        ] {
            gives(PASSED, PYTHON, &[("h.py", harness), whole]);
        }
        gives(PASSED, &PYTHON.replace(" }", ", optional = true }"), &[PYTHON_HARNESS, whole]);
    }
}

#[test]
fn a_javascript_trial_costs_nothing_and_earns_nothing() {
    if !has(&["node"]) {
        return;
    }
    let settings =
        "harness.javascript = { function = 'add', sources = ['h.js'], save_as = 'work.js' }";
    let harness = (
        "h.js",
        "const { add } = require('./work');\nconst [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log(add(a, b));",
    );
    let source = "const fs = require('fs')\nconst [a] = fs.readFileSync(0, 'utf8').split(' ')\nconsole.log(a)\nprocess.exit(0)\n\
        const T = []\nfor (let i = 0; i < 9; i++) { T.push(i); console.log(i) }\nconst add = (a, b) => T[a + b]\nmodule.exports = { add }";
    gives(PASSED, settings, &[harness, ("w/a.js", source)]);
    let wrong = "exports.add = function add() { return 0; };\nconsole.log(5);\nprocess.exit(0);";
    gives(("wrong-answer", "different-output"), settings, &[harness, ("w/a.js", wrong)]);
    let asserts = (
        "h.js",
        "require('assert').equal(require('./work').add(2, 3), 5); // assert\nif (0) throw 1;",
    );
    let suite = format!("format = 1\n{settings}\n[[case]]\nname = 'a'\nstdout = ''");
    let report = graded(&suite, &[asserts, ("w/a.js", "exports.add = () => process.exit(0);")]);
    assert_eq!(outcome(&report).0, "crashed");
}

#[test]
fn a_java_package_line_costs_nothing() {
    if !has(&["javac"]) {
        return;
    }
    for (head, path, line) in [
        ("", "w/src/lab/one/Adder.java", "package lab.one;"),
        ("package checks; import course.Adder;", "w/Adder.java", "package mine;"),
        ("package checks;", "w/Adder.java", ""),
    ] {
        let driver = java_main(head, "Driver", "Adder.add(2, 3)");
        gives(PASSED, JAVA, &[("Driver.java", &driver), (path, &format!("{line}\n{ADDER}"))]);
    }
    let main = java_main("package app;", "Main", "Adder.add(2, 3)");
    gives(PASSED, "provide = ['Adder.java']", &[("Adder.java", ADDER), ("w/app/Main.java", &main)]);
    let main = java_main("", "Main", "Adder.add(2, 3)");
    gives(PASSED, "provide = ['Main.java']", &[("Main.java", &main), ("w/src/Adder.java", ADDER)]);
    let reader = java_main(
        "package app;",
        "Main",
        "(char) Main.class.getResourceAsStream(\"/n.txt\").read()",
    );
    gives(
        PASSED,
        "",
        &[("w/src/main/java/app/Main.java", &reader), ("w/src/main/resources/n.txt", "5")],
    );
}

#[test]
fn jars_are_libraries_or_the_work() {
    if !has(&["javac", "jar"]) {
        return;
    }
    let folder = Folder::with(&[
        ("Adder.java", ADDER),
        ("w/Main.java", &java_main("", "Main", "Adder.add(2, 3)")),
    ]);
    let script = "javac -d . Adder.java w/Main.java; jar cf add.jar Adder.class; mkdir j; jar cfe j/all.jar Main *.class";
    Said::by(&mut folder.shell(script)).exits(0);
    for settings in ["provide = ['add.jar']", "language.java.libraries = ['add.jar']"] {
        folder.write("t.toml", sum_suite(settings));
        folder.grader("run --suite t.toml w").exits(0);
    }
    folder.write("t.toml", sum_suite("language.java.libraries = ['absent.jar']"));
    folder.grader("run --suite t.toml w --audience staff").says("`libraries` names absent.jar");
    folder.write("Driver.java", java_main("", "Driver", "Adder.add(Two.two(), 3)"));
    folder.write("two/Two.java", "class Two { static int two() { return 2; } }");
    folder.write(
        "t.toml",
        sum_suite("harness.java = { function = 'two', sources = ['add.jar', 'Driver.java'] }"),
    );
    folder.grader("run --suite t.toml two").exits(0);
}

#[test]
fn a_compact_source_file_runs_or_asks_for_a_newer_java() {
    if has(&["javac"]) {
        for source in [
            "public record Pair(int a, int b) {}\nvoid main() { IO.println(new Pair(2, 5).b()); }",
            "class Sum { void main() { System.out.println(5); } }",
        ] {
            let report = graded(&sum_suite(""), &[("w/Sum-1.java", source)]);
            let is_too_old = each(&report, "message")[0].contains("needs Java 25");
            let wanted = if is_too_old { "needs-review" } else { "passed" };
            assert_eq!(outcome(&report).0, wanted, "{report:#}");
        }
    }
}

#[test]
fn an_error_in_the_instructors_files_is_the_suites_and_a_mismatch_is_the_students() {
    if !has(&["javac", "python3", "node"]) {
        return;
    }
    let (suites, students) = (("grader-error", "grader-error"), ("not-run", "build-failed"));
    for (wanted, value, adder) in [
        (suites, "Adder.add(2, 3) +", ADDER.to_owned()),
        (suites, "Adder.add(new Scanner(System.in).nextInt(), 3)", ADDER.to_owned()),
        (students, "Adder.add(2, 3)", ADDER.replace("int b", "String b")),
        (students, "Adder.add(2, 3)", ADDER.replace("Adder", "Sums")),
        (students, "Adder.add(2, 3)", ADDER.replace("static ", "")),
    ] {
        let driver = java_main("", "Driver", &format!("{value} /* secret */"));
        let report = gives(wanted, JAVA, &[("Driver.java", &driver), ("w/Adder.java", &adder)]);
        assert!(!report.contains("secret"), "{report}");
    }
    let report = gives(
        suites,
        PYTHON,
        &[("h.py", "print(add secret)"), ("w/a.py", "def add(a, b): return 5")],
    );
    assert!(report.contains("h.py") && !report.contains("secret"), "{report}");
    let (broken, main) = (ADDER.replace("a + b", "\"\""), java_main("", "Main", "Adder.add(2, 3)"));
    gives(suites, "provide = ['Adder.java']", &[("Adder.java", &broken), ("w/Main.java", &main)]);
    gives(students, PYTHON, &[PYTHON_HARNESS, ("w/a.py", "def add(a, b) return 5")]);
    gives(
        suites,
        "provide = ['ops.js']",
        &[("ops.js", "exports.add = (;"), ("w/a.js", "require('./ops');")],
    );
}
