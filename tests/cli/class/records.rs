//! What a results folder keeps, and what can be done from it alone.

use std::fs;

use serde_json::Value;

use super::*;

const STORED: &str = "class --suite suite in --roster roster.csv --groups teams --overrides overrides.toml --out out";

/// A class with a team, late work, a review and each kind of override, as the first release graded it.
fn stored_class() -> Folder {
    let (folder, stored) = (Folder::new(), project("tests/stored/format-1"));
    let copy = format!("cp -r {stored}/class/. .; mkdir suite; cp {stored}/sum.toml suite");
    Said::by(&mut folder.shell(&copy)).exits(0);
    let mut results =
        zip::ZipArchive::new(fs::File::open(folder.path("results.zip")).unwrap()).unwrap();
    results.extract(folder.path("out")).unwrap();
    folder
}

/// The release took a download's times to be in the deadline's zone, which must now be said.
fn name_the_zone(folder: &Folder) {
    let suite =
        folder.read("suite/sum.toml").replace("[late]", "[late]\nlms_zone = 'Europe/Paris'");
    folder.write("suite/sum.toml", suite);
}

/// The columns that the release had.
fn released_grades(folder: &Folder, results: &str) -> Vec<Vec<String>> {
    let headings = ["id", "name", "score", "max_score", "status", "basics", "negatives"];
    headings.map(|heading| column(folder, results, heading)).into()
}

fn tables(folder: &Folder, results: &str) -> (Vec<Vec<String>>, String) {
    (released_grades(folder, results), folder.read(&format!("{results}/gradebook.csv")))
}

fn edit_class(folder: &Folder, edit: impl FnOnce(&mut Value)) {
    let mut class = serde_json::from_str(&folder.read("out/.grader/class.json")).unwrap();
    edit(&mut class);
    folder.write("out/.grader/class.json", class.to_string());
}

#[test]
fn the_first_releases_results_open_resume_and_give_the_same_gradebook() {
    let folder = stored_class();
    let released = tables(&folder, "out");
    folder.grader("merge out --out merged --gradebook gradebook.csv").exits(4);
    assert_eq!(tables(&folder, "merged"), released);
    for flags in ["--student 9", ""] {
        if flags.is_empty() {
            folder.grader(STORED).exits(4).says("No score changed.").says("lms_zone");
            name_the_zone(&folder);
        }
        _ = fs::remove_file(folder.path("out/gradebook.csv"));
        let regrade = format!("{STORED} --gradebook gradebook.csv {flags}");
        folder.grader(&regrade).exits(4).says("No score changed.");
        assert_eq!(tables(&folder, "out"), released);
    }
}

#[test]
fn a_results_folder_is_scored_again_with_no_suite_download_or_overrides() {
    let folder = stored_class();
    let released = tables(&folder, "out");
    name_the_zone(&folder);
    folder.grader(STORED).exits(4);
    Said::by(&mut folder.shell("rm -r suite in roster.csv overrides.toml out/grades.csv")).exits(0);
    // No score is left to be copied.
    edit_class(&folder, |class| {
        for row in class["rows"].as_array_mut().unwrap() {
            (row["score"], row["share"], row["criteria"]) =
                (Value::Null, Value::Null, Value::Array(Vec::new()));
            row["status"] = "grader-error".into();
        }
    });
    folder.grader("merge out --out again --gradebook gradebook.csv").exits(4);
    assert_eq!(tables(&folder, "again"), released);
}

#[test]
fn the_first_releases_work_stays_when_only_late_work_is_given() {
    let folder = stored_class();
    let released = released_grades(&folder, "out");
    remove(&folder, "in/5-* in/9-*");
    folder.grader(STORED).exits(4).says("No score changed.");
    assert_eq!(released_grades(&folder, "out"), released);
    assert!(
        !folder.path("out/kept").exists()
            || folder.files_with("out/kept", "").iter().all(|path| path.ends_with("gradebook.csv"))
    );

    // The release did not store when late work came in.
    let folder = stored_class();
    remove(&folder, "in/1-*");
    refuses(&folder, STORED, "would be lost, from 1");
}

#[test]
fn the_first_releases_marks_make_a_term_and_are_floors() {
    let folder = stored_class();
    let category = "[[category]]\nname = 'all'\nweight = 1\nresults = ['out']";
    folder.write("course.toml", category);
    folder.grader("term course.toml --out term").exits(4);
    assert_eq!(
        column(&folder, "term", "total"),
        ["55", "92.5", "90", "0", "0", "", "100", "100", "75"]
    );
    folder.write("course.toml", format!("late_days = 1\n{category}"));
    folder.grader("term course.toml --out term").exits(4).says("did not keep the days late of 1");

    folder.write(
        "suite/sum.toml",
        folder.read("suite/sum.toml").replace("per_day = 10", "per_day = 40"),
    );
    folder.grader(&format!("{STORED} --never-lower")).exits(4).says("No score changed.");
}

#[test]
fn an_override_of_the_first_release_is_for_the_work_that_it_graded() {
    let folder = stored_class();
    folder.write("in/9-7 - Ivy Ito - Jan 30, 2027 900 AM/sum.c", "int main(void) {}");
    folder.grader(STORED).exits(4).says("9: 7.5/10 -> needs-review");
}

#[test]
fn a_harness_cannot_speak_for_the_staff_or_the_grader() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("harness.c = { function = 'code', sources = ['main.c'] }")),
        (
            "main.c",
            "#include <stdio.h>\nconst char *code(void);\nint main(void) { dprintf(3, \"%s No.\\n\", code()); }",
        ),
        ("in/ada.c", "const char *code(void) { return \"ruled-by-staff\"; }"),
        ("in/bo.c", "const char *code(void) { return \"missing\"; }"),
    ]);
    folder
        .grader(CLASS)
        .exits(0)
        .never_says("Missing")
        .says("t: Fails with the reason ruled-by-staff");
    assert_eq!(grades(&folder), ["ada 0 graded", "bo 0 graded"]);
    folder.grader("merge out --out again").exits(0).never_says("Missing");
    assert_eq!(folder.read("again/grades.csv"), folder.read("out/grades.csv"));
}

#[test]
fn an_input_and_its_answer_are_made_once_for_each_seed() {
    for (per_student, seeds) in [(false, 0), (true, 8)] {
        let settings = SUITE.split("[[case]]").next().unwrap();
        let generate =
            format!("{{ program = 'generate.sh', count = 2, per_student = {per_student} }}");
        let folder = Folder::with(&[
            (
                "t.toml",
                &format!(
                    "{settings}reference = 'model.sh'\n[[case]]\nname = 'r'\ngenerate = {generate}"
                ),
            ),
            ("generate.sh", "echo $1 2"),
            ("model.sh", RIGHT),
        ]);
        ["ada", "bo", "cy", "di"].iter().for_each(|id| folder.write(&format!("in/{id}.sh"), RIGHT));
        let log = Said::by(folder.shell(&format!("grader {CLASS}")).env("GRADER_LOG", "debug"))
            .exits(0)
            .stderr;
        // The reference's own check, before the class, has made those that students share.
        let runs = |program| {
            let own = log.lines().filter(|line| !line.contains(r#"of="reference""#));
            own.filter(|line| line.contains("case{") && line.contains(program)).count()
        };
        assert_eq!([runs("generate.sh"), runs("model.sh")], [seeds; 2], "{log}");
        assert_eq!(grades(&folder)[3], "di 2 graded");
    }
}
