//! Right work is found, however it is handed in.

use serde_json::Value;

use crate::support::*;

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
const WRONG: &str = "input()\nprint(0)\n";
const MODULE: &str = "def add(a, b):\n    return a + b\n";
const USER: &str = "from util import add\nprint(add(*map(int, input().split())))\n";
const C_MAIN: &str = "#include <stdio.h>\nint add(int, int);\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";
const JAVA: &str = "public class Sum {\n  static int add(int a, int b) { return a + b; }\n  \
    public static void main(String[] words) {\n    var in = new java.util.Scanner(System.in);\n    \
    System.out.println(add(in.nextInt(), in.nextInt()));\n  }\n}\n";

fn folder(settings: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(settings));
    folder
}

fn shell(folder: &Folder, script: &str) {
    Said::by(&mut folder.shell(script)).exits(0);
}

fn run(settings: &str, files: &[(&str, &str)]) -> Said {
    folder(settings, files).grader("run --suite t.toml w")
}

/// The files of the program that was chosen, whether or not it builds.
fn chosen(settings: &str, files: &[(&str, &str)]) -> Value {
    folder(settings, files).report("--suite t.toml w")["assignments"][0]["build"]["files"].clone()
}

#[test]
fn archives_are_known_by_their_contents() {
    if !has(&["python3"]) {
        return;
    }
    let folder = folder("", &[("hw/util.py", MODULE), ("hw/go.py", USER), ("one.py", RIGHT)]);
    shell(
        &folder,
        "mkdir w; tar cf w/1.tar hw; tar czf w/2.TGZ ./hw hw/go.py; tar czf w/3.zip hw
         python3 -m zipfile -c w/4 hw; python3 -m tarfile -c w/5.tar.xz hw
         python3 -m tarfile -c w/6.tar.bz2 hw; gzip -c one.py > w/7.PY.GZ; tar cf w/8 -C w 4",
    );
    for name in ["1.tar", "2.TGZ", "3.zip", "4", "5.tar.xz", "6.tar.bz2", "7.PY.GZ", "8"] {
        folder.grader(&format!("run --suite t.toml w/{name}")).exits(0).never_says("link");
    }
}

#[test]
fn a_damaged_or_hostile_tar_goes_to_review() {
    let folder = folder("", &[("hw/go.py", RIGHT)]);
    shell(
        &folder,
        "tar czf whole hw; head -c 40 whole > cut.tgz; tar cPf out.tar hw/../hw/go.py
         head -c 135000000 /dev/zero | gzip -1 > big.py.gz
         tar cf 1 hw; tar cf 2 1; tar cf 3 2; tar cf deep 3",
    );
    for (name, why) in [
        ("cut.tgz", "cannot be read"),
        ("out.tar", "leads out of it"),
        ("big.py.gz", "more than 128 MiB"),
        ("deep", "more than 3 deep"),
    ] {
        folder.grader(&format!("run --suite t.toml {name}")).exits(4).says(why);
    }
}

#[test]
fn data_and_documents_stay_whole() {
    if !has(&["python3"]) {
        return;
    }
    let reader = "import gzip, os, zipfile\nos.chdir(os.path.dirname(__file__))\n\
        assert zipfile.is_zipfile('corpus.zip') and zipfile.is_zipfile('report.' + 'docx')\n\
        print(gzip.open('five' + '.gz', 'rt').read())\n";
    let folder = folder("", &[("w/go.py", reader)]);
    folder.zip("w/corpus.zip", &[("sample.py", WRONG)]);
    folder.zip("w/report.docx", &[("[Content_Types].xml", ""), ("macro.py", WRONG)]);
    shell(&folder, "printf 5 | gzip > w/five.gz; tar czf all.tgz w");
    folder.grader("run --suite t.toml w").exits(0);
    folder.grader("run --suite t.toml all.tgz").exits(0);
    folder.grader("run --suite t.toml w/report.docx").exits(4).says("may be in report.docx");
}

#[test]
fn a_jar_is_source_an_executable_or_a_library() {
    if !has(&["javac", "python3"]) {
        return;
    }
    let folder = folder("", &[("Sum.java", JAVA), ("w/go.py", RIGHT)]);
    shell(&folder, "javac Sum.java");
    let class = std::fs::read(folder.path("Sum.class")).unwrap();
    folder.zip("source.jar", &[("Sum.java", JAVA.as_bytes()), ("Sum.class", &class)]);
    let manifest = b"Main-Class: Sum\n".as_slice();
    folder.zip("runs.jar", &[("META-INF/MANIFEST.MF", manifest), ("Sum.class", &class)]);
    folder.zip("classes.jar", &[("Sum.class", &class)]);
    folder.zip("w/library.jar", &[("Main.java", "class Main { void main() {} }")]);
    for (name, status) in [("source.jar", 0), ("runs.jar", 0), ("classes.jar", 4), ("w", 0)] {
        folder.grader(&format!("run --suite t.toml {name}")).exits(status);
    }
}

#[test]
fn a_notebook_is_its_code_cells() {
    if !has(&["python3"]) {
        return;
    }
    let notebook = |code: &str| {
        let cell = |kind, text| serde_json::json!({"cell_type": kind, "source": [text]});
        let setup = "%matplotlib inline\n!pip install nothing\nx = (7\n  % 2)";
        let cells = [cell("markdown", "# Sums"), cell("code", setup), cell("code", code)];
        serde_json::json!({ "cells": cells }).to_string()
    };
    run("", &[("w/a.ipynb", &notebook(USER)), ("w/util.py", MODULE)]).exits(0);
    run("", &[("w/a.ipynb", &notebook(WRONG))]).exits(1);
    run("", &[("w/a.ipynb", &notebook(WRONG)), ("w/go.py", RIGHT)]).exits(0);
    run("", &[("w/a.ipynb", &notebook("%run other.py"))]).exits(4).says("a.ipynb");
}

#[test]
fn what_cannot_be_graded_is_listed_for_review() {
    for name in ["a.rar", "a.7Z", "scan.pdf", "a.png", "Sum.class", "sum.go", "a.mp4", ".sum.py"] {
        run("", &[(&format!("w/{name}"), "x"), ("w/README.md", "x")]).exits(4).says(name);
    }
    run("", &[("w/.DS_Store", "x")]).exits(4).says(".DS_Store");
    let handout = [
        ("task.pdf", "task"),
        ("w/hw1.pdf", "task"),
        ("w/README.md", "x"),
        ("w/.gitignore", "x"),
        ("w/.DS_Store", "x"),
        ("w/src/.gitkeep", ""),
        ("w/.github/workflows/a.yml", "x"),
    ];
    run("statement = 'task.pdf'", &handout).exits(1).says("no work").never_says(".git");
}

#[test]
fn work_for_another_assignment_leaves_this_one_missing() {
    let suite = sum_suite("");
    let folder = Folder::with(&[
        ("s/alpha.toml", &suite),
        ("s/beta.toml", &suite),
        ("w/alpha.c", "int main(void) { return !fopen(\"words.txt\", \"r\"); }"),
        ("w/words.txt", "x"),
        ("w/alpha-report.pdf", "x"),
    ]);
    folder.grader("run --suite s w").says("There is no work for beta");
    folder.write("w/rest.rar", "x");
    folder.grader("run --suite s w").says("may be in rest.rar");
}

#[test]
fn work_among_litter_is_found() {
    if !has(&["python3"]) {
        return;
    }
    for place in ["x64", "X86/Debug", "venv", "cmake-build-debug"] {
        run("", &[(&format!("w/{place}/go.py"), RIGHT)]).exits(0);
    }
    let folder = folder("", &[("w/hw/go.py", RIGHT)]);
    shell(
        &folder,
        "cd w/hw; python3 -m venv --without-pip .; echo 'print(1)' > bin/activate_this.py
         touch CACHEDIR.TAG; cd ../..; tar czf w.tgz w",
    );
    folder.grader("run --suite t.toml w").exits(0).never_says("link");
    folder.grader("run --suite t.toml w.tgz").exits(0).never_says("link");
}

#[test]
fn a_project_keeps_what_its_build_needs_but_no_stale_object() {
    let script = "test -d empty && test -d kept && test -d obj && test -f .flags \
        && test -f given.o && test ! -e obj/sum.o && cc sum.c add.c -o sum";
    let settings =
        format!("build = {{ command = ['sh', '-c', '{script}'], run = './sum', tools = ['cc'] }}");
    let files = [
        ("w/sum.c", C_MAIN),
        ("w/add.c", C_ADD),
        ("w/kept/.gitkeep", ""),
        ("w/.flags", "-O1"),
        ("w/given.o", "x"),
        ("w/obj/sum.o", "x"),
    ];
    let folder = folder(&settings, &files);
    shell(&folder, "mkdir w/empty; tar cf w.tar w");
    folder.grader("run --suite t.toml w").exits(0);
    folder.grader("run --suite t.toml w.tar").exits(0);
}

#[test]
fn tests_are_known_by_what_they_do() {
    if !has(&["python3", "javac"]) {
        return;
    }
    let work =
        format!("{MODULE}if __name__ == '__main__':\n    print(add(*map(int, input().split())))\n");
    for test in [
        "import unittest\nfrom adder import add\nunittest.main()\n",
        "import adder\nassert adder.add(1, 1) == 2\n",
        "from adder import add\nprint(add(1, 1))\n",
        "import subprocess\nsubprocess.run(['python3', 'adder.py'])\n",
    ] {
        run("", &[("w/adder.py", &work), ("w/checks.py", test)]).exits(0);
    }
    let unguarded = format!("{MODULE}print(add(*map(int, input().split())))\n");
    let test = "import adder\nassert adder.add(1, 1) == 2\nprint('passed')\n";
    run("", &[("w/adder.py", &unguarded), ("w/checks.py", test)]).exits(0);
    let trial = "int add(int, int);\nint main(void) { return add(1, 1); }\n";
    run("", &[("w/go.c", C_MAIN), ("w/add.c", C_ADD), ("w/try.c", trial)]).exits(0);
    let junit = "import org.junit.Test;\npublic class Checks {\n  @Test void a() { Sum.add(1, 1); }\n  \
        public static void main(String[] words) {}\n}\n";
    let trial = "class Try { public static void main(String[] words) { Sum.add(1, 1); } }";
    run("", &[("w/Sum.java", JAVA), ("w/Checks.java", junit), ("w/Try.java", trial)]).exits(0);
    let files = [
        ("h/Main.java", "class Main {}"),
        ("w/Checks.java", junit),
        ("w/Sum.java", "class Sum { static int add(int a, int b) { return a + b; } }"),
    ];
    let harness = "harness.java = { function = 'add', sources = ['h/Main.java'] }";
    assert_eq!(chosen(harness, &files), serde_json::json!(["Sum.java"]));
}

#[test]
fn a_program_that_reads_through_a_module_is_no_test() {
    if !has(&["python3"]) {
        return;
    }
    let module = "def line():\n    return input()\ndef pair():\n    return map(int, line().split())\n\
        if __name__ == '__main__':\n    print(list(pair()))\n";
    let user = "import reading\na, b = reading.pair()\nassert a > 0\nprint(a + b)\n";
    run("", &[("w/reading.py", module), ("w/go.py", user)]).exits(0);
}

#[test]
fn an_answer_with_its_own_tests_is_no_test() {
    if !has(&["python3"]) {
        return;
    }
    let answer = format!("import unittest\n{MODULE}");
    let files = [("h/run.py", "pass"), ("w/adder.py", &answer), ("w/play.py", WRONG)];
    let harness = "harness.python = { function = 'add', sources = ['h/run.py'] }";
    assert_eq!(chosen(harness, &files), serde_json::json!(["adder.py"]));
}

#[test]
fn a_package_starts_at_its_main() {
    if !has(&["python3"]) {
        return;
    }
    let files = [
        ("w/pkg/__init__.py", "from .util import add\n"),
        ("w/pkg/__main__.py", "from . import add\n"),
        ("w/pkg/t.py", WRONG),
        ("w/pkg/util.py", MODULE),
    ];
    assert_eq!(
        chosen("", &files),
        serde_json::json!(["pkg/__main__.py", "pkg/__init__.py", "pkg/util.py"])
    );
}

#[test]
fn an_answer_may_be_all_in_a_header() {
    let harness =
        |name| format!("harness.{name} = {{ function = 'add', sources = ['h/main.{name}'] }}");
    for (name, header) in [
        ("c", C_ADD),
        ("cpp", "template <class T> struct Sum { T add(T a, T b) const { return a + b; } };"),
    ] {
        let files = [(&*format!("h/main.{name}"), C_MAIN), ("w/sum.h", header)];
        let report = folder(&harness(name), &files).report("--suite t.toml w");
        let build = &report["assignments"][0]["build"];
        assert_eq!((&build["files"][0], &build["language"]), (&"sum.h".into(), &name.into()));
    }
}

#[test]
fn required_files_with_no_grammar_are_one_program() {
    let settings = "required_files = ['b.sql', 'a.sql']\n\
        language.sql = { extensions = ['sql'], run = ['cat', '{folder}/{entry}'] }";
    let files = [("w/a.sql", "4\n"), ("w/b.sql", "5\n"), ("w/c.sql", "6\n")];
    assert_eq!(chosen(settings, &files), serde_json::json!(["b.sql", "a.sql"]));
}

#[test]
fn a_copy_of_a_provided_file_is_no_part_of_the_work() {
    let (settings, edited) = ("provide = ['p/main.c']", format!("int extra;\n{C_MAIN}"));
    let mut files = vec![("p/main.c", C_MAIN), ("w/main.c", C_MAIN)];
    run(settings, &files).exits(1).says("no work");
    files[1].1 = &edited;
    run(settings, &files).exits(4).says("may be in main.c");
    files.extend([
        ("w/add.c", C_ADD),
        ("w/unused.c", "int a_longer_function_than_add(int a, int b) { return 0; }"),
    ]);
    assert_eq!(chosen(settings, &files), serde_json::json!(["add.c"]));
}

#[test]
fn the_work_that_was_done_beats_the_starter() {
    if !has(&["python3"]) {
        return;
    }
    let beside = |own: &str, other: (&str, &str)| {
        run("starter = 's'", &[("s/main.py", WRONG), ("w/main.py", own), other])
    };
    let signed = "\"\"\"By Ada.\"\"\"\r\n# Ada\r\ninput( )\r\n\r\nprint(0)  # to do\r\n";
    beside(signed, ("w/solve.py", RIGHT)).exits(0);
    beside(signed, ("w/solve.rar", "x")).exits(4).says("only the starter");
    beside(&format!("author = 'Ada'\n{WRONG}"), ("w/solve.py", RIGHT)).exits(4).says("solve.py");
    beside(RIGHT, ("w/plot.py", "print('*')")).exits(0);
    beside(signed, ("w/README.md", "x")).exits(1);
}

#[test]
fn a_script_is_in_the_language_of_its_first_line() {
    if !has(&["python3"]) {
        return;
    }
    let python = format!("#!/usr/bin/env python3\n{RIGHT}");
    run("languages = ['c']", &[("w/sum", &python)])
        .exits(1)
        .says("in python, which is not allowed");
    run("languages = ['c']", &[("w/sum", "#!/bin/sh\necho 5\n")]).exits(1);
    run("languages = ['python']", &[("w/sum", &python)]).exits(0);
    run("source = 'required'", &[("w/sum", &python)]).exits(0);
    let folder = folder(
        "languages = ['c']\nreference = 'key'",
        &[("key", &python), ("a.c", C_MAIN), ("b.c", C_ADD)],
    );
    shell(&folder, "cc a.c b.c -o sum");
    folder.grader("run --suite t.toml sum").exits(1);
    folder.grader("run --suite t.toml --reference").exits(0);
}

/// "score status" for each student, in the order of their ids.
fn grades(folder: &Folder) -> Vec<String> {
    folder.grader("class --suite t.toml in --out out");
    let rows = csv::Reader::from_path(folder.path("out/grades.csv")).unwrap().into_records();
    rows.map(Result::unwrap).map(|row| format!("{} {}", &row[2], &row[4])).collect()
}

#[test]
fn a_later_upload_is_completed_from_earlier_ones() {
    if !has(&["python3"]) {
        return;
    }
    let broken = MODULE.replace('+', "-");
    let with_trial = format!("{MODULE}print(add(1, 1))\n");
    let students: [(&[(&str, &str)], &str); 9] = [
        (&[("util.py", MODULE), ("main.py", USER)], "1 graded"),
        (&[("main.py", USER), ("util.py", MODULE)], "1 graded"),
        (&[("util.py", &broken), ("main.py", USER), ("util.py", MODULE)], "1 graded"),
        (&[("util.py", MODULE), ("util.py", &broken), ("main.py", USER)], "0 graded"),
        (&[("main.py", WRONG), ("second.py", RIGHT)], "1 graded"),
        (&[("main.py", RIGHT), ("second.py", WRONG)], "0 graded"),
        (&[("add.c", C_ADD), ("main.c", C_MAIN)], "1 graded"),
        (&[("main.c", C_MAIN), ("add.c", C_ADD)], "1 graded"),
        (&[("main.py", USER), ("util.py", &with_trial)], " needs-review"),
    ];
    let folder = folder("", &[]);
    for (id, (uploads, _)) in students.iter().enumerate() {
        for (minute, (name, text)) in uploads.iter().enumerate() {
            folder.write(&format!("in/{id}-7 - Mia - Oct 2, 2026 90{minute} PM/{name}"), text);
        }
    }
    assert_eq!(grades(&folder), students.map(|(_, grade)| grade));
}

#[test]
fn typed_text_goes_to_review() {
    let receipt = |id: &str, text: &str| {
        format!(
            "Name: A B ({id})\n\nSubmission Field:\n{text}\n\nComments:\nThere are no student \
             comments for this assignment.\n\nFiles:\nNo files were attached to this submission.\n"
        )
    };
    let nothing = "There is no student submission text data for this assignment.";
    let blackboard = [
        ("in/HW_ada_attempt_2026-10-02-21-05-09.txt", &*receipt("ada", "<p>print(5)</p>")),
        ("in/HW_bob_attempt_2026-10-02-21-05-09.txt", &receipt("bob", nothing)),
    ];
    assert_eq!(grades(&folder("", &blackboard)), [" needs-review", "0 missing"]);
    for name in ["in/mia_4021_text.html", "in/Mia_55_assignsubmission_onlinetext/onlinetext.html"] {
        assert_eq!(grades(&folder("", &[(name, "<p>print(5)</p>")])), [" needs-review"]);
    }
}
