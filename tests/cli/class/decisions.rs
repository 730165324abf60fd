//! Which overrides apply, to whom, and to which work.

use super::*;

#[test]
fn an_override_awaits_review_once_the_work_has_changed_until_its_entry_does() {
    for decision in
        ["score = 3", "adjust = -1", "case = 'odd'; verdict = 'failed'", "file = 'cy.sh'"]
    {
        let (folder, entry) = (class(), format!("student = 'cy'; {decision}"));
        decide(&folder, &[&entry]);
        folder.grader(CLASS).exits(0);
        folder.write("in/cy.sh", RIGHT);
        folder.grader(CLASS).exits(4).says("The work has changed since the override");
        // Neither time, damage nor another entry settles it.
        cut_short(&folder, "out/.grader/class.json");
        decide(&folder, &["student = 'bo'; adjust = 1", &entry]);
        folder.grader(CLASS).exits(4);
        remove(&folder, "out/.grader/records");
        folder.grader(CLASS).exits(4);
        assert_eq!(grades(&folder)[1..], ["bo 7 overridden", "cy  needs-review"], "{decision}");
        assert!(
            folder.read("out/feedback/cy/feedback.txt").contains("Staff decided on an earlier")
        );
        decide(&folder, &[&format!("{entry}; reason = 'Looked again.'")]);
        folder.grader(CLASS).exits(0);
    }
}

#[test]
fn a_new_override_is_about_the_work_that_staff_could_see() {
    let folder = class();
    folder.write("roster.csv", "id,name\nada,\nbo,\ncy,\ndi,\n");
    folder.grader(&format!("{CLASS} --roster roster.csv")).exits(0);
    decide(&folder, &["student = 'cy'; score = 3", "student = 'di'; score = 1"]);
    folder.write("in/cy.sh", RIGHT);
    folder.write("in/di.sh", RIGHT);
    folder.grader(CLASS).exits(4);
    assert_eq!(grades(&folder)[2..], ["cy  needs-review", "di  needs-review"]);
}

#[test]
fn an_override_holds_while_the_work_for_its_assignment_is_the_same() {
    let folder = Folder::with(&[
        ("s/one.toml", SUITE),
        ("s/two.toml", SUITE),
        ("in/ada/one.sh", WRONG),
        ("in/ada/two.sh", WRONG),
    ]);
    let class = "class --suite s in --out out";
    decide(&folder, &["student = 'ada'; assignment = 'one'; score = 3"]);
    folder.grader(class).exits(0);
    folder.write("in/ada/two.sh", RIGHT);
    Said::by(&mut folder.shell("chmod +x in/ada/one.sh")).exits(0);
    folder.grader(class).exits(0);
    assert_eq!(grades(&folder), ["ada 13 overridden"]);

    decide(&folder, &["student = 'ada'; score = 15"]);
    folder.grader(class).exits(0);
    folder.write("s/three.toml", SUITE);
    folder.write("in/bo/three.sh", RIGHT);
    folder.grader(class).exits(4).says("ada: 15/20 -> needs-review");
}

#[test]
fn a_verdict_cannot_pass_work_that_never_ran() {
    let folder = class();
    folder.write("in/di/a/sum.sh", RIGHT);
    folder.write("in/di/b/sum.sh", WRONG);
    for target in ["", "; criterion = 'odd'"] {
        decide(&folder, &[&format!("student = 'di'; verdict = 'passed'{target}")]);
        refuses(&folder, CLASS, "name the `file` to grade, or set a `score`");
        decide(&folder, &["student = '*'; verdict = 'passed'"]);
        folder.grader(CLASS).exits(4);
        assert_eq!(grades(&folder)[3], "di  needs-review");
    }
}

#[test]
fn every_file_applies_and_an_entry_in_two_applies_once() {
    let folder = class();
    let shared = "student = 'bo'; adjust = 1";
    folder.write("a.toml", overrides(&[shared, "student = 'ada'; adjust = -1"]));
    folder.write("b.toml", overrides(&[shared, "student = 'bo'; adjust = 0.5"]));
    decide(&folder, &[shared, "student = 'cy'; score = 2"]);
    let files =
        "--overrides a.toml --overrides b.toml --overrides ./a.toml --overrides out/overrides.toml";
    folder.grader(&format!("{CLASS} {files}")).exits(0);
    let all = ["ada 9 overridden", "bo 7.5 overridden", "cy 2 overridden"];
    assert_eq!(grades(&folder), all);
    folder.grader(CLASS).exits(0).says("No score changed");

    folder.write("c.toml", overrides(&["student = 'cy'; score = 5"]));
    refuses(&folder, &format!("{CLASS} --overrides c.toml"), "c.toml decides this otherwise");
    remove(&folder, "a.toml");
    folder.grader(CLASS).exits(4).says("a.toml is gone");
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder)[0], "ada 10 graded");
}

#[test]
fn a_star_stands_for_all_who_handed_in_work_and_a_name_beats_it() {
    let folder = class();
    folder.write("roster.csv", "id\nada\nbo\ncy\ndi\n");
    let rows: [(&[&str], _); 4] = [
        (&["student = 'bo'; score = 1", "student = '*'; score = 8"], ["8", "1", "8", "0"]),
        (&["student = 'bo'; score = 1", "student = '*'; adjust = 2"], ["12", "1", "2", "0"]),
        (&["student = '*'; adjust = 2", "student = 'bo'; adjust = -1"], ["12", "7", "2", "0"]),
        (
            &[
                "student = 'cy'; case = 'odd'; verdict = 'failed'",
                "student = '*'; case = 'odd'; verdict = 'passed'",
            ],
            ["10", "10", "0", "0"],
        ),
    ];
    for (entries, expected) in rows {
        decide(&folder, entries);
        folder.grader(&format!("{CLASS} --roster roster.csv")).exits(0);
        let scores = Vec::from_iter(
            grades(&folder).iter().map(|row| row.split(' ').nth(1).unwrap().to_owned()),
        );
        assert_eq!(
            (scores, &*grades(&folder)[3]),
            (expected.map(String::from).into(), "di 0 missing"),
            "{entries:?}"
        );
    }
    folder.write("in/di.sh", WRONG);
    folder.grader(CLASS).exits(0).says("di: 0/10 -> 4/10");
}

#[test]
fn an_entry_that_is_added_during_a_run_is_asked_about() {
    let folder = class();
    folder.write("in/ada/sum.sh", format!("sleep 1; {RIGHT}"));
    folder.write("entry", overrides(&["student = 'bo'; adjust = 1"]));
    let script = format!(
        "grader {CLASS} & until [ -e out/.grader/unfinished ]; do kill -0 $!; sleep 0.01; done
        cp entry out/overrides.toml; wait $!"
    );
    Said::by(&mut folder.shell(&script)).exits(4).says("overrides.toml changed during the run");
    folder.grader(CLASS).exits(0).says("bo: 6/10 -> 7/10");
}

#[test]
fn only_the_student_whom_an_extension_names_reads_why() {
    let late = "[late]\ndeadline = '2027-01-02 21:00 UTC'\npercent_per_day = 10";
    let folder = Folder::with(&[
        ("t.toml", &format!("{SUITE}{late}")),
        ("roster.csv", "id,group\nada,Owls\nbo,Owls\n"),
        ("in/Sum_ada_attempt_2027-01-03-10-00-00_sum.sh", RIGHT),
    ]);
    decide(&folder, &["student = 'bo'; extra_days = 2; reason = 'In hospital.'"]);
    folder.grader(&format!("{CLASS} --roster roster.csv --groups teams")).exits(0);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 10 graded"]);
    assert_eq!(folder.files_with("out/feedback/ada", "hospital").len(), 0);
    assert_eq!(folder.files_with("out/feedback/bo", "hospital").len(), 2);
}
