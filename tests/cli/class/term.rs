//! `term`.

use super::*;

const TERM: &str = "term course.toml --out term";
const ROSTER: &str = "id,name,github\nada,Ada Ames,ada-gh\nbo,Bo Berg,bo-gh\ncy,Cy Cole,cy-gh\n";

fn course(keys: &str, results: &str) -> String {
    format!(
        "format = 1\n{keys}\n[[category]]\nname = 'homework'\nweight = 60\nresults = {results}\n"
    )
}

/// The clocks go back on the day after the first deadline, and forward on the day after the second.
#[test]
fn five_assignments_from_five_sources_give_the_totals_worked_out_by_hand() {
    if !has(&["git"]) {
        return;
    }
    let sheet = worksheet(&[
        ("2,Ada Ames", " - 2 days 3 hours late", "Sunday, 4 April 2027, 2:59 AM"),
        ("1,Bo Berg", "", "Thursday, 1 April 2027, 9:00 PM"),
    ]);
    let folder = Folder::with(&[
        ("roster.csv", ROSTER),
        ("first.csv", &format!("{ROSTER}di,Di Dunn,di-gh\n")),
        ("sheet.csv", &sheet),
        ("1/Sum_ada_attempt_2026-10-31-20-00-00_sum.sh", RIGHT),
        ("1/Sum_bo_attempt_2026-11-01-23-30-00_sum.sh", RIGHT),
        ("1/Sum_cy_attempt_2026-10-30-10-00-00_sum.sh", PARTLY),
        ("1/Sum_cy_attempt_2026-11-02-10-00-00_sum.sh", RIGHT),
        ("1/Sum_di_attempt_2026-10-30-10-00-00_sum.sh", RIGHT),
        ("hw2/overrides.toml", &overrides(&["student = 'bo'; extra_days = 1"])),
        ("3/Ada Ames_2_assignsubmission_file/sum.sh", RIGHT),
        ("3/Bo Berg_1_assignsubmission_file/sum.sh", PARTLY),
        ("4/amesada_101_500_sum.sh", PARTLY),
        ("4/bergbo_LATE_102_501_sum.sh", RIGHT),
        ("4/colecy_LATE_103_502_sum.sh", RIGHT),
        ("5/ada/sum.sh", RIGHT),
        ("5/bo/sum.sh", PARTLY),
        ("5/cy/sum.sh", WRONG),
        ("project/overrides.toml", &overrides(&["student = 'cy'; adjust = 2.5"])),
    ]);
    commit(&folder, "2/ada-gh", &[("2027-03-15T00:30:00-05:00", RIGHT)]);
    commit(&folder, "2/bo-gh", &[("2027-03-18T12:00:00-05:00", RIGHT)]);
    commit(&folder, "2/cy-gh", &[("2027-03-13T12:00:00-06:00", PARTLY)]);
    let days = ["2026-10-31", "2027-03-13", "2027-04-01", "2027-04-10"];
    let rosters = ["first.csv", "roster.csv", "sheet.csv", "roster.csv"];
    for ((day, roster), number) in days.into_iter().zip(rosters).zip(1..) {
        let late = format!("deadline = '{day} America/Chicago'\nlms_zone = 'America/Chicago'");
        folder.write("t.toml", format!("{SUITE}[late]\n{late}\npercent_per_day = 10"));
        folder
            .grader(&format!("class --suite t.toml {number} --out hw{number} --roster {roster}"))
            .exits(0);
    }
    assert_eq!(column(&folder, "hw2", "roster_id"), ["ada", "bo", "cy"]);
    for (suite, flag) in [(&*SUITE.replace("\"5\"", "\"6\""), ""), (SUITE, "--never-lower")] {
        folder.write("t.toml", suite);
        folder.grader(&format!("class --suite t.toml 5 --out project {flag}")).exits(0);
    }
    let categories = "['hw4', 'hw2', 'hw3', 'hw1']\ndrop_lowest = 1\n\
        [[category]]\nname = 'project'\nweight = 40\nresults = ['project']";
    folder.write("course.toml", course("late_days = 3\nroster = 'roster.csv'", categories));
    let book = "Student,ID,SIS Login ID,hw1 (7),Total (8)\nPoints Possible,,,10,50\n";
    folder.write(
        "book.csv",
        format!("{book}\"Ames, Ada\",101,ada,,\n\"Berg, Bo\",102,bo,,\n\"Cole, Cy\",103,cy,,\n"),
    );
    folder.grader(&format!("{TERM} --gradebook book.csv")).exits(0).says("left out: di (Di Dunn)");

    // Ada spends 2 days on hw2 and 1 of 3 on hw3: 0.6 x (100 + 100 + 80) / 3 + 0.4 x 100.
    // Bo spends 1 on hw1 and 2 of 4 on hw2, and keeps his first project mark: 0.6 x (100 + 80 + 90) / 3 + 40.
    // Cy spends 2 on hw1 and 1 on hw4: 0.6 x (100 + 60 + 100) / 3 + 0.4 x 25.
    let grades = "id,name,hw4,hw2,hw3,hw1,project,late_days_used,total\n\
        ada,Ada Ames,60,100,80,100,100,3,96\nbo,Bo Berg,90,80,60,100,100,3,94\ncy,Cy Cole,100,60,0,100,25,3,62\n";
    assert_eq!(folder.read("term/grades.csv"), grades);
    assert!(
        folder
            .read("term/gradebook.csv")
            .ends_with("ada,10,48\n\"Berg, Bo\",102,bo,10,47\n\"Cole, Cy\",103,cy,10,31\n")
    );
    let page = folder.read("term/students/bo.html");
    assert!(
        page.contains("4 days late, raised from 60% by 2 free late days") && !page.contains("Ada")
    );

    folder.write("course.toml", course("late_days = 3", categories));
    folder.grader(TERM).exits(0).says("not in hw2, and get 0 for it: di");
    assert_eq!(column(&folder, "term", "total"), ["96", "94", "62", "20"]);
}

#[test]
fn a_total_that_rests_on_a_review_is_left_empty() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    remove(&folder, "in/bo/sum.sh");
    folder.write("in/bo/a/sum.sh", RIGHT);
    folder.write("in/bo/b/sum.sh", WRONG);
    folder.grader("class --suite t.toml in --out two").exits(4);
    folder.write("course.toml", course("", "['out', 'two']"));
    folder.grader(TERM).exits(4).says("two has no settled mark for bo");
    assert_eq!(folder.read("term/grades.csv").lines().nth(2), Some("bo,,60,,0,"));
    assert_eq!(column(&folder, "term", "total"), ["100", "", "0"]);
}

#[test]
fn work_that_may_be_a_known_students_gives_no_zero() {
    let folder = Folder::with(&[
        ("t.toml", SUITE),
        ("roster.csv", "username,name\nada,Ada Ames\nbo,Bo Berg\n"),
        ("in/Sum_ada_attempt_2027-01-01-10-00-00_sum.sh", RIGHT),
        ("in/Sum_bo_attempt_2027-01-01-10-00-00_sum.sh", RIGHT),
        ("git/ada/sum.sh", RIGHT),
        ("git/owl77/sum.sh", RIGHT),
        ("course.toml", &course("", "['out', 'two']")),
    ]);
    folder.grader(&format!("{CLASS} --roster roster.csv")).exits(0);
    folder.grader("class --suite t.toml git --out two").exits(0);
    folder.grader(TERM).exits(4).says("owl77, in two, may be one of these: bo");
    assert_eq!(column(&folder, "term", "total"), ["100", "", ""]);
    folder.write("all.csv", "username,name,github\nada,Ada Ames,\nbo,Bo Berg,owl77\n");
    folder.write("course.toml", course("roster = 'all.csv'", "['out', 'two']"));
    folder.grader(TERM).exits(0);
    assert_eq!(column(&folder, "term", "total"), ["100", "100"]);
    assert!(!folder.path("term/students/owl77.html").exists());
}

#[test]
fn a_folder_that_does_not_belong_is_named_and_nothing_is_written() {
    let folder = class();
    folder.write("other/zed/sum.sh", RIGHT);
    for rest in [
        "in --out out",
        "in --out some --case odd",
        "in --out part --shard 1/2",
        "other --out alien",
    ] {
        folder.grader(&format!("class --suite t.toml {rest}")).exits(0);
    }
    let rows = [
        ("['out', 'lost']", "there is no folder lost"),
        ("['out', 'in']", "in does not hold the results"),
        ("['out', 'some']", "some has partial scores"),
        ("['out', 'part']", "part is one shard"),
        ("['out', 'alien']", "few students of alien"),
        ("['out', './out']", "is named twice"),
        ("['out']\ndrop_lowest = 1", "leaves none"),
        ("['out']\ndrop = 1", "drop"),
    ];
    for (results, why) in rows {
        folder.write("course.toml", course("", results));
        folder.grader(TERM).exits(2).says(why);
        assert!(!folder.path("term").exists());
    }
    folder.write("course.toml", course("", "['out']"));
    refuses(&folder, "term course.toml --out out", "holds the results of an assignment");
}

#[test]
fn excused_work_is_left_out_and_overrides_must_be_applied_first() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    remove(&folder, "in/bo");
    folder.grader("class --suite t.toml in --out two").exits(0);
    folder.write("course.toml", course("", "['out', 'two']"));
    let book = "Student,ID,SIS Login ID,two (7)\nPoints Possible,,,10\n,1,ada,\n,2,bo,EX\n,3,cy,\n";
    folder.write("book.csv", book);
    let term = format!("{TERM} --gradebook book.csv");
    folder.grader(&term).exits(4).says("excuses bo from two");
    assert_eq!(column(&folder, "term", "total"), ["100", "", "0"]);
    folder.write("course.toml", course("excused.bo = ['two']", "['out', 'two']"));
    folder.grader(&term).exits(0);
    assert_eq!(column(&folder, "term", "total"), ["100", "60", "0"]);
    decide(&folder, &["student = 'ada'; score = 0"]);
    folder.grader(TERM).exits(2).says("out has overrides that are not applied yet");
}
