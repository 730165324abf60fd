//! Each export, run as its platform would run it, with no network.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::*;

const SUITE: &str = r#"format = 1
# MARKER in a comment
statement = "statement.md"
reference = "reference.c"
starter = "starter/double.c"
secret = "MARKER-secret"
[[criterion]]
name = "doubles"
points = 10
[[case]]
name = "small"
criterion = "doubles"
stdin = "2"
stdout = "4"
[[case]]
name = "drawn"
criterion = "doubles"
generate = { program = "generate", count = 2 }
[[case]]
name = "MARKER-name"
criterion = "doubles"
hidden = true
stdin = "7 MARKER"
stdout = "14"
"#;
const RIGHT: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }";
const ECHO: &str = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) > 0;) putchar(c), fputc(c, stderr); }";

fn exported(target: &str, out: &str) -> (Folder, Said) {
    let folder = Folder::with(&[
        ("s/double.toml", SUITE),
        ("s/statement.md", "Double it."),
        ("s/reference.c", &format!("// MARKER\n{RIGHT}")),
        ("s/starter/double.c", "int main() {}"),
        ("s/generate", "#!/bin/sh\necho $(($1 % 1000 + 1)) # MARKER"),
    ]);
    let said = folder
        .grader(&format!(
            "export {target} --suite s --out {out} --grader-source https://example.edu/grader.git"
        ))
        .exits(0);
    (folder, said)
}

fn yaml(text: &str) -> Yaml {
    YamlLoader::load_from_str(text).unwrap().remove(0)
}

#[test]
fn a_students_repository_is_red_then_green_and_keeps_no_secret() {
    let (folder, _) = exported("student", "repo");
    assert_eq!(folder.files_with("repo", "MARKER"), [] as [std::path::PathBuf; 0]);
    assert!(
        folder
            .read("repo/README.md")
            .contains("7.5 of 10 points. The other 2.5 points are graded elsewhere")
    );
    assert_eq!(folder.read("repo/statement.md"), "Double it.");
    std::fs::remove_dir_all(folder.path("s")).unwrap();
    folder.write("temp/grader/bin/.keep", "");
    symlink(GRADER, folder.path("temp/grader/bin/grader")).unwrap();
    let workflow = yaml(&folder.read("repo/.github/workflows/grade.yml"));
    let step = workflow["jobs"]["grade"]["steps"].as_vec().unwrap().last().unwrap()["run"]
        .as_str()
        .unwrap();
    let push = || {
        let variables =
            [("RUNNER_TEMP", "temp"), ("GITHUB_WORKSPACE", "repo"), ("GITHUB_OUTPUT", "output")]
                .map(|(name, path)| (name, folder.path(path)));
        Said::by(
            folder
                .shell(step)
                .current_dir(folder.path("repo"))
                .envs(variables)
                .env("GITHUB_ACTIONS", "true"),
        )
    };
    push().exits(1);
    folder.write("repo/double.c", RIGHT);
    push().exits(0);
    assert!(folder.read("output").contains("score=7.5\n"));
    folder.write("repo/again/double.c", ECHO);
    push().exits(0).says("::warning title=Awaiting review");
    folder.write("s/t.toml", sum_suite(""));
    folder.grader("export student --suite s --out temp").exits(2).says("is not empty");
}

#[test]
fn the_bundled_suite_exports_to_a_repository_that_grades() {
    let folder = Folder::new();
    folder.grader(&format!("export student --suite {} --out repo", project("fixtures"))).exits(0);
    assert!(folder.files_with("repo", "DONALD").is_empty());
    let samples = project("fixtures/cryptarithm/samples");
    let script = format!(
        "cd repo; cp {samples}/stanford-sets.cpp cryptarithm/solver.cpp; grader run --suite .grader --assignment cryptarithm ."
    );
    let said = Said::by(&mut folder.shell(&script)).exits(4);
    said.says("This case passed, but the program is one of the assignment's own").never_says("✗");
}

#[test]
fn the_gitlab_job_writes_junit() {
    let (folder, _) = exported("gitlab", ".");
    folder.write(".grader-bin/bin/.keep", "");
    symlink(GRADER, folder.path(".grader-bin/bin/grader")).unwrap();
    let job = &yaml(&folder.read(".gitlab-ci.yml"))["grade"];
    let script: String =
        job["script"].as_vec().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    for (work, code, failures) in [(ECHO, 1, 4), (RIGHT, 0, 0)] {
        folder.write("double.c", work);
        Said::by(folder.shell(&script).env("CI_PROJECT_DIR", folder.root()))
            .exits(code)
            .never_says("MARKER");
        assert!(
            folder
                .read(job["artifacts"]["reports"]["junit"].as_str().unwrap())
                .contains(&format!("failures=\"{failures}\""))
        );
    }
}

fn gradescope() -> Folder {
    let (folder, _) = exported("gradescope", "upload.zip");
    zip::ZipArchive::new(std::fs::File::open(folder.path("upload.zip")).unwrap())
        .unwrap()
        .extract(folder.path("auto/source"))
        .unwrap();
    std::fs::set_permissions(folder.root(), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::remove_dir_all(folder.path("s")).unwrap();
    folder.write(
        "auto/submission_metadata.json",
        r#"{"users": [{"id": 1, "email": "ada@example.edu"}]}"#,
    );
    assert!(folder.read("auto/source/setup.sh").starts_with("#!/usr/bin/env bash\n"));
    folder
}

fn submit(folder: &Folder, work: &str) -> Value {
    folder.write("auto/submission/double.c", work);
    Said::by(
        &mut folder
            .shell("cd auto; cp -p source/run_autograder .; GRADER_ROOT=$PWD ./run_autograder"),
    )
    .exits(0);
    serde_json::from_str(&folder.read("auto/results/results.json")).unwrap()
}

#[test]
fn gradescope_gets_valid_results_even_if_the_grader_dies() {
    let folder = gradescope();
    assert_eq!(submit(&folder, RIGHT)["score"], 10);
    let results = submit(&folder, ECHO);
    assert_eq!(
        (&results["score"], &results["output_format"], &results["stdout_visibility"]),
        (&0.into(), &"text".into(), &"hidden".into())
    );
    let visibilities: Vec<_> = results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["visibility"].as_str().unwrap())
        .collect();
    assert_eq!(visibilities, ["visible", "after_published"]);
    assert!(
        !results.to_string().contains("MARKER")
            && folder.read("auto/results/staff.txt").contains("MARKER")
    );
    folder.write("auto/source/grader", "#!/bin/sh\nkill -KILL $$");
    assert!(submit(&folder, RIGHT)["output"].as_str().unwrap().contains("not your grade"));
}

#[test]
fn on_gradescope_a_program_is_kept_out_even_with_no_isolation() {
    if !rustix::process::geteuid().is_root() {
        return skip("Gradescope runs the grader as root");
    }
    let folder = gradescope();
    folder.write(
        "auto/source/run_autograder",
        folder
            .read("auto/source/run_autograder")
            .replace("--no-cache", "--no-cache --isolation none"),
    );
    let root = folder.path("auto").display().to_string();
    let prying = RIGHT.replace("int n;", &format!(
        r#"int n; if (!fopen("{root}/run_autograder", "r") || fopen("{root}/source/suite/double.toml", "r") || fopen("{root}/results/results.json", "a")) return 1;"#
    ));
    let results = submit(&folder, &prying);
    assert_eq!(
        (&results["score"], &results["extra_data"]["isolation"]),
        (&10.into(), &"none".into()),
        "{results}"
    );
}

#[test]
fn a_binary_that_cannot_run_there_is_refused() {
    let (folder, _) = exported("github", ".");
    let mut newer = std::fs::read("/bin/sh").unwrap();
    let at = memchr::memmem::find(&newer, b"GLIBC_2.").unwrap();
    newer[at + 8..at + 10].copy_from_slice(b"99");
    folder.write("newer", newer);
    for (binary, why) in [
        ("newer", "needs glibc 2.99"),
        ("s/generate", "not an x86-64 Linux program"),
        ("/bin/true", "cannot serve"),
    ] {
        folder
            .grader(&format!("export gradescope --suite s --out x.zip --binary {binary}"))
            .exits(2)
            .says(why)
            .says("+crt-static");
    }
}

#[test]
fn classroom50_gets_whole_numbers_and_no_secret() {
    if !has(&["python3"]) {
        return;
    }
    let (folder, said) = exported("classroom50", "bundle");
    said.says("cannot keep cases secret");
    assert!(folder.files_with("bundle/suite", "MARKER").is_empty());
    for (work, score) in [(ECHO, 0), (RIGHT, 8)] {
        folder.write("repo/double.c", work);
        let variables = "CLASSROOM=cs1 ASSIGNMENT=double OWNER=ada SUBMISSION_TAG=submit/1 COMMIT_URL=c RELEASE_URL=r CLASSROOM50_BUNDLE_DIR=../bundle";
        Said::by(&mut folder.shell(&format!(
            "chmod -x bundle/grader; cd repo; {variables} python3 ../bundle/autograder.py"
        )))
        .exits(0);
        let result: Value = serde_json::from_str(&folder.read("repo/result.json")).unwrap();
        let keys: Vec<&str> = result.as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(
            keys.join(" "),
            "assignment assignment_type classroom commit datetime max-score owner release review schema score submission tests"
        );
        assert_eq!(
            (result["score"].as_u64(), result["max-score"].as_u64()),
            (Some(score), Some(8))
        );
        assert_eq!(
            (&result["classroom"], &result["tests"][0]["passed"]),
            (&"cs1".into(), &(score == 8).into())
        );
        assert!(folder.read("repo/release-body.md").starts_with("## Score"));
    }
}

#[test]
fn the_slurm_jobs_grade_shards_and_merge_them() {
    let (folder, _) = exported("slurm", "jobs");
    [("ada", RIGHT), ("bo", ECHO), ("cy", RIGHT)]
        .iter()
        .for_each(|(id, work)| folder.write(&format!("in/{id}.c"), work));
    let script = "for task in 1 2; do SLURM_ARRAY_TASK_ID=$task jobs/grade.sbatch 2 in out; done; jobs/merge.sbatch 2 out";
    Said::by(&mut folder.shell(script)).exits(0);
    assert!(
        folder.read("out/grades.csv").ends_with(
            "ada,,10,10,graded,10,,,10\nbo,,0,10,graded,0,,,0\ncy,,10,10,graded,10,,,10\n"
        )
    );
}

#[test]
fn the_composite_action_grades() {
    let folder = Folder::with(&[
        ("my suite/a.toml", &sum_suite("")),
        ("my suite/b.toml", &sum_suite("")),
        ("grader/bin/.keep", ""),
    ]);
    symlink(GRADER, folder.path("grader/bin/grader")).unwrap();
    let action = yaml(&std::fs::read_to_string(project("action.yml")).unwrap());
    let step = action["runs"]["steps"].as_vec().unwrap().last().unwrap()["run"].as_str().unwrap();
    folder.write("work/a.c", "#include <stdio.h>\nint main() { puts(\"5\"); }");
    for (assignments, code) in [("a", 0), ("a b", 1), ("", 1)] {
        let inputs = [("SUITE", "my suite"), ("SUBMISSION", "work"), ("ASSIGNMENTS", assignments)];
        Said::by(folder.shell(step).envs(inputs).env("RUNNER_TEMP", folder.root())).exits(code);
    }
}

#[test]
fn a_host_gets_the_toolchains_of_the_instructors_programs_too() {
    let judge = "judge = { kind = 'checker', program = 'check.js', protocol = 'icpc' }";
    let suite = sum_suite(&format!("languages = ['c']\n{judge}"));
    let folder = Folder::with(&[("t.toml", &suite), ("check.js", "process.exit(42)")]);
    folder.grader("export gitlab --suite t.toml --out ci.yml").exits(0);
    let job = folder.read("ci.yml");
    assert!(job.contains(" nodejs") && job.contains(" gcc") && !job.contains("jdk"), "{job}");
}

#[test]
fn a_starter_that_holds_anything_private_is_refused() {
    for (target, starter) in [("student", "."), ("classroom50", "."), ("student", "work")] {
        let suite = sum_suite(&format!("starter = '{starter}'\nreference = 'work/sum.c'"));
        let folder = Folder::with(&[("s/t.toml", &suite), ("s/work/sum.c", RIGHT)]);
        folder.grader(&format!("export {target} --suite s --out out")).exits(2).says("is private");
    }
}

#[test]
fn a_harnesss_hidden_tests_stay_out_of_the_handout() {
    let suite = "format = 1\nlanguage.shell = { extensions = ['sh'], run = ['sh', '{folder}/{entry}'] }\n\
        harness.shell = { function = 'twice', sources = ['h/main.sh', 'h/easy.sh', 'h/tricky.sh'] }\n\
        case = [{ name = 'a', args = ['easy'], stdout = '2' }, { name = 'b', args = ['tricky'], stdout = '0', hidden = true }]";
    let folder = Folder::with(&[
        ("t.toml", suite),
        ("h/main.sh", ". ./$1.sh"),
        ("h/easy.sh", "twice 1"),
        ("h/tricky.sh", "twice 424242"),
    ]);
    let export =
        "export student --suite t.toml --grader-source https://example.invalid/g.git --out";
    folder.grader(&format!("{export} one")).exits(0).says("students can read the harness");
    assert_eq!(
        (folder.files_with("one", "424242"), folder.files_with("one", "tricky")),
        (vec![], vec![])
    );
    assert_eq!(folder.files_with("one", "twice 1").len(), 1);

    folder.write("t.toml", suite.replace("['tricky']", "['test_large']"));
    folder.write("h/main.sh", "test_large() { twice 424242; }; $1");
    folder
        .grader(&format!("{export} two"))
        .exits(2)
        .says("`test_large`, which only a hidden case runs");
    assert!(!folder.path("two").exists());
}

#[test]
fn what_a_suite_provides_is_in_the_handout() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("provide = ['lib/five.h', 'lib/data']")),
        ("lib/five.h", "#define FIVE 5"),
        ("lib/data/a.txt", "A"),
    ]);
    folder
        .grader(
            "export student --suite t.toml --grader-source https://example.invalid/g.git --out out",
        )
        .exits(0);
    assert_eq!(folder.read("out/data/a.txt"), "A");
    folder.write(
        "out/a.c",
        "#include <stdio.h>\n#include \"five.h\"\nint main(void) { printf(\"%d\", FIVE); }",
    );
    folder.grader("run --suite out/.grader/t.toml out").exits(0);
}
