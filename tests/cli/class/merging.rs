//! Shards, on their own and on Slurm.

use super::*;

const MERGE: &str = "merge 1 2 --out out";

fn shard(folder: &Folder, number: usize, flags: &str) {
    folder
        .grader(&format!("class --suite t.toml in --out {number} --shard {number}/2 {flags}"))
        .exits(0);
}

fn merged() -> Folder {
    let folder = class();
    (1..=2).for_each(|number| shard(&folder, number, ""));
    folder.grader(MERGE).exits(0);
    folder
}

#[test]
fn shards_that_were_graded_unlike_are_refused() {
    let folder = merged();
    for (flags, why) in
        [("--isolation none", "levels of isolation"), ("--time-factor 2", "time factors")]
    {
        shard(&folder, 2, flags);
        refuses(&folder, MERGE, why);
    }
    folder.write("in/ada/sum.sh", WRONG);
    shard(&folder, 2, "");
    refuses(&folder, MERGE, "downloads with different work");
}

#[test]
fn shards_that_were_graded_with_different_toolchains_are_refused() {
    if !has(&["gcc"]) {
        return;
    }
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("")),
        ("in/ada.c", "int main(void) {}"),
        ("in/bo.c", "int main(void) {}"),
    ]);
    folder.write(
        "tools/bin/gcc",
        "#!/bin/sh\n[ \"$1\" = --version ] && exec echo 'gcc 99.0.0'\nexec /usr/bin/gcc \"$@\"",
    );
    shard(&folder, 1, "");
    let other = "chmod -R a+rx . ; PATH=$PWD/tools/bin:$PATH grader class --suite t.toml in --out 2 --shard 2/2";
    Said::by(&mut folder.shell(other)).exits(0);
    folder.grader(MERGE).exits(2).says("different versions of").says("gcc 99.0.0");
}

#[test]
fn a_damaged_shard_is_mended_from_its_records_or_refused() {
    let folder = merged();
    let feedback = contents(&folder, "out/feedback");
    remove(&folder, "out 1/feedback 2/submissions");
    folder.grader(MERGE).exits(0);
    assert!(contents(&folder, "out/feedback") == feedback);
    folder.write("1/.grader/records/ada.json", folder.read("1/.grader/records/cy.json"));
    refuses(&folder, MERGE, "holds for ada is damaged");
}

#[test]
fn a_merge_never_drops_work_or_brings_older_results_back() {
    let folder = merged();
    folder.write("late/cy.sh", RIGHT);
    folder.grader("class --suite t.toml late --out out").exits(0);
    for _ in 0..2 {
        refuses(&folder, MERGE, "newer work than these shards, from cy");
        (1..=2).for_each(|number| shard(&folder, number, ""));
    }

    let folder = merged();
    folder.write("t.toml", SUITE.replace("points = 6", "points = 7"));
    folder.grader(CLASS).exits(0);
    refuses(&folder, MERGE, "a newer suite");
    remove(&folder, "in/bo");
    (1..=2).for_each(|number| shard(&folder, number, ""));
    refuses(&folder, MERGE, "would be lost, from bo");
    folder.grader(&format!("{MERGE} --remove bo")).exits(0);
    assert_eq!(grades(&folder), ["ada 11 graded", "cy 0 graded"]);
}

#[test]
fn a_merge_applies_every_file_of_overrides_once_and_to_the_work_that_it_was_for() {
    let folder = class();
    let shared = "student = 'bo'; adjust = 1";
    folder.write("o.toml", overrides(&[shared]));
    folder.write("1/overrides.toml", overrides(&["student = 'ada'; adjust = -1"]));
    (1..=2).for_each(|number| shard(&folder, number, "--overrides o.toml"));
    decide(&folder, &[shared, "student = 'cy'; score = 3"]);
    folder.grader(MERGE).exits(0);
    assert_eq!(grades(&folder), ["ada 9 overridden", "bo 7 overridden", "cy 3 overridden"]);
    assert!(folder.read("out/feedback/cy/feedback.txt").contains("As agreed."));
    folder.grader(CLASS).exits(0).says("No score changed");

    folder.write("in/cy.sh", RIGHT);
    (1..=2).for_each(|number| shard(&folder, number, "--overrides o.toml"));
    folder.grader(MERGE).exits(4).says("cy: 3/10 -> needs-review");
    decide(&folder, &["student = 'cy'; file = 'cy.sh'"]);
    refuses(&folder, MERGE, "need their work run again");
}

/// Submits to a Slurm that runs each job at once, but for the tasks that are `cancelled`.
fn submit(folder: &Folder, cancelled: &str) -> Said {
    let sbatch = r#"#!/bin/bash
        tasks=0
        while [[ $1 = --* ]]; do [[ $1 = --array=1-* ]] && tasks=$(seq "${1#--array=1-}"); shift; done
        for task in $tasks; do
            [[ $task = "$CANCELLED" ]] || SLURM_ARRAY_TASK_ID=$task "$@" >&2
            echo $? >last
        done
        echo 7"#;
    folder.write("slurm/sbatch", sbatch);
    let script = "chmod +x slurm/sbatch; PATH=$PWD/slurm:$PATH SHARDS=2 jobs/submit.sh in out --gradebook book.csv --seed 1 --gradebook-column=7; exit $(cat last)";
    Said::by(folder.shell(script).env("CANCELLED", cancelled))
}

#[test]
fn slurm_merges_no_cancelled_task_and_brings_no_deleted_override_back() {
    let folder = class();
    folder.grader("export slurm --suite t.toml --out jobs").exits(0);
    decide(&folder, &["student = 'cy'; score = 3"]);
    folder.write("book.csv", BOOK);
    submit(&folder, "").exits(0);
    assert!(folder.read("out/gradebook.csv").ends_with(",cy,3\n"));
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 6 graded", "cy 3 overridden"]);
    submit(&folder, "2").exits(2).says("shards/2 does not hold the results of a run that finished");
    remove(&folder, "out/overrides.toml");
    for _ in 0..2 {
        submit(&folder, "").exits(0);
        assert_eq!(grades(&folder)[2], "cy 0 graded");
    }
}
