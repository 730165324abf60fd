//! Grading again after the marks have gone out.

use super::*;

/// "id old new cause" for each row of history.csv.
fn history(folder: &Folder) -> Vec<String> {
    let text = folder.read("out/history.csv");
    assert!(text.starts_with("time,id,old,new,cause\n"));
    text.lines().skip(1).map(|line| line.split_once(',').unwrap().1.replace(',', " ")).collect()
}

/// Ada and Bo change places.
fn mend(folder: &Folder) {
    folder.write("t.toml", SUITE.replace("\"5\"", "\"6\""));
}

#[test]
fn a_dry_run_says_what_would_change_and_changes_nothing() {
    let folder = class();
    folder.grader(&format!("{CLASS} --dry-run")).exits(0);
    assert!(!folder.path("out").exists());
    folder.grader(CLASS).exits(0);
    mend(&folder);
    decide(&folder, &["student = 'cy'; adjust = 1"]);
    let before = contents(&folder, "out");
    let said = folder.grader(&format!("{CLASS} --dry-run")).exits(0);
    said.says("ada: 10/10 -> 6/10 (now odd wrong-answer) [suite]").says("cy: 0/10 -> 1/10");
    assert!(contents(&folder, "out") == before);
}

#[test]
fn never_lower_is_remembered_and_leaves_room_for_the_staffs_own_deductions() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    mend(&folder);
    folder.grader(&format!("{CLASS} --never-lower")).exits(0);
    assert_eq!(column(&folder, "out", "score"), ["10", "10", "0"]);
    assert_eq!(folder.files_with("out/feedback/ada", "does not lower").len(), 2);
    // The floor outlasts a review.
    folder.write("in/bo/other/sum.sh", WRONG);
    remove(&folder, "in/bo/sum.sh");
    folder.write("in/bo/third/sum.sh", RIGHT);
    folder.grader(CLASS).exits(4);
    remove(&folder, "in/bo/third");
    decide(&folder, &["student = 'ada'; adjust = -1"]);
    folder.grader(CLASS).exits(0);
    folder.grader("merge out --out copy").exits(0);
    for out in ["out", "copy"] {
        assert_eq!(column(&folder, out, "score"), ["9", "10", "0"]);
    }
    folder.grader(&format!("{CLASS} --allow-lower")).exits(0);
    assert_eq!(column(&folder, "out", "score"), ["5", "0", "0"]);
}

#[test]
fn every_change_is_kept_with_its_cause() {
    let late =
        |percent| format!("[late]\ndeadline = '2027-02-01 UTC'\nflagged_percent = {percent}");
    let folder = Folder::with(&[
        ("t.toml", &format!("{SUITE}{}", late(10))),
        ("in/amesada_1_500_sum.sh", WRONG),
        ("in/bergbo_LATE_2_501_sum.sh", RIGHT),
    ]);
    let regrade = || _ = folder.grader(CLASS).exits(0);
    regrade();
    folder.write("in/amesada_1_500_sum.sh", PARTLY);
    regrade();
    decide(&folder, &["student = '1'; adjust = 1"]);
    regrade();
    folder.write("t.toml", format!("{SUITE}{}", late(20)));
    regrade();
    folder.write("t.toml", format!("{}{}", SUITE.replace("\"4\"", "\"0\""), late(20)));
    regrade();
    regrade();
    let changes = ["1 0 6 work", "1 6 7 decision", "2 9 8 policy", "1 7 1 suite", "2 8 2 suite"];
    assert_eq!(history(&folder), changes);
}

#[test]
fn hidden_cases_are_shown_only_in_a_run_that_reveals_them() {
    let folder = class();
    folder.write("t.toml", SUITE.replace("points = 4", "points = 4\nhidden = true"));
    for (flag, count) in [("", 0), ("--reveal", 2), ("", 0)] {
        folder.grader(&format!("{CLASS} {flag}")).exits(0);
        assert_eq!(folder.files_with("out/feedback/bo", "2 3").len(), count, "{flag}");
    }
}
