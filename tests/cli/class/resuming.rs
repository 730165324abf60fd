//! Nothing lost, and nothing done twice.

use std::process::Stdio;
use std::time::Duration;

use super::*;

fn large_class() -> Folder {
    let folder = Folder::with(&[("t.toml", SUITE)]);
    (0..24).for_each(|number| {
        folder.write(
            &format!("in/s{number:02}.sh"),
            format!("sleep 0.02; {}", [RIGHT, PARTLY, WRONG][number % 3]),
        )
    });
    folder.grader("class --suite t.toml in --out clean").exits(0);
    folder
}

fn finished(folder: &Folder) -> usize {
    std::fs::read_dir(folder.path("out/staff")).map_or(0, Iterator::count)
}

#[test]
fn a_killed_run_goes_on_and_keeps_others_out_meanwhile() {
    let folder = large_class();
    for point in [1, 8, 15] {
        let mut run = folder
            .command(GRADER)
            .args(CLASS.split(' '))
            .args(["--jobs", "1"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while finished(&folder) < point && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        if point == 1 {
            Said::by(&mut folder.shell(&format!("kill -STOP {}", run.id()))).exits(0);
            folder.grader(CLASS).exits(2).says("another grader is using out");
        }
        run.kill().unwrap();
        run.wait().unwrap();
    }
    folder.grader(CLASS).exits(0);
    assert_eq!(folder.read("out/grades.csv"), folder.read("clean/grades.csv"));
}

#[test]
fn a_run_that_cannot_write_goes_on_later() {
    let folder = large_class();
    folder.grader(&format!("{CLASS} --student s00")).exits(0);
    folder.write("out/feedback/s10", "in the way");
    folder.grader(CLASS).exits(3).says("goes on from here");
    std::fs::remove_file(folder.path("out/feedback/s10")).unwrap();
    folder.grader(CLASS).exits(0);
    assert_eq!(folder.read("out/grades.csv"), folder.read("clean/grades.csv"));
}

#[test]
fn shards_merge_to_one_clean_run() {
    let folder = large_class();
    (1..=4).for_each(|number| {
        drop(
            folder
                .grader(&format!("class --suite t.toml in --out {number} --shard {number}/4"))
                .exits(0),
        )
    });
    folder.grader("merge 1 2 4 --out out").exits(2).says("shard 3 of 4 is missing");
    folder.grader("merge 1 2 3 4 --out out").exits(0);
    assert_eq!(
        (folder.read("out/grades.csv"), finished(&folder)),
        (folder.read("clean/grades.csv"), 24)
    );
    folder.write("t.toml", SUITE.replace("points = 6", "points = 7"));
    folder.grader("class --suite t.toml in --out 4 --shard 4/4").exits(0);
    folder.grader("merge 1 2 3 4 --out out").exits(2).says("different suites");
}

#[test]
fn a_rerun_runs_only_what_changed() {
    // Each run prints something new, so the same evidence shows that nothing ran.
    let folder = Folder::with(&[("t.toml", SUITE), ("in/ada.sh", "od -An -N16 /dev/urandom")]);
    let evidence = |suite: &str, flags: &str| -> Vec<String> {
        folder.write("t.toml", suite);
        folder.grader(&format!("{CLASS} {flags}")).exits(0);
        let report = serde_json::from_str(&folder.read("out/staff/ada/report.json")).unwrap();
        cases(&report).iter().map(|case| case["evidence"].to_string()).collect()
    };
    let first = evidence(SUITE, "");
    assert_eq!(evidence(&SUITE.replace("points = 6", "points = 1"), ""), first);
    let changed = evidence(
        &format!(
            "{}[[case]]\nname = 'new'\nstdout = ''",
            SUITE.replace("points = 4", "limits.cpu = '1s'")
        ),
        "",
    );
    assert_eq!((changed[0] == first[0], changed[1] == first[1], changed.len()), (true, false, 3));
    assert_ne!(evidence(SUITE, "--no-cache")[0], first[0]);
}

#[test]
fn an_error_of_ours_is_tried_again() {
    let folder = class();
    folder.write("t.toml", SUITE.replace("[\"sh\", \"{", "[\"later-sh\", \"{"));
    folder.grader(CLASS).exits(3);
    assert_eq!(grades(&folder)[0], "ada  grader-error");
    Said::by(&mut folder.shell(&format!(
        "mkdir tools; ln -s /bin/sh tools/later-sh; PATH=$PWD/tools:$PATH grader {CLASS}"
    )))
    .exits(0);
    assert_eq!(grades(&folder)[0], "ada 10 graded");
}

#[test]
fn results_of_a_later_format_are_left_alone() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    folder.write("out/.grader/class.json", r#"{"format": 2}"#);
    folder.grader(CLASS).exits(2).says("is in format 2");
}

#[test]
fn real_scores_stay_and_leavers_are_set_aside() {
    let folder = class();
    folder.grader(CLASS).exits(0);
    folder.grader(&format!("{CLASS} --case even")).exits(2).says("partial scores");
    std::fs::remove_file(folder.path("in/cy.sh")).unwrap();
    folder.grader(&format!("{CLASS} --remove cy")).exits(0).says("cy: had 0/10");
    assert!(
        !folder.path("out/feedback/cy").exists()
            && folder.path("out/removed/submissions/cy/cy.sh").exists()
    );
}

#[test]
fn results_in_format_1_still_open() {
    let folder = class();
    folder.write("old/.grader/class.json", include_str!("../../stored/format-1/class.json"));
    folder.grader("merge old --out out").exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 7 overridden", "cy 0 graded"]);
    folder.grader(CLASS).exits(0).says("bo: 7/10 -> 6/10 (no longer adjusted by staff +1)");
}
