//! The repository that students start from: building by hand, and updating it once it is published.

use crate::support::*;

const SOLVER: &str = r#"#include "cryptarithm.h"
#include <iostream>
#include "set.h"
#include "strlib.h"
using namespace std;

static bool search(Cryptarithm& puzzle, Set<int> taken) {
    for (char symbol : puzzle.op1 + puzzle.op2 + puzzle.sum) {
        if (isdigit(symbol)) continue;
        for (int digit = 0; digit < 10; digit++) {
            if (taken.contains(digit)) continue;
            puzzle.replace(symbol, digit);
            taken.add(digit);
            if (search(puzzle, taken)) return true;
            taken.remove(digit);
            puzzle.unreplace(symbol, digit);
        }
        return false;
    }
    return stringToInteger(puzzle.op1) + stringToInteger(puzzle.op2) == stringToInteger(puzzle.sum);
}

void cryptaSolver(Cryptarithm& puzzle) {
    if (search(puzzle, {})) cout << puzzle;
}
"#;

#[test]
fn a_student_builds_the_bundled_function_by_hand_and_ci_grades_it() {
    if !has(&["make", "git"]) {
        return;
    }
    let folder = Folder::new();
    folder.grader("init course").exits(0);
    let suite = folder.read("course/cryptarithm.toml");
    let lines = suite.lines().filter(|line| !line.starts_with("reference"));
    folder.write("course/cryptarithm.toml", Vec::from_iter(lines).join("\n"));
    folder.grader("export student --suite course --out repo").exits(0);
    std::fs::remove_dir_all(folder.path("course")).unwrap();
    assert!(folder.files_with("repo", "secret =").is_empty());

    folder.write("repo/cryptarithm/cryptarithm.cpp", SOLVER);
    let by_hand = "cd repo/cryptarithm; echo I BB ILL | make -s run; cd ..; git init -q; git add .; git ls-files";
    let said = Said::by(&mut folder.shell(by_hand)).exits(0).says("100");
    said.says(".support/main.cpp").says(".exported.json").never_says(".build/");

    let workflow = folder.read("repo/.github/workflows/grade.yml");
    let arguments = workflow.split("grader\" run ").nth(1).unwrap().split(" ||").next().unwrap();
    let push = format!("cd repo; grader run {arguments} --case 'drawn*' --format json");
    let report = Said::by(&mut folder.shell(&push)).json();
    assert_eq!(report["assignments"][0]["build"]["files"].as_array().unwrap().len(), 1, "{report}");
    let verdicts = each(&report, "verdict");
    assert!(!verdicts.is_empty() && verdicts.iter().all(|it| *it == "passed"), "{report}");
}

#[test]
fn a_function_is_tried_by_hand_in_each_language_of_its_harness() {
    if !has(&["make", "python3"]) {
        return;
    }
    let harnesses = "starter = 'digits.cpp'
        harness.cpp = { function = 'digitSum', sources = ['main.cpp'] }
        harness.python = { function = 'digit_sum', sources = ['main.py'], save_as = 'submission.py' }";
    let main = "#include <iostream>\nint digitSum(int);\n\
        int main() { int n; std::cin >> n; std::cout << digitSum(n) << std::endl; }";
    let folder = Folder::with(&[
        ("course/t.toml", &sum_suite(harnesses)),
        ("course/digits.cpp", "int digitSum(int) { return 0; }"),
        ("course/main.cpp", main),
        ("course/main.py", "from submission import digit_sum\nprint(digit_sum(int(input())))"),
    ]);
    folder.grader("export student --suite course --out repo").exits(0);
    Said::by(&mut folder.shell("cd repo; echo 12 | make -s run")).exits(0).says("0\n");
    folder.write("repo/submission.py", "def digit_sum(n):\n    return n + 30");
    let readme = folder.read("repo/README.md");
    let command = readme.split('`').find(|part| part.contains("python3")).unwrap();
    Said::by(&mut folder.shell(&format!("cd repo; echo 12 | {command}"))).exits(0).says("42");
}

fn suite(second_case: &str) -> String {
    let first = sum_suite("statement = 'task.md'\nstarter = 'sum.py'");
    format!(
        "{first}[[case]]\nname = 'negative'\nstdin = '-7070 1'\nstdout = '-7069'\n{second_case}"
    )
}

const EXPORT: &str = "export student --suite s --out repo";

fn published() -> Folder {
    let folder =
        Folder::with(&[("s/t.toml", &suite("")), ("s/task.md", "Add.\n"), ("s/sum.py", "pass\n")]);
    folder.grader(EXPORT).exits(0);
    folder
}

#[test]
fn an_update_replaces_our_files_and_removes_a_case_that_is_now_hidden() {
    let folder = published();
    folder.write("repo/notes.txt", "mine");
    folder.write("repo/README.md", "edited");
    folder.write("repo/statement.md", "Add.\r\n");
    folder.grader(EXPORT).exits(0).never_says("README.md").never_says("history");

    folder.write("s/t.toml", suite("hidden = true"));
    folder.write("s/task.md", "Add two numbers.");
    for first in [true, false] {
        let said = folder.grader(EXPORT).exits(0).says("README.md was left as it is");
        assert_eq!(
            said.stderr.contains("git history") && said.stderr.contains("t/negative"),
            first
        );
    }
    assert_eq!(
        (folder.files_with("repo", "7070"), folder.files_with("repo", "negative")),
        (vec![], vec![])
    );
    let texts =
        ["notes.txt", "README.md", "statement.md"].map(|it| folder.read(&format!("repo/{it}")));
    assert_eq!(texts, ["mine", "edited", "Add two numbers."]);
    folder.grader("run --suite repo/.grader -- echo 5").exits(0);
}

#[test]
fn an_update_writes_nothing_where_it_cannot_tell_its_own_files() {
    let folder = published();
    folder.write("s/task.md", "New.");
    folder.write("repo/.grader/t.toml", "edited");
    folder.grader(EXPORT).exits(2).says(".grader/t.toml");
    folder.write("repo/.grader/.exported.json", r#"{"files": {"../s/t.toml": ""}, "cases": []}"#);
    folder.grader(EXPORT).exits(2).says("is damaged");
    std::fs::remove_file(folder.path("repo/.grader/.exported.json")).unwrap();
    folder.grader(EXPORT).exits(2).says("remove its folder .grader");
    std::fs::remove_dir_all(folder.path("repo/.grader")).unwrap();
    folder.grader(EXPORT).exits(0).says("statement.md was left as it is");
    assert_eq!(folder.read("repo/statement.md"), "Add.\n");
    folder.grader("export student --suite s --out s").exits(2).says("is not empty");
}

#[test]
#[cfg(unix)]
fn an_update_follows_no_link() {
    let folder = published();
    folder.write("s/task.md", "New.");
    std::fs::rename(folder.path("repo/statement.md"), folder.path("elsewhere.md")).unwrap();
    std::os::unix::fs::symlink("../elsewhere.md", folder.path("repo/statement.md")).unwrap();
    folder.grader(EXPORT).exits(0).says("statement.md was left");
    assert_eq!(folder.read("elsewhere.md"), "Add.\n");
}

#[test]
fn a_private_harness_is_not_handed_out_for_building_by_hand() {
    let suite = sum_suite("[harness.c]\nfunction = 'add'\nsources = ['main.c', 'tricky.c']")
        + "[[case]]\nname = 'h'\nhidden = true\nargs = ['tricky']\nstdout = '1'";
    let folder = Folder::with(&[
        ("s/t.toml", &suite),
        ("s/main.c", "int main() {}"),
        ("s/tricky.c", "int n = 9191;"),
    ]);
    folder.grader(EXPORT).exits(0);
    assert_eq!(
        (folder.files_with("repo", "9191"), folder.files_with("repo", "tricky")),
        (vec![], vec![])
    );
    assert!(folder.read("repo/Makefile").contains(".support/main.c"));
}
