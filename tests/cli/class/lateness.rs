//! Late work, from every source of times.

use super::*;

const LATE: &str = "[late]\ndeadline = '2027-02-01 23:59 America/Chicago'\npercent_per_day = 10\n";
const ZONE: &str = "lms_zone = 'America/Chicago'\n";

/// Blackboard's uploads, each as a student, a day and an hour of February, and a program.
fn uploads(policy: &str, all: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::with(&[("t.toml", &format!("{SUITE}{policy}"))]);
    for (student, time, program) in all {
        folder.write(&format!("in/Sum_{student}_attempt_2027-02-{time}-00-00_sum.sh"), program);
    }
    folder
}

#[test]
fn a_late_attempt_counts_only_if_it_scores_more() {
    let all = [
        ("ada", "01-10", RIGHT),
        ("ada", "20-10", RIGHT),
        ("bo", "01-10", PARTLY),
        ("bo", "03-10", RIGHT),
        ("cy", "01-09", RIGHT),
        ("cy", "01-10", PARTLY),
        ("cy", "05-10", RIGHT),
        ("di", "02-10", RIGHT),
        ("di", "04-10", RIGHT),
    ];
    let folder = uploads(&format!("{LATE}{ZONE}"), &all);
    folder.grader(CLASS).exits(0).says("bo: 2 days late");
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 8 graded", "cy 6 graded", "di 9 graded"]);
    assert_eq!(column(&folder, "out", "days_late"), ["0", "2", "0", "1"]);
    assert_eq!(folder.read("out/submissions/cy/sum.sh"), PARTLY);
    let told = "This is attempt 1 of 2, handed in on 2027-02-01 at 10:00 CST: on time. The latest";
    assert_eq!(folder.files_with("out/feedback/ada", told).len(), 2);

    decide(&folder, &["student = 'cy'; attempt = 4"]);
    refuses(&folder, CLASS, "cy has no `attempt` 4");
    decide(&folder, &["student = 'cy'; attempt = 1"]);
    refuses(&folder, "merge out --out copy", "need their work run again");
    // The folder has kept every attempt.
    remove(&folder, "in/*_cy_*");
    folder.grader(CLASS).exits(0).says("cy: 6/10 -> 10/10");
    folder.grader("merge out --out copy").exits(0);
    assert_eq!(folder.read("copy/grades.csv"), folder.read("out/grades.csv"));
}

#[test]
fn attempts_from_several_downloads_count_in_either_order() {
    for order in [["in", "late"], ["late", "in"]] {
        let folder = uploads(&format!("{LATE}{ZONE}"), &[("ada", "01-10", RIGHT)]);
        folder.write("late/Sum_ada_attempt_2027-03-22-10-00-00_sum.sh", RIGHT);
        for download in order.into_iter().chain(["late"]) {
            folder.grader(&format!("class --suite t.toml {download} --out out")).exits(0);
        }
        assert_eq!(grades(&folder), ["ada 10 graded"], "{order:?}");
    }
    let folder = Folder::with(&[
        ("t.toml", &format!("{SUITE}{LATE}")),
        ("in/amesada_1_500_sum.sh", RIGHT),
        ("late/amesada_LATE_1_600_sum.sh", RIGHT),
        ("late/bergbo_LATE_2_601_sum.sh", RIGHT),
    ]);
    folder.grader(CLASS).exits(0);
    folder.grader("class --suite t.toml late --out out").exits(0);
    assert_eq!(grades(&folder), ["1 10 graded", "2 9 graded"]);
    folder.write("t.toml", format!("{SUITE}{LATE}until = '2027-02-03'"));
    folder.grader(CLASS).exits(4).says("decides the mark of 2.");
}

#[test]
fn until_ends_late_work_but_not_an_extension() {
    let all = [("ada", "03-23", RIGHT), ("bo", "04-01", RIGHT), ("cy", "04-01", RIGHT)];
    let folder = uploads(&format!("{LATE}{ZONE}until = '2027-02-03'"), &all);
    decide(&folder, &["student = 'cy'; extra_days = 3"]);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["ada 8 graded", "bo 0 graded", "cy 10 graded"]);
    assert!(folder.read("out/feedback/bo/feedback.txt").contains("late work ended on 2027-02-03"));
    folder.grader("export student --suite t.toml --out handout").exits(0);
    let handout = folder.read("handout/README.md");
    assert!(
        handout
            .contains("due on 2027-02-01 at 23:59 CST. Each late day, or part of one, costs 10%")
    );
    folder.write("t.toml", format!("{SUITE}{LATE}until = '2027-01-03'"));
    refuses(&folder, CLASS, "`until` is before the `deadline`");
}

#[test]
fn a_zone_that_decides_a_mark_is_asked_for() {
    let folder =
        uploads(LATE, &[("ada", "01-22", RIGHT), ("bo", "01-01", RIGHT), ("cy", "01-22", WRONG)]);
    folder.grader(CLASS).exits(4).says("decides the mark of ada.").says("lms_zone");
    for deadline in ["2027-02-01 23:59 America/Chicago", "2027-02-02 05:59 UTC"] {
        let policy = format!(
            "[late]\ndeadline = '{deadline}'\npercent_per_day = 10\nlms_zone = 'US/Hawaii'"
        );
        folder.write("t.toml", format!("{SUITE}{policy}"));
        folder.grader(CLASS).exits(0);
        assert_eq!(grades(&folder)[0], "ada 9 graded");
    }
}

#[test]
fn a_policy_needs_times_and_a_deadline_alone_shows_who_was_late() {
    let folder = class();
    folder.write("t.toml", format!("{SUITE}{LATE}"));
    refuses(&folder, CLASS, "[late] cannot be applied");
    decide(&folder, &["student = 'ada'; submitted = '2027-02-03 10:00'"]);
    folder.grader(CLASS).exits(4).says("decides the mark of bo.");
    assert_eq!(grades(&folder)[0], "ada 8 graded");

    let folder = uploads("[late]\ndeadline = '2027-02-01 UTC'", &[("ada", "04-10", RIGHT)]);
    folder.grader(CLASS).exits(0).says("ada: 3 days late");
    assert_eq!(grades(&folder), ["ada 10 graded"]);
    assert!(folder.read("out/index.html").contains("3 days late"));
}

#[test]
fn moodles_times_come_from_its_worksheet_and_are_kept() {
    let rows = [
        ("1,Ada Ames", "", "Monday, 1 February 2027, 11:30 PM"),
        ("2,Bo Berg", " - 5 days late", "-"),
        ("3,Cy Cole", " - 3 mins 31 secs late", "Tuesday, February 2, 2027, 12:02 AM"),
    ];
    let folder =
        Folder::with(&[("t.toml", &format!("{SUITE}{LATE}")), ("sheet.csv", &worksheet(&rows))]);
    for name in ["Ada Ames_1", "Bo Berg_2", "Cy Cole_3"] {
        folder.write(&format!("in/{name}_assignsubmission_file/sum.sh"), RIGHT);
    }
    refuses(&folder, CLASS, "grading worksheet");
    for flags in ["--gradebook sheet.csv", ""] {
        folder.grader(&format!("{CLASS} {flags}")).exits(0);
        assert_eq!(grades(&folder), ["1 10 graded", "2 5 graded", "3 9 graded"]);
    }
    // The worksheet has the time of the work that this replaces.
    folder.write("in/Ada Ames_1_assignsubmission_file/sum.sh", WRONG);
    folder.write("in/Cy Cole_3_assignsubmission_file/sum.sh", format!("{RIGHT} "));
    folder
        .grader(&format!("{CLASS} --gradebook sheet.csv"))
        .exits(4)
        .says("decides the mark of 1 and 3.");
}

#[test]
fn a_late_commit_gets_its_penalty_and_a_push_outranks_a_commits_own_time() {
    if !has(&["git"]) {
        return;
    }
    let folder = Folder::with(&[("t.toml", &format!("{SUITE}{LATE}"))]);
    let (early, late) = ("2027-02-01T10:00:00Z", "2027-02-03T20:00:00Z");
    commit(&folder, "in/ada", &[(late, RIGHT)]);
    commit(&folder, "in/bo", &[(early, PARTLY), (late, RIGHT)]);
    commit(&folder, "in/cy", &[(early, RIGHT), (late, WRONG)]);
    commit(&folder, "in/di", &[(early, RIGHT)]);
    let script =
        "git -C in/di tag submit/2027-02-02T20-00-00Z-$(git -C in/di rev-parse --short HEAD)
        git clone -q --depth 1 file://$PWD/in/cy in/ed; git -C in/cy rev-parse --short=7 HEAD~";
    let first = Said::by(&mut folder.shell(script)).exits(0).stdout;
    folder.grader(CLASS).exits(4);
    assert_eq!(column(&folder, "out", "score"), ["8", "8", "10", "9", ""]);
    let told = format!("This is commit {}", first.trim());
    assert_eq!(folder.files_with("out/feedback/cy", &told).len(), 2);
    folder.grader(&format!("{CLASS} --at-deadline")).exits(4);
    assert_eq!(column(&folder, "out", "score"), ["8", "6", "10", "9", ""]);
}

#[test]
fn a_commit_that_was_graded_outlasts_its_amending() {
    if !has(&["git"]) {
        return;
    }
    let folder = Folder::with(&[("t.toml", &format!("{SUITE}{LATE}"))]);
    for commits in [("2027-02-01T10:00:00Z", RIGHT), ("2027-02-03T20:00:00Z", WRONG)] {
        Said::by(&mut folder.shell("rm -rf in")).exits(0);
        commit(&folder, "in/ada", &[commits]);
        for _ in 0..2 {
            folder.grader(CLASS).exits(0);
            assert_eq!(grades(&folder), ["ada 10 graded"]);
        }
    }
}

#[test]
fn a_team_that_changes_loses_nobody_and_lends_no_work() {
    let folder = Folder::with(&[("t.toml", &format!("{SUITE}{LATE}"))]);
    let download = |name: &str, all: &[(&[&str], &str, &str)]| {
        let entries = all.iter().zip(1..).map(|((team, day, program), number)| {
            folder.write(&format!("{name}/submission_{number}/sum.sh"), program);
            let team = String::from_iter(team.iter().map(|id| format!("  - :name: {id}\n    :sid: {id}\n")));
            format!("submission_{number}:\n  :submitters:\n{team}  :created_at: 2027-02-{day} 20:00:00.000000000 Z\n")
        });
        folder.write(&format!("{name}/submission_metadata.yml"), String::from_iter(entries));
    };
    download("in", &[(&["ed", "fay"], "01", RIGHT)]);
    folder.grader(CLASS).exits(0);
    download("late", &[(&["ed", "gus"], "04", WRONG)]);
    refuses(&folder, "class --suite t.toml late --out out", "fay shares work with ed");
    download("late", &[(&["ed", "gus"], "04", WRONG), (&["fay"], "01", RIGHT)]);
    folder.grader("class --suite t.toml late --out out").exits(0);
    assert_eq!(grades(&folder)[1..], ["fay 10 graded", "gus 0 graded"]);
}
