//! Overrides and lateness.

use super::*;

const LATE: &str = "[late]\ndeadline = '2027-01-02 21:00 America/New_York'\nlms_zone = 'America/New_York'\npercent_per_day = 10\nflagged_percent = 25\n";

#[test]
fn overrides_settle_set_and_adjust_and_outlast_a_regrade() {
    let folder = class();
    folder.write("in/di/a/sum.sh", RIGHT);
    folder.write("in/di/b/sum.sh", WRONG);
    folder.grader(CLASS).exits(4);
    decide(
        &folder,
        &[
            "student = 'di'; score = 10",
            "student = 'bo'; case = 'odd'; verdict = 'passed'",
            "student = 'ada'; adjust = -1.5",
            "student = 'cy'; score = 3",
        ],
    );
    folder
        .grader(CLASS)
        .exits(0)
        .says("ada: 10/10 -> 8.5/10 (adjusted by staff -1.5)")
        .says("di: needs-review -> 10/10");
    folder.grader(&format!("{CLASS} --no-cache")).exits(0).says("No score changed");
    assert_eq!(
        grades(&folder),
        ["ada 8.5 overridden", "bo 10 overridden", "cy 3 overridden", "di 10 overridden"]
    );
    assert!(folder.read("out/feedback/cy/feedback.txt").contains("As agreed."));
}

#[test]
fn a_faulty_override_changes_nothing() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    decide(
        &folder,
        &[
            "student = 'adda'; score = 1",
            "student = 'bo'; score = 11",
            "student = 'bo'; case = 'od'; verdict = 'passed'",
            "student = 'cy'; score = 1; adjust = 1",
        ],
    );
    folder
        .grader(CLASS)
        .exits(2)
        .says("4 problems")
        .says("did you mean `ada`")
        .says("did you mean `odd`")
        .says("overrides.toml:5");
    assert_eq!(grades(&folder)[1], "bo 6 graded");
}

#[test]
fn each_slip_in_the_overrides_is_reported_once() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    let slips = [
        ("student = 'ada'; score = '1'", "expected a number"),
        ("student = 'ada'; case = 'odd'; verdict = 'pass'", "did you mean `passed`"),
        ("studnet = 'ada'; score = 1", "did you mean `student`"),
    ];
    for (slip, error) in slips {
        let stranger = "student = 'nobody'; score = 1";
        for overrides in [[slip, stranger], [stranger, slip]] {
            decide(&folder, &overrides);
            let said = folder.grader(CLASS).exits(2).stderr;
            for part in ["have 2 problems", error, "there is no student `nobody`"] {
                assert!(said.contains(part), "{said}");
            }
        }
    }
}

#[test]
fn lateness_follows_times_in_the_deadlines_zone_or_else_flags() {
    let folder = Folder::with(&[("t.toml", &format!("{SUITE}{LATE}"))]);
    for (id, time) in
        [(1, "Jan 2, 2027 900 PM"), (2, "Jan 2, 2027 901 PM"), (3, "Jan 4, 2027 1000 PM")]
    {
        folder.write(&format!("in/{id}-64 - Ada Ames - {time}/sum.sh"), RIGHT);
    }
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["1 10 graded", "2 9 graded", "3 7 graded"]);
    decide(&folder, &["student = '2'; deadline = '2027-01-03'", "student = '3'; extra_days = 2"]);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["1 10 graded", "2 10 graded", "3 9 graded"]);

    let folder = Folder::with(&[
        ("t.toml", &format!("{SUITE}{LATE}")),
        ("in/ames_1_7_sum.sh", RIGHT),
        ("in/berg_LATE_2_8_sum.sh", RIGHT),
    ]);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["1 10 graded", "2 7.5 graded"]);
}

#[test]
fn a_repository_is_graded_as_of_the_deadline_and_none_of_its_settings_run() {
    if !has(&["git"]) {
        return;
    }
    let folder =
        Folder::with(&[("t.toml", &format!("{SUITE}{LATE}")), ("early", PARTLY), ("later", RIGHT)]);
    let script = r#"git init -q in/ada; cd in/ada
        commit() { cp ../../$1 sum.sh; git add .; GIT_COMMITTER_DATE=$2 git -c user.name=A -c user.email=a@example.edu commit -qm $1; }
        commit early 2027-01-03T01:00:00Z; commit later 2027-01-03T03:00:00Z
        echo '* filter=trap' >.git/info/attributes
        for key in core.fsmonitor filter.trap.smudge core.pager; do git config $key "touch $PWD/../../ran"; done"#;
    Said::by(&mut folder.shell(script)).exits(0);
    folder.grader(&format!("{CLASS} --at-deadline")).exits(0);
    assert_eq!(grades(&folder), ["ada 6 graded"]);
    folder.grader(CLASS).exits(0).says("ada: 6/10 -> 9/10");
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_verdict_reaches_only_the_kind_of_thing_that_it_names() {
    let suite = SUITE.replace("points =", "criterion = 'odd'\npoints =");
    let folder = class();
    folder.write("t.toml", format!("{suite}[[criterion]]\nname = 'odd'\n"));
    decide(
        &folder,
        &[
            "student = 'cy'; case = 'odd'; verdict = 'passed'",
            "student = 'ada'; criterion = 'odd'; verdict = 'failed'",
            "student = 'bo'; verdict = 'passed'",
        ],
    );
    let said = folder.grader(CLASS).exits(0);
    said.says("the `verdict` for bo changes nothing").never_says("`verdict` for cy");
    assert_eq!(grades(&folder), ["ada 0 overridden", "bo 6 graded", "cy 4 overridden"]);
}

#[test]
fn staff_can_say_which_file_is_the_work_and_students_see_why() {
    let folder = class();
    folder.write("in/di/a/sum.sh", PARTLY);
    folder.write("in/di/b/sum.sh", WRONG);
    folder.write("in/ed/sum.sh.txt", RIGHT);
    folder.write("in/fi/sum.sh.txt", WRONG);
    folder.grader(CLASS).exits(4);
    decide(&folder, &["student = 'di'; file = 'c/sum.sh'"]);
    folder.grader(CLASS).exits(4).says("Staff chose c/sum.sh, but");
    decide(
        &folder,
        &[
            "student = 'di'; file = 'a/sum.sh'",
            "student = 'ed'; file = 'sum.sh.txt'",
            "student = 'fi'; verdict = 'failed'",
        ],
    );
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder)[3..], ["di 6 graded", "ed 10 graded", "fi 0 overridden"]);
    let [di, fi] = ["di", "fi"].map(|id| folder.read(&format!("out/feedback/{id}/feedback.txt")));
    assert!(
        di.contains("As agreed.") && di.contains("graded a/sum.sh") && !di.contains("again"),
        "{di}"
    );
    assert!(fi.contains("As agreed.") && !fi.contains("is missing"), "{fi}");
}

#[test]
fn work_goes_to_the_assignment_that_takes_its_language_and_no_rerun_drops_its_scores() {
    let only =
        |language| SUITE.replace("format = 1", &format!("format = 1\nlanguages = ['{language}']"));
    let folder = Folder::with(&[
        ("s/one.toml", &only("shell")),
        ("s/two.toml", &only("c")),
        ("in/ada/two/main.sh", RIGHT),
        ("in/bo/two/main.c", "int main(void) {}"),
    ]);
    let class = "class --suite s in --out out";
    folder.grader(class).exits(0).says("two/main.sh (in shell, which is not allowed)");
    folder.grader(&format!("{class} --assignment one")).exits(2).says("scores for two");
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 0 graded"]);
}

#[test]
fn a_score_above_the_maximum_is_pointed_out() {
    let folder = class();
    folder.write("o.toml", "[[override]]\nstudent = 'ada'\nadjust = 20\nreason = 'Neat.'");
    folder
        .grader(&format!("{CLASS} --overrides o.toml"))
        .says("more than the maximum: ada has 30 of 10");
}

#[test]
fn a_late_day_follows_the_clock_when_it_changes() {
    let rows = [
        ("2027-10-30", "2027-10-31-23-30-00", "9"),
        ("2027-10-30", "2027-11-01-00-30-00", "8"),
        ("2027-03-27", "2027-03-29-00-30-00", "8"),
    ];
    for (due, time, score) in rows {
        let late = format!(
            "{SUITE}[late]\ndeadline = '{due} 23:59 Europe/Paris'\nlms_zone = 'Europe/Paris'\npercent_per_day = 10"
        );
        let folder = Folder::with(&[
            ("t.toml", &late),
            (&format!("in/Sum_ada_attempt_{time}_sum.sh"), RIGHT),
        ]);
        folder.grader(CLASS).exits(0);
        assert_eq!(grades(&folder), [format!("ada {score} graded")], "{time}");
    }
}

#[test]
fn a_groups_number_is_not_a_members() {
    let folder = Folder::with(&[
        ("t.toml", SUITE),
        ("roster.csv", "id,name,group\n1,Ada Ames,Owls\n2,Bo Berg,Foxes\n"),
        ("in/Owls_2_assignsubmission_file/sum.sh", RIGHT),
        ("in/Foxes_1_assignsubmission_file/sum.sh", PARTLY),
    ]);
    folder.grader(&format!("{CLASS} --roster roster.csv")).exits(0);
    assert_eq!(grades(&folder), ["1 10 graded", "2 6 graded"]);
}

#[test]
fn a_blackboard_column_is_filled_on_its_own_scale() {
    let folder = class();
    let heading =
        "Last Name,Username,Availability,Quiz [Total Pts: 5 Score] |7,t [Total Pts: 50 Score] |8";
    folder.write("book.csv", format!("{heading}\nBerg,bo,Yes,,\n"));
    for (flags, row) in [("", "Yes,,30"), ("--gradebook-column 7", "Yes,3,")] {
        folder
            .grader(&format!("{CLASS} --gradebook book.csv {flags}"))
            .exits(4)
            .says("no row for ada");
        assert_eq!(folder.read("out/gradebook.csv"), format!("{heading}\nBerg,bo,{row}\n"));
    }
}
