//! The results folder stays whole, and spares what is not its own.

use std::os::unix::fs::PermissionsExt;

use super::*;

const WHOLE: [&str; 3] = ["ada 10 graded", "bo 6 graded", "cy 0 graded"];
const LATE: &str = "class --suite t.toml late --out out";

fn graded() -> Folder {
    let folder = class();
    folder.grader(CLASS).exits(0);
    folder
}

#[test]
fn another_assignment_is_refused_and_a_mended_one_is_not() {
    let folder = graded();
    let other = SUITE.replace("2 2", "7 7").replace("2 3", "1 1");
    folder.write("week2.toml", SUITE);
    folder.write("week2/t.toml", &other);
    for suite in ["week2.toml", "week2/t.toml"] {
        refuses(&folder, &CLASS.replace("t.toml", suite), "for another assignment");
    }
    folder.write("t.toml", other.replace("format = 1", "format = 1\ntitle = 'Week 2'"));
    cut_short(&folder, "out/.grader/class.json");
    refuses(&folder, CLASS, "for another assignment");
    for mended in [
        SUITE.replace("format = 1", "format = 1\ntitle = 'Sums'"),
        other.replace("format = 1", "format = 1\ntitle = 'Sums'"),
    ] {
        folder.write("t.toml", mended);
        folder.grader(CLASS).exits(0);
    }
}

#[test]
fn earlier_work_stays_and_is_regraded_until_it_is_replaced_or_removed() {
    let folder = class();
    folder.write("roster.csv", "id\nada\nbo\ncy\ndi\ned\n");
    folder.grader(&format!("{CLASS} --roster roster.csv")).exits(0);
    folder.write("late/cy.sh", RIGHT);
    folder.write("late/di.sh", PARTLY);
    folder.grader(LATE).exits(0).says("an earlier download");
    let all = ["ada 10 graded", "bo 6 graded", "cy 10 graded", "di 6 graded", "ed 0 missing"];
    assert_eq!(grades(&folder), all);
    // The first download again does not undo the second.
    folder.grader(CLASS).exits(0).says("No score changed");

    remove(&folder, "in out/submissions out/feedback/bo roster.csv");
    folder.write("t.toml", SUITE.replace("stdout = \"5\"", "stdout = \"6\""));
    folder.grader(LATE).exits(0).says("ada: 10/10 -> 6/10").says("bo: 6/10 -> 10/10");
    assert_eq!(folder.read("out/submissions/bo/sum.sh"), PARTLY);

    refuses(&folder, &format!("{LATE} --remove boo"), "did you mean `bo`");
    folder.grader(&format!("{LATE} --remove bo")).exits(0);
    folder.grader(LATE).exits(0);
    assert_eq!(grades(&folder)[1], "cy 6 graded");
    assert!(!folder.files_with("out/removed", PARTLY).is_empty());
}

#[test]
fn kept_work_keeps_its_time_and_an_older_attempt_does_not_replace_it() {
    let folder = Folder::with(&[
        (
            "t.toml",
            &format!(
                "{SUITE}[late]\ndeadline = '2027-01-02 21:00 UTC'\nlms_zone = 'UTC'\npercent_per_day = 10"
            ),
        ),
        ("late/Sum_ada_attempt_2027-01-03-10-00-00_sum.sh", RIGHT),
        ("in/Sum_ada_attempt_2027-01-01-10-00-00_sum.sh", WRONG),
        ("in/Sum_bo_attempt_2027-01-01-10-00-00_sum.sh", PARTLY),
    ]);
    folder.grader(LATE).exits(0);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["ada 9 graded", "bo 6 graded"]);
}

#[test]
fn a_download_that_lacks_a_students_program_gives_a_review_and_no_zero() {
    let folder = graded();
    remove(&folder, "in/ada/sum.sh");
    for _ in 0..2 {
        folder.grader(CLASS).exits(4);
        assert_eq!(grades(&folder)[0], "ada  needs-review");
    }
    assert!(!folder.files_with("out/removed", RIGHT).is_empty());
    folder.write("in/ada/sum.sh", RIGHT);
    folder.grader(CLASS).exits(0);
}

#[test]
fn a_download_from_another_class_is_refused() {
    let folder = Folder::with(&[
        ("t.toml", SUITE),
        ("in/Ada Ames_12_assignsubmission_file/sum.sh", RIGHT),
        ("late/Bo Berg_12_assignsubmission_file/sum.sh", WRONG),
    ]);
    folder.grader(CLASS).exits(0);
    refuses(&folder, LATE, "12 is Ada Ames in these results, and Bo Berg in this download");
    folder.write("mail/12.sh", WRONG);
    refuses(&folder, "class --suite t.toml mail --out out", "a folder's name in this download");
}

#[test]
fn a_file_that_was_not_placed_is_asked_about_until_it_is() {
    let folder = Folder::with(&[
        ("t.toml", SUITE),
        (
            "roster.csv",
            "Student,ID,SIS Login ID\n\"Ames, Ada\",1,ada\n\"Berg, Bo\",2,bo\n\"Cole, Cy\",3,cy\n",
        ),
        ("in/amesada_1_7_sum.sh", RIGHT),
        ("in/bo.sh", PARTLY),
        ("late/colecy_3_9_sum.sh", WRONG),
        ("mail/bo.sh", PARTLY),
    ]);
    folder.grader(&format!("{CLASS} --roster roster.csv")).exits(4);
    folder.grader(LATE).exits(4).says("in/bo.sh");
    folder.grader("class --suite t.toml mail --out out").exits(0);
    assert_eq!(grades(&folder), ["1 10 graded", "3 0 graded", "bo 6 graded"]);
}

#[test]
fn work_that_is_damaged_and_not_in_the_download_is_recovered_or_refused() {
    let folder = graded();
    folder.write("late/di.sh", RIGHT);
    remove(&folder, "out/.grader/work/ada-*");
    folder.grader(LATE).exits(0);
    assert_eq!(grades(&folder)[..3], WHOLE);
    for damage in [
        "truncate -s 99 out/.grader/work/bo-*; rm -r out/submissions/bo",
        "rm out/.grader/class.json",
    ] {
        Said::by(&mut folder.shell(damage)).exits(0);
        refuses(&folder, LATE, "would be lost, from bo");
    }
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder).len(), 4);
}

#[test]
fn one_student_is_regraded_only_where_the_others_are_whole() {
    let student = format!("{CLASS} --student cy");
    for damage in [
        "touch out/.grader/unfinished",
        "truncate -s 99 out/.grader/class.json",
        "rm -r out/.grader/*.json",
    ] {
        let folder = graded();
        Said::by(&mut folder.shell(damage)).exits(0);
        refuses(&folder, &student, "leave out --student");
    }
    let folder = graded();
    folder.write("book.csv", BOOK);
    folder.write("in/ada/sum.sh", WRONG);
    folder.write("in/cy.sh", RIGHT);
    remove(&folder, "out/feedback/bo");
    folder.grader(&student).exits(0).says("not graded yet, of ada.");
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 6 graded", "cy 10 graded"]);
    assert!(folder.path("out/feedback/bo/feedback.txt").exists());
    folder.grader(&format!("{student} --gradebook book.csv")).exits(4);
    assert!(folder.read("out/gradebook.csv").ends_with("ada,\n,2,bo,6\n,3,cy,10\n"));
}

#[test]
fn a_part_never_takes_the_place_of_the_whole() {
    let folder = graded();
    refuses(&folder, &format!("{CLASS} --shard 1/4"), "in place of the whole");
    remove(&folder, "out");
    folder.grader(&format!("{CLASS} --shard 1/2")).exits(0);
    refuses(&folder, &format!("{CLASS} --shard 2/2"), "an --out of its own");

    remove(&folder, "out");
    folder.write("book.csv", BOOK);
    folder.grader(&format!("{CLASS} --case even --gradebook book.csv")).exits(4);
    assert_eq!(grades(&folder), ["ada 6 partial", "bo 6 partial", "cy 0 partial"]);
    assert!(!folder.path("out/gradebook.csv").exists());
}

#[test]
fn a_rerun_mends_every_file_that_is_cut_short_or_gone() {
    let folder = graded();
    let visible = || {
        ["staff", "feedback", "submissions"].map(|name| contents(&folder, &format!("out/{name}")))
    };
    let whole = visible();
    for path in [
        "staff/ada/report.json",
        "feedback/bo/feedback.txt",
        "grades.csv",
        "index.html",
        ".grader/records/cy.json",
    ] {
        cut_short(&folder, &format!("out/{path}"));
    }
    remove(&folder, "out/submissions/cy");
    folder.write("out/feedback/ada/.draft-x", "left by a kill");
    folder.write("out/.grader/unfinished", "");
    folder.grader(CLASS).exits(0);
    assert!(visible() == whole);
    assert_eq!(grades(&folder), WHOLE);
}

#[test]
fn what_staff_wrote_in_the_folder_is_never_lost() {
    let folder = graded();
    let edited = folder.read("out/grades.csv").replace("bo,,6,", "bo,,9.5,").replace('\n', "\r\n");
    folder.write("out/grades.csv", format!("\u{feff}{edited}"));
    folder.write("out/feedback/cy/feedback.txt", "See me.");
    folder.write("out/feedback/cy/comments.txt", "Good try.");
    folder.write("out/submissions/cy/notes.txt", "Good try.");
    folder.write("in/cy.sh", PARTLY);
    folder.write("book.csv", BOOK);
    let said = folder.grader(&format!("{CLASS} --gradebook book.csv")).exits(4);
    said.says("edited by hand (bo to 9.5)").says("[[override]]");
    assert!(folder.read("out/gradebook.csv").ends_with("ada,10\n,2,bo,\n,3,cy,6\n"));
    assert_eq!(
        ["bo,,9.5,", "See me."].map(|text| folder.files_with("out/kept", text).len()),
        [1, 1]
    );
    assert_eq!(folder.files_with("out", "Good try.").len(), 2);
    folder.grader(CLASS).exits(0).says("gradebook.csv was from an earlier run").never_says("kept");
    assert!(!folder.path("out/gradebook.csv").exists());
}

#[test]
fn an_input_or_a_strangers_file_is_never_replaced() {
    let folder = class();
    folder.write("gradebook.csv", BOOK);
    folder.write("book.csv", BOOK);
    let here = "class --suite t.toml in --out .";
    folder.grader(&format!("{here} --gradebook gradebook.csv")).exits(2).says("would be replaced");
    assert!(!folder.path(".grader").exists());
    for _ in 0..2 {
        folder
            .grader(&format!("{here} --gradebook book.csv"))
            .exits(2)
            .says("not written by the grader");
        folder.grader(here).exits(0);
        assert_eq!(folder.read("gradebook.csv"), BOOK);
    }
    folder.grader(&format!("{CLASS} --gradebook book.csv")).exits(0);
    refuses(&folder, &format!("{CLASS} --gradebook out/gradebook.csv"), "would be replaced");
}

#[test]
fn only_its_owner_can_read_the_folder() {
    let folder = class();
    folder.write("book.csv", BOOK);
    let script = format!(
        "umask 022; mkdir out; grader {CLASS} --gradebook book.csv; grader merge out --out new/copy"
    );
    Said::by(&mut folder.shell(&script)).exits(0);
    for entry in
        ["out", "new/copy"].into_iter().flat_map(|name| walkdir::WalkDir::new(folder.path(name)))
    {
        let entry = entry.unwrap();
        assert_eq!(entry.path().metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[test]
fn an_older_canvas_upload_does_not_replace_a_newer_one() {
    let folder = Folder::with(&[
        ("t.toml", SUITE),
        ("late/amesada_1_950_sum.sh", RIGHT),
        ("in/amesada_1_901_sum.sh", WRONG),
    ]);
    folder.grader(LATE).exits(0);
    folder.grader(CLASS).exits(0).says("No score changed");
}

#[test]
fn newer_work_outlasts_the_loss_of_its_kept_copy() {
    let folder = graded();
    folder.write("late/cy.sh", RIGHT);
    folder.grader(LATE).exits(0);
    remove(&folder, "out/.grader/work");
    for _ in 0..2 {
        folder.grader(CLASS).exits(0).says("No score changed");
    }
}

#[test]
fn a_late_document_is_asked_about_and_can_be_undone() {
    let folder = graded();
    folder.write("late/ada/report.pdf", "%PDF-1.4");
    folder.grader(LATE).exits(4).says("The newest work of ada lacks a program");
    folder.grader(&format!("{CLASS} --remove ada")).exits(0);
    assert_eq!(grades(&folder), WHOLE);
}

#[test]
fn a_removed_student_stays_out_until_they_are_named_or_hand_in_other_work() {
    let folder = class();
    folder.write("roster.csv", "id\nada\nbo\ncy\ndi\n");
    folder.grader(&format!("{CLASS} --roster roster.csv")).exits(0);
    let removal = format!("{CLASS} --remove bo --remove cy --remove di");
    for command in [&removal, &removal, CLASS] {
        folder.grader(command).exits(0);
        assert_eq!(grades(&folder), WHOLE[..1]);
    }
    folder.grader(&format!("{CLASS} --student bo")).exits(0);
    folder.write("in/cy.sh", PARTLY);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 6 graded", "cy 6 graded"]);
}

#[test]
fn a_team_follows_the_roster_and_does_not_lose_its_work_with_a_member() {
    let folder = class();
    folder.write("roster.csv", "id,group\nada,Owls\nbo,\ncy,\ndi,\n");
    folder.grader(&format!("{CLASS} --roster roster.csv --groups teams")).exits(0);
    folder.write("roster.csv", "id,group\nada,Owls\nbo,\ncy,\ndi,Owls\n");
    folder.grader(CLASS).exits(0).says("di: 0/10 -> 10/10");
    refuses(&folder, &format!("{CLASS} --remove ada"), "would be lost, from di");
    folder.write("late/di.sh", RIGHT);
    folder.grader(&format!("{LATE} --remove ada")).exits(0);
    assert_eq!(grades(&folder).last().unwrap(), "di 10 graded");
}
